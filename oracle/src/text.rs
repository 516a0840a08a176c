//! Reading programs, and showing text that came from them.

use std::path::{Path, PathBuf};
use std::{fs, io};

#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    #[error("cannot read {}: {source}", path.display())]
    Io { path: PathBuf, source: io::Error },
    #[error("{} is not UTF-8 (see byte {offset}); save it as UTF-8", path.display())]
    NotUtf8 { path: PathBuf, offset: usize },
}

/// The text of a JavaScript file, without its byte-order mark.
pub fn read_source(path: &Path) -> Result<String, ReadError> {
    let bytes = fs::read(path).map_err(|source| ReadError::Io { path: path.into(), source })?;
    let mut text = String::from_utf8(bytes).map_err(|error| ReadError::NotUtf8 {
        path: path.into(),
        offset: error.utf8_error().valid_up_to(),
    })?;
    if text.starts_with('\u{feff}') {
        text.remove(0);
    }
    Ok(text)
}

pub(crate) fn has_digit_before(text: &str, marks: &[u8]) -> bool {
    text.as_bytes().windows(2).any(|pair| pair[0].is_ascii_digit() && marks.contains(&pair[1]))
}

/// This reads only text, and errs toward yes.
pub(crate) fn may_use_bigints(source: &str) -> bool {
    source.contains("BigInt") || source.contains("BigUint") || has_digit_before(source, b"n")
}

/// [`escaped`], and of bounded length.
pub fn printable(text: &str) -> String {
    const MAX_CHARACTERS: usize = 400;
    match text.char_indices().nth(MAX_CHARACTERS) {
        Some((end, _)) => escaped(&text[..end]) + "...",
        None => escaped(text),
    }
}

/// `text` as one line that can neither end a `//` comment nor steer a terminal.
pub fn escaped(text: &str) -> String {
    let mut line = String::new();
    for character in text.chars() {
        // The ranges hold JavaScript's two other line ends, and the marks that reorder text.
        if character.is_control()
            || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
        {
            line.extend(character.escape_default());
        } else {
            line.push(character);
        }
    }
    line
}

/// A hash that is the same in every release (FNV-1a), as stored names need.
pub fn fingerprint(text: &str) -> u64 {
    extend_fingerprint(0xcbf2_9ce4_8422_2325, text)
}

pub(crate) fn extend_fingerprint(hash: u64, text: &str) -> u64 {
    // No UTF-8 text holds 0xff, so it keeps the parts apart.
    let bytes = text.bytes().chain([0xff]);
    bytes.fold(hash, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3))
}

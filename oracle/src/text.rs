//! Showing and hashing text that came from a program.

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

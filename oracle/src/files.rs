//! Reading programs.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

/// Keeps a device that never ends from filling the memory.
const MAX_BYTES: u64 = 256 << 20;

#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    #[error("cannot read {}: {source}", path.display())]
    Io { path: PathBuf, source: io::Error },
    #[error("{} is not UTF-8 (see byte {offset}); save it as UTF-8", path.display())]
    NotUtf8 { path: PathBuf, offset: usize },
    #[error("{} is larger than {} MiB", path.display(), MAX_BYTES >> 20)]
    TooLarge { path: PathBuf },
}

pub fn read_bytes(path: &Path) -> Result<Vec<u8>, ReadError> {
    let mut bytes = Vec::new();
    let read = File::open(path).and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut bytes));
    if read.map_err(|source| ReadError::Io { path: path.into(), source })? as u64 > MAX_BYTES {
        return Err(ReadError::TooLarge { path: path.into() });
    }
    Ok(bytes)
}

/// The text of a JavaScript file, without its byte-order mark.
pub fn read_source(path: &Path) -> Result<String, ReadError> {
    let text = String::from_utf8(read_bytes(path)?).map_err(|error| ReadError::NotUtf8 {
        path: path.into(),
        offset: error.utf8_error().valid_up_to(),
    })?;
    Ok(without_byte_order_mark(text))
}

/// Like [`read_source`], for a path that comes from a file, and so has to lie under `root`.
pub(crate) fn read_named_source(root: &Path, path: &Path) -> Result<String, String> {
    birdstrike_engine::read_under(root, path).map(without_byte_order_mark)
}

fn without_byte_order_mark(mut text: String) -> String {
    if text.starts_with('\u{feff}') {
        text.remove(0);
    }
    text
}

//! The folder beyond which a file from a stranger may not reach.

use std::fs;
use std::path::{Component, Path, PathBuf};

/// The most that a file which another file names may hold.
const MAX_BYTES: u64 = 64 << 20;

/// Reads the text of `path`, which a program or its header has named.
///
/// It has to be a regular file under `root` once links are resolved, with no hidden component on
/// the way from there. The error does not tell whether a file outside exists.
pub fn read_under(root: &Path, path: &Path) -> Result<String, String> {
    let root = root.canonicalize().map_err(|error| format!("{}: {error}", root.display()))?;
    let resolved = path.canonicalize().ok();
    let Some(inside) = resolved.as_ref().and_then(|file| file.strip_prefix(&root).ok()) else {
        return Err(format!("there is no such file under {}", root.display()));
    };
    if inside.components().any(is_hidden) {
        return Err(format!("it is hidden, or lies in a hidden folder of {}", root.display()));
    }
    let file: PathBuf = root.join(inside);
    let metadata = file.metadata().map_err(|error| error.to_string())?;
    if !metadata.is_file() {
        return Err("it is no regular file".to_owned());
    }
    if metadata.len() > MAX_BYTES {
        return Err(format!("it is larger than {} MiB", MAX_BYTES >> 20));
    }
    fs::read_to_string(file).map_err(|error| error.to_string())
}

fn is_hidden(component: Component<'_>) -> bool {
    component.as_os_str().as_encoded_bytes().starts_with(b".")
}

//! Files that are either whole or absent, whenever the process is killed.
//!
//! A file is written as a *draft* beside its place, and renamed. A draft's name is new, and tells
//! it from any file of the user's.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use tempfile::{Builder, NamedTempFile, TempDir};

const PREFIX: &str = ".birdstrike-";
const SUFFIX: &str = ".partial";

/// Replaces what is at `path`. A link there is itself replaced, and not written through.
pub fn write(path: &Path, contents: impl AsRef<[u8]>) -> io::Result<()> {
    let draft = draft_of(path, contents.as_ref())?;
    draft.as_file().sync_data()?;
    Ok(draft.persist(path).map(drop)?)
}

/// For files that are many, and that a power cut may cost.
pub fn write_unsynced(path: &Path, contents: impl AsRef<[u8]>) -> io::Result<()> {
    Ok(draft_of(path, contents.as_ref())?.persist(path).map(drop)?)
}

/// Fails if `path` has no folder in which it can be written.
pub fn probe(path: &Path) -> io::Result<()> {
    draft_of(path, b"").map(drop)
}

fn draft_of(path: &Path, contents: &[u8]) -> io::Result<NamedTempFile> {
    // Opened by hand, it gets the permissions of any new file, and errors name no draft.
    let create = |path: &Path| fs::File::create_new(path);
    let draft = Builder::new().prefix(PREFIX).suffix(SUFFIX).make_in(folder_of(path), create)?;
    if let Some(old) = path.symlink_metadata().ok().filter(fs::Metadata::is_file) {
        // Some file systems have no permissions to keep.
        let _ = draft.as_file().set_permissions(old.permissions());
    }
    draft.as_file().write_all(contents)?;
    Ok(draft)
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(".".as_ref())
}

pub(crate) fn draft_folder_in(folder: &Path) -> io::Result<TempDir> {
    Builder::new().prefix(PREFIX).suffix(SUFFIX).tempdir_in(folder)
}

pub(crate) fn is_draft(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.starts_with(PREFIX) && name.ends_with(SUFFIX)
}

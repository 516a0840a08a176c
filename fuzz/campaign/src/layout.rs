//! The names that a campaign uses in its folder. Anything else there is the user's.

use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

pub(crate) const STATE_FILE: &str = "campaign.json";
pub(crate) const LOCK_FILE: &str = ".lock";
pub(crate) const CORPUS: &str = "corpus";
pub(crate) const FINDINGS: &str = "findings";
pub(crate) const HISTORY: &str = "history";
pub(crate) const ORACLE_FAULTS: &str = "oracle-faults";
pub(crate) const PENDING: &str = "pending";
pub(crate) const FOLDERS: [&str; 5] = [CORPUS, FINDINGS, HISTORY, ORACLE_FAULTS, PENDING];

/// The files and folders that the campaign in `folder` has, or may come to have.
pub fn parts(folder: &Path) -> impl Iterator<Item = PathBuf> {
    [STATE_FILE, LOCK_FILE].into_iter().chain(FOLDERS).map(|name| folder.join(name))
}

/// All that lies in those parts now, each folder before its contents. No link is followed.
pub fn contents(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let trees = parts(folder).flat_map(|part| WalkDir::new(part).follow_root_links(false));
    trees.filter_map(Result::ok).map(DirEntry::into_path)
}

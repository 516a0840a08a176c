//! Searches a folder that a user has named, through its symbolic links.

use std::collections::BTreeSet;
use std::fmt;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

/// Yields the files and folders under a root in the order of their names, each folder before its
/// contents. A folder that several links lead to is searched once.
pub struct Walk {
    entries: walkdir::IntoIter,
    searched: BTreeSet<PathBuf>,
}

pub enum Entry {
    Folder(PathBuf),
    File(PathBuf),
    Skipped(Skipped),
}

pub struct Skipped {
    pub path: PathBuf,
    pub reason: Reason,
}

pub enum Reason {
    /// A link to a folder around it.
    Loop,
    /// A link that leads nowhere.
    Dangling,
    /// A pipe, a socket or a device, which might never end.
    Special,
    Unreadable(String),
}

impl Walk {
    pub fn new(root: &Path) -> Walk {
        let entries = WalkDir::new(root).follow_links(true).sort_by_file_name().into_iter();
        Walk { entries, searched: BTreeSet::new() }
    }

    /// Leaves out the contents of the folder that has just come.
    pub fn skip_folder(&mut self) {
        self.entries.skip_current_dir();
    }
}

impl Iterator for Walk {
    type Item = Entry;

    fn next(&mut self) -> Option<Entry> {
        loop {
            let entry = match self.entries.next()? {
                Ok(entry) => entry,
                Err(error) => return Some(Entry::Skipped(error.into())),
            };
            let (kind, path) = (entry.file_type(), entry.into_path());
            if kind.is_file() {
                return Some(Entry::File(path));
            } else if !path.is_dir() {
                return Some(Entry::Skipped(Skipped { path, reason: Reason::Special }));
            } else if self.searched.insert(path.canonicalize().unwrap_or_else(|_| path.clone())) {
                return Some(Entry::Folder(path));
            }
            self.skip_folder();
        }
    }
}

impl From<walkdir::Error> for Skipped {
    fn from(error: walkdir::Error) -> Skipped {
        let path = error.path().map(Path::to_owned).unwrap_or_default();
        let reason = match error.io_error() {
            None => Reason::Loop,
            Some(_) if path.is_symlink() && !path.exists() => Reason::Dangling,
            Some(error) => Reason::Unreadable(error.to_string()),
        };
        Skipped { path, reason }
    }
}

impl fmt::Display for Skipped {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ", self.path.display())?;
        match &self.reason {
            Reason::Loop => f.write_str("is a link to a folder around it"),
            Reason::Dangling => f.write_str("is a link that leads nowhere"),
            Reason::Special => f.write_str("is no regular file"),
            Reason::Unreadable(error) => write!(f, "cannot be read: {error}"),
        }
    }
}

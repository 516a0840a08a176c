//! Takes back what a failed merge has done to a folder.
//!
//! No file of a campaign is ever changed in place, so a hard link keeps its old contents, and to
//! put it back needs no room on the disk.

use std::collections::BTreeSet;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use crate::layout::{self, LOCK_FILE, STATE_FILE};
use crate::{Error, atomic, storage};

pub(crate) struct Snapshot {
    folder: PathBuf,
    copy: TempDir,
    paths: BTreeSet<PathBuf>,
}

impl Snapshot {
    pub fn take(folder: &Path) -> Result<Snapshot, Error> {
        let copy = atomic::draft_folder_in(folder).map_err(Error::at(folder))?;
        let snapshot = Snapshot { folder: folder.to_owned(), copy, paths: contents(folder) };
        for path in &snapshot.paths {
            let copy = snapshot.copy_of(path);
            let made = match fs::hard_link(path, &copy) {
                Err(_) if storage::is_folder(path) => fs::create_dir(&copy),
                // Not every file system has hard links.
                Err(_) if storage::is_file(path) => fs::copy(path, &copy).map(drop),
                linked => linked,
            };
            made.map_err(Error::at(path))?;
        }
        Ok(snapshot)
    }

    fn copy_of(&self, path: &Path) -> PathBuf {
        self.copy.path().join(path.strip_prefix(&self.folder).expect("it lies in the folder"))
    }

    /// Takes back all changes because of `error`, and returns the error to report.
    pub fn restore(self, error: Error) -> Error {
        let failures: Vec<_> = self.paths.iter().filter_map(|it| self.put_back(it).err()).collect();
        if let Some(source) = failures.into_iter().next() {
            // Under a draft's name, the next writer would remove it.
            let draft = self.copy.keep();
            let kept = storage::move_to(&draft, &self.folder.join("before-merge")).unwrap_or(draft);
            return Error::NotRestored { error: Box::new(error), source, kept };
        }
        for path in contents(&self.folder).iter().rev().filter(|it| !self.paths.contains(*it)) {
            // What could be made can be removed.
            let _ = fs::remove_file(path).or_else(|_| fs::remove_dir(path));
        }
        error
    }

    fn put_back(&self, path: &Path) -> io::Result<()> {
        let copy = self.copy_of(path);
        if storage::is_folder(&copy) { fs::create_dir_all(path) } else { fs::rename(copy, path) }
    }
}

/// With the state files that have been set aside. A folder sorts before what it holds.
fn contents(folder: &Path) -> BTreeSet<PathBuf> {
    let at_the_top = fs::read_dir(folder).into_iter().flatten().flatten().map(|it| it.path());
    let states = at_the_top.filter(|path| storage::name_of(path).starts_with(STATE_FILE));
    layout::contents(folder).chain(states).filter(|it| *it != folder.join(LOCK_FILE)).collect()
}

//! Keeps a campaign's folder to one writer.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use crate::layout::{self, LOCK_FILE};
use crate::{Error, atomic, storage};

/// The system releases it when the process ends, however that happens.
#[derive(Default)]
pub(crate) struct Lock {
    _file: Option<File>,
    /// What had to be made for it, innermost first.
    created: Vec<PathBuf>,
}

impl Lock {
    /// Makes the folder if it is not there, and removes the drafts of a writer that was killed.
    pub fn for_writing(folder: &Path) -> Result<Lock, Error> {
        let path = folder.join(LOCK_FILE);
        if storage::exists(&path) && !storage::is_file(&path) {
            return Err(Error::InTheWay { path, needed: "a regular file" });
        }
        let created = path.ancestors().take_while(|it| !storage::exists(it));
        let created = created.map(Path::to_owned).collect();
        storage::create_folder(folder)?;
        let file = File::options().append(true).create(true).open(&path);
        let file = file.map_err(Error::at(&path))?;
        explain(folder, file.try_lock())?;
        remove_drafts(folder);
        Ok(Lock { _file: Some(file), created })
    }

    pub fn for_reading(folder: &Path) -> Result<Lock, Error> {
        // Archives often leave hidden files out.
        let path = Some(folder.join(LOCK_FILE)).filter(|path| storage::is_file(path));
        let file = path.and_then(|path| File::open(path).ok());
        file.iter().try_for_each(|file| explain(folder, file.try_lock_shared()))?;
        Ok(Lock { _file: file, created: Vec::new() })
    }

    /// Leaves no trace of a writer that has written nothing else.
    pub fn undo(self) {
        // NFS keeps a file that is open under another name.
        drop(self._file);
        for path in &self.created {
            let _ = fs::remove_file(path).or_else(|_| fs::remove_dir(path));
        }
    }
}

fn explain(folder: &Path, attempt: Result<(), TryLockError>) -> Result<(), Error> {
    attempt.map_err(|error| match error {
        TryLockError::WouldBlock => Error::Busy(folder.to_owned()),
        TryLockError::Error(error) => Error::at(&folder.join(LOCK_FILE))(error),
    })
}

fn remove_drafts(folder: &Path) {
    let at_the_top = fs::read_dir(folder).into_iter().flatten().flatten().map(|it| it.path());
    for draft in at_the_top.chain(layout::contents(folder)).filter(|it| atomic::is_draft(it)) {
        // One that stays does no harm.
        let _ = fs::remove_file(&draft).or_else(|_| fs::remove_dir_all(&draft));
    }
}

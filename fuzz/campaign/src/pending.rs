//! Failing programs that have no group yet, kept in case the campaign is killed.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::{Damage, Error, Stream, layout, storage};

#[derive(Clone)]
pub(crate) struct Pending {
    folder: PathBuf,
    /// The programs that were there before this run.
    inherited: Arc<[PathBuf]>,
    /// Those that this run has kept, and has not filed yet.
    kept: Arc<Mutex<Vec<(Stream, PathBuf)>>>,
    /// The folder was there with no program in it, so it may be the user's.
    may_be_foreign: bool,
}

impl Pending {
    pub fn read(campaign: &Path, damage: &mut Vec<Damage>) -> Pending {
        let folder = campaign.join(layout::PENDING);
        let mut inherited = storage::list(&folder, damage);
        inherited.retain(|path| path.extension() == Some("js".as_ref()));
        let may_be_foreign = inherited.is_empty() && storage::exists(&folder);
        Pending { folder, inherited: inherited.into(), kept: Arc::default(), may_be_foreign }
    }

    /// Those of the inherited programs that are still there.
    pub fn inherited(&self) -> impl Iterator<Item = &PathBuf> {
        self.inherited.iter().filter(|path| storage::exists(path))
    }

    /// Where the program came, if a campaign has named its file.
    pub fn place_of(path: &Path) -> Option<Stream> {
        let (sequence, position) = path.file_stem()?.to_str()?.split_once("-at-")?;
        let position = position.split('-').next()?.parse().ok()?;
        Some(Stream::start_of(sequence)?.advanced(position))
    }

    fn kept(&self) -> MutexGuard<'_, Vec<(Stream, PathBuf)>> {
        self.kept.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn keep(&self, place: Stream, text: &str) -> Result<(), Error> {
        storage::create_folder(&self.folder)?;
        let name = format!("{}-at-{}.js", place.sequence_name(), place.position);
        let path = storage::add(&self.folder.join(name), text.as_bytes())?;
        self.kept().push((place, path));
        Ok(())
    }

    /// For a program that has been filed.
    pub fn remove(&self, place: Stream) -> Result<(), Error> {
        let mut kept = self.kept();
        kept.extract_if(.., |it| it.0 == place).try_for_each(|(_, path)| storage::remove(&path))
    }

    /// Removes those that this run found past its end. Resuming comes to them again.
    pub fn clear(&self) -> Result<(), Error> {
        let kept = std::mem::take(&mut *self.kept());
        let mut own = kept.iter().filter(|(_, path)| !self.inherited.contains(path));
        own.try_for_each(|(_, path)| storage::remove(path))?;
        if !self.may_be_foreign {
            // It fails unless the folder is there and empty.
            let _ = fs::remove_dir(&self.folder);
        }
        Ok(())
    }

    pub fn copy_in(&self, other: &Pending, damage: &mut Vec<Damage>) -> Result<(), Error> {
        for path in other.inherited() {
            storage::create_folder(&self.folder)?;
            storage::copy_to(path, &self.folder.join(storage::name_of(path)), damage)?;
        }
        Ok(())
    }
}

//! Files in a campaign's folder.
//!
//! The folder may come from a stranger, and may hold a user's own files. So nothing here follows a
//! link or opens a special file, and a name that is taken is not used again.

use std::ffi::OsStr;
use std::fs::{self, DirEntry};
use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Deserializer};

use crate::{Damage, Error, atomic};

/// Ends the name of a damaged file that has been set aside.
pub(crate) const DAMAGED: &str = "damaged";

pub(crate) fn exists(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

pub(crate) fn is_file(path: &Path) -> bool {
    path.symlink_metadata().is_ok_and(|it| it.is_file())
}

pub(crate) fn is_folder(path: &Path) -> bool {
    path.symlink_metadata().is_ok_and(|it| it.is_dir())
}

pub(crate) fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// The error is a [`Damage::problem`].
pub(crate) fn read(path: &Path) -> Result<Vec<u8>, String> {
    match path.symlink_metadata() {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Err("is missing".to_owned()),
        Ok(it) if it.is_symlink() => Err("is a link, which is not followed".to_owned()),
        Ok(it) if !it.is_file() => Err("is no regular file".to_owned()),
        _ => fs::read(path).map_err(|error| format!("cannot be read: {error}")),
    }
}

/// Without its byte-order mark.
pub(crate) fn read_text(path: &Path) -> Result<String, String> {
    let text = String::from_utf8(read(path)?).map_err(|_| "is not UTF-8")?;
    Ok(text.strip_prefix('\u{feff}').map(str::to_owned).unwrap_or(text))
}

/// What `folder` holds, in order. A missing folder is an empty one, since archives drop those.
pub(crate) fn list(folder: &Path, damage: &mut Vec<Damage>) -> Vec<PathBuf> {
    if !is_folder(folder) {
        damage.extend(exists(folder).then(|| Damage::new(folder, "is a link, or no folder")));
        return Vec::new();
    }
    let entries = fs::read_dir(folder).and_then(Iterator::collect::<io::Result<Vec<_>>>);
    let entries = entries.unwrap_or_else(|error| {
        damage.push(Damage::new(folder, format_args!("cannot be read: {error}")));
        Vec::new()
    });
    let paths = entries.iter().map(DirEntry::path).filter(|path| !atomic::is_draft(path));
    let mut paths: Vec<_> = paths.collect();
    paths.sort();
    paths
}

pub(crate) fn write(path: &Path, contents: impl AsRef<[u8]>) -> Result<(), Error> {
    atomic::write(path, contents).map_err(Error::at(path))
}

pub(crate) fn create_folder(path: &Path) -> Result<(), Error> {
    fs::create_dir_all(path).map_err(Error::at(path))
}

pub(crate) fn rename(from: &Path, to: &Path) -> Result<(), Error> {
    fs::rename(from, to).map_err(Error::at(to))
}

/// Removes a file, if it is there.
pub(crate) fn remove(path: &Path) -> Result<(), Error> {
    match fs::remove_file(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        removed => removed.map_err(Error::at(path)),
    }
}

/// The first of `notes.txt`, `notes-2.txt` and so on that is free, or that `will_do`.
fn place_for(wish: &Path, will_do: impl Fn(&Path) -> bool) -> PathBuf {
    let numbered = |number: u64| {
        let mut name = wish.file_stem().unwrap_or_default().to_owned();
        name.push(format!("-{number}"));
        wish.with_file_name(name).with_added_extension(wish.extension().unwrap_or(OsStr::new("")))
    };
    let mut places = [wish.to_owned()].into_iter().chain((2..).map(numbered));
    places.find(|place| !exists(place) || will_do(place)).expect("a folder is finite")
}

/// Moves a file or a folder to `wish`, or to a numbered name if that is taken.
pub(crate) fn move_to(from: &Path, wish: &Path) -> Result<PathBuf, Error> {
    let place = place_for(wish, |_| false);
    rename(from, &place)?;
    Ok(place)
}

/// Writes to `wish`, or to a numbered name if that holds something else.
pub(crate) fn add(wish: &Path, contents: &[u8]) -> Result<PathBuf, Error> {
    let place = place_for(wish, |place| read(place).is_ok_and(|kept| kept == contents));
    if !exists(&place) {
        write(&place, contents)?;
    }
    Ok(place)
}

/// Copies a file or a folder as [`add`] writes. To repeat it changes nothing.
pub(crate) fn copy_to(from: &Path, wish: &Path, damage: &mut Vec<Damage>) -> Result<(), Error> {
    if is_folder(from) {
        let place = place_for(wish, is_folder);
        create_folder(&place)?;
        for path in list(from, damage) {
            copy_to(&path, &place.join(path.file_name().unwrap_or_default()), damage)?;
        }
        return Ok(());
    }
    match read(from) {
        Ok(contents) => drop(add(wish, &contents)?),
        Err(problem) => damage.push(Damage::new(from, problem)),
    }
    Ok(())
}

/// Reads a name that cannot lead out of its folder, wherever the record came from.
pub(crate) fn file_name<'de, D: Deserializer<'de>>(from: D) -> Result<String, D::Error> {
    let name = String::deserialize(from)?;
    if Path::new(&name).file_name() != Some(name.as_ref()) {
        return Err(serde::de::Error::custom(format!("{name:?} is no plain file name")));
    }
    Ok(name)
}

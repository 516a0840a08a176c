//! Files that are either whole or absent, whenever the process is killed.

use std::fs::{self, DirEntry, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize};

use crate::Error;

/// The version of every JSON file in a campaign's folder.
const FORMAT: u32 = 1;
/// The extension of a file that is being written.
const PARTIAL: &str = "partial";

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    format: u32,
    #[serde(flatten)]
    contents: T,
}

pub(crate) fn write(path: &Path, contents: impl AsRef<[u8]>) -> Result<(), Error> {
    replace(path, |mut file| file.write_all(contents.as_ref()).and_then(|()| file.sync_data()))
}

/// For files that are many, and that a power cut may cost.
pub(crate) fn write_unsynced(path: &Path, text: &str) -> Result<(), Error> {
    replace(path, |mut file| file.write_all(text.as_bytes()))
}

/// The folder's lock makes sure that nobody else uses the temporary name.
fn replace(path: &Path, fill: impl FnOnce(File) -> io::Result<()>) -> Result<(), Error> {
    let partial = path.with_extension(PARTIAL);
    let written = File::create(&partial).and_then(fill).and_then(|()| fs::rename(&partial, path));
    written.inspect_err(|_| drop(fs::remove_file(&partial))).map_err(Error::at(path))
}

/// Copies a finished file into `folder`, unless that has one of its name.
pub(crate) fn copy_into(file: &Path, folder: &Path) -> Result<(), Error> {
    let copy = folder.join(file.file_name().unwrap_or_default());
    if copy.exists() || !file.is_file() || file.extension() == Some(PARTIAL.as_ref()) {
        return Ok(());
    }
    fs::create_dir_all(folder).map_err(Error::at(folder))?;
    write(&copy, fs::read(file).map_err(Error::at(file))?)
}

/// Removes a file or a folder, if it is there.
pub(crate) fn remove(path: &Path) -> Result<(), Error> {
    match if path.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) } {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        removed => removed.map_err(Error::at(path)),
    }
}

/// What `folder` holds, in order. A missing folder is an empty one, since archives drop those.
pub(crate) fn list(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let entries = match fs::read_dir(folder) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
        entries => entries.and_then(Iterator::collect::<io::Result<Vec<_>>>),
    };
    let mut paths: Vec<_> =
        entries.map_err(Error::at(folder))?.iter().map(DirEntry::path).collect();
    paths.sort();
    Ok(paths)
}

/// Reads a name that cannot lead out of its folder, wherever the record came from.
pub(crate) fn file_name<'de, D: Deserializer<'de>>(from: D) -> Result<String, D::Error> {
    let name = String::deserialize(from)?;
    if Path::new(&name).file_name() != Some(name.as_ref()) {
        return Err(serde::de::Error::custom(format!("{name:?} is no plain file name")));
    }
    Ok(name)
}

pub(crate) fn write_json(path: &Path, contents: &impl Serialize) -> Result<(), Error> {
    let json = serde_json::to_string_pretty(&Versioned { format: FORMAT, contents });
    write(path, json.expect("stored records are plain data") + "\n")
}

pub(crate) fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T, Error> {
    #[derive(Deserialize)]
    struct Version {
        format: u32,
    }

    let text = birdstrike_oracle::internal::read_source(path)?;
    let damaged = |source| Error::Damaged { path: path.to_owned(), source };
    match serde_json::from_str::<Version>(&text).map_err(damaged)?.format {
        found if found > FORMAT => Err(Error::LaterFormat { path: path.to_owned(), found }),
        _ => serde_json::from_str(&text).map_err(damaged),
    }
}

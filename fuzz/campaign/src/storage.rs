//! Files that are either whole or absent, whenever the process is killed.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::Error;

/// The version of `campaign.json` and `finding.json`.
const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    format: u32,
    #[serde(flatten)]
    contents: T,
}

/// The folder's lock makes sure that nobody else uses the temporary name.
pub(crate) fn write(path: &Path, text: &str) -> Result<(), Error> {
    let partial = path.with_extension("partial");
    File::create(&partial)
        .and_then(|mut file| file.write_all(text.as_bytes()).and_then(|()| file.sync_data()))
        .and_then(|()| fs::rename(&partial, path))
        .map_err(Error::at(path))
}

/// For files that are many, and that a power cut may cost.
pub(crate) fn write_unsynced(path: &Path, text: &str) -> Result<(), Error> {
    let partial = path.with_extension("partial");
    fs::write(&partial, text).and_then(|()| fs::rename(&partial, path)).map_err(Error::at(path))
}

pub(crate) fn write_json(path: &Path, contents: &impl Serialize) -> Result<(), Error> {
    let json = serde_json::to_string_pretty(&Versioned { format: FORMAT, contents });
    write(path, &(json.expect("stored records are plain data") + "\n"))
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

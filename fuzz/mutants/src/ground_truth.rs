//! Which mutants are known to be harmful. It takes long to work out, so the repository keeps it.
//!
//! The file is compressed, so that no search or diff shows what is in the unread half.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;

use anyhow::{Context, Result};
use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use serde::{Deserialize, Serialize};
use tempfile::NamedTempFile;

use crate::mutant::Id;

const FOLDER: &str = env!("CARGO_MANIFEST_DIR");
const FILE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/ground-truth.gz");

/// What the suites have shown.
#[derive(Default, Serialize, Deserialize)]
pub struct GroundTruth {
    /// That of the catalog that it was worked out for.
    pub fingerprint: u64,
    /// The suites that have been run.
    pub suites: Vec<String>,
    /// Any ten programs kill these, so they are in no figure.
    pub trivial: BTreeSet<Id>,
    /// Each with the program that shows it.
    pub harmful: BTreeMap<Id, String>,
}

impl GroundTruth {
    pub fn read() -> Result<GroundTruth> {
        let read = || anyhow::Ok(serde_json::from_reader(GzDecoder::new(File::open(FILE)?))?);
        read().with_context(|| format!("cannot read {FILE}"))
    }

    pub fn store(&self) -> Result<()> {
        let mut encoder = GzEncoder::new(NamedTempFile::new_in(FOLDER)?, Compression::best());
        serde_json::to_writer(&mut encoder, self)?;
        encoder.finish()?.persist(FILE)?;
        Ok(())
    }
}

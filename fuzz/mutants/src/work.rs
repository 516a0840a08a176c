//! The work folder, which keeps the mutated engine and what is known of its mutants.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::{Context, Result};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::mutant::{Id, Mutant};

/// The mutants in the runner's binary.
#[derive(Default, Serialize, Deserialize)]
pub struct Catalog {
    /// Of the mutated crates' text.
    pub fingerprint: u64,
    pub mutants: Vec<Mutant>,
    /// Sampled, but refused by rustc.
    pub rejected: BTreeSet<Id>,
}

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

pub struct Work(pub PathBuf);

const CATALOG: &str = "catalog.json";
const GROUND_TRUTH: &str = "ground-truth.json";

impl Work {
    pub fn open(folder: &Path) -> Result<Work> {
        fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))?;
        Ok(Work(folder.canonicalize()?))
    }

    pub fn copy(&self) -> PathBuf {
        self.0.join("copy")
    }

    pub fn target(&self) -> PathBuf {
        self.0.join("target")
    }

    pub fn runner(&self) -> PathBuf {
        self.0.join("mutant-runner")
    }

    pub fn catalog(&self) -> Result<Option<Catalog>> {
        self.read(CATALOG)
    }

    pub fn store_catalog(&self, catalog: &Catalog) -> Result<()> {
        self.write(CATALOG, catalog)
    }

    pub fn ground_truth(&self) -> Result<Option<GroundTruth>> {
        self.read(GROUND_TRUTH)
    }

    pub fn store_ground_truth(&self, truth: &GroundTruth) -> Result<()> {
        self.write(GROUND_TRUTH, truth)
    }

    fn read<T: DeserializeOwned>(&self, name: &str) -> Result<Option<T>> {
        let path = self.0.join(name);
        let context = || format!("cannot read {}", path.display());
        match fs::read(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            bytes => serde_json::from_slice(&bytes.with_context(context)?).with_context(context),
        }
    }

    fn write(&self, name: &str, value: &impl Serialize) -> Result<()> {
        let file = tempfile::NamedTempFile::new_in(&self.0)?;
        fs::write(&file, serde_json::to_vec(value)?)?;
        file.persist(self.0.join(name))?;
        Ok(())
    }
}

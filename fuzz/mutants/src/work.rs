//! The work folder, which keeps the mutated engine and the list of its mutants.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::{Context, Result};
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

pub struct Work(pub PathBuf);

const CATALOG: &str = "catalog.json";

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
        let path = self.0.join(CATALOG);
        let context = || format!("cannot read {}", path.display());
        match fs::read(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            bytes => serde_json::from_slice(&bytes.with_context(context)?).with_context(context),
        }
    }

    pub fn built_catalog(&self) -> Result<Catalog> {
        self.catalog()?
            .with_context(|| format!("{} has no build; run `build` first", self.0.display()))
    }

    pub fn store_catalog(&self, catalog: &Catalog) -> Result<()> {
        let file = tempfile::NamedTempFile::new_in(&self.0)?;
        fs::write(&file, serde_json::to_vec(catalog)?)?;
        file.persist(self.0.join(CATALOG))?;
        Ok(())
    }
}

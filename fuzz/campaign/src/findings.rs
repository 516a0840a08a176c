//! Failing programs on disk: one folder for each cause.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use birdstrike_oracle::internal::fingerprint;
use birdstrike_oracle::{Judgement, Verdict};
use serde::{Deserialize, Serialize};

use crate::{Error, Stream, storage};

const MAX_ORIGINALS: usize = 5;
const RECORD_FILE: &str = "finding.json";

/// A group of programs that fail alike. This is the content of `finding.json`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Finding {
    pub id: String,
    pub verdict: Verdict,
    pub cause: String,
    /// Explains the verdict on the first original.
    pub reason: String,
    /// How many programs failed in this way.
    pub count: u64,
    /// None of the originals failed when they were last replayed.
    pub fixed: bool,
    pub originals: Vec<Original>,
    /// The last program that was counted.
    last_seen: Stream,
    #[serde(skip)]
    pub path: PathBuf,
    #[serde(skip)]
    pub(crate) seen_in_this_run: bool,
    #[serde(skip)]
    unsaved: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Original {
    pub file: String,
    /// For `birdstrike gen --seed`. It is text because JSON readers round big numbers.
    pub program_seed: String,
}

impl Finding {
    /// The stored programs, oldest first.
    pub fn programs(&self) -> impl Iterator<Item = PathBuf> {
        self.originals.iter().map(|original| self.path.join(&original.file))
    }

    fn add_original(&mut self, folder: &Path, place: Stream, text: &str) -> Result<(), Error> {
        // A finding that came back needs a program that still fails.
        if self.originals.len() == MAX_ORIGINALS {
            self.originals.pop();
        }
        let file = match self.originals.len() {
            0 => "original.js".to_owned(),
            kept => format!("original-{}.js", kept + 1),
        };
        storage::write(&folder.join(&file), text)?;
        self.originals.push(Original { file, program_seed: place.program_seed().to_string() });
        storage::write_json(&folder.join(RECORD_FILE), self)
    }
}

/// The findings under one folder.
pub(crate) struct Findings {
    path: PathBuf,
    by_id: BTreeMap<String, Finding>,
}

impl Findings {
    pub fn open(path: PathBuf) -> Result<Findings, Error> {
        fs::create_dir_all(&path).map_err(Error::at(&path))?;
        let mut by_id = BTreeMap::new();
        for entry in fs::read_dir(&path).map_err(Error::at(&path))? {
            let folder = entry.map_err(Error::at(&path))?.path();
            if folder.join(RECORD_FILE).exists() {
                let finding: Finding = storage::read_json(&folder.join(RECORD_FILE))?;
                by_id.insert(finding.id.clone(), Finding { path: folder, ..finding });
            }
        }
        Ok(Findings { path, by_id })
    }

    pub fn iter(&self) -> impl Iterator<Item = &Finding> {
        self.by_id.values()
    }

    /// Files the program at `place` under its cause. Returns the finding if that is news.
    pub fn file(
        &mut self,
        place: Stream,
        source: &str,
        judgement: &Judgement,
    ) -> Result<Option<&Finding>, Error> {
        let cause = judgement.cause().unwrap_or_default();
        let id = format!("{}-{:08x}", judgement.verdict, fingerprint(&cause) >> 32);
        let text = || judgement.header().attach(source);
        if !self.by_id.contains_key(&id) {
            let finding = Finding {
                id: id.clone(),
                verdict: judgement.verdict,
                cause,
                reason: judgement.reason.clone(),
                count: 1,
                fixed: false,
                originals: Vec::new(),
                last_seen: place,
                path: self.path.join(&id),
                seen_in_this_run: true,
                unsaved: false,
            };
            let finding = self.create(finding, &text(), judgement)?;
            return Ok(Some(self.by_id.entry(id).or_insert(finding)));
        }

        let finding = self.by_id.get_mut(&id).expect("the id is known");
        finding.seen_in_this_run = true;
        // A killed campaign repeats the programs since its last checkpoint.
        let last = finding.last_seen;
        if last.is_same_sequence(&place) && place.position <= last.position {
            return Ok(None);
        }
        let came_back = std::mem::take(&mut finding.fixed);
        finding.count += 1;
        finding.last_seen = place;
        finding.unsaved = true;
        if came_back || finding.originals.len() < MAX_ORIGINALS {
            finding.add_original(&finding.path.clone(), place, &text())?;
        }
        Ok(came_back.then_some(finding))
    }

    /// Builds the folder out of sight, so that it appears whole or not at all.
    fn create(
        &self,
        mut finding: Finding,
        text: &str,
        judgement: &Judgement,
    ) -> Result<Finding, Error> {
        let draft = self.path.with_file_name(".draft");
        if draft.exists() {
            fs::remove_dir_all(&draft).map_err(Error::at(&draft))?;
        }
        fs::create_dir(&draft).map_err(Error::at(&draft))?;
        finding.add_original(&draft, finding.last_seen, text)?;
        if let Some(history) = &judgement.history {
            storage::write(&draft.join("stderr.txt"), &history.stderr)?;
            for (index, program) in history.programs.iter().enumerate() {
                storage::write(&draft.join(format!("recent-{}.js", index + 1)), program)?;
            }
        }
        fs::rename(&draft, &finding.path).map_err(Error::at(&finding.path))?;
        Ok(finding)
    }

    pub fn set_fixed(&mut self, id: &str, fixed: bool) {
        if let Some(finding) = self.by_id.get_mut(id) {
            finding.unsaved |= finding.fixed != fixed;
            finding.fixed = fixed;
        }
    }

    pub fn save_counts(&mut self) -> Result<(), Error> {
        for finding in self.by_id.values_mut().filter(|finding| finding.unsaved) {
            storage::write_json(&finding.path.join(RECORD_FILE), finding)?;
            finding.unsaved = false;
        }
        Ok(())
    }
}

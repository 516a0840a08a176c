//! Failing programs on disk: one folder for each cause.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use birdstrike_oracle::internal::{Blame, read_source};
use birdstrike_oracle::{Judgement, Verdict};
use serde::{Deserialize, Serialize};

use crate::program::{Origin, Program};
use crate::triage::{Cause, Reproducer};
use crate::{Error, Stream, storage};

const MAX_ORIGINALS: usize = 5;
const RECORD_FILE: &str = "finding.json";
const REDUCED_FILE: &str = "reduced.js";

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
    /// Of the reduced program, once there is one.
    pub blame: Option<Blame>,
    /// How many reductions were spent on this group and on those that it took in.
    pub(crate) reductions: u64,
    /// A later group whose reduced program has the same essence is merged into this one.
    essence: Option<String>,
    merged_ids: Vec<String>,
    pub(crate) first_position: u64,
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
    #[serde(flatten)]
    pub origin: Origin,
}

impl Finding {
    /// The stored programs, oldest first.
    pub fn programs(&self) -> impl Iterator<Item = PathBuf> {
        self.originals.iter().map(|original| self.path.join(&original.file))
    }

    pub fn reduced(&self) -> Option<PathBuf> {
        Some(self.path.join(REDUCED_FILE)).filter(|path| path.exists())
    }

    fn add_original(&mut self, folder: &Path, origin: Origin, text: &str) -> Result<(), Error> {
        // A finding that came back needs a program that still fails.
        if self.originals.len() == MAX_ORIGINALS {
            self.originals.pop();
        }
        let file = match self.originals.len() {
            0 => "original.js".to_owned(),
            kept => format!("original-{}.js", kept + 1),
        };
        storage::write(&folder.join(&file), text)?;
        self.originals.push(Original { file, origin });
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
        Program { source, origin, .. }: &Program,
        judgement: &Judgement,
        cause: Cause,
    ) -> Result<Option<&Finding>, Error> {
        let Cause { id, text: cause, blame } = cause;
        let holds = |f: &&Finding| f.merged_ids.contains(&id) || f.essence.as_ref() == Some(&cause);
        let merged = self.by_id.get(&id).or_else(|| self.iter().find(holds));
        let id = merged.map_or(id, |finding| finding.id.clone());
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
                blame,
                reductions: 0,
                essence: None,
                merged_ids: Vec::new(),
                first_position: place.position,
                last_seen: place,
                path: self.path.join(&id),
                seen_in_this_run: true,
                unsaved: false,
            };
            let finding = self.create(finding, origin.clone(), &text(), judgement)?;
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
            finding.add_original(&finding.path.clone(), origin.clone(), &text())?;
        }
        Ok(came_back.then_some(finding))
    }

    /// Builds the folder out of sight, so that it appears whole or not at all.
    fn create(
        &self,
        mut finding: Finding,
        origin: Origin,
        text: &str,
        judgement: &Judgement,
    ) -> Result<Finding, Error> {
        let draft = self.path.with_file_name(".draft");
        if draft.exists() {
            fs::remove_dir_all(&draft).map_err(Error::at(&draft))?;
        }
        fs::create_dir(&draft).map_err(Error::at(&draft))?;
        finding.add_original(&draft, origin, text)?;
        if let Some(history) = &judgement.history {
            storage::write(&draft.join("stderr.txt"), &history.stderr)?;
            for (index, program) in history.programs.iter().enumerate() {
                storage::write(&draft.join(format!("recent-{}.js", index + 1)), program)?;
            }
        }
        fs::rename(&draft, &finding.path).map_err(Error::at(&finding.path))?;
        Ok(finding)
    }

    /// Records how a reduction ended. Returns the group that holds the programs from now on.
    pub fn set_reduced(
        &mut self,
        id: &str,
        reproducer: Option<Reproducer>,
    ) -> Result<&Finding, Error> {
        let essence = reproducer.as_ref().and_then(|reproducer| reproducer.essence.as_ref());
        let twin = self.iter().find(|other| essence.is_some() && other.essence.as_ref() == essence);
        if let Some(twin) = twin.map(|twin| twin.id.clone()) {
            return self.merge(id, &twin);
        }
        let finding = self.by_id.get_mut(id).expect("the id is known");
        finding.reductions = 1;
        if let Some(Reproducer { text, blame, essence }) = reproducer {
            storage::write(&finding.path.join(REDUCED_FILE), &text)?;
            // A small program gives the surer blame.
            if let (Some(_), Some(blame)) = (&finding.blame, &blame) {
                finding.cause = blame.culprit();
            }
            (finding.blame, finding.essence) = (blame.or(finding.blame.take()), essence);
        }
        storage::write_json(&finding.path.join(RECORD_FILE), finding)?;
        Ok(finding)
    }

    fn merge(&mut self, id: &str, into: &str) -> Result<&Finding, Error> {
        let gone = self.by_id.remove(id).expect("the id is known");
        let finding = self.by_id.get_mut(into).expect("the id is known");
        // A campaign that was killed at this point may have come this far already.
        if !finding.merged_ids.contains(&gone.id) {
            finding.merged_ids.push(gone.id.clone());
            finding.count += gone.count;
            finding.reductions += 1;
            finding.seen_in_this_run |= gone.seen_in_this_run;
            if gone.last_seen.position > finding.last_seen.position {
                finding.last_seen = gone.last_seen;
            }
            // A fixed group that came back needs a program that still fails.
            let came_back = std::mem::take(&mut finding.fixed);
            let room = (MAX_ORIGINALS - finding.originals.len()).max(came_back.into());
            for (path, original) in gone.programs().zip(&gone.originals).take(room) {
                let (folder, origin) = (finding.path.clone(), original.origin.clone());
                finding.add_original(&folder, origin, &read_source(&path)?)?;
            }
            storage::write_json(&finding.path.join(RECORD_FILE), finding)?;
        }
        fs::remove_dir_all(&gone.path).map_err(Error::at(&gone.path))?;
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

//! One group of failing programs, and its folder.

use std::path::{Path, PathBuf};

use birdstrike_oracle::internal::{Blame, fingerprint, read_source};
use birdstrike_oracle::{Judgement, Verdict};
use serde::{Deserialize, Serialize};

use crate::program::Origin;
use crate::tally::Tally;
use crate::triage::{Cause, Reproducer};
use crate::{Error, Stream, storage};

const MAX_ORIGINALS: usize = 5;
const RECORD_FILE: &str = "finding.json";
const FIRST_FILE: &str = "original.js";
const REDUCED_FILE: &str = "reduced.js";

/// A group of programs that fail alike. This is the content of `finding.json`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Finding {
    #[serde(deserialize_with = "storage::file_name")]
    pub id: String,
    pub verdict: Verdict,
    pub cause: String,
    /// Explains the verdict on the reduced program, or else on the first original.
    pub reason: String,
    /// Of the same program.
    pub diff: String,
    /// How many programs failed in this way.
    pub count: u64,
    /// None of its programs failed when they were last replayed.
    pub fixed: bool,
    /// The last run was told that it is no news.
    pub known: bool,
    pub originals: Vec<Original>,
    /// Of the reduced program, once there is one.
    pub blame: Option<Blame>,
    /// How many reductions were spent on this group and on those that it took in.
    pub(crate) reductions: u64,
    /// A later group whose reduced program has the same essence joins this one.
    pub(crate) essence: Option<String>,
    /// The groups that have joined it.
    pub(crate) merged_ids: Vec<String>,
    pub(crate) tally: Tally,
    #[serde(skip)]
    pub path: PathBuf,
    #[serde(skip)]
    pub(crate) seen_in_this_run: bool,
    #[serde(skip)]
    pub(crate) unsaved: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Original {
    #[serde(deserialize_with = "storage::file_name")]
    pub file: String,
    /// How many programs its folder had seen before it.
    number: u64,
    #[serde(flatten)]
    pub origin: Origin,
}

impl Finding {
    /// A group with no program yet, to be kept under `path`.
    pub(crate) fn new(cause: Cause, judgement: &Judgement, path: PathBuf) -> Finding {
        Finding {
            id: cause.id,
            verdict: judgement.verdict,
            cause: cause.text,
            reason: judgement.reason.clone(),
            diff: judgement.diff(),
            count: 0,
            fixed: false,
            known: false,
            originals: Vec::new(),
            blame: cause.blame,
            reductions: 0,
            essence: None,
            merged_ids: Vec::new(),
            tally: Tally::default(),
            path,
            seen_in_this_run: false,
            unsaved: false,
        }
    }

    /// `None` if `folder` holds no finding.
    pub(crate) fn read(folder: &Path) -> Result<Option<Finding>, Error> {
        let record = folder.join(RECORD_FILE);
        let finding = record.exists().then(|| storage::read_json(&record)).transpose()?;
        Ok(finding.map(|finding| Finding { path: folder.to_owned(), ..finding }))
    }

    pub(crate) fn save(&mut self) -> Result<(), Error> {
        self.merged_ids.sort();
        self.merged_ids.dedup();
        (self.count, self.unsaved) = (self.tally.total(), false);
        storage::write_json(&self.path.join(RECORD_FILE), self)
    }

    /// The stored programs, oldest first.
    pub fn programs(&self) -> impl Iterator<Item = PathBuf> {
        self.originals.iter().map(|original| self.path.join(&original.file))
    }

    pub fn reduced(&self) -> Option<PathBuf> {
        Some(self.path.join(REDUCED_FILE)).filter(|path| path.exists())
    }

    /// The one to look at first.
    pub fn best_program(&self) -> PathBuf {
        self.reduced().unwrap_or_else(|| self.path.join(FIRST_FILE))
    }

    /// Its reduced program, and those that other folders have brought.
    pub(crate) fn reproducers(&self) -> impl Iterator<Item = PathBuf> {
        let files = storage::list(&self.path).unwrap_or_default().into_iter();
        files.filter(|file| {
            let name = file.file_name().unwrap_or_default().to_string_lossy();
            name.starts_with("reduced") && name.ends_with(".js")
        })
    }

    pub(crate) fn first_number(&self) -> u64 {
        self.originals.first().map_or(0, |original| original.number)
    }

    pub(crate) fn ids(&self) -> impl Iterator<Item = &String> {
        [&self.id].into_iter().chain(&self.merged_ids)
    }

    /// Counts the program at `place`, unless a killed campaign had come that far.
    pub(crate) fn count_program(&mut self, place: Stream) -> bool {
        let is_new = self.tally.count(place);
        (self.count, self.seen_in_this_run) = (self.tally.total(), true);
        self.unsaved |= is_new;
        is_new
    }

    /// Keeps the first original and the oldest of the others, in whatever order they come. A group
    /// that was fixed takes any, since it needs a program that still fails.
    pub(crate) fn offer_original(
        &mut self,
        number: u64,
        origin: &Origin,
        text: impl FnOnce() -> Result<String, Error>,
    ) -> Result<(), Error> {
        let came_back = std::mem::take(&mut self.fixed);
        let youngest = self.originals.get(MAX_ORIGINALS - 1);
        if !came_back && youngest.is_some_and(|youngest| youngest.number <= number) {
            return Ok(());
        }
        let text = text()?;
        if self.programs().any(|path| read_source(&path).is_ok_and(|kept| kept == text)) {
            return Ok(());
        }
        let is_first = self.originals.is_empty();
        let file = if is_first { FIRST_FILE.to_owned() } else { named_after("original", &text) };
        storage::write(&self.path.join(&file), &text)?;
        let dropped = self.programs().nth(MAX_ORIGINALS - 1);
        self.originals.truncate(MAX_ORIGINALS - 1);
        self.originals.push(Original { file, number, origin: origin.clone() });
        self.originals[1..].sort_by_key(|original| original.number);
        self.save()?;
        dropped.iter().try_for_each(|path| storage::remove(path))
    }

    pub(crate) fn set_reproducer(&mut self, reproducer: Reproducer) -> Result<(), Error> {
        let Reproducer { text, reason, diff, blame, essence } = reproducer;
        storage::write(&self.path.join(REDUCED_FILE), &text)?;
        // A small program gives the surer blame.
        if let (Some(_), Some(blame)) = (&self.blame, &blame) {
            self.cause = blame.culprit();
        }
        self.blame = blame.or(self.blame.take());
        (self.reason, self.diff, self.essence) = (reason, diff, essence);
        Ok(())
    }

    /// Takes over the names and the files of a duplicate. The caller joins the counts, and saves.
    pub(crate) fn take_in(&mut self, other: &Finding) -> Result<(), Error> {
        // Only a program that still fails makes a fixed group come back.
        let both_are_fixed = self.fixed && other.fixed;
        self.fixed &= !other.fixed;
        for (path, original) in other.programs().zip(&other.originals) {
            self.offer_original(original.number, &original.origin, || Ok(read_source(&path)?))?;
        }
        self.fixed = both_are_fixed;
        self.take_reduced_program(other)?;
        let is_its_own = |path: &Path| {
            [RECORD_FILE, REDUCED_FILE].iter().any(|name| path.ends_with(name))
                || other.programs().any(|program| program == path)
        };
        for path in storage::list(&other.path)?.into_iter().filter(|path| !is_its_own(path)) {
            storage::copy_into(&path, &self.path)?;
        }
        let id = self.id.clone();
        self.merged_ids.extend(other.ids().filter(|&other| *other != id).cloned());
        self.seen_in_this_run |= other.seen_in_this_run;
        self.known &= other.known;
        Ok(())
    }

    /// A second one is kept only if it may show another fault.
    fn take_reduced_program(&mut self, other: &Finding) -> Result<(), Error> {
        let Some(path) = other.reduced() else { return Ok(()) };
        let text = read_source(&path)?;
        match self.reduced() {
            None => {
                let Finding { reason, diff, blame, essence, .. } = other.clone();
                self.set_reproducer(Reproducer { text, reason, diff, blame, essence })
            }
            Some(_) if self.essence == other.essence => Ok(()),
            Some(_) => storage::write(&self.path.join(named_after("reduced", &text)), &text),
        }
    }
}

fn named_after(kind: &str, text: &str) -> String {
    format!("{kind}-{:08x}.js", fingerprint(text) >> 32)
}

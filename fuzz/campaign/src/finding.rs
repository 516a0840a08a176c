//! One group of failing programs, and its folder.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use birdstrike_oracle::internal::{Blame, Commands, Standalone, fingerprint};
use birdstrike_oracle::{Judgement, Verdict};
use serde::{Deserialize, Serialize};

use crate::cause::{Cause, Reproducer};
use crate::operations::{Operations, operations};
use crate::program::Origin;
use crate::signature::{Culprit, Signature};
use crate::tally::Tally;
use crate::{Error, Stream, record, storage};

const MAX_ORIGINALS: usize = 5;
pub(crate) const RECORD_FILE: &str = "finding.json";
const FIRST_FILE: &str = "original.js";
pub(crate) const REDUCED_FILE: &str = "reduced.js";
pub(crate) const STANDALONE_FILE: &str = "standalone.js";

/// A group of programs that fail alike. This is the content of `finding.json`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Finding {
    #[serde(deserialize_with = "storage::file_name")]
    pub id: String,
    pub verdict: Verdict,
    /// The blame or the symptom, of the reduced program once there is one.
    pub(crate) cause: String,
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
    /// Those that run `standalone.js`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) standalone: Option<Commands>,
    /// How many reductions were spent on this group and on those that it took in.
    pub reductions: u64,
    /// In a record from before [`Finding::hashes`], this is the only trace of `reduced.js`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) essence: Option<String>,
    /// The symptom of a program that is kept apart until its reduction shows where it belongs.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) spot_check_of: Option<String>,
    /// Of the reduced program.
    #[serde(skip)]
    pub(crate) operations: Option<Operations>,
    /// The groups that have joined it.
    pub(crate) merged_ids: Vec<String>,
    pub(crate) tally: Tally,
    /// Of `original.js` and `reduced.js` as they were stored. Other programs have it in their names.
    #[serde(default)]
    pub(crate) hashes: BTreeMap<String, String>,
    /// Its files that cannot be used, until a writer sets them aside.
    #[serde(skip)]
    pub(crate) damaged: Vec<PathBuf>,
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
    pub(crate) number: u64,
    /// `None` for a program that was recovered.
    #[serde(flatten)]
    pub origin: Option<Origin>,
}

impl Original {
    pub(crate) fn new(file: String, number: u64, origin: Option<Origin>) -> Original {
        Original { file, number, origin }
    }
}

impl Finding {
    /// A group with no program yet, to be kept under `path`.
    pub(crate) fn new(cause: Cause, judgement: &Judgement, path: PathBuf) -> Finding {
        let mut finding = Finding::without_a_cause(cause.id.clone(), judgement.verdict);
        finding.set_cause(cause, judgement);
        Finding { path, ..finding }
    }

    pub(crate) fn without_a_cause(id: String, verdict: Verdict) -> Finding {
        Finding {
            cause: lost_cause(&id),
            id,
            verdict,
            reason: "its record was lost; resuming the campaign finds the cause again".to_owned(),
            diff: String::new(),
            count: 0,
            fixed: false,
            known: false,
            originals: Vec::new(),
            blame: None,
            standalone: None,
            reductions: 0,
            essence: None,
            spot_check_of: None,
            operations: None,
            merged_ids: Vec::new(),
            tally: Tally::default(),
            hashes: BTreeMap::new(),
            damaged: Vec::new(),
            path: PathBuf::new(),
            seen_in_this_run: false,
            unsaved: false,
        }
    }

    pub(crate) fn set_cause(&mut self, cause: Cause, judgement: &Judgement) {
        (self.cause, self.blame) = (cause.text, cause.blame);
        (self.reason, self.diff, self.unsaved) = (judgement.reason.clone(), judgement.diff(), true);
    }

    /// Its cause, with the operations that tell it from others with the same blame or symptom.
    pub fn cause(&self) -> String {
        const MAX_SHOWN: usize = 10;
        let operations = self.operations.iter().flatten().take(MAX_SHOWN).map(String::as_str);
        let operations = Vec::from_iter(operations).join(", ");
        if operations.is_empty() || self.culprit().is_a_place() {
            return self.cause.clone();
        }
        let cures = self.blame.iter().flat_map(|blame| &blame.flags).map(String::as_str);
        match Vec::from_iter(cures).join(", ").as_str() {
            "" => format!("{} ({operations})", self.cause),
            cures => format!("{} ({operations}), gone with {cures}", self.cause),
        }
    }

    pub(crate) fn culprit(&self) -> Culprit {
        Culprit::of(self.verdict, &self.cause, self.blame.as_ref())
    }

    pub(crate) fn signature(&self) -> Option<Signature> {
        Some(
            Signature::new(self.culprit(), self.operations.as_ref())?.cured_as(self.blame.as_ref()),
        )
    }

    /// `None` unless both have a signature.
    pub(crate) fn has_the_cause_of(&self, other: &Finding) -> Option<bool> {
        Some(self.signature()?.matches(&other.signature()?))
    }

    pub fn awaits_reduction(&self) -> bool {
        self.reductions == 0 && self.verdict != Verdict::Flaky
    }

    pub(crate) fn read_operations(&mut self) {
        let reduced = self.reduced().filter(|_| self.reductions > 0 && !self.has_lost_its_cause());
        self.operations = reduced.and_then(|it| Some(operations(&storage::read_text(&it).ok()?)));
    }

    pub(crate) fn has_lost_its_cause(&self) -> bool {
        self.cause == lost_cause(&self.id)
    }

    pub(crate) fn has_lost_its_record(&self) -> bool {
        self.has_lost_its_cause() || self.damaged.contains(&self.path.join(RECORD_FILE))
    }

    pub(crate) fn save(&mut self) -> Result<(), Error> {
        self.merged_ids.sort();
        self.merged_ids.dedup();
        (self.count, self.unsaved) = (self.programs_seen(), false);
        record::write(&self.path.join(RECORD_FILE), self)
    }

    /// A recovered program is in no tally.
    fn programs_seen(&self) -> u64 {
        self.tally.total().max(self.originals.len() as u64)
    }

    /// The stored programs, oldest first.
    pub fn programs(&self) -> impl Iterator<Item = PathBuf> {
        self.originals.iter().map(|original| self.path.join(&original.file))
    }

    pub fn reduced(&self) -> Option<PathBuf> {
        let path = self.path.join(REDUCED_FILE);
        (storage::is_file(&path) && !self.damaged.contains(&path)).then_some(path)
    }

    /// The file that fails in an outside subject's plain shell, and the commands that run it.
    pub fn standalone(&self) -> Option<(PathBuf, &Commands)> {
        let path = self.path.join(STANDALONE_FILE);
        self.standalone.as_ref().filter(|_| storage::is_file(&path)).map(|it| (path, it))
    }

    /// Whether it ought to have a reduced program.
    pub(crate) fn was_reduced(&self) -> bool {
        self.reductions > 0 && (self.essence.is_some() || self.hashes.contains_key(REDUCED_FILE))
    }

    /// The one to look at first. `None` if damage has left it none.
    pub fn best_program(&self) -> Option<PathBuf> {
        self.reduced().or_else(|| self.programs().chain(self.reproducers()).next())
    }

    /// Its reduced program, and those that other folders have brought.
    pub(crate) fn reproducers(&self) -> impl Iterator<Item = PathBuf> {
        storage::list(&self.path, &mut Vec::new()).into_iter().filter(|file| {
            let name = storage::name_of(file);
            let is_named_so = name.starts_with("reduced") && name.ends_with(".js");
            is_named_so && !self.damaged.contains(file) && storage::read_text(file).is_ok()
        })
    }

    /// The hash that a program had when it was stored, if that is known.
    fn stored_hash(&self, path: &Path) -> Option<String> {
        let name = storage::name_of(path);
        let in_name = || ["original", "reduced"].iter().find_map(|it| hash_in(&name, it, ".js"));
        self.hashes.get(&name).map(String::as_str).or_else(in_name).map(str::to_owned)
    }

    /// Only such a program may be deleted: any other may hold a user's work.
    pub(crate) fn is_as_stored(&self, path: &Path) -> bool {
        let (Some(stored), Ok(text)) = (self.stored_hash(path), storage::read_text(path)) else {
            return false;
        };
        // Git may have changed the line ends.
        hash(&text) == stored || hash(&text.replace("\r\n", "\n")) == stored
    }

    /// That a program passes shows nothing if it has been cut short or edited.
    pub(crate) fn can_show_its_fix(&self) -> bool {
        let mut programs = self.programs().chain(self.reproducers());
        programs.any(|path| self.stored_hash(&path).is_none() || self.is_as_stored(&path))
    }

    /// Takes a program out of the record. A lost reduction is made again.
    pub(crate) fn forget(&mut self, program: &Path) {
        let name = storage::name_of(program);
        self.originals.retain(|original| original.file != name);
        self.hashes.remove(&name);
        if name == REDUCED_FILE {
            self.reductions = 0;
        }
        self.unsaved = true;
    }

    pub(crate) fn first_number(&self) -> u64 {
        self.originals.first().map_or(0, |original| original.number)
    }

    pub(crate) fn ids(&self) -> impl Iterator<Item = &String> {
        [&self.id].into_iter().chain(&self.merged_ids)
    }

    /// Counts the program at `place`, unless a killed campaign had come that far.
    pub(crate) fn count_program(&mut self, place: Option<Stream>) -> bool {
        let is_new = place.is_none_or(|place| self.tally.count(place));
        (self.count, self.seen_in_this_run) = (self.programs_seen(), true);
        self.unsaved |= is_new;
        is_new
    }

    /// Keeps the first original and the oldest of the others, in whatever order they come. A group
    /// that was fixed takes any, since it needs a program that still fails.
    pub(crate) fn offer_original(
        &mut self,
        number: u64,
        origin: Option<&Origin>,
        text: impl FnOnce() -> Result<String, Error>,
    ) -> Result<(), Error> {
        let came_back = std::mem::take(&mut self.fixed);
        let youngest = self.originals.get(MAX_ORIGINALS - 1);
        if !came_back && youngest.is_some_and(|youngest| youngest.number <= number) {
            return Ok(());
        }
        let text = text()?;
        if self.programs().any(|path| storage::read_text(&path).is_ok_and(|kept| kept == text)) {
            return Ok(());
        }
        let is_first = self.originals.is_empty();
        let name = if is_first { FIRST_FILE.to_owned() } else { named_after("original", &text) };
        let file = storage::name_of(&storage::add(&self.path.join(name), text.as_bytes())?);
        if file == FIRST_FILE {
            self.hashes.insert(file.clone(), hash(&text));
        }
        let dropped = self.programs().skip(MAX_ORIGINALS - 1);
        let dropped: Vec<PathBuf> = dropped.filter(|path| self.is_as_stored(path)).collect();
        self.originals.truncate(MAX_ORIGINALS - 1);
        self.originals.push(Original::new(file, number, origin.cloned()));
        self.originals[1..].sort_by_key(|original| original.number);
        self.save()?;
        dropped.iter().try_for_each(|path| storage::remove(path))
    }

    pub(crate) fn set_reproducer(&mut self, reproducer: Reproducer) -> Result<(), Error> {
        let Reproducer { text, reason, diff, blame, cause, standalone } = reproducer;
        let path = self.path.join(REDUCED_FILE);
        if storage::exists(&path) && storage::read_text(&path).as_ref() != Ok(&text) {
            // A user may have reduced it by hand.
            storage::move_to(&path, &self.path.join("reduced-earlier.js"))?;
        }
        storage::write(&path, &text)?;
        self.hashes.insert(REDUCED_FILE.to_owned(), hash(&text));
        // A small program gives the surer blame.
        (self.cause, self.blame, self.reason, self.diff) = (cause, blame, reason, diff);
        self.operations = Some(operations(&text));
        standalone.into_iter().try_for_each(|it| self.set_standalone(it))
    }

    fn set_standalone(&mut self, Standalone { text, commands }: Standalone) -> Result<(), Error> {
        let path = self.path.join(STANDALONE_FILE);
        if storage::exists(&path) && !self.is_as_stored(&path) {
            storage::move_to(&path, &self.path.join("standalone-earlier.js"))?;
        }
        storage::write(&path, &text)?;
        self.hashes.insert(STANDALONE_FILE.to_owned(), hash(&text));
        self.standalone = Some(commands);
        Ok(())
    }
}

/// It differs from group to group, since groups with one cause count as one.
fn lost_cause(id: &str) -> String {
    format!("the unknown cause of {id}")
}

fn hash(text: &str) -> String {
    format!("{:08x}", fingerprint(text) >> 32)
}

pub(crate) fn named_after(kind: &str, text: &str) -> String {
    format!("{kind}-{}.js", hash(text))
}

/// The hash in a name of the form `KIND-HASH` and `ending`.
pub(crate) fn hash_in<'a>(name: &'a str, kind: &str, ending: &str) -> Option<&'a str> {
    let hash = name.strip_prefix(kind)?.strip_prefix('-')?.strip_suffix(ending)?;
    (hash.len() == 8 && hash.bytes().all(|byte| byte.is_ascii_hexdigit())).then_some(hash)
}

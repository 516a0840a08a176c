//! The programs that a campaign keeps: a user's own, and those that made the engine do something new.
//!
//! What a round reads is fixed at its start. Its programs only count signals and queue up, and
//! [`Corpus::end_round`] makes members of them. All of it is in the checkpoint, so a
//! resumed campaign goes on as if it had never stopped.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use birdstrike_generator::internal::check_parent;
use birdstrike_oracle::{Ending, Judgement, Prelude, Profile, Verdict};
use serde::{Deserialize, Serialize};

use crate::focus::Chance;
use crate::layout::CORPUS;
use crate::parents::{Entry, PRELUDE, Parents, read_if_ours};
use crate::program::Program;
use crate::{Damage, Error, Focus, atomic, storage};

/// A user's own files come on top.
const MAX_MEMBERS: usize = 512;
/// The oldest make room, so that the focus is reached in ever new ways.
const MAX_FOCUSED: usize = 128;
/// These keep mutants of mutants from growing ever dearer.
const MAX_BYTES: usize = 20_000;
const MAX_STEPS: u64 = 20_000;
/// Far more than the engine has. It bounds memory whatever a later engine reports.
const MAX_SIGNALS: usize = 1 << 16;

/// The share of mutants of the members, with an outside subject's coverage and with only our signals.
const GUIDED_PERCENT: u64 = 50;
const GUIDED_BY_US_PERCENT: u64 = 20;

/// What a campaign with a focus has learnt, besides [`Parents::focused`].
#[derive(Default, Serialize, Deserialize)]
struct Focusing {
    name: Option<String>,
    chance: Chance,
    newcomers: Vec<Entry>,
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Corpus {
    #[serde(flatten)]
    pub parents: Parents,
    /// They become members when the round ends.
    newcomers: Vec<Entry>,
    #[serde(default)]
    focusing: Focusing,
    /// How many programs have shown each signal.
    #[serde(with = "as_text")]
    signals: BTreeMap<u32, u64>,
    /// Those that an instrumented subject has reached in this run. Its next build numbers them anew.
    #[serde(skip)]
    edges: Option<BTreeSet<u32>>,
    /// The files that the last checkpoint lists. No other is ever deleted.
    #[serde(skip)]
    listed: BTreeSet<String>,
}

impl Corpus {
    fn entries(&self) -> impl Iterator<Item = &Entry> {
        let Parents { given, members, focused, .. } = &self.parents;
        [given, members, &self.newcomers, focused, &self.focusing.newcomers].into_iter().flatten()
    }

    pub fn len(&self) -> usize {
        self.entries().map(|entry| &entry.file).collect::<BTreeSet<_>>().len()
    }

    pub fn signal_count(&self) -> usize {
        self.signals.len()
    }

    pub fn edge_count(&self) -> usize {
        self.edges.as_ref().map_or(0, BTreeSet::len)
    }

    /// For an outside subject, the members are parents too.
    pub fn set_guide(&mut self, subject: Option<&Arc<Profile>>) {
        let has_coverage = subject.is_some_and(|profile| profile.has_coverage());
        self.edges = has_coverage.then(BTreeSet::new);
        self.parents.guided_percent = match subject {
            Some(_) if has_coverage => GUIDED_PERCENT,
            Some(_) => GUIDED_BY_US_PERCENT,
            None => 0,
        };
    }

    /// Reads the programs. One whose file or prelude has been deleted leaves the corpus.
    pub fn load(&mut self, campaign: &Path, damage: &mut Vec<Damage>) {
        let folder = campaign.join(CORPUS);
        let files = storage::list(&folder, damage);
        let mut texts = BTreeMap::<String, Option<Arc<str>>>::new();
        let mut read = |name: &str| {
            let text = texts.entry(name.to_owned()).or_insert_with(|| {
                let path = folder.join(name);
                if files.binary_search(&path).is_err() && !name.starts_with(PRELUDE) {
                    return None;
                }
                let text = storage::read_text(&path).map(Arc::from);
                text.map_err(|problem| damage.push(Damage::new(&path, problem))).ok()
            });
            text.clone()
        };
        let Parents { given, members, focused, .. } = &mut self.parents;
        for list in [given, members, &mut self.newcomers, focused, &mut self.focusing.newcomers] {
            list.retain_mut(|entry| {
                let Some(source) = read(&entry.file) else { return false };
                entry.source = source;
                let Some(name) = entry.prelude_file() else { return true };
                entry.prelude = read(&name).map(|text| Prelude::new(&folder.join(name), text));
                entry.prelude.is_some()
            });
        }
        self.listed = self.files();
    }

    /// Stands in for a lost index. Any program may be the last copy of a user's, so all stay.
    pub fn recover(campaign: &Path) -> Corpus {
        /// Their mutants get the campaign's own limit.
        const UNKNOWN_STEPS: u64 = u32::MAX as u64;
        let mut corpus = Corpus::default();
        for path in storage::list(&campaign.join(CORPUS), &mut Vec::new()) {
            let file = storage::name_of(&path);
            if !file.starts_with(PRELUDE) && read_if_ours(&path).is_some() {
                let entry = Entry::new("", None, format!("{CORPUS}/{file}"), UNKNOWN_STEPS);
                corpus.parents.given.push(Entry { file, ..entry });
            }
        }
        corpus
    }

    fn files(&self) -> BTreeSet<String> {
        let files = |entry: &Entry| [entry.file.clone()].into_iter().chain(entry.prelude_file());
        self.entries().flat_map(files).collect()
    }

    /// Adds the user's files. Each replaces its earlier version.
    pub fn add_given(&mut self, files: Vec<Entry>) {
        let all = self.parents.given.drain(..).chain(files);
        let by_path: BTreeMap<_, _> = all.map(|entry| (entry.ancestor.clone(), entry)).collect();
        self.parents.given = by_path.into_values().collect();
    }

    /// Forgets what was learnt about any other focus.
    pub fn set_focus(&mut self, focus: Option<&Focus>) {
        let name = focus.map(|focus| focus.name().to_owned());
        if name != self.focusing.name {
            self.focusing = Focusing { name, ..Focusing::default() };
            (self.parents.focused, self.parents.focused_percent) = (Vec::new(), 0);
        }
    }

    /// Counts the signals of a program that passed, and keeps it if some are new, or if it has
    /// found a way to the focus.
    pub fn learn(&mut self, program: &Program, judgement: &Judgement, reached_focus: bool) {
        if self.focusing.name.is_some() && !program.is_aimed {
            self.focusing.chance.programs += 1;
            self.focusing.chance.reached += u64::from(reached_focus);
        }
        let known_edges = self.edge_count();
        self.edges.iter_mut().for_each(|edges| edges.extend(judgement.new_edges()));
        let reference = &judgement.reference().observation;
        let passed = matches!(judgement.verdict, Verdict::Agree | Verdict::OracleFault);
        let can_be_mutated = || !program.is_module() && check_parent(&program.source).is_ok();
        if !passed || reference.ending != Ending::Finished || !can_be_mutated() {
            return;
        }
        let steps = reference.activity.steps;
        let is_cheap = program.source.len() <= MAX_BYTES && steps <= MAX_STEPS;
        let mut is_novel = false;
        for signal in judgement.signals() {
            if let Some(count) = self.signals.get_mut(&signal) {
                *count += 1;
            } else if is_cheap && self.signals.len() < MAX_SIGNALS {
                self.signals.insert(signal, 1);
                is_novel = true;
            }
        }
        if self.edges.is_some() {
            // The subject's own word counts for more, so a parent may cost more.
            let is_affordable = program.source.len() <= 4 * MAX_BYTES && steps <= 4 * MAX_STEPS;
            is_novel = is_affordable && self.edge_count() > known_edges;
        }
        let ancestor = program.origin.ancestor();
        let entry =
            || Entry::new(&program.source, program.prelude.clone(), ancestor.clone(), steps);
        // To keep every mutant that reaches it would soon leave only one family.
        if reached_focus && (!program.is_aimed || is_novel) {
            self.focusing.newcomers.push(entry());
        }
        if is_novel {
            self.newcomers.push(entry());
        }
    }

    pub fn end_round(&mut self) {
        let members = &mut self.parents.members;
        members.append(&mut self.newcomers);
        if self.edges.is_some() {
            // The edges that were found last are the hardest to reach.
            members.drain(..members.len().saturating_sub(MAX_MEMBERS));
        }
        members.truncate(MAX_MEMBERS);

        let focused = &mut self.parents.focused;
        focused.append(&mut self.focusing.newcomers);
        focused.drain(..focused.len().saturating_sub(MAX_FOCUSED));
        if !focused.is_empty() {
            self.parents.focused_percent = self.focusing.chance.mutant_percent();
        }
    }

    /// Takes in another campaign's corpus. Its programs become members when a round ends.
    pub fn join(&mut self, other: Corpus) {
        let mut files = self.files();
        let mut is_new = |entry: &Entry| files.insert(entry.file.clone());
        let Parents { given, members, .. } = other.parents;
        self.parents.given.extend(given.into_iter().filter(&mut is_new));
        self.newcomers.extend(members.into_iter().chain(other.newcomers).filter(is_new));
        for (signal, theirs) in other.signals {
            let ours = self.signals.entry(signal).or_default();
            *ours = theirs.max(*ours);
        }
    }

    /// Writes the missing files. Returns those that may go once the checkpoint is written.
    pub fn store(&mut self, campaign: &Path) -> Result<Vec<PathBuf>, Error> {
        let folder = campaign.join(CORPUS);
        storage::create_folder(&folder)?;
        let present = storage::list(&folder, &mut Vec::new());
        let mut present: BTreeSet<String> = present.iter().map(|it| storage::name_of(it)).collect();
        for entry in self.entries() {
            let prelude = entry.prelude_file().zip(entry.prelude.as_ref().map(Prelude::text));
            for (name, text) in prelude.into_iter().chain([(entry.file.clone(), &*entry.source)]) {
                let path = folder.join(&name);
                if present.insert(name) {
                    atomic::write_unsynced(&path, text).map_err(Error::at(&path))?;
                }
            }
        }
        let files = self.files();
        let before = std::mem::replace(&mut self.listed, files);
        let outdated = before.difference(&self.listed).map(|file| folder.join(file));
        Ok(outdated.filter(|path| read_if_ours(path).is_some()).collect())
    }
}

/// Thousands of counts as one string of `SIGNAL:COUNT` words, and not a line each.
mod as_text {
    use std::collections::BTreeMap;

    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serializer};

    pub fn serialize<S: Serializer>(counts: &BTreeMap<u32, u64>, to: S) -> Result<S::Ok, S::Error> {
        let words: Vec<_> =
            counts.iter().map(|(signal, count)| format!("{signal}:{count}")).collect();
        to.serialize_str(&words.join(" "))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<BTreeMap<u32, u64>, D::Error> {
        let parse = |word: &str| {
            let (signal, count) = word.split_once(':')?;
            Some((signal.parse().ok()?, count.parse().ok()?))
        };
        let counts: Option<_> = String::deserialize(from)?.split_whitespace().map(parse).collect();
        counts.ok_or_else(|| D::Error::custom("expected words such as 17:3"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_corpus_keeps_its_first_programs_and_any_edited_file() {
        let mut corpus = Corpus::default();
        for age in 0..2 * MAX_MEMBERS as u64 {
            corpus.newcomers.push(Entry::new(&format!("{age};"), None, String::new(), age));
        }
        let folder = tempfile::tempdir().unwrap();
        assert!(corpus.store(folder.path()).unwrap().is_empty());
        corpus.end_round();
        assert_eq!(corpus.len(), MAX_MEMBERS);
        assert!(corpus.entries().all(|entry| entry.steps < MAX_MEMBERS as u64));
        let edited =
            folder.path().join(CORPUS).join(Entry::new("999;", None, String::new(), 0).file);
        std::fs::write(&edited, "0; // Mine now.").unwrap();
        let outdated = corpus.store(folder.path()).unwrap();
        assert!(outdated.len() == MAX_MEMBERS - 1 && !outdated.contains(&edited));
    }
}

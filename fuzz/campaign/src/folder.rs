//! A campaign's folder, and how far the campaign has come.

use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};

use birdstrike_oracle::{Header, Settings, Subject};
use serde::{Deserialize, Serialize};

use crate::corpus::Corpus;
use crate::findings::Findings;
use crate::layout::{FINDINGS, FOLDERS, ORACLE_FAULTS, STATE_FILE};
use crate::lock::Lock;
use crate::pending::Pending;
use crate::record::{self, Remains};
use crate::spot_checks::SpotChecks;
use crate::{Damage, Error, Finding, History, Shard, Statistics, Stream, storage};

/// What resuming and merging must not change.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Target {
    /// By name, so that a folder opens where the subject's profile is missing.
    pub subject: String,
    pub fault: Option<String>,
}

impl Target {
    pub(crate) fn of(settings: &Settings) -> Target {
        let fault = settings.fault.map(|fault| fault.name().to_owned());
        Target { subject: settings.subject.to_string(), fault }
    }

    /// By its header, if it has one.
    pub(crate) fn of_program(source: &str) -> Option<Target> {
        let Header { subject, fault, .. } = Header::read(source).ok()??;
        Some(Target { subject: subject.unwrap_or_else(|| Subject::default().to_string()), fault })
    }

    pub(crate) fn describe(&self) -> String {
        match &self.fault {
            Some(fault) => format!("subject {} and the planted fault {fault}", self.subject),
            None => format!("subject {} and no planted fault", self.subject),
        }
    }
}

#[derive(Default, Serialize, Deserialize)]
struct State {
    /// `None` after damage, until a campaign runs here again.
    #[serde(flatten)]
    target: Option<Target>,
    /// The next place in each sequence that has been run here, the latest last.
    streams: Vec<Stream>,
    corpus: Corpus,
    #[serde(default)]
    spot_checks: SpotChecks,
}

/// What a folder holds, for a reader.
pub struct Stored {
    /// `None` if damage has taken it.
    pub target: Option<Target>,
    pub findings: Vec<Finding>,
    pub oracle_faults: Vec<Finding>,
    pub histories: Vec<History>,
    /// The sum of the histories, with the folder's corpus.
    pub statistics: Statistics,
    /// What all this leaves out.
    pub damage: Vec<Damage>,
}

impl Stored {
    /// The campaign may be running.
    pub fn read(path: &Path) -> Result<Stored, Error> {
        let Folder { state, findings, oracle_faults, histories, pending, mut damage, .. } =
            Folder::read_existing(path)?;
        let mut statistics = Statistics::new();
        histories.iter().for_each(|history| statistics.add(&history.statistics));
        statistics.corpus_programs = state.corpus.len();
        statistics.signals = state.corpus.signal_count();
        let problem = "has no group yet; the campaign files it when it goes on";
        damage.extend(pending.inherited().map(|path| Damage::new(path, problem)));
        Ok(Stored {
            target: state.target,
            findings: findings.shown().cloned().collect(),
            oracle_faults: oracle_faults.iter().cloned().collect(),
            histories,
            statistics,
            damage,
        })
    }
}

/// A quick look, for a search through many folders.
pub(crate) fn looks_like_a_campaign(path: &Path) -> bool {
    storage::exists(&path.join(STATE_FILE)) || !History::sequences(path, &mut Vec::new()).is_empty()
}

pub(crate) struct Folder {
    path: PathBuf,
    state: State,
    pub findings: Findings,
    pub oracle_faults: Findings,
    /// As they were read, by seed and shard.
    histories: Vec<History>,
    pending: Pending,
    /// What could not be read, here and in the folders that were joined to this one.
    pub damage: Vec<Damage>,
    /// No campaign has left anything here.
    is_new: bool,
    _lock: Lock,
}

impl Folder {
    /// For writing. It is made if it is not there.
    pub fn open(path: &Path, target: Target) -> Result<Folder, Error> {
        let lock = Lock::for_writing(path)?;
        match Folder::open_locked(path, Some(target)) {
            Ok(folder) => Ok(Folder { _lock: lock, ..folder }),
            Err(error) => {
                lock.undo();
                Err(error)
            }
        }
    }

    /// For a writer that holds the lock.
    pub fn open_locked(path: &Path, target: Option<Target>) -> Result<Folder, Error> {
        let is_in_the_way = |path: &PathBuf| storage::exists(path) && !storage::is_folder(path);
        if let Some(path) = FOLDERS.map(|name| path.join(name)).into_iter().find(is_in_the_way) {
            return Err(Error::InTheWay { path, needed: "a folder" });
        }
        let mut folder = Folder::read(path)?;
        match (&folder.state.target, target) {
            (Some(stored), Some(wanted)) if *stored != wanted => {
                let (stored, wanted) = (stored.describe(), wanted.describe());
                return Err(Error::OtherCampaign { path: path.to_owned(), stored, wanted });
            }
            (None, wanted) => folder.state.target = wanted,
            _ => {}
        }
        folder.repair()?;
        Ok(folder)
    }

    /// Sets the damaged files aside, and writes what was left of the records in their place.
    fn repair(&mut self) -> Result<(), Error> {
        for Damage { path, problem, .. } in self.damage.iter_mut().filter(|it| it.is_in_the_way) {
            let kept = storage::move_to(path, &path.with_added_extension(storage::DAMAGED))?;
            *problem += &format!("; kept as {}", storage::name_of(&kept));
        }
        for history in &mut self.histories {
            if !storage::exists(&History::path(&self.path, history.stream())) {
                history.save(&self.path)?;
            }
        }
        self.findings.tidy()?;
        self.oracle_faults.tidy()
    }

    /// For copying from: no campaign may be running in it.
    pub fn read_at_rest(path: &Path) -> Result<Folder, Error> {
        let lock = Lock::for_reading(path)?;
        Ok(Folder { _lock: lock, ..Folder::read_existing(path)? })
    }

    fn read_existing(path: &Path) -> Result<Folder, Error> {
        path.metadata().map_err(Error::at(path))?;
        let folder = Folder::read(path)?;
        if folder.is_new { Err(Error::NoCampaign(path.to_owned())) } else { Ok(folder) }
    }

    /// Changes nothing on disk.
    fn read(path: &Path) -> Result<Folder, Error> {
        // A running campaign writes this last, so the other files are at least as new.
        let state = record::read(&path.join(STATE_FILE))?;
        let mut damage = Vec::new();
        let sequences = History::sequences(path, &mut damage);
        let histories = sequences.into_iter().map(|it| History::read(path, it, &mut damage));
        let mut folder = Folder {
            path: path.to_owned(),
            state: State::default(),
            histories: histories.collect::<Result<_, _>>()?,
            findings: Findings::read(path.join(FINDINGS), &mut damage)?,
            oracle_faults: Findings::read(path.join(ORACLE_FAULTS), &mut damage)?,
            pending: Pending::read(path, &mut damage),
            damage,
            is_new: false,
            _lock: Lock::default(),
        };
        folder.state = state.or_else(|remains| folder.recover_state(&remains))?;
        folder.state.target = folder.state.target.take().or_else(|| folder.target_of_programs());
        folder.state.corpus.load(path, &mut folder.damage);
        for &stream in folder.state.streams.iter().filter(|stream| stream.position > 0) {
            if !folder.histories.iter().any(|it| it.stream().is_same_sequence(&stream)) {
                folder.damage.push(Damage::new(&History::path(path, stream), "is missing"));
                folder.histories.push(History::new(stream));
            }
        }
        folder.histories.sort_by_key(|history| (history.seed, history.shard));
        Ok(folder)
    }

    /// The histories know the positions, and the corpus's files are its programs.
    fn recover_state(&mut self, remains: &Remains) -> Result<State, Error> {
        let path = self.path.join(STATE_FILE);
        let state = State {
            target: None,
            streams: self.histories.iter().map(History::stream).collect(),
            corpus: Corpus::recover(&self.path),
            spot_checks: SpotChecks::default(),
        };
        let has_traces = !state.streams.is_empty()
            || state.corpus.len() > 0
            || self.groups().next().is_some()
            || self.pending.inherited().any(|path| Pending::place_of(path).is_some())
            || remains.field::<Vec<Stream>>("streams").is_some_and(|it| !it.is_empty());
        if has_traces {
            self.damage.push(Damage::replaceable(&path, &remains.problem));
        } else if storage::exists(&path) {
            return Err(Error::NotOurs { path, problem: remains.problem.clone() });
        }
        self.is_new = !has_traces;
        // A subject without its fault would be another target.
        let subject_and_fault = remains.field("subject").zip(remains.field("fault"));
        let target = subject_and_fault.map(|(subject, fault)| Target { subject, fault });
        Ok(State { target, ..remains.complete(state) })
    }

    fn groups(&self) -> impl Iterator<Item = &Finding> {
        self.findings.iter().chain(self.oracle_faults.iter())
    }

    fn target_of_programs(&self) -> Option<Target> {
        let pending = self.pending.inherited().filter(|it| Pending::place_of(it).is_some());
        let mut programs = self.groups().filter_map(Finding::best_program).chain(pending.cloned());
        programs.find_map(|path| Target::of_program(&storage::read_text(&path).ok()?))
    }

    pub fn target(&self) -> Option<&Target> {
        self.state.target.as_ref()
    }

    /// Of all its sequences.
    pub fn programs(&self) -> u64 {
        self.state.streams.iter().map(|stream| stream.position).sum()
    }

    /// Where to go on. What is not given is as in the last run; a first seed is random.
    pub fn resume(&self, seed: Option<u64>, shard: Option<Shard>) -> Stream {
        let latest = self.state.streams.last();
        // 32 bits are short enough to type, and exact in any reader of JSON.
        let random = || RandomState::new().hash_one(()) >> 32;
        let start = Stream {
            seed: seed.or(latest.map(|stream| stream.seed)).unwrap_or_else(random),
            shard: shard.or(latest.map(|stream| stream.shard)).unwrap_or(Shard::WHOLE),
            position: 0,
        };
        *self.state.streams.iter().find(|stream| stream.is_same_sequence(&start)).unwrap_or(&start)
    }

    pub fn corpus(&mut self) -> &mut Corpus {
        &mut self.state.corpus
    }

    pub fn spot_checks(&mut self) -> &mut SpotChecks {
        &mut self.state.spot_checks
    }

    pub fn pending(&self) -> Pending {
        self.pending.clone()
    }

    pub fn history(&self, sequence: Stream) -> History {
        let stored = self.histories.iter().find(|it| it.stream().is_same_sequence(&sequence));
        stored.cloned().unwrap_or_else(|| History::new(sequence))
    }

    /// Records that all programs before `next` are done.
    pub fn checkpoint(&mut self, next: Stream) -> Result<(), Error> {
        self.state.streams.retain(|stream| !stream.is_same_sequence(&next));
        self.state.streams.push(next);
        self.save()
    }

    pub fn save(&mut self) -> Result<(), Error> {
        self.findings.save()?;
        self.oracle_faults.save()?;
        let outdated = self.state.corpus.store(&self.path)?;
        record::write(&self.path.join(STATE_FILE), &self.state)?;
        outdated.iter().try_for_each(|path| storage::remove(path))
    }

    /// Copies in all that `other` holds. To repeat it changes nothing.
    pub fn join(&mut self, mut other: Folder) -> Result<(), Error> {
        self.damage.append(&mut other.damage);
        self.findings.join(&other.findings, &mut self.damage)?;
        self.oracle_faults.join(&other.oracle_faults, &mut self.damage)?;
        self.pending.copy_in(&other.pending, &mut self.damage)?;
        for mut theirs in other.histories {
            let place = theirs.stream();
            let mut places = self.histories.iter().map(History::stream);
            if !places.any(|it| it.is_same_sequence(&place) && it.position >= place.position) {
                theirs.save(&self.path)?;
                self.histories.retain(|ours| !ours.stream().is_same_sequence(&place));
                self.histories.push(theirs);
            }
        }
        for theirs in other.state.streams {
            match self.state.streams.iter_mut().find(|ours| ours.is_same_sequence(&theirs)) {
                Some(ours) => ours.position = ours.position.max(theirs.position),
                None => self.state.streams.push(theirs),
            }
        }
        self.state.corpus.join(other.state.corpus);
        self.state.spot_checks.join(other.state.spot_checks);
        self.save()
    }
}

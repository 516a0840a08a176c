//! A campaign's folder: its lock, and how far the campaign has come.

use std::fs::{self, File, TryLockError};
use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};

use birdstrike_oracle::Settings;
use serde::{Deserialize, Serialize};

use crate::corpus::Corpus;
use crate::findings::Findings;
use crate::{Error, Finding, History, Shard, Statistics, Stream, storage};

pub(crate) const FINDINGS: &str = "findings";
const ORACLE_FAULTS: &str = "oracle-faults";
const PENDING: &str = "pending";
const STATE_FILE: &str = "campaign.json";
const LOCK_FILE: &str = ".lock";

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

    pub(crate) fn describe(&self) -> String {
        match &self.fault {
            Some(fault) => format!("subject {} and the planted fault {fault}", self.subject),
            None => format!("subject {} and no planted fault", self.subject),
        }
    }
}

#[derive(Serialize, Deserialize)]
struct State {
    #[serde(flatten)]
    target: Target,
    /// The next place in each sequence that has been run here, the latest last.
    streams: Vec<Stream>,
    #[serde(default)]
    corpus: Corpus,
}

/// What a folder holds, for a reader.
pub struct Stored {
    pub target: Target,
    pub findings: Vec<Finding>,
    pub oracle_faults: Vec<Finding>,
    pub histories: Vec<History>,
    /// The sum of the histories, with the folder's corpus.
    pub statistics: Statistics,
}

impl Stored {
    /// The campaign may be running.
    pub fn read(path: &Path) -> Result<Stored, Error> {
        let Folder { state, findings, oracle_faults, .. } = Folder::read(path)?;
        let (histories, mut statistics) = (History::read_all(path)?, Statistics::new());
        histories.iter().for_each(|history| statistics.add(&history.statistics));
        statistics.corpus_programs = state.corpus.len();
        statistics.signals = state.corpus.signal_count();
        Ok(Stored {
            target: state.target,
            findings: findings.iter().cloned().collect(),
            oracle_faults: oracle_faults.iter().cloned().collect(),
            histories,
            statistics,
        })
    }
}

pub(crate) fn holds_a_campaign(path: &Path) -> bool {
    path.join(STATE_FILE).exists()
}

pub(crate) struct Folder {
    path: PathBuf,
    state: State,
    pub findings: Findings,
    pub oracle_faults: Findings,
    /// The system releases it when the process ends, however that happens.
    _lock: Option<File>,
}

impl Folder {
    /// For writing. It is made if it is not there.
    pub fn open(path: &Path, target: Target) -> Result<Folder, Error> {
        fs::create_dir_all(path).map_err(Error::at(path))?;
        let lock = File::create(path.join(LOCK_FILE)).map_err(Error::at(path))?;
        explain_lock(path, lock.try_lock())?;
        let mut folder = if holds_a_campaign(path) {
            Folder::read(path)?
        } else {
            let (streams, corpus) = Default::default();
            Folder::with_state(path, State { target: target.clone(), streams, corpus })?
        };
        if folder.state.target != target {
            let (stored, wanted) = (folder.state.target.describe(), target.describe());
            return Err(Error::OtherCampaign { path: path.to_owned(), stored, wanted });
        }
        folder.state.corpus.load(path);
        folder.findings.tidy()?;
        folder.oracle_faults.tidy()?;
        Ok(Folder { _lock: Some(lock), ..folder })
    }

    /// For copying from: no campaign may be running in it.
    pub fn read_at_rest(path: &Path) -> Result<Folder, Error> {
        // Archives often leave hidden files out.
        let lock = File::open(path.join(LOCK_FILE)).ok();
        lock.iter().try_for_each(|lock| explain_lock(path, lock.try_lock_shared()))?;
        let mut folder = Folder::read(path)?;
        folder.state.corpus.load(path);
        Ok(Folder { _lock: lock, ..folder })
    }

    fn read(path: &Path) -> Result<Folder, Error> {
        if !holds_a_campaign(path) {
            path.metadata().map_err(Error::at(path))?;
            return Err(Error::NoCampaign(path.to_owned()));
        }
        Folder::with_state(path, storage::read_json(&path.join(STATE_FILE))?)
    }

    fn with_state(path: &Path, state: State) -> Result<Folder, Error> {
        let findings = Findings::read(path.join(FINDINGS))?;
        let oracle_faults = Findings::read(path.join(ORACLE_FAULTS))?;
        Ok(Folder { path: path.to_owned(), state, findings, oracle_faults, _lock: None })
    }

    pub fn target(&self) -> &Target {
        &self.state.target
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

    pub fn pending(&self) -> Pending {
        Pending(self.path.join(PENDING))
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
        storage::write_json(&self.path.join(STATE_FILE), &self.state)?;
        outdated.iter().try_for_each(|path| storage::remove(path))
    }

    /// Copies in all that `other` holds. To repeat it changes nothing.
    pub fn join(&mut self, other: Folder) -> Result<(), Error> {
        self.findings.join(&other.findings)?;
        self.oracle_faults.join(&other.oracle_faults)?;
        History::read_all(&other.path)?.into_iter().try_for_each(|it| it.copy_to(&self.path))?;
        for file in storage::list(&other.path.join(PENDING))? {
            storage::copy_into(&file, &self.path.join(PENDING))?;
        }
        for theirs in other.state.streams {
            match self.state.streams.iter_mut().find(|ours| ours.is_same_sequence(&theirs)) {
                Some(ours) => ours.position = ours.position.max(theirs.position),
                None => self.state.streams.push(theirs),
            }
        }
        self.state.corpus.join(other.state.corpus);
        self.save()
    }
}

fn explain_lock(path: &Path, attempt: Result<(), TryLockError>) -> Result<(), Error> {
    attempt.map_err(|error| match error {
        TryLockError::WouldBlock => Error::Busy(path.to_owned()),
        TryLockError::Error(error) => Error::at(&path.join(LOCK_FILE))(error),
    })
}

/// Failing programs that have no group yet, kept in case the campaign is killed.
pub(crate) struct Pending(PathBuf);

impl Pending {
    fn path(&self, place: Stream) -> PathBuf {
        self.0.join(format!("{}-at-{}.js", place.sequence_name(), place.position))
    }

    pub fn keep(&self, place: Stream, text: &str) -> Result<(), Error> {
        fs::create_dir_all(&self.0).map_err(Error::at(&self.0))?;
        storage::write(&self.path(place), text)
    }

    pub fn remove(&self, place: Stream) -> Result<(), Error> {
        storage::remove(&self.path(place))
    }

    /// Removes those of one sequence. They lie past the checkpoint, so resuming comes to them again.
    pub fn clear(&self, sequence: Stream) -> Result<(), Error> {
        let prefix = sequence.sequence_name() + "-at-";
        let is_of_it = |path: &PathBuf| {
            path.file_name().is_some_and(|name| name.to_string_lossy().starts_with(&prefix))
        };
        let (its, others): (Vec<_>, Vec<_>) =
            storage::list(&self.0)?.into_iter().partition(is_of_it);
        if others.is_empty() {
            return storage::remove(&self.0);
        }
        its.iter().try_for_each(|path| storage::remove(path))
    }
}

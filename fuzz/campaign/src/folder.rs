//! A campaign's folder: its lock, and how far the campaign has come.

use std::fs::{self, File, TryLockError};
use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};

use birdstrike_oracle::{Settings, Subject};
use serde::{Deserialize, Serialize};

use crate::corpus::Corpus;
use crate::findings::Findings;
use crate::{Error, Shard, Stream, storage};

const STATE_FILE: &str = "campaign.json";

/// What resuming must not change.
#[derive(PartialEq, Serialize, Deserialize)]
struct Target {
    subject: Subject,
    fault: Option<String>,
}

impl Target {
    fn describe(&self) -> String {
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

pub(crate) struct Folder {
    path: PathBuf,
    state: State,
    pub findings: Findings,
    pub oracle_faults: Findings,
    /// The system releases it when the process ends, however that happens.
    _lock: File,
}

impl Folder {
    pub fn open(path: &Path, settings: &Settings) -> Result<Folder, Error> {
        fs::create_dir_all(path).map_err(Error::at(path))?;
        let lock_path = path.join(".lock");
        let lock = File::create(&lock_path).map_err(Error::at(&lock_path))?;
        lock.try_lock().map_err(|error| match error {
            TryLockError::WouldBlock => Error::Busy(path.to_owned()),
            TryLockError::Error(error) => Error::at(&lock_path)(error),
        })?;

        let fault = settings.fault.map(|fault| fault.name().to_owned());
        let target = Target { subject: settings.subject.clone(), fault };
        let state_path = path.join(STATE_FILE);
        let mut state = if state_path.exists() {
            let stored: State = storage::read_json(&state_path)?;
            if stored.target != target {
                let (stored, wanted) = (stored.target.describe(), target.describe());
                return Err(Error::OtherCampaign { path: path.to_owned(), stored, wanted });
            }
            stored
        } else {
            State { target, streams: Vec::new(), corpus: Corpus::default() }
        };
        state.corpus.load(path);
        Ok(Folder {
            path: path.to_owned(),
            state,
            findings: Findings::open(path.join("findings"))?,
            oracle_faults: Findings::open(path.join("oracle-faults"))?,
            _lock: lock,
        })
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
        Pending(self.path.join("pending"))
    }

    /// Records that all programs before `next` are done.
    pub fn checkpoint(&mut self, next: Stream) -> Result<(), Error> {
        self.findings.save_counts()?;
        self.oracle_faults.save_counts()?;
        self.state.streams.retain(|stream| !stream.is_same_sequence(&next));
        self.state.streams.push(next);
        let outdated = self.state.corpus.store(&self.path)?;
        storage::write_json(&self.path.join(STATE_FILE), &self.state)?;
        outdated.iter().try_for_each(|path| fs::remove_file(path).map_err(Error::at(path)))
    }
}

/// Failing programs that have no group yet, kept in case the campaign is killed.
pub(crate) struct Pending(PathBuf);

impl Pending {
    fn path(&self, place: Stream) -> PathBuf {
        self.0.join(format!("{}.js", place.program_seed()))
    }

    pub fn keep(&self, place: Stream, text: &str) -> Result<(), Error> {
        fs::create_dir_all(&self.0).map_err(Error::at(&self.0))?;
        storage::write(&self.path(place), text)
    }

    pub fn remove(&self, place: Stream) -> Result<(), Error> {
        fs::remove_file(self.path(place)).map_err(Error::at(&self.path(place)))
    }

    /// What is left lies past the checkpoint, so resuming comes to it again.
    pub fn clear(&self) -> Result<(), Error> {
        if self.0.exists() {
            fs::remove_dir_all(&self.0).map_err(Error::at(&self.0))
        } else {
            Ok(())
        }
    }
}

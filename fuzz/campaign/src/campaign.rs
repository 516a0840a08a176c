//! What a campaign is asked to do, and what it reports.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use birdstrike_oracle::{Judgement, Prelude, Settings};

use crate::{Damage, Finding, Focus, Known, Seeds, Shard, Statistics, Stream};

/// A part of the fuzzer that can be left out, to measure what it finds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Technique {
    Widening,
    Churn,
    Guidance,
    Profiles,
    ForcedDeopts,
    SelfChecks,
}

/// What to run, and when to stop.
pub struct Campaign {
    pub folder: PathBuf,
    pub settings: Settings,
    /// A user's files, to be mutated from now on.
    pub corpus: Vec<PathBuf>,
    /// Runs before those files and their mutants.
    pub prelude: Option<Prelude>,
    pub focus: Option<Focus>,
    pub known: Known,
    pub seed: Option<u64>,
    pub shard: Option<Shard>,
    /// How many more programs to run.
    pub programs: Option<u64>,
    pub time: Option<Duration>,
    pub stop_on_first: bool,
    pub reduces: bool,
    /// Set it with [`Campaign::leave_out`].
    pub without: Option<Technique>,
    /// A folder that gets a copy of every program.
    pub saves_programs_in: Option<PathBuf>,
    /// Setting this ends the campaign in good order.
    pub stop: Arc<AtomicBool>,
}

/// Hears of a campaign's progress.
pub trait Observer {
    fn started(&mut self, start: Stream);
    /// The files of [`Campaign::corpus`] have been tried.
    fn admitted(&mut self, _seeds: &Seeds) {}
    /// A stored program is not replayed.
    fn skipped(&mut self, _file: &Path, _reason: &str) {}
    /// A file in the campaign's folder cannot be used as it is.
    fn damaged(&mut self, _damage: &Damage) {}
    /// Called for each program in index order, before it is filed or counted.
    fn judged(&mut self, _source: &str, _judgement: &Judgement) {}
    /// Called after each program, with the number of open findings.
    fn progressed(&mut self, statistics: &Statistics, findings: usize);
    /// The finding is on disk by now.
    fn found(&mut self, finding: &Finding);
    fn reducing(&mut self, group: &Finding);
    fn reduced(&mut self, group: &Finding);
    /// A reduction has shown the two to be one, and the duplicate's folder is gone.
    fn joined(&mut self, _duplicate: &Finding, _group: &Finding) {}
}

impl Campaign {
    /// A campaign that uses every technique, reduces its findings and runs until it is stopped.
    pub fn new(folder: PathBuf, settings: Settings) -> Campaign {
        Campaign {
            folder,
            settings,
            corpus: Vec::new(),
            prelude: None,
            focus: None,
            known: Known::default(),
            seed: None,
            shard: None,
            programs: None,
            time: None,
            stop_on_first: false,
            reduces: true,
            without: None,
            saves_programs_in: None,
            stop: Arc::default(),
        }
    }

    pub fn leave_out(&mut self, technique: Option<Technique>) {
        self.without = technique;
        self.settings.without_forced_deopts = technique == Some(Technique::ForcedDeopts);
        self.settings.without_self_checks = technique == Some(Technique::SelfChecks);
    }
}

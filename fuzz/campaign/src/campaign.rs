//! What a campaign is asked to do, and what it reports.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use birdstrike_generator::internal::{Dialect, Recipe};
use birdstrike_oracle::{Judgement, Pool, Prelude, Settings, Subject};

use crate::folder::{Folder, Target};
use crate::progress::Progress;
use crate::{Damage, Error, Finding, Focus, Known, Seeds, Shard, Statistics, Stream, given};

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

pub struct Summary {
    pub start: Stream,
    pub elapsed: Duration,
    /// Of this run alone.
    pub statistics: Statistics,
    /// `None` without [`Campaign::corpus`].
    pub seeds: Option<Seeds>,
    /// Those of this run, and those of earlier runs that still fail.
    pub findings: Vec<Finding>,
    /// Those that would be findings, were they not [`Campaign::known`].
    pub known: Vec<Finding>,
    pub fixed: Vec<Finding>,
    pub oracle_faults: Vec<Finding>,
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

    fn recipe(&self) -> Result<Recipe, Error> {
        let lacks = match &self.settings.subject {
            Subject::Outside(profile) => profile.lacks(),
            _ => &[],
        };
        Ok(Recipe {
            dialect: Dialect::lacking(lacks).map_err(Error::UnknownFeature)?,
            without_widening: self.without == Some(Technique::Widening),
            without_churn: self.without == Some(Technique::Churn),
            without_profile: self.without == Some(Technique::Profiles),
        })
    }

    /// After an error the folder is as `kill -9` would have left it, so it can be resumed.
    pub fn run(&self, pool: &mut Pool, observer: &mut dyn Observer) -> Result<Summary, Error> {
        let recipe = self.recipe()?;
        if let Some(prelude) = &self.prelude {
            given::check_prelude(prelude, &self.settings, pool.worker())?;
        }
        let mut folder = Folder::open(&self.folder, Target::of(&self.settings))?;
        folder.damage.iter().for_each(|damage| observer.damaged(damage));
        folder.findings.set_known(self.known.clone());
        folder.corpus().set_focus(self.focus.as_ref());
        let start = folder.resume(self.seed, self.shard);
        folder.checkpoint(start)?;
        observer.started(start);

        let began = Instant::now();
        let stop_condition = |time: Option<Duration>| {
            let stop = self.stop.clone();
            move || stop.load(Ordering::Relaxed) || time.is_some_and(|time| began.elapsed() >= time)
        };
        pool.stop_when(stop_condition(self.time));
        let mut progress = Progress::new(self, recipe, folder, start, observer);
        let unless_stop = |error: Error| if error.is_stop() { Ok(()) } else { Err(error) };
        progress.run(pool).or_else(unless_stop)?;
        pool.stop_when(stop_condition(None));
        progress.file_what_was_cut_off(pool)?;
        progress.file_what_was_not_reached(pool).or_else(unless_stop)?;
        progress.decide_what_is_known(pool).or_else(unless_stop)?;
        progress.checkpoint()?;

        let Progress { mut folder, mut statistics, seeds, .. } = progress;
        statistics.corpus_programs = folder.corpus().len();
        statistics.signals = folder.corpus().signal_count();
        folder.pending().clear()?;
        let Folder { findings, oracle_faults, .. } = &folder;
        Ok(Summary {
            start,
            elapsed: began.elapsed(),
            statistics,
            seeds,
            findings: findings.failing().cloned().collect(),
            known: findings.open().filter(|finding| finding.known).cloned().collect(),
            fixed: findings.shown().filter(|finding| finding.fixed).cloned().collect(),
            oracle_faults: oracle_faults.iter().cloned().collect(),
        })
    }
}

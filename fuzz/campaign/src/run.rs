//! A campaign from its start to its summary.

use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use birdstrike_generator::internal::{Dialect, Recipe};
use birdstrike_oracle::Pool;

use crate::folder::{Folder, Target};
use crate::progress::Progress;
use crate::{
    Campaign, Error, Finding, Observer, Seeds, Statistics, Stream, Technique, given, lacks_of,
};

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
    fn recipe(&self, pool: &mut Pool) -> Result<Recipe, Error> {
        let lacks = &lacks_of(&self.settings.subject, pool.worker())?;
        Ok(Recipe {
            dialect: Dialect::lacking(lacks).map_err(Error::UnknownFeature)?,
            without_widening: self.without == Some(Technique::Widening),
            favours_front_end: self.settings.subject.profile().is_some(),
            without_churn: self.without == Some(Technique::Churn),
            without_profile: self.without == Some(Technique::Profiles),
        })
    }

    /// After an error the folder is as `kill -9` would have left it, so it can be resumed.
    pub fn run(&self, pool: &mut Pool, observer: &mut dyn Observer) -> Result<Summary, Error> {
        let recipe = self.recipe(pool)?;
        if let Some(prelude) = &self.prelude {
            given::check_prelude(prelude, &self.settings, pool.worker())?;
        }
        let mut folder = Folder::open(&self.folder, Target::of(&self.settings))?;
        folder.damage.iter().for_each(|damage| observer.damaged(damage));
        folder.findings.set_known(self.known.clone());
        folder.corpus().set_focus(self.focus.as_ref());
        let is_guided = self.without != Some(Technique::Guidance);
        folder.corpus().set_guide(self.settings.subject.profile().filter(|_| is_guided));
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
        statistics.edges = folder.corpus().edge_count();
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

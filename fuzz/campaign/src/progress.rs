//! The campaign's loop.
//!
//! It advances in rounds, whose programs are made from the corpus as it was at their start. Workers
//! take them in any order, and their results are merged in index order, so the findings do not
//! depend on the number of workers. The clock only decides where the sequence is cut off.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use birdstrike_generator::internal::Recipe;
use birdstrike_oracle::{Pool, Verdict, Worker, WorkerError};

use crate::allowance::{Allowance, Outcome, Reductions};
use crate::cause::{Cause, runs_out_of_time};
use crate::examination::{Examined, Examiner, blame_unless_stopped, replay_finding};
use crate::findings::{Findings, Sighting};
use crate::folder::Folder;
use crate::pending::Pending;
use crate::recovery::Recovery;
use crate::scheduler::{Done, Scheduler};
use crate::spot_checks::Need;
use crate::triage;
use crate::{
    Campaign, Error, Finding, History, Observer, Seeds, Statistics, Stream, Technique, given,
};

const CHECKPOINT_INTERVAL: Duration = Duration::from_secs(5);
/// After this share of a campaign's time, no finding waits for its reduction any longer.
const CLOSING_SHARE: f64 = 2.0 / 3.0;

/// One run of a campaign.
pub(crate) struct Progress<'a> {
    campaign: &'a Campaign,
    recipe: Recipe,
    observer: &'a mut dyn Observer,
    pub folder: Folder,
    pub statistics: Statistics,
    pub seeds: Option<Seeds>,
    start: Stream,
    /// The programs of the folder's other sequences.
    programs_elsewhere: u64,
    history: History,
    /// Results that wait for an earlier one, by position.
    early: BTreeMap<u64, Box<Examined>>,
    finding_reductions: Vec<Reductions>,
    sample_reductions: Reductions,
    began: Instant,
    checkpointed: Instant,
}

impl<'a> Progress<'a> {
    pub fn new(
        campaign: &'a Campaign,
        recipe: Recipe,
        folder: Folder,
        start: Stream,
        observer: &'a mut dyn Observer,
    ) -> Self {
        Progress {
            campaign,
            recipe,
            observer,
            statistics: Statistics::new(),
            seeds: None,
            start,
            programs_elsewhere: folder.programs() - start.position,
            history: folder.history(start).resume(),
            folder,
            early: BTreeMap::new(),
            finding_reductions: Allowance::for_findings_of(&campaign.settings.subject)
                .into_iter()
                .map(|allowance| Reductions::new(allowance, campaign.reduces))
                .collect(),
            sample_reductions: Reductions::new(Allowance::ORACLE_FAULTS, campaign.reduces),
            began: Instant::now(),
            checkpointed: Instant::now(),
        }
    }

    fn next(&self) -> Stream {
        self.start.advanced(self.statistics.programs)
    }

    fn end(&self) -> u64 {
        self.start.position.saturating_add(self.campaign.programs.unwrap_or(u64::MAX))
    }

    fn programs_in_folder(&self) -> u64 {
        self.programs_elsewhere + self.next().position
    }

    fn is_over(&self) -> bool {
        let is_news = |finding: &Finding| finding.seen_in_this_run && !finding.known;
        self.next().position == self.end()
            || self.campaign.stop.load(Ordering::Relaxed)
            || self.campaign.stop_on_first && self.folder.findings.iter().any(is_news)
    }

    fn is_closing(&self) -> bool {
        self.campaign.time.is_some_and(|time| self.began.elapsed() >= time.mul_f64(CLOSING_SHARE))
    }

    pub fn checkpoint(&mut self) -> Result<(), Error> {
        self.checkpointed = Instant::now();
        self.history.save(&self.campaign.folder)?;
        self.folder.checkpoint(self.next())
    }

    pub fn run(&mut self, pool: &mut Pool) -> Result<(), Error> {
        self.replay_findings(pool)?;
        self.recover(pool)?;
        if !self.campaign.corpus.is_empty() {
            let seeds = given::admit(self.campaign, self.start, pool, self.folder.corpus())?;
            self.observer.admitted(self.seeds.insert(seeds));
        }
        // The finding that stopped it may turn out to be a known one once it is reduced.
        while !self.is_over() {
            self.run_programs(pool)?;
            self.finish_reductions(pool)?;
        }
        Ok(())
    }

    fn replay_findings(&mut self, pool: &mut Pool) -> Result<(), Error> {
        let stored = self.folder.findings.iter().filter(|f| f.verdict != Verdict::Flaky);
        let stored: Vec<Finding> = stored.filter(|it| it.can_show_its_fix()).cloned().collect();
        let settings = &self.campaign.settings;
        let replay =
            |worker: &mut Worker, finding: &Finding| replay_finding(worker, finding, settings);
        pool.for_each(&stored, replay, |finding, replayed| {
            let replayed = replayed?;
            replayed.skipped.iter().for_each(|(file, reason)| self.observer.skipped(file, reason));
            self.folder.findings.set_fixed(&finding.id, replayed.is_fixed);
            Ok(ControlFlow::Continue(()))
        })
    }

    fn recovery<'r>(&'r mut self, pool: &'r mut Pool) -> Recovery<'r> {
        let (folder, settings) = (&mut self.folder, &self.campaign.settings);
        Recovery { folder, worker: pool.worker(), settings, observer: self.observer }
    }

    /// A pending program that this run comes to again waits for its turn, so that the findings are
    /// those of a campaign that was never killed.
    fn waits(&self) -> impl Fn(&Path) -> bool + use<> {
        let (start, ahead) = (self.start, self.start.position..self.end());
        move |path| {
            let place = Pending::place_of(path).filter(|place| place.is_same_sequence(&start));
            place.is_some_and(|place| ahead.contains(&place.position))
        }
    }

    fn recover(&mut self, pool: &mut Pool) -> Result<(), Error> {
        let waits = self.waits();
        let mut recovery = self.recovery(pool);
        recovery.restore_causes()?;
        recovery.file_pending(|path| !waits(path))
    }

    /// Those that waited in vain: the run ended first, or had another program at their place.
    pub fn file_what_was_not_reached(&mut self, pool: &mut Pool) -> Result<(), Error> {
        let waits = self.waits();
        self.recovery(pool).file_pending(waits)
    }

    fn run_programs(&mut self, pool: &mut Pool) -> Result<(), Error> {
        let (Campaign { settings, known, .. }, recipe) = (self.campaign, self.recipe);
        let (pending, module) = (self.folder.pending(), self.campaign.folder.join("program.mjs"));
        let first_position = self.start.position;
        let examiner = Examiner { settings, known, recipe, pending, module, first_position };
        let scheduler = Scheduler::new(self.next(), self.end());
        scheduler.begin_round(self.next(), self.folder.corpus().parents.clone());
        self.early.clear();
        self.hand_out_reductions(&scheduler);
        scheduler.work(pool, &examiner, |results| {
            let (mut outcome, mut is_over) = (Ok(()), false);
            for done in results {
                let step =
                    self.receive(done).and_then(|()| self.merge_in_order(&scheduler, &mut is_over));
                match step {
                    // What the other workers have in hand still counts.
                    Err(error) if error.is_stop() => outcome = Err(error),
                    other => other?,
                }
                if is_over || outcome.is_err() {
                    scheduler.close();
                }
            }
            outcome
        })
    }

    fn receive(&mut self, done: Done) -> Result<(), Error> {
        match done {
            Done::Program(place, examined) => drop(self.early.insert(place.position, examined?)),
            Done::Reduction(id, outcome) => self.take_reduction(id, *outcome)?,
        }
        Ok(())
    }

    fn merge_in_order(&mut self, scheduler: &Scheduler, is_over: &mut bool) -> Result<(), Error> {
        while !*is_over && let Some(examined) = self.early.remove(&self.next().position) {
            let place = self.next();
            if examined.judgement.verdict.is_finding() && examined.cause.is_none() {
                self.early.insert(place.position, examined);
                return Err(WorkerError::Stopped.into());
            }
            self.merge(place, *examined)?;
            if place.left_in_round() == 1 {
                self.folder.corpus().end_round();
                scheduler.begin_round(self.next(), self.folder.corpus().parents.clone());
            }
            if self.checkpointed.elapsed() >= CHECKPOINT_INTERVAL {
                self.checkpoint()?;
            }
            *is_over = self.is_over();
        }
        if !*is_over {
            self.hand_out_reductions(scheduler);
        }
        Ok(())
    }

    fn merge(&mut self, place: Stream, mut examined: Examined) -> Result<(), Error> {
        let is_spot_check = self.chooses_spot_check(place, &examined);
        self.file(place, &mut examined, is_spot_check)?;
        let Examined { program, judgement, mut statistics, .. } = examined;
        if let Some(folder) = &self.campaign.saves_programs_in {
            program.save_in(folder)?;
        }
        let focus = self.campaign.focus.as_ref();
        let reached_focus = focus.is_some_and(|focus| focus.is_reached_in(&judgement));
        statistics.focused_programs = reached_focus.into();
        let corpus = self.folder.corpus();
        if self.campaign.without != Some(Technique::Guidance) {
            corpus.learn(&program, &judgement, reached_focus);
        }
        (statistics.signals, statistics.edges) = (corpus.signal_count(), corpus.edge_count());
        self.statistics.add(&statistics);
        self.history.add(place, &statistics);
        self.observer.progressed(&self.statistics, self.folder.findings.failing().count());
        Ok(())
    }

    fn chooses_spot_check(&mut self, place: Stream, examined: &Examined) -> bool {
        let Examined { judgement, cause: Some(cause), .. } = examined else { return false };
        let (culprit, known) = (cause.culprit(), &self.campaign.known);
        let is_hard_to_reduce = judgement.verdict == Verdict::Flaky || runs_out_of_time(judgement);
        // A user may have deleted the symptom's group, and this program then starts it again.
        let is_first = self.folder.findings.holder_of(&cause.id).is_none();
        let need = if culprit.is_a_place() || is_hard_to_reduce || is_first {
            Need::None
        } else if known.resembles(&cause.id, &culprit) {
            Need::Known
        } else if self.campaign.reduces {
            Need::Grouping
        } else {
            Need::None
        };
        let programs = self.programs_elsewhere + place.position;
        let mut allowances = self.finding_reductions.iter().map(|it| it.allowance);
        let allowance = allowances.find(|it| (it.covers)(&cause.id)).expect("they cover all");
        self.folder.spot_checks().choose(&cause.id, need, allowance, programs)
    }

    fn file(
        &mut self,
        place: Stream,
        examined: &mut Examined,
        is_spot_check: bool,
    ) -> Result<(), Error> {
        let Examined { program, judgement, cause, .. } = examined;
        self.observer.judged(&program.source, judgement);
        let number = self.programs_elsewhere + place.position;
        let (source, origin) = (&program.source, Some(&program.origin));
        let sighting = Sighting { place: Some(place), number, source, origin, judgement };
        let mut cause = || cause.take().unwrap_or_else(|| Cause::by_symptom(judgement));
        if judgement.verdict == Verdict::OracleFault {
            self.folder.oracle_faults.file(&sighting, cause())?;
        } else if judgement.verdict.is_finding() {
            if is_spot_check {
                self.folder.findings.file_for_spot_check(&sighting, cause())?;
            } else if let Some(finding) = self.folder.findings.file(&sighting, cause())? {
                self.observer.found(finding);
            }
            self.folder.pending().remove(place)?;
        }
        Ok(())
    }

    /// After a stop, failing programs may be waiting for their blame or their turn. They are left
    /// for the next run, unless this one would then end with no finding.
    pub fn file_what_was_cut_off(&mut self, pool: &mut Pool) -> Result<(), Error> {
        for (position, mut examined) in std::mem::take(&mut self.early) {
            let Examined { program, judgement, cause, .. } = &mut *examined;
            if judgement.verdict.is_finding() && self.folder.findings.failing().next().is_none() {
                if cause.is_none() {
                    let (source, known) = (&program.source, &self.campaign.known);
                    *cause = blame_unless_stopped(pool.worker(), source, judgement, known)?;
                }
                let is_spot_check = false;
                self.file(Stream { position, ..self.start }, &mut examined, is_spot_check)?;
            }
        }
        Ok(())
    }

    fn begin_reduction(&mut self) -> Option<Finding> {
        let (programs, is_closing) = (self.programs_in_folder(), self.is_closing());
        self.finding_reductions.iter_mut().for_each(|it| it.is_lifted = is_closing);
        let Folder { findings, oracle_faults, .. } = &self.folder;
        let finding =
            self.finding_reductions.iter_mut().find_map(|it| it.begin_next(findings, programs));
        let group =
            finding.or_else(|| self.sample_reductions.begin_next(oracle_faults, programs))?;
        self.observer.reducing(&group);
        Some(group)
    }

    fn take_reduction(&mut self, id: String, outcome: Outcome) -> Result<(), Error> {
        let programs = self.programs_in_folder();
        let (reductions, groups) =
            match self.finding_reductions.iter_mut().find(|it| it.has_begun(&id)) {
                Some(reductions) => (reductions, &mut self.folder.findings),
                None => (&mut self.sample_reductions, &mut self.folder.oracle_faults),
            };
        reductions.finish(id, outcome);
        reductions.apply(groups, programs, self.observer)
    }

    /// Each runs on one worker, beside the programs: that wastes less than to share it out.
    fn hand_out_reductions(&mut self, scheduler: &Scheduler) {
        while let Some(group) = self.begin_reduction() {
            scheduler.reduce(group);
        }
    }

    /// The exit code depends on these reductions, so the clock does not cut them off.
    pub fn decide_what_is_known(&mut self, pool: &mut Pool) -> Result<(), Error> {
        let is_undecided = |groups: &Findings| groups.iter().any(|it| groups.may_be_known(it));
        self.finding_reductions.iter_mut().for_each(Reductions::forget_unfinished);
        while is_undecided(&self.folder.findings)
            && let Some(group) = self.begin_reduction()
        {
            let outcome = triage::reproduce(pool, &group, &self.campaign.settings);
            self.take_reduction(group.id, outcome)?;
        }
        Ok(())
    }

    /// With no programs left to run, each gets all the workers.
    fn finish_reductions(&mut self, pool: &mut Pool) -> Result<(), Error> {
        self.finding_reductions.iter_mut().for_each(Reductions::forget_unfinished);
        self.sample_reductions.forget_unfinished();
        self.checkpoint()?;
        while let Some(group) = self.begin_reduction() {
            let outcome = triage::reproduce(pool, &group, &self.campaign.settings);
            self.take_reduction(group.id, outcome)?;
        }
        Ok(())
    }
}

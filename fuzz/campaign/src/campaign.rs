//! The campaign's loop.
//!
//! It advances in rounds, whose programs are made from the corpus as it was at their start. Workers
//! take them in any order, and their results are merged in index order, so the findings do not
//! depend on the number of workers.
//! Reductions fall due at fixed places in the sequence. The clock only decides where it is cut off.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use birdstrike_generator::internal::Recipe;
use birdstrike_oracle::internal::read_source;
use birdstrike_oracle::{Judgement, Pool, Settings, Verdict, Worker, WorkerError};

use crate::folder::{Folder, Pending};
use crate::program::Program;
use crate::triage::{self, Allowance, Cause};
use crate::{Error, Finding, Shard, Statistics, Stream, given};

const CHECKPOINT_INTERVAL: Duration = Duration::from_secs(5);

/// A part of the fuzzer that can be left out, to measure what it finds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Technique {
    Widening,
    Churn,
    Guidance,
}

/// What to run, and when to stop.
pub struct Campaign {
    pub folder: PathBuf,
    pub settings: Settings,
    /// A user's files, to be mutated from now on.
    pub corpus: Vec<PathBuf>,
    pub seed: Option<u64>,
    pub shard: Option<Shard>,
    /// How many more programs to run.
    pub programs: Option<u64>,
    pub time: Option<Duration>,
    pub stop_on_first: bool,
    pub reduces: bool,
    pub without: Option<Technique>,
    /// Setting this ends the campaign in good order.
    pub stop: Arc<AtomicBool>,
}

/// Hears of a campaign's progress.
pub trait Observer {
    fn started(&mut self, start: Stream);
    /// A file of [`Campaign::corpus`] cannot be used.
    fn skipped(&mut self, _file: &Path, _reason: &str) {}
    /// Called for each program in index order, before it is filed or counted.
    fn judged(&mut self, _source: &str, _judgement: &Judgement) {}
    /// Called after each program, with the number of open findings.
    fn progressed(&mut self, statistics: &Statistics, findings: usize);
    /// The finding is on disk by now.
    fn found(&mut self, finding: &Finding);
    fn reducing(&mut self, group: &Finding);
    /// Gets the group that holds the reduced program, which may be an earlier one.
    fn reduced(&mut self, group: &Finding);
}

pub struct Summary {
    pub start: Stream,
    pub elapsed: Duration,
    /// Of this run alone.
    pub statistics: Statistics,
    /// Those of this run, and those of earlier runs that still fail.
    pub findings: Vec<Finding>,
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
            seed: None,
            shard: None,
            programs: None,
            time: None,
            stop_on_first: false,
            reduces: true,
            without: None,
            stop: Arc::default(),
        }
    }

    fn recipe(&self) -> Recipe {
        Recipe {
            without_widening: self.without == Some(Technique::Widening),
            without_churn: self.without == Some(Technique::Churn),
        }
    }

    pub fn run(&self, pool: &mut Pool, observer: &mut dyn Observer) -> Result<Summary, Error> {
        let mut folder = Folder::open(&self.folder, &self.settings)?;
        let start = folder.resume(self.seed, self.shard);
        folder.checkpoint(start)?;
        observer.started(start);

        let (began, time, stop) = (Instant::now(), self.time, self.stop.clone());
        pool.stop_when(move || {
            stop.load(Ordering::Relaxed) || time.is_some_and(|time| began.elapsed() >= time)
        });
        let statistics = Statistics::new();
        let mut progress =
            Progress { campaign: self, folder, observer, start, statistics, checkpointed: began };
        let outcome = progress.run(pool);
        let checkpoint = progress.checkpoint();
        match outcome {
            Ok(()) | Err(Error::Worker(WorkerError::Stopped)) => checkpoint?,
            Err(error) => return Err(error),
        }

        let Progress { mut folder, mut statistics, .. } = progress;
        statistics.corpus_programs = folder.corpus().len();
        statistics.signals = folder.corpus().signal_count();
        folder.pending().clear()?;
        Ok(Summary {
            start,
            elapsed: began.elapsed(),
            statistics,
            findings: open_findings(&folder).cloned().collect(),
            fixed: folder.findings.iter().filter(|finding| finding.fixed).cloned().collect(),
            oracle_faults: folder.oracle_faults.iter().cloned().collect(),
        })
    }
}

/// A flaky finding cannot be replayed, so it counts only in the run that saw it.
fn open_findings(folder: &Folder) -> impl Iterator<Item = &Finding> {
    let is_open = |f: &&Finding| f.seen_in_this_run || !(f.fixed || f.verdict == Verdict::Flaky);
    folder.findings.iter().filter(is_open)
}

struct Progress<'a> {
    campaign: &'a Campaign,
    folder: Folder,
    observer: &'a mut dyn Observer,
    start: Stream,
    statistics: Statistics,
    checkpointed: Instant,
}

impl Progress<'_> {
    fn next(&self) -> Stream {
        self.start.advanced(self.statistics.programs)
    }

    fn checkpoint(&mut self) -> Result<(), Error> {
        self.checkpointed = Instant::now();
        self.folder.checkpoint(self.next())
    }

    fn run(&mut self, pool: &mut Pool) -> Result<(), Error> {
        let Campaign { corpus, settings, .. } = self.campaign;
        self.replay_findings(pool)?;
        given::admit(corpus, settings, pool, self.folder.corpus(), self.observer)?;
        self.run_rounds(pool)
    }

    fn replay_findings(&mut self, pool: &mut Pool) -> Result<(), Error> {
        let stored = self.folder.findings.iter().filter(|f| f.verdict != Verdict::Flaky);
        let stored: Vec<Finding> = stored.cloned().collect();
        pool.for_each(&stored, is_fixed, |finding, fixed| {
            self.folder.findings.set_fixed(&finding.id, fixed?);
            Ok(ControlFlow::Continue(()))
        })
    }

    fn run_rounds(&mut self, pool: &mut Pool) -> Result<(), Error> {
        let Campaign { settings, programs, stop, stop_on_first, .. } = self.campaign;
        let pending = self.folder.pending();
        let recipe = self.campaign.recipe();
        loop {
            self.reduce_what_is_due(pool)?;
            let left = programs.map_or(u64::MAX, |all| all - self.statistics.programs);
            if left == 0 || stop.load(Ordering::Relaxed) || *stop_on_first && self.has_found() {
                return Ok(());
            }
            let next = self.next();
            let size = left.min(next.left_in_round());
            let parents = self.folder.corpus().parents.clone();
            let examine = |worker: &mut Worker, &place: &Stream| {
                examine(worker, place, Program::at(place, &parents, recipe), settings, &pending)
            };
            let round: Vec<Stream> = (0..size).map(|offset| next.advanced(offset)).collect();
            pool.for_each(&round, examine, |&place, result| {
                self.merge(place, result?)?;
                let pauses = self.due().is_some() || *stop_on_first && self.has_found();
                Ok::<_, Error>(if pauses {
                    ControlFlow::Break(())
                } else {
                    ControlFlow::Continue(())
                })
            })?;
        }
    }

    fn has_found(&self) -> bool {
        self.folder.findings.iter().any(|finding| finding.seen_in_this_run)
    }

    fn merge(&mut self, place: Stream, examined: Examined) -> Result<(), Error> {
        let Examined { program, judgement, cause } = examined;
        self.observer.judged(&program.source, &judgement);
        if judgement.verdict == Verdict::OracleFault {
            self.folder.oracle_faults.file(
                place,
                &program,
                &judgement,
                Cause::by_symptom(&judgement),
            )?;
        } else if judgement.verdict.is_finding() {
            // Cut off before its blame, it would open a second group for what may be a known
            // cause. It is then left for the next run, unless this one would end with no finding.
            if cause.is_none() && open_findings(&self.folder).next().is_some() {
                return Err(WorkerError::Stopped.into());
            }
            let cause = cause.unwrap_or_else(|| Cause::by_symptom(&judgement));
            if let Some(finding) = self.folder.findings.file(place, &program, &judgement, cause)? {
                self.observer.found(finding);
            }
            self.folder.pending().remove(place)?;
        }
        self.statistics.add(&program, &judgement);
        if self.campaign.without != Some(Technique::Guidance) {
            self.folder.corpus().learn(&program, &judgement);
        }
        if place.left_in_round() == 1 {
            self.folder.corpus().end_round();
        }
        self.observer.progressed(&self.statistics, open_findings(&self.folder).count());
        if self.checkpointed.elapsed() >= CHECKPOINT_INTERVAL {
            self.checkpoint()?;
        }
        Ok(())
    }

    fn due(&self) -> Option<&Finding> {
        let programs = self.next().position;
        let finding = Allowance::FINDINGS.due(&self.folder.findings, programs);
        let sample = || Allowance::ORACLE_FAULTS.due(&self.folder.oracle_faults, programs);
        finding.or_else(sample).filter(|_| self.campaign.reduces)
    }

    fn reduce_what_is_due(&mut self, pool: &mut Pool) -> Result<(), Error> {
        while let Some(group) = self.due().cloned() {
            self.checkpoint()?;
            self.observer.reducing(&group);
            let reproducer = triage::reproduce(pool, &group)?;
            let Folder { findings, oracle_faults, .. } = &mut self.folder;
            let groups = if group.verdict.is_finding() { findings } else { oracle_faults };
            self.observer.reduced(groups.set_reduced(&group.id, reproducer)?);
        }
        Ok(())
    }
}

/// All that a worker finds out about one program.
struct Examined {
    program: Program,
    judgement: Judgement,
    /// Of a finding, unless the campaign was stopped first.
    cause: Option<Cause>,
}

fn examine(
    worker: &mut Worker,
    place: Stream,
    program: Program,
    settings: &Settings,
    pending: &Pending,
) -> Result<Examined, Error> {
    let mut settings = settings.clone();
    settings.limits = program.limits(settings.limits);
    let source = &program.source;
    let judgement = worker.judge(source, &settings)?;
    let mut cause = None;
    if judgement.verdict.is_finding() {
        pending.keep(place, &judgement.header().attach(source))?;
        cause = match Cause::by_blame(worker, source, &judgement) {
            Err(WorkerError::Stopped) => None,
            other => Some(other?),
        };
    }
    Ok(Examined { program, judgement, cause })
}

/// Whether every stored program of `finding` was compared in full, and passed.
fn is_fixed(worker: &mut Worker, finding: &Finding) -> Result<bool, Error> {
    for path in finding.programs().chain(finding.reduced()) {
        let verdict = triage::replay(worker, &read_source(&path)?)?.map(|j| j.verdict);
        if !matches!(verdict, Some(Verdict::Agree | Verdict::OracleFault)) {
            return Ok(false);
        }
    }
    Ok(true)
}

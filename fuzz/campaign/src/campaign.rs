//! The campaign's loop.
//!
//! It advances in rounds of a fixed size. Workers take the programs of a round in any order, and
//! their results are merged in index order, so the findings do not depend on the number of workers.
//! The clock only decides where the sequence is cut off.

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use birdstrike_generator::program_for_seed;
use birdstrike_oracle::internal::read_source;
use birdstrike_oracle::{Header, Judgement, Pool, Settings, Verdict, Worker, WorkerError};

use crate::folder::Folder;
use crate::{Error, Finding, Shard, Statistics, Stream};

const ROUND_SIZE: u64 = 1024;
const CHECKPOINT_INTERVAL: Duration = Duration::from_secs(5);

/// What to run, and when to stop.
pub struct Campaign {
    pub folder: PathBuf,
    pub settings: Settings,
    pub seed: Option<u64>,
    pub shard: Option<Shard>,
    /// How many more programs to run.
    pub programs: Option<u64>,
    pub time: Option<Duration>,
    pub stop_on_first: bool,
    /// Setting this ends the campaign in good order.
    pub stop: Arc<AtomicBool>,
}

/// Hears of a campaign's progress.
pub trait Observer {
    fn started(&mut self, start: Stream);
    /// Called after each program, with the number of open findings.
    fn progressed(&mut self, statistics: &Statistics, findings: usize);
    /// The finding is on disk by now.
    fn found(&mut self, finding: &Finding);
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
        let outcome = progress.replay_findings(pool).and_then(|()| progress.run_rounds(pool));
        let checkpoint = progress.checkpoint();
        match outcome {
            Ok(()) | Err(Error::Worker(WorkerError::Stopped)) => checkpoint?,
            Err(error) => return Err(error),
        }

        let Progress { folder, statistics, .. } = progress;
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

    fn replay_findings(&mut self, pool: &mut Pool) -> Result<(), Error> {
        let stored = self.folder.findings.iter().filter(|f| f.verdict != Verdict::Flaky);
        let stored: Vec<Finding> = stored.cloned().collect();
        pool.for_each(&stored, is_fixed, |finding, fixed| {
            self.folder.findings.set_fixed(&finding.id, fixed?);
            Ok(ControlFlow::Continue(()))
        })
    }

    fn run_rounds(&mut self, pool: &mut Pool) -> Result<(), Error> {
        let Campaign { settings, programs, stop, .. } = self.campaign;
        let judge = |worker: &mut Worker, place: &Stream| {
            let source = program_for_seed(place.program_seed());
            worker.judge(&source, settings).map(|judgement| (source, judgement))
        };
        loop {
            let left = programs.map_or(u64::MAX, |all| all - self.statistics.programs);
            if left == 0 || stop.load(Ordering::Relaxed) {
                return Ok(());
            }
            let next = self.next();
            let size = left.min(ROUND_SIZE - next.position % ROUND_SIZE);
            let round: Vec<Stream> = (0..size).map(|offset| next.advanced(offset)).collect();
            pool.for_each(&round, judge, |&place, result| {
                let (source, judgement) = result?;
                self.merge(place, &source, &judgement)
            })?;
        }
    }

    fn merge(
        &mut self,
        place: Stream,
        source: &str,
        judgement: &Judgement,
    ) -> Result<ControlFlow<()>, Error> {
        if judgement.verdict == Verdict::OracleFault {
            self.folder.oracle_faults.file(place, source, judgement)?;
        } else if judgement.verdict.is_finding()
            && let Some(finding) = self.folder.findings.file(place, source, judgement)?
        {
            self.observer.found(finding);
        }
        self.statistics.add(source, judgement);
        self.observer.progressed(&self.statistics, open_findings(&self.folder).count());
        if self.checkpointed.elapsed() >= CHECKPOINT_INTERVAL {
            self.checkpoint()?;
        }
        if self.campaign.stop_on_first && judgement.verdict.is_finding() {
            self.campaign.stop.store(true, Ordering::Relaxed);
            return Ok(ControlFlow::Break(()));
        }
        Ok(ControlFlow::Continue(()))
    }
}

/// Whether every stored program of `finding` was compared in full, and passed.
fn is_fixed(worker: &mut Worker, finding: &Finding) -> Result<bool, Error> {
    for path in finding.programs() {
        let source = read_source(&path)?;
        let header = Header::read(&source).ok().flatten();
        let Some(settings) = header.and_then(|header| header.settings().ok()) else {
            return Ok(false);
        };
        if !matches!(
            worker.judge(&source, &settings)?.verdict,
            Verdict::Agree | Verdict::OracleFault
        ) {
            return Ok(false);
        }
    }
    Ok(true)
}

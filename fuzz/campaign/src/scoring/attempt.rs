//! One cold campaign against one planted fault. Only the scoring knows which fault that is.

use std::num::NonZeroUsize;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use birdstrike_engine::Fault;
use birdstrike_oracle::internal::{Blame, Confidence, Failure, read_source};
use birdstrike_oracle::{
    Header, Judgement, Limits, Overrides, Pool, Settings, Verdict, Worker, WorkerCommand,
    WorkerError,
};
use serde::Serialize;

use super::Conditions;
use crate::reduction::{Size, reduce_failure};
use crate::{Campaign, Error, Finding, Observer, Statistics, Stream};

/// A campaign can fail, and so can the reading of what it has stored.
type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

/// For reducing and blaming together.
const TRIAGE_TIME: Duration = Duration::from_secs(120);

#[derive(Default, Serialize)]
pub struct Score {
    pub fault: &'static str,
    pub phase: &'static str,
    pub seed: u64,
    /// How many the campaign judged.
    pub programs: u64,
    pub reached: Option<Moment>,
    pub detected: Option<Moment>,
    pub verdict: Option<Verdict>,
    pub reduced: Option<Reproducer>,
    pub blamed: Option<Blamed>,
    /// The findings that the whole campaign filed for the fault, under `--count-findings`.
    pub findings: Option<usize>,
    /// Failing programs before the detection that were flaky, or failed without the fault too.
    pub other_failures: u64,
}

/// Since the start of the campaign.
#[derive(Clone, Copy, Serialize)]
pub struct Moment {
    pub seconds: f64,
    pub programs: u64,
}

#[derive(Serialize)]
pub struct Reproducer {
    pub seconds: f64,
    pub lines: usize,
    program: String,
}

#[derive(Serialize)]
pub struct Blamed {
    pub seconds: f64,
    pub phase: String,
    rule: Option<String>,
    pub confidence: Confidence,
    pub right: bool,
}

pub fn score(
    fault: Fault,
    seed: u64,
    conditions: &Conditions,
    worker: &WorkerCommand,
    interrupted: &Arc<AtomicBool>,
) -> Outcome<Score> {
    let folder = tempfile::Builder::new().prefix("birdstrike-score-").tempdir()?;
    let mut campaign = Campaign::new(folder.path().into(), Settings::default());
    configure(&mut campaign, fault, seed, conditions);
    let mut pool = Pool::new(worker, conditions.jobs);
    let mut scorer = Scorer {
        score: Score { fault: fault.name(), phase: fault.phase(), seed, ..Score::default() },
        stop: &campaign.stop,
        interrupted,
        goes_on: conditions.count_findings,
        control: Pool::new(worker, NonZeroUsize::MIN),
        began: Instant::now(),
        detection: Ok(None),
    };
    let summary = campaign.run(&mut pool, &mut scorer)?;
    let Scorer { mut score, mut control, detection, .. } = scorer;

    if conditions.count_findings {
        let mut count = 0;
        for finding in &summary.findings {
            let Some(original) = finding.programs().next() else { continue };
            let source = read_source(&original)?;
            count += usize::from(needs_the_fault(control.worker(), &source, finding.verdict)?);
        }
        score.findings = Some(count);
    }
    if let Some((source, judgement)) = detection?.filter(|_| conditions.reduces) {
        let (began, interrupted) = (Instant::now(), interrupted.clone());
        pool.stop_when(move || {
            interrupted.load(Ordering::Relaxed) || began.elapsed() >= TRIAGE_TIME
        });
        match reduce_and_blame(&mut pool, &source, judgement, &mut score) {
            // The score then lacks the step that did not succeed.
            Ok(()) | Err(Error::Worker(WorkerError::Stopped) | Error::Reduce(_)) => {}
            Err(error) => return Err(error.into()),
        }
    }
    Ok(score)
}

fn configure(campaign: &mut Campaign, fault: Fault, seed: u64, conditions: &Conditions) {
    campaign.seed = Some(seed);
    campaign.time = Some(conditions.time);
    // A campaign merges findings whose reduced programs get the same blame.
    campaign.reduces = conditions.count_findings && conditions.reduces;
    let settings = &mut campaign.settings;
    settings.fault = Some(fault);
    settings.plan = conditions.plan;
    settings.limits = Limits::for_generated_programs();
    campaign.leave_out(conditions.without);
}

struct Scorer<'a> {
    score: Score,
    stop: &'a AtomicBool,
    interrupted: &'a AtomicBool,
    goes_on: bool,
    /// Runs failing programs with the fault off.
    control: Pool,
    began: Instant,
    /// The program that detected the fault.
    detection: Outcome<Option<(String, Judgement)>>,
}

impl Observer for Scorer<'_> {
    fn judged(&mut self, source: &str, judgement: &Judgement) {
        self.score.programs += 1;
        let now =
            Moment { seconds: self.began.elapsed().as_secs_f64(), programs: self.score.programs };
        if judgement.reached_fault() {
            self.score.reached.get_or_insert(now);
        }
        if !judgement.verdict.is_finding() || !matches!(self.detection, Ok(None)) {
            return;
        }
        let stored = judgement.header().attach(source);
        match needs_the_fault(self.control.worker(), &stored, judgement.verdict) {
            Ok(true) => {
                // A run that crashed could not say that it had reached the fault.
                self.score.reached.get_or_insert(now);
                self.score.detected = Some(now);
                self.score.verdict = Some(judgement.verdict);
                self.detection = Ok(Some((source.to_owned(), judgement.clone())));
            }
            Ok(false) => self.score.other_failures += 1,
            Err(error) => self.detection = Err(error),
        }
    }

    fn progressed(&mut self, _: &Statistics, _: usize) {
        let is_done = !self.goes_on && !matches!(self.detection, Ok(None));
        if is_done || self.interrupted.load(Ordering::Relaxed) {
            self.stop.store(true, Ordering::Relaxed);
        }
    }

    fn started(&mut self, _: Stream) {}
    fn found(&mut self, _: &Finding) {}
    fn reducing(&mut self, _: &Finding) {}
    fn reduced(&mut self, _: &Finding) {}
}

/// Whether a stored program that got `verdict` passes under its own header, less the fault.
fn needs_the_fault(worker: &mut Worker, stored: &str, verdict: Verdict) -> Outcome<bool> {
    let mut settings =
        Header::read(stored)?.unwrap_or_default().settings(Path::new(""), &Overrides::default())?;
    settings.fault = None;
    Ok(verdict != Verdict::Flaky && !worker.judge(stored, &settings)?.verdict.is_finding())
}

fn reduce_and_blame(
    pool: &mut Pool,
    source: &str,
    judgement: Judgement,
    score: &mut Score,
) -> Result<(), Error> {
    let began = Instant::now();
    let Some((source, failure)) = Failure::of(&judgement, source) else { return Ok(()) };
    let reduced = reduce_failure(pool, source, failure, usize::MAX, &mut ())?;
    if !reduced.is_complete {
        return Ok(());
    }
    let (seconds, lines) = (began.elapsed().as_secs_f64(), Size::of(&reduced.text).lines);
    let program =
        &score.reduced.insert(Reproducer { seconds, lines, program: reduced.text }).program;

    let began = Instant::now();
    let header = Header::read(program).ok().flatten();
    let settings = header.and_then(|it| it.settings(Path::new(""), &Overrides::default()).ok());
    let judgement =
        pool.worker().judge(program, &settings.expect("this build wrote the header"))?;
    let Some((program, failure)) = Failure::of(&judgement, program) else {
        return Ok(());
    };
    let blame = Blame::in_full(&failure, pool.worker(), program)?;
    score.blamed = blame.map(|Blame { phase, rule, confidence, .. }| Blamed {
        seconds: began.elapsed().as_secs_f64(),
        right: phase == score.phase,
        phase,
        rule,
        confidence,
    });
    Ok(())
}

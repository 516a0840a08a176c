//! What a worker does with one program.

use std::path::PathBuf;

use birdstrike_generator::internal::{Recipe, helper_names};
use birdstrike_oracle::internal::read_source;
use birdstrike_oracle::{Judgement, Settings, Verdict, Worker, WorkerError};

use crate::cause::{Cause, is_of_a_tier};
use crate::pending::Pending;
use crate::program::{Parentage, Program};
use crate::triage;
use crate::{Error, Finding, Known, Statistics, Stream};

/// So many programs in a row run under the same stress flags of an outside subject, and so can share
/// its processes.
const BATCH: u64 = 40;
/// The first programs, and one in so many of the rest, also run with tests for the subject's tiers.
const FIRST_TIER_SAMPLES: u64 = 4;
const PROGRAMS_PER_TIER_SAMPLE: u64 = 13;

/// All that a worker finds out about one program.
pub(crate) struct Examined {
    pub program: Program,
    pub judgement: Judgement,
    pub statistics: Statistics,
    /// Of a finding, unless the campaign was stopped first.
    pub cause: Option<Cause>,
}

pub(crate) struct Examiner<'a> {
    pub settings: &'a Settings,
    pub known: &'a Known,
    pub recipe: Recipe,
    pub pending: Pending,
    /// Where a generated module is taken to lie.
    pub module: PathBuf,
    /// Where this run began.
    pub first_position: u64,
}

impl Examiner<'_> {
    /// Makes the program at `place`, which is a new one if it has no parentage, and judges it.
    pub fn examine(
        &self,
        worker: &mut Worker,
        place: Stream,
        parentage: Option<Parentage>,
    ) -> Result<Box<Examined>, Error> {
        let program = match parentage {
            Some(parentage) => Program::mutate(place, parentage, self.recipe, worker)?,
            None => Program::generate(place, self.recipe, &self.settings.subject),
        };
        let mut settings = self.settings.clone();
        settings.limits = program.limits(settings.limits);
        settings.prelude = program.prelude.clone();
        settings.module = program.is_module().then(|| self.module.clone());
        let source = &program.source;
        settings.helpers = helper_names(source);
        settings.warms_itself_up = true;
        settings.skips_juror_reduction = true;
        let batch = Stream { position: place.position / BATCH, ..place };
        settings.batch = Some(batch.program_seed());
        let judgement = worker.judge(source, &settings)?;
        let mut cause = None;
        if judgement.verdict.is_finding() {
            self.pending.keep(place, &judgement.header().attach(source))?;
            cause = blame_unless_stopped(worker, source, &judgement, self.known)?;
        }
        let mut statistics = Statistics::of(&program, &judgement);
        let has_tiers = settings.subject.profile().is_some_and(|it| !it.tier_names().is_empty());
        let is_sample = place.position < self.first_position + FIRST_TIER_SAMPLES
            || place.position.is_multiple_of(PROGRAMS_PER_TIER_SAMPLE);
        // A finding has cut the plan short.
        if has_tiers && is_sample && !is_of_a_tier(judgement.verdict) {
            let tiers = worker.tiers_reached(source, &judgement)?;
            statistics.tier_samples = 1;
            statistics.samples_by_tier = tiers.into_iter().map(|tier| (tier, 1)).collect();
        }
        Ok(Box::new(Examined { program, judgement, statistics, cause }))
    }
}

pub(crate) fn blame_unless_stopped(
    worker: &mut Worker,
    source: &str,
    judgement: &Judgement,
    known: &Known,
) -> Result<Option<Cause>, WorkerError> {
    match Cause::by_blame(worker, source, judgement) {
        Err(WorkerError::Stopped) => Ok(None),
        other => other.map(|cause| Some(known.keep_apart_if_new(cause, source))),
    }
}

/// What the stored programs of a finding show when they are replayed.
pub(crate) struct Replayed {
    /// Every one was compared in full, and passed.
    pub is_fixed: bool,
    /// Those that were not run, and why.
    pub skipped: Vec<(PathBuf, String)>,
}

pub(crate) fn replay_finding(
    worker: &mut Worker,
    finding: &Finding,
    settings: &Settings,
) -> Result<Replayed, Error> {
    let mut skipped = Vec::new();
    for path in finding.programs().chain(finding.reproducers()) {
        match triage::replay(worker, &path, &read_source(&path)?, settings)? {
            Ok(judgement) if matches!(judgement.verdict, Verdict::Agree | Verdict::OracleFault) => {
            }
            Ok(_) => return Ok(Replayed { is_fixed: false, skipped }),
            Err(reason) => skipped.push((path, reason)),
        }
    }
    Ok(Replayed { is_fixed: skipped.is_empty(), skipped })
}

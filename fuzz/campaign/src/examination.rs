//! What a worker does with one program.

use std::path::PathBuf;

use birdstrike_generator::internal::{Recipe, helper_names};
use birdstrike_oracle::internal::read_source;
use birdstrike_oracle::{Judgement, Settings, Verdict, Worker, WorkerError};

use crate::cause::Cause;
use crate::pending::Pending;
use crate::program::{Parentage, Program};
use crate::triage;
use crate::{Error, Finding, Known, Statistics, Stream};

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
        let judgement = worker.judge(source, &settings)?;
        let mut cause = None;
        if judgement.verdict.is_finding() {
            self.pending.keep(place, &judgement.header().attach(source))?;
            cause = blame_unless_stopped(worker, source, &judgement, self.known)?;
        }
        let statistics = Statistics::of(&program, &judgement);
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

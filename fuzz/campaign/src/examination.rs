//! What a worker does with one program.

use birdstrike_generator::internal::{Recipe, helper_names};
use birdstrike_oracle::internal::read_source;
use birdstrike_oracle::{Judgement, Settings, Verdict, Worker, WorkerError};

use crate::corpus::Parents;
use crate::pending::Pending;
use crate::program::Program;
use crate::triage::{self, Cause};
use crate::{Error, Finding, Statistics, Stream};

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
    pub recipe: Recipe,
    pub pending: Pending,
}

impl Examiner<'_> {
    pub fn program(&self, place: Stream, parents: &Parents) -> Program {
        Program::at(place, parents, self.recipe)
    }

    pub fn examine(
        &self,
        worker: &mut Worker,
        place: Stream,
        program: Program,
    ) -> Result<Box<Examined>, Error> {
        let mut settings = self.settings.clone();
        settings.limits = program.limits(settings.limits);
        let source = &program.source;
        settings.helpers = helper_names(source);
        let judgement = worker.judge(source, &settings)?;
        let mut cause = None;
        if judgement.verdict.is_finding() {
            self.pending.keep(place, &judgement.header().attach(source))?;
            cause = blame_unless_stopped(worker, source, &judgement)?;
        }
        let statistics = Statistics::of(&program, &judgement);
        Ok(Box::new(Examined { program, judgement, statistics, cause }))
    }

    /// Whether to examine `program` would only repeat `earlier`.
    pub fn holds_for(&self, earlier: &Examined, program: &Program) -> bool {
        let limits = self.settings.limits;
        earlier.program.source == program.source
            && earlier.program.limits(limits) == program.limits(limits)
    }
}

pub(crate) fn blame_unless_stopped(
    worker: &mut Worker,
    source: &str,
    judgement: &Judgement,
) -> Result<Option<Cause>, WorkerError> {
    match Cause::by_blame(worker, source, judgement) {
        Err(WorkerError::Stopped) => Ok(None),
        other => other.map(Some),
    }
}

/// Whether every stored program of `finding` was compared in full, and passed.
pub(crate) fn is_fixed(worker: &mut Worker, finding: &Finding) -> Result<bool, Error> {
    for path in finding.programs().chain(finding.reproducers()) {
        let verdict = triage::replay(worker, &read_source(&path)?)?.map(|j| j.verdict);
        if !matches!(verdict, Some(Verdict::Agree | Verdict::OracleFault)) {
            return Ok(false);
        }
    }
    Ok(true)
}

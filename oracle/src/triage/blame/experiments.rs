//! Runs one failing program under other flags.

use crate::observation::{Difference, Ending, Run};
use crate::observe::{Recording, Request};
use crate::plan::Runner;
use crate::settings::{Configuration, EngineKind};
use crate::triage::{Failure, options};
use crate::verdict::fault_of_subject;
use crate::workers::{Worker, WorkerError};

pub(super) type Outcome<T> = Result<T, WorkerError>;

pub(super) struct Experiments<'a> {
    worker: &'a mut Worker,
    failure: &'a Failure,
    source: &'a str,
    /// Whether to go on to the details, once the part and the rule are known.
    pub is_full: bool,
    pub evidence: Vec<String>,
}

impl<'a> Experiments<'a> {
    pub fn new(
        worker: &'a mut Worker,
        failure: &'a Failure,
        source: &'a str,
        is_full: bool,
    ) -> Self {
        Experiments { worker, failure, source, is_full, evidence: Vec::new() }
    }

    pub fn note(&mut self, sentence: impl Into<String>) {
        self.evidence.push(sentence.into());
    }

    pub fn record(&mut self, flags: &Configuration, recording: Recording) -> Outcome<Run> {
        let model = Run::of_birdstrike(flags.clone());
        let request = Request::new(&model, &self.failure.judgement().settings, self.source);
        let request = Request { recording, limits: self.failure.tight_limits(), ..request };
        Ok(model.with(self.worker.observe(request)?))
    }

    /// Whether an embedded juror gives the output of `failed`, and not that of our interpreter.
    pub fn juror_sides_with(&mut self, juror: EngineKind, failed: &Run) -> Outcome<bool> {
        let judgement = self.failure.judgement();
        let seen = self.worker.run(&Run::of(juror), &judgement.settings, self.source)?;
        let leaves = |run: &Run| {
            let difference = Difference::between_engines(&run.observation, &seen.observation);
            difference.map_or(usize::MAX, |it| it.position())
        };
        Ok(seen.ending().is_conclusive() && leaves(failed) > leaves(judgement.reference()))
    }

    /// The run under `flags`, if it fails in any way.
    pub fn failing(&mut self, flags: &Configuration) -> Outcome<Option<Run>> {
        let run = self.record(flags, Recording::Nothing)?;
        let runs = [self.failure.judgement().reference().clone(), run];
        let fails = fault_of_subject(&runs, 1).is_some_and(|ruling| ruling.verdict.is_finding());
        let [_, run] = runs;
        Ok(fails.then_some(run))
    }

    /// Like [`Self::failing`], but not misled when a change of flags only moves the forced deopts.
    pub fn failing_somehow(&mut self, flags: &Configuration) -> Outcome<Option<Run>> {
        let others = if flags.forces_deopts() && flags.deopt_at.is_none() { 3 } else { 0 };
        options::first(options::with_other_deopts(flags, others), |flags| self.failing(flags))
    }

    /// The phase and the message of the self-check that fails under `flags`.
    pub fn self_check(&mut self, flags: &Configuration) -> Outcome<Option<(String, String)>> {
        Ok(match self.record(flags, Recording::Nothing)?.observation.ending {
            Ending::SelfCheck { phase, message } => Some((phase, message)),
            _ => None,
        })
    }
}

pub(super) fn flags_of(run: &Run) -> &Configuration {
    run.configuration.as_ref().expect("only Birdstrike's engine is blamed")
}

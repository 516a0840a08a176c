//! Becomes a module of the copied oracle, so that mutants meet its own plans and verdicts.

use std::convert::Infallible;

use crate::observation::{Difference, Observation, Run, WorkerHistory};
use crate::observe::Request;
use crate::observe::birdstrike::{self, observe_on_new_thread};
use crate::observe::transcript::Transcript;
use crate::plan::{self, Runner};
use crate::settings::{Configuration, Scope, Settings};
use crate::verdict::{Verdict, fault_of_subject};

pub const THREAD_STACK: usize = crate::observe::THREAD_STACK;

struct Reporting<F>(F);

impl<F: FnMut(Option<Configuration>)> Runner for Reporting<F> {
    type Error = Infallible;

    fn observe(&mut self, request: Request) -> Result<Observation, Infallible> {
        let flags = (!request.counts_statements).then(|| request.configuration.clone());
        // A thread keeps its bytecode, which would hide what the bytecode compiler's mutants infect.
        let observation = observe_on_new_thread(request);
        self.0(flags);
        Ok(observation)
    }

    fn restart(&mut self) -> WorkerHistory {
        WorkerHistory::default()
    }
}

/// Makes the plan's runs of our engine, and reports the flags after each: `None` for a repeat with
/// statement counters. Returns the interpreter's observation, if it can serve as the right answer.
pub fn run_plan(
    source: &str,
    settings: &Settings,
    after_run: impl FnMut(Option<Configuration>),
) -> Option<Observation> {
    let settings = Settings { scope: Scope::Tiers, ..settings.clone() };
    let Ok(judgement) = plan::compare(&mut Reporting(after_run), source, &settings);
    let reference = &judgement.reference().observation;
    (reference.ending.is_conclusive() && !judgement.verdict.is_finding()).then(|| reference.clone())
}

/// Needs a thread with a stack of [`THREAD_STACK`].
pub fn observe(source: &str, settings: &Settings, flags: &Configuration) -> Observation {
    let request = Request::new(&Run::of_birdstrike(flags.clone()), settings, source);
    birdstrike::observe(&request, Transcript::default())
}

/// Whether a jury that gives the `right` answer would outvote the interpreter.
pub fn is_outvoted(interpreter: &Observation, right: &Observation) -> bool {
    interpreter.ending.is_conclusive()
        && Difference::between_engines(right, interpreter)
            .is_some_and(|difference| difference.excuse(&interpreter.touches).is_none())
}

/// The finding, if any, that one more run adds to the interpreter's.
pub fn finding(
    interpreter: &Observation,
    flags: &Configuration,
    tier: Observation,
) -> Option<Verdict> {
    let reference = Run::of_interpreter().with(interpreter.clone());
    let runs = [reference, Run::of_birdstrike(flags.clone()).with(tier)];
    fault_of_subject(&runs, 1).map(|ruling| ruling.verdict).filter(|it| it.is_finding())
}

//! Connects the reducer, which runs nothing, to workers.

mod command;
mod failure;
mod size;

use std::ops::ControlFlow;

use birdstrike_oracle::{EngineKind, Pool, Settings, Worker, WorkerError};
use birdstrike_reducer::Environment;

use crate::Error;
pub use command::{TestCommand, reduce_by_command};
pub use failure::reduce_failure;
pub(crate) use failure::reduce_keeping_failure;
pub use size::Size;

/// The outcome of a reduction.
pub struct Reduced {
    /// The smallest file that was found, with its header.
    pub text: String,
    /// False if the pool was stopped first.
    pub is_complete: bool,
}

/// Hears of a reduction's progress.
pub trait ReductionObserver {
    /// More candidates were tested. Those that ran ahead in vain on other workers do not count.
    fn tested(&mut self, _candidates: usize) {}
    /// Gets each new best file.
    fn improved(&mut self, _text: &str) {}
    fn note(&mut self, _text: &str) {}
}

impl ReductionObserver for () {}

/// What makes a candidate interesting. It may learn from each one that is.
trait Predicate: Sized + Send + Sync {
    /// The predicate to go on with, if `candidate` is interesting.
    fn test(&self, worker: &mut Worker, candidate: &str) -> Result<Option<Self>, Error>;

    /// The engine, and its settings, that shows the reducer what the program does.
    fn reference(&self) -> Option<(EngineKind, Settings)>;

    /// The file for a candidate that this predicate came from.
    fn file(&self, candidate: &str) -> String;
}

/// A reduction under way: the best program, and the predicate that it left.
struct Reduction<'a, P> {
    pool: &'a mut Pool,
    observer: &'a mut dyn ReductionObserver,
    predicate: P,
    best: String,
    /// How many more candidates may be tested.
    budget: usize,
    error: Option<Error>,
}

impl<'a, P: Predicate> Reduction<'a, P> {
    fn new(
        pool: &'a mut Pool,
        observer: &'a mut dyn ReductionObserver,
        predicate: P,
        source: &str,
    ) -> Self {
        let best = source.to_owned();
        Reduction { pool, observer, predicate, best, budget: usize::MAX, error: None }
    }

    fn shrink(&mut self) -> Result<(), Error> {
        let outcome = birdstrike_reducer::reduce(&self.best.clone(), self);
        match self.error.take() {
            Some(error) => Err(error),
            None if self.budget == 0 => Ok(()),
            None => Ok(outcome.map(drop)?),
        }
    }

    /// Stopping is no error: the best so far is then the result.
    fn finish(self, outcome: Result<(), Error>) -> Result<Reduced, Error> {
        let is_complete = match outcome {
            Err(Error::Worker(WorkerError::Stopped)) => false,
            other => other.map(|()| true)?,
        };
        Ok(Reduced { text: self.predicate.file(&self.best), is_complete })
    }
}

impl<P: Predicate> Environment for Reduction<'_, P> {
    fn first_interesting(&mut self, candidates: &[String]) -> Option<usize> {
        let (mut refused, mut next) = (0, None);
        let outcome = self.pool.for_each(
            &candidates[..candidates.len().min(self.budget)],
            |worker, candidate| self.predicate.test(worker, candidate),
            |_, result| {
                next = result?;
                refused += usize::from(next.is_none());
                Ok(if next.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
            },
        );
        self.error = self.error.take().or(outcome.err());
        let tested = refused + usize::from(next.is_some());
        self.budget -= tested;
        self.observer.tested(tested);
        self.predicate = next?;
        self.best.clone_from(&candidates[refused]);
        Some(refused)
    }

    fn batch_size(&self) -> usize {
        // Enough to keep workers busy while one is slow. Most candidates are refused.
        3 * self.pool.jobs() - 2
    }

    fn run_reference(&mut self, source: &str) -> Option<Vec<String>> {
        /// The probe turns each expression into a call.
        const STEPS_PER_STEP: u64 = 50;
        let (engine, mut settings) = self.predicate.reference()?;
        settings.limits.max_steps = settings.limits.max_steps.saturating_mul(STEPS_PER_STEP);
        let seen = self.pool.worker().run_once(engine, source, &settings);
        let seen = seen.map_err(|error| self.error = Some(error.into())).ok()?;
        seen.ending.has_run().then_some(seen.prints)
    }

    fn improved(&mut self, best: &str) {
        self.observer.improved(&self.predicate.file(best));
    }

    fn should_stop(&self) -> bool {
        self.error.is_some() || self.budget == 0
    }
}

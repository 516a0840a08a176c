//! Reduces a program and its options, while the oracle sees the same failure.

use birdstrike_oracle::internal::{Blame, Failure};
use birdstrike_oracle::{EngineKind, Pool, Settings, Worker};

use super::{Predicate, Reduced, Reduction, ReductionObserver};
use crate::Error;
use crate::cause::runs_out_of_time;

impl Predicate for Failure {
    fn test(&self, worker: &mut Worker, candidate: &str) -> Result<Option<Self>, Error> {
        Ok(self.in_variant(worker, candidate)?)
    }

    fn reference(&self) -> Option<(EngineKind, Settings)> {
        let ends = self.judgement().reference().observation.ending.has_run();
        ends.then(|| (EngineKind::Birdstrike, self.reference_settings()))
    }

    fn file(&self, candidate: &str) -> String {
        self.judgement().header().attach(candidate)
    }
}

/// Reduces `source`, which shows `failure`, with at most `max_tests` candidates.
pub fn reduce_failure(
    pool: &mut Pool,
    source: &str,
    failure: Failure,
    max_tests: usize,
    observer: &mut dyn ReductionObserver,
) -> Result<Reduced, Error> {
    Ok(reduce_keeping_failure(pool, source, failure, max_tests, observer)?.0)
}

/// Also returns the failure as the reduced program shows it.
pub(crate) fn reduce_keeping_failure(
    pool: &mut Pool,
    source: &str,
    failure: Failure,
    max_tests: usize,
    observer: &mut dyn ReductionObserver,
) -> Result<(Reduced, Failure), Error> {
    let mut reduction = Reduction::new(pool, observer, failure, source);
    reduction.budget = max_tests;
    let outcome = reduction.run();
    let failure = reduction.predicate.clone();
    Ok((reduction.finish(outcome)?, failure))
}

impl Reduction<'_, Failure> {
    /// Blame is slow and unsure on a large program, and holding to a wrong one would keep junk. So
    /// the first attempt is free, and stands if the blame of its result explains the input too.
    fn run(&mut self) -> Result<(), Error> {
        let worker = self.pool.worker();
        if let Some(visible) = self.predicate.made_visible(worker, &self.best)? {
            (self.best, self.predicate) = visible;
        }
        if self.predicate.is_of_another_subject() {
            return self.shrink_by_values();
        }
        let (input, mut failure) = (self.best.clone(), self.predicate.clone());
        self.shrink_with_options()?;
        if runs_out_of_time(failure.judgement()) || self.budget == 0 {
            return Ok(());
        }
        let worker = self.pool.worker();
        if let Some(blame) = Blame::phase_of(&self.predicate, worker, &self.best)?
            && !failure.is_explained_by(&blame, worker, &input)?
            && let Some(first) = Blame::phase_of(&failure, worker, &input)?
            && first.phase != blame.phase
            && failure.hold_to(&first)
            && let Some(held) = failure.in_variant(worker, &input)?
        {
            let (from, to) = (first.culprit(), blame.culprit());
            self.observer.note(&format!("drifted from {from} to {to}; starting again"));
            (self.best, self.predicate) = (input, held);
            self.shrink_with_options()?;
        }
        Ok(())
    }

    /// The first round keeps the wrong value itself. The second frees it of the code that prints it,
    /// in a program that by then holds little else to slip to.
    fn shrink_by_values(&mut self) -> Result<(), Error> {
        self.predicate.hold_to_values(true);
        self.drop_options(true)?;
        self.shrink()?;
        self.predicate.hold_to_values(false);
        self.shrink_with_options()
    }

    fn shrink_with_options(&mut self) -> Result<(), Error> {
        self.drop_options(true)?;
        self.shrink()?;
        self.drop_options(false)?;
        if let Some(pinned) = self.predicate.with_one_deopt(self.pool.worker(), &self.best)? {
            self.predicate = pinned;
        }
        Ok(())
    }

    fn drop_options(&mut self, hurries: bool) -> Result<(), Error> {
        let simpler = self.predicate.with_fewer_options(self.pool.worker(), &self.best, hurries)?;
        simpler.into_iter().for_each(|simpler| self.predicate = simpler);
        Ok(())
    }
}

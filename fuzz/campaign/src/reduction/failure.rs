//! Reduces a program and its options, while the oracle sees the same failure.

use birdstrike_oracle::internal::{Blame, Failure};
use birdstrike_oracle::{EngineKind, Pool, Settings, Verdict, Worker};

use super::{Predicate, Reduced, Reduction, ReductionObserver, ran_to_its_end};
use crate::Error;

impl Predicate for Failure {
    fn test(&self, worker: &mut Worker, candidate: &str) -> Result<Option<Self>, Error> {
        Ok(self.in_variant(worker, candidate)?)
    }

    fn reference(&self) -> Option<(EngineKind, Settings)> {
        let mut settings = Settings::default();
        settings.limits = self.tight_limits();
        let ends = ran_to_its_end(&self.judgement().reference().observation.ending);
        ends.then_some((EngineKind::Birdstrike, settings))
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
    let mut reduction = Reduction::new(pool, observer, failure, source);
    reduction.budget = max_tests;
    let outcome = reduction.run();
    reduction.finish(outcome)
}

impl Reduction<'_, Failure> {
    fn run(&mut self) -> Result<(), Error> {
        self.drop_options()?;
        let worker = self.pool.worker();
        if let Some(visible) = self.predicate.made_visible(worker, &self.best)? {
            (self.best, self.predicate) = visible;
        }
        let unguarded = self.predicate.clone();
        // Each experiment on a hang would last until its limit.
        if self.predicate.judgement().verdict != Verdict::Hang
            && let Some(blame) = Blame::phase_of(&self.predicate, worker, &self.best)?
        {
            self.observer.note(&format!("blamed on {} ({})", blame.culprit(), blame.confidence));
            self.predicate.hold_to(&blame);
        }
        match self.predicate.with_quick_compiler(worker, &self.best)? {
            Some(quick) => self.predicate = quick,
            // Blame may have seen its witness under other flags than these.
            None if self.predicate.in_variant(worker, &self.best)?.is_none() => {
                self.predicate = unguarded;
            }
            None => {}
        }
        self.shrink()?;
        while self.drop_options()? {
            self.shrink()?;
        }
        if let Some(pinned) = self.predicate.with_one_deopt(self.pool.worker(), &self.best)? {
            self.predicate = pinned;
        }
        Ok(())
    }

    fn drop_options(&mut self) -> Result<bool, Error> {
        let simpler = self.predicate.with_fewer_options(self.pool.worker(), &self.best)?;
        Ok(simpler.map(|simpler| self.predicate = simpler).is_some())
    }
}

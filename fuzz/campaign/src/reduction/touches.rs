//! Looks for a failure behind the touches of an `unspecified` program.
//!
//! A reduction that only kept the runs different would end on a touch. So a change counts only if
//! it also does away with the line of the first touch.

use birdstrike_oracle::internal::Failure;
use birdstrike_oracle::{EngineKind, Judgement, Pool, Scope, Settings, Verdict, Worker};

use super::{Predicate, Reduction, ReductionObserver};
use crate::Error;

#[derive(Clone)]
struct FewerTouches {
    settings: Settings,
    /// The text of the first touch's line, once the program has been formatted.
    line: Option<String>,
    failure: Option<Failure>,
}

impl Predicate for FewerTouches {
    fn test(&self, worker: &mut Worker, candidate: &str) -> Result<Option<Self>, Error> {
        let judgement = worker.judge(candidate, &self.settings)?;
        if judgement.verdict != Verdict::Unspecified {
            let failure = Failure::new(judgement);
            return Ok(failure.is_some().then(|| FewerTouches { failure, ..self.clone() }));
        }
        let touch = judgement.reference().observation.touches.first();
        let line = touch.and_then(|t| candidate.lines().nth((t.line as usize).checked_sub(1)?));
        let line = Some(line.unwrap_or_default().trim().to_owned());
        Ok((line != self.line).then(|| FewerTouches { line, ..self.clone() }))
    }

    fn reference(&self) -> Option<(EngineKind, Settings)> {
        Some((EngineKind::Birdstrike, self.settings.clone()))
    }

    fn file(&self, candidate: &str) -> String {
        candidate.to_owned()
    }

    fn is_satisfied(&self) -> bool {
        self.failure.is_some()
    }
}

/// A variant of `source` whose runs differ before any touch, if one can be found.
pub fn remove_touches(
    pool: &mut Pool,
    source: &str,
    unspecified: &Judgement,
    settings: &Settings,
    observer: &mut dyn ReductionObserver,
) -> Result<Option<(String, Failure)>, Error> {
    let mut settings = settings.clone();
    settings.configuration = unspecified.header().configuration;
    settings.scope = settings.configuration.as_ref().map_or(Scope::Jury, |_| Scope::Configuration);
    let predicate = FewerTouches { settings, line: None, failure: None };
    let mut reduction = Reduction::new(pool, observer, predicate, source);
    reduction.shrink()?;
    Ok(reduction.predicate.failure.map(|failure| (reduction.best, failure)))
}

//! Runs that are alike only because none of them did the program's job.

use super::{REFERENCE, Ruling, Verdict};
use crate::observation::{Obstacle, Run};

/// What takes the place of a `verdict` that would say that the program has been compared.
pub(super) fn overrule(runs: &[Run], verdict: Verdict) -> Option<Ruling> {
    let reference = &runs[REFERENCE].observation;
    let obstacle = reference.obstacle.as_ref()?;
    if !matches!(verdict, Verdict::Agree | Verdict::OracleFault) {
        let is_hidden = verdict == Verdict::Unspecified && *obstacle == Obstacle::Prelude;
        if !is_hidden {
            return None;
        }
    }
    let inconclusive = |reason| Some(Ruling::new(Verdict::Inconclusive, reason));
    match obstacle {
        Obstacle::Prelude => {
            let reason = format!(
                "the prelude stops before the program starts, so mend it or name another with --prelude: {}",
                reference.ending
            );
            Some(Ruling::new(Verdict::Invalid, reason))
        }
        Obstacle::NoStatement => {
            inconclusive("the file is empty: it has no statement to run".to_owned())
        }
        Obstacle::UnknownNative(name) => inconclusive(format!(
            "the program needs the native %{name}, whose result is unknown outside V8; replace or remove it"
        )),
        Obstacle::MissingName(name) => {
            let mut others = runs.iter().map(|run| &run.observation);
            // A juror that gets past the name is wrong about it, and that is worth reporting.
            if others.any(|other| {
                other.ending.is_conclusive() && other.rejections.is_some() && !other.has_thrown()
            }) {
                return None;
            }
            inconclusive(format!(
                "every engine stops at `{name}`, which nothing defines; define it, or name its harness with --prelude"
            ))
        }
    }
}

//! Runs that are alike only because none of them did the program's job.

use super::{REFERENCE, Ruling, Verdict};
use crate::observation::{Ending, Observation, Obstacle, Run, UNKNOWN_CLASS};
use crate::settings::Subject;

/// What takes the place of a `verdict` that would say that the program has been compared.
pub(super) fn overrule(runs: &[Run], verdict: Verdict) -> Option<Ruling> {
    let reference = &runs[REFERENCE].observation;
    let obstacle = reference.obstacle.as_ref()?;
    match verdict {
        Verdict::Agree | Verdict::OracleFault => {}
        // It is no use to look past the touches of a prelude that fails.
        Verdict::Unspecified if *obstacle == Obstacle::Prelude => {}
        _ => return None,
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
        Obstacle::BrokenImport => Some(Ruling::new(
            Verdict::Invalid,
            format!("an import cannot be loaded: {}", reference.ending),
        )),
        Obstacle::NoStatement => {
            inconclusive("the file is empty: it has no statement to run".to_owned())
        }
        Obstacle::UnknownNative(name) => inconclusive(format!(
            "the program needs the native %{name}, whose result is unknown outside V8; replace or remove it"
        )),
        Obstacle::NativeInText => inconclusive(
            "every engine stops at a native in a string; call `eval` or `Function` by that name"
                .to_owned(),
        ),
        Obstacle::MissingName(name) => {
            // A juror that gets past the name is wrong about it, and that is worth reporting. A shell
            // that does not tell of rejections may only seem to get past it.
            let gets_past = |it: &Observation| {
                it.ending.is_conclusive() && it.rejections.is_some() && !it.has_thrown()
            };
            if runs.iter().any(|run| gets_past(&run.observation)) {
                return None;
            }
            inconclusive(format!(
                "every engine stops at `{name}`, which nothing defines; define it, or name its harness with --prelude"
            ))
        }
    }
}

/// The same, where the subject has thrown something and has not told what.
pub(super) fn untold_class(subject: &Subject, runs: &[Run], verdict: Verdict) -> Option<Ruling> {
    let is_untold = |run: &&Run| matches!(run.ending(), Ending::Uncaught { class, .. } if class == UNKNOWN_CLASS);
    let run = runs.iter().filter(|run| run.is_of(subject)).find(is_untold)?;
    let reason = format!("{} does not tell the class of its uncaught error", run.label());
    matches!(verdict, Verdict::Agree | Verdict::OracleFault)
        .then(|| Ruling::new(Verdict::Inconclusive, reason))
}

//! Comparisons for fuzz targets, which need no worker process.

use std::convert::Infallible;

use crate::judgement::Judgement;
use crate::observation::{Observation, Run, WorkerHistory};
use crate::observe::Request;
use crate::observe::birdstrike::observe_on_new_thread;
use crate::plan::{self, Runner};
use crate::settings::{EngineKind, Scope, Settings, Subject};
use crate::triage::touches;
use crate::verdict;

struct InProcess;

impl Runner for InProcess {
    type Error = Infallible;

    fn observe(&mut self, request: Request) -> Result<Observation, Infallible> {
        Ok(observe_on_new_thread(request))
    }

    fn restart(&mut self) -> WorkerHistory {
        WorkerHistory::default()
    }
}

/// Compares the JIT configurations of `settings.plan` with the interpreter, in this process.
///
/// No juror is asked and no time limit applies. A crash of the engine is a crash of the caller.
pub fn compare_tiers(source: &str, settings: &Settings) -> Judgement {
    let settings =
        Settings { subject: Subject::Birdstrike, scope: Scope::Tiers, ..settings.clone() };
    let Ok(judgement) = plan::compare(&mut InProcess, source, &settings);
    let Ok(judgement) = touches::retry_without(&mut InProcess, source, judgement);
    let Ok(judgement) = plan::repetition::repeat_cold_calls(&mut InProcess, source, judgement);
    judgement
}

/// Runs `source` in the interpreter, in this process.
pub fn interpret(source: &str, settings: &Settings) -> Observation {
    observe_on_new_thread(Request::new(&Run::of_interpreter(), settings, source))
}

/// Compares what `run` observes in your engine with Birdstrike's interpreter, in this process.
///
/// `run` is called only for a program that ends within `settings.limits`, so it needs no budget of
/// its own. The interpreter is the only juror: a difference before any touch of open behaviour is
/// `nonconformance`.
pub fn compare_engine(
    source: &str,
    settings: &Settings,
    run: impl FnOnce(&str) -> Observation,
) -> Judgement {
    let settings = &Settings { is_bare: true, ..settings.clone() };
    let Ok(reference) = InProcess.run(&Run::of_interpreter(), settings, source);
    if !reference.ending().is_conclusive() || reference.observation.obstacle.is_some() {
        let runs = vec![reference];
        let ruling = verdict::decide(&Subject::Birdstrike, source, &runs);
        return Judgement::new(ruling, runs, settings);
    }
    let runs = [reference, Run::of(EngineKind::Outside).with(run(source))];
    Judgement::new(verdict::decide_alone(&runs), runs.into(), settings)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::observation::Ending;
    use crate::verdict::Verdict;

    fn verdict(source: &str, prints: &str, ending: Ending) -> Verdict {
        let seen = Observation::new(prints.lines().map(String::from).collect(), ending);
        compare_engine(source, &Settings::default(), |_| seen).verdict
    }

    #[test]
    fn an_engine_is_held_to_the_interpreter_until_the_first_touch() {
        let source = "print(1); print(Math.sin(1));";
        assert_eq!(verdict("print(1)", "1", Ending::Finished), Verdict::Agree);
        assert_eq!(verdict(source, "2\n0.8", Ending::Finished), Verdict::Nonconformance);
        assert_eq!(verdict(source, "1\n0.8", Ending::Finished), Verdict::Unspecified);
        let lacking = Ending::Unsupported("sines".to_owned());
        assert_eq!(verdict(source, "1", lacking), Verdict::Inconclusive);
    }

    #[test]
    fn an_endless_program_never_reaches_the_engine() {
        let mut settings = Settings::default();
        settings.limits.max_steps = 100;
        let judgement = compare_engine("for (;;);", &settings, |_| unreachable!());
        assert_eq!(judgement.verdict, Verdict::Inconclusive);
    }
}

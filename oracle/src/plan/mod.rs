//! Carries out a plan: decides which run comes next, and when there are enough for a verdict.

mod comparison;
mod configurations;
pub(crate) mod repetition;
pub(crate) mod shell;
#[cfg(feature = "jury")]
mod tryout;

use std::collections::BTreeSet;

use birdstrike_engine::TouchKind;

use crate::judgement::Judgement;
use crate::observation::{Difference, Ending, Observation, Run, WorkerHistory};
use crate::observe::Request;
use crate::settings::{Scope, Settings};
use crate::verdict::Verdict;
#[cfg(feature = "jury")]
use crate::workers::{Worker, WorkerError};

/// Somewhere to run programs.
pub(crate) trait Runner {
    type Error;

    fn observe(&mut self, request: Request) -> Result<Observation, Self::Error>;

    /// Forgets all earlier runs, and returns what is known of them.
    fn restart(&mut self) -> WorkerHistory;

    /// Runs `source` in the engine of `model`, and under its flags.
    fn run(&mut self, model: &Run, settings: &Settings, source: &str) -> Result<Run, Self::Error> {
        Ok(model.with(self.observe(Request::new(model, settings, source))?))
    }
}

#[cfg(feature = "jury")]
impl Runner for Worker {
    type Error = WorkerError;

    fn observe(&mut self, request: Request) -> Result<Observation, WorkerError> {
        Worker::observe(self, request)
    }

    fn restart(&mut self) -> WorkerHistory {
        Worker::restart(self)
    }
}

/// Makes the runs that `settings` ask for. Where those match only in throwing the same class of
/// error, it makes them again with statement counters.
pub(crate) fn compare<R: Runner>(
    runner: &mut R,
    source: &str,
    settings: &Settings,
) -> Result<Judgement, R::Error> {
    let plain = comparison::run(runner, source, settings)?;
    if settings.counts_statements
        || !(rests_on_a_shared_error(&plain) || may_hide_a_rejection(source, &plain))
    {
        return Ok(plain);
    }
    let settings = Settings { counts_statements: true, ..settings.clone() };
    let counted = comparison::run(runner, source, &settings)?;
    let tells_more = match (plain.verdict, counted.verdict) {
        (old, new) if old == new => false,
        // The counters can move an error's column and text, but cannot clear what was seen without.
        (_, Verdict::Agree | Verdict::Invalid) => false,
        (Verdict::Agree, Verdict::Unspecified) => !differ_only_in_sorting(&counted),
        (Verdict::Agree, Verdict::OracleFault) => true,
        (_, Verdict::Unspecified | Verdict::OracleFault) => false,
        _ => true,
    };
    Ok(if tells_more { plain.overruled_by(source, counted) } else { plain })
}

/// Whether the verdict takes two runs for alike because both have thrown, or quit with a failure.
fn rests_on_a_shared_error(judgement: &Judgement) -> bool {
    use Verdict::*;
    let thrown = judgement
        .runs
        .iter()
        .map(|run| &run.observation)
        .filter(|it| it.has_thrown() || matches!(it.ending, Ending::Quit(code) if code != 0));
    let thrown = Vec::from_iter(thrown);
    let is_matched = |index: usize| {
        thrown[..index].iter().any(|it| Difference::between_engines(it, thrown[index]).is_none())
    };
    let has_obstacle = judgement.reference().observation.obstacle.is_some();
    let is_open = matches!(judgement.verdict, Agree | OracleFault | Nonconformance)
        || has_obstacle && matches!(judgement.verdict, Inconclusive | Invalid);
    is_open && (0..thrown.len()).any(is_matched)
}

/// An assertion that fails in an async function leaves nothing but a rejection, and some shells do
/// not tell of those. Generated programs print what goes wrong.
fn may_hide_a_rejection(source: &str, judgement: &Judgement) -> bool {
    let is_blind =
        |run: &Run| run.is_of(&judgement.settings.subject) && run.observation.rejections.is_none();
    matches!(judgement.verdict, Verdict::Agree | Verdict::OracleFault)
        && !judgement.settings.warms_itself_up
        && judgement.runs.iter().any(is_blind)
        && ["async", "Promise"].iter().any(|word| source.contains(word))
}

/// Engines call a comparator in orders of their own, which the counters show and the program may not.
fn differ_only_in_sorting(counted: &Judgement) -> bool {
    fn places(run: &Run) -> (BTreeSet<&String>, Option<&String>) {
        (run.observation.prints.iter().collect(), run.observation.prints.last())
    }
    let (reference, sorting) = (counted.reference(), TouchKind::ComparatorCalls.description());
    let mut ended = counted.runs.iter().filter(|run| run.ending().is_conclusive());
    reference.observation.touches.iter().any(|touch| touch.description == sorting)
        && ended.all(|run| places(run) == places(reference))
}

/// Calls a finding flaky if it does not repeat on a fresh runner.
pub(crate) fn confirm<R: Runner>(
    runner: &mut R,
    source: &str,
    mut judgement: Judgement,
) -> Result<Judgement, R::Error> {
    const REPEATS: usize = 2;
    // A hang has had its second try already.
    let is_settled = !judgement.verdict.is_finding() || judgement.verdict == Verdict::Hang;
    if is_settled || judgement.settings.scope != Scope::Everything {
        return Ok(judgement);
    }
    let (source, shown) = judgement.shown_by(source);
    let narrowed = shown.narrowed_settings();
    let mut history = None;
    for _ in 0..REPEATS {
        let repeats = match shown.actual().filter(|run| run.shell.is_some()) {
            Some(failed) => shell::repeats(runner, source, shown, failed)?,
            None => {
                let so_far = runner.restart();
                history.get_or_insert(so_far);
                comparison::run(runner, source, &narrowed)?.verdict.is_finding()
            }
        };
        if repeats {
            return Ok(judgement);
        }
    }
    judgement.reason = format!("a {} did not repeat: {}", judgement.verdict, judgement.reason);
    judgement.verdict = Verdict::Flaky;
    judgement.history = history;
    Ok(judgement)
}

#[cfg(test)]
mod tests {
    use std::convert::Infallible;

    use birdstrike_engine::Tier;

    use super::*;
    use crate::observation::Limit;
    use crate::settings::{Configuration, EngineKind, Limits, Plan};

    /// Answers with a function of the request and of how many fresh starts there have been.
    struct Scripted<F>(F, u32);

    impl<F: Fn(&Request, u32) -> Observation> Runner for Scripted<F> {
        type Error = Infallible;

        fn observe(&mut self, request: Request) -> Result<Observation, Infallible> {
            Ok(self.0(&request, self.1))
        }

        fn restart(&mut self) -> WorkerHistory {
            self.1 += 1;
            WorkerHistory { programs: Vec::new(), stderr: format!("worker {}", self.1) }
        }
    }

    fn judge_with(plan: Plan, answer: impl Fn(&Request, u32) -> Observation) -> Judgement {
        let settings = Settings { plan, warms_itself_up: true, ..Settings::default() };
        let runner = &mut Scripted(answer, 0);
        let Ok(judgement) = compare(runner, "", &settings).and_then(|it| confirm(runner, "", it));
        judgement
    }

    fn prints(wrong: bool) -> Observation {
        Observation::new(vec![if wrong { "0" } else { "-0" }.to_owned()], Ending::Finished)
    }

    fn optimizes(request: &Request) -> bool {
        Configuration { keep_code: None, ..request.configuration.clone() }
            == Configuration {
                back_end: Some(birdstrike_engine::BackEnd::Direct),
                ..Configuration::eager(Tier::Optimizing)
            }
    }

    #[test]
    fn the_quick_plan_asks_quickjs_only_when_boa_differs() {
        let labels =
            |judgement: Judgement| judgement.runs.iter().map(Run::label).collect::<Vec<_>>();
        let calm = judge_with(Plan::Quick, |_, _| prints(false));
        assert_eq!(
            labels(calm),
            ["interpreter", "birdstrike --eager --keep-code 16 --back-end direct", "boa"]
        );
        let split = judge_with(Plan::Quick, |request, _| prints(request.engine == EngineKind::Boa));
        assert_eq!(split.verdict, Verdict::OracleFault);
        assert_eq!(labels(judge_with(Plan::Standard, |_, _| prints(false))).len(), 10);
    }

    #[test]
    fn a_miscompile_comes_with_its_diff_and_its_options() {
        let judgement = judge_with(Plan::Standard, |request, _| prints(optimizes(request)));
        assert_eq!(judgement.verdict, Verdict::Miscompile);
        assert_eq!(
            judgement.diff(),
            "--- interpreter\n+++ birdstrike --eager --back-end direct\n@@ -1 +1 @@\n--0\n+0\n"
        );
        let header = judgement.header().to_string();
        assert!(header.contains("// options: --eager --back-end direct\n"), "{header}");
        assert!(header.ends_with("// expected: -0\n// actual: 0\n"), "{header}");
    }

    #[test]
    fn runs_that_throw_alike_have_to_throw_from_one_place() {
        let stopping_at = |ours: &'static str, boas: &'static str, others: &'static str| {
            let judgement = judge_with(Plan::Standard, move |request, _| {
                let line = match request.engine {
                    EngineKind::Birdstrike => ours,
                    EngineKind::Boa => boas,
                    _ => others,
                };
                let marks = request.counts_statements.then(|| format!("[reached {line}:1]"));
                let ending = Ending::Uncaught { class: "TypeError".into(), message: "".into() };
                Observation::new(marks.into_iter().collect(), ending)
            });
            judgement.verdict
        };
        assert_eq!(stopping_at("1", "1", "1"), Verdict::Agree);
        assert_eq!(stopping_at("1", "2", "2"), Verdict::Nonconformance);
        assert_eq!(stopping_at("1", "2", "1"), Verdict::OracleFault);
    }

    #[test]
    fn a_failure_that_a_fresh_worker_does_not_repeat_is_flaky() {
        let judgement =
            judge_with(Plan::Quick, |request, starts| prints(optimizes(request) && starts == 0));
        assert_eq!(judgement.verdict, Verdict::Flaky);
        assert_eq!(judgement.history.unwrap().stderr, "worker 1");
    }

    #[test]
    fn a_hang_has_to_outlast_ten_times_the_budget() {
        let needing = |factor: u32| {
            judge_with(Plan::Quick, move |request, _| {
                if optimizes(request) && request.limits.timeout < Limits::default().timeout * factor
                {
                    return Observation::new(Vec::new(), Ending::Limit(Limit::Time));
                }
                prints(false)
            })
        };
        assert_eq!(needing(10).verdict, Verdict::Agree);
        assert_eq!(needing(11).verdict, Verdict::Hang);
    }

    #[test]
    fn the_interpreter_hangs_only_if_it_needs_far_more_than_the_jurors() {
        let needing = |ours: u64, theirs: u64| {
            let judgement = judge_with(Plan::Quick, move |request, _| {
                let steps = if request.engine == EngineKind::Birdstrike { ours } else { theirs };
                if request.limits.max_steps < steps {
                    return Observation::new(Vec::new(), Ending::Limit(Limit::Steps));
                }
                prints(false)
            });
            judgement.verdict
        };
        let budget = Limits::default().max_steps;
        assert_eq!(needing(u64::MAX, 1000), Verdict::Hang);
        assert_eq!(needing(10 * budget, 1000), Verdict::Inconclusive);
        assert_eq!(needing(u64::MAX, budget), Verdict::Inconclusive);
    }

    #[test]
    fn the_thorough_plan_sweeps_until_no_site_is_left() {
        let judgement = judge_with(Plan::Thorough, |request, _| {
            let swept = request.configuration.deopt_sweep.as_ref().map(Vec::len);
            let mut observation = prints(false);
            observation.activity.swept_sites.extend(swept.filter(|&n| n < 2).map(|n| 7 + n as u32));
            observation
        });
        let sweeps = judgement.runs.iter().filter_map(|run| run.configuration.clone()?.deopt_sweep);
        assert_eq!(Vec::from_iter(sweeps), [vec![], vec![7], vec![7, 8]]);
    }
}

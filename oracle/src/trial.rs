//! Carries out a plan: decides which run comes next, and when there are enough.

use crate::difference::Difference;
use crate::engines::Request;
use crate::verdict::{self, REFERENCE, fault_of_subject, outlasts};
use crate::{
    Configuration, Ending, EngineKind, Judgement, Limit, Observation, Plan, Run, Scope, Settings,
    Subject, Verdict, WorkerHistory,
};

/// Somewhere to run programs.
pub(crate) trait Runner {
    type Error;

    fn observe(&mut self, request: Request) -> Result<Observation, Self::Error>;

    /// Forgets all earlier runs, and returns what is known of them.
    fn start_afresh(&mut self) -> WorkerHistory;
}

/// Judges a program, and calls a finding that does not repeat on a fresh runner flaky.
pub(crate) fn judge<R: Runner>(
    runner: &mut R,
    source: &str,
    settings: &Settings,
) -> Result<Judgement, R::Error> {
    const REPEATS: usize = 2;
    let mut first = Trial::hold(runner, source, settings)?;
    // A hang has had its second try already.
    let settled = !first.verdict.is_finding() || first.verdict == Verdict::Hang;
    if settled || settings.scope != Scope::Everything {
        return Ok(first);
    }
    let configuration = first.header().configuration;
    let scope = if configuration.is_some() { Scope::Configuration } else { Scope::Jury };
    let narrowed = Settings { scope, configuration, ..settings.clone() };
    let mut history = None;
    for _ in 0..REPEATS {
        let so_far = runner.start_afresh();
        history.get_or_insert(so_far);
        if Trial::hold(runner, source, &narrowed)?.verdict.is_finding() {
            return Ok(first);
        }
    }
    first.reason = format!("a {} did not repeat: {}", first.verdict, first.reason);
    first.verdict = Verdict::Flaky;
    first.history = history;
    Ok(first)
}

struct Trial<'a, R> {
    runner: &'a mut R,
    source: &'a str,
    settings: &'a Settings,
    runs: Vec<Run>,
}

impl<'a, R: Runner> Trial<'a, R> {
    fn hold(
        runner: &'a mut R,
        source: &'a str,
        settings: &'a Settings,
    ) -> Result<Judgement, R::Error> {
        let mut trial = Trial { runner, source, settings, runs: Vec::new() };
        trial.run(EngineKind::Birdstrike, Some(Configuration::interpreter()))?;
        if !trial.tiers_fail()?
            && !trial.shell_fails()?
            && matches!(settings.scope, Scope::Everything | Scope::Jury)
        {
            trial.ask_other_engines()?;
        }
        let ruling = verdict::decide(&settings.subject, source, &trial.runs);
        Ok(Judgement::new(ruling, trial.runs, settings))
    }

    /// Runs the JIT configurations, up to the first that fails.
    fn tiers_fail(&mut self) -> Result<bool, R::Error> {
        let Settings { subject, plan, scope, configuration, .. } = self.settings;
        let reference = &self.runs[REFERENCE].observation;
        // All tiers count the same steps, so even an endless program has one right output.
        let comparable = matches!(
            reference.ending,
            Ending::Finished | Ending::Uncaught { .. } | Ending::Limit(Limit::Steps)
        );
        if *subject != Subject::Birdstrike || *scope == Scope::Jury || !comparable {
            return Ok(false);
        }
        let (steps, ends) = (reference.activity.steps, reference.ending.is_conclusive());
        if self.any_fails(configuration.clone())? {
            return Ok(true);
        }
        let mut planned = plan.configurations(self.source, steps);
        for flags in &mut planned {
            flags.no_step_count &= ends;
            if *plan == Plan::Quick {
                flags.never_compile.extend(self.settings.helpers.iter().map(|&name| name.into()));
            }
            if self.settings.without_forced_deopts {
                flags.deopt_every_n_times = None;
            }
            if self.settings.without_self_checks {
                (flags.turbo_verify, flags.assert_types, flags.verify_frames) =
                    (false, false, false);
            }
        }
        Ok(*scope != Scope::Configuration && (self.any_fails(planned)? || self.sweep_fails()?))
    }

    /// Forces a deopt at every site that the program reaches. A deopt keeps the code and ends only
    /// one call of it, so each run takes many sites, and leaves those behind them to the next.
    fn sweep_fails(&mut self) -> Result<bool, R::Error> {
        /// Only a long function that is called a few times needs more.
        const MAX_RUNS: usize = 200;
        let sweeps = self.settings.plan == Plan::Thorough && !self.settings.without_forced_deopts;
        let mut swept = Vec::new();
        for _ in (0..MAX_RUNS).filter(|_| sweeps) {
            let deopt_sweep = Some(swept.clone());
            if self
                .any_fails([Configuration { deopt_sweep, ..Configuration::quickly_optimized() }])?
            {
                return Ok(true);
            }
            match &self.runs[self.runs.len() - 1].observation.activity.swept_sites[..] {
                [] => break,
                sites => swept.extend(sites),
            }
        }
        Ok(false)
    }

    /// Runs an outside subject under its sets of flags, up to the first that fails.
    fn shell_fails(&mut self) -> Result<bool, R::Error> {
        let Subject::Outside(profile) = &self.settings.subject else { return Ok(false) };
        let most = if self.settings.plan == Plan::Quick { 1 } else { usize::MAX };
        let is_comparable = self.runs[REFERENCE].ending().is_conclusive();
        for set in (0..=profile.optimized.len().min(most)).filter(|_| is_comparable) {
            let shell = Some((set, [&[profile.name()], profile.flags(set)].concat().join(" ")));
            self.run_like(Run {
                shell,
                ..Run::new(EngineKind::Outside, None, Observation::default())
            })?;
            if self.last_run_fails() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn any_fails(
        &mut self,
        configurations: impl IntoIterator<Item = Configuration>,
    ) -> Result<bool, R::Error> {
        for configuration in configurations {
            if self.runs.iter().all(|run| run.configuration.as_ref() != Some(&configuration)) {
                self.run(EngineKind::Birdstrike, Some(configuration))?;
                if self.last_run_fails() {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    fn last_run_fails(&self) -> bool {
        fault_of_subject(&self.runs, self.runs.len() - 1).is_some_and(|r| r.verdict.is_finding())
    }

    fn ask_other_engines(&mut self) -> Result<(), R::Error> {
        let boa_is_subject = self.settings.subject == Subject::Boa;
        match self.runs[REFERENCE].ending() {
            ending if ending.is_conclusive() => {}
            Ending::Crash { .. } | Ending::SelfCheck { .. } if boa_is_subject => {}
            _ => return Ok(()),
        }
        self.run(EngineKind::Boa, None)?;
        if boa_is_subject && self.last_run_fails() {
            return Ok(());
        }
        let (ours, boas) = (&self.runs[REFERENCE], &self.runs[self.runs.len() - 1]);
        let differ = Difference::between_engines(&ours.observation, &boas.observation).is_some();
        let unparsed = matches!(ours.ending(), Ending::Syntax(_));
        let is_outside = self.settings.subject.engine() == EngineKind::Outside;
        if differ || unparsed || is_outside || self.settings.plan != Plan::Quick {
            self.run(EngineKind::QuickJs, None)?;
        }
        Ok(())
    }

    fn run(
        &mut self,
        engine: EngineKind,
        configuration: Option<Configuration>,
    ) -> Result<(), R::Error> {
        self.run_like(Run::new(engine, configuration.as_ref(), Observation::default()))
    }

    fn run_like(&mut self, run: Run) -> Result<(), R::Error> {
        let request = |run: &Run| Request::like(run, self.settings, self.source);
        self.runs.push(Run { observation: self.runner.observe(request(&run))?, ..run });

        // A subject that seems to hang may only be slow.
        let last = self.runs.len() - 1;
        if self.runs[last].engine == self.settings.subject.engine()
            && outlasts(&self.runs[last], &self.runs[REFERENCE])
            && self.last_run_fails()
        {
            self.runner.start_afresh();
            let limits = self.settings.limits.for_second_try();
            let request = Request { limits, ..request(&self.runs[last]) };
            self.runs[last].observation = self.runner.observe(request)?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::convert::Infallible;

    use birdstrike_engine::Tier;

    use super::*;
    use crate::Limits;

    /// Answers with a function of the request and of how many fresh starts there have been.
    struct Scripted<F>(F, u32);

    impl<F: Fn(&Request, u32) -> Observation> Runner for Scripted<F> {
        type Error = Infallible;

        fn observe(&mut self, request: Request) -> Result<Observation, Infallible> {
            Ok(self.0(&request, self.1))
        }

        fn start_afresh(&mut self) -> WorkerHistory {
            self.1 += 1;
            WorkerHistory { programs: Vec::new(), stderr: format!("worker {}", self.1) }
        }
    }

    fn judge_with(plan: Plan, answer: impl Fn(&Request, u32) -> Observation) -> Judgement {
        let Ok(judgement) =
            judge(&mut Scripted(answer, 0), "", &Settings { plan, ..Settings::default() });
        judgement
    }

    fn prints(wrong: bool) -> Observation {
        Observation::new(vec![if wrong { "0" } else { "-0" }.to_owned()], Ending::Finished)
    }

    fn optimizes(request: &Request) -> bool {
        Configuration { keep_code: None, ..request.configuration.clone() }
            == Configuration {
                no_cranelift_optimizer: true,
                ..Configuration::eager(Tier::Optimizing)
            }
    }

    #[test]
    fn the_quick_plan_calls_the_referee_only_when_boa_differs() {
        let labels =
            |judgement: Judgement| judgement.runs.iter().map(Run::label).collect::<Vec<_>>();
        let calm = judge_with(Plan::Quick, |_, _| prints(false));
        assert_eq!(
            labels(calm),
            ["interpreter", "birdstrike --eager --keep-code 16 --no-cranelift-optimizer", "boa"]
        );
        let split = judge_with(Plan::Quick, |request, _| prints(request.engine == EngineKind::Boa));
        assert_eq!(split.verdict, Verdict::OracleFault);
        assert_eq!(split.cause().unwrap(), "boa: 0 for -0");
        assert_eq!(labels(judge_with(Plan::Standard, |_, _| prints(false))).len(), 8);
    }

    #[test]
    fn a_miscompile_comes_with_its_diff_and_its_options() {
        let judgement = judge_with(Plan::Standard, |request, _| prints(optimizes(request)));
        assert_eq!(judgement.verdict, Verdict::Miscompile);
        assert_eq!(
            judgement.diff(),
            "--- interpreter\n+++ birdstrike --eager --no-cranelift-optimizer\n@@ -1 +1 @@\n--0\n+0\n"
        );
        let header = judgement.header().to_string();
        assert!(header.contains("// options: --eager --no-cranelift-optimizer\n"), "{header}");
        assert!(header.ends_with("// expected: -0\n// actual: 0\n"), "{header}");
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

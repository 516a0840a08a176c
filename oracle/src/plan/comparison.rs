//! One round of runs: the interpreter, the subject's tiers, and the jury.

use std::time::{Duration, Instant};

use super::Runner;
use crate::judgement::Judgement;
use crate::observation::{Difference, Ending, Limit, Run};
use crate::observe::Request;
use crate::settings::{Configuration, EngineKind, Limits, Plan, Scope, Settings, Subject};
use crate::verdict::{REFERENCE, fault_of_subject, may_be_stuck, outlasted_jury, outlasts};

pub(super) fn run<R: Runner>(
    runner: &mut R,
    source: &str,
    settings: &Settings,
) -> Result<Judgement, R::Error> {
    let began = Instant::now();
    let runs = vec![runner.run(&Run::of_interpreter(), settings, source)?];
    let mut comparison =
        Comparison { runner, source, settings, runs, reference_time: began.elapsed() };
    if !comparison.tiers_fail()?
        && !comparison.shell_fails()?
        && matches!(settings.scope, Scope::Everything | Scope::Jury)
    {
        comparison.ask_other_engines()?;
    }
    Ok(Judgement::of(source, comparison.runs, settings))
}

pub(super) struct Comparison<'a, R> {
    pub runner: &'a mut R,
    pub source: &'a str,
    pub settings: &'a Settings,
    pub runs: Vec<Run>,
    /// How long our interpreter took.
    pub reference_time: Duration,
}

impl<R: Runner> Comparison<'_, R> {
    /// Runs the JIT configurations, up to the first that fails.
    fn tiers_fail(&mut self) -> Result<bool, R::Error> {
        let Settings { subject, scope, configuration, .. } = self.settings;
        let ending = self.runs[REFERENCE].ending();
        // All tiers count the same steps, so even an endless program has one right output.
        let is_comparable = ending.has_run() || *ending == Ending::Limit(Limit::Steps);
        if *subject != Subject::Birdstrike || *scope == Scope::Jury || !is_comparable {
            return Ok(false);
        }
        if self.any_fails(configuration.clone())? {
            return Ok(true);
        }
        Ok(*scope != Scope::Configuration
            && (self.any_fails(self.planned())? || self.sweep_fails()?))
    }

    fn planned(&self) -> Vec<Configuration> {
        let (settings, reference) = (self.settings, &self.runs[REFERENCE].observation);
        // An edit can make a generated program endless, and each run of it then takes all its steps.
        let is_runaway = settings.warms_itself_up
            && settings.plan < Plan::Thorough
            && reference.ending == Ending::Limit(Limit::Steps);
        // A program with counters has been through the whole plan without them.
        let plan =
            if settings.counts_statements || is_runaway { Plan::Quick } else { settings.plan };
        let mut planned = plan.configurations(self.source, reference.activity.steps);
        if !settings.warms_itself_up {
            planned.extend(plan.for_cold_functions());
        }
        for flags in &mut planned {
            flags.no_step_count &= reference.ending.is_conclusive();
            if plan < Plan::Thorough {
                flags.never_compile.extend(settings.helpers.iter().map(|&name| name.into()));
            }
            if settings.without_forced_deopts {
                flags.deopt_every_n_times = None;
            }
            if settings.without_self_checks {
                (flags.turbo_verify, flags.assert_types, flags.verify_frames) =
                    (false, false, false);
            }
        }
        planned.retain(|flags| !settings.without_self_checks || flags.evaluate_after.is_none());
        planned
    }

    /// Forces a deopt at every site that the program reaches. A deopt keeps the code and ends only
    /// one call of it, so each run takes many sites, and leaves those behind them to the next.
    fn sweep_fails(&mut self) -> Result<bool, R::Error> {
        /// Only a long function that is called a few times needs more.
        const MAX_RUNS: usize = 200;
        let Settings { plan, without_forced_deopts, counts_statements, .. } = *self.settings;
        let sweeps = plan == Plan::Thorough && !without_forced_deopts && !counts_statements;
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

    fn any_fails(
        &mut self,
        configurations: impl IntoIterator<Item = Configuration>,
    ) -> Result<bool, R::Error> {
        for configuration in configurations {
            if self.runs.iter().all(|run| run.configuration.as_ref() != Some(&configuration)) {
                self.add(Run::of_birdstrike(configuration))?;
                if self.last_run_fails() {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    pub fn last_run_fails(&self) -> bool {
        fault_of_subject(&self.runs, self.runs.len() - 1).is_some_and(|r| r.verdict.is_finding())
    }

    fn ask_other_engines(&mut self) -> Result<(), R::Error> {
        let boa_is_subject = self.settings.subject == Subject::Boa;
        match self.runs[REFERENCE].ending() {
            _ if self.shell_needs_no_jury() => return Ok(()),
            ending if ending.is_conclusive() => {}
            Ending::Crash { .. } | Ending::SelfCheck { .. } if boa_is_subject => {}
            Ending::Limit(_) => return self.ask_whether_it_ends(),
            _ => return Ok(()),
        }
        self.add(Run::of(EngineKind::Boa))?;
        if boa_is_subject && self.last_run_fails() {
            return Ok(());
        }
        let (ours, boas) = (&self.runs[REFERENCE], &self.runs[self.runs.len() - 1]);
        let differ = Difference::between_engines(&ours.observation, &boas.observation).is_some();
        // Boa may lack what we lack, so its word is not enough for a program that ends early.
        let is_cut_short = ours.observation.has_thrown() || !ours.ending().has_run();
        let is_outside = self.settings.subject.engine() == EngineKind::Outside;
        if differ || is_cut_short || is_outside || self.settings.plan != Plan::Quick {
            self.add(Run::of(EngineKind::QuickJs))?;
            for profile in &self.settings.jurors {
                self.add(Run::of_outside_juror(profile))?;
            }
        }
        Ok(())
    }

    /// Our interpreter has reached a limit. The jurors' runs are kept only if they show that it hangs.
    fn ask_whether_it_ends(&mut self) -> Result<(), R::Error> {
        let Settings { subject, limits, .. } = self.settings;
        let is_suspect = *subject == Subject::Birdstrike && may_be_stuck(&self.runs[REFERENCE]);
        let Some(tight) = limits.for_jury_of_a_hang().filter(|_| is_suspect) else { return Ok(()) };
        let mut runs = self.runs.clone();
        for juror in [EngineKind::QuickJs, EngineKind::Boa] {
            let run = self.run_within(tight, Run::of(juror))?;
            if !run.ending().has_run() {
                return Ok(());
            }
            runs.push(run);
        }
        if outlasted_jury(&runs).is_some() {
            self.runner.restart();
            if may_be_stuck(&self.run_within(limits.for_second_try(), Run::of_interpreter())?) {
                self.runs = runs;
            }
        }
        Ok(())
    }

    fn run_within(&mut self, limits: Limits, model: Run) -> Result<Run, R::Error> {
        let request = Request { limits, ..Request::new(&model, self.settings, self.source) };
        Ok(model.with(self.runner.observe(request)?))
    }

    fn add(&mut self, model: Run) -> Result<(), R::Error> {
        self.runs.push(self.runner.run(&model, self.settings, self.source)?);

        // A subject that seems to hang may only be slow.
        let last = self.runs.len() - 1;
        if model.is_of(&self.settings.subject)
            && outlasts(&self.runs[last], &self.runs[REFERENCE])
            && self.last_run_fails()
        {
            self.runner.restart();
            self.runs[last] = self.run_within(self.settings.limits.for_second_try(), model)?;
        }
        Ok(())
    }
}

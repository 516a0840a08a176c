//! The runs of an outside subject.

#[cfg(feature = "jury")]
use std::collections::BTreeSet;

use super::Runner;
use super::comparison::Comparison;
use super::configurations::seed_for;
use crate::judgement::Judgement;
use crate::observation::{Difference, Ending, Limit, Observation, Obstacle, Run};
use crate::observe::{Manner, Request};
use crate::settings::{Limits, Plan, Profile, Scope, Settings, Setup};
use crate::verdict::{REFERENCE, Verdict, outlasts};

/// A shell that has had so many times our interpreter's time is not merely slow.
const SLOWEST_SHELL: u32 = 300;
/// How often the thorough plan draws stress for each set of flags.
const THOROUGH_DRAWS: u64 = 6;

impl<R: Runner> Comparison<'_, R> {
    /// Runs an outside subject under its setups, up to the first that fails.
    pub fn shell_fails(&mut self) -> Result<bool, R::Error> {
        let Some(profile) = self.settings.subject.profile() else { return Ok(false) };
        let reference = &self.runs[REFERENCE].observation;
        if !reference.ending.is_conclusive() || reference.obstacle == Some(Obstacle::Prelude) {
            return Ok(false);
        }
        let leaves_bodies_unedited = reference.reads_function_text;
        for setup in self.setups(profile) {
            let setup =
                Setup { leaves_bodies_unedited: leaves_bodies_unedited && setup.steers, ..setup };
            let is_new = |run: &Run| run.shell.as_ref().is_none_or(|it| it.setup != setup);
            if !self.runs.iter().all(is_new) {
                continue;
            }
            let calm = Run::of_shell(profile, setup.calm());
            let is_stressed = setup != setup.calm();
            self.add_shell(&Run::of_shell(profile, setup), self.settings.limits)?;
            if is_stressed && self.last_run_fails() && self.may_be_due_to_flags()? {
                self.runs.pop();
                self.add_shell(&calm, self.settings.limits)?;
            }
            if self.last_run_fails() && self.last_run_may_be_slow() {
                self.runs.pop();
                self.add_shell(&calm, self.settings.limits.for_second_try())?;
            }
            if self.last_run_fails() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn setups(&self, profile: &Profile) -> Vec<Setup> {
        let Settings { plan, scope, setup, batch, counts_statements, .. } = self.settings;
        let mut all = vec![profile.reference_setup()];
        all.extend(setup.clone());
        if matches!(scope, Scope::Configuration | Scope::Jury) {
            return all;
        }
        // The plain program has been through the whole plan.
        let plan = if *counts_statements { Plan::Quick } else { *plan };
        // Most of a campaign's draws are calm anyway, but a single file gets only its own.
        let unstressed_count = match plan {
            Plan::Quick => 1,
            Plan::Standard if batch.is_some() => 0,
            _ => usize::MAX,
        };
        all.extend(profile.optimized_setups().take(unstressed_count));
        let draws = match plan {
            Plan::Quick => 0,
            Plan::Standard => 1,
            Plan::Thorough => THOROUGH_DRAWS,
        };
        let seed = batch.unwrap_or_else(|| seed_for(self.source));
        all.extend((0..draws).flat_map(|draw| profile.stressed_setups(seed.wrapping_add(draw))));
        all
    }

    fn add_shell(&mut self, model: &Run, limits: Limits) -> Result<(), R::Error> {
        let mut request = Request { limits, ..Request::new(model, self.settings, self.source) };
        let Settings { batch, scope, counts_statements, .. } = *self.settings;
        if batch.is_some() && scope == Scope::Everything && !counts_statements {
            request.manner = request.manner.unless_alone(Manner::Guiding);
        }
        self.runs.push(model.with(self.runner.observe(request)?));
        Ok(())
    }

    fn last_run(&self) -> &Run {
        self.runs.last().expect("the interpreter has run")
    }

    /// Stress can slow a shell down without bound, drawn flags may contradict each other, and a verifier
    /// may fail on any code.
    fn may_be_due_to_flags(&mut self) -> Result<bool, R::Error> {
        /// It makes the harness's own code hot.
        const CONTROL: &str = "for (var i = 0; i < 300; i++) print(i);";
        let last = self.last_run().with(Observation::default());
        let settings = Settings { prelude: None, ..self.settings.clone() };
        Ok(outlasts(self.last_run(), &self.runs[REFERENCE])
            || *self.runner.run(&last, &settings, CONTROL)?.ending() != Ending::Finished)
    }

    fn last_run_may_be_slow(&self) -> bool {
        match self.last_run().ending() {
            Ending::Limit(Limit::Time) => {
                self.settings.limits.timeout < self.reference_time * SLOWEST_SHELL
            }
            ending => *ending == Ending::Limit(Limit::Memory),
        }
    }

    /// In a campaign, two engines with no code in common that say the same need no third.
    pub fn shell_needs_no_jury(&self) -> bool {
        let (ours, theirs) = self.runs.split_first().expect("the interpreter has run");
        let agrees = |run: &Run| {
            Difference::between_engines(&ours.observation, &run.observation)
                .is_none_or(|it| it.excuse(&ours.observation.touches).is_some())
        };
        self.settings.batch.is_some()
            && self.settings.subject.profile().is_some_and(|it| !it.shares_our_code)
            && theirs.iter().all(agrees)
    }
}

/// Whether the finding is there again when the run that failed gets a new process.
pub(super) fn repeats<R: Runner>(
    runner: &mut R,
    source: &str,
    judgement: &Judgement,
    failed: &Run,
) -> Result<bool, R::Error> {
    let mut settings = judgement.settings.clone();
    // Tiers can be compared in any realm, but the jury's global object is an ordinary one.
    let is_inexact = settings.subject.profile().is_some_and(|profile| profile.inexact_realms);
    settings.avoids_realms |= is_inexact && judgement.verdict == Verdict::Nonconformance;
    let mut request = Request::new(failed, &settings, source);
    request.manner = request.manner.unless_alone(Manner::Fresh);
    let again = failed.with(runner.observe(request)?);
    let runs = judgement.runs.iter().map(|it| if it == failed { &again } else { it });
    let repeated = Judgement::of(source, runs.cloned().collect(), &settings);
    // The runs that were not repeated still have the realm's error, which may pass for a miscompile.
    let is_alike = repeated.verdict == judgement.verdict
        && repeated.first_values() == judgement.first_values();
    Ok(repeated.verdict.is_finding() && (is_alike || !settings.avoids_realms))
}

/// Runs the program again under each optimizing setup of `judgement`, and tells which of the
/// subject's tiers its functions ran in.
#[cfg(feature = "jury")]
pub(crate) fn tiers_reached<R: Runner>(
    runner: &mut R,
    source: &str,
    judgement: &Judgement,
) -> Result<BTreeSet<String>, R::Error> {
    let mut tiers = BTreeSet::new();
    for run in judgement.runs.iter().filter(|run| run.is_of_optimizing_shell()) {
        let request = Request::new(run, &judgement.settings, source);
        let request = Request { manner: Manner::MeasuringTiers, ..request };
        tiers.extend(runner.observe(request)?.activity.tiers);
    }
    Ok(tiers)
}

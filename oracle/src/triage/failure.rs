//! The guard that keeps a reduction on the failure that it started with.

use std::collections::BTreeSet;
use std::mem::{Discriminant, discriminant};
use std::time::Duration;

use super::blame::Witness;
use super::{Blame, options};
use crate::judgement::Judgement;
use crate::observation::{Difference, Ending, Observation, Run};
use crate::observe::Request;
use crate::settings::{Configuration, EngineKind, Limits, Settings, Setup, Subject};
use crate::verdict::{Verdict, may_be_stuck};
use crate::workers::{Worker, WorkerError};

type Attempt = Result<Option<Failure>, WorkerError>;

/// A finding or an oracle fault, as one program shows it.
#[derive(Clone, Debug)]
pub struct Failure {
    judgement: Judgement,
    symptom: Symptom,
    witness: Option<Witness>,
    /// The first values that differ, if a variant has to keep them.
    held_values: Option<[String; 2]>,
    /// Whether a variant that prints something wrong may leave out the way in which this one ends.
    may_lose_its_ending: bool,
}

/// What two programs share if they fail in the same way.
#[derive(Clone, Debug, PartialEq)]
struct Symptom {
    verdict: Verdict,
    minority: EngineKind,
    difference: Option<Discriminant<Difference>>,
    reference_ending: String,
    ending: String,
}

impl Symptom {
    fn of(judgement: &Judgement) -> Option<Symptom> {
        let (verdict, actual) = (judgement.verdict, judgement.actual()?);
        let is_failure = verdict.is_finding() || verdict == Verdict::OracleFault;
        (is_failure && verdict != Verdict::Flaky).then(|| Symptom {
            verdict,
            minority: actual.engine,
            difference: first_difference(judgement).as_ref().map(discriminant),
            reference_ending: ending_without_values(&judgement.reference().observation),
            ending: ending_without_values(&actual.observation),
        })
    }

    /// Whether a run prints a wrong line, or one too many or too few.
    fn is_in_the_output(&self) -> bool {
        self.difference == Some(discriminant(&Difference::Print(0)))
            || self.difference == Some(discriminant(&Difference::Ending(0)))
                && self.ending == self.reference_ending
    }
}

/// `None` if the failing run was cut short, which says more than what it printed before.
fn first_difference(judgement: &Judgement) -> Option<Difference> {
    let (expected, actual) = (judgement.expected()?, judgement.actual()?);
    match (actual.ending().is_conclusive(), expected.tier().and(actual.tier()).is_some()) {
        (false, _) => None,
        (true, true) => Difference::between_tiers(&expected.observation, &actual.observation),
        (true, false) => Difference::between_engines(&expected.observation, &actual.observation),
    }
}

fn ending_without_values(observation: &Observation) -> String {
    match &observation.ending {
        Ending::Crash { site, .. } => format!("crash at {site}"),
        Ending::SelfCheck { phase, .. } => format!("self-check in {phase}"),
        _ => observation.outcome(),
    }
}

fn touches(run: &Run) -> BTreeSet<&str> {
    run.observation.touches.iter().map(|touch| touch.description.as_str()).collect()
}

impl Failure {
    /// The failure behind a judgement of `source`, and the form of the program that shows it.
    /// `None` unless the verdict is `oracle-fault`, or a finding that repeats.
    pub fn of<'a>(judgement: &'a Judgement, source: &'a str) -> Option<(&'a str, Failure)> {
        let (source, shown) = judgement.shown_by(source);
        let failure = Failure::new(shown.clone()).filter(|_| shown.verdict == judgement.verdict)?;
        Some((source, failure))
    }

    fn new(judgement: Judgement) -> Option<Failure> {
        let symptom = Symptom::of(&judgement)?;
        Some(Failure {
            symptom,
            judgement,
            witness: None,
            held_values: None,
            may_lose_its_ending: false,
        })
    }

    pub fn judgement(&self) -> &Judgement {
        &self.judgement
    }

    /// Settings under which the interpreter shows what a variant does.
    pub fn reference_settings(&self) -> Settings {
        let Settings { prelude, module, root, .. } = self.judgement.settings.clone();
        Settings { limits: self.tight_limits(), prelude, module, root, ..Settings::default() }
    }

    /// From now on, a variant must also pass the experiment that `blame` rests on. Returns whether
    /// there is one.
    pub fn hold_to(&mut self, blame: &Blame) -> bool {
        self.witness = blame.witness.clone();
        self.witness.is_some()
    }

    /// From now on, a variant has to differ in the very same values, or need not any more. With no
    /// blame to hold to, that keeps a large program from slipping to another of the engine's faults.
    pub fn hold_to_values(&mut self, holds: bool) {
        let has_values = self.judgement.actual().is_some_and(|run| run.ending().has_run());
        self.held_values = self.judgement.first_values().filter(|_| holds && has_values);
        // Statement counters are added only to a program that throws.
        let needs_its_error = self.judgement.settings.counts_statements;
        self.may_lose_its_ending = !holds && !needs_its_error && self.symptom.is_in_the_output();
    }

    fn allows_ending(&self, variant: &str, own: &str) -> bool {
        variant == own || self.may_lose_its_ending && variant == Ending::Finished.kind()
    }

    fn allows(&self, variant: &Symptom) -> bool {
        let own = &self.symptom;
        variant == own
            || self.may_lose_its_ending
                && (variant.verdict, variant.minority) == (own.verdict, own.minority)
                && variant.is_in_the_output()
                && self.allows_ending(&variant.ending, &own.ending)
    }

    /// Whether it is one of an engine other than Birdstrike's.
    pub fn is_of_another_subject(&self) -> bool {
        self.judgement.settings.subject != Subject::Birdstrike
    }

    /// Whether the experiment behind another program's blame comes out the same for this one.
    pub fn is_explained_by(
        &self,
        blame: &Blame,
        worker: &mut Worker,
        source: &str,
    ) -> Result<bool, WorkerError> {
        let Some(((_, flags), witness)) = self.failed_tier().zip(blame.witness.as_ref()) else {
            return Ok(self.failed_tier().is_none() || blame.is_from_a_check);
        };
        let run = self.run(worker, source, &Run::of_birdstrike(witness.flags(flags)))?;
        Ok(witness.is_met(self.judgement.reference(), run))
    }

    /// The run that failed, if it is one of a JIT configuration.
    pub(super) fn failed_tier(&self) -> Option<(&Run, &Configuration)> {
        let run = self.judgement.failed_run()?;
        Some((run, run.configuration.as_ref()?))
    }

    /// The same failure in another program, if that has it and touches nothing new.
    pub fn in_variant(&self, worker: &mut Worker, source: &str) -> Attempt {
        /// Above this size a run costs too much to try many intervals.
        const SMALL_PROGRAM: usize = 1000;
        let reference = self.run(worker, source, &Run::of_interpreter())?;
        let (earlier, reads_text) =
            (self.judgement.reference(), |run: &Run| run.observation.reads_function_text);
        let ending = ending_without_values(&reference.observation);
        if !self.allows_ending(&ending, &self.symptom.reference_ending)
            || !touches(&reference).is_subset(&touches(earlier))
            || self.is_of_another_subject() && reads_text(&reference) && !reads_text(earlier)
        {
            return Ok(None);
        }
        match self.failed_tier() {
            Some((_, flags)) => {
                let others = if source.len() < SMALL_PROGRAM { 8 } else { 2 };
                options::first(options::with_other_deopts(flags, others), |flags| {
                    self.under(worker, source, &reference, flags)
                })
            }
            None => self.before_jury(worker, source, reference),
        }
    }

    /// The same failure of the same program, without the flags that it does not need. One who
    /// `hurries` gets the direct back end, if that keeps the failure.
    pub fn with_fewer_options(&self, worker: &mut Worker, source: &str, hurries: bool) -> Attempt {
        let Some((_, flags)) = self.failed_tier() else {
            return self.with_less_stress(worker, source);
        };
        let reference = self.judgement.reference();
        options::simplify(flags, hurries, |flags| self.under(worker, source, reference, flags))
    }

    /// The setup under which an outside engine was to optimize.
    pub(super) fn setup(&self) -> Option<&Setup> {
        Some(&self.judgement.optimizing_shell_run()?.shell.as_ref()?.setup)
    }

    pub(super) fn with_less_stress(&self, worker: &mut Worker, source: &str) -> Attempt {
        let Some(setup) = self.setup().filter(|it| **it != it.calm()) else { return Ok(None) };
        if let Some(calm) = self.under_setup(worker, source, setup.calm())? {
            return Ok(Some(calm));
        }
        for calmer in setup.calmer().filter(|it| *it != setup.calm()) {
            if let Some(failure) = self.under_setup(worker, source, calmer)? {
                return Ok(failure.with_less_stress(worker, source)?.or(Some(failure)));
            }
        }
        Ok(None)
    }

    /// The same failure of the same program, with `setup` in place of [`Failure::setup`].
    pub(super) fn under_setup(&self, worker: &mut Worker, source: &str, setup: Setup) -> Attempt {
        let run = self.run_under(worker, source, setup)?;
        let others = self.judgement.runs.iter().filter(|it| !it.is_of_optimizing_shell());
        Ok(self.among(source, others.cloned().chain([run]).collect()))
    }

    /// The run of an outside subject.
    pub(super) fn run_under(
        &self,
        worker: &mut Worker,
        source: &str,
        setup: Setup,
    ) -> Result<Run, WorkerError> {
        let profile = self.judgement.settings.subject.profile().expect("only a shell has setups");
        self.run(worker, source, &Run::of_shell(profile, setup))
    }

    /// The same failure of the same program, with one `--deopt-at` for `--deopt-every-n-times`.
    pub fn with_one_deopt(&self, worker: &mut Worker, source: &str) -> Attempt {
        const MAX_POINTS: usize = 200;
        let Some((run, _)) = self.failed_tier() else { return Ok(None) };
        options::first(options::single_deopts(run).into_iter().take(MAX_POINTS), |flags| {
            self.under(worker, source, self.judgement.reference(), flags)
        })
    }

    /// If only a global's digest differs: a longer program that prints the difference.
    pub fn made_visible(
        &self,
        worker: &mut Worker,
        source: &str,
    ) -> Result<Option<(String, Failure)>, WorkerError> {
        let Some(Difference::Global(name)) = first_difference(&self.judgement) else {
            return Ok(None);
        };
        let mut printed = self.clone();
        printed.symptom.difference = Some(discriminant(&Difference::Print(0)));
        for (before, after) in [
            ("", ""),
            ("Object.is(", ", -0)"),
            ("JSON.stringify(", ")"),
            ("JSON.stringify(", ", (_, v) => typeof v == 'number' ? [v + '', 1 / v < 0] : v)"),
        ] {
            let longer = format!("{source}\n;print({before}{name}{after});\n");
            if let Some(failure) = printed.in_variant(worker, &longer)? {
                return Ok(Some((longer, failure)));
            }
        }
        Ok(None)
    }

    /// Limits that end a variant's endless loop soon, yet leave room for all that this program does.
    pub fn tight_limits(&self) -> Limits {
        let (mut limits, reference) = (self.judgement.settings.limits, self.judgement.reference());
        if reference.ending().is_conclusive() {
            let steps = reference.observation.activity.steps;
            limits.max_steps = limits.max_steps.min(steps.saturating_mul(4) + 10_000);
            if self.symptom.verdict == Verdict::Hang {
                let enough = Duration::from_millis(500) + Duration::from_micros(steps);
                limits.timeout = limits.timeout.min(enough);
            }
        }
        limits
    }

    fn under(
        &self,
        worker: &mut Worker,
        source: &str,
        reference: &Run,
        flags: &Configuration,
    ) -> Attempt {
        let run = self.run(worker, source, &Run::of_birdstrike(flags.clone()))?;
        let Some(failure) = self.among(source, vec![reference.clone(), run]) else {
            return Ok(None);
        };
        let Some(witness) = &self.witness else { return Ok(Some(failure)) };
        let run = self.run(worker, source, &Run::of_birdstrike(witness.flags(flags)))?;
        Ok(witness.is_met(reference, run).then_some(failure))
    }

    fn before_jury(&self, worker: &mut Worker, source: &str, reference: Run) -> Attempt {
        let (failed, optimizing) = (self.judgement.actual(), self.judgement.optimizing_shell_run());
        let is_needed = |run: &&Run| {
            run.configuration.is_none()
                && (!run.is_of_optimizing_shell() || Some(*run) == optimizing)
        };
        let models = Vec::from_iter(self.judgement.runs.iter().filter(is_needed));
        // Most variants end at the run that failed, and save the others.
        let first = models.iter().position(|&model| Some(model) == failed);
        let mut early = None;
        if let Some(index) = first {
            let run = self.run(worker, source, models[index])?;
            if Difference::between_engines(&reference.observation, &run.observation).is_none()
                || !self
                    .allows_ending(&ending_without_values(&run.observation), &self.symptom.ending)
            {
                return Ok(None);
            }
            early = Some(run);
        }
        let mut runs = vec![reference];
        for (index, model) in models.into_iter().enumerate() {
            let made = early.take_if(|_| Some(index) == first);
            runs.push(made.map_or_else(|| self.run(worker, source, model), Ok)?);
        }
        Ok(self.among(source, runs))
    }

    fn among(&self, source: &str, runs: Vec<Run>) -> Option<Failure> {
        let failure = Failure::new(Judgement::of(source, runs, &self.judgement.settings))?;
        let Failure { witness, held_values, .. } = self;
        let keeps_values =
            held_values.is_none() || failure.judgement.first_values() == *held_values;
        (self.allows(&failure.symptom) && keeps_values).then(|| Failure {
            witness: witness.clone(),
            held_values: held_values.clone(),
            may_lose_its_ending: self.may_lose_its_ending,
            ..failure
        })
    }

    /// Runs `source` in the engine of `model`, and under its flags.
    fn run(&self, worker: &mut Worker, source: &str, model: &Run) -> Result<Run, WorkerError> {
        let mut request = Request::new(model, &self.judgement.settings, source);
        // A juror runs only what has ended in the interpreter, and its steps are less exact.
        if model.engine == EngineKind::Birdstrike || self.symptom.verdict == Verdict::Hang {
            request.limits = self.tight_limits();
        }
        if model.engine != EngineKind::Birdstrike && may_be_stuck(self.judgement.reference()) {
            request.limits = request.limits.for_jury_of_a_hang().unwrap_or(request.limits);
        }
        Ok(model.with(worker.observe(request)?))
    }
}

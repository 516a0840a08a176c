//! The experiments that rule out all that lies below the optimizer.

use birdstrike_engine::{Phase, Tier};

use super::Confidence::{Certain, Guess, Likely};
use super::experiments::{Experiments, Outcome, flags_of};
use super::rules::with_only;
use super::{Blame, Witness};
use crate::observation::Run;
use crate::settings::{Configuration, EngineKind};
use crate::triage::{Failure, options};

/// How many forced deopts are tried alone.
const MAX_POINTS: usize = 16;

pub(super) enum Finding {
    Blame(Box<Blame>),
    /// The failing run with the fewest flags.
    NeedsOptimizer(Box<Run>),
}

pub(super) fn diagnose(experiments: &mut Experiments, failure: &Failure) -> Outcome<Finding> {
    let found = |blame| Ok(Finding::Blame(Box::new(blame)));
    // Caches serve every tier, the reference included, so they come first.
    let uncached = Witness::DiffersWithoutCaches;
    if experiments.failing(&uncached.flags(&Configuration::interpreter()))?.is_some() {
        experiments.note("the interpreter gives another result with --no-use-ic");
        return found(Blame::new("inline-caches", Likely).or(&["watches"]).shown_by(uncached));
    }
    let Some((failed, _)) = failure.failed_tier() else {
        experiments
            .note(format!("it fails before any JIT tier runs: {}", failure.judgement().reason));
        return found(Blame::new("interpreter", Guess).or(&["bytecode", "builtins"]));
    };
    if failed.ending().is_conclusive()
        && experiments.juror_sides_with(EngineKind::QuickJs, failed)?
        && experiments.juror_sides_with(EngineKind::Boa, failed)?
    {
        experiments.note("boa and QuickJS side with the JIT against the interpreter");
        return found(Blame::new("interpreter", Likely));
    }
    let failed = plainest(experiments, failed)?;
    match lower_tiers(experiments, flags_of(&failed))? {
        Some(blame) => found(blame),
        None => Ok(Finding::NeedsOptimizer(Box::new(failed))),
    }
}

/// The failing run with the fewest flags, the quickest compiler, and with one forced deopt if that is enough.
fn plainest(experiments: &mut Experiments, failed: &Run) -> Outcome<Run> {
    let simpler = options::simplify(flags_of(failed), true, |flags| experiments.failing(flags))?;
    let failed = simpler.unwrap_or_else(|| failed.clone());
    let points = options::single_deopts(&failed).into_iter().take(MAX_POINTS);
    let failed = options::first(points, |flags| experiments.failing(flags))?.unwrap_or(failed);
    let flags = flags_of(&failed);
    if flags.forces_deopts() {
        experiments.note(format!("it needs a forced deopt: {flags}"));
    }
    if flags.stress_gc.is_some() {
        experiments.note(format!("it needs a forced collection: {flags}"));
    }
    Ok(failed)
}

fn lower_tiers(experiments: &mut Experiments, flags: &Configuration) -> Outcome<Option<Blame>> {
    let up_to = |max_tier| Configuration { max_tier, ..flags.clone() };
    let stresses_runtime = flags.stress_gc.is_some() || flags.stress_shapes.is_some();
    if stresses_runtime && experiments.failing(&up_to(Tier::Interpreter))?.is_some() {
        experiments.note(format!("the interpreter alone fails under {}", up_to(Tier::Interpreter)));
        let phase = if flags.stress_gc.is_some() { "heap" } else { "inline-caches" };
        return Ok(Some(Blame::new(phase, Likely).or(&["interpreter", "builtins"])));
    }
    if flags.max_tier == Tier::Optimizing && experiments.failing(&up_to(Tier::Baseline))?.is_none()
    {
        return Ok(None);
    }
    experiments.note("it fails with --max-tier baseline, where the optimizer never runs");
    // Baseline code takes slow paths where the interpreter has fast ones. So does generic IR.
    let generic = with_only(&up_to(Tier::Optimizing), |_| false).evaluated_after(Phase::FIRST);
    // A run that has crashed has no counts, and may have had baseline code.
    let has_no_baseline_code = |run: Run| {
        let activity = run.observation.activity;
        activity.steps > 0 && activity.baseline_compilations == 0
    };
    if experiments.failing(&generic)?.is_some_and(has_no_baseline_code) {
        experiments.note("it also fails where the evaluator runs the runtime's slow paths");
        return Ok(Some(Blame::new("interpreter", Guess).or(&["baseline"])));
    }
    let confidence = if stresses_runtime { Likely } else { Certain };
    Ok(Some(Blame::new("baseline", confidence)))
}

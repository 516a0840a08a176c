//! The experiments that rule out all that lies below the optimizer.

use birdstrike_engine::compilation::REGEXP_COMPILER;
use birdstrike_engine::{BackEnd, Phase, Tier};

use super::Confidence::{Guess, Likely};
use super::experiments::{Experiments, Outcome, flags_of};
use super::rules::{last_curing_rule, with_only};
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
    let matched = Configuration { no_regexp_compiler: true, ..flags_of(&failed).clone() };
    if experiments.failing(&matched)?.is_none() {
        experiments.note("it passes with --no-regexp-compiler");
        let rule = last_curing_rule(experiments, flags_of(&failed), REGEXP_COMPILER)?;
        return found(Blame {
            rule,
            ..Blame::new(REGEXP_COMPILER, Likely).or(&["code-generation"])
        });
    }
    match lower_tiers(experiments, flags_of(&failed))? {
        Some(finding) => Ok(finding),
        None => Ok(Finding::NeedsOptimizer(Box::new(guilty_tier(experiments, failed)?))),
    }
}

/// A run that climbs has code of both speculating tiers. If one of them fails alone, this is its run.
fn guilty_tier(experiments: &mut Experiments, failed: Run) -> Outcome<Run> {
    let flags = flags_of(&failed);
    let activity = &failed.observation.activity;
    let may_have_both = activity.middle_compilations > 0 || activity.steps == 0;
    if flags.max_tier != Tier::Optimizing || !may_have_both || (flags.eager && activity.steps == 0)
    {
        return Ok(failed);
    }
    let middle = experiments.failing(&Configuration { max_tier: Tier::Middle, ..flags.clone() })?;
    if middle.is_some() {
        experiments.note("it fails with --max-tier middle");
    }
    Ok(middle.unwrap_or(failed))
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
    if flags.forces_collections() {
        experiments.note(format!("it needs a forced collection: {flags}"));
    }
    Ok(failed)
}

fn lower_tiers(experiments: &mut Experiments, flags: &Configuration) -> Outcome<Option<Finding>> {
    let found = |blame| Ok(Some(Finding::Blame(Box::new(blame))));
    let up_to = |max_tier| Configuration { max_tier, ..flags.clone() };
    let stresses_runtime = flags.forces_collections() || flags.stress_shapes.is_some();
    if stresses_runtime && experiments.failing(&up_to(Tier::Interpreter))?.is_some() {
        experiments.note(format!("the interpreter alone fails under {}", up_to(Tier::Interpreter)));
        let phase = if flags.forces_collections() { "heap" } else { "inline-caches" };
        return found(Blame::new(phase, Likely).or(&["interpreter", "builtins"]));
    }
    if flags.max_tier > Tier::Baseline && experiments.failing(&up_to(Tier::Baseline))?.is_none() {
        return Ok(None);
    }
    // Baseline code has some of machine lowering's expansions. A run in the evaluator has no such code.
    for tier in [Tier::Middle, Tier::Optimizing] {
        let lowered = Configuration { eager: true, ..up_to(tier) };
        let [before, after] = [Phase::ForwardPass, Phase::MachineLowering]
            .map(|phase| lowered.evaluated_after(phase));
        if let Some(run) = experiments.failing(&after)?
            && experiments.failing(&before)?.is_none()
        {
            return Ok(Some(Finding::NeedsOptimizer(Box::new(run))));
        }
    }
    experiments.note("it fails with --max-tier baseline, where the optimizer never runs");
    let baseline = up_to(Tier::Baseline);
    let other = if baseline.uses_cranelift() { BackEnd::Direct } else { BackEnd::Cranelift };
    if experiments.failing(&Configuration { back_end: Some(other), ..baseline })?.is_none() {
        experiments.note(format!("it passes with --back-end {other}"));
        let rust_file = Some("engine/jit/src/codegen/".to_owned());
        return found(Blame {
            rust_file,
            ..Blame::new("code-generation", Likely).or(&["baseline"])
        });
    }
    // Baseline code takes slow paths where the interpreter has fast ones. So does generic IR.
    let generic = with_only(&up_to(Tier::Optimizing), |_| false).evaluated_after(Phase::FIRST);
    if experiments.failing(&generic)?.is_some() {
        experiments.note("it also fails where the evaluator runs the runtime's slow paths");
        return found(Blame::new("interpreter", Guess).or(&["baseline"]));
    }
    found(Blame::new("baseline", Likely).or(&["machine-lowering"]))
}

//! The experiments that name a phase, from the most telling to the least.

use birdstrike_engine::{Rewrite, Tier};

use super::Confidence::{Certain, Guess, Likely};
use super::experiments::{Experiments, Outcome, flags_of};
use super::rules::{self, follows_the_typer, only_opens_a_path, with_only};
use super::{Blame, Witness};
use crate::triage::options;
use crate::{Configuration, Ending, Run};

/// How many forced deopts are tried alone.
const MAX_POINTS: usize = 32;

/// Returns the blame, and the failing flags under which to bisect, plainest first.
pub(super) fn inquire(lab: &mut Experiments, failed: &Run) -> Outcome<(Blame, Vec<Configuration>)> {
    let failed = plainest(lab, failed)?;
    let flags = flags_of(&failed);
    if let Some(blame) = below_the_optimizer(lab, flags)? {
        return Ok((blame, Vec::new()));
    }
    if let Some(blame) = by_self_checks(lab, &failed)? {
        return Ok((blame, vec![flags.clone()]));
    }
    let (needed, minimal) = rules::needed(lab, &failed)?;
    let names: Vec<_> = needed.iter().map(|rule| rule.name).collect();
    lab.note(match &names[..] {
        [] => "it fails with every optional rewrite off".to_owned(),
        names => format!("it needs these rules and no other: {}", names.join(", ")),
    });
    let blame = by_rules(lab, flags, &needed, &minimal)?;
    Ok((blame, vec![flags.clone(), flags_of(&minimal).clone()]))
}

/// The failing run with the fewest flags, and with one forced deopt if that is enough.
fn plainest(lab: &mut Experiments, failed: &Run) -> Outcome<Run> {
    let simpler = options::simplify(flags_of(failed), |flags| lab.failing(flags))?;
    let failed = simpler.unwrap_or_else(|| failed.clone());
    let points = options::single_deopts(&failed).into_iter().take(MAX_POINTS);
    let failed = options::first(points, |flags| lab.failing(flags))?.unwrap_or(failed);
    let flags = flags_of(&failed);
    if flags.forces_deopts() {
        lab.note(format!("it needs a forced deopt: {flags}"));
    }
    if flags.stress_gc.is_some() {
        lab.note(format!("it needs a forced collection: {flags}"));
    }
    Ok(failed)
}

fn below_the_optimizer(lab: &mut Experiments, flags: &Configuration) -> Outcome<Option<Blame>> {
    let up_to = |max_tier| Configuration { max_tier, ..flags.clone() };
    if flags.stress_gc.is_some() && lab.failing(&up_to(Tier::Interpreter))?.is_some() {
        lab.note("the interpreter alone fails when collections are forced");
        return Ok(Some(Blame::new("heap", Likely).or(&["interpreter", "builtins"])));
    }
    if flags.max_tier < Tier::Optimizing || lab.failing(&up_to(Tier::Baseline))?.is_some() {
        lab.note("it fails with --max-tier baseline, where the optimizer never runs");
        return Ok(Some(Blame::new("baseline", Certain)));
    }
    Ok(None)
}

fn by_self_checks(lab: &mut Experiments, failed: &Run) -> Outcome<Option<Blame>> {
    let unchecked =
        Configuration { turbo_verify: false, assert_types: false, ..flags_of(failed).clone() };
    let verified = Configuration { turbo_verify: true, ..unchecked.clone() };
    if let Some((phase, message)) = lab.self_check(&verified)? {
        lab.note(format!("--turbo-verify fails after {phase}: {message}"));
        return Ok(Some(Blame::new(&phase, Certain)));
    }

    // A value that a later phase gets wrong breaks its type too. So the type counts as wrong only
    // if the assertion fails where, with no rewrite to rely on it, the result is right.
    let untrusting = with_only(&unchecked, |rule| !follows_the_typer(rule));
    let asserted = Configuration { assert_types: true, ..untrusting.clone() };
    let Some((phase, message)) = lab.self_check(&asserted)? else { return Ok(None) };
    lab.note(format!("--assert-types fails with all rewrites after the typer off: {message}"));
    if lab.failing(&untrusting)?.is_some() {
        lab.note("the result is then wrong as well, so the value may be at fault and not its type");
        return Ok(None);
    }
    lab.note("the result is then right, so the type is at fault and not the value");
    let witness = Witness::FailsTypeAssertion;
    let holds = lab.self_check(&witness.flags(flags_of(failed)))?.is_some();
    Ok(Some(Blame { witness: holds.then_some(witness), ..Blame::new(&phase, Likely) }))
}

fn by_rules(
    lab: &mut Experiments,
    flags: &Configuration,
    needed: &[Rewrite],
    minimal: &Run,
) -> Outcome<Blame> {
    let plain = Configuration { no_cranelift_optimizer: true, ..flags_of(minimal).clone() };
    if !flags.no_cranelift_optimizer && lab.failing(&plain)?.is_none() {
        lab.note("it passes with --no-cranelift-optimizer");
        return Ok(Blame::new("cranelift", Likely).or(&["machine-lowering"]));
    }

    // Earlier rules mostly prepare the ground for the one that goes wrong.
    let suspects: Vec<_> = needed.iter().filter(|rule| !only_opens_a_path(rule)).collect();
    let Some(rule) = suspects.last() else { return Ok(by_path(flags, needed, minimal)) };
    let witness = Witness::PassesWithout(rule.name.to_owned());
    let cures = lab.failing_somehow(&witness.flags(flags))?.is_none();
    lab.note(match cures {
        true => format!("it passes with --disable {}", rule.name),
        false => format!("with --disable {} alone, it fails through other rules", rule.name),
    });
    let mut others: Vec<_> = suspects.iter().map(|rule| rule.phase).collect();
    others.dedup();
    let blame = Blame::new(rule.phase, if cures { Likely } else { Guess }).or(&others);
    Ok(Blame { rule: Some(rule.name.to_owned()), witness: cures.then_some(witness), ..blame })
}

/// For a failure that needs no rule but those that open a path: the likeliest phase on that path.
fn by_path(flags: &Configuration, needed: &[Rewrite], minimal: &Run) -> Blame {
    let guess = |phase, others| Blame::new(phase, Guess).or(others);
    let needs = |names: &[&str]| needed.iter().any(|rule| names.contains(&rule.name));
    let inlines = ["inline-function", "inline-constructor", "inline-accessor"];
    if let Ending::SelfCheck { phase, .. } = minimal.ending()
        && !flags.assert_types
    {
        Blame::new(phase, Likely)
    } else if flags.stress_gc.is_some() {
        guess("machine-lowering", &["heap", "cranelift"])
    } else if needs(&["inline-call", "inline-apply"]) || needs(&inlines) && flags.forces_deopts() {
        guess("inlining", &["graph-building", "deoptimizer"])
    } else if flags.forces_deopts() {
        guess("graph-building", &["deoptimizer", "simplified-lowering"])
    } else if needs(&["speculate-int32", "speculate-number", "lower-arithmetic", "inline-math"]) {
        guess("simplified-lowering", &["graph-building", "typed-lowering", "machine-lowering"])
    } else {
        let last = needed.last().map_or("graph-building", |rule| rule.phase);
        guess(last, &["graph-building", "generic-lowering", "machine-lowering", "deoptimizer"])
    }
}

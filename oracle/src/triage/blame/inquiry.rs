//! The experiments that name a phase, from the most telling to the least.

use birdstrike_engine::{Rewrite, Tier};

use super::Confidence::{Certain, Guess, Likely};
use super::experiments::{Experiments, Outcome, flags_of};
use super::rules::{Narrowing, follows_the_typer, with_only};
use super::{Blame, Witness};
use crate::engines::Recording;
use crate::triage::options;
use crate::{Configuration, Run};

/// How many forced deopts are tried alone.
const MAX_POINTS: usize = 16;

/// Returns the blame, and the failing flags under which to bisect, plainest first.
pub(super) fn inquire(
    lab: &mut Experiments,
    failed: &Run,
    lists_needed_rules: bool,
) -> Outcome<(Blame, Vec<Configuration>)> {
    let failed = plainest(lab, failed)?;
    let flags = flags_of(&failed).clone();
    if let Some(blame) = below_the_optimizer(lab, &flags)? {
        return Ok((blame, Vec::new()));
    }
    let needs_cranelift = !flags.no_cranelift_optimizer;
    let checks = by_self_checks(lab, &flags)?;
    if let Checks::Convict(blame) = checks {
        return Ok((*blame, vec![flags]));
    }
    if needs_cranelift {
        lab.note("it passes with --no-cranelift-optimizer");
        return Ok((Blame::new("cranelift", Likely).or(&["machine-lowering"]), vec![flags]));
    }
    let mut narrowing = Narrowing::new(failed);
    let suspect = narrowing.last_suspect(lab)?;
    if suspect.is_none() || lists_needed_rules {
        narrowing.minimize(lab)?;
    }
    let blame = match suspect {
        Some(rule) => by_rule(lab, &flags, rule)?,
        None => by_path(lab, &narrowing, matches!(checks, Checks::TypeOrValue))?,
    };
    Ok((blame, vec![flags, flags_of(&narrowing.run).clone()]))
}

/// The failing run with the fewest flags, the quickest compiler, and with one forced deopt if that is enough.
fn plainest(lab: &mut Experiments, failed: &Run) -> Outcome<Run> {
    let simpler = options::simplify(flags_of(failed), true, |flags| lab.failing(flags))?;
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

enum Checks {
    Pass,
    Convict(Box<Blame>),
    /// A value is outside its type, and either may be the wrong one.
    TypeOrValue,
}

fn by_self_checks(lab: &mut Experiments, flags: &Configuration) -> Outcome<Checks> {
    let unchecked = Configuration { turbo_verify: false, assert_types: false, ..flags.clone() };
    // Any wrong value makes a frame wrong, so the frame check names no phase.
    let asserting = |flags: &Configuration| Configuration {
        assert_types: true,
        verify_frames: false,
        ..flags.clone()
    };
    let verified = Configuration { turbo_verify: true, verify_frames: false, ..unchecked.clone() };
    if let Some((phase, message)) = lab.self_check(&verified)? {
        lab.note(format!("--turbo-verify fails after {phase}: {message}"));
        return Ok(Checks::Convict(Blame::new(&phase, Certain).into()));
    }

    // A rewrite that relies on a wrong type can force the value into it, and one that gets a value
    // wrong breaks a right type. So types are tested with those rewrites off, and count as wrong
    // if the result is then right.
    let untrusting = with_only(&unchecked, |rule| !follows_the_typer(rule));
    let Some((_, message)) = lab.self_check(&asserting(&untrusting))? else {
        lab.note("--turbo-verify and --assert-types find nothing");
        return Ok(Checks::Pass);
    };
    lab.note(format!("--assert-types fails with the rewrites after the typer off: {message}"));
    let generic = with_only(&unchecked, |_| false);
    if lab.failing(&untrusting)?.is_none() {
        lab.note("the result is then right, so the type is at fault and not the value");
    } else if lab.self_check(&asserting(&generic))?.is_some() && lab.failing(&generic)?.is_none() {
        lab.note("it also fails with every rewrite off, where the result is right");
    } else {
        return Ok(Checks::TypeOrValue);
    }
    let witness = Some(Witness::FailsTypeAssertion);
    Ok(Checks::Convict(Blame { witness, ..Blame::new("typer", Likely) }.into()))
}

fn by_rule(lab: &mut Experiments, flags: &Configuration, rule: Rewrite) -> Outcome<Blame> {
    let witness = Witness::PassesWithout(rule.name.to_owned());
    let cures = lab.failing_somehow(&witness.flags(flags))?.is_none();
    lab.note(match cures {
        true => format!("it passes with --disable {}", rule.name),
        false => format!("with --disable {} alone, it fails through other rules", rule.name),
    });
    // Parts that cannot be switched off, and that only run for what this phase's rules make.
    let served_by: &[&str] = match rule.phase {
        "graph-building" | "escape-analysis" => &["deoptimizer"],
        // `--assert-types` does not see the types of nodes that are made after the typer's phase.
        "typed-lowering" => &["typer"],
        "simplified-lowering" => &["typer", "machine-lowering", "deoptimizer"],
        _ => &[],
    };
    let blame = Blame::new(rule.phase, if cures { Likely } else { Guess }).or(served_by);
    Ok(Blame { rule: Some(rule.name.to_owned()), witness: cures.then_some(witness), ..blame })
}

/// For a failure that needs no rule but those that open a path: the likeliest phase on that path.
fn by_path(lab: &mut Experiments, narrowing: &Narrowing, breaks_type: bool) -> Outcome<Blame> {
    let Narrowing { rules, run, .. } = narrowing;
    let (flags, activity) = (flags_of(run), &run.observation.activity);
    let needs = |names: &[&str]| rules.iter().any(|rule| names.contains(&rule.name));
    let is_numeric = needs(&["speculate-int32", "speculate-number", "lower-arithmetic"]);
    let inlines = rules.iter().any(|rule| rule.phase == "inlining");
    // Among many deopts, none need have to do with the failure.
    let needs_deopt = flags.forces_deopts()
        || needs(&["cut-unreached-code"])
        || activity.eager_deopts + activity.lazy_deopts == 1;
    if needs_deopt {
        lab.note("the failing run leaves optimized code through a deopt");
    }
    let frame = lab.self_check(&Configuration { verify_frames: true, ..flags.clone() })?;
    lab.note(match &frame {
        Some((_, message)) => format!("--verify-frames fails: {message}"),
        None => "--verify-frames finds nothing".to_owned(),
    });
    let rebuilds_badly = frame.is_some() && (needs_deopt || flags.verify_frames);
    let reads_memory = needs(&["speculate-elements", "speculate-shape"]);

    let (phase, others): (_, &[&str]) = if flags.stress_gc.is_some() {
        ("machine-lowering", &["heap", "cranelift"])
    } else if breaks_type && !is_numeric {
        ("typer", &["graph-building", "inlining"])
    } else if breaks_type {
        ("simplified-lowering", &["typer", "machine-lowering"])
    } else if is_numeric && rebuilds_badly && !reads_memory && !inlines {
        ("deoptimizer", &["graph-building", "simplified-lowering"])
    } else if inlines {
        ("inlining", &["machine-lowering", "deoptimizer"])
    } else if reads_memory {
        ("graph-building", &["machine-lowering", "simplified-lowering"])
    } else if is_numeric {
        ("simplified-lowering", &["graph-building", "typed-lowering", "machine-lowering"])
    } else if let Some(rule) = rules.last() {
        (rule.phase, &["graph-building", "machine-lowering", "deoptimizer"])
    } else if !needs_deopt && enters_loops(lab, flags)? {
        ("osr", &["graph-building", "generic-lowering"])
    } else {
        ("graph-building", &["deoptimizer", "generic-lowering", "machine-lowering"])
    };
    let witness = rules.last().map(|rule| Witness::PassesWithout(rule.name.to_owned()));
    Ok(Blame { witness, ..Blame::new(phase, Guess).or(others) })
}

fn enters_loops(lab: &mut Experiments, flags: &Configuration) -> Outcome<bool> {
    let compilations = lab.record(flags, Recording::Rewrites)?.observation.compilations;
    let enters = compilations.iter().any(|compilation| compilation.enters_a_loop);
    if enters {
        lab.note("optimized code takes over a running loop");
    }
    Ok(enters)
}

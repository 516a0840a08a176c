//! The experiments that name a phase, from the most telling to the least.

use std::num::NonZeroU32;

use birdstrike_engine::{Rewrite, Tier, rewrites};

use super::Confidence::{Certain, Guess, Likely};
use super::experiments::{Experiments, Outcome, flags_of};
use super::rules::{Narrowing, with_only};
use super::{Blame, FRAME_COMPARISON, Witness, WrongRewrite};
use crate::observation::Run;
use crate::settings::Configuration;
use crate::triage::options;

/// How many forced deopts are tried alone.
const MAX_POINTS: usize = 16;

/// Returns the blame, and the failing flags under which to bisect, plainest first.
pub(super) fn diagnose(
    experiments: &mut Experiments,
    failed: &Run,
    lists_needed_rules: bool,
) -> Outcome<(Blame, Vec<Configuration>)> {
    let failed = plainest(experiments, failed)?;
    let flags = flags_of(&failed).clone();
    if let Some(blame) = below_the_optimizer(experiments, &flags)? {
        return Ok((blame, Vec::new()));
    }
    let needs_cranelift = !flags.no_cranelift_optimizer;
    if let Some(blame) = by_self_checks(experiments, &flags)? {
        return Ok((blame, vec![flags]));
    }
    if needs_cranelift {
        experiments.note("it passes with --no-cranelift-optimizer");
        return Ok((Blame::new("cranelift", Likely).or(&["machine-lowering"]), vec![flags]));
    }
    let mut narrowing = Narrowing::new(failed);
    let suspect = narrowing.last_suspect(experiments)?;
    if suspect.is_none() || lists_needed_rules {
        narrowing.minimize(experiments)?;
    }
    let blame = match suspect {
        Some(rule) => by_rule(experiments, &flags, rule)?,
        None => by_path(experiments, &narrowing)?,
    };
    Ok((blame, vec![flags, flags_of(&narrowing.run).clone()]))
}

/// Caches serve every tier, the reference included, so they are ruled out first.
pub(super) fn inline_caches(experiments: &mut Experiments) -> Outcome<Option<Blame>> {
    if experiments
        .failing(&Witness::DiffersWithoutCaches.flags(&Configuration::interpreter()))?
        .is_none()
    {
        return Ok(None);
    }
    experiments.note("the interpreter gives another result with --no-use-ic");
    let witness = Some(Witness::DiffersWithoutCaches);
    Ok(Some(Blame { witness, ..Blame::new("inline-caches", Certain) }))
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

fn below_the_optimizer(
    experiments: &mut Experiments,
    flags: &Configuration,
) -> Outcome<Option<Blame>> {
    let up_to = |max_tier| Configuration { max_tier, ..flags.clone() };
    let stresses_runtime = flags.stress_gc.is_some() || flags.stress_shapes.is_some();
    if stresses_runtime && experiments.failing(&up_to(Tier::Interpreter))?.is_some() {
        experiments.note(format!("the interpreter alone fails under {}", up_to(Tier::Interpreter)));
        let phase = if flags.stress_gc.is_some() { "heap" } else { "inline-caches" };
        return Ok(Some(Blame::new(phase, Likely).or(&["interpreter", "builtins"])));
    }
    if flags.max_tier < Tier::Optimizing || experiments.failing(&up_to(Tier::Baseline))?.is_some() {
        experiments.note("it fails with --max-tier baseline, where the optimizer never runs");
        return Ok(Some(Blame::new("baseline", Certain)));
    }
    Ok(None)
}

fn by_self_checks(experiments: &mut Experiments, flags: &Configuration) -> Outcome<Option<Blame>> {
    let (turbo_verify, assert_types, verify_frames) = (false, false, false);
    let unchecked = Configuration { turbo_verify, assert_types, verify_frames, ..flags.clone() };
    let verified = Configuration { turbo_verify: true, ..unchecked.clone() };
    if let Some((phase, message)) = experiments.self_check(&verified)? {
        experiments.note(format!("--turbo-verify fails after {phase}: {message}"));
        let rule = rule_that_breaks_the_ir(experiments, &verified, &phase)?;
        return Ok(Some(Blame { rule, ..Blame::new(&phase, Certain) }));
    }
    // Any wrong value makes a frame wrong, so only the frame check's direct tests name a phase.
    let frames = experiments.self_check(&Witness::FailsFrameCheck.flags(&unchecked))?;
    if let Some((phase, message)) = frames.filter(|(phase, _)| phase != FRAME_COMPARISON) {
        experiments.note(format!("--verify-frames fails: {message}"));
        let witness = Some(Witness::FailsFrameCheck);
        return Ok(Some(Blame { witness, ..Blame::new(&phase, Certain) }));
    }
    // A rewrite that relies on a wrong type can force the value into it, and one that gets a value
    // wrong breaks a right type. With those rewrites off, numbers are computed as the language says.
    if let Some((_, message)) =
        experiments.self_check(&Witness::FailsTypeAssertion.flags(&unchecked))?
    {
        experiments
            .note(format!("--assert-types fails with the rewrites after the typer off: {message}"));
        let witness = Some(Witness::FailsTypeAssertion);
        return Ok(Some(Blame { witness, ..Blame::new("typer", Likely).or(&["graph-building"]) }));
    }
    experiments.note("--turbo-verify and --assert-types find nothing");
    Ok(None)
}

/// The latest rule of `phase` without which the verifier is content.
fn rule_that_breaks_the_ir(
    experiments: &mut Experiments,
    verified: &Configuration,
    phase: &str,
) -> Outcome<Option<String>> {
    let suspects = rewrites().filter(|rule| rule.phase == phase && !rule.only_opens_a_path);
    for name in Vec::from_iter(suspects.map(|rule| rule.name.to_owned())).into_iter().rev() {
        if experiments.self_check(&Witness::PassesWithout(name.clone()).flags(verified))?.is_none()
        {
            experiments.note(format!("it passes with --disable {name}"));
            return Ok(Some(name));
        }
    }
    Ok(None)
}

fn by_rule(experiments: &mut Experiments, flags: &Configuration, rule: Rewrite) -> Outcome<Blame> {
    let witness = Witness::PassesWithout(rule.name.to_owned());
    let cures = experiments.failing_somehow(&witness.flags(flags))?.is_none();
    experiments.note(match cures {
        true => format!("it passes with --disable {}", rule.name),
        false => format!("with --disable {} alone, it fails through other rules", rule.name),
    });
    // Parts that cannot be switched off, and that only run for what this phase's rules make.
    let served_by: &[&str] = match rule.phase {
        "graph-building" | "escape-analysis" => &["deoptimizer"],
        // `--assert-types` does not see the types of nodes that are made after the typer's phase.
        "typed-lowering" | "simplified-lowering" => &["typer"],
        _ => &[],
    };
    let blame = Blame::new(rule.phase, if cures { Likely } else { Guess }).or(served_by);
    Ok(Blame { rule: Some(rule.name.to_owned()), witness: cures.then_some(witness), ..blame })
}

/// The rules of typed lowering run again among those of the next two phases. So one of them may be
/// the last that the failure needs, although its phase is the earlier one.
pub(super) fn by_order_in_time(
    experiments: &mut Experiments,
    flags: &Configuration,
    blame: Blame,
    last: &WrongRewrite,
) -> Outcome<Blame> {
    let is_interleaved = ["load-elimination", "escape-analysis"].contains(&&*blame.phase);
    let rule = rewrites().find(|rule| rule.name == last.rule && rule.phase == "typed-lowering");
    match rule.filter(|rule| is_interleaved && !rule.only_opens_a_path) {
        Some(rule) => Ok(Some(by_rule(experiments, flags, rule)?)
            .filter(|it| it.confidence == Likely)
            .unwrap_or(blame)),
        None => Ok(blame),
    }
}

/// For a failure that needs no rule but those that open a path: the likeliest phase on that path.
fn by_path(experiments: &mut Experiments, narrowing: &Narrowing) -> Outcome<Blame> {
    let Narrowing { rules, run, .. } = narrowing;
    let flags = flags_of(run);
    if resumes_badly(experiments, flags)? {
        return Ok(Blame::new("deoptimizer", Likely).or(&["graph-building"]));
    }
    let copies = rules.iter().rfind(|rule| ["inlining", "loop-peeling"].contains(&rule.phase));
    let (phase, others): (_, &[&str]) = match copies {
        _ if flags.stress_gc.is_some() => ("machine-lowering", &["heap", "cranelift"]),
        Some(rule) => (rule.phase, &["graph-building", "machine-lowering", "deoptimizer"]),
        None if rules.is_empty() => ("graph-building", &["generic-lowering", "machine-lowering"]),
        None => ("graph-building", &["machine-lowering", "simplified-lowering"]),
    };
    let witness = copies.or(rules.last()).map(|rule| Witness::PassesWithout(rule.name.to_owned()));
    Ok(Blame { witness, ..Blame::new(phase, Guess).or(others) })
}

/// Whether code with no rewrite at all is right until it deoptimizes, and hands over right frames.
fn resumes_badly(experiments: &mut Experiments, flags: &Configuration) -> Outcome<bool> {
    let (deopt_every_n_times, deopt_at, deopt_sweep) = (None, None, None);
    let generic = with_only(flags, |_| false);
    let generic = Configuration { deopt_every_n_times, deopt_at, deopt_sweep, ..generic };
    let forced = Configuration { deopt_every_n_times: NonZeroU32::new(1), ..generic.clone() };
    let resumes_badly =
        experiments.failing(&Configuration { verify_frames: true, ..generic })?.is_none()
            && experiments.failing_somehow(&forced)?.is_some();
    if resumes_badly {
        experiments
            .note("with every rewrite off, --verify-frames finds nothing, yet forced deopts fail");
    }
    Ok(resumes_badly)
}

//! Finds the first phase whose IR runs wrong in the evaluator. If none does, the fault is in what
//! compiled code has and the evaluator has not.

use birdstrike_engine::{BackEnd, CompiledPart, Phase, rewrites};

use super::Confidence::{Certain, Guess, Likely};
use super::experiments::{Experiments, Outcome, flags_of};
use super::rules::last_curing_rule;
use super::{Blame, FRAME_COMPARISON, Witness, bisection, graph_building};
use crate::observation::{Ending, Run};
use crate::observe::Recording;
use crate::settings::Configuration;

pub(super) fn diagnose(experiments: &mut Experiments, failed: &Run) -> Outcome<Blame> {
    let flags = flags_of(failed);
    let verified = Configuration { turbo_verify: true, ..flags.evaluated_after(Phase::FIRST) };
    if let Some((part, message)) = experiments.self_check(&verified)?
        && message.contains("the row of")
    {
        experiments.note(format!(
            "--turbo-verify finds that {}",
            message.split_once(": ").map_or(&*message, |it| it.1)
        ));
        return Ok(Blame::by_check(&part, Certain));
    }
    let wrong = first_wrong_phase(experiments, flags)?;
    if let Some(blame) = by_verifier(experiments, flags, wrong.as_ref().map(|it| it.0))? {
        return Ok(blame);
    }
    let Some((phase, evaluated)) = wrong else { return back_end(experiments, flags) };
    experiments.note(match flags.options().phase_before(phase) {
        Some(previous) => format!("the IR runs right after {previous}, and wrong after {phase}"),
        None => format!("the IR runs wrong from {phase} on"),
    });
    let mut blame = match convicted(experiments, &evaluated, phase) {
        Some(blame) => blame,
        None if phase == Phase::FIRST => graph_building::diagnose(experiments, evaluated.clone())?,
        None => by_rewrite(experiments, flags_of(&evaluated), phase)?,
    };
    blame.witness.get_or_insert(Witness::FailsEvaluatedAfter(phase));
    if experiments.is_full {
        let counted = Configuration { no_step_count: false, ..flags_of(&evaluated).clone() };
        let traced = experiments.record(&counted, Recording::WrongNode)?;
        blame.node = traced.observation.wrong_node.map(|node| *node);
        if blame.phase == Phase::Typer.name() {
            show_harm_of_wrong_type(experiments, flags, &mut blame)?;
        }
    }
    Ok(blame)
}

/// A later phase may hide what an earlier one got wrong, so this does not bisect.
fn first_wrong_phase(
    experiments: &mut Experiments,
    flags: &Configuration,
) -> Outcome<Option<(Phase, Run)>> {
    for phase in flags.options().phases(flags.max_tier) {
        if let Some(run) = experiments.failing(&flags.evaluated_after(phase))? {
            return Ok(Some((phase, run)));
        }
    }
    Ok(None)
}

/// The phase that breaks the IR, unless an earlier one runs wrong already.
fn by_verifier(
    experiments: &mut Experiments,
    flags: &Configuration,
    wrong: Option<Phase>,
) -> Outcome<Option<Blame>> {
    let evaluated = flags.evaluated_after(wrong.unwrap_or(Phase::LAST));
    let unchecked = Configuration { assert_types: false, verify_frames: false, ..evaluated };
    let verified = Configuration { turbo_verify: true, ..unchecked.clone() };
    let Some((part, message)) = experiments.self_check(&verified)? else { return Ok(None) };
    let is_of_the_verifier = experiments.self_check(&unchecked)?.is_none_or(|it| it.1 != message);
    let Some(broken) = part.parse::<Phase>().ok().filter(|_| is_of_the_verifier) else {
        return Ok(None);
    };
    // The verifier schedules the graph to look at it, so a wrong schedule seems to come early.
    if broken < Phase::Scheduling && wrong == Some(Phase::Scheduling) {
        return Ok(None);
    }
    experiments.note(format!("--turbo-verify fails after {broken}: {message}"));
    let runs_wrong_too = wrong == Some(broken);
    if runs_wrong_too && broken == Phase::FIRST {
        return Ok(None);
    }
    let rule = last_curing_rule(experiments, &verified, broken.name())?;
    // A row that has lost an input breaks the IR as well.
    Ok(Some(Blame {
        rule,
        ..Blame::by_check(broken.name(), Likely).or(&["operator-table", "scheduling"])
    }))
}

/// The part that one of the evaluator's own checks names, if that is another than the phase, or the typer.
pub(super) fn convicted(experiments: &mut Experiments, run: &Run, phase: Phase) -> Option<Blame> {
    let Ending::SelfCheck { phase: part, message } = run.ending() else { return None };
    let checker = if part == FRAME_COMPARISON { "--verify-frames" } else { "the evaluator" };
    let sentence = format!("{checker} finds that {message}");
    if !experiments.evidence.contains(&sentence) {
        experiments.note(sentence);
    }
    match part.as_str() {
        // Arithmetic has a meaning of its own. Any other type rests on a table, the builder or the runtime.
        "typer" if message.starts_with("Number") => Some(Blame::by_check(part, Certain)),
        "typer" => Some(Blame::by_check(part, Likely).or(&[
            "operator-table",
            "graph-building",
            "interpreter",
        ])),
        "operator-table" | "watches" | "osr" | "deoptimizer" => {
            Some(Blame::by_check(part, Likely).or(&[phase.name()]))
        }
        _ => None,
    }
}

fn by_rewrite(
    experiments: &mut Experiments,
    flags: &Configuration,
    phase: Phase,
) -> Outcome<Blame> {
    let blame = |part: &str| {
        // What a phase relies on, and the evaluator cannot check in full.
        let others: &[&str] = match phase {
            Phase::LoadElimination | Phase::EscapeAnalysis => &["graph-building", "operator-table"],
            Phase::ForwardPass => &["graph-building", "operator-table"],
            Phase::MachineLowering => &["interpreter"],
            _ => &["operator-table"],
        };
        Blame::new(part, Likely).or(others)
    };
    let fuelled = Configuration { opt_fuel_phase: Some(phase), ..flags.clone() };
    let Some((fuel, run)) = bisection::first_wrong_fuel(experiments, &fuelled)? else {
        if rewrites().any(|rule| rule.phase == phase.name()) {
            experiments.note(format!("it fails with every optional rewrite of {phase} off"));
        }
        return Ok(blame(phase.name()));
    };
    // A rewrite that trusts a wrong type hides it. With less fuel, the evaluator gets to see it.
    if let Some(blame) = convicted(experiments, &run, phase) {
        return Ok(blame);
    }
    let Some(rewrite) = bisection::describe(experiments, &fuelled, fuel)? else {
        let rule = last_curing_rule(experiments, flags, phase.name())?;
        let witness = rule.clone().map(Witness::PassesWithout);
        return Ok(Blame { rule, witness, ..blame(phase.name()) });
    };
    // The rules of typed lowering also run in the next two phases.
    let owner = rewrite.phase.parse().unwrap_or(phase);
    let witness = Witness::PassesWithout(rewrite.rule.clone());
    let cures = experiments.failing(&witness.flags(flags))?.is_none();
    if cures {
        experiments.note(format!("it passes with --disable {}", rewrite.rule));
    }
    let (rule, witness) = (Some(rewrite.rule.clone()), cures.then_some(witness));
    Ok(Blame { rule, witness, rewrite: Some(rewrite), ..blame(owner.name()) })
}

/// A wrong type does no harm until a rewrite trusts it. This finds that one.
fn show_harm_of_wrong_type(
    experiments: &mut Experiments,
    flags: &Configuration,
    blame: &mut Blame,
) -> Outcome<()> {
    let (evaluate_after, evaluate_with, verify_assumptions) = (None, None, false);
    let compiled =
        Configuration { evaluate_after, evaluate_with, verify_assumptions, ..flags.clone() };
    let asserting = Configuration { assert_types: true, ..compiled.clone() };
    if experiments.self_check(&asserting)?.is_some() {
        experiments.note("--assert-types fails in compiled code too");
    }
    blame.rewrite = bisection::find_rewrite(experiments, &[compiled], None)?;
    Ok(())
}

/// Gives the evaluator one part of compiled code at a time.
fn back_end(experiments: &mut Experiments, flags: &Configuration) -> Outcome<Blame> {
    experiments.note("the IR runs right after every phase");
    for part in [CompiledPart::Helpers, CompiledPart::Deoptimizer] {
        let with_part =
            Configuration { evaluate_with: Some(part), ..flags.evaluated_after(Phase::LAST) };
        if experiments.failing(&with_part)?.is_some() {
            experiments.note(format!("the last IR runs wrong with --evaluate-with {part}"));
            let blame = Blame::new(&part.to_string(), Likely).or(&["machine-lowering"]);
            return Ok(blame.shown_by(Witness::PassesEvaluated));
        }
    }
    experiments.note("it also runs right with the helpers and the deoptimizer of compiled code");
    let (name, other, files) = match flags.uses_cranelift() {
        true => ("cranelift", BackEnd::Direct, "cranelift/"),
        false => ("direct", BackEnd::Cranelift, "direct/"),
    };
    let on_other = Configuration { back_end: Some(other), ..flags.clone() };
    let unoptimized = Configuration { no_cranelift_optimizer: true, ..flags.clone() };
    let blame = if experiments.failing(&on_other)?.is_some() {
        experiments.note("it fails on both back ends");
        // The evaluator keeps more values alive than compiled code does.
        let confidence = if flags.forces_collections() { Guess } else { Likely };
        Blame::new("code-generation", confidence).or(&["heap", "machine-lowering"])
    } else if flags.uses_cranelift() && experiments.failing(&unoptimized)?.is_none() {
        experiments.note("it passes with --no-cranelift-optimizer");
        Blame::new("cranelift", Likely).or(&["code-generation"])
    } else {
        experiments.note(format!("it fails with --back-end {name}, and passes with {other}"));
        let rust_file = Some(format!("engine/jit/src/codegen/{files}"));
        Blame { rust_file, ..Blame::new("code-generation", Likely).or(&["machine-lowering"]) }
    };
    Ok(blame.shown_by(Witness::PassesEvaluated))
}

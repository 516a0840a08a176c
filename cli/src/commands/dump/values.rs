//! The values that flow through each node of a dump, and the first node that goes wrong. The program
//! runs again for each phase, in the evaluator.

use std::collections::HashMap;

use birdstrike_engine::compilation::{Compilation, ValueTrace};
use birdstrike_engine::{Engine, Error, Host, Options, Phase};
use birdstrike_oracle::internal::Script;

use crate::shell;

/// A program that takes more steps, or has more lines of IR, gets a page without values.
const MAX_STEPS: u64 = 200_000;
const MAX_LINES: usize = 100_000;

#[derive(Default)]
pub struct Values {
    /// By the index of a compilation, a phase, and the identity of a line.
    pub flows: HashMap<(usize, &'static str, u32), Vec<String>>,
    pub wrong: Option<Wrong>,
}

pub struct Wrong {
    pub compilation: usize,
    pub phase: Phase,
    pub previous: Option<Phase>,
    /// Its line in this phase and in the one before.
    pub identities: [Option<u32>; 2],
    pub problem: String,
}

struct Mute;

impl Host for Mute {
    fn print(&mut self, _: &str) {}

    fn trace(&mut self, _: &str) {}
}

/// Also gives the compilations that the values belong to. Those are `plain`, unless a node is wrong:
/// to compare two runs, their code has to count steps.
pub fn collect(
    options: &Options,
    scripts: &[Script],
    plain: Vec<Compilation>,
) -> (Vec<Compilation>, Values) {
    let blocks = plain.iter().flat_map(|it| &it.phases).flat_map(|(_, listing)| &listing.blocks);
    if blocks.map(|block| block.lines.len()).sum::<usize>() > MAX_LINES {
        return (plain, Values::default());
    }
    let mut counting = options.clone();
    counting.max_steps = Some(options.max_steps.unwrap_or(MAX_STEPS).min(MAX_STEPS));
    counting.fixed_clock = true;
    let (mut engine, ending) = shell::run(counting.clone(), Mute, scripts, None);
    if ending.is_err_and(|it| matches!(it.error, Error::Limit(_))) {
        return (plain, Values::default());
    }
    let counted = engine.take_compilations();
    match evaluate_each_phase(&counting, scripts, &counted, true) {
        values @ Values { wrong: Some(_), .. } => (counted, values),
        _ => {
            let values = evaluate_each_phase(options, scripts, &plain, false);
            (plain, values)
        }
    }
}

/// Keeps what belongs to IR that is the same as in `shown`.
fn evaluate_each_phase(
    options: &Options,
    scripts: &[Script],
    shown: &[Compilation],
    compares: bool,
) -> Values {
    let (mut values, mut earlier) = (Values::default(), ValueTrace::default());
    let last = options.evaluate_after.unwrap_or(Phase::LAST);
    let has_run =
        |phase: &&Phase| shown.iter().any(|it| it.phases.iter().any(|it| it.0 == phase.name()));
    let mut previous = None;
    for &phase in Phase::ALL.iter().filter(has_run).filter(|&&phase| phase <= last) {
        let run = |trace| -> (Engine, ValueTrace) {
            let mut options = options.clone();
            options.evaluate_after = Some(phase);
            let (mut engine, _) = shell::run(options, Mute, scripts, Some(trace));
            let trace = engine.replace_value_trace(None).unwrap_or_default();
            (engine, trace)
        };
        let wrong =
            compares.then(|| run(ValueTrace::compared_with(earlier)).1.wrong_node).flatten();
        let (mut engine, mut trace) = run(ValueTrace::default());
        let own = engine.take_compilations();
        let is_shown =
            own.iter().zip(shown).map(|(own, it)| own.text(phase.name()) == it.text(phase.name()));
        let is_shown = Vec::from_iter(is_shown);
        for ((compilation, identity), flows) in std::mem::take(&mut trace.flows) {
            if is_shown.get(compilation) == Some(&true) {
                values.flows.insert((compilation, phase.name(), identity), flows);
            }
        }
        if let Some(node) = wrong.filter(|it| is_shown.get(it.compilation) == Some(&true)) {
            let problem = format!("a node at line {} {}", node.line, node.problem);
            let identities = [node.identity, node.earlier_identity];
            values.wrong =
                Some(Wrong { compilation: node.compilation, phase, previous, identities, problem });
            break;
        }
        (earlier, previous) = (trace, Some(phase));
    }
    values
}

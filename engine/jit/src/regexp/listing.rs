//! The block IR of a regular expression as text.
//!
//! Nearly every block takes the four variables, and every branch has a block that only hands them on.
//! So the variables go by their names, and those blocks are left out.

use birdstrike_optimizer::block::{Label, Program, Terminator, Value};
use birdstrike_optimizer::ir::{Machine, Op};
use birdstrike_optimizer::listing::machine_text;
use rustc_hash::FxHashMap;

use super::machine::{Given, VARIABLE_NAMES};

struct Printer<'a> {
    program: &'a Program,
    names: FxHashMap<Value, String>,
    /// Of the blocks that are shown.
    numbers: FxHashMap<Label, usize>,
}

pub(super) fn list(program: &Program, given: Given) -> String {
    let name = |&(value, number): &(Value, u8)| (value, VARIABLE_NAMES[usize::from(number)].into());
    let mut names = FxHashMap::from_iter(program.variables.iter().map(name));
    let Given { frame, registers, text, length, tables } = given;
    let fixed = ["frame", "registers", "text", "length", "tables"].map(String::from);
    names.extend([frame, registers, text, length, tables].into_iter().zip(fixed));
    let defined = program.layout.iter().map(|&label| &program.blocks[label]).flat_map(|block| {
        block.parameters.iter().copied().chain(block.instructions.iter().filter_map(|it| it.result))
    });
    let unnamed = Vec::from_iter(defined.filter(|value| !names.contains_key(value)));
    names.extend(unnamed.into_iter().zip(0..).map(|(value, n)| (value, format!("v{n}"))));

    let mut printer = Printer { program, names, numbers: FxHashMap::default() };
    let shown = program.layout.iter().copied().filter(|&it| printer.passes_on_to(it).is_none());
    let shown = Vec::from_iter(shown);
    printer.numbers.extend(shown.iter().copied().zip(0..));
    shown.into_iter().map(|label| printer.block(label)).collect()
}

fn op_text(op: Op) -> String {
    let Machine(op) = op else { unreachable!("the code has only machine operators") };
    machine_text(op)
}

fn join(parts: impl Iterator<Item = String>) -> String {
    Vec::from_iter(parts).join(", ")
}

impl Printer<'_> {
    fn value(&self, value: Value) -> String {
        self.program.values[value].constant.map_or_else(|| self.names[&value].clone(), op_text)
    }

    /// Those of a jump's arguments that are not in the target's parameters already.
    fn moves(&self, target: Label, arguments: &[Value]) -> String {
        let pairs = self.program.blocks[target].parameters.iter().zip(arguments);
        let pairs = pairs.map(|(&to, &from)| [to, from].map(|value| self.value(value)));
        join(pairs.filter(|[to, from]| to != from).map(|[to, from]| format!("{to}={from}")))
    }

    /// Where a block leads, if it does nothing else.
    fn passes_on_to(&self, label: Label) -> Option<Label> {
        let block = &self.program.blocks[label];
        let Terminator::Goto(target, arguments) = &block.terminator else { return None };
        let is_idle = block.instructions.is_empty() && self.moves(*target, arguments).is_empty();
        (is_idle && *target != label).then_some(*target)
    }

    fn label(&self, label: Label) -> String {
        let last = std::iter::successors(Some(label), |&it| self.passes_on_to(it)).last();
        format!("b{}", self.numbers[&last.unwrap_or(label)])
    }

    fn block(&self, label: Label) -> String {
        let block = &self.program.blocks[label];
        let parameters = block.parameters.iter().map(|&value| self.value(value));
        let parameters = join(parameters.filter(|name| !VARIABLE_NAMES.contains(&name.as_str())));
        let heat = if block.is_cold { " cold" } else { "" };
        let mut lines = vec![format!("{}:{heat} {parameters}", self.label(label))];
        lines.extend(block.instructions.iter().map(|instruction| {
            let result = instruction.result.map_or(String::new(), |it| self.value(it) + " = ");
            let arguments = join(instruction.arguments.iter().map(|&it| self.value(it)));
            format!("  {result}{} {arguments}", op_text(instruction.op))
        }));
        lines.push(match &block.terminator {
            Terminator::Goto(target, arguments) => {
                format!("  Goto {} {}", self.label(*target), self.moves(*target, arguments))
            }
            &Terminator::Branch(condition, then, otherwise) => {
                let [then, otherwise] = [then, otherwise].map(|it| self.label(it));
                format!("  Branch {} ? {then} : {otherwise}", self.value(condition))
            }
            Terminator::Switch(index, targets) => {
                let targets = join(targets.iter().map(|&it| self.label(it)));
                format!("  Switch {} ? {targets}", self.value(*index))
            }
            Terminator::Return(result) => format!("  Return {}", self.value(*result)),
            Terminator::Deoptimize(_) | Terminator::Unreachable => {
                unreachable!("the code has no checks")
            }
        });
        lines.iter().flat_map(|line| [line.trim_end(), "\n"]).collect()
    }
}

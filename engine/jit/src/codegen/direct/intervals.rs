//! Where each value lives, and how much it is worth a register.
//!
//! Instructions and terminators have *positions* in the order of the layout. A value's *interval* runs
//! from its definition to its last use. If it reaches into a loop, it runs to that loop's end, since the
//! next iteration needs it again. That is never too short, as definitions come before their uses.

use birdstrike_optimizer::block::{
    CauseId, ExitId, Instruction, Label, Program, Terminator, Value,
};
use birdstrike_optimizer::ir::{Machine, MachineOp};
use cranelift_entity::{EntityRef, EntitySet, SecondaryMap};

use super::folding::Folding;

pub(super) type Position = u32;

/// About how often a block runs, where one outside all loops has this.
pub(super) const ONCE: u32 = 8;

#[derive(Clone, Copy, Default)]
pub(super) struct Interval {
    /// Zero if nothing uses the value.
    pub end: Position,
    /// About how often it is read or written. An exit reads it from any home at no cost.
    pub weight: u32,
}

pub(super) struct Intervals {
    values: Vec<Interval>,
    /// Of each block's first instruction.
    pub starts: SecondaryMap<Label, Position>,
    /// For each position, about how many calls are made before it.
    calls_before: Vec<u32>,
    /// The positions of each back edge's target and of its jump, in order.
    loops: Vec<(Position, Position)>,
}

/// Whether the operator may be left out if nothing uses its value.
fn is_optional(instruction: &Instruction) -> bool {
    use MachineOp::*;
    matches!(
        instruction.op,
        Machine(
            Int(..)
                | CountLeadingZeros
                | IntCompare(..)
                | Float(_)
                | UnaryFloat(_)
                | FloatCompare(_)
                | Convert(_)
                | Select(_)
                | Load(..)
                | StackPointer
        )
    )
}

impl Intervals {
    pub fn new(program: &Program, folding: &Folding<'_>) -> Intervals {
        let mut starts = SecondaryMap::with_capacity(program.blocks.len());
        let (mut loops, mut next) = (Vec::new(), 1);
        for &label in &program.layout {
            let block = &program.blocks[label];
            starts[label] = next;
            next += block.instructions.len() as Position + 1;
            // A switch only jumps forwards.
            let targets = match &block.terminator {
                Terminator::Goto(target, _) => [Some(target), None],
                Terminator::Branch(_, then, otherwise) => [Some(then), Some(otherwise)],
                _ => continue,
            };
            let earlier = targets.into_iter().flatten().map(|&it| starts[it]).filter(|&it| it != 0);
            loops.extend(earlier.map(|header| (header, next - 1)));
        }
        loops.sort_unstable();
        let values = vec![Interval::default(); program.values.len()];
        let mut intervals =
            Intervals { values, starts, calls_before: vec![0; next as usize + 1], loops };
        intervals.find_uses(program, folding);
        intervals
    }

    /// Backwards, so that a value's first use to be met is its last, and so that what only an unused
    /// value uses is unused too.
    fn find_uses(&mut self, program: &Program, folding: &Folding<'_>) {
        let mut reached_exits = EntitySet::<ExitId>::new();
        let mut use_exit = |intervals: &mut Self, cause: CauseId, position| {
            let exit = program.causes[cause].exit;
            if reached_exits.insert(exit) {
                intervals.note_uses(folding, &program.exits[exit].arguments, position, 0);
            }
        };
        let frequencies = self.frequencies(program);
        for (&label, frequency) in program.layout.iter().zip(frequencies).rev() {
            let block = &program.blocks[label];
            let mut position = self.starts[label] + block.instructions.len() as Position;
            self.note_uses(folding, block.terminator.arguments(), position, frequency);
            if let Terminator::Deoptimize(cause) = block.terminator {
                use_exit(self, cause, position);
            }
            for instruction in block.instructions.iter().rev() {
                position -= 1;
                if self.needs_no_code(instruction) {
                    continue;
                }
                self.note_uses(folding, &instruction.arguments, position, frequency);
                instruction.cause.inspect(|&cause| use_exit(self, cause, position));
                instruction.result.inspect(|&result| self.add_weight(result, frequency));
                if let Machine(MachineOp::CallNative(_)) = instruction.op {
                    self.calls_before[position as usize + 1] = frequency;
                }
            }
        }
        let mut total = 0u32;
        for calls in &mut self.calls_before {
            total = total.saturating_add(*calls);
            *calls = total;
        }
    }

    /// For each block of the layout.
    fn frequencies(&self, program: &Program) -> Vec<u32> {
        const MAX_DEPTH: usize = 4;
        let (mut later_loops, mut open_ends) = (self.loops.iter().peekable(), Vec::new());
        let frequency = |&label: &Label| {
            let start = self.starts[label];
            open_ends.retain(|&end| end >= start);
            open_ends.extend(
                std::iter::from_fn(|| later_loops.next_if(|it| it.0 == start))
                    .last()
                    .map(|it| it.1),
            );
            if program.blocks[label].is_cold {
                0
            } else {
                ONCE << (3 * open_ends.len().min(MAX_DEPTH))
            }
        };
        program.layout.iter().map(frequency).collect()
    }

    fn note_uses(&mut self, folding: &Folding<'_>, values: &[Value], at: Position, weight: u32) {
        for &value in values {
            if let Some(instruction) = folding.folded(value) {
                self.note_uses(folding, &instruction.arguments, at, weight);
            } else {
                let end = &mut self.values[value.index()].end;
                *end = at.max(*end);
                self.add_weight(value, weight);
            }
        }
    }

    fn add_weight(&mut self, value: Value, more: u32) {
        let weight = &mut self.values[value.index()].weight;
        *weight = weight.saturating_add(more);
    }

    /// Whether the instruction is folded, or of no use.
    pub fn needs_no_code(&self, instruction: &Instruction) -> bool {
        instruction.result.is_some_and(|result| self.values[result.index()].end == 0)
            && is_optional(instruction)
    }

    /// The interval of a value that is defined at `start`. `None` if nothing uses it.
    pub fn of(&self, value: Value, start: Position) -> Option<Interval> {
        let mut interval = Some(self.values[value.index()]).filter(|it| it.end != 0)?;
        let later_loops = &self.loops[self.loops.partition_point(|it| it.0 <= start)..];
        for &(header, back_edge) in later_loops {
            if header > interval.end {
                break;
            }
            interval.end = interval.end.max(back_edge);
        }
        Some(interval)
    }

    /// About how many calls a value that lives from `start` to `end` has to outlast.
    pub fn calls_between(&self, start: Position, end: Position) -> u32 {
        self.calls_before[end as usize].saturating_sub(self.calls_before[start as usize + 1])
    }
}

//! The verifier of the block IR:
//!
//! - there are only machine operators, with arguments of the representations that they take;
//! - each jump goes to a block of the layout, and matches its parameters;
//! - each value is defined on every path to each of its uses, and earlier in the layout.

use cranelift_entity::{EntitySet, SecondaryMap};

use super::{Block, CauseId, Instruction, Label, Program, Terminator, Value};
use crate::ir::{Machine, Op, Rep, StateUse};

pub fn verify(program: &Program) -> Result<(), String> {
    let mut laid_out = EntitySet::new();
    laid_out.extend(program.layout.iter().copied());
    let mut targets =
        program.layout.iter().flat_map(|&it| program.blocks[it].terminator.successors());
    if !targets.all(|target| laid_out.contains(target)) {
        return Err("a jump goes to a block that is not in the layout".to_owned());
    }
    let dominators = Dominators::of(program);
    let mut verifier =
        Verifier { program, dominators, homes: SecondaryMap::new(), current: program.layout[0] };
    program.layout.iter().try_for_each(|&label| verifier.verify_block(label))
}

struct Verifier<'a> {
    program: &'a Program,
    dominators: Dominators,
    /// The block of each value that is defined so far.
    homes: SecondaryMap<Value, Option<Label>>,
    current: Label,
}

impl Verifier<'_> {
    fn verify_block(&mut self, label: Label) -> Result<(), String> {
        let Block { parameters, instructions, terminator, .. } = &self.program.blocks[label];
        self.current = label;
        parameters.iter().for_each(|&value| self.homes[value] = Some(label));
        for instruction in instructions {
            if !self.is_well_formed(instruction) {
                let (name, offset) = (instruction.op.name(), instruction.origin.offset.0);
                return Err(format!("{name} at bytecode offset {offset} is malformed"));
            }
            instruction.result.inspect(|&value| self.homes[value] = Some(label));
        }
        if !self.ends_well(terminator) {
            return Err("a block's terminator is malformed".to_owned());
        }
        Ok(())
    }

    fn is_well_formed(&self, Instruction { op, arguments, cause, .. }: &Instruction) -> bool {
        let row = op.row();
        matches!(op, Machine(_) | Op::Parameter(_) | Op::DeoptimizeIf(..))
            && arguments.len() >= row.fixed_count
            && arguments
                .iter()
                .enumerate()
                .all(|(index, &value)| self.passes(value, row.input(index)))
            && cause.map_or(row.state != StateUse::Eager, |cause| self.can_exit(cause))
    }

    fn ends_well(&self, terminator: &Terminator) -> bool {
        let parameters = |target: Label| &self.program.blocks[target].parameters;
        match *terminator {
            Terminator::Goto(target, ref arguments) => {
                let fits =
                    |(&value, &parameter)| self.passes(value, self.program.values[parameter].rep);
                arguments.len() == parameters(target).len()
                    && arguments.iter().zip(parameters(target)).all(fits)
            }
            Terminator::Branch(condition, then, otherwise) => {
                self.passes(condition, Rep::Bit)
                    && parameters(then).is_empty()
                    && parameters(otherwise).is_empty()
            }
            Terminator::Switch(index, ref targets) => {
                self.passes(index, Rep::Word32)
                    && targets.iter().all(|&target| parameters(target).is_empty())
            }
            Terminator::Return(value) => self.passes(value, Rep::Tagged),
            Terminator::Deoptimize(cause) => self.can_exit(cause),
            Terminator::Unreachable => true,
        }
    }

    fn can_exit(&self, cause: CauseId) -> bool {
        let exit = &self.program.exits[self.program.causes[cause].exit];
        exit.arguments.iter().all(|&value| self.is_available(value))
    }

    fn passes(&self, value: Value, rep: Rep) -> bool {
        self.is_available(value) && self.program.values[value].rep.passes_as(rep)
    }

    fn is_available(&self, value: Value) -> bool {
        self.program.values[value].constant.is_some()
            || self.homes[value].is_some_and(|home| self.dominators.dominates(home, self.current))
    }
}

/// A block *dominates* another if every path from the entry to the other passes through it.
struct Dominators {
    /// The nearest dominator of each block that can be reached. The entry has itself.
    parents: SecondaryMap<Label, Option<Label>>,
    /// In a depth-first search, when each block was left. A dominator is left later.
    times: SecondaryMap<Label, usize>,
}

impl Dominators {
    /// Cooper, Harvey and Kennedy's way: meet the predecessors' dominators until nothing changes.
    fn of(program: &Program) -> Dominators {
        let (order, predecessors) = (postorder(program), program.predecessors());
        let mut tree = Dominators { parents: SecondaryMap::new(), times: SecondaryMap::new() };
        order.iter().enumerate().for_each(|(time, &label)| tree.times[label] = time);
        tree.parents[program.layout[0]] = Some(program.layout[0]);
        loop {
            let mut has_changed = false;
            for &label in order.iter().rev().skip(1) {
                let known =
                    predecessors[label].iter().copied().filter(|&it| tree.parents[it].is_some());
                let parent = known.reduce(|a, b| tree.meet(a, b));
                has_changed |= std::mem::replace(&mut tree.parents[label], parent) != parent;
            }
            if !has_changed {
                return tree;
            }
        }
    }

    fn meet(&self, mut a: Label, mut b: Label) -> Label {
        while a != b {
            let deeper = if self.times[a] < self.times[b] { &mut a } else { &mut b };
            *deeper = self.parents[*deeper].expect("both blocks can be reached");
        }
        a
    }

    /// No path leads to a block that cannot be reached, so every block dominates it.
    fn dominates(&self, dominator: Label, block: Label) -> bool {
        self.parents[block].is_none()
            || self.parents[dominator].is_some() && self.meet(dominator, block) == dominator
    }
}

fn postorder(program: &Program) -> Vec<Label> {
    let successors = |label: Label| (label, program.blocks[label].terminator.successors());
    let (mut order, mut path) = (Vec::new(), vec![successors(program.layout[0])]);
    let mut is_seen = SecondaryMap::<Label, bool>::new();
    is_seen[program.layout[0]] = true;
    while let Some((label, waiting)) = path.last_mut() {
        match waiting.pop() {
            Some(next) if !std::mem::replace(&mut is_seen[next], true) => {
                path.push(successors(next))
            }
            Some(_) => {}
            None => {
                order.push(*label);
                path.pop();
            }
        }
    }
    order
}

#[cfg(test)]
mod tests {
    use birdstrike_base::layout::Class;
    use birdstrike_bytecode::Offset;

    use super::super::assembler::Assembler;
    use super::*;
    use crate::ir::{HeapRef, MachineOp, Origin};

    /// A branch with one arm, and then a return of a value from before the branch or from its arm.
    fn returning(from_the_arm: bool) -> Program {
        let function = HeapRef { index: 0, class: Class::Managed };
        let mut asm = Assembler::new(Origin { function, offset: Offset(0), basis: 0 }, 0);
        let entry = asm.label(false);
        asm.bind(entry);
        let mut value = asm.op(MachineOp::StackPointer, &[]);
        let condition = asm.equal(value, 0i64);
        asm.rarely_if(condition, |asm| {
            if from_the_arm {
                value = asm.op(MachineOp::StackPointer, &[]);
            }
        });
        asm.end(Terminator::Return(value));
        asm.finish()
    }

    #[test]
    fn a_value_from_one_arm_is_not_there_after_the_branch() {
        assert!(verify(&returning(false)).is_ok());
        assert!(verify(&returning(true)).is_err());
    }
}

//! Instructions that need no code or register of their own, since their user does their work too.
//!
//! ```text
//! v1 = Int64And v0, 0xfffe000000000002        test  rsi, [mask]
//! v2 = Int64Equal v1, 0                  =>   jne   exit0
//! DeoptimizeUnless v2 -> exit0
//!
//! v4 = Uint32ToWord64 v3
//! v5 = Int64ShiftLeft v4, 3              =>   mov   r8, [rdi + rbx * 8 + 16]
//! v6 = Int64Add v2, v5
//! v7 = Load[Tagged at 16] v6
//! ```

use birdstrike_optimizer::block::{Instruction, Label, Program, Terminator, Value};
use birdstrike_optimizer::ir::{Condition, Conversion, IntOp, Machine, MachineOp, Op, Width};
use cranelift_entity::EntityRef;

use super::super::constant_bits;

pub(super) struct Folding<'a> {
    program: &'a Program,
    values: Vec<Definition<'a>>,
}

#[derive(Clone, Copy, Default)]
struct Definition<'a> {
    instruction: Option<&'a Instruction>,
    block: u32,
    /// It stops at 2.
    uses: u8,
    is_folded: bool,
}

/// Whether the operator gives the very bits that it is given.
pub(super) fn is_copy(op: Op) -> bool {
    use Conversion::{BitToWord32, Uint32ToWord64};
    matches!(op, Machine(MachineOp::Convert(BitToWord32 | Uint32ToWord64)))
}

impl<'a> Folding<'a> {
    pub fn new(program: &'a Program) -> Self {
        let values = vec![Definition::default(); program.values.len()];
        let mut folding = Folding { program, values };
        for &label in &program.layout {
            let block = &program.blocks[label];
            for instruction in &block.instructions {
                folding.count_uses(&instruction.arguments);
                if let Some(result) = instruction.result {
                    let definition = &mut folding.values[result.index()];
                    (definition.instruction, definition.block) =
                        (Some(instruction), label.as_u32());
                    definition.is_folded = is_copy(instruction.op);
                }
            }
            folding.count_uses(block.terminator.arguments());
        }
        program.exits.values().for_each(|exit| folding.count_uses(&exit.arguments));
        program.layout.iter().for_each(|&label| folding.fold_in(label));
        folding
    }

    /// The instruction of a value that its users compute themselves.
    pub fn folded(&self, value: Value) -> Option<&'a Instruction> {
        let definition = &self.values[value.index()];
        definition.instruction.filter(|_| definition.is_folded)
    }

    fn count_uses(&mut self, values: &[Value]) {
        for value in values {
            let uses = &mut self.values[value.index()].uses;
            *uses = (*uses + 1).min(2);
        }
    }

    fn fold_in(&mut self, label: Label) {
        let block = &self.program.blocks[label];
        for instruction in &block.instructions {
            match (instruction.op, &instruction.arguments[..]) {
                (Op::DeoptimizeIf(..) | Machine(MachineOp::Select(_)), &[condition, ..]) => {
                    self.fold_condition(condition, label)
                }
                (Machine(MachineOp::Load(..) | MachineOp::Store(..)), &[address, ..]) => {
                    self.fold_address(address, label)
                }
                (
                    Machine(MachineOp::IntCompare(Condition::Equal | Condition::NotEqual, _)),
                    &[left, right],
                ) if self.constant(right) == Some(0) => {
                    let is_mask =
                        |it: &Instruction| matches!(it.op, Machine(MachineOp::Int(IntOp::And, _)));
                    self.fold(left, label, is_mask);
                }
                _ => {}
            }
        }
        if let Terminator::Branch(condition, ..) = block.terminator {
            self.fold_condition(condition, label);
        }
    }

    fn fold_condition(&mut self, condition: Value, user: Label) {
        self.fold(condition, user, |it| {
            matches!(it.op, Machine(MachineOp::IntCompare(..) | MachineOp::FloatCompare(_)))
        });
    }

    fn fold_address(&mut self, address: Value, user: Label) {
        let is_sum =
            |it: &Instruction| matches!(it.op, Machine(MachineOp::Int(IntOp::Add, Width::Word64)));
        let Some(sum) = self.fold(address, user, is_sum) else { return };
        let program = self.program;
        self.fold(sum.arguments[1], user, |it| {
            let count = || program.values[it.arguments[1]].constant.map(constant_bits);
            matches!(it.op, Machine(MachineOp::Int(IntOp::ShiftLeft, Width::Word64)))
                && matches!(count(), Some(0..=3))
        });
    }

    /// Folds the value's instruction if it `fits`, and if that moves it to no other block.
    fn fold(
        &mut self,
        value: Value,
        user: Label,
        fits: impl Fn(&Instruction) -> bool,
    ) -> Option<&'a Instruction> {
        let definition = &mut self.values[value.index()];
        let is_local = definition.uses == 1 && definition.block == user.as_u32();
        let instruction = definition.instruction.filter(|it| is_local && fits(it))?;
        definition.is_folded = true;
        Some(instruction)
    }

    fn constant(&self, value: Value) -> Option<i64> {
        self.program.values[value].constant.map(constant_bits)
    }
}

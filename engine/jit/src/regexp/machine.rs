//! The state of a match, as variables of the block IR, and the jumps that carry it along.

use birdstrike_optimizer::block::{Assembler, Label, Operand, Terminator, Value};
use birdstrike_optimizer::ir::{Condition, Conversion, IntOp, Memory, Regions, Rep};
use birdstrike_regexp::program::Register;

#[derive(Clone, Copy)]
pub(super) enum Variable {
    Position,
    /// Where the run that is being read began, or how far it may give back.
    Mark,
    /// Of the stack.
    Top,
    Work,
}

pub(super) const VARIABLE_NAMES: [&str; 4] = ["position", "mark", "top", "work"];
const REPS: [Rep; 4] = [Rep::Word32, Rep::Word32, Rep::Word64, Rep::Word64];

/// The values that the code starts with, and never changes.
#[derive(Clone, Copy)]
pub(super) struct Given {
    pub frame: Value,
    pub registers: Value,
    pub text: Value,
    pub length: Value,
    pub tables: Value,
}

/// Only the latest value of a variable may be used, and a condition on one must be tested at once.
pub(super) struct Machine {
    pub asm: Assembler,
    pub given: Given,
    pub values: [Value; 4],
    /// Whether the current block goes on.
    pub is_open: bool,
}

impl Machine {
    pub fn get(&self, variable: Variable) -> Value {
        self.values[variable as usize]
    }

    /// The value must be the result of the latest instruction.
    pub fn set(&mut self, variable: Variable, value: Value) {
        self.asm.program.variables.push((value, variable as u8));
        self.values[variable as usize] = value;
    }

    pub fn add(&mut self, variable: Variable, amount: impl Operand) {
        let sum = self.asm.int(IntOp::Add, self.get(variable), amount);
        self.set(variable, sum);
    }

    pub fn mark_position(&mut self) {
        let copy = self.asm.int(IntOp::Add, self.get(Variable::Position), 0i64);
        self.set(Variable::Mark, copy);
    }

    /// Counts the units from `start` to the position as work.
    pub fn spend_since(&mut self, start: Value) {
        let count = self.asm.int(IntOp::Subtract, self.get(Variable::Position), start);
        let count = self.asm.convert(Conversion::Uint32ToWord64, count);
        self.add(Variable::Work, count);
    }

    /// A block that has the variables as its parameters.
    pub fn label(&mut self, is_cold: bool) -> Label {
        let label = self.asm.label(is_cold);
        for (variable, rep) in (0..).zip(REPS) {
            let parameter = self.asm.parameter(label, rep);
            self.asm.program.variables.push((parameter, variable));
        }
        label
    }

    /// The current block runs into it, if it goes on.
    pub fn bind(&mut self, label: Label) {
        if self.is_open {
            self.goto(label);
        }
        self.asm.bind(label);
        self.values.copy_from_slice(&self.asm.program.blocks[label].parameters);
        self.is_open = true;
    }

    /// A new label, for a loop that starts here.
    pub fn here(&mut self) -> Label {
        let label = self.label(false);
        self.bind(label);
        label
    }

    pub fn goto(&mut self, target: Label) {
        self.asm.goto(target, &self.values);
        self.is_open = false;
    }

    pub fn goto_if(&mut self, condition: Value, expected: bool, target: Label) {
        let [edge, next] = [(); 2].map(|()| self.asm.inner_label(false));
        let [then, otherwise] = if expected { [edge, next] } else { [next, edge] };
        self.asm.end(Terminator::Branch(condition, then, otherwise));
        self.asm.bind(edge);
        self.asm.goto(target, &self.values);
        self.asm.bind(next);
    }

    pub fn goto_unless(
        &mut self,
        left: Value,
        holds: Condition,
        right: impl Operand,
        target: Label,
    ) {
        let condition = self.asm.compare(holds, left, right);
        self.goto_if(condition, false, target);
    }

    /// No pass looks at this code, so its loads and stores need no region.
    pub fn load(&mut self, memory: Memory, address: Value, offset: usize) -> Value {
        self.asm.load(memory, address, offset as u32, Regions::ALL)
    }

    pub fn store(&mut self, memory: Memory, address: Value, offset: usize, value: Value) {
        self.asm.store(memory, address, offset as u32, Regions::ALL, value);
    }

    pub fn register(&mut self, register: Register) -> Value {
        self.load(Memory::Word32, self.given.registers, 4 * register as usize)
    }

    /// With no way back to its old value.
    pub fn overwrite(&mut self, register: Register, value: Value) {
        self.store(Memory::Word32, self.given.registers, 4 * register as usize, value);
    }
}

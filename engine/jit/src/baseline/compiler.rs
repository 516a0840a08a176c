//! The pieces that fast paths are made of: registers, guards, and ways out of the code.

use birdstrike_base::options::Options;
use birdstrike_bytecode::{Offset, Operand, Register};
use birdstrike_optimizer::block::{
    self, Assembler, Cause, CauseId, CheckedArithmetic, ExitId, Label, Terminator, Value,
};
use birdstrike_optimizer::ir::{
    Condition, MachineOp, Memory, NativeCall, Reason, Regions, TypeTest,
};
use birdstrike_runtime::{FunctionInfo, Vm};
use smallvec::SmallVec;

use super::Embedded;
use crate::codegen::address_of;

pub(super) struct Compiler<'a> {
    pub asm: Assembler,
    pub vm: &'a mut Vm,
    pub function: &'a FunctionInfo,
    /// The address of the frame's registers: the only value that outlives an instruction.
    pub registers: Value,
    /// The block of each instruction at which the code can start.
    pub labels: Vec<Option<Label>>,
    /// It hands nothing over, since all is in the frame.
    pub exit: ExitId,
    /// What leaves the current instruction to the runtime, once something has needed that.
    pub way_out: Option<CauseId>,
    /// Where a failing guard goes, if the instruction has another fast path.
    pub fallback: Option<Label>,
    pub embedded: Embedded,
}

/// One way to run an instruction. It ends its last block.
pub(super) type FastPath<'p, 'a> = &'p dyn Fn(&mut Compiler<'a>);

impl CheckedArithmetic for Compiler<'_> {
    fn assembler(&mut self) -> &mut Assembler {
        &mut self.asm
    }

    fn options(&self) -> &Options {
        &self.vm.options
    }

    /// The runtime need not know the reason.
    fn way_out(&mut self, reason: Reason) -> CauseId {
        let cause = Cause { exit: self.exit, reason, origin: self.asm.origin };
        *self.way_out.get_or_insert_with(|| self.asm.program.causes.push(cause))
    }
}

impl<'a> Compiler<'a> {
    /// Of the instruction that is being compiled.
    pub fn offset(&self) -> Offset {
        self.asm.origin.offset
    }

    pub fn address<T>(&mut self, place: *const T) -> Value {
        self.asm.address(address_of(place))
    }

    /// No pass looks at baseline code, so its loads and stores need no region.
    pub fn load(&mut self, memory: Memory, address: Value, offset: u32) -> Value {
        self.asm.load(memory, address, offset, Regions::ALL)
    }

    pub fn store(&mut self, memory: Memory, address: Value, offset: u32, value: Value) {
        self.asm.store(memory, address, offset, Regions::ALL, value);
    }

    pub fn get(&mut self, register: Register) -> Value {
        self.load(Memory::Tagged, self.registers, register_offset(register))
    }

    pub fn set(&mut self, register: Register, value: Value) {
        self.store(Memory::Word64, self.registers, register_offset(register), value);
    }

    pub fn operand(&mut self, operand: Operand) -> Value {
        match operand {
            Operand::Register(register) => self.get(register),
            Operand::Int(int) => self.asm.word(birdstrike_runtime::Value::int(int.into()).bits()),
        }
    }

    /// NaN is left to the runtime, which has only one.
    pub fn box_number(&mut self, number: Value) -> Value {
        let is_ordered = self.asm.float_compare(Condition::LessOrEqual, number, number);
        self.guard(is_ordered);
        self.asm.box_number(number)
    }

    /// Guards that the operand is a number, and gives it as a double.
    pub fn unbox_number(&mut self, operand: Operand) -> Value {
        let value = match operand {
            Operand::Int(int) => return self.asm.double(int.into()),
            Operand::Register(register) => self.get(register),
        };
        self.guard_type(TypeTest::Number, value);
        self.asm.unbox_number(value)
    }

    pub fn label(&self, offset: Offset) -> Label {
        self.labels[offset.index()].expect("jumps and slow paths lead to labels")
    }

    pub fn next_label(&self) -> Label {
        self.label(Offset(self.offset().0 + 1))
    }

    /// Ends the instruction.
    pub fn finish(&mut self) {
        self.asm.goto(self.next_label(), &[]);
    }

    pub fn finish_with(&mut self, dst: Register, value: Value) {
        self.set(dst, value);
        self.finish();
    }

    /// Leaves the instruction to the runtime.
    pub fn decline(&mut self) {
        let stop = self.asm.word(self.offset().0.into());
        self.asm.end(Terminator::Return(stop));
    }

    /// Goes on if the condition holds. The fast path must have had no effect yet.
    pub fn guard(&mut self, condition: Value) {
        match self.fallback {
            Some(fallback) => self.asm.goto_if(condition, false, fallback),
            None => self.leave_if(condition, false, Reason::Unreached),
        }
    }

    pub fn guard_that(&mut self, left: Value, condition: Condition, right: impl block::Operand) {
        let holds = self.asm.compare(condition, left, right);
        self.guard(holds);
    }

    pub fn guard_type(&mut self, test: TypeTest, value: Value) {
        let holds = self.asm.test(test, value);
        self.guard(holds);
    }

    pub fn guard_bits(&mut self, value: Value, mask: u64) {
        let has_any = self.asm.has_bits(value, mask, true);
        self.guard(has_any);
    }

    /// Tries, in turn, those of the fast paths that are wanted, and then the runtime.
    pub fn first_of(&mut self, paths: &[(bool, FastPath<'_, 'a>)]) {
        let mut wanted = paths.iter().filter(|path| path.0).peekable();
        if wanted.peek().is_none() {
            return self.decline();
        }
        while let Some((_, path)) = wanted.next() {
            match wanted.peek() {
                Some(_) => self.attempt(path),
                None => path(self),
            }
        }
    }

    /// Emits a fast path, and goes on where its guards fail.
    pub fn attempt(&mut self, path: impl FnOnce(&mut Self)) {
        let fallback = self.asm.label(false);
        let outer = self.fallback.replace(fallback);
        path(self);
        self.fallback = outer;
        self.asm.bind(fallback);
    }

    /// Calls one of the runtime's fast paths, and guards that it has not declined.
    pub fn call_fast_path(&mut self, function: *const (), arguments: &[Value]) -> Value {
        let mut inputs = SmallVec::<[_; 5]>::from_slice(arguments);
        inputs.insert(0, self.address(function));
        let result = self.asm.op(MachineOp::CallNative(NativeCall::PLAIN), &inputs);
        self.guard_that(result, Condition::NotEqual, 0i64);
        result
    }
}

pub(super) fn register_offset(register: Register) -> u32 {
    u32::from(register.0) * size_of::<birdstrike_runtime::Value>() as u32
}

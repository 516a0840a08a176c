//! The pass over a function's instructions, and those that jump or call.

use std::mem::offset_of;

use birdstrike_base::layout::Class;
use birdstrike_base::tags;
use birdstrike_bytecode::{CallSlot, Instruction, Offset, Register, RegisterList};
use birdstrike_optimizer::block::{Assembler, Cause, Exit, Program, Terminator, Value};
use birdstrike_optimizer::ir::{
    Condition, Conversion, Field, HeapRef, IntOp, MachineOp, Memory, NativeCall, Origin, Reason,
    Rep, TypeTest,
};
use birdstrike_runtime::{CallFeedback, FunctionInfo, Vm};

use super::Embedded;
use super::compiler::{Compiler, register_offset};

/// Gives the resolved program of a [`BaselineEntry`](birdstrike_runtime::BaselineEntry), and the cells
/// that it uses.
pub(super) fn compile_function(vm: &mut Vm, function: &FunctionInfo) -> (Program, Embedded) {
    // Only the offset of an origin matters here.
    let itself = HeapRef { index: 0, class: Class::Managed };
    let origin = Origin { function: itself, offset: Offset(0), basis: 0 };
    let mut asm = Assembler::new(origin, 16 * function.code.instructions.len());
    let entry = asm.label(false);
    asm.bind(entry);
    let [_, registers, start] = [(); 3].map(|()| asm.parameter(entry, Rep::Word64));
    let labels = find_starts(function).into_iter();
    let mut compiler = Compiler {
        labels: labels.map(|is_start| is_start.then(|| asm.label(false))).collect(),
        exit: asm.program.exits.push(Exit { arguments: Vec::new(), state: Default::default() }),
        asm,
        vm,
        function,
        registers,
        way_out: None,
        fallback: None,
        embedded: Embedded::default(),
    };
    compiler.go_to_start(start);
    let mut is_open = false;
    for (index, &instruction) in function.code.instructions.iter().enumerate() {
        (compiler.asm.origin.offset, compiler.way_out) = (Offset(index as u32), None);
        if let Some(label) = compiler.labels[index] {
            if is_open {
                compiler.asm.goto(label, &[]);
            }
            compiler.asm.bind(label);
        }
        compiler.emit(instruction);
        is_open = is_straight(instruction);
    }
    (compiler.asm.finish(), compiler.embedded)
}

/// Whether the instruction neither jumps nor has a slow path, and so leaves its block open.
fn is_straight(instruction: Instruction) -> bool {
    use Instruction::*;
    matches!(
        instruction,
        Move { .. }
            | LoadInt { .. }
            | LoadConstant { .. }
            | LoadUndefined { .. }
            | LoadNull { .. }
            | LoadBoolean { .. }
            | LoadHole { .. }
            | LoadContext { .. }
            | StoreContext { .. }
            | LoadInternal { .. }
            | StoreInternal { .. }
    )
}

/// For each instruction, whether a jump or the runtime may go on at it.
fn find_starts(function: &FunctionInfo) -> Vec<bool> {
    let code = &function.code;
    let ends_block = code.instructions.iter().map(|&instruction| !is_straight(instruction));
    let mut starts: Vec<_> = [true].into_iter().chain(ends_block).collect();
    starts.pop();
    let handlers = code.handlers.iter().map(|handler| handler.target);
    for target in code.instructions.iter().filter_map(Instruction::jump_target).chain(handlers) {
        starts[target.index()] = true;
    }
    starts
}

impl Compiler<'_> {
    fn go_to_start(&mut self, start: Value) {
        let (is_first, nowhere) = (self.asm.equal(start, 0i64), self.asm.label(true));
        self.asm.goto_if(is_first, true, self.label(Offset(0)));
        let index = self.asm.convert(Conversion::Word64ToWord32, start);
        let targets = self.labels.iter().map(|label| label.unwrap_or(nowhere)).collect();
        self.asm.end(Terminator::Switch(index, targets));
        self.asm.bind(nowhere);
        self.asm.end(Terminator::Unreachable);
    }

    fn emit(&mut self, instruction: Instruction) {
        use Instruction::*;
        match instruction {
            Move { dst, src } => {
                let value = self.get(src);
                self.set(dst, value);
            }
            LoadInt { dst, value } => {
                self.set_bits(dst, birdstrike_runtime::Value::int(value).bits())
            }
            LoadConstant { dst, constant } => {
                self.set_bits(dst, self.function.constants[constant.index()].bits())
            }
            LoadUndefined { dst } => self.set_bits(dst, tags::UNDEFINED),
            LoadNull { dst } => self.set_bits(dst, tags::NULL),
            LoadBoolean { dst, value } => {
                self.set_bits(dst, if value { tags::TRUE } else { tags::FALSE })
            }
            LoadHole { dst } => self.set_bits(dst, tags::HOLE),
            ThrowIfHole { src, .. } => {
                let value = self.get(src);
                self.guard_type(TypeTest::NotHole, value);
                self.finish();
            }
            CoerceThis => {
                let this = self.get(Register::THIS);
                self.guard_type(TypeTest::Cell, this);
                let is_object = self.asm.test_cell(TypeTest::Object, this);
                self.guard(is_object);
                self.finish();
            }
            LoadContext { dst, context, depth, index }
            | LoadInternal { dst, context, depth, index } => {
                let (context, offset) = self.context_slot(context, depth, index);
                let value = self.load(Memory::Tagged, context, offset);
                self.set(dst, value);
            }
            StoreContext { context, src, depth, index } => {
                let (context, offset) = self.context_slot(context, depth, index);
                self.store_in_cell([context; 2], offset, src);
            }
            StoreInternal { context, src, index } => {
                let (context, offset) = self.context_slot(context, 0, index);
                self.store_in_cell([context; 2], offset, src);
            }
            LoadGlobal { dst, slot, .. } => self.load_global(dst, slot),
            StoreGlobal { src, slot } => self.store_global(src, slot),
            GetProperty { dst, object, slot } => self.get_property(dst, object, slot),
            SetProperty { object, src, slot } => self.set_property(object, src, slot),
            GetElement { dst, object, key, slot } => self.get_element(dst, object, key, slot),
            SetElement { object, key, src, slot } => self.set_element(object, key, src, slot),
            Binary { op, dst, lhs, rhs, slot } => self.binary(op, dst, lhs, rhs, slot),
            Unary { op, dst, src, slot } => self.unary(op, dst, src, slot),
            Compare { op, dst, lhs, rhs, slot } => {
                self.compare(op, lhs, rhs, slot, |it, holds| it.finish_with_bit(dst, holds, true))
            }
            JumpIfCompare { op, lhs, rhs, slot, target } => {
                self.compare(op, lhs, rhs, slot, |it, holds| it.jump_if(holds, true, target))
            }
            JumpUnlessCompare { op, lhs, rhs, slot, target } => {
                self.compare(op, lhs, rhs, slot, |it, holds| it.jump_if(holds, false, target))
            }
            Test { predicate, dst, src, expected } => {
                let answer = self.test(predicate, src);
                self.finish_with_bit(dst, answer, expected);
            }
            JumpIfTest { predicate, src, expected, target } => {
                let answer = self.test(predicate, src);
                self.jump_if(answer, expected, target);
            }
            Call { dst, callee, arguments, slot } => {
                self.call_settled(dst, callee, None, arguments, slot)
            }
            CallMethod { dst, callee, this, arguments, slot } => {
                self.call_settled(dst, callee, Some(this), arguments, slot)
            }
            Jump { target } => self.asm.goto(self.label(target), &[]),
            JumpLoop { header } => self.back_edge(header),
            _ => self.decline(),
        }
    }

    fn set_bits(&mut self, dst: Register, bits: u64) {
        let value = self.asm.word(bits);
        self.set(dst, value);
    }

    fn finish_with_bit(&mut self, dst: Register, answer: Value, expected: bool) {
        let holds = if expected { answer } else { self.asm.int(IntOp::Xor, answer, 1i64) };
        let value = self.asm.box_bit(holds);
        self.finish_with(dst, value);
    }

    fn jump_if(&mut self, answer: Value, expected: bool, target: Offset) {
        let (target, next) = (self.label(target), self.next_label());
        let (then, otherwise) = if expected { (target, next) } else { (next, target) };
        self.asm.end(Terminator::Branch(answer, then, otherwise));
    }

    fn vm_address(&mut self) -> Value {
        let vm = &raw mut *self.vm;
        self.address(vm)
    }

    /// Counts the step and spends the budget, unless either has more to do than that.
    fn back_edge(&mut self, header: Offset) {
        let (vm, budget_address) = (self.vm_address(), self.address(self.function.budget.as_ptr()));
        let steps = self.load(Memory::Word64, vm, offset_of!(Vm, steps) as u32);
        let steps = self.asm.int(IntOp::Add, steps, 1i64);
        let polled_step = self.load(Memory::Word64, vm, offset_of!(Vm, next_polled_step) as u32);
        self.guard_that(steps, Condition::UnsignedLess, polled_step);
        let limit = self.load(Memory::Word64, vm, offset_of!(Vm, heap.poll_limit) as u32);
        let stack = self.asm.op(MachineOp::StackPointer, &[]);
        self.guard_that(limit, Condition::UnsignedLessOrEqual, stack);
        let (budget, zero) = (self.load(Memory::Word32, budget_address, 0), self.asm.int32(0));
        self.guard_that(zero, Condition::Less, budget);
        let budget = self.asm.int(IntOp::Subtract, budget, 1i64);
        self.store(Memory::Word32, budget_address, 0, budget);
        self.store(Memory::Word64, vm, offset_of!(Vm, steps) as u32, steps);
        self.asm.goto(self.label(header), &[]);
    }

    fn call_settled(
        &mut self,
        dst: Register,
        callee: Register,
        this: Option<Register>,
        arguments: RegisterList,
        slot: CallSlot,
    ) {
        let feedback = self.address(&self.function.feedback.calls[slot.index()]);
        let settled = self.load(Memory::Tagged, feedback, offset_of!(CallFeedback, settled) as u32);
        let callee = self.get(callee);
        self.guard_that(callee, Condition::Equal, settled);
        let count = self.load(Memory::Word32, feedback, offset_of!(CallFeedback, count) as u32);
        let count = self.asm.int(IntOp::Add, count, 1i64);
        self.store(Memory::Word32, feedback, offset_of!(CallFeedback, count) as u32, count);
        let (vm, offset) = (self.vm_address(), self.asm.int32(self.offset().0.into()));
        self.store(Memory::Word32, vm, offset_of!(Vm, stack.offset) as u32, offset);

        let (shared, undefined) =
            (self.asm.load_field(callee, Field::SHARED), self.asm.word(tags::UNDEFINED));
        let this = this.map_or(undefined, |this| self.get(this));
        let count = self.asm.word(arguments.count.into());
        let first = u64::from(register_offset(arguments.first));
        let first = self.asm.int(IntOp::Add, self.registers, first);
        let inputs = [shared, callee, this, undefined, count, first];
        let result = self.asm.op(MachineOp::CallNative(NativeCall::ENTRY), &inputs);
        let threw = Cause { exit: self.exit, reason: Reason::AfterCall, origin: self.asm.origin };
        let (threw, has_thrown) =
            (self.asm.program.causes.push(threw), self.asm.equal(result, tags::EXCEPTION));
        self.asm.deoptimize_if(has_thrown, true, threw);
        self.finish_with(dst, result);
    }
}

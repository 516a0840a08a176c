//! The pass over a function's instructions, and those that jump or call.

use std::mem::offset_of;

use birdstrike_base::layout::{Class, MANAGED_VALUE, object};
use birdstrike_base::tags;
use birdstrike_bytecode::{CallSlot, Instruction, Offset, Register, RegisterList};
use birdstrike_runtime::{CallFeedback, Frame, FunctionInfo, Vm};
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I32, I64};
use cranelift_codegen::ir::{AbiParam, InstBuilder, JumpTableData, TrapCode, Value};
use cranelift_frontend::FunctionBuilder;

use super::Embedded;
use super::assembler::{Assembler, register_offset};

/// Writes a [`BaselineEntry`](birdstrike_runtime::BaselineEntry), and gives the cells that it uses.
pub(super) fn emit_function(
    builder: &mut FunctionBuilder<'_>,
    vm: &mut Vm,
    function: &FunctionInfo,
) -> Embedded {
    builder.func.signature.params.extend([I64, I64, I32].map(AbiParam::new));
    builder.func.signature.returns.push(AbiParam::new(I32));
    let (entry, exit) = (builder.create_block(), builder.create_block());
    builder.append_block_params_for_function_params(entry);
    builder.switch_to_block(entry);
    let &[_, registers, start] = builder.block_params(entry) else {
        unreachable!("the signature has three")
    };
    let labels = find_starts(function).into_iter();
    let mut assembler = Assembler {
        labels: labels.map(|is_start| is_start.then(|| builder.create_block())).collect(),
        builder,
        vm,
        function,
        registers,
        exit,
        offset: Offset(0),
        fallback: None,
        signatures: Default::default(),
        embedded: Embedded::default(),
    };
    assembler.go_to_start(start);
    let mut is_open = false;
    for (index, &instruction) in function.code.instructions.iter().enumerate() {
        assembler.offset = Offset(index as u32);
        if let Some(label) = assembler.labels[index] {
            if is_open {
                assembler.jump(label);
            }
            assembler.builder.switch_to_block(label);
        }
        assembler.emit(instruction);
        is_open = is_straight(instruction);
    }
    let stop = assembler.builder.append_block_param(exit, I32);
    assembler.builder.switch_to_block(exit);
    assembler.builder.ins().return_(&[stop]);
    assembler.embedded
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

impl Assembler<'_, '_> {
    fn go_to_start(&mut self, start: Value) {
        let (resume, nowhere) = (self.builder.create_block(), self.builder.create_block());
        let first = self.label(Offset(0));
        self.builder.ins().brif(start, resume, &[], first, &[]);
        self.builder.switch_to_block(resume);
        let mut edge = |block| self.builder.func.dfg.block_call(block, &[]);
        let edges: Vec<_> =
            self.labels.iter().map(|label| edge(label.unwrap_or(nowhere))).collect();
        let table = JumpTableData::new(edge(nowhere), &edges);
        let table = self.builder.create_jump_table(table);
        self.builder.ins().br_table(start, table);
        self.builder.switch_to_block(nowhere);
        self.builder.ins().trap(TrapCode::unwrap_user(1));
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
                self.guard_that(value, IntCC::NotEqual, tags::HOLE);
                self.finish();
            }
            CoerceThis => {
                let this = self.get(Register::THIS);
                let class = self.class(this);
                let first = Class::FIRST_OBJECT as u64;
                self.guard_that(class, IntCC::UnsignedGreaterThanOrEqual, first);
                self.finish();
            }
            LoadContext { dst, context, depth, index }
            | LoadInternal { dst, context, depth, index } => {
                let (context, offset) = self.context_slot(context, depth, index);
                let value = self.load(I64, context, offset);
                self.set(dst, value);
            }
            StoreContext { context, src, depth, index } => {
                let (context, offset) = self.context_slot(context, depth, index);
                self.store_in_cell(context, offset, src);
            }
            StoreInternal { context, src, index } => {
                let (context, offset) = self.context_slot(context, 0, index);
                self.store_in_cell(context, offset, src);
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
                self.compare(op, lhs, rhs, slot, |it, holds| it.give_whether(dst, holds, true))
            }
            JumpIfCompare { op, lhs, rhs, slot, target } => {
                self.compare(op, lhs, rhs, slot, |it, holds| it.jump_if(holds, true, target))
            }
            JumpUnlessCompare { op, lhs, rhs, slot, target } => {
                self.compare(op, lhs, rhs, slot, |it, holds| it.jump_if(holds, false, target))
            }
            Test { predicate, dst, src, expected } => {
                let answer = self.test(predicate, src);
                self.give_whether(dst, answer, expected);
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
            Jump { target } => self.jump(self.label(target)),
            JumpLoop { header } => self.back_edge(header),
            _ => self.decline(),
        }
    }

    fn set_bits(&mut self, dst: Register, bits: u64) {
        let value = self.word(bits);
        self.set(dst, value);
    }

    fn give_whether(&mut self, dst: Register, answer: Value, expected: bool) {
        let holds = if expected { answer } else { self.is(answer, IntCC::Equal, 0) };
        let value = self.box_boolean(holds);
        self.give(dst, value);
    }

    fn jump_if(&mut self, answer: Value, expected: bool, target: Offset) {
        let (target, next) = (self.label(target), self.next_label());
        let (then, otherwise) = if expected { (target, next) } else { (next, target) };
        self.builder.ins().brif(answer, then, &[], otherwise, &[]);
    }

    /// Counts the step and spends the budget, unless either has more to do than that.
    fn back_edge(&mut self, header: Offset) {
        let (vm, budget_address) = (self.vm_address(), self.address(self.function.budget.as_ptr()));
        let steps = self.load(I64, vm, offset_of!(Vm, steps) as u32);
        let steps = self.builder.ins().iadd_imm_s(steps, 1);
        let polled_step = self.load(I64, vm, offset_of!(Vm, next_polled_step) as u32);
        let is_early = self.builder.ins().icmp(IntCC::UnsignedLessThan, steps, polled_step);
        self.guard(is_early);
        let limit = self.load(I64, vm, offset_of!(Vm, heap.poll_limit) as u32);
        let stack = self.builder.ins().get_stack_pointer(I64);
        let is_above = self.builder.ins().icmp(IntCC::UnsignedGreaterThanOrEqual, stack, limit);
        self.guard(is_above);
        let budget = self.load(I32, budget_address, 0);
        self.guard_that(budget, IntCC::SignedGreaterThan, 0);
        let budget = self.builder.ins().iadd_imm_s(budget, -1);
        self.store(budget_address, 0, budget);
        self.store(vm, offset_of!(Vm, steps) as u32, steps);
        self.jump(self.label(header));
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
        let settled = self.load(I64, feedback, offset_of!(CallFeedback, settled) as u32);
        let callee = self.get(callee);
        let is_settled = self.builder.ins().icmp(IntCC::Equal, callee, settled);
        self.guard(is_settled);
        let count = self.load(I32, feedback, offset_of!(CallFeedback, count) as u32);
        let count = self.builder.ins().iadd_imm_s(count, 1);
        self.store(feedback, offset_of!(CallFeedback, count) as u32, count);
        let (vm, offset) = (self.vm_address(), self.int(self.offset.0));
        self.store(vm, offset_of!(Vm, stack.offset) as u32, offset);

        let shared = self.load(I64, callee, object::SHARED);
        let entry = self.load(I64, shared, MANAGED_VALUE);
        let undefined = self.word(tags::UNDEFINED);
        let this = this.map_or(undefined, |this| self.get(this));
        let count = self.word(arguments.count.into());
        let first = i64::from(register_offset(arguments.first));
        let first = self.builder.ins().iadd_imm_s(self.registers, first);
        let result = self.call(entry, &[vm, callee, this, undefined, count, first]);
        const { assert!(tags::EXCEPTION == 0) };
        self.leave_unless(result, self.offset.0 | Frame::THREW);
        self.give(dst, result);
    }
}

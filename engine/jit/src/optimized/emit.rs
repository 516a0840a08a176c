//! From the block IR to Cranelift's, nearly one for one.

use birdstrike_base::layout::{GRANULE, MANAGED_VALUE};
use birdstrike_base::tags;
use birdstrike_bytecode::Offset;
use birdstrike_optimizer::block::{self, CauseId, ExitId, Instruction, Label, Program, Terminator};
use birdstrike_optimizer::ir::{
    Constant, External, Helper, IntOp, Machine, MachineOp, Op, Parameter, Rep,
};
use birdstrike_runtime::heap::{Allocator, Gc};
use birdstrike_runtime::{Site, Vm};
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::immediates::Ieee64;
use cranelift_codegen::ir::types::{F64, I8, I32, I64};
use cranelift_codegen::ir::{
    Block, BlockArg, InstBuilder, SigRef, StackSlot, StackSlotData, StackSlotKind, TrapCode, Type,
    Value,
};
use cranelift_entity::{EntitySet, SecondaryMap};
use cranelift_frontend::FunctionBuilder;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::select::{MEMORY, compute, load, negation, store};
use super::{OptimizedCode, entries, helpers};
use crate::backend::Backend;
use crate::compiler::address_of;

/// Where a missing argument is loaded from.
static UNDEFINED: u64 = tags::UNDEFINED;

struct Emitter<'a, 'b> {
    builder: &'a mut FunctionBuilder<'b>,
    vm: &'a mut Vm,
    backend: &'a Backend,
    program: &'a Program,
    code: Gc<OptimizedCode>,
    /// Those of an `Entry`.
    parameters: Vec<Value>,
    values: SecondaryMap<block::Value, Option<Value>>,
    blocks: SecondaryMap<Label, Option<Block>>,
    /// Of each block in the layout.
    positions: SecondaryMap<Label, usize>,
    /// The block of each exit, and the one cause that leads there if there are no others.
    exits: SecondaryMap<ExitId, (Option<Block>, Option<CauseId>)>,
    /// Cranelift works out the convention of each signature that it is given, equal or not.
    signatures: FxHashMap<(SmallVec<[Type; 8]>, Option<Type>), SigRef>,
    /// Holds the arguments of one call, or the values of one exit.
    scratch: StackSlot,
    /// Holds the cause on the way to the deoptimizer.
    cause: StackSlot,
}

/// Writes the body of an [`Entry`](birdstrike_runtime::Entry).
pub(super) fn emit(
    builder: &mut FunctionBuilder<'_>,
    vm: &mut Vm,
    backend: &Backend,
    program: &Program,
    code: Gc<OptimizedCode>,
) {
    let entry = builder.create_block();
    builder.append_block_params_for_function_params(entry);
    let parameters = builder.block_params(entry).to_vec();
    let [scratch, cause] = [0, 8].map(|size| {
        builder.create_sized_stack_slot(StackSlotData::new(StackSlotKind::ExplicitSlot, size, 3))
    });
    let (values, mut blocks, mut exits) =
        (SecondaryMap::new(), SecondaryMap::new(), SecondaryMap::new());
    let mut has_cause = EntitySet::new();
    for (id, cause) in &program.causes {
        exits[cause.exit] = (None, has_cause.insert(cause.exit).then_some(id));
    }
    blocks[program.layout[0]] = Some(entry);
    let mut positions = SecondaryMap::new();
    program.layout.iter().enumerate().for_each(|(position, &label)| positions[label] = position);
    let mut emitter = Emitter {
        builder,
        vm,
        backend,
        program,
        code,
        parameters,
        values,
        blocks,
        positions,
        exits,
        signatures: FxHashMap::default(),
        scratch,
        cause,
    };
    program.layout.iter().for_each(|&label| emitter.emit_block(label));
    emitter.emit_exits();
}

fn type_of(rep: Rep) -> Type {
    match rep {
        Rep::Bit => I8,
        Rep::Word32 => I32,
        Rep::Float64 => F64,
        Rep::Word64 | Rep::Tagged | Rep::None => I64,
    }
}

impl Emitter<'_, '_> {
    fn new_block(&mut self, is_cold: bool) -> Block {
        let block = self.builder.create_block();
        if is_cold {
            self.builder.set_cold_block(block);
        }
        block
    }

    fn block(&mut self, label: Label) -> Block {
        self.blocks[label].unwrap_or_else(|| {
            let block = self.new_block(self.program.blocks[label].is_cold);
            for &parameter in &self.program.blocks[label].parameters {
                self.values[parameter] = Some(
                    self.builder
                        .append_block_param(block, type_of(self.program.values[parameter].rep)),
                );
            }
            *self.blocks[label].insert(block)
        })
    }

    fn word(&mut self, bits: i64) -> Value {
        self.builder.ins().iconst(I64, bits)
    }

    fn vm_address(&mut self) -> Value {
        let address = address_of(&raw mut *self.vm);
        self.word(address)
    }

    fn value(&mut self, value: block::Value) -> Value {
        let bits = match self.program.values[value].constant {
            None => return self.values[value].expect("values are defined before they are used"),
            Some(Machine(MachineOp::FloatConstant(bits))) => {
                return self.builder.ins().f64const(Ieee64::with_bits(bits));
            }
            Some(Machine(MachineOp::IntConstant(width, bits))) => {
                let int = type_of(width.rep());
                return self
                    .builder
                    .ins()
                    .iconst(int, bits & (u64::MAX >> (64 - int.bits())) as i64);
            }
            Some(Op::Constant(constant)) => self.code.references.value(constant).bits() as i64,
            Some(Machine(MachineOp::External(external))) => self.external(external),
            Some(other) => unreachable!("{other:?} is no machine constant"),
        };
        self.word(bits)
    }

    fn external(&mut self, external: External) -> i64 {
        match external {
            External::Steps => address_of(&raw mut self.vm.steps),
            External::NextPolledStep => address_of(&raw mut self.vm.next_polled_step),
            External::PollLimit => address_of(&raw mut self.vm.heap.poll_limit),
            External::PrototypeTable => address_of(&raw mut self.vm.shapes.prototype_table),
            External::ProbeTable => self.vm.megamorphic_cache.probe_table() as i64,
            External::UnitStrings => address_of(&raw mut self.vm.unit_strings),
            External::ValidityMask => address_of(self.code.validity_mask.as_ptr()),
            External::DeoptCountdown => address_of(self.code.deoptimizer.countdown.as_ptr()),
            External::NotCallable => address_of(&entries::NOT_CALLABLE),
        }
    }

    fn emit_block(&mut self, label: Label) {
        let (block, source) = (self.block(label), &self.program.blocks[label]);
        self.builder.switch_to_block(block);
        for instruction in &source.instructions {
            let arguments: SmallVec<[_; 8]> =
                instruction.arguments.iter().map(|&argument| self.value(argument)).collect();
            let result = self.emit_instruction(instruction, &arguments, source.is_cold);
            instruction.result.inspect(|&value| self.values[value] = result);
        }
        match &source.terminator {
            Terminator::Goto(target, arguments) => {
                let (target, arguments): (_, Vec<BlockArg>) = (
                    self.block(*target),
                    arguments.iter().map(|&argument| self.value(argument).into()).collect(),
                );
                self.builder.ins().jump(target, &arguments)
            }
            &Terminator::Branch(condition, then, otherwise) => {
                let rank =
                    |label: Label| (self.program.blocks[label].leaves_loop, self.positions[label]);
                let prefers_then =
                    rank(then) < rank(otherwise) && !self.program.blocks[otherwise].is_cold;
                let (condition, then, otherwise) =
                    (self.value(condition), self.block(then), self.block(otherwise));
                // Cranelift lays the second target out first, where control falls through to it.
                match prefers_then.then(|| negation(self.builder, condition)).flatten() {
                    Some(negated) => self.builder.ins().brif(negated, otherwise, &[], then, &[]),
                    None => self.builder.ins().brif(condition, then, &[], otherwise, &[]),
                }
            }
            &Terminator::Return(value) => {
                let value = self.value(value);
                self.builder.ins().return_(&[value])
            }
            &Terminator::Deoptimize(cause) => self.jump_to_exit(cause),
            Terminator::Unreachable => self.builder.ins().trap(TrapCode::unwrap_user(1)),
        };
    }

    fn exit_block(&mut self, exit: ExitId) -> Block {
        let block = self.exits[exit].0.unwrap_or_else(|| self.new_block(true));
        *self.exits[exit].0.insert(block)
    }

    fn jump_to_exit(&mut self, cause: CauseId) -> cranelift_codegen::ir::Inst {
        let exit = self.program.causes[cause].exit;
        let block = self.exit_block(exit);
        if self.exits[exit].1.is_none() {
            self.store_cause(cause);
        }
        self.builder.ins().jump(block, &[])
    }

    fn store_cause(&mut self, cause: CauseId) {
        let cause = self.builder.ins().iconst(I32, i64::from(cause.as_u32()));
        self.builder.ins().stack_store(I64, cause, self.cause, 0);
    }

    /// Leaves through the cause's exit if the condition is `expected`.
    fn exit_if(&mut self, condition: Value, expected: bool, cause: Option<CauseId>, is_cold: bool) {
        let cause = cause.expect("a check has a cause");
        let exit = self.program.causes[cause].exit;
        let is_shared = self.exits[exit].1.is_none();
        let leave = if is_shared { self.new_block(true) } else { self.exit_block(exit) };
        let stay = self.new_block(is_cold);
        let (then, otherwise) = if expected { (leave, stay) } else { (stay, leave) };
        self.builder.ins().brif(condition, then, &[], otherwise, &[]);
        if is_shared {
            self.builder.switch_to_block(leave);
            self.jump_to_exit(cause);
        }
        self.builder.switch_to_block(stay);
    }

    /// Each exit stores its values, and all share the one call of the deoptimizer.
    fn emit_exits(&mut self) {
        let exits = self.exits.iter();
        let exits = Vec::from_iter(exits.filter_map(|(exit, it)| Some((exit, it.0?, it.1))));
        if exits.is_empty() {
            return;
        }
        let common = self.new_block(true);
        for (exit, block, only_cause) in exits {
            self.builder.switch_to_block(block);
            only_cause.inspect(|&cause| self.store_cause(cause));
            self.store_exit_values(exit);
            self.builder.ins().jump(common, &[]);
        }
        self.builder.switch_to_block(common);
        let cause = self.builder.ins().stack_load(I64, I32, self.cause, 0);
        let result = self.call_with_exit(entries::deoptimize as _, cause, Some(I64));
        self.builder.ins().return_(result.as_slice());
    }

    fn store_exit_values(&mut self, exit: ExitId) {
        let values: Vec<_> = self.program.exits[exit]
            .arguments
            .iter()
            .map(|&argument| self.value(argument))
            .collect();
        self.fill_scratch(&values);
    }

    /// Calls a function with this code, a cause, and the stored values of that cause's exit.
    fn call_with_exit(
        &mut self,
        function: *const (),
        cause: Value,
        result: Option<Type>,
    ) -> Option<Value> {
        let (code, words) = (
            self.word(self.code.cell().address() as i64),
            self.builder.ins().stack_addr(I64, self.scratch, 0),
        );
        self.call_function(function, &[code, cause, words], result)
    }

    /// Gives the address of the first.
    fn fill_scratch(&mut self, values: &[Value]) -> Value {
        let size = &mut self.builder.func.sized_stack_slots[self.scratch].size;
        *size = (*size).max(8 * values.len() as u32);
        let address = self.builder.ins().stack_addr(I64, self.scratch, 0);
        for (&value, offset) in values.iter().zip((0..).step_by(8)) {
            self.builder.ins().store(MEMORY, value, address, offset);
        }
        address
    }

    /// The count and the address of a list that holds these values until the next call.
    fn list(&mut self, values: &[Value]) -> [Value; 2] {
        let address = self.fill_scratch(values);
        [self.word(values.len() as i64), address]
    }

    fn call_function(
        &mut self,
        function: *const (),
        arguments: &[Value],
        result: Option<Type>,
    ) -> Option<Value> {
        let function = self.word(address_of(function));
        self.call_address(function, arguments, result)
    }

    /// Calls with the engine as the first argument.
    fn call_address(
        &mut self,
        function: Value,
        arguments: &[Value],
        result: Option<Type>,
    ) -> Option<Value> {
        let mut arguments = SmallVec::<[_; 8]>::from_slice(arguments);
        arguments.insert(0, self.vm_address());
        let types = arguments.iter().map(|&argument| self.builder.func.dfg.value_type(argument));
        let signature =
            *self.signatures.entry((types.collect(), result)).or_insert_with_key(|(types, _)| {
                self.builder.import_signature(
                    self.backend.compiler.signature(types.iter().copied(), result),
                )
            });
        let call = self.builder.ins().call_indirect(signature, function, &arguments);
        self.builder.inst_results(call).first().copied()
    }

    fn call_helper(
        &mut self,
        helper: Helper,
        instruction: &Instruction,
        arguments: &[Value],
    ) -> Option<Value> {
        let row = helper.row();
        let (fixed, rest) = arguments.split_at(row.fixed_count);
        let mut arguments = fixed.to_vec();
        arguments.extend(row.rest.map(|_| self.list(rest)).into_iter().flatten());
        if helper.is_for_instruction() {
            let operands = self.decode(helper, instruction);
            arguments.splice(..2, [operands]);
        } else if helper == Helper::AssertType {
            let index = self.int_constant(instruction.arguments[1]);
            arguments[1] = self.word(address_of(&self.code.assertions[index as usize]));
        }
        let address = helpers::address(helper);
        if helper.is_cold() {
            return Some(self.backend.trampoline.call(self.builder, address, &arguments));
        }
        let result = (row.output != Rep::None).then(|| type_of(row.output));
        self.call_function(address, &arguments, result)
    }

    /// The address of the operands of the bytecode instruction that `call` stands for.
    fn decode(&mut self, helper: Helper, call: &Instruction) -> Value {
        let Some(Op::Constant(Constant::Cell(function))) =
            self.program.values[call.arguments[0]].constant
        else {
            unreachable!("generic lowering passes the function as a constant")
        };
        let offset = Offset(self.int_constant(call.arguments[1]) as u32);
        let operands = helpers::decode(
            helper,
            Site { function: self.code.references.function(function), offset },
        );
        let address = address_of(std::ptr::from_ref(&*operands).cast::<()>());
        self.code.operands.borrow_mut().push(operands);
        self.word(address)
    }

    fn int_constant(&self, value: block::Value) -> i64 {
        match self.program.values[value].constant {
            Some(Machine(MachineOp::IntConstant(_, bits))) => bits,
            other => unreachable!("{other:?} is no integer constant"),
        }
    }

    fn emit_instruction(
        &mut self,
        instruction: &Instruction,
        arguments: &[Value],
        is_cold: bool,
    ) -> Option<Value> {
        match instruction.op {
            Machine(op) => self.emit_machine_op(op, instruction, arguments, is_cold),
            Op::Parameter(parameter) => Some(self.parameter(parameter)),
            Op::DeoptimizeIf(expected, _) => {
                self.exit_if(arguments[0], expected, instruction.cause, is_cold);
                None
            }
            other => unreachable!("{other:?} is no instruction of the block IR"),
        }
    }

    fn emit_machine_op(
        &mut self,
        op: MachineOp,
        instruction: &Instruction,
        arguments: &[Value],
        is_cold: bool,
    ) -> Option<Value> {
        use MachineOp::*;
        Some(match op {
            IntWithoutOverflow(op) => {
                let (left, right) = (arguments[0], arguments[1]);
                let (result, overflows) = match op {
                    IntOp::Add => self.builder.ins().sadd_overflow(left, right),
                    IntOp::Subtract => self.builder.ins().ssub_overflow(left, right),
                    _ => self.builder.ins().smul_overflow(left, right),
                };
                self.exit_if(overflows, true, instruction.cause, is_cold);
                result
            }
            Load(memory, offset, _) => load(self.builder, memory, arguments[0], offset as i32),
            Store(memory, offset, _) => {
                store(self.builder, memory, arguments[0], offset as i32, arguments[1]);
                return None;
            }
            BumpAllocate(size_class, count) => self.bump_allocate(size_class, count, is_cold),
            LogFrame => {
                let cause = instruction.cause?;
                self.store_exit_values(self.program.causes[cause].exit);
                let cause = self.builder.ins().iconst(I32, i64::from(cause.as_u32()));
                return self.call_with_exit(entries::log_frame as _, cause, None);
            }
            Call(helper) => return self.call_helper(helper, instruction, arguments),
            CallEntry => {
                let &[shared, callee, this, new_target, ref rest @ ..] = arguments else {
                    unreachable!("its row has four inputs")
                };
                let [count, address] = self.list(rest);
                let entry = self.builder.ins().load(I64, MEMORY, shared, MANAGED_VALUE as i32);
                return self.call_address(
                    entry,
                    &[callee, this, new_target, count, address],
                    Some(I64),
                );
            }
            Int(..) | CountLeadingZeros | IntCompare(..) | Float(_) | UnaryFloat(_)
            | FloatCompare(_) | Convert(_) | Select(_) | StackPointer => {
                compute(self.builder, op, arguments)
            }
            IntConstant(..) | FloatConstant(_) | External(_) => {
                unreachable!("a constant is made where it is used")
            }
        })
    }

    fn parameter(&mut self, parameter: Parameter) -> Value {
        let [_, callee, this, new_target, count, arguments] = self.parameters[..] else {
            unreachable!("an entry has six")
        };
        match parameter {
            Parameter::Callee => callee,
            Parameter::This => this,
            Parameter::NewTarget => new_target,
            Parameter::ArgumentCount => count,
            Parameter::ArgumentAddress => arguments,
            Parameter::Register(index) => {
                self.builder.ins().load(I64, MEMORY, arguments, 8 * i32::from(index))
            }
            Parameter::Argument(index) => {
                let offset = 8 * i32::from(index);
                let is_passed = self.builder.ins().icmp_imm_u(
                    IntCC::UnsignedGreaterThan,
                    count,
                    i64::from(index),
                );
                let fallback = self.word(address_of(&UNDEFINED) - i64::from(offset));
                let base = self.builder.ins().select(is_passed, arguments, fallback);
                self.builder.ins().load(I64, MEMORY, base, offset)
            }
        }
    }

    fn bump_allocate(&mut self, size_class: u32, count: u32, is_cold: bool) -> Value {
        let size = i64::from((size_class + 1) * GRANULE);
        let allocator = address_of(&raw mut self.vm.heap.allocators[size_class as usize]);
        let [cursor_offset, limit_offset] =
            [std::mem::offset_of!(Allocator, cursor), std::mem::offset_of!(Allocator, limit)]
                .map(|offset| offset as i32);
        let load_field = |emitter: &mut Self, offset| {
            let allocator = emitter.word(allocator);
            emitter.builder.ins().load(I64, MEMORY, allocator, offset)
        };
        let mut cell = load_field(self, cursor_offset);
        if count > 0 {
            let (refill, ready) = (self.new_block(true), self.new_block(is_cold));
            let (end, limit) = (
                self.builder.ins().iadd_imm_s(cell, size * i64::from(count)),
                load_field(self, limit_offset),
            );
            let has_room = self.builder.ins().icmp(IntCC::UnsignedLessThanOrEqual, end, limit);
            self.builder.ins().brif(has_room, ready, &[cell.into()], refill, &[]);
            self.builder.switch_to_block(refill);
            let arguments = [self.word(size_class.into()), self.word(count.into())];
            self.backend.trampoline.call(self.builder, entries::make_room as _, &arguments);
            let refilled = load_field(self, cursor_offset);
            self.builder.ins().jump(ready, &[refilled.into()]);
            self.builder.switch_to_block(ready);
            cell = self.builder.append_block_param(ready, I64);
        }
        let (next, allocator) = (self.builder.ins().iadd_imm_s(cell, size), self.word(allocator));
        self.builder.ins().store(MEMORY, next, allocator, cursor_offset);
        cell
    }
}

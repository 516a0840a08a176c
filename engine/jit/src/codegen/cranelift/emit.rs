//! From the block IR to Cranelift's, nearly one for one.

use birdstrike_base::layout::GRANULE;
use birdstrike_optimizer::block::{self, CauseId, ExitId, Instruction, Label, Program, Terminator};
use birdstrike_optimizer::ir::{Machine, MachineOp, NativeCall, Op, Rep};
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::immediates::Ieee64;
use cranelift_codegen::ir::types::{F64, I8, I32, I64};
use cranelift_codegen::ir::{
    Block, BlockArg, InstBuilder, JumpTableData, SigRef, StackSlot, StackSlotData, StackSlotKind,
    TrapCode, Type, Value,
};
use cranelift_entity::{EntitySet, SecondaryMap};
use cranelift_frontend::FunctionBuilder;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::super::{EngineAddresses, Exits, Unit, constant_bits};
use super::Cranelift;
use super::select::{MEMORY, compute, load, negation, store, with_overflow};

struct Emitter<'a, 'b> {
    builder: &'a mut FunctionBuilder<'b>,
    cranelift: &'a Cranelift,
    program: &'a Program,
    ways_out: Exits,
    engine: EngineAddresses,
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

/// Writes the body of a function that takes the parameters of the program's first block.
pub(super) fn emit(
    builder: &mut FunctionBuilder<'_>,
    cranelift: &Cranelift,
    unit: &Unit<'_>,
    engine: EngineAddresses,
) {
    let program = unit.program;
    let [scratch, cause] = [0, 8].map(|size| {
        builder.create_sized_stack_slot(StackSlotData::new(StackSlotKind::ExplicitSlot, size, 3))
    });
    let (values, blocks, mut exits) =
        (SecondaryMap::new(), SecondaryMap::new(), SecondaryMap::new());
    let mut has_cause = EntitySet::new();
    for (id, cause) in &program.causes {
        exits[cause.exit] = (None, has_cause.insert(cause.exit).then_some(id));
    }
    let mut positions = SecondaryMap::new();
    program.layout.iter().enumerate().for_each(|(position, &label)| positions[label] = position);
    let mut emitter = Emitter {
        builder,
        cranelift,
        program,
        ways_out: unit.exits,
        engine,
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

    fn value(&mut self, value: block::Value) -> Value {
        let info = &self.program.values[value];
        match info.constant.map(constant_bits) {
            None => self.values[value].expect("values are defined before they are used"),
            Some(bits) if info.rep == Rep::Float64 => {
                self.builder.ins().f64const(Ieee64::with_bits(bits as u64))
            }
            Some(bits) => self.builder.ins().iconst(type_of(info.rep), bits),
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
            Terminator::Switch(index, targets) => {
                let index = self.value(*index);
                let edges = Vec::from_iter(targets.iter().map(|&target| {
                    let target = self.block(target);
                    self.builder.func.dfg.block_call(target, &[])
                }));
                let (default, others) = edges.split_last().expect("a switch has a target");
                let table = self.builder.create_jump_table(JumpTableData::new(*default, others));
                self.builder.ins().br_table(index, table)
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
        if let Exits::Return(number_of) = self.ways_out {
            let number = self.word(number_of(&self.program.causes[cause]).into());
            return self.builder.ins().return_(&[number]);
        }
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
        let is_shared = self.exits[exit].1.is_none() || matches!(self.ways_out, Exits::Return(_));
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
        let (Exits::Call { deoptimize, code, .. }, [_, ..]) = (self.ways_out, &exits[..]) else {
            return;
        };
        let common = self.new_block(true);
        for (exit, block, only_cause) in exits {
            self.builder.switch_to_block(block);
            only_cause.inspect(|&cause| self.store_cause(cause));
            self.store_exit_values(exit);
            self.builder.ins().jump(common, &[]);
        }
        self.builder.switch_to_block(common);
        let cause = self.builder.ins().stack_load(I64, I32, self.cause, 0);
        let result = self.call_with_exit([deoptimize, code], cause, Some(I64));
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
        function_and_code: [i64; 2],
        cause: Value,
        result: Option<Type>,
    ) -> Option<Value> {
        let [function, code] = function_and_code.map(|address| self.word(address));
        let words = self.builder.ins().stack_addr(I64, self.scratch, 0);
        self.call_address(function, &[code, cause, words], result)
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

    /// Calls with the engine as the first argument.
    fn call_address(
        &mut self,
        function: Value,
        arguments: &[Value],
        result: Option<Type>,
    ) -> Option<Value> {
        let mut arguments = SmallVec::<[_; 8]>::from_slice(arguments);
        arguments.insert(0, self.word(self.engine.vm));
        let types = arguments.iter().map(|&argument| self.builder.func.dfg.value_type(argument));
        let signature =
            *self.signatures.entry((types.collect(), result)).or_insert_with_key(|(types, _)| {
                self.builder.import_signature(
                    self.cranelift.compiler.signature(types.iter().copied(), result),
                )
            });
        let call = self.builder.ins().call_indirect(signature, function, &arguments);
        self.builder.inst_results(call).first().copied()
    }

    fn call_native(&mut self, call: NativeCall, inputs: &[Value]) -> Option<Value> {
        let (fixed, listed) = inputs.split_at(call.list_start.map_or(inputs.len(), usize::from));
        let mut arguments = fixed[1..].to_vec();
        arguments.extend(call.list_start.map(|_| self.list(listed)).into_iter().flatten());
        let function = call.entry_offset.map_or(fixed[0], |offset| {
            self.builder.ins().load(I64, MEMORY, fixed[0], offset as i32)
        });
        if call.is_cold {
            return Some(self.cranelift.trampoline.call(self.builder, function, &arguments));
        }
        let result = (call.result != Rep::None).then(|| type_of(call.result));
        self.call_address(function, &arguments, result)
    }

    fn emit_instruction(
        &mut self,
        instruction: &Instruction,
        arguments: &[Value],
        is_cold: bool,
    ) -> Option<Value> {
        match instruction.op {
            Machine(op) => self.emit_machine_op(op, instruction, arguments, is_cold),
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
                let constant = self.program.values[instruction.arguments[1]].constant;
                let constant = constant.map(|it| constant_bits(it) as i32);
                let (result, overflows) =
                    with_overflow(self.builder, op, [arguments[0], arguments[1]], constant);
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
                let Exits::Call { log_frame, code, .. } = self.ways_out else { return None };
                let cause = instruction.cause?;
                self.store_exit_values(self.program.causes[cause].exit);
                let cause = self.builder.ins().iconst(I32, i64::from(cause.as_u32()));
                return self.call_with_exit([log_frame, code], cause, None);
            }
            CallNative(call) => return self.call_native(call, arguments),
            Int(..) | CountLeadingZeros | IntCompare(..) | Float(_) | UnaryFloat(_)
            | FloatCompare(_) | Convert(_) | Select(_) | StackPointer => {
                compute(self.builder, op, arguments)
            }
            IntConstant(..) | FloatConstant(_) | External(_) | Call(_) | CallEntry => {
                unreachable!("{op:?} is no instruction of a resolved program")
            }
        })
    }

    fn bump_allocate(&mut self, size_class: u32, count: u32, is_cold: bool) -> Value {
        let size = i64::from((size_class + 1) * GRANULE);
        let allocator = self.engine.allocator(size_class);
        let (cursor_offset, limit_offset) = (EngineAddresses::CURSOR, EngineAddresses::LIMIT);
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
            let make_room = self.word(self.engine.make_room);
            self.cranelift.trampoline.call(self.builder, make_room, &arguments);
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

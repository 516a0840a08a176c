//! The pieces that fast paths are made of: registers, tags, guards, and ways out of the code.

use birdstrike_base::layout::{Class, ElementKind, ShapeId, header, header_word};
use birdstrike_base::tags;
use birdstrike_bytecode::{Offset, Operand, Register};
use birdstrike_runtime::{FunctionInfo, Vm};
use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::types::{F64, I32, I64};
use cranelift_codegen::ir::{
    AbiParam, Block, InstBuilder, MemFlagsData, SigRef, Signature, Type, Value,
};
use cranelift_frontend::FunctionBuilder;

use super::Embedded;
use crate::compiler::address_of;

pub(super) const MEMORY: MemFlagsData = MemFlagsData::trusted();

/// Stands in for the header of a value that has none, and fails every test of a header.
static NO_CELL: u64 = header_word(ShapeId::NUMBER.0, Class::Free, ElementKind::Sparse);

pub(super) struct Assembler<'a, 'b> {
    pub builder: &'a mut FunctionBuilder<'b>,
    pub vm: &'a mut Vm,
    pub function: &'a FunctionInfo,
    /// The address of the frame's registers: the only value that outlives an instruction.
    pub registers: Value,
    /// The block of each instruction at which the code can start.
    pub labels: Vec<Option<Block>>,
    /// Returns its parameter.
    pub exit: Block,
    /// The instruction that is being compiled.
    pub offset: Offset,
    /// Where a failing guard goes: to the instruction's next fast path, or out of the code.
    pub fallback: Option<Block>,
    /// The signatures of calls, by their number of words.
    pub signatures: [Option<SigRef>; 7],
    pub embedded: Embedded,
}

/// One way to run an instruction. It ends its last block.
pub(super) type FastPath<'p, 'a, 'b> = &'p dyn Fn(&mut Assembler<'a, 'b>);

impl<'a, 'b> Assembler<'a, 'b> {
    pub fn word(&mut self, bits: u64) -> Value {
        self.builder.ins().iconst(I64, bits as i64)
    }

    pub fn int(&mut self, bits: u32) -> Value {
        self.builder.ins().iconst(I32, i64::from(bits))
    }

    pub fn address<T>(&mut self, place: *const T) -> Value {
        self.builder.ins().iconst(I64, address_of(place))
    }

    pub fn vm_address(&mut self) -> Value {
        let vm = &raw mut *self.vm;
        self.address(vm)
    }

    pub fn load(&mut self, of: Type, address: Value, offset: u32) -> Value {
        self.builder.ins().load(of, MEMORY, address, offset as i32)
    }

    pub fn store(&mut self, address: Value, offset: u32, value: Value) {
        self.builder.ins().store(MEMORY, value, address, offset as i32);
    }

    pub fn get(&mut self, register: Register) -> Value {
        self.load(I64, self.registers, register_offset(register))
    }

    pub fn set(&mut self, register: Register, value: Value) {
        self.store(self.registers, register_offset(register), value);
    }

    pub fn operand(&mut self, operand: Operand) -> Value {
        match operand {
            Operand::Register(register) => self.get(register),
            Operand::Int(int) => self.word(birdstrike_runtime::Value::int(int.into()).bits()),
        }
    }

    /// Compares with a constant of the value's own width.
    pub fn is(&mut self, value: Value, condition: IntCC, bits: u64) -> Value {
        let constant = self.constant_like(value, bits);
        self.builder.ins().icmp(condition, value, constant)
    }

    pub fn mask(&mut self, value: Value, bits: u64) -> Value {
        let constant = self.constant_like(value, bits);
        self.builder.ins().band(value, constant)
    }

    fn constant_like(&mut self, value: Value, bits: u64) -> Value {
        let of = self.builder.func.dfg.value_type(value);
        self.builder.ins().iconst(of, bits as i64)
    }

    pub fn is_int(&mut self, value: Value) -> Value {
        self.is(value, IntCC::UnsignedGreaterThanOrEqual, tags::INT32)
    }

    pub fn is_number(&mut self, value: Value) -> Value {
        self.is(value, IntCC::UnsignedGreaterThanOrEqual, tags::DOUBLE_OFFSET)
    }

    /// The value if it is a cell, and otherwise a header that is no cell's. This saves a branch,
    /// and Cranelift's time goes with the number of blocks.
    pub fn header(&mut self, value: Value) -> Value {
        let (tag, no_cell) = (self.mask(value, tags::NOT_CELL), self.address(&NO_CELL));
        self.builder.ins().select(tag, no_cell, value)
    }

    pub fn header_byte(&mut self, value: Value, field: u32) -> Value {
        let header = self.header(value);
        self.builder.ins().uload8(I32, MEMORY, header, field as i32)
    }

    pub fn class(&mut self, value: Value) -> Value {
        self.header_byte(value, header::CLASS)
    }

    pub fn box_int(&mut self, int: Value) -> Value {
        let (bits, tag) = (self.builder.ins().uextend(I64, int), self.word(tags::INT32));
        self.builder.ins().bor(bits, tag)
    }

    pub fn box_boolean(&mut self, condition: Value) -> Value {
        let (bit, tag) = (self.builder.ins().uextend(I64, condition), self.word(tags::FALSE));
        self.builder.ins().bor(bit, tag)
    }

    /// Boxes as `Value::number` does. NaN is left to the fallback.
    pub fn box_number(&mut self, number: Value) -> Value {
        let is_ordered = self.builder.ins().fcmp(FloatCC::Ordered, number, number);
        self.guard(is_ordered);
        let int = self.builder.ins().fcvt_to_sint_sat(I32, number);
        let rounded = self.builder.ins().fcvt_from_sint(F64, int);
        let [bits, rounded] = [number, rounded]
            .map(|double| self.builder.ins().bitcast(I64, MemFlagsData::new(), double));
        let (boxed_int, offset) = (self.box_int(int), self.word(tags::DOUBLE_OFFSET));
        let boxed_double = self.builder.ins().iadd(bits, offset);
        let is_int = self.builder.ins().icmp(IntCC::Equal, bits, rounded);
        self.builder.ins().select(is_int, boxed_int, boxed_double)
    }

    /// Guards that the operand is a number, and gives it as a double.
    pub fn unbox_number(&mut self, operand: Operand) -> Value {
        let value = match operand {
            Operand::Int(int) => return self.builder.ins().f64const(f64::from(int)),
            Operand::Register(register) => self.get(register),
        };
        let is_number = self.is_number(value);
        self.guard(is_number);
        let (int, offset) =
            (self.builder.ins().ireduce(I32, value), self.word(tags::DOUBLE_OFFSET));
        let converted = self.builder.ins().fcvt_from_sint(F64, int);
        let converted = self.builder.ins().bitcast(I64, MemFlagsData::new(), converted);
        let (unboxed, is_int) = (self.builder.ins().isub(value, offset), self.is_int(value));
        let bits = self.builder.ins().select(is_int, converted, unboxed);
        self.builder.ins().bitcast(F64, MemFlagsData::new(), bits)
    }

    /// Calls an `extern "C"` function that takes words and gives one.
    pub fn call(&mut self, function: Value, arguments: &[Value]) -> Value {
        let signature = *self.signatures[arguments.len()].get_or_insert_with(|| {
            self.builder.import_signature(Signature {
                params: vec![AbiParam::new(I64); arguments.len()],
                returns: vec![AbiParam::new(I64)],
                call_conv: self.builder.func.signature.call_conv,
            })
        });
        let call = self.builder.ins().call_indirect(signature, function, arguments);
        self.builder.inst_results(call)[0]
    }

    pub fn label(&self, offset: Offset) -> Block {
        self.labels[offset.index()].expect("jumps and slow paths lead to labels")
    }

    pub fn next_label(&self) -> Block {
        self.label(Offset(self.offset.0 + 1))
    }

    pub fn jump(&mut self, target: Block) {
        self.builder.ins().jump(target, &[]);
    }

    /// Ends the instruction.
    pub fn finish(&mut self) {
        self.jump(self.next_label());
    }

    /// Ends the instruction with this result.
    pub fn give(&mut self, dst: Register, value: Value) {
        self.set(dst, value);
        self.finish();
    }

    /// Leaves the instruction to the runtime.
    pub fn decline(&mut self) {
        let stop = self.int(self.offset.0);
        self.builder.ins().jump(self.exit, &[stop.into()]);
    }

    /// Goes on if the condition is not zero, and otherwise returns `stop`.
    pub fn leave_unless(&mut self, condition: Value, stop: u32) {
        let (stay, stop) = (self.builder.create_block(), self.int(stop));
        self.builder.ins().brif(condition, stay, &[], self.exit, &[stop.into()]);
        self.builder.switch_to_block(stay);
    }

    /// Goes on if the condition is not zero. The fast path must have had no effect yet.
    pub fn guard(&mut self, condition: Value) {
        let Some(fallback) = self.fallback else {
            return self.leave_unless(condition, self.offset.0);
        };
        let stay = self.builder.create_block();
        self.builder.ins().brif(condition, stay, &[], fallback, &[]);
        self.builder.switch_to_block(stay);
    }

    pub fn guard_that(&mut self, value: Value, condition: IntCC, bits: u64) {
        let holds = self.is(value, condition, bits);
        self.guard(holds);
    }

    /// Tries, in turn, those of the fast paths that are wanted, and then the runtime.
    pub fn first_of(&mut self, paths: &[(bool, FastPath<'_, 'a, 'b>)]) {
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
        let fallback = *self.fallback.insert(self.builder.create_block());
        path(self);
        self.fallback = None;
        self.builder.switch_to_block(fallback);
    }

    /// Calls one of the runtime's fast paths, and guards that it has not declined.
    pub fn call_fast_path(&mut self, function: *const (), arguments: &[Value]) -> Value {
        let function = self.address(function);
        let result = self.call(function, arguments);
        self.guard(result);
        result
    }
}

pub(super) fn register_offset(register: Register) -> u32 {
    u32::from(register.0) * size_of::<birdstrike_runtime::Value>() as u32
}

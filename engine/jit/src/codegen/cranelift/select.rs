//! The Cranelift instruction for each machine operator that needs nothing of the engine.

use birdstrike_optimizer::ir::{
    Condition, Conversion, FloatOp, IntOp, MachineOp, Memory, UnaryFloatOp,
};
use cranelift_codegen::ir::condcodes::{CondCode, FloatCC, IntCC};
use cranelift_codegen::ir::types::{F32, F64, I32, I64};
use cranelift_codegen::ir::{InstBuilder, InstructionData, MemFlagsData, Value};
use cranelift_frontend::FunctionBuilder;

/// Never `can_move`: a load must stay behind the check that guards it.
pub(super) const MEMORY: MemFlagsData = MemFlagsData::trusted();

pub(super) fn load(
    builder: &mut FunctionBuilder<'_>,
    memory: Memory,
    address: Value,
    offset: i32,
) -> Value {
    let ins = builder.ins();
    match memory {
        Memory::Int8 => ins.sload8(I32, MEMORY, address, offset),
        Memory::Uint8 => ins.uload8(I32, MEMORY, address, offset),
        Memory::Int16 => ins.sload16(I32, MEMORY, address, offset),
        Memory::Uint16 => ins.uload16(I32, MEMORY, address, offset),
        Memory::Word32 => ins.load(I32, MEMORY, address, offset),
        Memory::Word64 | Memory::Tagged => ins.load(I64, MEMORY, address, offset),
        Memory::Float64 => ins.load(F64, MEMORY, address, offset),
        Memory::Float32 => {
            let single = ins.load(F32, MEMORY, address, offset);
            builder.ins().fpromote(F64, single)
        }
    }
}

pub(super) fn store(
    builder: &mut FunctionBuilder<'_>,
    memory: Memory,
    address: Value,
    offset: i32,
    value: Value,
) {
    let value = if memory == Memory::Float32 { builder.ins().fdemote(F32, value) } else { value };
    match memory.size() {
        1 => builder.ins().istore8(MEMORY, value, address, offset),
        2 => builder.ins().istore16(MEMORY, value, address, offset),
        _ => builder.ins().store(MEMORY, value, address, offset),
    };
}

/// The opposite of a condition, if that is as cheap to branch on.
pub(super) fn negation(builder: &mut FunctionBuilder<'_>, condition: Value) -> Option<Value> {
    let dfg = &builder.func.dfg;
    let InstructionData::IntCompare { cond, args: [left, right], .. } =
        dfg.insts[dfg.value_def(condition).inst()?]
    else {
        return None;
    };
    Some(builder.ins().icmp(cond.complement(), left, right))
}

/// The result of 32-bit arithmetic, and whether it overflows. `constant` is the right operand, if known.
pub(super) fn with_overflow(
    builder: &mut FunctionBuilder<'_>,
    op: IntOp,
    [left, right]: [Value; 2],
    constant: Option<i32>,
) -> (Value, Value) {
    let step = match (op, constant.map(i64::from)) {
        (IntOp::Add, Some(step)) => step,
        (IntOp::Subtract, Some(step)) => -step,
        (IntOp::Add, None) => return builder.ins().sadd_overflow(left, right),
        (IntOp::Subtract, None) => return builder.ins().ssub_overflow(left, right),
        _ => return builder.ins().smul_overflow(left, right),
    };
    // Cranelift copies the overflow flag to a register and tests that, but fuses a comparison with its branch.
    let (beyond, end) = match step < 0 {
        true => (IntCC::SignedLessThan, i32::MIN),
        false => (IntCC::SignedGreaterThan, i32::MAX),
    };
    let last_safe = builder.ins().iconst(I32, i64::from(end) - step);
    let ins = builder.ins();
    let result = if op == IntOp::Add { ins.iadd(left, right) } else { ins.isub(left, right) };
    (result, builder.ins().icmp(beyond, left, last_safe))
}

pub(super) fn compute(
    builder: &mut FunctionBuilder<'_>,
    op: MachineOp,
    arguments: &[Value],
) -> Value {
    use MachineOp::*;
    let ins = builder.ins();
    match (op, arguments) {
        (Int(op, _), &[left, right]) => match op {
            IntOp::Add => ins.iadd(left, right),
            IntOp::Subtract => ins.isub(left, right),
            IntOp::Multiply => ins.imul(left, right),
            IntOp::And => ins.band(left, right),
            IntOp::Or => ins.bor(left, right),
            IntOp::Xor => ins.bxor(left, right),
            IntOp::ShiftLeft => ins.ishl(left, right),
            IntOp::ShiftRight => ins.sshr(left, right),
            IntOp::ShiftRightUnsigned => ins.ushr(left, right),
            IntOp::Min => ins.smin(left, right),
            IntOp::Max => ins.smax(left, right),
            IntOp::Divide => ins.sdiv(left, right),
            IntOp::Remainder => ins.srem(left, right),
            IntOp::DivideUnsigned => ins.udiv(left, right),
            IntOp::RemainderUnsigned => ins.urem(left, right),
        },
        (CountLeadingZeros, &[value]) => ins.clz(value),
        (IntCompare(condition, _), &[left, right]) => {
            let code = match condition {
                Condition::Equal => IntCC::Equal,
                Condition::NotEqual => IntCC::NotEqual,
                Condition::Less => IntCC::SignedLessThan,
                Condition::LessOrEqual => IntCC::SignedLessThanOrEqual,
                Condition::UnsignedLess => IntCC::UnsignedLessThan,
                Condition::UnsignedLessOrEqual => IntCC::UnsignedLessThanOrEqual,
            };
            ins.icmp(code, left, right)
        }
        (Float(op), &[left, right]) => match op {
            FloatOp::Add => ins.fadd(left, right),
            FloatOp::Subtract => ins.fsub(left, right),
            FloatOp::Multiply => ins.fmul(left, right),
            FloatOp::Divide => ins.fdiv(left, right),
            FloatOp::Min => ins.fmin(left, right),
            FloatOp::Max => ins.fmax(left, right),
        },
        (UnaryFloat(op), &[value]) => match op {
            UnaryFloatOp::Abs => ins.fabs(value),
            UnaryFloatOp::Sqrt => ins.sqrt(value),
            UnaryFloatOp::Floor => ins.floor(value),
            UnaryFloatOp::Ceil => ins.ceil(value),
            UnaryFloatOp::Trunc => ins.trunc(value),
            UnaryFloatOp::Nearest => ins.nearest(value),
            UnaryFloatOp::ToSingle => {
                let single = ins.fdemote(F32, value);
                builder.ins().fpromote(F64, single)
            }
        },
        (FloatCompare(condition), &[left, right]) => {
            let code = match condition {
                Condition::Equal => FloatCC::Equal,
                Condition::NotEqual => FloatCC::NotEqual,
                Condition::Less | Condition::UnsignedLess => FloatCC::LessThan,
                Condition::LessOrEqual | Condition::UnsignedLessOrEqual => FloatCC::LessThanOrEqual,
            };
            ins.fcmp(code, left, right)
        }
        (Convert(conversion), &[value]) => match conversion {
            Conversion::BitToWord32 => ins.uextend(I32, value),
            Conversion::Uint32ToWord64 => ins.uextend(I64, value),
            Conversion::Word64ToWord32 => ins.ireduce(I32, value),
            Conversion::Int32ToFloat64 => ins.fcvt_from_sint(F64, value),
            Conversion::Uint32ToFloat64 => ins.fcvt_from_uint(F64, value),
            Conversion::Float64ToInt32 => ins.fcvt_to_sint_sat(I32, value),
            Conversion::Float64ToInt64 => ins.fcvt_to_sint_sat(I64, value),
            Conversion::Float64ToBits => ins.bitcast(I64, MemFlagsData::new(), value),
            Conversion::BitsToFloat64 => ins.bitcast(F64, MemFlagsData::new(), value),
        },
        (Select(_), &[condition, then, otherwise]) => ins.select(condition, then, otherwise),
        (StackPointer, _) => ins.get_stack_pointer(I64),
        (other, _) => unreachable!("{other:?} needs the engine"),
    }
}

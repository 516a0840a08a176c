//! The meanings of the machine operators that need no engine.

use birdstrike_base::number::{self, MathFunction};

use super::{Datum, NoValue, Outcome, passes};
use crate::ir::{
    Condition, Conversion, FloatOp, Helper, IntOp, MachineOp, Reason, UnaryFloatOp, Width,
};

#[inline]
pub(super) fn meaning(op: MachineOp, inputs: &[Datum]) -> Outcome {
    use MachineOp::*;
    let float = |index: usize| inputs[index].float();
    Ok(match op {
        IntConstant(width, bits) => wrapped(width, bits.into()),
        FloatConstant(bits) => Datum::of_float(f64::from_bits(bits)),
        Int(op, width) => wrapped(width, exact(op, width, inputs[0], inputs[1])?),
        IntWithoutOverflow(op) => {
            let result = exact(op, Width::Word32, inputs[0], inputs[1])?;
            let fits = i32::try_from(result).is_ok();
            return passes(fits, wrapped(Width::Word32, result), Reason::Overflow);
        }
        CountLeadingZeros => Datum::of_uint32(inputs[0].uint32().leading_zeros()),
        IntCompare(condition, width) => {
            let is_unsigned =
                matches!(condition, Condition::UnsignedLess | Condition::UnsignedLessOrEqual);
            let read =
                |input: Datum| if is_unsigned { input.bits.into() } else { signed(width, input) };
            Datum::of_bit(holds(condition, read(inputs[0]), read(inputs[1])))
        }
        Float(op) => Datum::of_float(match op {
            FloatOp::Add => float(0) + float(1),
            FloatOp::Subtract => float(0) - float(1),
            FloatOp::Multiply => float(0) * float(1),
            FloatOp::Divide => float(0) / float(1),
            FloatOp::Min => number::min(float(0), float(1)),
            FloatOp::Max => number::max(float(0), float(1)),
        }),
        UnaryFloat(op) => Datum::of_float(match op {
            UnaryFloatOp::Abs => float(0).abs(),
            UnaryFloatOp::Sqrt => float(0).sqrt(),
            UnaryFloatOp::Floor => float(0).floor(),
            UnaryFloatOp::Ceil => float(0).ceil(),
            UnaryFloatOp::Trunc => float(0).trunc(),
            UnaryFloatOp::Nearest => float(0).round_ties_even(),
            UnaryFloatOp::ToSingle => (float(0) as f32).into(),
        }),
        FloatCompare(condition) => Datum::of_bit(holds(condition, float(0), float(1))),
        Convert(conversion) => match conversion {
            Conversion::BitToWord32 | Conversion::Word64ToWord32 => {
                Datum::of_uint32(inputs[0].uint32())
            }
            Conversion::Uint32ToWord64 | Conversion::Float64ToBits => {
                Datum::of_word(inputs[0].bits)
            }
            Conversion::Int32ToFloat64 => Datum::of_float(inputs[0].int32().into()),
            Conversion::Uint32ToFloat64 => Datum::of_float(inputs[0].uint32().into()),
            Conversion::Float64ToInt32 => Datum::of_int32(float(0) as i32),
            Conversion::Float64ToInt64 => Datum::of_word(float(0) as i64 as u64),
            Conversion::BitsToFloat64 => Datum::of_float(float(0)),
        },
        Select(rep) => Datum { rep, ..inputs[if inputs[0].bit() { 1 } else { 2 }] },
        Call(helper) => return arithmetic_helper(helper, inputs),
        External(_) | Load(..) | Store(..) | StackPointer | BumpAllocate(..) | LogFrame
        | CallNative(_) | CallEntry => return Err(NoValue::NeedsEngine),
    })
}

fn arithmetic_helper(helper: Helper, inputs: &[Datum]) -> Outcome {
    let float = |index: usize| inputs[index].float();
    let result = match helper {
        Helper::ToInt32 => return Ok(Datum::of_int32(number::to_int32(float(0)))),
        Helper::ShiftRightUnsigned => {
            let [value, count] = [0, 1].map(|index| number::to_int32(float(index)) as u32);
            (value >> (count % 32)).into()
        }
        Helper::Remainder => number::remainder(float(0), float(1)),
        Helper::Power => number::pow(float(0), float(1)),
        Helper::Math => {
            let function = MathFunction::ALL.get(inputs[0].bits as usize);
            function.ok_or(NoValue::Undefined("no function of Math"))?.apply(float(1))
        }
        _ => return Err(NoValue::NeedsEngine),
    };
    Ok(Datum::of_float(if result.is_nan() { f64::NAN } else { result }))
}

pub(super) fn holds<T: PartialOrd>(condition: Condition, left: T, right: T) -> bool {
    match condition {
        Condition::Equal => left == right,
        Condition::NotEqual => left != right,
        Condition::Less | Condition::UnsignedLess => left < right,
        Condition::LessOrEqual | Condition::UnsignedLessOrEqual => left <= right,
    }
}

#[inline]
fn bit_count(width: Width) -> u32 {
    match width {
        Width::Bit => 1,
        Width::Word32 => 32,
        Width::Word64 => 64,
    }
}

#[inline]
fn signed(width: Width, input: Datum) -> i128 {
    match width {
        Width::Bit | Width::Word32 => input.int32().into(),
        Width::Word64 => (input.bits as i64).into(),
    }
}

#[inline]
fn wrapped(width: Width, integer: i128) -> Datum {
    Datum { rep: width.rep(), bits: integer as u64 & u64::MAX >> (64 - bit_count(width)) }
}

/// The result before it wraps.
#[inline]
fn exact(op: IntOp, width: Width, left: Datum, right: Datum) -> Result<i128, NoValue> {
    let (a, b) = (signed(width, left), signed(width, right));
    let count = right.uint32() % bit_count(width);
    let traps = NoValue::Undefined("operands on which a division traps");
    let quotient = || a.checked_div(b).filter(|&it| it < 1 << (bit_count(width) - 1)).ok_or(traps);
    Ok(match op {
        IntOp::Add => a + b,
        IntOp::Subtract => a - b,
        IntOp::Multiply => a * b,
        IntOp::And => a & b,
        IntOp::Or => a | b,
        IntOp::Xor => a ^ b,
        IntOp::ShiftLeft => a << count,
        IntOp::ShiftRight => a >> count,
        IntOp::ShiftRightUnsigned => (left.bits >> count).into(),
        IntOp::Min => a.min(b),
        IntOp::Max => a.max(b),
        IntOp::Divide => quotient()?,
        IntOp::Remainder => a.checked_rem(b).ok_or(traps)?,
        IntOp::DivideUnsigned => left.bits.checked_div(right.bits).ok_or(traps)?.into(),
        IntOp::RemainderUnsigned => left.bits.checked_rem(right.bits).ok_or(traps)?.into(),
    })
}

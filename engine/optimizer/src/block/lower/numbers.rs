//! Operations on numbers that take more than one machine instruction.

use birdstrike_base::faults::Fault;
use birdstrike_base::number::MathFunction;
use birdstrike_base::options::Options;

use super::super::Value;
use super::super::assembler::Assembler;
use crate::ir::{Condition, Conversion, FloatOp, Helper, IntOp, SimplifiedOp, UnaryFloatOp};

pub(super) fn lower(
    asm: &mut Assembler,
    op: SimplifiedOp,
    inputs: &[Value],
    options: &Options,
) -> Value {
    use SimplifiedOp::*;
    let value = inputs[0];
    match op {
        TruncateFloat64 => asm.truncate(value),
        Int32Abs => {
            let zero = asm.int32(0);
            let negated = asm.int(IntOp::Subtract, zero, value);
            asm.int(IntOp::Max, value, negated)
        }
        TruncatedDivision(op) => truncated_division(asm, op, value, inputs[1]),
        NumberPowHalf => {
            let [zero, infinity, minus_infinity] =
                [0.0, f64::INFINITY, f64::NEG_INFINITY].map(|constant| asm.double(constant));
            let is_usual = asm.float_compare(Condition::NotEqual, value, minus_infinity);
            let root = |asm: &mut Assembler| {
                let unsigned_zero = asm.float(FloatOp::Add, value, zero);
                asm.unary_float(UnaryFloatOp::Sqrt, unsigned_zero)
            };
            asm.usually(is_usual, root, |_| infinity)
        }
        NumberMath(MathFunction::Round) if options.planted(Fault::RoundAddsHalf) => {
            let half = asm.double(0.5);
            let sum = asm.float(FloatOp::Add, value, half);
            asm.unary_float(UnaryFloatOp::Floor, sum)
        }
        NumberMath(MathFunction::Round) => {
            let (half, one, up) =
                (asm.double(0.5), asm.double(1.0), asm.unary_float(UnaryFloatOp::Ceil, value));
            let (halfway, down) =
                (asm.float(FloatOp::Subtract, up, half), asm.float(FloatOp::Subtract, up, one));
            let is_below_halfway = asm.float_compare(Condition::Less, value, halfway);
            asm.select(is_below_halfway, down, up)
        }
        NumberMath(MathFunction::Sign) => {
            let [zero, one, minus_one] = [0.0, 1.0, -1.0].map(|constant| asm.double(constant));
            let (is_positive, is_negative) = (
                asm.float_compare(Condition::Less, zero, value),
                asm.float_compare(Condition::Less, value, zero),
            );
            let unless_positive = asm.select(is_negative, minus_one, value);
            asm.select(is_positive, one, unless_positive)
        }
        NumberMath(function) => {
            let index = asm.int32(function as i64);
            asm.call_for_value(Helper::Math, &[index, value])
        }
        NumberToUint8Clamped => {
            let nearest = asm.unary_float(UnaryFloatOp::Nearest, value);
            let int = asm.convert(Conversion::Float64ToInt32, nearest);
            let non_negative = asm.int(IntOp::Max, int, 0i64);
            asm.int(IntOp::Min, non_negative, 255i64)
        }
        NumberSameValue => {
            let [left, right] = [value, inputs[1]].map(|operand| {
                let keeps_bits = options.planted(Fault::SameValueComparesNanBits);
                let purified = if keeps_bits { operand } else { asm.purify(operand) };
                asm.convert(Conversion::Float64ToBits, purified)
            });
            asm.equal(left, right)
        }
        other => unreachable!("{other:?} is no operation on numbers"),
    }
}

/// Dividing by zero gives NaN or an infinity, whose ToInt32 is 0. Dividing by -1 may overflow.
fn truncated_division(asm: &mut Assembler, op: IntOp, left: Value, right: Value) -> Value {
    if asm.as_int32(right).is_some_and(|divisor| divisor > 0) {
        return asm.int(op, left, right);
    }
    let is_safe = if let IntOp::Divide | IntOp::Remainder = op {
        let successor = asm.int(IntOp::Add, right, 1i64);
        asm.at_least_unsigned(successor, 2i64)
    } else {
        asm.compare(Condition::NotEqual, right, 0i64)
    };
    let otherwise = |asm: &mut Assembler| {
        if op == IntOp::Divide { asm.int(IntOp::Multiply, left, right) } else { asm.int32(0) }
    };
    asm.usually(is_safe, |asm| asm.int(op, left, right), otherwise)
}

impl Assembler {
    /// The standard's ToInt32.
    pub(super) fn truncate(&mut self, value: Value) -> Value {
        // Beyond 2^63 the conversion would saturate, so the high part goes first.
        let (magnitude, limit) =
            (self.unary_float(UnaryFloatOp::Abs, value), self.double(i64::MAX as f64));
        let is_small = self.float_compare(Condition::Less, magnitude, limit);
        let low_part = |asm: &mut Assembler| {
            let modulus = asm.double(4_294_967_296.0);
            let quotient = asm.float(FloatOp::Divide, value, modulus);
            let whole = asm.unary_float(UnaryFloatOp::Trunc, quotient);
            let high_part = asm.float(FloatOp::Multiply, whole, modulus);
            asm.float(FloatOp::Subtract, value, high_part)
        };
        let reduced = self.usually(is_small, |_| value, low_part);
        let wide = self.convert(Conversion::Float64ToInt64, reduced);
        self.convert(Conversion::Word64ToWord32, wide)
    }

    /// The double, or the one NaN in place of any.
    pub(super) fn purify(&mut self, value: Value) -> Value {
        let (is_ordered, nan) =
            (self.float_compare(Condition::Equal, value, value), self.double(f64::NAN));
        self.usually(is_ordered, |_| value, |_| nan)
    }
}

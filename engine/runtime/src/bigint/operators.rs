//! The arithmetic and bitwise operators on BigInts.

use birdstrike_bytecode::{BinaryOp, UnaryOp};
use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive, Zero};

use crate::{JsBigInt, JsResult, Value, Vm};

/// `None` if the result needs more bits, or the operator throws.
#[inline]
fn on_small(op: BinaryOp, (left, right): (i128, i128)) -> Option<i128> {
    let distance = || u32::try_from(right).ok().filter(|&it| it < i128::BITS);
    match op {
        BinaryOp::Add => left.checked_add(right),
        BinaryOp::Subtract => left.checked_sub(right),
        BinaryOp::Multiply => left.checked_mul(right),
        BinaryOp::Divide => left.checked_div(right),
        BinaryOp::Remainder => left.checked_rem(right),
        BinaryOp::BitAnd => Some(left & right),
        BinaryOp::BitOr => Some(left | right),
        BinaryOp::BitXor => Some(left ^ right),
        BinaryOp::ShiftLeft => {
            distance().filter(|&it| left << it >> it == left).map(|it| left << it)
        }
        BinaryOp::ShiftRight => distance().map(|it| left >> it),
        BinaryOp::Exponentiate | BinaryOp::ShiftRightUnsigned => None,
    }
}

impl Vm {
    /// An operator on two numeric values of which at least one is a BigInt.
    pub fn bigint_binary(&mut self, op: BinaryOp, left: Value, right: Value) -> JsResult<Value> {
        let Some((left, right)) = left.as_bigint().zip(right.as_bigint()) else {
            return Err(self.type_error("Cannot mix BigInt and other types"));
        };
        if let Some(result) = left.small().zip(right.small()).and_then(|it| on_small(op, it)) {
            return Ok(self.small_bigint(result));
        }
        let (left, right) = (&*left.value(), &*right.value());
        let result = match op {
            BinaryOp::Add => left + right,
            BinaryOp::Subtract => left - right,
            BinaryOp::Multiply => left * right,
            BinaryOp::Divide | BinaryOp::Remainder if right.is_zero() => {
                return Err(self.range_error("Division by zero"));
            }
            BinaryOp::Divide => left / right,
            BinaryOp::Remainder => left % right,
            BinaryOp::Exponentiate => self.bigint_power(left, right)?,
            BinaryOp::BitAnd => left & right,
            BinaryOp::BitOr => left | right,
            BinaryOp::BitXor => left ^ right,
            BinaryOp::ShiftLeft => self.bigint_shift(left, right, !right.is_negative())?,
            BinaryOp::ShiftRight => self.bigint_shift(left, right, right.is_negative())?,
            BinaryOp::ShiftRightUnsigned => {
                return Err(self.type_error("BigInts have no unsigned right shift"));
            }
        };
        self.new_bigint(result)
    }

    fn bigint_power(&mut self, base: &BigInt, exponent: &BigInt) -> JsResult<BigInt> {
        if exponent.is_negative() {
            return Err(self.range_error("The exponent of a BigInt must not be negative"));
        }
        // What lies beyond matters only to the powers of 0, 1 and -1, and only by its parity.
        let exponent = exponent.to_u32().unwrap_or(u32::MAX - u32::from(!exponent.bit(0)));
        self.check_bigint_bits(base.bits().saturating_sub(1) * u64::from(exponent))?;
        Ok(base.pow(exponent))
    }

    /// Shifts by the magnitude of `distance`.
    fn bigint_shift(
        &mut self,
        value: &BigInt,
        distance: &BigInt,
        to_left: bool,
    ) -> JsResult<BigInt> {
        let distance = distance.magnitude().to_u32().unwrap_or(u32::MAX);
        if !to_left || value.is_zero() {
            return Ok(value >> distance);
        }
        self.check_bigint_bits(value.bits() + u64::from(distance))?;
        Ok(value << distance)
    }

    pub(crate) fn bigint_unary(&mut self, op: UnaryOp, operand: JsBigInt) -> JsResult<Value> {
        let (op, constant) = match op {
            UnaryOp::ToNumber => return self.to_number(operand.into()).map(Value::from),
            UnaryOp::ToNumeric => return Ok(operand.into()),
            UnaryOp::Negate => (BinaryOp::Multiply, -1),
            UnaryOp::BitNot => (BinaryOp::BitXor, -1),
            UnaryOp::Increment => (BinaryOp::Add, 1),
            UnaryOp::Decrement => (BinaryOp::Subtract, 1),
        };
        let constant = self.small_bigint(constant);
        self.bigint_binary(op, operand.into(), constant)
    }
}

//! The unary, binary and comparison operators.

use birdstrike_base::number::{self, to_int32};
use birdstrike_base::touch::TouchKind;
use birdstrike_bytecode::{BinaryOp, CompareOp, Predicate, UnaryOp};

use crate::{Hint, JsResult, Value, Vm};

/// The operator on two int32, if the result is one too.
#[inline(always)]
pub(crate) fn int32_binary(op: BinaryOp, left: i32, right: i32) -> Option<i32> {
    match op {
        BinaryOp::Add => left.checked_add(right),
        BinaryOp::Subtract => left.checked_sub(right),
        BinaryOp::Multiply => {
            left.checked_mul(right).filter(|&product| product != 0 || (left | right) >= 0)
        }
        BinaryOp::Remainder if left >= 0 && right > 0 => Some(left % right),
        BinaryOp::Divide | BinaryOp::Remainder | BinaryOp::Exponentiate => None,
        BinaryOp::BitAnd => Some(left & right),
        BinaryOp::BitOr => Some(left | right),
        BinaryOp::BitXor => Some(left ^ right),
        BinaryOp::ShiftLeft => Some(left.wrapping_shl(right as u32)),
        BinaryOp::ShiftRight => Some(left.wrapping_shr(right as u32)),
        BinaryOp::ShiftRightUnsigned => (left as u32).wrapping_shr(right as u32).try_into().ok(),
    }
}

#[inline(always)]
pub(crate) fn number_binary(op: BinaryOp, left: f64, right: f64) -> f64 {
    match op {
        BinaryOp::Add => left + right,
        BinaryOp::Subtract => left - right,
        BinaryOp::Multiply => left * right,
        BinaryOp::Divide => left / right,
        BinaryOp::Remainder => number::remainder(left, right),
        BinaryOp::Exponentiate => number::pow(left, right),
        BinaryOp::ShiftRightUnsigned => {
            (to_int32(left) as u32).wrapping_shr(to_int32(right) as u32).into()
        }
        _ => int32_binary(op, to_int32(left), to_int32(right)).map_or(f64::NAN, f64::from),
    }
}

#[inline(always)]
pub(crate) fn number_compare<T: PartialOrd>(op: CompareOp, left: T, right: T) -> bool {
    match op {
        CompareOp::Equal | CompareOp::StrictEqual => left == right,
        CompareOp::NotEqual | CompareOp::StrictNotEqual => left != right,
        CompareOp::Less => left < right,
        CompareOp::LessOrEqual => left <= right,
        CompareOp::Greater => left > right,
        CompareOp::GreaterOrEqual => left >= right,
    }
}

impl Value {
    #[inline(always)]
    pub fn satisfies(self, predicate: Predicate) -> bool {
        match predicate {
            Predicate::Truthy => self.is_truthy(),
            Predicate::Undefined => self.is_undefined(),
            Predicate::Null => self == Value::NULL,
            Predicate::Nullish => self.is_nullish(),
            Predicate::Boolean => self.as_boolean().is_some(),
            Predicate::Number => self.is_number(),
            Predicate::String => self.as_string().is_some(),
            Predicate::Function => self.as_function().is_some(),
            Predicate::TypeofObject => {
                self == Value::NULL || self.as_object().is_some_and(|object| !object.is_callable())
            }
        }
    }
}

impl Vm {
    pub fn binary(&mut self, op: BinaryOp, mut left: Value, mut right: Value) -> JsResult<Value> {
        if op == BinaryOp::Add && !(left.is_number() && right.is_number()) {
            left = self.to_primitive(left, Hint::Default)?;
            right = self.to_primitive(right, Hint::Default)?;
            if left.as_string().is_some() || right.as_string().is_some() {
                let (left, right) = (self.to_string(left)?, self.to_string(right)?);
                return self.concat(left, right).map(Value::from);
            }
        }
        let (left, right) = (self.to_number(left)?, self.to_number(right)?);
        Ok(if op == BinaryOp::Exponentiate {
            self.pow(left, right)
        } else {
            number_binary(op, left, right)
        }
        .into())
    }

    /// `Math.pow` and `**`, with the touch if the result is rounded.
    pub fn pow(&mut self, base: f64, exponent: f64) -> f64 {
        if !self.has_touched(TouchKind::InexactMath) && !number::pow_is_exact(base, exponent) {
            self.touch(TouchKind::InexactMath);
        }
        number::pow(base, exponent)
    }

    pub fn unary(&mut self, op: UnaryOp, operand: Value) -> JsResult<Value> {
        let number = self.to_number(operand)?;
        Ok(Value::number(match op {
            UnaryOp::ToNumber | UnaryOp::ToNumeric => number,
            UnaryOp::Negate => -number,
            UnaryOp::BitNot => f64::from(!to_int32(number)),
            UnaryOp::Increment => number + 1.0,
            UnaryOp::Decrement => number - 1.0,
        }))
    }

    pub fn compare(&mut self, op: CompareOp, left: Value, right: Value) -> JsResult<bool> {
        match op {
            CompareOp::StrictEqual => return Ok(self.strictly_equal(left, right)),
            CompareOp::StrictNotEqual => return Ok(!self.strictly_equal(left, right)),
            CompareOp::Equal => return self.loosely_equal(left, right),
            CompareOp::NotEqual => return self.loosely_equal(left, right).map(|equal| !equal),
            _ => {}
        }
        let (left, right) =
            (self.to_primitive(left, Hint::Number)?, self.to_primitive(right, Hint::Number)?);
        Ok(match left.as_string().zip(right.as_string()) {
            Some((left, right)) => number_compare(
                op,
                left.units(self).compare(right.units(self)),
                std::cmp::Ordering::Equal,
            ),
            None => number_compare(op, self.to_number(left)?, self.to_number(right)?),
        })
    }

    pub fn type_of(&mut self, value: Value) -> Value {
        self.intern_text(value.type_name()).into()
    }
}

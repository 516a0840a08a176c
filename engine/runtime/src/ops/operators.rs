//! The unary, binary and comparison operators.

use birdstrike_base::number::{self, to_int32};
use birdstrike_base::touch::TouchKind;
use birdstrike_bytecode::{BinaryOp, CompareOp, Predicate, UnaryOp};

use crate::{Hint, JsResult, Unpacked, Value, Vm};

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
            Predicate::Object => self.as_object().is_some(),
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
        let (left, right) = (self.to_numeric(left)?, self.to_numeric(right)?);
        let Some((left, right)) = left.as_number().zip(right.as_number()) else {
            return self.bigint_binary(op, left, right);
        };
        Ok(if op == BinaryOp::Exponentiate {
            self.pow(left, right)
        } else {
            op.on_numbers(left, right)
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
        let operand = self.to_numeric(operand)?;
        if let Some(integer) = operand.as_bigint() {
            return self.bigint_unary(op, integer);
        }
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
            Some((left, right)) => {
                op.holds(left.units(self).compare(right.units(self)), std::cmp::Ordering::Equal)
            }
            None if left.as_bigint().or(right.as_bigint()).is_some() => self
                .compare_with_bigint(left, right)?
                .is_some_and(|order| op.holds(order, std::cmp::Ordering::Equal)),
            None => op.holds(self.to_number(left)?, self.to_number(right)?),
        })
    }

    #[inline]
    pub fn type_of(&mut self, value: Value) -> Value {
        let names = &self.names;
        let name = match value.unpack() {
            Unpacked::Undefined => names.undefined,
            Unpacked::Boolean(_) => names.boolean,
            Unpacked::Number(_) => names.number,
            Unpacked::String(_) => names.string,
            Unpacked::Symbol(_) => names.symbol,
            Unpacked::BigInt(_) => names.bigint,
            Unpacked::Object(object) if object.is_callable() => names.function,
            Unpacked::Null | Unpacked::Object(_) => names.object,
        };
        name.to_value(self)
    }
}

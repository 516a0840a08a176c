//! The fast paths of the operators. Each gives `None` unless the feedback has nothing to learn.

use std::cell::Cell;

use birdstrike_base::feedback::TypeFeedback;
use birdstrike_bytecode::{BinaryOp, CompareOp, UnaryOp};

use crate::Value;

#[inline(always)]
pub(crate) fn try_binary(
    feedback: &Cell<TypeFeedback>,
    op: BinaryOp,
    left: Value,
    right: Value,
) -> Option<Value> {
    let (seen, ints) = (feedback.get(), left.as_int().zip(right.as_int()));
    if let Some((left, right)) = ints
        && TypeFeedback::INT32.is_within(seen)
        && let Some(result) = op.on_int32(left, right)
    {
        return Some(Value::int(result));
    }
    let is_known = TypeFeedback::DOUBLE.is_within(seen)
        || (ints.is_some() && TypeFeedback::INT32_OPERANDS.is_within(seen));
    // A power may be a touch.
    if !is_known || op == BinaryOp::Exponentiate {
        return None;
    }
    Some(Value::number(op.on_numbers(left.as_number()?, right.as_number()?)))
}

#[inline(always)]
pub(crate) fn try_unary(
    feedback: &Cell<TypeFeedback>,
    op: UnaryOp,
    operand: Value,
) -> Option<Value> {
    let Some(int) = operand.as_int() else {
        let number =
            operand.as_number().filter(|_| TypeFeedback::DOUBLE.is_within(feedback.get()))?;
        return match op {
            UnaryOp::ToNumber | UnaryOp::ToNumeric => Some(operand),
            UnaryOp::Negate => Some(Value::number(-number)),
            _ => None,
        };
    };
    if !TypeFeedback::INT32.is_within(feedback.get()) {
        return None;
    }
    Some(Value::int(match op {
        UnaryOp::Increment => int.checked_add(1)?,
        UnaryOp::Decrement => int.checked_sub(1)?,
        UnaryOp::ToNumber | UnaryOp::ToNumeric => int,
        UnaryOp::BitNot => !int,
        UnaryOp::Negate => int.checked_neg().filter(|&negated| negated != 0)?,
    }))
}

#[inline(always)]
pub(crate) fn try_compare(
    feedback: &Cell<TypeFeedback>,
    op: CompareOp,
    left: Value,
    right: Value,
) -> Option<bool> {
    let seen = feedback.get();
    if let Some((left, right)) = left.as_int().zip(right.as_int()) {
        return TypeFeedback::INT32.is_within(seen).then(|| op.holds(left, right));
    }
    match left.as_number().zip(right.as_number()) {
        Some((left, right)) => TypeFeedback::DOUBLE.is_within(seen).then(|| op.holds(left, right)),
        None => try_equality(seen, op, left, right),
    }
}

/// An equality of two values that are not both numbers, if it needs no look at their content.
#[inline(never)]
fn try_equality(seen: TypeFeedback, op: CompareOp, left: Value, right: Value) -> Option<bool> {
    let kinds = left.type_feedback().with(right.type_feedback());
    if !kinds.is_within(seen) || TypeFeedback::BIGINT.is_within(kinds) {
        return None;
    }
    if let Some((left, right)) = left.as_string().zip(right.as_string()) {
        let is_evident = left == right
            || left.len() != right.len()
            || (left.is_interned() && right.is_interned());
        if !is_evident {
            return None;
        }
    }
    let is_equal = match op {
        CompareOp::StrictEqual | CompareOp::StrictNotEqual => left == right,
        CompareOp::Equal | CompareOp::NotEqual => match kinds {
            TypeFeedback::NULLISH => true,
            TypeFeedback::OBJECT | TypeFeedback::STRING | TypeFeedback::BOOLEAN => left == right,
            _ => TypeFeedback::NULLISH.is_within(kinds).then_some(false)?,
        },
        _ => return None,
    };
    Some(is_equal == matches!(op, CompareOp::Equal | CompareOp::StrictEqual))
}

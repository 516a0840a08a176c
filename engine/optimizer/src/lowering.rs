//! How the language's operators map onto the fewer simplified ones. Graph building uses this after
//! checking the operands' types, and typed lowering after proving them.

use birdstrike_bytecode::{BinaryOp, CompareOp, UnaryOp};

use crate::ir::{Condition, NodeId};

/// Whether the operator takes only the low 32 bits of its operands.
pub(crate) fn is_bitwise(op: BinaryOp) -> bool {
    use BinaryOp::*;
    matches!(op, BitAnd | BitOr | BitXor | ShiftLeft | ShiftRight | ShiftRightUnsigned)
}

/// The binary operator and the right operand that do the same to a number, if it changes at all.
pub(crate) fn unary_as_binary(op: UnaryOp) -> Option<(BinaryOp, f64)> {
    match op {
        UnaryOp::ToNumber | UnaryOp::ToNumeric => None,
        UnaryOp::Negate => Some((BinaryOp::Multiply, -1.0)),
        UnaryOp::BitNot => Some((BinaryOp::BitXor, -1.0)),
        UnaryOp::Increment => Some((BinaryOp::Add, 1.0)),
        UnaryOp::Decrement => Some((BinaryOp::Subtract, 1.0)),
    }
}

/// The condition, the operands in the order in which it takes them, and whether to negate it.
pub(crate) fn lower_comparison(
    op: CompareOp,
    [left, right]: [NodeId; 2],
) -> (Condition, [NodeId; 2], bool) {
    match op {
        CompareOp::Equal | CompareOp::StrictEqual => (Condition::Equal, [left, right], false),
        CompareOp::NotEqual | CompareOp::StrictNotEqual => (Condition::Equal, [left, right], true),
        CompareOp::Less => (Condition::Less, [left, right], false),
        CompareOp::LessOrEqual => (Condition::LessOrEqual, [left, right], false),
        CompareOp::Greater => (Condition::Less, [right, left], false),
        CompareOp::GreaterOrEqual => (Condition::LessOrEqual, [right, left], false),
    }
}

//! Operations on numbers as the language defines them: in doubles, with the runtime's functions.
//!
//! They stand in where the gate refuses an inline expansion. Since they share no code with one,
//! blame can tell a mistake of this phase from one that an earlier phase passed on.

use birdstrike_base::number::MathFunction;
use birdstrike_bytecode::BinaryOp;

use super::super::Value;
use super::super::assembler::Assembler;
use super::Lowering;
use crate::ir::{Condition, Conversion, FloatOp, Helper, IntOp, NodeId, Op, Reason, UnaryFloatOp};

/// Whether [`lower`] knows the operator, and has a way for it that differs from the inline one.
pub(super) fn covers(op: Op) -> bool {
    use MathFunction::{Round, Sign};
    matches!(
        op,
        Op::TruncateFloat64
            | Op::Int32Abs
            | Op::TruncatedDivision(_)
            | Op::NumberPowHalf
            | Op::NumberMath(Round | Sign)
            | Op::NumberSameValue
    )
}

pub(super) fn lower(asm: &mut Assembler, op: Op, inputs: &[Value]) -> Value {
    let untruncated = match (op, inputs) {
        (Op::NumberMath(function), &[value]) => {
            let index = asm.int32(function as i64);
            return asm.call_for_value(Helper::Math, &[index, value]);
        }
        (Op::NumberPowHalf, &[value]) => {
            let half = asm.double(0.5);
            return asm.call_for_value(Helper::Power, &[value, half]);
        }
        (Op::NumberSameValue, &[left, right]) => {
            let boxed = [left, right].map(|operand| asm.box_double(operand));
            let is_same = asm.call_for_value(Helper::SameValue, &boxed);
            return asm.compare(Condition::NotEqual, is_same, 0i64);
        }
        (Op::Int32Abs, &[value]) => {
            let value = asm.convert(Conversion::Int32ToFloat64, value);
            asm.unary_float(UnaryFloatOp::Abs, value)
        }
        (Op::TruncatedDivision(op), &[left, right]) => {
            let (op, conversion) = match op {
                IntOp::Divide => (BinaryOp::Divide, Conversion::Int32ToFloat64),
                IntOp::Remainder => (BinaryOp::Remainder, Conversion::Int32ToFloat64),
                IntOp::DivideUnsigned => (BinaryOp::Divide, Conversion::Uint32ToFloat64),
                _ => (BinaryOp::Remainder, Conversion::Uint32ToFloat64),
            };
            arithmetic(asm, op, [left, right], conversion)
        }
        _ => inputs[0],
    };
    asm.call_for_value(Helper::ToInt32, &[untruncated])
}

fn arithmetic(asm: &mut Assembler, op: BinaryOp, operands: [Value; 2], to: Conversion) -> Value {
    let [left, right] = operands.map(|operand| asm.convert(to, operand));
    match op {
        BinaryOp::Add => asm.float(FloatOp::Add, left, right),
        BinaryOp::Subtract => asm.float(FloatOp::Subtract, left, right),
        BinaryOp::Multiply => asm.float(FloatOp::Multiply, left, right),
        BinaryOp::Divide => asm.float(FloatOp::Divide, left, right),
        _ => asm.call_for_value(Helper::Remainder, &[left, right]),
    }
}

impl Lowering<'_> {
    /// For `CheckedInt32` and `CheckedFloat64ToInt32`.
    pub(super) fn check_in_doubles(&mut self, node: NodeId, inputs: &[Value]) -> Value {
        let (asm, mut exact) = (&mut self.asm, inputs[0]);
        if let Op::CheckedInt32(op, may_be_minus_zero) = self.graph.op(node) {
            exact = arithmetic(asm, op, [inputs[0], inputs[1]], Conversion::Int32ToFloat64);
            if !may_be_minus_zero {
                let zero = asm.double(0.0);
                exact = asm.float(FloatOp::Add, exact, zero);
            }
        }
        let int = asm.call_for_value(Helper::ToInt32, &[exact]);
        let back = asm.convert(Conversion::Int32ToFloat64, int);
        let is_exact = lower(asm, Op::NumberSameValue, &[exact, back]);
        self.fail_if(node, is_exact, false, Reason::LostPrecision);
        int
    }
}

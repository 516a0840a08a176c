//! Operations on numbers as the language defines them: in doubles, with the runtime's functions.
//!
//! They stand in where the gate refuses an inline expansion. Since they share no code with one,
//! blame can tell a mistake of this phase from one that an earlier phase passed on.

use birdstrike_base::number::MathFunction;
use birdstrike_bytecode::BinaryOp;

use super::super::Value;
use super::super::assembler::Assembler;
use super::Lowering;
use crate::ir::{
    Condition, Conversion, FloatOp, Helper, IntOp, NodeId, Reason, Simplified, SimplifiedOp,
    UnaryFloatOp,
};

/// Whether [`lower`] knows the operator, and has a way for it that differs from the inline one.
pub(super) fn covers(op: SimplifiedOp) -> bool {
    use MathFunction::{Round, Sign};
    use SimplifiedOp::*;
    matches!(
        op,
        TruncateFloat64
            | Int32Abs
            | TruncatedDivision(_)
            | NumberPowHalf
            | NumberMath(Round | Sign)
            | NumberSameValue
    )
}

pub(super) fn lower(asm: &mut Assembler, op: SimplifiedOp, inputs: &[Value]) -> Value {
    use SimplifiedOp::*;
    let untruncated = match (op, inputs) {
        (NumberMath(function), &[value]) => {
            let index = asm.int32(function as i64);
            return asm.call_for_value(Helper::Math, &[index, value]);
        }
        (NumberPowHalf, &[value]) => {
            let half = asm.double(0.5);
            return asm.call_for_value(Helper::Power, &[value, half]);
        }
        (NumberSameValue, &[left, right]) => {
            let boxed = [left, right].map(|operand| asm.box_double(operand));
            let is_same = asm.call_for_value(Helper::SameValue, &boxed);
            return asm.compare(Condition::NotEqual, is_same, 0i64);
        }
        (Int32Abs, &[value]) => {
            let value = asm.convert(Conversion::Int32ToFloat64, value);
            asm.unary_float(UnaryFloatOp::Abs, value)
        }
        (TruncatedDivision(op), &[left, right]) => {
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
        if let Simplified(SimplifiedOp::CheckedInt32(op, may_be_minus_zero)) = self.graph.op(node) {
            exact = arithmetic(asm, op, [inputs[0], inputs[1]], Conversion::Int32ToFloat64);
            if !may_be_minus_zero {
                let zero = asm.double(0.0);
                exact = asm.float(FloatOp::Add, exact, zero);
            }
        }
        let int = asm.call_for_value(Helper::ToInt32, &[exact]);
        let back = asm.convert(Conversion::Int32ToFloat64, int);
        let is_exact = lower(asm, SimplifiedOp::NumberSameValue, &[exact, back]);
        self.fail_if(node, is_exact, false, Reason::LostPrecision);
        int
    }
}

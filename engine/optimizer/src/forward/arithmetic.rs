//! Operators on numbers. They work in 32 bits where the operands are known to fit, and else in doubles.

use birdstrike_base::number::MathFunction;
use birdstrike_bytecode::BinaryOp;

use super::Pass;
use crate::ir::{
    Condition, FloatOp, Helper, IntOp, Machine, MachineOp, NodeId, Op, Rep, Simplified,
    SimplifiedOp, Type, Width,
};
use crate::representation::select_math;
use crate::rules::Rule;

fn int(op: IntOp) -> Op {
    Machine(MachineOp::Int(op, Width::Word32))
}

impl Pass<'_, '_> {
    pub(super) fn fits_word32(&self, value: NodeId) -> bool {
        let known = self.type_of(value);
        known.is(Type::INT32) || known.is(Type::UINT32)
    }

    /// Whether all operands are of this type, and the node may be computed in 32 bits.
    #[track_caller]
    fn narrows(&mut self, node: NodeId, operands: &[NodeId], of: Type) -> bool {
        operands.iter().all(|&operand| self.type_of(operand).is(of))
            && self.allows(Rule::ComputeInInt32, node)
    }

    pub(super) fn arithmetic(&mut self, node: NodeId, op: SimplifiedOp) -> Option<()> {
        use MathFunction::{Ceil, Floor, Round, Trunc};
        use SimplifiedOp::*;
        let values = self.compilation.graph.values(node);
        let operands = [*values.first()?, *values.last()?].map(|value| self.replaced(value));
        let [first, _] = operands;
        let selected = match op {
            Number(op) => return self.binary(node, op, operands),
            OddballToNumber if self.type_of(first).is(Type::NUMBER) => {
                return self.replace(Rule::UseKnownOperands, node, first);
            }
            NumberMath(Floor | Ceil | Round | Trunc)
                if self.fits_word32(first)
                    && self.replace(Rule::UseKnownOperands, node, first).is_some() =>
            {
                return Some(());
            }
            NumberMath(function) => select_math(function),
            NumberImul => int(IntOp::Multiply),
            NumberMin if self.narrows(node, &operands, Type::INT32) => int(IntOp::Min),
            NumberMax if self.narrows(node, &operands, Type::INT32) => int(IntOp::Max),
            NumberMin => Machine(MachineOp::Float(FloatOp::Min)),
            NumberMax => Machine(MachineOp::Float(FloatOp::Max)),
            NumberCompare(condition) => Machine(self.comparison(node, condition, operands)),
            _ => return None,
        };
        self.compilation.graph.set_op(node, selected);
        self.keep(node);
        Some(())
    }

    fn comparison(&mut self, node: NodeId, condition: Condition, of: [NodeId; 2]) -> MachineOp {
        if self.narrows(node, &of, Type::INT32) {
            return MachineOp::IntCompare(condition, Width::Word32);
        }
        if !self.narrows(node, &of, Type::UINT32) {
            return MachineOp::FloatCompare(condition);
        }
        let unsigned = match condition {
            Condition::Less => Condition::UnsignedLess,
            Condition::LessOrEqual => Condition::UnsignedLessOrEqual,
            other => other,
        };
        MachineOp::IntCompare(unsigned, Width::Word32)
    }

    fn binary(&mut self, node: NodeId, op: BinaryOp, operands: [NodeId; 2]) -> Option<()> {
        use BinaryOp::*;
        let [left, right] = operands.map(|operand| self.type_of(operand));
        let (sum, float) = (sum_type(op, left, right), |op| Machine(MachineOp::Float(op)));
        let (selected, result) = match op {
            Add | Subtract if sum.is(Type::INT32) && self.narrows(node, &operands, Type::INT32) => {
                (int(if op == Add { IntOp::Add } else { IntOp::Subtract }), sum)
            }
            Add | Subtract | Multiply | Divide | Remainder
                if self.outline.must_be_int32(node)
                    && self.narrows(node, &operands, Type::INT32) =>
            {
                // Its check will compute it.
                return Some(());
            }
            Add => (float(FloatOp::Add), Type::NUMBER),
            Subtract => (float(FloatOp::Subtract), Type::NUMBER),
            Multiply => (float(FloatOp::Multiply), Type::NUMBER),
            Divide => (float(FloatOp::Divide), Type::NUMBER),
            Remainder => (Machine(MachineOp::Call(Helper::Remainder)), Type::NUMBER),
            Exponentiate => (Machine(MachineOp::Call(Helper::Power)), Type::NUMBER),
            BitAnd => {
                let mask = right.as_number().filter(|_| right.is(Type::integers(0.0, MAX_INT32)));
                (int(IntOp::And), mask.map_or(Type::INT32, |mask| Type::integers(0.0, mask)))
            }
            BitOr => (int(IntOp::Or), Type::INT32),
            BitXor => (int(IntOp::Xor), Type::INT32),
            ShiftLeft => (int(IntOp::ShiftLeft), Type::INT32),
            ShiftRight => (int(IntOp::ShiftRight), Type::INT32),
            ShiftRightUnsigned => {
                let drops_a_bit = right.is(Type::integers(1.0, 31.0));
                let result =
                    if drops_a_bit { Type::integers(0.0, MAX_INT32) } else { Type::UINT32 };
                (int(IntOp::ShiftRightUnsigned), result)
            }
        };
        self.compilation.graph.set_op(node, selected);
        self.known.define(node, self.block, result);
        self.keep(node);
        Some(())
    }

    /// If [`Pass::binary`] has left the result to this check of it, computes that in 32 bits.
    pub(super) fn check_int32_result(&mut self, check: NodeId, result: NodeId) -> Option<()> {
        let Simplified(SimplifiedOp::Number(op)) = self.op(result) else { return None };
        let operands = [0, 1].map(|index| self.input(result, index));
        let [left, right] = operands.map(|operand| self.type_of(operand).min());
        let may_be_minus_zero = match op {
            BinaryOp::Multiply => left <= 0.0 && right <= 0.0,
            BinaryOp::Divide => right < 0.0,
            BinaryOp::Remainder => left < 0.0,
            _ => false,
        };
        self.keep_as(check, SimplifiedOp::CheckedInt32(op, may_be_minus_zero), &operands);
        Some(())
    }

    /// The low 32 bits of a double that is a short sum of 32-bit integers. Such a sum is exact.
    pub(super) fn truncated_sum(&mut self, value: NodeId) -> Option<NodeId> {
        (self.is_exact_sum(value, 0) && self.allows(Rule::TruncateSum, value))
            .then(|| self.sum_again(value))
    }

    fn is_exact_sum(&self, value: NodeId, depth: u32) -> bool {
        const MAX_DEPTH: u32 = 4;
        let graph = &self.compilation.graph;
        match graph.op(value) {
            Machine(MachineOp::Convert(conversion)) => conversion.reps().0 == Rep::Word32,
            Machine(MachineOp::FloatConstant(bits)) => {
                Type::number(f64::from_bits(bits)).is(Type::INT32.union(Type::UINT32))
            }
            Machine(MachineOp::Float(FloatOp::Add | FloatOp::Subtract)) if depth < MAX_DEPTH => {
                graph.values(value).iter().all(|&term| self.is_exact_sum(term, depth + 1))
            }
            _ => false,
        }
    }

    fn sum_again(&mut self, value: NodeId) -> NodeId {
        match self.op(value) {
            Machine(MachineOp::Float(op)) => {
                let terms = self.compilation.graph.operands::<2>(value);
                let terms = terms.map(|term| self.sum_again(term));
                self.add(int(if op == FloatOp::Add { IntOp::Add } else { IntOp::Subtract }), &terms)
            }
            Machine(MachineOp::FloatConstant(bits)) => {
                let constant = self.compilation.graph.number(f64::from_bits(bits));
                self.convert(constant, Rep::Word32)
            }
            _ => self.compilation.graph.value(value, 0),
        }
    }
}

const MAX_INT32: f64 = i32::MAX as f64;

/// Of a sum or a difference. It is narrow only if both operands are known to be small integers.
fn sum_type(op: BinaryOp, left: Type, right: Type) -> Type {
    let are_int32 = [left, right].iter().all(|it| it.is(Type::INT32) && !it.is_none());
    match op {
        BinaryOp::Add if are_int32 => {
            Type::integers(left.min() + right.min(), left.max() + right.max())
        }
        BinaryOp::Subtract if are_int32 => {
            Type::integers(left.min() - right.max(), left.max() - right.min())
        }
        _ => Type::NUMBER,
    }
}

//! Identities and cheaper forms of operations on numbers. Each holds for -0, NaN and the
//! infinities, or asks the types to rule them out.

use birdstrike_base::faults::Fault;
use birdstrike_base::number::MathFunction;
use birdstrike_bytecode::BinaryOp;

use crate::Compilation;
use crate::ir::{Constant, NodeId, Simplified, SimplifiedOp, Type};
use crate::rules::Rule;

pub(super) fn simplify(compilation: &mut Compilation<'_>, node: NodeId) -> Option<()> {
    let graph = &compilation.graph;
    match graph.op(node) {
        Simplified(SimplifiedOp::Number(op)) => {
            let [left, right] = graph.operands(node);
            let is_commutative = graph.op(node).row().is_commutative;
            match (graph.as_number(left), graph.as_number(right)) {
                (_, Some(constant)) => with_constant(compilation, node, op, 0, constant),
                (Some(constant), _) if is_commutative => {
                    with_constant(compilation, node, op, 1, constant)
                }
                _ if op == BinaryOp::Subtract
                    && graph.unrefined(left) == graph.unrefined(right)
                    && compilation.options.planted(Fault::SelfDifferenceIsZero) =>
                {
                    compilation.replace_by_constant(
                        Rule::RemoveIdentity,
                        node,
                        Constant::number(0.0),
                    )
                }
                _ => None,
            }
        }
        Simplified(SimplifiedOp::NumberMath(function)) => {
            let unchanged = match function {
                MathFunction::Floor
                | MathFunction::Ceil
                | MathFunction::Round
                | MathFunction::Trunc => Type::INTEGER.union(Type::MINUS_ZERO),
                MathFunction::Abs => Type::range(0.0, f64::INFINITY, true),
                _ => return None,
            };
            if !graph.type_of(graph.value(node, 0)).is(unchanged.union(Type::NAN)) {
                return None;
            }
            compilation.replace_by_input(Rule::RemoveIdentity, node, 0)
        }
        _ => None,
    }
}

/// `position` is that of the operand which is not the constant.
fn with_constant(
    compilation: &mut Compilation<'_>,
    node: NodeId,
    op: BinaryOp,
    position: usize,
    constant: f64,
) -> Option<()> {
    use BinaryOp::*;
    let operand = compilation.graph.value(node, position);
    let operand_type = compilation.graph.type_of(operand);
    let is_identity = match op {
        Add | Subtract => {
            constant == 0.0
                && (!operand_type.maybe(Type::MINUS_ZERO)
                    || compilation.options.planted(Fault::AddingZeroIsIdentity))
        }
        Multiply | Divide | Exponentiate => constant == 1.0,
        BitOr | BitXor | ShiftLeft | ShiftRight => constant == 0.0 && operand_type.is(Type::INT32),
        BitAnd => constant == -1.0 && operand_type.is(Type::INT32),
        ShiftRightUnsigned => constant == 0.0 && operand_type.is(Type::UINT32),
        Remainder => false,
    };
    let is_power_of_two =
        constant.is_normal() && constant.recip().is_normal() && constant.to_bits() << 12 == 0;
    match op {
        _ if is_identity => compilation.replace_by_input(Rule::RemoveIdentity, node, position),
        Exponentiate if constant == 2.0 => compilation.morph(
            Rule::ReducePower,
            node,
            SimplifiedOp::Number(Multiply),
            &[operand, operand],
        ),
        Exponentiate if constant == 0.5 && compilation.options.planted(Fault::PowHalfIsSqrt) => {
            compilation.morph(
                Rule::ReducePower,
                node,
                SimplifiedOp::NumberMath(MathFunction::Sqrt),
                &[operand],
            )
        }
        Exponentiate if constant == 0.5 => {
            compilation.morph(Rule::ReducePower, node, SimplifiedOp::NumberPowHalf, &[operand])
        }
        Exponentiate if constant == -0.5 => {
            compilation.begin(Rule::ReducePower, node).map(|graph| {
                let operands =
                    [graph.number(1), graph.pure(SimplifiedOp::NumberPowHalf, &[operand])];
                graph.morph(node, SimplifiedOp::Number(Divide), &operands);
            })
        }
        // An int32 quotient may stay an integer division.
        Divide if is_power_of_two && !operand_type.is(Type::INT32) => {
            compilation.begin(Rule::DivideByPowerOfTwo, node).map(|graph| {
                let reciprocal = graph.number(constant.recip());
                graph.morph(node, SimplifiedOp::Number(Multiply), &[operand, reciprocal]);
            })
        }
        _ => None,
    }
}

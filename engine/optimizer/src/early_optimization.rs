//! Early optimization: identities and cheaper forms of machine operators, and value numbering of
//! the conversions that simplified lowering has made.
//!
//! For `x & 255 & 15`:
//!
//! ```text
//! v3 = Int32And v2, 255    =>  v3 = Int32And v2, 15
//! v4 = Int32And v3, 15
//! ```

use crate::Compilation;
use crate::ir::{
    Conversion, Graph, IntOp, Machine, MachineOp, NodeId, Simplified, SimplifiedOp, Width,
};
use crate::rules::Rule;
use birdstrike_base::faults::Fault;

pub(crate) fn optimize_machine_graph(compilation: &mut Compilation<'_>) {
    crate::peephole::run_to_fixed_point(compilation, |compilation, node| {
        fold_round_trip(compilation, node).or_else(|| simplify_with_constant(compilation, node));
    });
}

fn fold_round_trip(compilation: &mut Compilation<'_>, node: NodeId) -> Option<()> {
    let graph = &compilation.graph;
    let &[inner] = graph.values(node) else { return None };
    let &[original] = graph.values(inner) else { return None };
    match (graph.op(node), graph.op(inner)) {
        (
            Simplified(SimplifiedOp::TaggedToInt32 | SimplifiedOp::TruncateTagged),
            Simplified(SimplifiedOp::Int32ToTagged),
        )
        | (Simplified(SimplifiedOp::TruncateTagged), Simplified(SimplifiedOp::Uint32ToTagged))
        | (
            Simplified(SimplifiedOp::TruncateFloat64),
            Machine(MachineOp::Convert(Conversion::Int32ToFloat64 | Conversion::Uint32ToFloat64)),
        )
        | (
            Simplified(SimplifiedOp::CheckedFloat64ToInt32),
            Machine(MachineOp::Convert(Conversion::Int32ToFloat64)),
        ) => {
            compilation.begin(Rule::FoldRoundTrip, node).map(|graph| graph.replace(node, original))
        }
        (
            Simplified(SimplifiedOp::TruncateTagged),
            Simplified(SimplifiedOp::Float64ToTagged(_)),
        ) => {
            compilation.morph(Rule::FoldRoundTrip, node, SimplifiedOp::TruncateFloat64, &[original])
        }
        _ => None,
    }
}

/// The other operand of a 32-bit operator that has a constant one, and that constant.
fn split_constant(graph: &Graph, node: NodeId) -> Option<(NodeId, i32)> {
    let &[left, right] = graph.values(node) else { return None };
    match (graph.op(left), graph.op(right)) {
        (_, Machine(MachineOp::IntConstant(Width::Word32, constant))) => {
            Some((left, constant as i32))
        }
        (Machine(MachineOp::IntConstant(Width::Word32, constant)), _)
            if graph.op(node).row().is_commutative =>
        {
            Some((right, constant as i32))
        }
        _ => None,
    }
}

fn simplify_with_constant(compilation: &mut Compilation<'_>, node: NodeId) -> Option<()> {
    use IntOp::*;
    let graph = &compilation.graph;
    let (Machine(MachineOp::Int(op, Width::Word32))
    | Simplified(SimplifiedOp::TruncatedDivision(op))) = graph.op(node)
    else {
        return None;
    };
    let (operand, constant) = split_constant(graph, node)?;
    let exponent = (constant as u32).is_power_of_two().then_some(constant.trailing_zeros() as i32);
    let inner = split_constant(graph, operand)
        .filter(|_| graph.op(operand) == graph.op(node) && graph.op(node).row().is_associative);
    let (rule, op, operand, constant) = match (op, constant, exponent, inner) {
        (Add | Subtract | Or | Xor | ShiftLeft | ShiftRight | ShiftRightUnsigned, 0, ..)
        | (And, -1, ..)
        | (Multiply, 1, ..) => {
            return compilation
                .begin(Rule::FoldMachineIdentity, node)
                .map(|graph| graph.replace(node, operand));
        }
        (Multiply, _, Some(exponent), _) => (Rule::ReduceStrength, ShiftLeft, operand, exponent),
        // A signed dividend would round the other way.
        (DivideUnsigned, _, Some(exponent), _) => {
            (Rule::ReduceStrength, ShiftRightUnsigned, operand, exponent)
        }
        (Divide, _, Some(exponent), _)
            if compilation.options.planted(Fault::SignedDivisionIsShift) =>
        {
            (Rule::ReduceStrength, ShiftRight, operand, exponent)
        }
        (Remainder, _, Some(_), _) if compilation.options.planted(Fault::SignedRemainderIsMask) => {
            (Rule::ReduceStrength, And, operand, constant.wrapping_sub(1))
        }
        (RemainderUnsigned, _, Some(_), _) => {
            (Rule::ReduceStrength, And, operand, constant.wrapping_sub(1))
        }
        (Add, .., Some((innermost, first))) => {
            (Rule::ReassociateConstants, op, innermost, first.wrapping_add(constant))
        }
        (And, .., Some((innermost, first))) => {
            (Rule::ReassociateConstants, op, innermost, first & constant)
        }
        (Or, .., Some((innermost, first))) => {
            (Rule::ReassociateConstants, op, innermost, first | constant)
        }
        (Xor, .., Some((innermost, first))) => {
            (Rule::ReassociateConstants, op, innermost, first ^ constant)
        }
        _ => return None,
    };
    let graph = compilation.begin(rule, node)?;
    let constant = graph.leaf(MachineOp::IntConstant(Width::Word32, constant.into()));
    graph.morph(node, MachineOp::Int(op, Width::Word32), &[operand, constant]);
    Some(())
}

//! Simplified lowering: choosing how each value is held, and the operators that go with that.
//!
//! Backwards, each node learns how much of its value its users observe; a deopt observes all of
//! it. From that and the types, [`select`] picks an operator. Forwards, [`convert`] then bridges
//! each edge whose ends disagree. No conversion can fail: graph building has put in every check.
//!
//! A sum and its overflow check become one operation on 32 bits:
//!
//! ```text
//! v2 = NumberAdd v1, 1    =>  v2 = TaggedToInt32 v1
//! v3 = Check[Int32] v2        v3 = CheckedInt32Add v2, 1
//! Return v3                   v4 = Int32ToTagged v3
//!                             Return v4
//! ```

mod convert;
mod select;

use birdstrike_base::faults::Fault;
use birdstrike_bytecode::BinaryOp;
use cranelift_entity::SecondaryMap;

use crate::Compilation;
use crate::ir::{NodeId, Op, Rep, Simplified, SimplifiedOp, Type, TypeTest};
use crate::rules::Rule;
use crate::trimming::trim;
use select::Selector;
pub(crate) use select::select_math;

/// How much of a number its users observe, from least to most.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Truncation {
    /// Only its ToInt32.
    #[default]
    Word32,
    /// All but the sign of a zero.
    IgnoresZeroSign,
    Exact,
}

pub(crate) fn select_representations(compilation: &mut Compilation<'_>) {
    for &node in compilation.graph.order().iter() {
        fuse_overflow_check(compilation, node);
    }
    let order = trim(&mut compilation.graph);
    let mut selector = Selector::default();
    let mut truncations =
        SecondaryMap::<NodeId, Truncation>::with_capacity(compilation.graph.size());
    let mut selected = SecondaryMap::with_default(Op::Replaced);
    // Going backwards, only what a loop phi asks of its back edge comes too late.
    let mut is_stale = true;
    while std::mem::take(&mut is_stale) {
        for &node in order.iter().rev() {
            let (op, passed_on) = selector.select(compilation, node, truncations[node]);
            selected[node] = op;
            let (graph, row) = (&compilation.graph, op.row());
            for (index, &value) in graph.values(node).iter().enumerate() {
                let demanded =
                    if row.input(index) == Rep::Word32 { Truncation::Word32 } else { passed_on };
                if demanded > truncations[value] {
                    truncations[value] = demanded;
                    is_stale |=
                        matches!(op, Op::Phi(_)) && graph.op(graph.control(node)) == Op::Loop;
                }
            }
        }
    }
    for &node in order.iter() {
        match selected[node] {
            Op::Replaced => compilation.graph.forward(node, compilation.graph.value(node, 0)),
            op => compilation.graph.set_op(node, op),
        }
    }
    convert::insert_conversions(compilation);
}

fn fuse_overflow_check(compilation: &mut Compilation<'_>, check: NodeId) -> Option<()> {
    use BinaryOp::*;
    let graph = &compilation.graph;
    if graph.op(check) != SimplifiedOp::Check(TypeTest::Int32) {
        return None;
    }
    let result = graph.value(check, 0);
    let Simplified(SimplifiedOp::Number(op @ (Add | Subtract | Multiply | Divide | Remainder))) =
        graph.op(result)
    else {
        return None;
    };
    let operands = graph.operands::<2>(result);
    if !operands.iter().all(|&operand| graph.type_of(operand).is(Type::INT32)) {
        return None;
    }
    let is_square = op == Multiply && graph.unrefined(operands[0]) == graph.unrefined(operands[1]);
    let may_be_minus_zero = graph.type_of(result).maybe(Type::MINUS_ZERO)
        && !is_square
        && !(op == Multiply && compilation.options.planted(Fault::MultiplySkipsMinusZeroCheck));
    compilation.morph(
        Rule::FuseOverflowCheck,
        check,
        SimplifiedOp::CheckedInt32(op, may_be_minus_zero),
        &operands,
    )
}

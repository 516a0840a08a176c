//! Checks that cannot fail, and tests whose answers are known or simpler than they look.

use birdstrike_base::faults::Fault;

use crate::Compilation;
use crate::ir::{
    Condition, Constant, Field, FieldKind, NodeId, Op, Regions, Relation, Simplified, SimplifiedOp,
    Type, TypeTest,
};
use crate::rules::Rule;

pub(super) fn simplify(compilation: &mut Compilation<'_>, node: NodeId) -> Option<()> {
    let graph = &compilation.graph;
    let &first = graph.values(node).first()?;
    let (op, first_type) = (graph.op(node), graph.type_of(first));
    match op {
        Simplified(SimplifiedOp::Check(test) | SimplifiedOp::Refine(test))
            if first_type.is(test.accepted()) =>
        {
            let is_overflow_check = test == TypeTest::Int32
                && matches!(graph.op(first), Simplified(SimplifiedOp::Number(_)));
            compilation.replace_by_input(
                if is_overflow_check { Rule::RemoveOverflowCheck } else { Rule::RemoveTypeCheck },
                node,
                0,
            )
        }
        Simplified(SimplifiedOp::KeepType) if first_type.is(graph.type_of(node)) => {
            compilation.graph.replace(node, first);
            Some(())
        }
        Simplified(SimplifiedOp::CheckBounds)
            if is_in_bounds(compilation, graph.operands(node)) =>
        {
            compilation.replace_by_input(Rule::RemoveBoundsCheck, node, 0)
        }
        Simplified(SimplifiedOp::OddballToNumber) if first_type.is(Type::NUMBER) => {
            compilation.replace_by_input(Rule::RemoveConversion, node, 0)
        }
        Simplified(SimplifiedOp::HoleToUndefined) if !first_type.maybe(Type::HOLE) => {
            compilation.replace_by_input(Rule::RemoveConversion, node, 0)
        }
        Simplified(SimplifiedOp::ToBoolean) if first_type.is(Type::BOOLEAN) => {
            compilation.replace_by_input(Rule::LowerToBoolean, node, 0)
        }
        Simplified(SimplifiedOp::ToBoolean) if first_type.is(Type::OBJECT.union(Type::NULLISH)) => {
            compilation.morph(
                Rule::LowerToBoolean,
                node,
                SimplifiedOp::Is(TypeTest::Cell),
                &[first],
            )
        }
        Op::DeoptimizeIf(bit, _) if first_type.is(Type::boolean(!bit)) => {
            compilation.begin(Rule::FoldConstant, node).map(|graph| graph.remove(node))
        }
        Simplified(SimplifiedOp::Not) => fold_negation(compilation, node, first),
        Simplified(SimplifiedOp::IsShape(shapes))
            if let Simplified(SimplifiedOp::Shape(shape)) = graph.op(first) =>
        {
            compilation.replace_by_constant(
                Rule::FoldShapeTest,
                node,
                Constant::Boolean(shapes.contains(shape)),
            )
        }
        Simplified(SimplifiedOp::Identical) => {
            let [left, right] = graph.operands(node).map(|operand| graph.unrefined(operand));
            let is_identical = (left == right && !first_type.maybe(Type::NUMBER))
                .then_some(true)
                .or((!graph.may_alias(left, right)).then_some(false))?;
            compilation.replace_by_constant(
                Rule::FoldIdentityTest,
                node,
                Constant::Boolean(is_identical),
            )
        }
        Simplified(SimplifiedOp::StrictEqual | SimplifiedOp::SameValue) => {
            let operands = graph.operands::<2>(node);
            let types = operands.map(|operand| graph.type_of(operand));
            let lowered = if types.iter().all(|operand| operand.is(Type::NUMBER)) {
                if op == SimplifiedOp::SameValue {
                    Simplified(SimplifiedOp::NumberSameValue)
                } else {
                    Simplified(SimplifiedOp::NumberCompare(Condition::Equal))
                }
            } else {
                // Only numbers, strings and BigInts can be equal without being the same word.
                let may_both_be = |kind| types.iter().all(|operand| operand.maybe(kind));
                (![Type::NUMBER, Type::STRING, Type::BIGINT].into_iter().any(may_both_be))
                    .then_some(Simplified(SimplifiedOp::Identical))?
            };
            compilation.morph(Rule::LowerComparison, node, lowered, &operands)
        }
        Simplified(SimplifiedOp::LoadField(field)) if field.region() == Regions::BUFFER_BOUNDS => {
            let kind = if field.kind == FieldKind::TypedData {
                FieldKind::FixedData
            } else {
                FieldKind::FixedLength
            };
            if !compilation.broker.assume_fixed_buffers() {
                return None;
            }
            compilation.morph(
                Rule::AssumeFixedBuffer,
                node,
                SimplifiedOp::LoadField(Field { kind, ..field }),
                &[first],
            )
        }
        Simplified(SimplifiedOp::LoadField(field)) if field.region() == Regions::NONE => {
            let value = compilation
                .broker
                .immutable_field(graph.as_cell(graph.unrefined(first))?, field.kind)?;
            compilation.replace_by_constant(Rule::FoldImmutableField, node, value)
        }
        _ => None,
    }
}

fn is_in_bounds(compilation: &Compilation<'_>, [index, length]: [NodeId; 2]) -> bool {
    let graph = &compilation.graph;
    let (index_type, length_type) = (graph.type_of(index), graph.type_of(length));
    let mut refinements = std::iter::successors(Some(index), |&value| {
        graph.op(value).is_refinement().then(|| graph.value(value, 0))
    });
    let is_below_length = |value| {
        let op = graph.op(value);
        matches!(
            op,
            Simplified(
                SimplifiedOp::Bound(Relation::Below | Relation::AtMost) | SimplifiedOp::CheckBounds
            )
        ) && graph.unrefined(graph.value(value, 1)) == graph.unrefined(length)
            && (op != SimplifiedOp::Bound(Relation::AtMost)
                || compilation.options.planted(Fault::BoundsCheckIgnoresLastIteration))
    };
    index_type.is(Type::integers(0.0, i32::MAX.into()))
        && (index_type.max() < length_type.min() || refinements.any(is_below_length))
}

fn fold_negation(compilation: &mut Compilation<'_>, node: NodeId, operand: NodeId) -> Option<()> {
    let graph = &compilation.graph;
    match graph.op(operand) {
        Simplified(SimplifiedOp::Not) => {
            let original = graph.value(operand, 0);
            compilation.begin(Rule::FoldNegation, node).map(|graph| graph.replace(node, original))
        }
        Simplified(SimplifiedOp::NumberCompare(
            condition @ (Condition::Less | Condition::LessOrEqual),
        )) => {
            let [left, right] = graph.operands(operand);
            let may_be_nan = graph.type_of(left).union(graph.type_of(right)).maybe(Type::NAN);
            if may_be_nan && !compilation.options.planted(Fault::NegatedComparisonFlipped) {
                return None;
            }
            let opposite =
                if condition == Condition::Less { Condition::LessOrEqual } else { Condition::Less };
            compilation.morph(
                Rule::FoldNegation,
                node,
                SimplifiedOp::NumberCompare(opposite),
                &[right, left],
            )
        }
        _ => None,
    }
}

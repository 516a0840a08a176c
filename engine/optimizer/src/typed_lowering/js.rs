//! JavaScript operators whose operands' types rule out program code.

use birdstrike_bytecode::CompareOp;

use crate::Compilation;
use crate::broker::StandardCell;
use crate::ir::{
    Condition, Constant, Field, Graph, Js, JsOp, NodeId, Simplified, SimplifiedOp, Type,
};
use crate::lowering::{lower_comparison, unary_as_binary};
use crate::rules::Rule;

pub(super) fn lower(compilation: &mut Compilation<'_>, node: NodeId) -> Option<()> {
    let graph = &compilation.graph;
    let all_are =
        |expected| graph.values(node).iter().all(|&value| graph.type_of(value).is(expected));
    match graph.op(node) {
        Js(JsOp::Binary(op)) if all_are(Type::NUMBER_OR_ODDBALL) => {
            let graph = compilation.begin(Rule::LowerArithmetic, node)?;
            let operands = graph.operands::<2>(node).map(|operand| to_number(graph, operand));
            graph.morph(node, SimplifiedOp::Number(op), &operands);
        }
        Js(JsOp::Unary(op)) if all_are(Type::NUMBER_OR_ODDBALL) => {
            let graph = compilation.begin(Rule::LowerArithmetic, node)?;
            let operand = to_number(graph, graph.value(node, 0));
            match unary_as_binary(op).map(|(op, constant)| (op, graph.number(constant))) {
                Some((op, constant)) => {
                    graph.morph(node, SimplifiedOp::Number(op), &[operand, constant])
                }
                None => graph.replace(node, operand),
            }
        }
        Js(JsOp::Compare(op)) => return lower_compare(compilation, node, op),
        Js(JsOp::TypeOf) => {
            let names = [
                (Type::NUMBER, "number"),
                (Type::STRING, "string"),
                (Type::SYMBOL, "symbol"),
                (Type::BIGINT, "bigint"),
                (Type::BOOLEAN, "boolean"),
                (Type::UNDEFINED, "undefined"),
                (Type::FUNCTION, "function"),
                (Type::OBJECT.without(Type::FUNCTION).union(Type::NULL), "object"),
            ];
            let (_, name) = names.into_iter().find(|&(values, _)| all_are(values))?;
            let name = compilation.broker.standard_cell(StandardCell::Text(name));
            return compilation.replace_by_constant(Rule::LowerTypeOf, node, Constant::Cell(name));
        }
        Js(JsOp::CoerceThis) if all_are(Type::OBJECT) => {
            return compilation.replace_by_input(Rule::LowerThis, node, 0);
        }
        Js(JsOp::CoerceThis) if all_are(Type::NULLISH) => {
            let global = compilation.broker.standard_cell(StandardCell::GlobalObject);
            return compilation.replace_by_constant(Rule::LowerThis, node, Constant::Cell(global));
        }
        Js(JsOp::GetProperty(name))
            if all_are(Type::STRING)
                && name == compilation.broker.standard_cell(StandardCell::Text("length")) =>
        {
            let graph = compilation.begin(Rule::LowerStringLength, node)?;
            graph.morph(
                node,
                SimplifiedOp::LoadField(Field::STRING_LENGTH),
                &graph.operands::<1>(node),
            );
        }
        Js(JsOp::InstanceOf) => {
            let [value, constructor] = graph.operands(node);
            let prototype = compilation.broker.instance_prototype(graph.as_cell(constructor)?)?;
            let graph = compilation.begin(Rule::LowerInstanceOf, node)?;
            let prototype = graph.cell(prototype);
            graph.morph(node, SimplifiedOp::HasPrototype, &[value, prototype]);
        }
        _ => return None,
    }
    Some(())
}

fn to_number(graph: &mut Graph, value: NodeId) -> NodeId {
    if graph.type_of(value).is(Type::NUMBER) {
        value
    } else {
        graph.pure(SimplifiedOp::OddballToNumber, &[value])
    }
}

fn lower_compare(compilation: &mut Compilation<'_>, node: NodeId, op: CompareOp) -> Option<()> {
    let (condition, operands, is_negated) = lower_comparison(op, compilation.graph.operands(node));
    let both = operands
        .iter()
        .fold(Type::NONE, |both, &operand| both.union(compilation.graph.type_of(operand)));
    let is_strict = matches!(op, CompareOp::StrictEqual | CompareOp::StrictNotEqual);
    let lowered = match condition {
        Condition::Equal if is_strict || both.is(Type::STRING) => {
            Simplified(SimplifiedOp::StrictEqual)
        }
        Condition::Equal if both.is(Type::OBJECT.union(Type::NULLISH)) => {
            Simplified(SimplifiedOp::IdenticalOrNullish)
        }
        Condition::Equal if both.is(Type::NUMBER.union(Type::BOOLEAN)) => {
            Simplified(SimplifiedOp::NumberCompare(condition))
        }
        Condition::Equal => return None,
        _ if both.is(Type::STRING) => Simplified(SimplifiedOp::StringCompare(condition)),
        _ if both.is(Type::NUMBER_OR_ODDBALL) => Simplified(SimplifiedOp::NumberCompare(condition)),
        _ => return None,
    };
    let graph = compilation.begin(Rule::LowerComparison, node)?;
    let operands = if let Simplified(SimplifiedOp::NumberCompare(_)) = lowered {
        operands.map(|operand| to_number(graph, operand))
    } else {
        operands
    };
    if is_negated {
        let holds = if lowered.row().is_pure() {
            graph.pure(lowered, &operands)
        } else {
            graph.insert_before(node, lowered, &operands)
        };
        graph.morph(node, SimplifiedOp::Not, &[holds]);
    } else {
        graph.morph(node, lowered, &operands);
    }
    Some(())
}

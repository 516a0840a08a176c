//! `--assert-types`: a test at run time for each type that the typer has inferred.

use cranelift_entity::EntitySet;

use crate::ir::{
    Graph, Helper, Js, JsOp, MachineOp, NodeId, Op, Rep, Simplified, SimplifiedOp, Type,
};

/// Tests each value just before the first effect that depends on it. It runs before any fold, so
/// a wrong type is caught even where folding would have hidden it.
pub(crate) fn assert_types(graph: &mut Graph) {
    let mut seen = EntitySet::new();
    for &user in graph.order().iter() {
        // A call's result is no value until the branch on its exception has been taken.
        let tests_exception = graph
            .values(user)
            .first()
            .is_some_and(|&value| graph.op(value) == SimplifiedOp::HasThrown);
        if graph.effects(user).len() != 1 || tests_exception || initializes_cell(graph, user) {
            continue;
        }
        let mut pending = graph.values(user).to_vec();
        while let Some(value) = pending.pop() {
            if !seen.insert(value) {
                continue;
            }
            if graph.op(value).row().is_pure() {
                pending.extend(graph.values(value));
            }
            if is_worth_testing(graph, value) {
                graph.current_origin = graph.origin(value);
                let index = graph.number(graph.assertions.len() as u32);
                graph.assertions.push((
                    graph.type_of(value),
                    graph.op(value).name(),
                    graph.origin(value),
                ));
                graph.insert_before(user, MachineOp::Call(Helper::AssertType), &[value, index]);
            }
        }
    }
}

fn initializes_cell(graph: &Graph, node: NodeId) -> bool {
    matches!(
        graph.op(node),
        Simplified(SimplifiedOp::StoreField(_) | SimplifiedOp::StoreElement(_))
    ) && matches!(graph.op(graph.value(node, 0)), Simplified(SimplifiedOp::Allocate(_)))
}

/// Only a type that was computed from others can be wrong in an interesting way.
fn is_worth_testing(graph: &Graph, value: NodeId) -> bool {
    let (op, value_type) = (graph.op(value), graph.type_of(value));
    let is_computed = match op {
        Op::Phi(_)
        | Simplified(SimplifiedOp::Bound(_) | SimplifiedOp::CheckBounds)
        | Js(JsOp::Binary(_) | JsOp::Unary(_)) => true,
        _ => {
            op.row().is_pure()
                && matches!(op, Simplified(_))
                && op.row().output != Rep::Word32
                && !op.is_constant()
        }
    };
    is_computed
        && value_type.is(Type::VALUE)
        && ![Type::NUMBER, Type::BOOLEAN].iter().any(|whole| whole.is(value_type))
}

//! Removing what cannot run, and what runs for nothing.
//!
//! Nodes that the graph's end does not reach are gone already. This pass cuts the control flow
//! behind constant branches, and takes unused values off the effect chain.
//!
//! Later phases call it whenever they have made a condition constant:
//!
//! ```text
//! Branch true ? b1 : b2    =>  Return v0
//! b1: Return v0
//! b2: Return v1
//! ```

use std::rc::Rc;

use birdstrike_base::faults::Fault;
use cranelift_entity::EntitySet;

use crate::Compilation;
use crate::ir::{
    Constant, Graph, Machine, MachineOp, NodeId, Op, Simplified, SimplifiedOp, TypeTest,
};
use crate::rules::Rule;

/// The first trimming, before the typer.
///
/// A check of a result that is a number anyway guards only its own users. Once types exist, a
/// fold may have relied on it without being its user, so it can be dropped now or never.
pub(crate) fn trim_new_graph(compilation: &mut Compilation<'_>) {
    let order = trim(&mut compilation.graph);
    let mut uses = cranelift_entity::SecondaryMap::<NodeId, u32>::new();
    let graph = &compilation.graph;
    order.iter().flat_map(|&node| graph.values(node)).for_each(|&value| uses[value] += 1);
    for &node in order.iter().rev() {
        let graph = &compilation.graph;
        let is_result_check = |node| {
            graph.op(node) == SimplifiedOp::Check(TypeTest::Int32)
                && (matches!(graph.op(graph.unrefined(node)), Simplified(SimplifiedOp::Number(_)))
                    || compilation.options.planted(Fault::UnusedOperationIsDropped))
        };
        let is_dead = uses[node] == 0 && graph.op(node).row().is_pure();
        let values = smallvec::SmallVec::<[_; 2]>::from_slice(graph.values(node));
        let is_dropped = uses[node] == 0
            && is_result_check(node)
            && compilation.allows(Rule::DropUnusedOverflowCheck, node);
        if is_dropped {
            compilation.graph.remove(node);
        }
        if is_dropped || is_dead {
            values.into_iter().for_each(|value| uses[value] -= 1);
        }
    }
}

/// Returns the new [`Graph::order`].
pub(crate) fn trim(graph: &mut Graph) -> Rc<[NodeId]> {
    if graph.trimmed_version != Some(graph.version) {
        let order = graph.order();
        let used = graph.used_values(&order);
        let mut has_dead_control = false;
        for &node in order.iter() {
            match graph.op(node) {
                Op::Branch => has_dead_control |= constant_condition(graph, node).is_some(),
                Op::Merge => has_dead_control |= graph.controls(node).len() == 1,
                op if !used.contains(node)
                    && !graph.effects(node).is_empty()
                    && op.row().is_eliminatable() =>
                {
                    graph.remove(node)
                }
                _ => {}
            }
        }
        if has_dead_control {
            cut_unreachable_control(graph, &order);
        }
        graph.trimmed_version = Some(graph.version);
    }
    graph.order()
}

fn constant_condition(graph: &Graph, branch: NodeId) -> Option<bool> {
    match graph.op(graph.value(branch, 0)) {
        Op::Constant(Constant::Boolean(condition)) => Some(condition),
        Machine(MachineOp::IntConstant(_, bit)) => Some(bit != 0),
        _ => None,
    }
}

fn cut_unreachable_control(graph: &mut Graph, order: &[NodeId]) {
    let mut reachable = EntitySet::with_capacity(graph.size());
    for &node in order {
        let is_reachable = match graph.op(node) {
            Op::Start => true,
            op @ (Op::IfTrue | Op::IfFalse) => {
                reachable.contains(graph.control(node))
                    && constant_condition(graph, graph.control(node)) != Some(op == Op::IfFalse)
            }
            Op::Merge | Op::End => {
                graph.controls(node).iter().any(|&control| reachable.contains(control))
            }
            _ => graph.controls(node).first().is_some_and(|&control| reachable.contains(control)),
        };
        if is_reachable {
            reachable.insert(node);
        }
    }
    // In reverse, so that each node still finds its control input as it was.
    for &node in order.iter().rev().filter(|&&node| reachable.contains(node)) {
        match graph.op(node) {
            Op::IfTrue | Op::IfFalse
                if constant_condition(graph, graph.control(node)).is_some() =>
            {
                graph.remove(node)
            }
            Op::Branch if constant_condition(graph, node).is_some() => graph.remove(node),
            Op::Phi(_) | Op::EffectPhi => {
                keep_reachable_inputs(graph, node, graph.control(node), &reachable)
            }
            Op::Merge | Op::Loop => keep_reachable_inputs(graph, node, node, &reachable),
            Op::End => {
                let is_live = |&exit: &NodeId| {
                    let stays_a_loop = || {
                        graph
                            .controls(graph.control(exit))
                            .iter()
                            .all(|&control| reachable.contains(control))
                    };
                    reachable.contains(exit) && (graph.op(exit) != Op::Terminate || stays_a_loop())
                };
                let exits: smallvec::SmallVec<_> =
                    graph.controls(node).iter().copied().filter(is_live).collect();
                if exits.len() < graph.controls(node).len() {
                    graph.rewrite(node, Op::End, |inputs| inputs.controls = exits);
                }
            }
            _ => {}
        }
    }
}

/// Drops the inputs of a merge, or of one of its phis, that belong to unreachable predecessors.
fn keep_reachable_inputs(
    graph: &mut Graph,
    node: NodeId,
    merge: NodeId,
    reachable: &EntitySet<NodeId>,
) {
    let keeps: Vec<bool> =
        graph.controls(merge).iter().map(|&control| reachable.contains(control)).collect();
    let kept = keeps.iter().filter(|&&keep| keep).count();
    if kept == keeps.len() && kept > 1 {
        return;
    }
    let op = graph.op(node);
    graph.rewrite(node, if kept == 1 { Op::Replaced } else { op }, |inputs| {
        let group = match op {
            Op::Phi(_) => &mut inputs.values,
            Op::EffectPhi => &mut inputs.effects,
            _ => &mut inputs.controls,
        };
        let mut keeps = keeps.iter();
        group.retain(|_| keeps.next() == Some(&true));
    });
}

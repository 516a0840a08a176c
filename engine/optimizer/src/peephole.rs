//! The driver of all local rewrites.
//!
//! It visits each node after its inputs: brings its inputs and its type up to date, lets the
//! rules at it, and merges it with an equal pure node. It sweeps until nothing changes, or
//! [`MAX_SWEEPS`] times.
//!
//! A rule looks at one node and what that uses. It may morph or replace the node, and make new
//! pure ones, once the gate allows it. It must not undo another rule.

use birdstrike_base::faults::Fault;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::Compilation;
use crate::ir::{Condition, Graph, NodeId, Op, Simplified, SimplifiedOp};
use crate::rules::Rule;
use crate::trimming::trim;

/// Chains of rewrites that need more sweeps than this are not worth the time.
const MAX_SWEEPS: usize = 6;

pub(crate) fn run_to_fixed_point(
    compilation: &mut Compilation<'_>,
    mut rules: impl FnMut(&mut Compilation<'_>, NodeId),
) {
    let mut order = trim(&mut compilation.graph);
    for _ in 0..MAX_SWEEPS {
        let size = compilation.graph.size();
        let needs_another = sweep(compilation, &order, &mut rules);
        let version = compilation.graph.version;
        order = trim(&mut compilation.graph);
        let has_new_work = order.iter().any(|&node| {
            node.as_u32() as usize >= size && !compilation.graph.op(node).is_constant()
        });
        if !needs_another && !has_new_work && compilation.graph.version == version {
            break;
        }
    }
}

/// Visits each node once. Tells whether a loop phi has missed a change to its back edge.
pub(crate) fn sweep(
    compilation: &mut Compilation<'_>,
    order: &[NodeId],
    mut rules: impl FnMut(&mut Compilation<'_>, NodeId),
) -> bool {
    let mut numbered: FxHashMap<(Op, SmallVec<[NodeId; 2]>), NodeId> = FxHashMap::default();
    let mut back_edges = Vec::new();
    for &node in order {
        let graph = &mut compilation.graph;
        graph.resolve_inputs(node);
        match graph.op(node) {
            op if op.is_constant() || op.is_state() => continue,
            Op::Phi(_) if graph.op(graph.control(node)) == Op::Loop => {
                back_edges.push(graph.value(node, 1))
            }
            _ => {}
        }
        graph.current_origin = graph.origin(node);
        graph.narrow_type(node);
        if remove_redundant_phi(graph, node) {
            continue;
        }
        rules(compilation, node);
        let op = compilation.graph.op(node);
        let row = op.row();
        if row.is_pure() && op != Op::Replaced {
            let mut values = SmallVec::from_slice(compilation.graph.values(node));
            if row.is_commutative {
                values.sort();
            }
            let key = match op {
                Simplified(SimplifiedOp::NumberCompare(Condition::LessOrEqual))
                    if compilation.options.planted(Fault::NumberingIgnoresCondition) =>
                {
                    Simplified(SimplifiedOp::NumberCompare(Condition::Less))
                }
                _ => op,
            };
            let first = *numbered.entry((key, values)).or_insert(node);
            if first != node && compilation.allows(Rule::NumberValues, node) {
                compilation.graph.replace(node, first);
            }
        }
    }
    back_edges.into_iter().any(|value| compilation.graph.op(value) == Op::Replaced)
}

/// A phi of one value and perhaps itself is that value.
fn remove_redundant_phi(graph: &mut Graph, node: NodeId) -> bool {
    let Op::Phi(_) = graph.op(node) else { return false };
    let first = graph.value(node, 0);
    let is_redundant = graph.values(node).iter().all(|&value| value == first || value == node);
    if is_redundant {
        graph.replace(node, first);
    }
    is_redundant
}

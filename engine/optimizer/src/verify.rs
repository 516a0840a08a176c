//! The verifier. After every phase:
//!
//! - each node has the inputs that its operator's row asks for, and each input is of its group's
//!   kind: a value, a frame state, an effect or control;
//! - a phi has one input for each predecessor of its merge;
//! - each branch has both its arms, and each block one way out;
//! - the effects of a block form one chain, which starts where its predecessors' chains end;
//! - each value is computed before, and on every path to, each of its uses;
//! - every virtual object in a frame state is described at the deopt that uses it.
//!
//! After simplified lowering, each input also has the representation that its user takes. After
//! generic lowering, no JavaScript operator is left.

use birdstrike_base::options::Options;
use cranelift_entity::SecondaryMap;

use crate::Phase;
use crate::ir::{Arity, BlockId, Graph, Js, NodeId, Op, Rep, StateUse};
use crate::schedule::{Schedule, schedule};

type Verdict = Result<(), String>;

fn require(graph: &Graph, node: NodeId, holds: bool, problem: &str) -> Verdict {
    if holds {
        Ok(())
    } else {
        Err(format!(
            "{} at bytecode offset {} {problem}",
            graph.op(node).name(),
            graph.origin(node).offset.0
        ))
    }
}

pub(crate) fn verify(graph: &Graph, phase: Phase, options: &Options) -> Verdict {
    let mut graph = graph.clone();
    let order = graph.order();
    for &node in order.iter() {
        verify_inputs(&graph, node, phase)?;
    }
    let schedule = schedule(&mut graph, options, None);
    verify_effect_chains(&graph, &order, &schedule)?;
    verify_schedule(&graph, &schedule)
}

fn verify_inputs(graph: &Graph, node: NodeId, phase: Phase) -> Verdict {
    let (op, values) = (graph.op(node), graph.values(node));
    let row = op.row();
    let require = |holds, problem| require(graph, node, holds, problem);
    let has_arity = |inputs: &[NodeId], arity| match arity {
        Arity::None => inputs.is_empty(),
        Arity::One => inputs.len() == 1,
        Arity::Many => !inputs.is_empty(),
    };
    require(
        values.len() == row.fixed_count || (row.rest.is_some() && values.len() > row.fixed_count),
        "has the wrong number of values",
    )?;
    require(graph.context(node).is_some() == row.has_context, "has the wrong number of contexts")?;
    require(
        row.state == StateUse::Outer
            || graph.frame_state(node).is_some() == (row.state != StateUse::None),
        "has the wrong number of frame states",
    )?;
    require(has_arity(graph.effects(node), row.effects), "has the wrong number of effects")?;
    require(has_arity(graph.controls(node), row.controls), "has the wrong number of controls")?;
    require(
        graph.frame_state(node).is_none_or(|state| graph.op(state).is_state()),
        "has a frame state that is none",
    )?;
    require(
        graph
            .effects(node)
            .iter()
            .all(|&effect| effect == graph.start || !graph.effects(effect).is_empty()),
        "has an effect that is none",
    )?;
    let is_right_control = |&control: &NodeId| match op {
        Op::IfTrue | Op::IfFalse => graph.op(control) == Op::Branch,
        Op::End => graph.op(control).is_block_end() || graph.op(control) == Op::Terminate,
        Op::Phi(_) | Op::EffectPhi => {
            graph.controls(control).len() == values.len() + graph.effects(node).len()
        }
        _ => graph.op(control).is_block_head(),
    };
    require(
        graph.controls(node).iter().all(is_right_control),
        "has a control input that does not fit it",
    )?;
    verify_values(graph, node, phase)
}

fn verify_values(graph: &Graph, node: NodeId, phase: Phase) -> Verdict {
    let (op, row) = (graph.op(node), graph.op(node).row());
    let require = |holds, problem| require(graph, node, holds, problem);
    for (index, &value) in graph.values(node).iter().enumerate() {
        let (actual, expected) = (graph.op(value).row().output, row.input(index));
        require(
            (actual == Rep::None) == (expected == Rep::None),
            "has a value input that gives no value",
        )?;
        require(
            phase < Phase::SimplifiedLowering || actual.passes_as(expected),
            "has an input in the wrong representation",
        )?;
    }
    require(
        phase < Phase::GenericLowering || !matches!(op, Js(_)),
        "is left after generic lowering",
    )
}

fn verify_effect_chains(graph: &Graph, order: &[NodeId], schedule: &Schedule) -> Verdict {
    let on_chain = |block: BlockId| {
        schedule.nodes[block].iter().copied().filter(|&node| !graph.effects(node).is_empty())
    };
    let effect_phis = order.iter().copied().filter(|&node| graph.op(node) == Op::EffectPhi);
    let effect_phis: rustc_hash::FxHashMap<_, _> =
        effect_phis.map(|phi| (schedule.cfg.block_of(graph, phi), phi)).collect();
    let mut last = SecondaryMap::<BlockId, NodeId>::with_default(graph.start);
    for (id, block) in &schedule.cfg.blocks {
        let successors = if block.end.is_some_and(|end| graph.op(end) == Op::Branch) {
            2
        } else {
            usize::from(block.end.is_none())
        };
        require(
            graph,
            block.head,
            block.successors.len() == successors,
            "starts a block with the wrong number of successors",
        )?;
        last[id] = effect_phis
            .get(&id)
            .copied()
            .or(block.predecessors.first().map(|&first| last[first]))
            .unwrap_or(graph.start);
        for node in on_chain(id) {
            require(graph, node, graph.effect(node) == last[id], "forks the effect chain")?;
            last[id] = node;
        }
    }
    for (id, block) in &schedule.cfg.blocks {
        let ends: Vec<_> =
            block.predecessors.iter().map(|&predecessor| last[predecessor]).collect();
        let is_joined = effect_phis
            .get(&id)
            .map_or(ends.iter().all(|&end| end == ends[0]), |&phi| graph.effects(phi) == ends);
        require(graph, block.head, is_joined, "does not join its predecessors' effects")?;
    }
    Ok(())
}

/// For the schedule that machine lowering gets.
pub(crate) fn verify_lowered(graph: &Graph, schedule: &Schedule) -> Verdict {
    for &node in schedule.nodes.values().flatten() {
        verify_values(graph, node, Phase::MachineLowering)?;
    }
    verify_schedule(graph, schedule)
}

fn verify_schedule(graph: &Graph, schedule: &Schedule) -> Verdict {
    let mut places = SecondaryMap::<NodeId, Option<(BlockId, usize)>>::new();
    for (block, nodes) in schedule.nodes.iter() {
        nodes
            .iter()
            .enumerate()
            .for_each(|(position, &node)| places[node] = Some((block, position)));
    }
    let is_available = |value, block, position| {
        graph.op(value).is_constant()
            || places[value].is_some_and(|place| {
                if place.0 == block {
                    place.1 < position
                } else {
                    schedule.cfg.dominates(place.0, block)
                }
            })
    };
    for (block, nodes) in schedule.nodes.iter() {
        for (position, &node) in nodes.iter().enumerate() {
            let mut values = graph.values(node).iter().copied();
            let has_values = match graph.op(node) {
                Op::Phi(_) => values
                    .zip(&schedule.cfg.blocks[block].predecessors)
                    .all(|(value, &from)| is_available(value, from, usize::MAX)),
                _ => values.all(|value| is_available(value, block, position)),
            };
            require(graph, node, has_values, "uses a value that does not dominate it")?;
            let is_described = |id| {
                let mut objects = graph.states(node).flat_map(|state| graph.values(state));
                objects.any(|&object| matches!(graph.op(object), Op::ObjectState(info) if graph.objects[info].id == id))
            };
            let mut has_state = true;
            graph.for_each_state_value(node, |value| {
                has_state &= if let Op::VirtualObject(id) = graph.op(value) {
                    is_described(id)
                } else {
                    is_available(graph.unboxed(value), block, position)
                };
            });
            require(graph, node, has_state, "has a frame state with a value that is not there")?;
        }
    }
    Ok(())
}

//! From the sea of nodes to a routine. Its blocks are read off the control nodes, and a node that
//! is on no effect chain floats, unless there is a schedule.

use cranelift_entity::{EntityRef, SecondaryMap};

use super::{
    Block, Edge, Expectation, Operand, Routine, Slot, State, StateFrame, StateId, StateObject, Step,
};
use crate::Phase;
use crate::ir::{Graph, NodeId, Op, Rep, SimplifiedOp};
use crate::schedule::Schedule;

struct Translation<'a> {
    graph: &'a Graph,
    routine: Routine,
    /// The nodes in the order of their slots. Those beyond the routine's steps await theirs.
    nodes: Vec<NodeId>,
    slots: SecondaryMap<NodeId, Option<Slot>>,
    states: SecondaryMap<NodeId, Option<StateId>>,
}

impl Routine {
    pub(crate) fn of_graph(graph: &mut Graph, phase: Phase) -> Routine {
        let order = graph.order();
        let heads =
            Vec::from_iter(order.iter().copied().filter(|&it| graph.op(it).is_block_head()));
        let mut members = SecondaryMap::<NodeId, Vec<NodeId>>::new();
        // The order follows the effect chain.
        for &node in order.iter() {
            let is_fixed = match graph.op(node) {
                Op::Phi(_) => true,
                Op::EffectPhi | Op::Terminate => false,
                _ => !graph.effects(node).is_empty(),
            };
            if is_fixed {
                members[graph.control(node)].push(node);
            }
        }
        let blocks = Vec::from_iter(heads.iter().map(|&head| (head, &members[head][..])));
        let mut routine = Translation::new(graph, phase).finish(&blocks);
        for step in routine.steps.values_mut() {
            let node = step.node.expect("each step is a node");
            step.floats = graph.effects(node).is_empty() && !matches!(step.op, Op::Phi(_));
        }
        routine
    }

    pub(crate) fn of_schedule(graph: &Graph, schedule: &Schedule, phase: Phase) -> Routine {
        let blocks = schedule.cfg.blocks.iter();
        let blocks =
            Vec::from_iter(blocks.map(|(id, block)| (block.head, &schedule.nodes[id][..])));
        Translation::new(graph, phase).finish(&blocks)
    }
}

impl<'a> Translation<'a> {
    fn new(graph: &'a Graph, phase: Phase) -> Self {
        let routine = Routine::new(phase, graph.assertions.clone());
        let (nodes, slots, states) = Default::default();
        Translation { graph, routine, nodes, slots, states }
    }

    /// `blocks` has the head and the nodes of each.
    fn finish(mut self, blocks: &[(NodeId, &[NodeId])]) -> Routine {
        let graph = self.graph;
        let is_phi = |node: &NodeId| matches!(graph.op(*node), Op::Phi(_));
        let mut positions = SecondaryMap::<NodeId, usize>::new();
        for (position, &(head, members)) in blocks.iter().enumerate() {
            positions[head] = position;
            let (phis, body): (Vec<_>, Vec<_>) = members.iter().copied().partition(is_phi);
            let [phis, body] =
                [phis, body].map(|all| all.iter().map(|&it| self.slot(it)).collect());
            self.routine.blocks.push(Block { phis, body, ..Block::default() });
        }
        for (target, &(head, members)) in blocks.iter().enumerate() {
            for (index, &control) in graph.controls(head).iter().enumerate() {
                let is_arm = graph.op(control) == Op::Branch;
                let from = positions[if is_arm { graph.control(control) } else { control }];
                let phis = members.iter().copied().filter(is_phi);
                let arguments = phis.map(|phi| self.slot(graph.value(phi, index))).collect();
                let edges = &mut self.routine.blocks[from].edges;
                let position = if graph.op(head) == Op::IfTrue { 0 } else { edges.len() };
                edges.insert(position, Edge { target, arguments });
            }
        }
        while let Some(&node) = self.nodes.get(self.routine.steps.len()) {
            let step = self.step(node);
            self.routine.steps.push(step);
        }
        self.routine
    }

    fn slot(&mut self, node: NodeId) -> Slot {
        *self.slots[node].get_or_insert_with(|| {
            self.nodes.push(node);
            Slot::new(self.nodes.len() - 1)
        })
    }

    fn step(&mut self, node: NodeId) -> Step {
        let graph = self.graph;
        let mut step = Step::new(graph.op(node), graph.origin(node));
        (step.node, step.identity) = (Some(node), Some(node.as_u32()));
        if !matches!(step.op, Op::Phi(_)) {
            let inputs = graph.values(node).iter().copied().chain(graph.context(node));
            step.inputs = inputs.map(|input| self.slot(input)).collect();
        }
        step.state = graph.frame_state(node).map(|first| {
            let state = self.states[first].unwrap_or_else(|| self.state(node));
            *self.states[first].insert(state)
        });
        // Once values are truncated, their types describe what they stand for, and not what is held.
        let is_typed = !self.routine.has_representations() && step.row.output != Rep::None;
        step.expectation = graph.typer.as_ref().filter(|_| is_typed).map(|typer| Expectation {
            claimed: graph.type_of(node),
            inferred: typer.infer(graph, node),
        });
        step
    }

    fn state(&mut self, user: NodeId) -> StateId {
        let graph = self.graph;
        let is_caught = graph.innermost_frame(user).is_some_and(|frame| frame.is_caught);
        let mut state = State { is_caught, ..State::default() };
        for link in graph.states(user) {
            if let Op::FrameState(info) = graph.op(link) {
                let info = &graph.frames[info];
                let mut values = graph.values(link).iter().map(|&value| self.operand(value));
                let frame = StateFrame {
                    function: info.function,
                    offset: info.offset,
                    resumption: info.resumption,
                    registers: info.registers.iter().copied().zip(&mut values).collect(),
                    receiver: values.next(),
                };
                state.frames.insert(0, frame);
            } else {
                state.objects.extend(graph.values(link).iter().filter_map(|&it| self.object(it)));
            }
        }
        self.routine.states.push(state)
    }

    fn object(&mut self, state: NodeId) -> Option<StateObject> {
        let graph = self.graph;
        let Op::ObjectState(info) = graph.op(state) else { return None };
        let info = &graph.objects[info];
        let fields = info.fields.iter().zip(graph.values(state));
        let fields = fields.map(|(&(offset, memory), &it)| (offset, memory, self.operand(it)));
        Some(StateObject { id: info.id, allocation: info.allocation, fields: fields.collect() })
    }

    /// A deopt boxes its values itself, so a schedule has no place for the nodes that would.
    fn operand(&mut self, value: NodeId) -> Operand {
        let held = self.graph.unboxed(value);
        match self.graph.op(value) {
            Op::VirtualObject(id) => Operand::Object(id),
            op if op == SimplifiedOp::Uint32ToTagged => Operand::Unsigned(self.slot(held)),
            Op::Simplified(SimplifiedOp::Word64ToBigInt(sign)) => {
                Operand::BigInt(sign, self.slot(held))
            }
            _ => Operand::Value(self.slot(held)),
        }
    }
}

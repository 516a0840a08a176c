//! Listing the sea of nodes, in the order of a schedule.

use std::rc::Rc;

use birdstrike_bytecode::Source;

use super::operators::op_text;
use super::{Line, ListedBlock, Listing, Numbering, frame_text, join, position_in, source_of};
use crate::broker::Broker;
use crate::gate::Gate;
use crate::ir::{Graph, NodeId, Op, Parameter, Rep, Type};
use crate::schedule::Schedule;

struct Printer<'a> {
    graph: &'a Graph,
    broker: &'a mut dyn Broker,
    source: Rc<Source>,
    values: Numbering<NodeId>,
    objects: Numbering<u32>,
}

pub(crate) fn list_graph(
    graph: &Graph,
    schedule: &Schedule,
    broker: &mut dyn Broker,
    gate: &Gate,
) -> Listing {
    let mut order = schedule.nodes.clone();
    order.values_mut().for_each(|nodes| nodes.sort_by_key(|&node| rank(graph.op(node))));
    let nodes = order.values().flatten().copied();
    let values = Numbering::new(nodes.filter(|&node| graph.op(node).row().output != Rep::None));
    let source = source_of(broker, graph.origin(graph.start));
    let mut printer = Printer { graph, broker, source, values, objects: Numbering::new([]) };
    let blocks = schedule.cfg.blocks.iter().map(|(id, block)| {
        let targets = join(block.successors.iter().map(ToString::to_string));
        let mut lines: Vec<_> =
            order[id].iter().map(|&node| printer.line(node, &targets)).collect();
        if block.end.is_none() {
            lines.push(Line { text: format!("Goto {targets}"), ..Line::default() });
        }
        let title = match graph.op(block.head) {
            op @ (Op::Loop | Op::Merge) => {
                let predecessors = join(block.predecessors.iter().map(ToString::to_string));
                format!("{id}: {} {predecessors}", op.name())
            }
            _ => format!("{id}:"),
        };
        let successors = block.successors.iter().map(|next| next.as_u32() as usize).collect();
        ListedBlock { title, successors, lines }
    });
    Listing::new(blocks.collect(), gate)
}

/// Puts the parameters first, in their own order and not in that of their uses.
fn rank(op: Op) -> (u8, u16) {
    match op {
        Op::Parameter(Parameter::Argument(index) | Parameter::Register(index)) => (1, index),
        Op::Parameter(_) => (0, 0),
        _ => (2, 0),
    }
}

impl Printer<'_> {
    fn value(&mut self, node: NodeId) -> String {
        match self.graph.op(node) {
            Op::VirtualObject(id) => format!("o{}", self.objects.of(id)),
            op if op.is_constant() => op_text(self.broker, op),
            _ => format!("v{}", self.values.of(node)),
        }
    }

    fn line(&mut self, node: NodeId, targets: &str) -> Line {
        let graph = self.graph;
        let op = graph.op(node);
        let mut inputs: Vec<_> =
            graph.values(node).iter().copied().chain(graph.context(node)).collect();
        let operands = join(inputs.iter().map(|&value| self.value(value)));
        let mut text = format!("{} {operands}", op_text(self.broker, op)).trim_end().to_owned();
        if op.row().output != Rep::None {
            let known =
                graph.typer.as_ref().map(|_| graph.type_of(node)).filter(|&it| !Type::ANY.is(it));
            let annotation = known.map_or(String::new(), |known| format!(": {known}"));
            text = format!("{}{annotation} = {text}", self.value(node));
        }
        if op == Op::Branch {
            text += &format!(" ? {}", targets.replace(',', " :"));
        }
        let states: Vec<_> = graph.states(node).map(|state| self.state(state)).collect();
        graph.for_each_state_value(node, |value| inputs.push(graph.unboxed(value)));
        inputs.retain(|&value| !graph.op(value).is_constant());
        Line {
            identity: Some(node.as_u32()),
            text,
            state: states.join("  "),
            inputs: inputs.into_iter().map(NodeId::as_u32).collect(),
            position: position_in(&self.source, self.broker, graph.origin(node)),
        }
    }

    fn state(&mut self, state: NodeId) -> String {
        let graph = self.graph;
        let values = graph.values(state).iter().map(|&value| graph.unboxed(value));
        match graph.op(state) {
            Op::FrameState(info) => {
                let info = &graph.frames[info];
                let registers = info.registers.iter().map(ToString::to_string);
                let named = registers.chain(["receiver".to_owned()]).zip(values);
                let values =
                    join(named.map(|(name, value)| format!("{name}={}", self.value(value))));
                frame_text(self.broker, info.function, info.offset.0, info.resumption, values)
            }
            Op::ObjectState(info) => {
                let info = &graph.objects[info];
                let number = self.objects.of(info.id);
                let class = info.allocation.class;
                format!("o{number}={class:?}({})", join(values.map(|value| self.value(value))))
            }
            _ => join(values.map(|object| self.state(object))),
        }
    }
}

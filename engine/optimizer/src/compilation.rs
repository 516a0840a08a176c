//! What the phases on the graph share, and the gated ways in which a rule changes a node.

use birdstrike_base::options::Options;

use crate::broker::Broker;
use crate::evaluation::Routine;
use crate::gate::Gate;
use crate::ir::{Constant, Graph, NodeId, Op, Simplified, SimplifiedOp};
use crate::listing::{Listing, list_graph};
use crate::rules::Rule;
use crate::schedule::schedule;
use crate::verify::verify;
use crate::{Phase, Stop};

pub(crate) struct Compilation<'a> {
    pub graph: Graph,
    pub broker: &'a mut dyn Broker,
    pub gate: &'a mut Gate,
    pub options: &'a Options,
    pub listings: Option<&'a mut Vec<(Phase, Listing)>>,
}

impl Compilation<'_> {
    pub fn run(
        &mut self,
        phase: Phase,
        pass: impl FnOnce(&mut Compilation<'_>),
    ) -> Result<(), Stop> {
        let version = self.graph.version;
        self.gate.phase = phase;
        pass(self);
        if self.options.turbo_verify
            && (phase == Phase::GraphBuilding || self.graph.version != version)
        {
            verify(&self.graph, phase, self.options)
                .map_err(|message| Stop::BrokenIr { phase, message })?;
        }
        if let Some(listings) = &mut self.listings {
            let mut graph = self.graph.clone();
            let plain_schedule = schedule(&mut graph, self.options, None);
            listings.push((phase, list_graph(&graph, &plain_schedule, self.broker, self.gate)));
        }
        Stop::if_evaluated_after(phase, self.options, || Routine::of_graph(&mut self.graph, phase))
    }

    #[track_caller]
    pub fn allows(&mut self, rule: Rule, node: NodeId) -> bool {
        let graph = &self.graph;
        let outline = |index| {
            let value = graph.values(node).get(index).filter(|_| graph.typer.is_some());
            value.map(|&value| graph.type_of(value).outline())
        };
        let op = graph.op(node);
        let variant = if let Simplified(SimplifiedOp::Number(op)) = op { op as u8 } else { 0 };
        let subject = (op.name(), variant, outline(0), outline(1));
        self.gate.allows_on(rule, graph.origin(node), subject)
    }

    /// The graph, if the rule may rewrite the node.
    #[track_caller]
    pub fn begin(&mut self, rule: Rule, node: NodeId) -> Option<&mut Graph> {
        self.allows(rule, node).then_some(&mut self.graph)
    }

    #[track_caller]
    pub fn morph(
        &mut self,
        rule: Rule,
        node: NodeId,
        op: impl Into<Op>,
        values: &[NodeId],
    ) -> Option<()> {
        self.begin(rule, node).map(|graph| graph.morph(node, op, values))
    }

    #[track_caller]
    pub fn replace_by_input(&mut self, rule: Rule, node: NodeId, index: usize) -> Option<()> {
        self.begin(rule, node).map(|graph| graph.replace(node, graph.value(node, index)))
    }

    #[track_caller]
    pub fn replace_by_constant(
        &mut self,
        rule: Rule,
        node: NodeId,
        constant: Constant,
    ) -> Option<()> {
        let graph = self.begin(rule, node)?;
        let constant = graph.constant(constant);
        graph.replace(node, constant);
        Some(())
    }
}

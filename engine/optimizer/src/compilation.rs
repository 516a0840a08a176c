//! What all phases share: being verified, listed and evaluated, and the gated ways in which a rule
//! changes a node.

use birdstrike_base::options::Options;

use crate::block::{self, Program};
use crate::broker::Broker;
use crate::evaluation::Routine;
use crate::gate::Gate;
use crate::ir::{Constant, Graph, NodeId, Op, Simplified, SimplifiedOp};
use crate::listing::{Listing, list_graph, list_program};
use crate::rules::Rule;
use crate::schedule::{Schedule, schedule};
use crate::verify::{verify, verify_lowered};
use crate::{Phase, Stop};

pub(crate) struct Compilation<'a> {
    pub graph: Graph,
    pub broker: &'a mut dyn Broker,
    pub gate: &'a mut Gate,
    pub options: &'a Options,
    pub listings: Option<&'a mut Vec<(Phase, Listing)>>,
    /// The phase after which the evaluator takes over.
    pub evaluated_phase: Option<Phase>,
}

impl Compilation<'_> {
    /// Runs a phase on the sea of nodes.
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
        if self.evaluated_phase == Some(phase) {
            return Err(Stop::Evaluate(Box::new(Routine::of_graph(&mut self.graph, phase))));
        }
        Ok(())
    }

    /// Runs a phase that gives each node its place.
    pub fn run_to_schedule(
        &mut self,
        phase: Phase,
        pass: impl FnOnce(&mut Compilation<'_>) -> Schedule,
    ) -> Result<Schedule, Stop> {
        self.gate.phase = phase;
        let schedule = pass(self);
        if let Some(listings) = &mut self.listings {
            listings.push((phase, list_graph(&self.graph, &schedule, self.broker, self.gate)));
        }
        if self.options.turbo_verify {
            verify_lowered(&self.graph, &schedule)
                .map_err(|message| Stop::BrokenIr { phase, message })?;
        }
        if self.evaluated_phase == Some(phase) {
            let routine = Routine::of_schedule(&self.graph, &schedule, phase);
            return Err(Stop::Evaluate(Box::new(routine)));
        }
        Ok(schedule)
    }

    /// Runs a phase that makes or changes the block IR.
    pub fn run_on_blocks(
        &mut self,
        phase: Phase,
        program: &mut Program,
        pass: impl FnOnce(&mut Compilation<'_>, &mut Program),
    ) -> Result<(), Stop> {
        self.gate.phase = phase;
        pass(self, program);
        let start = self.graph.origin(self.graph.start);
        if let Some(listings) = &mut self.listings {
            listings.push((phase, list_program(program, start, self.broker, self.gate)));
        }
        if self.options.turbo_verify {
            block::verify(program).map_err(|message| Stop::BrokenIr { phase, message })?;
        }
        if self.evaluated_phase == Some(phase) {
            let routine = Routine::of_program(std::mem::take(program), phase, start);
            return Err(Stop::Evaluate(Box::new(routine)));
        }
        Ok(())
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

//! Graph building: from bytecode and feedback to a sea of nodes.
//!
//! The builder walks the instructions in order with an abstract frame, whose registers hold nodes.
//! Where the feedback allows, it emits checks and simplified operators in place of a JavaScript
//! operator. It inlines by building the callee in place, and peels a loop by building its body
//! twice. It alone threads the effect and control chains.
//!
//! An addition that has seen only small integers:
//!
//! ```text
//! r5 = r4 + 1    =>  v1 = Check[Int32] v0
//!                    v2 = NumberAdd v1, 1
//!                    v3 = Check[Int32] v2
//! ```

mod allocation;
mod array_loops;
mod bigints;
mod budget;
mod builtins;
mod calls;
mod classes;
mod control;
mod deopt;
mod elements;
mod inlining;
mod instruction;
mod iteration;
mod methods;
mod operators;
mod properties;
mod state;

use birdstrike_base::faults::Fault;
use std::collections::BTreeMap;

use birdstrike_base::options::Options;
use birdstrike_bytecode::{Offset, Register};
use rustc_hash::FxHashMap;

use crate::broker::{Broker, FunctionView};
use crate::gate::Gate;
use crate::ir::{
    Constant, Field, Graph, HeapRef, Js, JsOp, NodeId, Op, Origin, Parameter, SimplifiedOp,
};
use crate::rules::Rule;
use crate::{Phase, Request};
use budget::Budget;
use state::State;

/// Nodes in the order in which they were built, each after the head of its block.
pub(crate) type Sequence = Vec<(NodeId, NodeId)>;

/// Says that control does not get past what was just built.
struct Unreachable;

type Flow<T> = Result<T, Unreachable>;

struct Builder<'a> {
    graph: Graph,
    broker: &'a mut dyn Broker,
    gate: &'a mut Gate,
    options: &'a Options,
    state: State,
    /// The function that is being compiled, then those that are being inlined into it.
    frames: Vec<Frame>,
    /// The inputs of the graph's end.
    exits: Vec<NodeId>,
    /// The function of each closure that the graph allocates.
    closures: FxHashMap<NodeId, HeapRef>,
    /// By the phi that merges the methods.
    method_choices: FxHashMap<NodeId, methods::MethodChoice>,
    /// How many nodes that may run program code were added.
    call_count: usize,
    /// The latest array literal without holes, the last node that initializes it, and its elements.
    latest_array: Option<(NodeId, NodeId, Vec<NodeId>)>,
    /// The last instruction of the loop at which the code takes over a frame.
    entered_loop_end: Option<Offset>,
    request: Request,
    /// For the forward pass: each node that was appended, with the head of the block that was being
    /// built. Then no typer will follow, and nothing is built that only serves one.
    sequence: Option<Sequence>,
    budget: Budget,
    /// How many instructions were inlined or peeled.
    copied_instructions: usize,
    /// How many nodes may allocate. A loop that adds none needs no poll.
    allocations: usize,
    /// The effect phi of each loop that got no poll.
    unpolled_loops: Vec<NodeId>,
}

/// One function that is being built.
struct Frame {
    function: HeapRef,
    view: FunctionView,
    offset: Offset,
    /// The caller's state at the call, if this function is inlined.
    outer_state: Option<NodeId>,
    /// This function's registers while a callee is being inlined.
    suspended_registers: Vec<NodeId>,
    /// The states that have jumped to instructions which are not built yet.
    arrivals: BTreeMap<Offset, Vec<State>>,
    /// The last instruction of each loop that holds the current one, outermost first.
    loop_ends: Vec<Offset>,
    /// The state at the back edge that was just built.
    back_edge: Option<State>,
    returns: Vec<(State, NodeId)>,
    /// An inlined function's arguments object and rest array, each with the last node that
    /// initializes it, and its elements.
    arguments: Vec<(NodeId, NodeId, Vec<NodeId>)>,
    /// About how often this function runs for each run of the outermost one.
    frequency: f64,
}

impl Frame {
    fn new(
        function: HeapRef,
        view: FunctionView,
        outer_state: Option<NodeId>,
        frequency: f64,
    ) -> Frame {
        Frame {
            function,
            view,
            offset: Offset(0),
            outer_state,
            suspended_registers: Vec::new(),
            arrivals: BTreeMap::new(),
            loop_ends: Vec::new(),
            back_edge: None,
            returns: Vec::new(),
            arguments: Vec::new(),
            frequency,
        }
    }
}

pub(crate) fn build_graph(
    request: Request,
    broker: &mut dyn Broker,
    gate: &mut Gate,
    options: &Options,
) -> (Graph, Option<Sequence>) {
    let start = request.loop_header.unwrap_or(Offset(0));
    let mut graph = Graph::new(Origin { function: request.function, offset: start, basis: 0 });
    let view = broker.function(request.function);
    let state = State::new(
        graph.start,
        vec![graph.constant(Constant::Undefined); view.code.register_count.into()],
    );
    let mut builder = Builder {
        graph,
        broker,
        gate,
        options,
        state,
        frames: vec![Frame::new(request.function, view, None, 1.0)],
        exits: Vec::new(),
        closures: FxHashMap::default(),
        method_choices: FxHashMap::default(),
        call_count: 0,
        latest_array: None,
        entered_loop_end: None,
        request,
        sequence: options.phases(request.tier).any(|it| it == Phase::ForwardPass).then(Vec::new),
        budget: Budget::new(options, request.tier),
        copied_instructions: 0,
        allocations: 0,
        unpolled_loops: Vec::new(),
    };
    match request.loop_header {
        Some(header) => builder.enter_at_loop(header),
        None => builder.enter_at_start(),
    }
    builder.poll_where_boxes_may_go();
    let Builder { mut graph, exits, sequence, .. } = builder;
    graph.rewrite(graph.end, Op::End, |inputs| inputs.controls = exits.into());
    (graph, sequence)
}

impl Builder<'_> {
    fn enter_at_start(&mut self) {
        let code = self.frame().view.code.clone();
        let [callee, this, new_target] = [Parameter::Callee, Parameter::This, Parameter::NewTarget]
            .map(|parameter| self.parameter(parameter));
        let arguments: Vec<_> = (0..code.parameter_count)
            .map(|index| self.parameter(Parameter::Argument(index)))
            .collect();
        self.emit(SimplifiedOp::Poll(true), &[]);
        self.spend_budget(SimplifiedOp::CountCall);
        self.bind_parameters(callee, this, new_target, &arguments);
        for (register, op) in
            [(code.arguments, Js(JsOp::CreateArguments)), (code.rest, Js(JsOp::CreateRest))]
        {
            let Some(register) = register else { continue };
            let [count, address] = [Parameter::ArgumentCount, Parameter::ArgumentAddress]
                .map(|parameter| self.parameter(parameter));
            let object = self.emit(op, &[callee, count, address]);
            self.set(register, object);
        }
        self.build_body();
    }

    fn enter_at_loop(&mut self, header: Offset) {
        let analysis = self.frame().view.analysis.clone();
        self.entered_loop_end = analysis.loop_at(header).map(|body| body.end);
        for register in analysis.live_in(header).iter() {
            let value = self.parameter(Parameter::Register(register.0));
            self.set(register, value);
        }
        if self.options.planted(Fault::OsrEntryLosesLocal) {
            let is_kept = |register: &Register| {
                analysis.loop_at(header).is_some_and(|body| !body.assigned.contains(*register))
            };
            let undefined = self.undefined();
            analysis
                .live_in(header)
                .iter()
                .last()
                .filter(is_kept)
                .inspect(|&last| self.set(last, undefined));
        }
        if self.options.verify_frames {
            self.move_to(header);
            self.new_checkpoint();
            self.state.checkpoint = None;
        }
        self.build_body_from(header);
    }

    fn bind_parameters(
        &mut self,
        callee: NodeId,
        this: NodeId,
        new_target: NodeId,
        arguments: &[NodeId],
    ) {
        self.set(Register::CALLEE, callee);
        self.set(Register::THIS, this);
        self.set(Register::NEW_TARGET, new_target);
        if self.frame().view.analysis.is_live_in(Offset(0), Register::CONTEXT) {
            let context = self.load(callee, Field::CONTEXT);
            self.set(Register::CONTEXT, context);
        }
        for (index, &argument) in (0..self.frame().view.code.parameter_count).zip(arguments) {
            self.set(Register(Register::FIRST_PARAMETER.0 + index), argument);
        }
    }

    fn spend_budget(&mut self, op: SimplifiedOp) {
        if self.request.tiers_up {
            let function = self.graph.cell(self.request.function);
            self.emit(op, &[function]);
        }
    }

    fn parameter(&mut self, parameter: Parameter) -> NodeId {
        self.graph.leaf(Op::Parameter(parameter))
    }

    fn frame(&self) -> &Frame {
        self.frames.last().expect("a function is being built")
    }

    fn frame_mut(&mut self) -> &mut Frame {
        self.frames.last_mut().expect("a function is being built")
    }

    fn function(&self) -> HeapRef {
        self.frame().function
    }

    #[track_caller]
    fn allows(&mut self, rule: Rule) -> bool {
        let Frame { view, offset, loop_ends, .. } = self.frame();
        let operator = view.code.instructions[offset.index()].operator();
        let subject = (operator, self.frames.len() > 1, loop_ends.is_empty());
        self.gate.allows_on(rule, self.graph.current_origin, subject)
    }

    fn undefined(&mut self) -> NodeId {
        self.graph.constant(Constant::Undefined)
    }
}

//! The IR as text: scheduled, renumbered, and free of addresses, so the same on every machine.

use birdstrike_base::layout::Class;
use birdstrike_bytecode::Position;
use rustc_hash::FxHashMap;
use std::fmt;
use std::hash::Hash;

use crate::block::{ExitValue, Label, Program, Terminator, Value};
use crate::broker::Broker;
use crate::ir::{Constant, Field, Graph, NodeId, Op, Origin, Rep, Resumption};
use crate::schedule::Schedule;

/// The IR after one phase.
#[derive(Clone, Debug, Default)]
pub struct Listing {
    pub blocks: Vec<ListedBlock>,
}

#[derive(Clone, Debug, Default)]
pub struct ListedBlock {
    pub title: String,
    /// Positions in [`Listing::blocks`].
    pub successors: Vec<usize>,
    pub lines: Vec<Line>,
}

#[derive(Clone, Debug)]
pub struct Line {
    /// The same for one node in every listing of the graph, and for one value in every listing
    /// of the block IR.
    pub identity: Option<u32>,
    pub text: String,
    /// The identities of the values that the line uses, through its frame state too.
    pub inputs: Vec<u32>,
    pub position: Option<Position>,
}

impl fmt::Display for Listing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for block in &self.blocks {
            writeln!(f, "{}", block.title)?;
            block.lines.iter().try_for_each(|line| writeln!(f, "  {}", line.text))?;
        }
        Ok(())
    }
}

/// Numbers things in the order in which they are first mentioned.
struct Numbering<T>(FxHashMap<T, usize>);

impl<T: Hash + Eq> Numbering<T> {
    fn new(items: impl IntoIterator<Item = T>) -> Self {
        Numbering(items.into_iter().zip(0..).collect())
    }

    fn of(&mut self, item: T) -> usize {
        let next = self.0.len();
        *self.0.entry(item).or_insert(next)
    }
}

fn join(parts: impl IntoIterator<Item = String>) -> String {
    parts.into_iter().collect::<Vec<_>>().join(", ")
}

fn position(broker: &mut dyn Broker, origin: Origin) -> Option<Position> {
    Some(broker.function(origin.function).code.position_at(origin.offset))
}

fn constant_text(broker: &mut dyn Broker, constant: Constant) -> String {
    match constant {
        Constant::Number(bits) if bits == (-0.0f64).to_bits() => "-0".to_owned(),
        Constant::Number(bits) => birdstrike_base::number::to_string(f64::from_bits(bits)),
        Constant::Undefined => "undefined".to_owned(),
        Constant::Null => "null".to_owned(),
        Constant::Boolean(value) => value.to_string(),
        Constant::Hole => "hole".to_owned(),
        Constant::Cell(cell) => broker.describe(cell),
    }
}

fn op_text(broker: &mut dyn Broker, op: Op) -> String {
    let parameters = match op {
        Op::Constant(constant) => return constant_text(broker, constant),
        Op::IntConstant(_, value) if i32::try_from(value).is_ok() => return value.to_string(),
        Op::IntConstant(_, value) => return format!("{value:#x}"),
        Op::FloatConstant(bits) => return constant_text(broker, Constant::Number(bits)),
        Op::Shape(shape) => return broker.describe_shape(shape),
        Op::IsShape(shapes) => join(shapes.iter().map(|shape| broker.describe_shape(shape))),
        Op::IsElementKind(kinds) => kinds.to_string(),
        Op::JsGetProperty(name) | Op::JsSetProperty(name) => broker.describe(name),
        Op::LoadField(Field { kind, offset, name })
        | Op::StoreField(Field { kind, offset, name }) => {
            name.map_or_else(|| format!("{kind:?}+{offset}"), |name| broker.describe(name))
        }
        Op::LoadElement(elements) | Op::StoreElement(elements) => format!("{:?}", elements.0),
        Op::Allocate(cell) if cell.class < Class::FIRST_OBJECT => {
            format!("{:?}, {}", cell.class, cell.shape_or_capacity)
        }
        Op::Allocate(cell) => {
            broker.describe_shape(birdstrike_base::layout::ShapeId(cell.shape_or_capacity))
        }
        Op::Load(memory, offset, _) | Op::Store(memory, offset, _) => {
            format!("{memory:?}+{offset}")
        }
        Op::DeoptimizeIf(bit, reason) => {
            return format!("Deoptimize{}[{}]", if bit { "If" } else { "Unless" }, reason.text());
        }
        Op::Deoptimize(reason) => reason.text().to_owned(),
        Op::CheckedInt32(op, may_be_minus_zero) => {
            format!("{op:?}{}", if may_be_minus_zero { ", -0" } else { "" })
        }
        Op::Poll(true) => "entry".to_owned(),
        Op::Poll(false)
        | Op::Phi(Rep::Tagged)
        | Op::GrowElements(_)
        | Op::Float64ToTagged(false) => String::new(),
        Op::Float64ToTagged(true) => "whole as int32".to_owned(),
        _ => format!("{op:?}")
            .strip_suffix(')')
            .and_then(|text| text.split_once('('))
            .map_or("", |parts| parts.1)
            .to_owned(),
    };
    if parameters.is_empty() {
        op.name().to_owned()
    } else {
        format!("{}[{parameters}]", op.name())
    }
}

fn frame_text(
    broker: &mut dyn Broker,
    function: crate::ir::HeapRef,
    offset: u32,
    resumption: Resumption,
    values: String,
) -> String {
    let name = broker.function(function).code.name.clone();
    format!(
        "{name}{}{offset}{{{values}}}",
        if resumption == Resumption::Before { "@" } else { "@after:" }
    )
}

struct GraphPrinter<'a> {
    graph: &'a Graph,
    broker: &'a mut dyn Broker,
    values: Numbering<NodeId>,
    objects: Numbering<u32>,
}

pub(crate) fn list_graph(graph: &Graph, schedule: &Schedule, broker: &mut dyn Broker) -> Listing {
    let with_values = schedule
        .nodes
        .values()
        .flatten()
        .copied()
        .filter(|&node| graph.op(node).row().output != Rep::None);
    let mut printer = GraphPrinter {
        graph,
        broker,
        values: Numbering::new(with_values),
        objects: Numbering::new([]),
    };
    let blocks = schedule.cfg.blocks.iter().map(|(id, block)| {
        let successors = join(block.successors.iter().map(ToString::to_string));
        let mut lines: Vec<_> =
            schedule.nodes[id].iter().map(|&node| printer.line(node, &successors)).collect();
        lines.extend(block.end.is_none().then(|| Line {
            identity: None,
            text: format!("Goto {successors}"),
            inputs: Vec::new(),
            position: None,
        }));
        let title = match graph.op(block.head) {
            op @ (Op::Loop | Op::Merge) => format!(
                "{id}: {} {}",
                op.name(),
                join(block.predecessors.iter().map(ToString::to_string))
            ),
            _ => format!("{id}:"),
        };
        ListedBlock {
            title,
            successors: block
                .successors
                .iter()
                .map(|successor| successor.as_u32() as usize)
                .collect(),
            lines,
        }
    });
    Listing { blocks: blocks.collect() }
}

impl GraphPrinter<'_> {
    fn value(&mut self, node: NodeId) -> String {
        match self.graph.op(node) {
            Op::VirtualObject(id) => format!("o{}", self.objects.of(id)),
            op if op.is_constant() => op_text(self.broker, op),
            _ => format!("v{}", self.values.of(node)),
        }
    }

    fn line(&mut self, node: NodeId, successors: &str) -> Line {
        let graph = self.graph;
        let op = graph.op(node);
        let mut inputs: Vec<_> =
            graph.values(node).iter().copied().chain(graph.context(node)).collect();
        let mut text = format!(
            "{} {}",
            op_text(self.broker, op),
            join(inputs.iter().map(|&value| self.value(value)))
        )
        .trim_end()
        .to_owned();
        if op.row().output != Rep::None {
            let annotation =
                graph.typer.map_or(String::new(), |_| format!(": {}", graph.type_of(node)));
            text = format!("{}{annotation} = {text}", self.value(node));
        }
        if op == Op::Branch {
            text += &format!(" ? {}", successors.replace(',', " :"));
        }
        for state in graph.states(node) {
            text += &format!("  {}", self.state(state));
        }
        graph.for_each_state_value(node, |value| inputs.push(graph.unboxed(value)));
        let inputs = inputs
            .into_iter()
            .filter(|&value| !graph.op(value).is_constant())
            .map(NodeId::as_u32)
            .collect();
        Line {
            identity: Some(node.as_u32()),
            text,
            inputs,
            position: position(self.broker, graph.origin(node)),
        }
    }

    fn state(&mut self, state: NodeId) -> String {
        let graph = self.graph;
        let values = graph.values(state).iter().copied();
        match graph.op(state) {
            Op::FrameState(info) => {
                let info = &graph.frames[info];
                let names =
                    info.registers.iter().map(ToString::to_string).chain(["receiver".to_owned()]);
                let values =
                    join(names.zip(values).map(|(name, value)| {
                        format!("{name}={}", self.value(graph.unboxed(value)))
                    }));
                frame_text(self.broker, info.function, info.offset.0, info.resumption, values)
            }
            Op::ObjectState(info) => format!(
                "o{}=({})",
                self.objects.of(graph.objects[info].id),
                join(values.map(|value| self.value(graph.unboxed(value))))
            ),
            _ => join(values.map(|object| self.state(object))),
        }
    }
}

pub(crate) fn list_program(program: &Program, broker: &mut dyn Broker) -> Listing {
    let blocks = || program.layout.iter().map(|&label| &program.blocks[label]);
    let defined = blocks().flat_map(|block| {
        block
            .parameters
            .iter()
            .copied()
            .chain(block.instructions.iter().filter_map(|instruction| instruction.result))
    });
    let mut printer = ProgramPrinter {
        program,
        broker,
        values: Numbering::new(defined),
        labels: Numbering::new(program.layout.iter().copied()),
    };
    let mut listing =
        Listing { blocks: program.layout.iter().map(|&label| printer.block(label)).collect() };
    listing.blocks.extend(program.exits.iter().map(|(id, exit)| ListedBlock {
        title: format!("{id}:"),
        successors: Vec::new(),
        lines: vec![printer.exit(exit)],
    }));
    listing
}

struct ProgramPrinter<'a> {
    program: &'a Program,
    broker: &'a mut dyn Broker,
    values: Numbering<Value>,
    labels: Numbering<Label>,
}

impl ProgramPrinter<'_> {
    fn list(&mut self, values: &[Value]) -> String {
        join(values.iter().map(|&value| match self.program.values[value].constant {
            Some(op) => op_text(self.broker, op),
            None => format!("v{}", self.values.of(value)),
        }))
    }

    fn line(
        &self,
        result: Option<Value>,
        text: String,
        inputs: &[Value],
        position: Option<Position>,
    ) -> Line {
        let inputs = inputs
            .iter()
            .filter(|&&value| self.program.values[value].constant.is_none())
            .map(|value| value.as_u32())
            .collect();
        Line {
            identity: result.map(Value::as_u32),
            text: text.trim_end().to_owned(),
            inputs,
            position,
        }
    }

    fn block(&mut self, label: Label) -> ListedBlock {
        let program = self.program;
        let block = &program.blocks[label];
        let mut lines = Vec::new();
        for &parameter in &block.parameters {
            let text = format!(
                "{} = BlockParameter[{:?}]",
                self.list(&[parameter]),
                program.values[parameter].rep
            );
            lines.push(self.line(Some(parameter), text, &[], None));
        }
        for instruction in &block.instructions {
            let result =
                instruction.result.map_or(String::new(), |result| self.list(&[result]) + " = ");
            let exit = instruction
                .cause
                .map_or(String::new(), |cause| format!(" -> {}", program.causes[cause].exit));
            let text = format!(
                "{result}{} {}{exit}",
                op_text(self.broker, instruction.op),
                self.list(&instruction.arguments)
            );
            let position = position(self.broker, instruction.origin);
            lines.push(self.line(instruction.result, text, &instruction.arguments, position));
        }
        let arguments = block.terminator.clone().arguments_mut().to_vec();
        let (successors, values): (Vec<_>, _) = (
            block.terminator.successors().into_iter().map(|label| self.labels.of(label)).collect(),
            self.list(&arguments),
        );
        let text = match block.terminator {
            Terminator::Goto(..) => format!("Goto b{} {values}", successors[0]),
            Terminator::Branch(..) => {
                format!("Branch {values} ? b{} : b{}", successors[0], successors[1])
            }
            Terminator::Return(_) => format!("Return {values}"),
            Terminator::Deoptimize(cause) => format!(
                "Deoptimize[{}] -> {}",
                program.causes[cause].reason.text(),
                program.causes[cause].exit
            ),
            Terminator::Unreachable => "Unreachable".to_owned(),
        };
        lines.push(self.line(None, text, &arguments, None));
        ListedBlock {
            title: format!(
                "b{}:{}",
                self.labels.of(label),
                if block.is_cold { " cold" } else { "" }
            ),
            successors,
            lines,
        }
    }

    fn exit(&mut self, exit: &crate::block::Exit) -> Line {
        let mut frames = Vec::new();
        for frame in exit.state.frames.iter().rev() {
            let registers = frame.registers.iter().map(|&(register, value)| match value {
                ExitValue::Constant(constant) => {
                    format!("{register}={}", constant_text(self.broker, constant))
                }
                ExitValue::Object(_) => format!("{register}=virtual"),
                ExitValue::Tagged(index)
                | ExitValue::Int32(index)
                | ExitValue::Uint32(index)
                | ExitValue::Float64(index)
                | ExitValue::Bit(index) => {
                    format!("{register}={}", self.list(&[exit.arguments[index as usize]]))
                }
            });
            let registers = join(registers);
            frames.push(frame_text(
                self.broker,
                frame.function,
                frame.offset.0,
                frame.resumption,
                registers,
            ));
        }
        self.line(None, frames.join("  "), &exit.arguments, None)
    }
}

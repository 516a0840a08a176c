//! Listing the block IR, with its exits after its blocks.

use std::rc::Rc;

use birdstrike_base::layout::{Class, ShapeId, header};
use birdstrike_bytecode::Source;
use rustc_hash::FxHashMap;

use super::operators::{constant_text, op_text};
use super::{Line, ListedBlock, Listing, Numbering, frame_text, join, position_in, source_of};
use crate::block::{Exit, ExitValue, Instruction, Label, Program, Terminator, Value};
use crate::broker::Broker;
use crate::gate::Gate;
use crate::ir::{
    Condition, Field, Machine, MachineOp, Memory, Op, Origin, Simplified, SimplifiedOp,
};

struct Printer<'a> {
    program: &'a Program,
    broker: &'a mut dyn Broker,
    source: Rc<Source>,
    values: Numbering<Value>,
    labels: Numbering<Label>,
    objects: Numbering<u32>,
    /// The operator of each value that has been listed.
    definitions: FxHashMap<Value, Op>,
}

/// `start` is any place in the function that was compiled.
pub(crate) fn list_program(
    program: &Program,
    start: Origin,
    broker: &mut dyn Broker,
    gate: &Gate,
) -> Listing {
    let defined = program.layout.iter().map(|&label| &program.blocks[label]).flat_map(|block| {
        let results = block.instructions.iter().filter_map(|instruction| instruction.result);
        block.parameters.iter().copied().chain(results)
    });
    let mut printer = Printer {
        program,
        source: source_of(broker, start),
        broker,
        values: Numbering::new(defined),
        labels: Numbering::new(program.layout.iter().copied()),
        objects: Numbering::new([]),
        definitions: FxHashMap::default(),
    };
    let mut blocks: Vec<_> = program.layout.iter().map(|&label| printer.block(label)).collect();
    blocks.extend(program.exits.iter().map(|(id, exit)| ListedBlock {
        title: format!("{id}:"),
        successors: Vec::new(),
        lines: vec![printer.exit(exit)],
    }));
    Listing::new(blocks, gate)
}

impl Printer<'_> {
    fn list(&mut self, values: &[Value]) -> String {
        join(values.iter().map(|&value| match self.program.values[value].constant {
            Some(op) => op_text(self.broker, op),
            None => format!("v{}", self.values.of(value)),
        }))
    }

    fn line(&self, result: Option<Value>, text: &str, inputs: &[Value]) -> Line {
        let inputs = inputs.iter().filter(|&&value| self.program.values[value].constant.is_none());
        Line {
            identity: result.map(Value::as_u32),
            text: text.trim_end().to_owned(),
            inputs: inputs.map(|value| value.as_u32()).collect(),
            ..Line::default()
        }
    }

    fn block(&mut self, label: Label) -> ListedBlock {
        let program = self.program;
        let block = &program.blocks[label];
        let mut lines = Vec::new();
        for &parameter in &block.parameters {
            let rep = program.values[parameter].rep;
            let text = format!("{} = BlockParameter[{rep:?}]", self.list(&[parameter]));
            lines.push(self.line(Some(parameter), &text, &[]));
        }
        lines.extend(block.instructions.iter().map(|instruction| self.instruction(instruction)));
        let successors: Vec<_> =
            block.terminator.successors().into_iter().map(|next| self.labels.of(next)).collect();
        lines.push(self.terminator(&block.terminator, &successors));
        let heat = if block.is_cold { " cold" } else { "" };
        ListedBlock { title: format!("b{}:{heat}", self.labels.of(label)), successors, lines }
    }

    fn instruction(&mut self, instruction: &Instruction) -> Line {
        let Instruction { op, ref arguments, result, cause, origin } = *instruction;
        let target = result.map_or(String::new(), |result| self.list(&[result]) + " = ");
        let exit =
            cause.map_or(String::new(), |cause| format!(" -> {}", self.program.causes[cause].exit));
        self.definitions.extend(result.map(|result| (result, op)));
        let operands = match self.shape_operand(instruction) {
            Some(shape) => format!("{}, {shape}", self.list(&arguments[..1])),
            None => self.list(arguments),
        };
        let text = format!("{target}{} {operands}{exit}", op_text(self.broker, op));
        let position = position_in(&self.source, self.broker, origin);
        Line { position, ..self.line(result, &text, arguments) }
    }

    /// The second operand by name, if it holds a shape's number, which any new builtin may change.
    fn shape_operand(&mut self, instruction: &Instruction) -> Option<String> {
        let &[first, second] = &instruction.arguments[..] else { return None };
        let Machine(MachineOp::IntConstant(_, word)) = self.program.values[second].constant? else {
            return None;
        };
        let of_shapes = Field::SHAPE.region();
        let is_object = (word >> (8 * header::CLASS)) as u8 >= Class::FIRST_OBJECT as u8;
        let prefix = match (instruction.op, self.definitions.get(&first)) {
            (
                Machine(MachineOp::Store(Memory::Word64, 0, _)),
                Some(Machine(MachineOp::BumpAllocate(..))),
            ) if is_object => "header of ",
            (Machine(MachineOp::Store(Memory::Word32, _, region)), _) if region == of_shapes => "",
            (
                Machine(MachineOp::IntCompare(Condition::Equal, _)),
                Some(&Machine(MachineOp::Load(Memory::Word32, _, region))),
            ) if region == of_shapes => "",
            _ => return None,
        };
        Some(format!(
            "{prefix}{}",
            op_text(self.broker, Simplified(SimplifiedOp::Shape(ShapeId(word as u32))))
        ))
    }

    fn terminator(&mut self, terminator: &Terminator, successors: &[usize]) -> Line {
        let arguments = terminator.arguments();
        let values = self.list(arguments);
        let text = match *terminator {
            Terminator::Goto(..) => format!("Goto b{} {values}", successors[0]),
            Terminator::Branch(..) => {
                format!("Branch {values} ? b{} : b{}", successors[0], successors[1])
            }
            Terminator::Switch(..) => {
                format!("Switch {values} ? {}", join(successors.iter().map(|it| format!("b{it}"))))
            }
            Terminator::Return(_) => format!("Return {values}"),
            Terminator::Deoptimize(cause) => {
                let cause = self.program.causes[cause];
                format!("Deoptimize[{}] -> {}", cause.reason.text(), cause.exit)
            }
            Terminator::Unreachable => "Unreachable".to_owned(),
        };
        self.line(None, &text, arguments)
    }

    fn exit_value(&mut self, exit: &Exit, value: ExitValue) -> String {
        match value {
            ExitValue::Constant(constant) => constant_text(self.broker, constant),
            ExitValue::Object(id) => format!("o{}", self.objects.of(id)),
            ExitValue::Tagged(index)
            | ExitValue::Int32(index)
            | ExitValue::Uint32(index)
            | ExitValue::Float64(index)
            | ExitValue::Int64(index)
            | ExitValue::Uint64(index)
            | ExitValue::Bit(index) => self.list(&[exit.arguments[index as usize]]),
        }
    }

    fn exit(&mut self, exit: &Exit) -> Line {
        let mut parts = Vec::new();
        for object in &exit.state.objects {
            let number = self.objects.of(object.id);
            let class = object.allocation.class;
            let fields = join(object.fields.iter().map(|field| self.exit_value(exit, field.2)));
            parts.push(format!("o{number}={class:?}({fields})"));
        }
        for frame in exit.state.frames.iter().rev() {
            let registers = frame.registers.iter().map(|(name, value)| (name.to_string(), *value));
            let named = registers.chain(frame.receiver.map(|value| ("receiver".to_owned(), value)));
            let values =
                join(named.map(|(name, value)| format!("{name}={}", self.exit_value(exit, value))));
            let (function, offset) = (frame.function, frame.offset.0);
            parts.push(frame_text(self.broker, function, offset, frame.resumption, values));
        }
        Line { state: parts.join("  "), ..self.line(None, "", &exit.arguments) }
    }
}

//! From the block IR to a routine. A value keeps its number as its slot.

use cranelift_entity::{EntityRef, SecondaryMap};

use super::{Block, Edge, Operand, Routine, Slot, State, StateFrame, StateId, StateObject, Step};
use crate::Phase;
use crate::block::{self, CauseId, ExitValue, Label, Program, Terminator, Value};
use crate::ir::{Op, Origin, Sign};

struct Translation<'a> {
    program: &'a Program,
    routine: Routine,
    positions: SecondaryMap<Label, usize>,
    /// That of the latest instruction, for what has none of its own.
    origin: Origin,
}

fn slot(value: &Value) -> Slot {
    Slot::new(value.index())
}

impl Routine {
    pub(crate) fn of_program(program: Program, phase: Phase, start: Origin) -> Routine {
        let mut routine = Routine::new(phase, program.assertions.clone());
        for (value, info) in &program.values {
            // An instruction takes the place of the phi, unless the value is a block's parameter.
            let step = Step::new(info.constant.unwrap_or(Op::Phi(info.rep)), start);
            routine.steps.push(Step { node: info.node, identity: Some(value.as_u32()), ..step });
        }
        let mut positions = SecondaryMap::new();
        program.layout.iter().enumerate().for_each(|(index, &label)| positions[label] = index);
        let mut translation = Translation { program: &program, routine, positions, origin: start };
        for &label in &program.layout {
            let block = translation.block(&program.blocks[label]);
            translation.routine.blocks.push(block);
        }
        let routine = translation.routine;
        Routine { exits: program.exits, causes: program.causes, ..routine }
    }
}

impl Translation<'_> {
    fn block(&mut self, block: &block::Block) -> Block {
        let phis = Vec::from_iter(block.parameters.iter().map(slot));
        phis.iter().for_each(|&phi| self.routine.steps[phi].origin = self.origin);
        let mut body = Vec::new();
        for instruction in &block.instructions {
            self.origin = instruction.origin;
            let step = self.step(instruction.op, &instruction.arguments, instruction.cause);
            body.push(match instruction.result.as_ref().map(slot) {
                Some(slot) => {
                    let place = &mut self.routine.steps[slot];
                    *place = Step { node: place.node, identity: place.identity, ..step };
                    slot
                }
                None => self.routine.steps.push(step),
            });
        }
        let (end, arguments) = match block.terminator {
            Terminator::Goto(_, ref arguments) => (None, &arguments[..]),
            Terminator::Branch(bit, ..) => (Some(self.step(Op::Branch, &[bit], None)), &[][..]),
            Terminator::Return(value) => (Some(self.step(Op::Return, &[value], None)), &[][..]),
            Terminator::Deoptimize(cause) => {
                let op = Op::Deoptimize(self.program.causes[cause].reason);
                (Some(self.step(op, &[], Some(cause))), &[][..])
            }
            Terminator::Switch(..) => unreachable!("only baseline code has one"),
            Terminator::Unreachable => (Some(self.step(Op::Unreachable, &[], None)), &[][..]),
        };
        body.extend(end.map(|end| self.routine.steps.push(end)));
        let edge = |label| Edge {
            target: self.positions[label],
            arguments: arguments.iter().map(slot).collect(),
        };
        Block { phis, body, edges: block.terminator.successors().into_iter().map(edge).collect() }
    }

    fn step(&mut self, op: Op, arguments: &[Value], cause: Option<CauseId>) -> Step {
        let origin = cause.map_or(self.origin, |cause| self.program.causes[cause].origin);
        Step {
            inputs: arguments.iter().map(slot).collect(),
            state: cause.map(|cause| self.state(cause)),
            ..Step::new(op, origin)
        }
    }

    fn state(&mut self, cause: CauseId) -> StateId {
        let exit = &self.program.exits[self.program.causes[cause].exit];
        let arguments = Vec::from_iter(exit.arguments.iter().map(slot));
        let (steps, origin) = (&mut self.routine.steps, self.origin);
        let mut operand = |value: ExitValue| match value {
            ExitValue::Constant(it) => {
                Operand::Value(steps.push(Step::new(Op::Constant(it), origin)))
            }
            ExitValue::Tagged(index)
            | ExitValue::Int32(index)
            | ExitValue::Float64(index)
            | ExitValue::Bit(index) => Operand::Value(arguments[index as usize]),
            ExitValue::Int64(index) => Operand::BigInt(Sign::Signed, arguments[index as usize]),
            ExitValue::Uint64(index) => Operand::BigInt(Sign::Unsigned, arguments[index as usize]),
            ExitValue::Uint32(index) => Operand::Unsigned(arguments[index as usize]),
            ExitValue::Object(id) => Operand::Object(id),
        };
        let mut state = State::default();
        for frame in &exit.state.frames {
            state.frames.push(StateFrame {
                function: frame.function,
                offset: frame.offset,
                resumption: frame.resumption,
                registers: frame.registers.iter().map(|&(name, it)| (name, operand(it))).collect(),
                receiver: frame.receiver.map(&mut operand),
            });
        }
        for object in &exit.state.objects {
            let fields = object.fields.iter().map(|&(at, memory, it)| (at, memory, operand(it)));
            let (id, allocation) = (object.id, object.allocation);
            state.objects.push(StateObject { id, allocation, fields: fields.collect() });
        }
        self.routine.states.push(State { exit: Some((cause, arguments)), ..state })
    }
}

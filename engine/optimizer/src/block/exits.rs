//! Exits: what optimized code hands to the deoptimizer, and what that makes of it.

use birdstrike_bytecode::{Offset, Register};
use cranelift_entity::entity_impl;

use super::Value;
use crate::ir::{
    Allocation, Constant, Graph, HeapRef, Memory, NodeId, Op, Origin, Reason, Resumption, Sign,
    Simplified, SimplifiedOp,
};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct ExitId(u32);
entity_impl!(ExitId, "exit");

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct CauseId(u32);
entity_impl!(CauseId, "cause");

/// One way to an exit. All checks with one frame state share their exit.
#[derive(Clone, Copy)]
pub struct Cause {
    pub exit: ExitId,
    pub reason: Reason,
    /// The guess that has failed.
    pub origin: Origin,
}

pub struct Exit {
    /// Handed over as they are held. After a call, the first is its result.
    pub arguments: Vec<Value>,
    pub state: ExitState,
}

#[derive(Default)]
pub struct ExitState {
    /// Outermost first.
    pub frames: Vec<ExitFrame>,
    pub objects: Vec<ExitObject>,
}

pub struct ExitFrame {
    pub function: HeapRef,
    pub offset: Offset,
    pub resumption: Resumption,
    pub registers: Vec<(Register, ExitValue)>,
    /// For [`Resumption::AfterConstruct`].
    pub receiver: Option<ExitValue>,
}

/// An object that escape analysis has removed, and that the deoptimizer makes.
#[derive(Clone)]
pub struct ExitObject {
    pub id: u32,
    pub allocation: Allocation,
    pub fields: Vec<(u32, Memory, ExitValue)>,
}

/// Where a value is: constant, one of the exit's arguments by its index and form, or an object.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ExitValue {
    Constant(Constant),
    Tagged(u32),
    Int32(u32),
    Uint32(u32),
    Float64(u32),
    Bit(u32),
    /// The word of a BigInt.
    Int64(u32),
    Uint64(u32),
    Object(u32),
}

impl Exit {
    /// The exit for a node's frame state. `lowered` gives what is handed over for a value, and
    /// whether it has boxed that after all.
    pub(super) fn new(
        graph: &Graph,
        node: NodeId,
        result: Option<Value>,
        mut lowered: impl FnMut(NodeId) -> (Value, bool),
    ) -> Exit {
        let mut arguments = Vec::from_iter(result);
        let mut translate = |value: NodeId| {
            let form = match graph.op(value) {
                Op::Constant(constant) => return ExitValue::Constant(constant),
                Op::VirtualObject(id) => return ExitValue::Object(id),
                Simplified(SimplifiedOp::Int32ToTagged) => ExitValue::Int32,
                Simplified(SimplifiedOp::Uint32ToTagged) => ExitValue::Uint32,
                Simplified(SimplifiedOp::Float64ToTagged(_)) => ExitValue::Float64,
                Simplified(SimplifiedOp::BitToTagged) => ExitValue::Bit,
                Simplified(SimplifiedOp::Word64ToBigInt(Sign::Signed)) => ExitValue::Int64,
                Simplified(SimplifiedOp::Word64ToBigInt(Sign::Unsigned)) => ExitValue::Uint64,
                _ => ExitValue::Tagged,
            };
            let (argument, is_boxed) = lowered(value);
            let form = if is_boxed { ExitValue::Tagged } else { form };
            let index =
                arguments.iter().position(|&other| other == argument).unwrap_or_else(|| {
                    arguments.push(argument);
                    arguments.len() - 1
                });
            form(index as u32)
        };
        let mut state = ExitState::default();
        for frame_state in graph.states(node) {
            if let Op::FrameState(info) = graph.op(frame_state) {
                let (info, mut values) = (
                    &graph.frames[info],
                    graph.values(frame_state).iter().map(|&value| translate(value)),
                );
                let registers = info.registers.iter().copied().zip(&mut values).collect();
                let frame = ExitFrame {
                    function: info.function,
                    offset: info.offset,
                    resumption: info.resumption,
                    registers,
                    receiver: values.next(),
                };
                state.frames.insert(0, frame);
                continue;
            }
            for &object in graph.values(frame_state) {
                let Op::ObjectState(info) = graph.op(object) else {
                    unreachable!("these are the states of objects")
                };
                let info = &graph.objects[info];
                let fields = info
                    .fields
                    .iter()
                    .zip(graph.values(object))
                    .map(|(&(offset, memory), &value)| (offset, memory, translate(value)));
                state.objects.push(ExitObject {
                    id: info.id,
                    allocation: info.allocation,
                    fields: fields.collect(),
                });
            }
        }
        Exit { arguments, state }
    }
}

impl ExitState {
    pub fn values(&self) -> impl Iterator<Item = ExitValue> {
        let registers = self.frames.iter().flat_map(|frame| &frame.registers).map(|it| it.1);
        registers.chain(self.objects.iter().flat_map(|object| &object.fields).map(|it| it.2))
    }

    /// Gives each register that refers to a virtual object a copy of its own. That is a mistake.
    pub(super) fn unshare_objects(&mut self) {
        let registers = self.frames.iter_mut().flat_map(|frame| &mut frame.registers);
        for ((_, value), copy) in registers.zip((0..u32::MAX).rev()) {
            let ExitValue::Object(id) = value else { continue };
            let original = self.objects.iter().find(|object| object.id == *id).cloned();
            self.objects.extend(original.map(|original| ExitObject { id: copy, ..original }));
            *id = copy;
        }
    }
}

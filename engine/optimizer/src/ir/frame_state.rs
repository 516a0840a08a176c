//! What frame states say beyond their inputs.

use birdstrike_bytecode::{Offset, Register};
use cranelift_entity::entity_impl;

use super::{Allocation, Graph, HeapRef, Memory, NodeId, Op};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct FrameInfoId(u32);
entity_impl!(FrameInfoId, "frame");

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct ObjectInfoId(u32);
entity_impl!(ObjectInfoId, "object");

/// How the interpreter takes over at an instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Resumption {
    /// It runs the instruction.
    Before,
    /// It completes the instruction with the outcome of a call.
    After,
    /// Likewise, but a result that is no object gives way to the receiver, which is the frame
    /// state's last input.
    AfterConstruct,
}

#[derive(Clone, Debug)]
pub struct FrameInfo {
    pub function: HeapRef,
    pub offset: Offset,
    pub resumption: Resumption,
    /// The register of each value input.
    pub registers: Vec<Register>,
    /// For the state of a call: the graph goes on to a handler if it throws. Otherwise an
    /// exception leaves through the deoptimizer.
    pub is_caught: bool,
}

#[derive(Clone, Debug)]
pub struct ObjectInfo {
    /// The parameter of the object's `VirtualObject`.
    pub id: u32,
    pub allocation: Allocation,
    /// The offset and the form of each value input.
    pub fields: Vec<(u32, Memory)>,
}

impl Graph {
    /// The innermost frame of the state of a node that may deoptimize.
    pub fn innermost_frame(&self, node: NodeId) -> Option<&FrameInfo> {
        self.states(node).find_map(|state| match self.op(state) {
            Op::FrameState(info) => Some(&self.frames[info]),
            _ => None,
        })
    }

    /// The chain of a node's frame states, from the innermost outwards.
    pub fn states(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(self.frame_state(node), |&state| self.frame_state(state))
    }

    /// Visits every value that a deopt at the node needs.
    pub fn for_each_state_value(&self, node: NodeId, mut visit: impl FnMut(NodeId)) {
        for state in self.states(node) {
            for &value in self.values(state) {
                match self.op(value) {
                    Op::ObjectState(_) => self.values(value).iter().copied().for_each(&mut visit),
                    _ => visit(value),
                }
            }
        }
    }

    /// The value that a deopt is handed for an input of a frame state.
    pub fn unboxed(&self, value: NodeId) -> NodeId {
        if self.op(value).is_boxing() { self.value(value, 0) } else { value }
    }
}

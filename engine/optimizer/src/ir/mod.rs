//! The intermediate representation: operators, and the sea of nodes that is made of them.

mod cfg;
mod frame_state;
mod graph;
mod helper;
mod machine;
mod operator;
mod order;
mod parameters;
mod row;
mod samples;
mod types;

pub use cfg::{BlockId, Cfg};
pub use frame_state::{FrameInfo, FrameInfoId, ObjectInfo, ObjectInfoId, Resumption};
pub(crate) use graph::TypeInference;
pub use graph::{Graph, Inputs, NodeId};
pub use helper::Helper;
pub use machine::{
    Condition, Conversion, External, FloatOp, IntOp, Memory, NativeCall, UnaryFloatOp, Width,
};
pub use operator::Op::{Js, Machine, Simplified};
pub use operator::{JsOp, MachineOp, Op, SimplifiedOp};
pub use parameters::*;
pub use row::{Arity, Regions, Rep, Row, StateUse};
pub use samples::Samples;
pub use types::Type;

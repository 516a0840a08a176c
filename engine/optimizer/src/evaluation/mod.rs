//! The optimizer's half of the evaluator, which runs the IR as any phase has left it.
//!
//! [`Routine`] is that IR in one form for all phases, and [`meaning`] says what each operator
//! computes that needs no engine. The JIT walks the routine, and has the meanings of memory and calls.
//!
//! Nothing here may use the scheduler, a lowering or a typer's rule to compute a value. A fault in
//! one of those would then look like a fault of graph building.

mod datum;
mod from_graph;
mod from_program;
mod machine;
mod routine;
mod simplified;

pub use datum::{Cells, Datum, Kind};
pub use routine::{
    Block, Edge, Expectation, Operand, Routine, Slot, State, StateFrame, StateId, StateObject, Step,
};

use crate::ir::{Js, Machine, Op, Reason, Simplified};

/// Why an operator gives no value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NoValue {
    Deopt(Reason),
    /// The operator does not take these inputs. The text completes "it was given".
    Undefined(&'static str),
    /// Its meaning is the JIT's to give.
    NeedsEngine,
}

type Outcome = Result<Datum, NoValue>;

/// What the operator computes from inputs in the representations that its row asks for.
#[inline(always)]
pub fn meaning(op: Op, inputs: &[Datum], cells: &impl Cells) -> Outcome {
    match op {
        Simplified(op) => simplified::meaning(op, inputs, cells),
        Machine(op) => machine::meaning(op, inputs),
        Op::Branch | Op::Return => Ok(inputs[0]),
        Op::Deoptimize(reason) => Err(NoValue::Deopt(reason)),
        Op::DeoptimizeIf(bit, reason) => passes(inputs[0].bit() != bit, Datum::NONE, reason),
        Op::Unreachable => Err(NoValue::Undefined("control")),
        Js(_) | Op::Parameter(_) | Op::Constant(_) => Err(NoValue::NeedsEngine),
        Op::Start
        | Op::End
        | Op::IfTrue
        | Op::IfFalse
        | Op::Merge
        | Op::Loop
        | Op::Phi(_)
        | Op::EffectPhi
        | Op::Terminate
        | Op::Replaced
        | Op::FrameState(_)
        | Op::WithObjects
        | Op::ObjectState(_)
        | Op::VirtualObject(_) => Err(NoValue::Undefined("a use as a value")),
    }
}

fn passes(holds: bool, value: Datum, reason: Reason) -> Outcome {
    if holds { Ok(value) } else { Err(NoValue::Deopt(reason)) }
}

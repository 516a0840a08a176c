//! The IR of any phase, in the one form that the evaluator walks.

use birdstrike_bytecode::{Offset, Register};
use cranelift_entity::{PrimaryMap, entity_impl};
use smallvec::SmallVec;

use crate::Phase;
use crate::block::{Cause, CauseId, Exit, ExitId};
use crate::ir::{Allocation, HeapRef, Memory, NodeId, Op, Origin, Resumption, Row, Sign, Type};

/// Names a step, and the place for its latest value.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Slot(u32);
entity_impl!(Slot, "slot");

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct StateId(u32);
entity_impl!(StateId, "state");

pub struct Routine {
    /// The last that has run.
    pub phase: Phase,
    pub steps: PrimaryMap<Slot, Step>,
    /// The first is the entry. An edge to a block that is not a later one closes a loop.
    pub blocks: Vec<Block>,
    pub states: PrimaryMap<StateId, State>,
    /// The types that `AssertType` calls test, each with the operator that it was inferred for.
    pub assertions: Vec<(Type, &'static str, Origin)>,
    /// What the deoptimizer of compiled code would be given. A graph has none.
    pub exits: PrimaryMap<ExitId, Exit>,
    pub causes: PrimaryMap<CauseId, Cause>,
}

/// A node or an instruction.
pub struct Step {
    pub op: Op,
    pub row: Row,
    /// The values, then the context.
    pub inputs: SmallVec<[Slot; 3]>,
    /// It is in no block, and is evaluated when its value is needed.
    pub floats: bool,
    pub state: Option<StateId>,
    pub expectation: Option<Expectation>,
    pub origin: Origin,
    /// The node of the graph that it is, or whose value it gives.
    pub node: Option<NodeId>,
    /// Its [`Line::identity`](crate::listing::Line::identity) in the listing of this phase.
    pub identity: Option<u32>,
}

/// The types that a node's value has to be of.
#[derive(Clone, Copy)]
pub struct Expectation {
    /// What the graph says.
    pub claimed: Type,
    /// What the typer's rule gives for the types of the inputs. A rewrite may have kept a narrower one.
    pub inferred: Type,
}

#[derive(Default)]
pub struct Block {
    pub phis: Vec<Slot>,
    pub body: Vec<Slot>,
    /// If the body ends in a branch: the edge for true, then the one for false.
    pub edges: SmallVec<[Edge; 2]>,
}

pub struct Edge {
    pub target: usize,
    /// One for each of the target's phis.
    pub arguments: Vec<Slot>,
}

/// What a deopt rebuilds.
#[derive(Default)]
pub struct State {
    /// Outermost first.
    pub frames: Vec<StateFrame>,
    pub objects: Vec<StateObject>,
    /// For a call in the graph: control goes on to a handler if it throws.
    pub is_caught: bool,
    /// In the block IR: the cause, and all that its exit hands over.
    pub exit: Option<(CauseId, Vec<Slot>)>,
}

pub struct StateFrame {
    pub function: HeapRef,
    pub offset: Offset,
    pub resumption: Resumption,
    pub registers: Vec<(Register, Operand)>,
    /// For [`Resumption::AfterConstruct`].
    pub receiver: Option<Operand>,
}

/// An object that escape analysis has removed.
pub struct StateObject {
    pub id: u32,
    pub allocation: Allocation,
    pub fields: Vec<(u32, Memory, Operand)>,
}

#[derive(Clone, Copy)]
pub enum Operand {
    /// If it has 32 bits, they are signed.
    Value(Slot),
    Unsigned(Slot),
    BigInt(Sign, Slot),
    Object(u32),
}

impl Step {
    pub(super) fn new(op: Op, origin: Origin) -> Step {
        Step {
            op,
            row: op.row(),
            inputs: SmallVec::new(),
            floats: op.is_constant(),
            state: None,
            expectation: None,
            origin,
            node: None,
            identity: None,
        }
    }
}

impl Routine {
    pub(super) fn new(phase: Phase, assertions: Vec<(Type, &'static str, Origin)>) -> Routine {
        let (steps, blocks, states, exits, causes) = Default::default();
        Routine { phase, steps, blocks, states, assertions, exits, causes }
    }

    /// About how many instructions its block IR has, or would have.
    pub fn size(&self) -> usize {
        let is_instruction = |step: &&Step| !step.op.is_constant() && !step.op.is_block_end();
        let steps = self.steps.values().filter(is_instruction);
        let count = steps.filter(|step| !matches!(step.op, Op::Phi(_))).count();
        // Lowering makes about two instructions of a node.
        if self.is_lowered() { count } else { 2 * count }
    }

    /// Whether each input already has the representation that its user takes.
    #[inline]
    pub fn has_representations(&self) -> bool {
        self.phase >= Phase::SimplifiedLowering
    }

    /// Whether it is the block IR, which tests by itself for exceptions and broken assumptions.
    #[inline]
    pub fn is_lowered(&self) -> bool {
        self.phase >= Phase::MachineLowering
    }
}

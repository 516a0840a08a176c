//! The block IR: machine operators in basic blocks with parameters, ready for a back end.
//!
//! It refers to the heap only by [`HeapRef`](crate::ir::HeapRef), so it can go to another thread.

mod allocation_folding;
mod assembler;
mod dead_code;
mod exits;
mod jump_threading;
mod load_elimination;
mod lower;
mod verify;

use cranelift_entity::{PrimaryMap, entity_impl};
use smallvec::SmallVec;

pub(crate) use allocation_folding::fold_allocations;
pub use assembler::{Assembler, Operand};
pub(crate) use dead_code::remove_dead_code;
pub use exits::{Cause, CauseId, Exit, ExitFrame, ExitId, ExitObject, ExitState, ExitValue};
pub(crate) use load_elimination::eliminate_late_loads;
pub(crate) use lower::lower_to_blocks;
pub use lower::{CheckedArithmetic, lowering_file};
pub use verify::verify;

use crate::ir::{NodeId, Op, Origin, Rep, Type};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Value(u32);
entity_impl!(Value, "v");

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Label(u32);
entity_impl!(Label, "b");

#[derive(Clone, Copy)]
pub struct ValueInfo {
    pub rep: Rep,
    /// A constant has no instruction. The back end makes it anew at each use.
    pub constant: Option<Op>,
    /// The node of the graph whose value this is, if it is not just a step towards one.
    pub node: Option<NodeId>,
}

#[derive(Clone)]
pub struct Instruction {
    pub op: Op,
    pub arguments: SmallVec<[Value; 4]>,
    pub result: Option<Value>,
    /// The deopt that the operator may take.
    pub cause: Option<CauseId>,
    pub origin: Origin,
}

#[derive(Clone, Default)]
pub enum Terminator {
    Goto(Label, SmallVec<[Value; 2]>),
    /// The condition, and the blocks for true and false, which have no parameters.
    Branch(Value, Label, Label),
    /// Goes to the block at this index, which must be in range. None has parameters.
    Switch(Value, Vec<Label>),
    Return(Value),
    Deoptimize(CauseId),
    #[default]
    Unreachable,
}

#[derive(Clone, Default)]
pub struct Block {
    pub parameters: SmallVec<[Value; 2]>,
    pub instructions: Vec<Instruction>,
    pub terminator: Terminator,
    pub is_cold: bool,
    /// The block is the way out of a loop, and so should not lie in the middle of it.
    pub leaves_loop: bool,
}

#[derive(Default)]
pub struct Program {
    pub blocks: PrimaryMap<Label, Block>,
    /// The blocks in an order in which each value is defined before it is used. The first is the entry.
    pub layout: Vec<Label>,
    pub values: PrimaryMap<Value, ValueInfo>,
    pub exits: PrimaryMap<ExitId, Exit>,
    pub causes: PrimaryMap<CauseId, Cause>,
    /// The types that `AssertType` calls test, each with the operator that it was inferred for.
    pub assertions: Vec<(Type, &'static str, Origin)>,
    /// Values that stand for a *variable*, each with its small number. Once the code has computed one,
    /// it never uses an earlier value of that variable, so a back end may keep them all in one place.
    pub variables: Vec<(Value, u8)>,
}

const _: () = {
    const fn is_send<T: Send>() {}
    is_send::<Program>();
};

impl Terminator {
    pub fn successors(&self) -> SmallVec<[Label; 2]> {
        match *self {
            Terminator::Goto(target, _) => [target][..].into(),
            Terminator::Branch(_, then, otherwise) => [then, otherwise].into(),
            Terminator::Switch(_, ref targets) => targets[..].into(),
            Terminator::Return(_) | Terminator::Deoptimize(_) | Terminator::Unreachable => {
                SmallVec::new()
            }
        }
    }

    pub fn arguments(&self) -> &[Value] {
        match self {
            Terminator::Goto(_, arguments) => arguments,
            Terminator::Branch(value, ..)
            | Terminator::Switch(value, _)
            | Terminator::Return(value) => std::slice::from_ref(value),
            Terminator::Deoptimize(_) | Terminator::Unreachable => &[],
        }
    }

    fn arguments_mut(&mut self) -> &mut [Value] {
        match self {
            Terminator::Goto(_, arguments) => arguments,
            Terminator::Branch(value, ..)
            | Terminator::Switch(value, _)
            | Terminator::Return(value) => std::slice::from_mut(value),
            Terminator::Deoptimize(_) | Terminator::Unreachable => &mut [],
        }
    }
}

impl Program {
    /// Visits every use of a value, in instructions, terminators and exits.
    fn for_each_use(&mut self, mut visit: impl FnMut(&mut Value)) {
        for &label in &self.layout {
            let block = &mut self.blocks[label];
            block
                .instructions
                .iter_mut()
                .flat_map(|instruction| &mut instruction.arguments)
                .for_each(&mut visit);
            block.terminator.arguments_mut().iter_mut().for_each(&mut visit);
        }
        self.exits.values_mut().flat_map(|exit| &mut exit.arguments).for_each(visit);
    }

    fn predecessors(&self) -> cranelift_entity::SecondaryMap<Label, SmallVec<[Label; 2]>> {
        let mut predecessors = cranelift_entity::SecondaryMap::<Label, SmallVec<_>>::new();
        for &label in &self.layout {
            self.blocks[label]
                .terminator
                .successors()
                .into_iter()
                .for_each(|successor| predecessors[successor].push(label));
        }
        predecessors
    }
}

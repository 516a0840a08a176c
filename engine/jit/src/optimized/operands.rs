//! What a helper needs of its bytecode instruction. It is decoded once, when the call is compiled.

use birdstrike_bytecode::Instruction::{self, *};
use birdstrike_bytecode::{
    ArraySlot, BinaryOp, CallSlot, CompareOp, ConstantIndex, ElementSlot, FieldOp, FieldSlot,
    FunctionIndex, GlobalSlot, Invocation, ObjectSlot, PropertySlot, RuntimeFunction, UnaryOp,
};
use birdstrike_runtime::heap::Gc;
use birdstrike_runtime::{FunctionInfo, Site};

/// The code that holds one also refers to its function, which keeps that alive.
pub(super) struct Decoded<T> {
    pub function: Gc<FunctionInfo>,
    pub operands: T,
}

impl<T: Operands> Decoded<T> {
    pub fn at(Site { function, offset }: Site) -> Self {
        Decoded { function, operands: T::of(function.code.instructions[offset.index()]) }
    }
}

pub(super) trait Operands {
    fn of(instruction: Instruction) -> Self;
}

pub(super) struct GlobalLoad {
    pub slot: GlobalSlot,
    pub in_typeof: bool,
}

pub(super) struct ContextSize(pub u32);

pub(super) enum RuntimeCall {
    Function(RuntimeFunction),
    Invoke(Invocation, CallSlot),
    Field(FieldOp, FieldSlot),
}

macro_rules! operands {
    ($($type:ty: $($pattern:pat => $operands:expr),+;)*) => {$(
        impl Operands for $type {
            fn of(instruction: Instruction) -> Self {
                match instruction {
                    $($pattern => $operands,)+
                    other => unreachable!("{other:?} has no {}", stringify!($type)),
                }
            }
        }
    )*};
}

operands! {
    BinaryOp: Binary { op, .. } => op;
    UnaryOp: Unary { op, .. } => op;
    CompareOp: Compare { op, .. } | JumpIfCompare { op, .. } | JumpUnlessCompare { op, .. } => op;
    CallSlot: Construct { slot, .. } | InstanceOf { slot, .. } => slot;
    GlobalLoad: LoadGlobal { slot, in_typeof, .. } => GlobalLoad { slot, in_typeof };
    GlobalSlot: StoreGlobal { slot, .. } => slot;
    PropertySlot: GetProperty { slot, .. } | SetProperty { slot, .. } => slot;
    ElementSlot: GetElement { slot, .. } | SetElement { slot, .. } => slot;
    ConstantIndex: ThrowIfHole { name, .. } => name;
    FunctionIndex: CreateClosure { function, .. } => function;
    ContextSize: CreateContext { size, .. } => ContextSize(size);
    ObjectSlot: CreateObject { slot, .. } => slot;
    ArraySlot: CreateArray { slot, .. } => slot;
    RuntimeCall:
        CallRuntime { function, .. } => RuntimeCall::Function(function),
        Invoke { form, slot, .. } => RuntimeCall::Invoke(form, slot),
        Field { op, slot, .. } => RuntimeCall::Field(op, slot);
}

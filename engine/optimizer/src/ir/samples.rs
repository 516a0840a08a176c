//! The values of operators' parameters with which `verify-rules` tries the typer. A vocabulary lists
//! each of its operators with each of these, so a new operator is tried with no further work.

use birdstrike_base::feedback::KindSet;
use birdstrike_base::layout::{ElementKind, ShapeId};
use birdstrike_base::number::MathFunction;
use birdstrike_bytecode::{BinaryOp, CompareOp, FieldOp, Invocation, RuntimeFunction, UnaryOp};

use super::{
    Allocation, Condition, Elements, Field, HeapRef, IntOp, Relation, ShapeSet, Sign, TypeTest,
};

pub trait Samples: Sized {
    fn samples() -> Vec<Self>;
}

impl<A: Samples + Copy, B: Samples> Samples for (A, B) {
    fn samples() -> Vec<Self> {
        let pairs = |a: A| B::samples().into_iter().map(move |b| (a, b));
        A::samples().into_iter().flat_map(pairs).collect()
    }
}

macro_rules! samples {
    ($($($type:ty)|+ => $samples:expr;)*) => {$($(
        impl Samples for $type {
            fn samples() -> Vec<Self> {
                Vec::from($samples)
            }
        }
    )+)*};
}

samples! {
    bool => [false, true];
    BinaryOp => BinaryOp::ALL;
    UnaryOp => UnaryOp::ALL;
    CompareOp => CompareOp::ALL;
    MathFunction => MathFunction::ALL;
    TypeTest => TypeTest::ALL;
    Condition => [Condition::Equal, Condition::Less, Condition::LessOrEqual];
    Relation => [Relation::Below, Relation::AtMost, Relation::Above, Relation::AtLeast];
    IntOp => [IntOp::Divide, IntOp::Remainder, IntOp::DivideUnsigned, IntOp::RemainderUnsigned];
    Sign => [Sign::Signed, Sign::Unsigned];
    ShapeId => [ShapeId::STRING];
    ShapeSet => [ShapeSet::new(&[ShapeId::STRING])];
    KindSet => [KindSet::of(ElementKind::PackedInt32).with(ElementKind::PackedAny)];
    // An operator with one of these works on the heap, and its type does not depend on its inputs.
    // The evaluator checks it wherever it runs.
    u32 | Allocation | ElementKind | Elements | Field | FieldOp | HeapRef | Invocation
        | RuntimeFunction => [];
}

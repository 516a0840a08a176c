//! The functions of the runtime that optimized code calls.

use super::{FieldKind, Regions, Rep, Row};

/// Each takes the engine first. Those for one instruction then take its function and offset.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Helper {
    Binary,
    Unary,
    Compare,
    InstanceOf,
    LoadGlobal,
    StoreGlobal,
    GetProperty,
    SetProperty,
    GetElement,
    SetElement,
    Construct,
    CallRuntime,
    ThrowUninitialized,
    CreateClosure,
    CreateContext,
    CreateObject,
    CreateArray,

    Throw,
    /// Takes the pending exception.
    Catch,
    TypeOf,
    CoerceThis,
    CloneContext,
    /// From the callee, and the count and address of its arguments.
    CreateArguments,
    /// From the callee and the arguments themselves.
    CreateInlinedArguments,
    /// These two take the same, and make the array of a rest parameter.
    CreateRest,
    CreateInlinedRest,
    StrictEqual,
    SameValue,
    /// Gives a negative, zero or positive number.
    CompareStrings,
    ConcatStrings,
    /// From a value and the index of its type in the graph's assertions.
    AssertType,

    /// From a function and a key for a site in it: whether the sweep deoptimizes there now.
    SweepSite,

    ToInt32,
    ShiftRightUnsigned,
    Remainder,
    Power,
    /// From the index of a `MathFunction`, and its argument.
    Math,

    PollAtEntry,
    Poll,
    FlattenString,
    UnitString,
    /// From an object and an index. Makes room for the element, if the elements can stay dense.
    GrowElements,
    /// From an array and an `ElementKind`.
    WidenElements,
}

/// How the back end calls a helper.
pub struct HelperSignature {
    /// Further inputs are passed as a count and an address.
    pub row: Row,
    /// The call is rare, so it saves every register itself, and costs the hot path no spills.
    pub is_cold: bool,
}

pub(super) const ARRAY_STRUCTURE: Regions = Regions::of_field(FieldKind::Elements)
    .with(Regions::of_field(FieldKind::ElementKind))
    .with(Regions::of_field(FieldKind::Length));

pub(super) const CONTEXT_SLOTS: Regions =
    Regions::of_field(FieldKind::ContextSlot).with(Regions::of_field(FieldKind::InternalSlot));

impl Helper {
    pub fn signature(self) -> HelperSignature {
        use Rep::{Float64 as F, Tagged as T, Word32 as W, Word64 as P};
        let row = Row::new;
        let hot = |row| HelperSignature { row, is_cold: false };
        let cold = |row| HelperSignature { row, is_cold: true };
        match self {
            Helper::LoadGlobal | Helper::ThrowUninitialized => hot(row(&[T, W], T).calling()),
            Helper::Unary | Helper::StoreGlobal | Helper::GetProperty => {
                hot(row(&[T, W, T], T).calling())
            }
            Helper::Binary
            | Helper::Compare
            | Helper::InstanceOf
            | Helper::SetProperty
            | Helper::GetElement => hot(row(&[T, W, T, T], T).calling()),
            Helper::SetElement => hot(row(&[T, W, T, T, T], T).calling()),
            Helper::Construct => hot(row(&[T, W, T], T).variadic(T).calling()),
            Helper::CallRuntime => hot(row(&[T, W], T).variadic(T).calling()),
            Helper::CreateClosure | Helper::CreateContext => hot(row(&[T, W, T], T).allocating()),
            Helper::CreateObject | Helper::CreateArray => {
                hot(row(&[T, W], T).variadic(T).allocating())
            }
            Helper::Throw => hot(row(&[T], T).calling()),
            Helper::Catch => hot(row(&[], T).terminating()),
            Helper::TypeOf | Helper::CoerceThis => hot(row(&[T], T).allocating()),
            Helper::CloneContext => hot(row(&[T], T).reading(CONTEXT_SLOTS).allocating()),
            Helper::CreateArguments | Helper::CreateRest => hot(row(&[T, P, P], T).allocating()),
            Helper::CreateInlinedArguments | Helper::CreateInlinedRest => {
                hot(row(&[T], T).variadic(T).allocating())
            }
            Helper::StrictEqual | Helper::SameValue | Helper::CompareStrings => {
                hot(row(&[T, T], W).flattening())
            }
            Helper::ConcatStrings => hot(row(&[T, T], T).allocating().terminating()),
            Helper::AssertType => cold(row(&[T, W], T).terminating()),
            Helper::SweepSite => cold(row(&[T, W], P).writing(Regions::ENGINE)),
            Helper::ToInt32 => hot(row(&[F], W)),
            Helper::ShiftRightUnsigned | Helper::Remainder | Helper::Power => hot(row(&[F, F], F)),
            Helper::Math => hot(row(&[W, F], F)),
            Helper::PollAtEntry | Helper::Poll => cold(row(&[], T).terminating()),
            Helper::FlattenString => {
                cold(row(&[T], Rep::None).writing(Regions::ENGINE).allocating())
            }
            Helper::UnitString => cold(row(&[W], T).allocating()),
            Helper::GrowElements | Helper::WidenElements => {
                cold(row(&[T, W], Rep::None).writing(ARRAY_STRUCTURE).allocating())
            }
        }
    }
}

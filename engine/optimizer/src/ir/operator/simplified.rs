//! The simplified operators.

use birdstrike_base::feedback::KindSet;
use birdstrike_base::layout::{ElementKind, ShapeId};
use birdstrike_base::number::MathFunction;
use birdstrike_bytecode::BinaryOp;

use super::{B, F, NO, P, T, W};
use crate::ir::helper::ARRAY_STRUCTURE;
use crate::ir::*;

operators! {
    /// An operation on values of known types, which runs no program code.
    enum SimplifiedOp as "", sampled;

    /// Yields its input, refined by the test that it passed.
    Check(_: TypeTest) => Row::new(&[T], T).checking();
    /// Yields an index that is below a length.
    CheckBounds => Row::new(&[W, W], W).checking();
    /// Yields its input, which is known to pass the test here.
    Refine(_: TypeTest) => Row::new(&[T], T).pinned();
    /// Yields its input, with the narrower type of a node that the input has replaced here.
    KeepType => Row::new(&[T], T).pinned();
    /// Yields its first input, which is known to stand so to the second here.
    Bound(_: Relation) => Row::new(&[W, W], W).pinned();
    Is(_: TypeTest) => Row::new(&[T], B);
    /// Whether a call whose exceptions are caught has thrown.
    HasThrown => Row::new(&[T], B);
    Shape(_: ShapeId) => Row::new(&[], W);
    IsShape(_: ShapeSet) => Row::new(&[W], B);
    IsElementKind(_: KindSet) => Row::new(&[W], B);
    DoubleHole => Row::new(&[], F);
    IsDoubleHole => Row::new(&[F], B);
    HoleToUndefined => Row::new(&[T], T);
    ToBoolean => Row::new(&[T], B);
    Not => Row::new(&[B], B);
    /// Whether two words are the same. That is `===` unless both may be numbers, strings or
    /// BigInts.
    Identical => Row::new(&[T, T], B).commutative(true);
    /// `==` on objects, `null` and `undefined`.
    IdenticalOrNullish => Row::new(&[T, T], B).commutative(true);
    StrictEqual => Row::new(&[T, T], B).flattening();
    SameValue => Row::new(&[T, T], B).flattening();
    /// What a call of the value goes through, whether or not it is a function.
    SharedOf => Row::new(&[T], T);
    /// From a receiver and a name with this hash: the property, or the hole if the megamorphic
    /// cache does not have it at hand.
    ProbeSharedCache(_: u32) => Row::new(&[T, T], T).reading(Regions::ALL);
    /// Likewise from a receiver and a key, which may be any value.
    ProbeByKey => Row::new(&[T, T], T).reading(Regions::ALL);
    /// The value, and the prototype to look for.
    HasPrototype => Row::new(&[T, T], B).reading(Regions::of_field(FieldKind::Shape).with(Regions::ENGINE));

    /// ToNumber of a number, a boolean, `null` or `undefined`.
    OddballToNumber => Row::new(&[T], F);
    /// An operator of the language, on numbers.
    Number(op: BinaryOp) => Row::new(&[F, F], F)
        .commutative(matches!(op, BinaryOp::Add | BinaryOp::Multiply | BinaryOp::BitAnd | BinaryOp::BitOr | BinaryOp::BitXor));
    NumberMath(_: MathFunction) => Row::new(&[F], F);
    /// `x ** 0.5`, which differs from the square root at -0 and -Infinity.
    NumberPowHalf => Row::new(&[F], F);
    NumberImul => Row::new(&[W, W], W).commutative(true);
    NumberMin => Row::new(&[F, F], F).commutative(true);
    NumberMax => Row::new(&[F, F], F).commutative(true);
    NumberToUint8Clamped => Row::new(&[F], W);
    /// `Equal`, `Less` or `LessOrEqual`.
    NumberCompare(condition: Condition) => Row::new(&[F, F], B).commutative(condition == Condition::Equal);
    NumberSameValue => Row::new(&[F, F], B).commutative(true);
    /// `Less` or `LessOrEqual`.
    StringCompare(_: Condition) => Row::new(&[T, T], B).flattening();
    /// The result must not be too long.
    StringConcat => Row::new(&[T, T], T).allocating().terminating();
    /// The index must be in bounds.
    StringCodeUnit => Row::new(&[T, W], W).flattening();
    StringFromCodeUnit => Row::new(&[W], T).allocating();

    /// Whether a BigInt can be held in a word.
    BigIntFits(_: Sign) => Row::new(&[T], B);
    /// Whether it has the small form, and so at most 128 bits.
    BigIntIsSmall => Row::new(&[T], B);
    /// Any BigInt, modulo 2^64.
    BigIntToWord64 => Row::new(&[T], P);
    Word64ToBigInt(_: Sign) => Row::new(&[P], T).boxing();
    /// An operator of the language, on BigInts for which it cannot throw.
    BigIntBinary(_: BinaryOp) => Row::new(&[T, T], T).allocating();
    /// An operator of the language on BigInts, modulo 2^64. It is no division and no right shift, and
    /// a left shift is by less than 64.
    WrappingWord64(_: BinaryOp) => Row::new(&[P, P], P);
    /// Deoptimizes unless the operator gives a BigInt that a word holds, and any shift is by less than 64.
    CheckedWord64(_: BinaryOp, _: Sign) => Row::new(&[P, P], P).checking();
    /// `Equal`, `Less` or `LessOrEqual`.
    Word64Compare(_: Condition, _: Sign) => Row::new(&[P, P], B);
    Int32ToWord64 => Row::new(&[W], P);
    /// The nearest number.
    Word64ToNumber(_: Sign) => Row::new(&[P], F);

    /// Stores to all its fields must follow, with no deopt, poll or call between.
    Allocate(_: Allocation) => Row::new(&[], T).allocating();
    LoadField(field: Field) => Row::new(&[T], field.memory().rep()).reading(field.region());
    StoreField(field: Field) => Row::new(&[T, field.memory().rep()], NO).writing(field.region());
    /// Storage and index.
    LoadElement(elements: Elements) => Row::new(&[if elements.0.is_typed() { P } else { T }, W], elements.memory().rep()).reading(elements.region());
    StoreElement(elements: Elements) => Row::new(&[if elements.0.is_typed() { P } else { T }, W, elements.memory().rep()], NO).writing(elements.region());
    /// Makes an index of a dense object writable, or deoptimizes. Says whether that is an array.
    GrowElements(_: bool) => Row::new(&[T, W], NO).writing(ARRAY_STRUCTURE).allocating().checking();
    /// Makes a dense array's elements at least as wide as a packed kind.
    WidenElements(_: ElementKind) => Row::new(&[T], NO).writing(ARRAY_STRUCTURE).allocating();
    /// Counts a step, and lets the collector run. At the function's entry, also checks the stack.
    Poll(_: bool) => Row::new(&[], NO).terminating();
    /// Counts a call of this function against its budget, in the middle tier.
    CountCall => Row::new(&[T], NO).writing(Regions::ENGINE);
    /// Likewise for an iteration. Deoptimizes if the optimizing tier should take the loop over.
    CountIteration => Row::new(&[T], NO).writing(Regions::ENGINE).checking();
    /// Deoptimizes if the options say so.
    ForcedDeoptSite => Row::new(&[], NO).writing(Regions::ENGINE).checking();

    Int32ToTagged => Row::new(&[W], T);
    Uint32ToTagged => Row::new(&[W], T);
    /// Says whether a whole number is boxed as an int32.
    Float64ToTagged(_: bool) => Row::new(&[F], T);
    BitToTagged => Row::new(&[B], T);
    Word32ToBit => Row::new(&[W], B);
    Float64ToBit => Row::new(&[F], B);
    TaggedToInt32 => Row::new(&[T], W);
    TaggedToFloat64 => Row::new(&[T], F);
    /// The standard's ToInt32, of a number or an oddball.
    TruncateTagged => Row::new(&[T], W);
    /// The standard's ToInt32.
    TruncateFloat64 => Row::new(&[F], W);
    CheckedFloat64ToInt32 => Row::new(&[F], W).checking();
    CheckedUint32ToInt32 => Row::new(&[W], W).checking();
    /// Deoptimizes unless the result is an int32. Says whether it could be -0.
    CheckedInt32(_: BinaryOp, _: bool) => Row::new(&[W, W], W).checking();
    /// The smallest int32 gives 2^31, unsigned.
    Int32Abs => Row::new(&[W], W);
    /// A division or remainder that gives ToInt32 of JavaScript's result for every input.
    TruncatedDivision(_: IntOp) => Row::new(&[W, W], W);
}

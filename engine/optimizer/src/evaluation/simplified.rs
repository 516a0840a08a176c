//! The meanings of the simplified operators that need no engine.

use birdstrike_base::layout::{Class, ElementKind, ShapeId};
use birdstrike_base::{number, tags};
use birdstrike_bytecode::BinaryOp;

use super::machine::holds;
use super::{Cells, Datum, Kind, NoValue, Outcome, passes};
use crate::ir::{IntOp, Reason, Relation, Sign, SimplifiedOp, TypeTest};

const NO_NUMBER: NoValue = NoValue::Undefined("what is no number");

pub(super) fn meaning(op: SimplifiedOp, inputs: &[Datum], cells: &impl Cells) -> Outcome {
    use SimplifiedOp::*;
    let (float, int) = (|index: usize| inputs[index].float(), |index: usize| inputs[index].int32());
    let kind = |index: usize| match inputs[index].kind(cells) {
        Kind::NoValue => Err(NoValue::Undefined("a word that is no value")),
        kind => Ok(kind),
    };
    Ok(match op {
        Check(test) => return passes(accepts(test, kind(0)?), inputs[0], test.failure()),
        CheckBounds if int(1) < 0 => return Err(NoValue::Undefined("a negative length")),
        CheckBounds => {
            let is_within = inputs[0].uint32() < inputs[1].uint32();
            return passes(is_within, inputs[0], Reason::OutOfBounds);
        }
        Refine(test) if accepts(test, kind(0)?) => inputs[0],
        Bound(relation) if stands(relation, int(0), int(1)) => inputs[0],
        Refine(_) | Bound(_) => return Err(NoValue::Undefined("a value that belies it")),
        KeepType => inputs[0],
        Is(test) => Datum::of_bit(accepts(test, kind(0)?)),
        HasThrown => Datum::of_bit(inputs[0].bits == tags::EXCEPTION),
        Shape(shape) => Datum::of_uint32(shape.0),
        IsShape(shapes) => Datum::of_bit(shapes.contains(ShapeId(inputs[0].uint32()))),
        IsElementKind(kinds) => {
            let actual = ElementKind::ALL.get(inputs[0].bits as usize);
            Datum::of_bit(kinds.contains(*actual.ok_or(NoValue::Undefined("no element kind"))?))
        }
        DoubleHole => Datum::of_float(f64::from_bits(tags::DOUBLE_HOLE)),
        IsDoubleHole => Datum::of_bit(inputs[0].bits == tags::DOUBLE_HOLE),
        HoleToUndefined if inputs[0].bits == tags::HOLE => Datum::tagged(tags::UNDEFINED),
        HoleToUndefined => inputs[0],
        ToBoolean => Datum::of_bit(match kind(0)? {
            Kind::Cell(Class::String | Class::BigInt) => cells.has_content(inputs[0].bits),
            Kind::Cell(_) => true,
            other => to_number(other).is_ok_and(is_truthy),
        }),
        Not => Datum::of_bit(!inputs[0].bit()),
        Identical => Datum::of_bit(inputs[0].bits == inputs[1].bits),
        IdenticalOrNullish => {
            let kinds = [kind(0)?, kind(1)?];
            let both = |test| kinds.iter().all(|&kind| accepts(test, kind));
            if !both(TypeTest::ObjectOrNullish) {
                return Err(NoValue::Undefined("what is neither an object nor nullish"));
            }
            Datum::of_bit(inputs[0].bits == inputs[1].bits || both(TypeTest::Nullish))
        }

        OddballToNumber => Datum::of_float(to_number(kind(0)?)?),
        Number(op) => Datum::of_float(op.on_numbers(float(0), float(1))),
        NumberMath(function) => Datum::of_float(function.apply(float(0))),
        NumberPowHalf => Datum::of_float(number::pow(float(0), 0.5)),
        NumberImul => Datum::of_int32(int(0).wrapping_mul(int(1))),
        NumberMin => Datum::of_float(number::min(float(0), float(1))),
        NumberMax => Datum::of_float(number::max(float(0), float(1))),
        NumberToUint8Clamped => Datum::of_uint32(number::to_uint8_clamped(float(0)).into()),
        NumberCompare(condition) => Datum::of_bit(holds(condition, float(0), float(1))),
        NumberSameValue => Datum::of_bit(number::same_value(float(0), float(1))),

        WrappingWord64(op) => {
            let operands = [0, 1].map(|index| Sign::Signed.read(inputs[index].bits));
            let result =
                on_words(op, operands).ok_or(NoValue::Undefined("what it cannot compute"))?;
            Datum::of_word(result as u64)
        }
        CheckedWord64(op, sign) => {
            let result = on_words(op, [0, 1].map(|index| sign.read(inputs[index].bits)));
            let result = result.filter(|&it| sign.holds(it));
            Datum::of_word(result.ok_or(NoValue::Deopt(Reason::BigIntTooLarge))? as u64)
        }
        Word64Compare(condition, sign) => {
            Datum::of_bit(holds(condition, sign.read(inputs[0].bits), sign.read(inputs[1].bits)))
        }
        Int32ToWord64 => Datum::of_word(i64::from(int(0)) as u64),
        Word64ToNumber(sign) => Datum::of_float(sign.read(inputs[0].bits) as f64),

        Int32ToTagged => Datum::boxed(int(0).into()),
        Uint32ToTagged => Datum::boxed(inputs[0].uint32().into()),
        Float64ToTagged(true) => Datum::boxed(float(0)),
        Float64ToTagged(false) => Datum::boxed_as_double(float(0)),
        BitToTagged => Datum::boxed_bit(inputs[0].bit()),
        Word32ToBit => Datum::of_bit(int(0) != 0),
        Float64ToBit => Datum::of_bit(is_truthy(float(0))),
        TaggedToInt32 => match kind(0)? {
            Kind::Int32(int) => Datum::of_int32(int),
            _ => return Err(NoValue::Undefined("what is not boxed as an int32")),
        },
        TaggedToFloat64 => Datum::of_float(inputs[0].unboxed().ok_or(NO_NUMBER)?),
        TruncateTagged => Datum::of_int32(number::to_int32(to_number(kind(0)?)?)),
        TruncateFloat64 => Datum::of_int32(number::to_int32(float(0))),
        CheckedFloat64ToInt32 => return checked(float(0), Reason::LostPrecision),
        CheckedUint32ToInt32 => return checked(inputs[0].uint32().into(), Reason::NotInt32),
        CheckedInt32(op, may_be_minus_zero) => {
            let result = op.on_numbers(int(0).into(), int(1).into());
            let reason = match result {
                0.0 => Reason::MinusZero,
                _ if !result.is_finite() => Reason::DivisionByZero,
                _ if result.fract() != 0.0 => Reason::LostPrecision,
                _ => Reason::Overflow,
            };
            // Adding zero turns -0 into 0.
            return checked(if may_be_minus_zero { result } else { result + 0.0 }, reason);
        }
        Int32Abs => Datum::of_uint32(int(0).unsigned_abs()),
        TruncatedDivision(op) => {
            let is_signed = matches!(op, IntOp::Divide | IntOp::Remainder);
            let read = |it: Datum| if is_signed { it.int32().into() } else { it.uint32().into() };
            let is_quotient = matches!(op, IntOp::Divide | IntOp::DivideUnsigned);
            let op = if is_quotient { BinaryOp::Divide } else { BinaryOp::Remainder };
            Datum::of_int32(number::to_int32(op.on_numbers(read(inputs[0]), read(inputs[1]))))
        }

        BigIntFits(_) | BigIntIsSmall | BigIntToWord64 | Word64ToBigInt(_) | BigIntBinary(_)
        | StrictEqual | SameValue | SharedOf | ProbeSharedCache(_) | ProbeByKey | HasPrototype
        | StringCompare(_) | StringConcat | StringCodeUnit | StringFromCodeUnit | Allocate(_)
        | LoadField(_) | StoreField(_) | LoadElement(_) | StoreElement(_) | GrowElements(_)
        | WidenElements(_) | Poll(_) | CountCall | CountIteration | ForcedDeoptSite => {
            return Err(NoValue::NeedsEngine);
        }
    })
}

fn on_words(op: BinaryOp, [left, right]: [i128; 2]) -> Option<i128> {
    let distance = Some(right).filter(|it| (0..64).contains(it));
    match op {
        BinaryOp::Add => Some(left + right),
        BinaryOp::Subtract => Some(left - right),
        BinaryOp::Multiply => left.checked_mul(right),
        BinaryOp::Divide => left.checked_div(right),
        // The processor refuses the remainder where it refuses the quotient.
        BinaryOp::Remainder if (left, right) == (i64::MIN.into(), -1) => None,
        BinaryOp::Remainder => left.checked_rem(right),
        BinaryOp::BitAnd => Some(left & right),
        BinaryOp::BitOr => Some(left | right),
        BinaryOp::BitXor => Some(left ^ right),
        BinaryOp::ShiftLeft => distance.map(|it| left << it),
        BinaryOp::ShiftRight => distance.map(|it| left >> it),
        BinaryOp::Exponentiate | BinaryOp::ShiftRightUnsigned => None,
    }
}

fn accepts(test: TypeTest, kind: Kind) -> bool {
    let is_number = matches!(kind, Kind::Int32(_) | Kind::Double(_));
    let is_nullish = matches!(kind, Kind::Undefined | Kind::Null);
    let is_boolean = matches!(kind, Kind::Boolean(_));
    let is_from = |first| matches!(kind, Kind::Cell(class) if class >= first);
    let (is_object, is_function) = (is_from(Class::FIRST_OBJECT), is_from(Class::FIRST_FUNCTION));
    match test {
        TypeTest::Int32 => matches!(kind, Kind::Int32(_)),
        TypeTest::Number => is_number,
        TypeTest::NumberOrBoolean => is_number || is_boolean,
        TypeTest::NumberOrOddball => is_number || is_boolean || is_nullish,
        TypeTest::Undefined => kind == Kind::Undefined,
        TypeTest::Null => kind == Kind::Null,
        TypeTest::Nullish => is_nullish,
        TypeTest::Boolean => is_boolean,
        TypeTest::Hole => kind == Kind::Hole,
        TypeTest::NotHole => kind != Kind::Hole,
        TypeTest::Cell => matches!(kind, Kind::Cell(_)),
        TypeTest::String => kind == Kind::Cell(Class::String),
        TypeTest::BigInt => kind == Kind::Cell(Class::BigInt),
        TypeTest::Object => is_object,
        TypeTest::Function => is_function,
        TypeTest::Array => kind == Kind::Cell(Class::Array),
        TypeTest::TypeofObject => (is_object && !is_function) || kind == Kind::Null,
        TypeTest::ObjectOrNullish => is_object || is_nullish,
        TypeTest::ObjectOrOddball => is_object || is_nullish || is_boolean,
    }
}

fn stands(relation: Relation, left: i32, right: i32) -> bool {
    match relation {
        Relation::Below => left < right,
        Relation::AtMost => left <= right,
        Relation::Above => left > right,
        Relation::AtLeast => left >= right,
    }
}

fn to_number(kind: Kind) -> Result<f64, NoValue> {
    match kind {
        Kind::Int32(int) => Ok(int.into()),
        Kind::Double(double) => Ok(double),
        Kind::Undefined => Ok(f64::NAN),
        Kind::Null => Ok(0.0),
        Kind::Boolean(bit) => Ok(bit.into()),
        Kind::Hole | Kind::Cell(_) | Kind::NoValue => Err(NO_NUMBER),
    }
}

fn is_truthy(number: f64) -> bool {
    number != 0.0 && !number.is_nan()
}

fn checked(number: f64, reason: Reason) -> Outcome {
    number::as_int32(number).map(Datum::of_int32).ok_or(NoValue::Deopt(reason))
}

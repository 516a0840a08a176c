//! Between values and the bits of a typed array's or a data view's elements.

use birdstrike_base::layout::ElementKind;
use birdstrike_base::number;

use crate::{JsResult, Value, Vm};

#[allow(clippy::wrong_self_convention)]
impl Vm {
    /// ToBigInt or ToNumber, as elements of this kind need.
    #[inline(always)]
    pub fn to_element(&mut self, kind: ElementKind, value: Value) -> JsResult<Value> {
        if kind.is_bigint() {
            self.to_bigint(value).map(Value::from)
        } else {
            self.to_number(value).map(Value::from)
        }
    }

    /// The standard's RawBytesToNumeric, of as many low bits as the kind has.
    #[inline(always)]
    pub fn decode_element(&mut self, kind: ElementKind, bits: u64) -> Value {
        match kind {
            ElementKind::Int8 => Value::int((bits as i8).into()),
            ElementKind::Int16 => Value::int((bits as i16).into()),
            ElementKind::Uint16 => Value::int((bits as u16).into()),
            ElementKind::Int32 => Value::int(bits as i32),
            ElementKind::Uint32 => (bits as u32).into(),
            ElementKind::Float16 => half_to_double(bits).into(),
            ElementKind::Float32 => Value::number(f32::from_bits(bits as u32).into()),
            ElementKind::Float64 => f64::from_bits(bits).into(),
            ElementKind::BigInt64 => self.small_bigint(bits as i64),
            ElementKind::BigUint64 => self.small_bigint(bits),
            _ => Value::int((bits as u8).into()),
        }
    }
}

impl Value {
    /// The standard's NumericToRawBytes, of what [`Vm::to_element`] gave. Bits beyond the size of
    /// the kind mean nothing.
    #[inline(always)]
    pub fn element_bits(self, kind: ElementKind) -> u64 {
        let Some(number) = self.as_number() else {
            return self.as_bigint().expect("elements are numbers or BigInts").to_bits();
        };
        // Every tier stores this one NaN.
        let number = if number.is_nan() { f64::NAN } else { number };
        match kind {
            ElementKind::Float64 => number.to_bits(),
            ElementKind::Float32 => (number as f32).to_bits().into(),
            ElementKind::Float16 => double_to_half(number),
            ElementKind::Uint8Clamped => number::to_uint8_clamped(number).into(),
            _ => self.as_int().unwrap_or_else(|| number::to_int32(number)) as u64,
        }
    }
}

const HALF_SIGN: u64 = 0x8000;
const HALF_INFINITY: u64 = 0x7C00;
const HALF_NAN: u64 = 0x7E00;
const HALF_MIN_NORMAL: u64 = 0x400;
/// The smallest half above zero.
const HALF_UNIT: f64 = 1.0 / (1 << 24) as f64;
/// How many more bits the fraction of a double has.
const EXTRA_BITS: u32 = 52 - 10;
/// The difference of the exponents' biases, at the place of a half's exponent.
const REBIAS: u64 = (1023 - 15) << 10;

fn half_to_double(bits: u64) -> f64 {
    let magnitude = match bits & (HALF_SIGN - 1) {
        subnormal @ ..HALF_MIN_NORMAL => subnormal as f64 * HALF_UNIT,
        normal @ HALF_MIN_NORMAL..HALF_INFINITY => f64::from_bits((normal + REBIAS) << EXTRA_BITS),
        HALF_INFINITY => f64::INFINITY,
        _ => f64::NAN,
    };
    if bits & HALF_SIGN == 0 { magnitude } else { -magnitude }
}

/// Rounds once, with ties to even.
fn double_to_half(number: f64) -> u64 {
    if number.is_nan() {
        return HALF_NAN;
    }
    let (units, bits) = (number.abs() / HALF_UNIT, number.abs().to_bits());
    let magnitude = if units < HALF_MIN_NORMAL as f64 {
        units.round_ties_even() as u64
    } else {
        let below_half = (1 << (EXTRA_BITS - 1)) - 1;
        ((bits + below_half + (bits >> EXTRA_BITS & 1)) >> EXTRA_BITS) - REBIAS
    };
    magnitude.min(HALF_INFINITY) | if number.is_sign_negative() { HALF_SIGN } else { 0 }
}

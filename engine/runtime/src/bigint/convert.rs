//! BigInts from text and from other values, and their order among numbers.

use std::cmp::Ordering;
use std::hash::BuildHasher;

use birdstrike_base::number;
use num_bigint::{BigInt, BigUint, Sign};
use num_traits::{FromPrimitive, ToPrimitive};
use rustc_hash::FxBuildHasher;

use crate::{ErrorKind, Hint, JsBigInt, JsResult, JsString, Unpacked, Value, Vm};

impl JsBigInt {
    /// The nearest number.
    pub fn to_number(self) -> f64 {
        if let Some(small) = self.small() {
            return small as f64;
        }
        // The library's conversion forgets low bits that break a tie. Here the last one stands for all.
        let value = self.value();
        let dropped = value.bits() - 64;
        let top = (value.magnitude() >> dropped).to_u64().expect("64 bits are left");
        let is_inexact = value.trailing_zeros() < Some(dropped);
        let magnitude = (top | u64::from(is_inexact)) as f64 * 2f64.powi(dropped.min(1024) as i32);
        if value.sign() == Sign::Minus { -magnitude } else { magnitude }
    }

    pub(crate) fn hash(self) -> u64 {
        match self.small() {
            Some(small) => FxBuildHasher.hash_one(small),
            None => FxBuildHasher.hash_one(self.value()),
        }
    }

    /// The exact order, or none for NaN.
    fn compare_with_number(self, number: f64) -> Option<Ordering> {
        match BigInt::from_f64(number.trunc()) {
            Some(whole) => {
                Some((*self.value()).cmp(&whole).then(0.0.partial_cmp(&number.fract())?))
            }
            None => 0.0.partial_cmp(&number),
        }
    }
}

#[allow(clippy::wrong_self_convention)]
impl Vm {
    /// The value of a literal, given without its `n` and its separators: decimal, or with `0x`,
    /// `0o` or `0b`. Throws a RangeError if it is too large.
    pub fn bigint_literal(&mut self, text: &str) -> JsResult<Value> {
        let integer = self.parse_bigint(text)?.expect("the parser has checked the literal");
        self.new_bigint(integer)
    }

    /// The standard's StringToBigInt.
    fn parse_bigint(&mut self, text: &str) -> JsResult<Option<BigInt>> {
        let text = text.trim_matches(|c| u16::try_from(c).is_ok_and(number::is_white_space));
        let (sign, radix, digits): (_, u32, _) = match text.as_bytes() {
            [] => return Ok(Some(BigInt::ZERO)),
            [b'0', b'x' | b'X', digits @ ..] => (Sign::Plus, 16, digits),
            [b'0', b'o' | b'O', digits @ ..] => (Sign::Plus, 8, digits),
            [b'0', b'b' | b'B', digits @ ..] => (Sign::Plus, 2, digits),
            [b'-', digits @ ..] => (Sign::Minus, 10, digits),
            [b'+', digits @ ..] | digits => (Sign::Plus, 10, digits),
        };
        if !digits.iter().all(|&digit| char::from(digit).is_digit(radix)) {
            return Ok(None);
        }
        let significant = digits.iter().skip_while(|&&digit| digit == b'0').count() as u64;
        self.check_bigint_bits(significant.saturating_sub(1) * u64::from(radix.ilog2()))?;
        Ok(BigUint::parse_bytes(digits, radix)
            .map(|magnitude| BigInt::from_biguint(sign, magnitude)))
    }

    fn string_to_bigint(&mut self, string: JsString) -> JsResult<Option<BigInt>> {
        let text = string.to_text(self);
        self.parse_bigint(&text)
    }

    /// The standard's ToBigInt.
    pub fn to_bigint(&mut self, value: Value) -> JsResult<JsBigInt> {
        let primitive = self.to_primitive(value, Hint::Number)?;
        let converted = match primitive.unpack() {
            Unpacked::BigInt(integer) => return Ok(integer),
            Unpacked::Boolean(boolean) => self.small_bigint(boolean),
            Unpacked::String(string) => match self.string_to_bigint(string)? {
                Some(integer) => self.new_bigint(integer)?,
                None => return Err(self.no_bigint(ErrorKind::Syntax, primitive)),
            },
            _ => return Err(self.no_bigint(ErrorKind::Type, primitive)),
        };
        Ok(converted.as_bigint().expect("it was just made"))
    }

    /// The standard's NumberToBigInt.
    pub fn number_to_bigint(&mut self, number: f64) -> JsResult<Value> {
        if let Some(int) = number::as_int32(number) {
            return Ok(self.small_bigint(int));
        }
        match BigInt::from_f64(number).filter(|_| number.fract() == 0.0) {
            Some(integer) => self.new_bigint(integer),
            None => Err(self.no_bigint(ErrorKind::Range, number.into())),
        }
    }

    fn no_bigint(&mut self, kind: ErrorKind, value: Value) -> crate::Throw {
        let message = format!("Cannot convert {} to a BigInt", self.describe(value));
        self.throw_error(kind, &message)
    }

    /// The order of two primitives of which at least one is a BigInt, if they have one.
    pub(crate) fn compare_with_bigint(
        &mut self,
        left: Value,
        right: Value,
    ) -> JsResult<Option<Ordering>> {
        let Some(integer) = left.as_bigint() else {
            return Ok(self.compare_with_bigint(right, left)?.map(Ordering::reverse));
        };
        Ok(match right.unpack() {
            Unpacked::BigInt(other) => Some(integer.compare(other)),
            Unpacked::String(string) => {
                self.string_to_bigint(string)?.map(|other| (*integer.value()).cmp(&other))
            }
            _ => integer.compare_with_number(self.to_number(right)?),
        })
    }
}

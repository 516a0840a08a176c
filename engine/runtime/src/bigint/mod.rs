//! BigInt values, their conversions and their operators.

use std::ops::Deref;

use birdstrike_base::layout::{Class, ShapeId, flags};
use birdstrike_base::touch::TouchKind;
use num_bigint::BigInt;
use num_traits::Zero;

use crate::heap::{Gc, Trace};
use crate::{JsResult, Value, Vm};

mod convert;
mod operators;

/// The most bits that the magnitude of a BigInt has. It keeps every single operation quick.
pub(crate) const MAX_BITS: u64 = 1 << 20;

/// A primitive BigInt.
#[derive(Clone, Copy)]
pub struct JsBigInt(Gc<Digits>);

#[derive(Trace)]
#[trace(owns = footprint(&self.0))]
struct Digits(BigInt);

fn footprint(integer: &BigInt) -> usize {
    integer.bits().div_ceil(8) as usize
}

impl Deref for JsBigInt {
    type Target = BigInt;

    fn deref(&self) -> &BigInt {
        &self.0.0
    }
}

impl std::fmt::Debug for JsBigInt {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}n", **self)
    }
}

impl From<JsBigInt> for Value {
    fn from(integer: JsBigInt) -> Value {
        integer.0.into()
    }
}

impl Value {
    #[inline]
    pub fn as_bigint(self) -> Option<JsBigInt> {
        (self.as_cell()?.class() == Class::BigInt).then(|| Gc::of(self).map(JsBigInt))?
    }
}

impl Vm {
    /// Throws a RangeError if the integer is too large.
    pub fn new_bigint(&mut self, integer: BigInt) -> JsResult<Value> {
        self.check_bigint_bits(integer.bits())?;
        Ok(self.allocate_bigint(integer))
    }

    /// A BigInt from any signed or unsigned machine integer.
    pub fn small_bigint(&mut self, integer: impl Into<i128>) -> Value {
        self.allocate_bigint(integer.into().into())
    }

    fn allocate_bigint(&mut self, integer: BigInt) -> Value {
        self.heap.account(footprint(&integer));
        let digits =
            Gc::new_primitive(&mut self.heap, ShapeId::BIGINT, Class::BigInt, Digits(integer));
        if digits.0.is_zero() {
            digits.cell().set_flag(flags::BIGINT_IS_ZERO);
        }
        digits.into()
    }

    /// Refuses a BigInt that is too large. Call it before computing one of a size that the program
    /// chose.
    pub fn check_bigint_bits(&mut self, bits: u64) -> JsResult<()> {
        if bits > MAX_BITS {
            self.touch(TouchKind::SizeLimit);
            return Err(self.range_error("Maximum BigInt size exceeded"));
        }
        Ok(())
    }
}

//! BigInt values, their conversions and their operators.

use num_bigint::BigInt;

use crate::{JsResult, Value, Vm};

mod cell;
mod convert;
mod operators;

pub use cell::JsBigInt;

/// The most bits that the magnitude of a BigInt has. It keeps every single operation quick.
pub(crate) const MAX_BITS: u64 = 1 << 20;

impl Vm {
    /// Throws a RangeError if the integer is too large.
    pub fn new_bigint(&mut self, integer: BigInt) -> JsResult<Value> {
        self.check_bigint_bits(integer.bits())?;
        Ok(JsBigInt::new(&mut self.heap, integer).into())
    }

    /// A BigInt from any signed or unsigned machine integer.
    #[inline]
    pub fn small_bigint(&mut self, integer: impl Into<i128>) -> Value {
        JsBigInt::of_i128(&mut self.heap, integer.into()).into()
    }

    /// Refuses a BigInt that is too large. Call it before computing one of a size that the program
    /// chose.
    pub fn check_bigint_bits(&mut self, bits: u64) -> JsResult<()> {
        if bits > MAX_BITS {
            return Err(self.size_limit_error("Maximum BigInt size exceeded"));
        }
        Ok(())
    }
}

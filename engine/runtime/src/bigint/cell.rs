//! The BigInt cell, in its two forms: 128 bits of its own, or digits in a Rust value.

#![allow(unsafe_code)]

use std::borrow::Cow;
use std::cmp::Ordering;

use birdstrike_base::feedback::TypeFeedback;
use birdstrike_base::layout::bigint::{DIGITS, HIGH, LARGE, LOW, SIZE};
use birdstrike_base::layout::{Class, ElementKind, ShapeId, header_word};
use num_bigint::{BigInt, Sign};
use num_traits::ToPrimitive;

use crate::Value;
use crate::heap::{Gc, Heap, HeapCell, Trace, Tracer};

/// A primitive BigInt. One that can be small always is.
#[derive(Clone, Copy)]
pub struct JsBigInt(HeapCell);

#[derive(Trace)]
#[trace(owns = footprint(&self.0))]
struct Digits(BigInt);

fn footprint(integer: &BigInt) -> usize {
    integer.bits().div_ceil(8) as usize
}

fn words(integer: i128) -> Option<[u64; 2]> {
    Some([integer as u64, (integer >> 64) as u64]).filter(|&[_, high]| high != LARGE)
}

impl JsBigInt {
    #[inline]
    pub(crate) fn of(cell: HeapCell) -> Option<JsBigInt> {
        (cell.class() == Class::BigInt).then_some(JsBigInt(cell))
    }

    #[inline]
    fn allocate(heap: &mut Heap, [low, high]: [u64; 2], digits: Option<Gc<Digits>>) -> JsBigInt {
        assert!(digits.is_some() == (high == LARGE));
        let header = header_word(ShapeId::BIGINT.0, Class::BigInt, ElementKind::Sparse);
        // SAFETY: every field that the form has is written.
        unsafe {
            let cell = heap.allocate(SIZE as usize, header);
            cell.write(LOW, low);
            cell.write(HIGH, high);
            digits.inspect(|&digits| cell.fill(DIGITS as usize, digits.into()));
            JsBigInt(cell)
        }
    }

    #[inline]
    pub(super) fn of_i128(heap: &mut Heap, integer: i128) -> JsBigInt {
        match words(integer) {
            Some(words) => JsBigInt::allocate(heap, words, None),
            None => JsBigInt::new(heap, integer.into()),
        }
    }

    pub(super) fn new(heap: &mut Heap, integer: BigInt) -> JsBigInt {
        if let Some(words) = integer.to_i128().and_then(words) {
            return JsBigInt::allocate(heap, words, None);
        }
        let low = integer.iter_u64_digits().next().unwrap_or(0);
        let low = if integer.sign() == Sign::Minus { low.wrapping_neg() } else { low };
        heap.account(footprint(&integer));
        let digits = Gc::new(heap, Digits(integer));
        JsBigInt::allocate(heap, [low, LARGE], Some(digits))
    }

    /// The value modulo 2^64.
    #[inline]
    pub fn to_bits(self) -> u64 {
        // SAFETY: both forms have this field.
        unsafe { self.0.read(LOW) }
    }

    #[inline]
    pub fn small(self) -> Option<i128> {
        // SAFETY: both forms have this field.
        let high: u64 = unsafe { self.0.read(HIGH) };
        (high != LARGE).then(|| i128::from(high as i64) << 64 | i128::from(self.to_bits()))
    }

    #[inline]
    fn digits(&self) -> Option<&Gc<Digits>> {
        // SAFETY: a large one has this field, which never changes.
        self.small().is_none().then(|| unsafe { &*self.0.pointer(DIGITS as usize) })
    }

    #[inline]
    pub fn value(&self) -> Cow<'_, BigInt> {
        match self.digits() {
            Some(digits) => Cow::Borrowed(&digits.0),
            None => Cow::Owned(self.small().unwrap_or_default().into()),
        }
    }

    #[inline]
    pub fn compare(self, other: JsBigInt) -> Ordering {
        match self.small().zip(other.small()) {
            Some((own, other)) => own.cmp(&other),
            None => self.value().cmp(&other.value()),
        }
    }

    pub(crate) fn type_feedback(self) -> TypeFeedback {
        const MAX_WIDE_BITS: u64 = 192;
        match self.small().map(|it| (i64::try_from(it).is_ok(), u64::try_from(it).is_ok())) {
            Some((true, true)) => TypeFeedback::BIGINT,
            Some((true, false)) => TypeFeedback::INT64,
            Some((false, true)) => TypeFeedback::UINT64,
            None if self.value().bits() > MAX_WIDE_BITS => TypeFeedback::ANY_BIGINT,
            _ => TypeFeedback::WIDE_BIGINT,
        }
    }

    pub(crate) fn trace_fields(self, tracer: &mut Tracer) {
        self.digits().inspect(|digits| digits.trace(tracer));
    }
}

impl std::fmt::Debug for JsBigInt {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}n", self.value())
    }
}

impl From<JsBigInt> for Value {
    #[inline]
    fn from(integer: JsBigInt) -> Value {
        integer.0.into()
    }
}

impl Value {
    #[inline]
    pub fn as_bigint(self) -> Option<JsBigInt> {
        JsBigInt::of(self.as_cell()?)
    }
}

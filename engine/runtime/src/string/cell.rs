//! The string cell, in its three forms: inline units, a pointer into another string's, and a rope.

#![allow(unsafe_code)]

use std::ops::Range;
use std::slice;

use birdstrike_base::layout::flags::{STRING_INLINE, STRING_INTERNED, STRING_ROPE, STRING_WIDE};
use birdstrike_base::layout::string::{DATA, HASH, LENGTH, TAIL};
use birdstrike_base::layout::{Class, ElementKind, ShapeId, header, header_word};

use super::Units;
use crate::Value;
use crate::heap::{Heap, HeapCell, Trace, Tracer};

/// A primitive string. `==` compares identity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Trace)]
#[repr(transparent)]
pub struct JsString(HeapCell);

impl JsString {
    #[inline]
    pub(crate) fn of(cell: HeapCell) -> Option<JsString> {
        (cell.class() == Class::String).then_some(JsString(cell))
    }

    /// # Safety
    ///
    /// The caller must fill `DATA` and `tail_size` bytes of the tail as the flags demand.
    #[inline]
    pub(super) unsafe fn allocate(
        heap: &mut Heap,
        length: u32,
        flags: u8,
        tail_size: usize,
    ) -> JsString {
        let header = header_word(ShapeId::STRING.0, Class::String, ElementKind::String)
            | u64::from(flags) << (8 * header::FLAGS);
        // SAFETY: the caller fills the rest.
        unsafe {
            let cell = heap.allocate(TAIL as usize + tail_size, header);
            cell.write(LENGTH, length);
            cell.write(HASH, 0u32);
            JsString(cell)
        }
    }

    /// A string with inline units, from its flat parts, of which the last comes first.
    #[inline(always)]
    fn build<'a>(
        heap: &mut Heap,
        length: u32,
        wide: bool,
        parts: impl IntoIterator<Item = Units<'a>>,
    ) -> JsString {
        let flags = STRING_INLINE | if wide { STRING_WIDE } else { 0 };
        // SAFETY: the tail has room for the units, and they fill it.
        unsafe {
            let string =
                JsString::allocate(heap, length, flags, (length as usize) << usize::from(wide));
            let data = string.0.pointer::<u8>(TAIL as usize);
            string.0.write(DATA, data);
            fill(data, length, wide, parts);
            string
        }
    }

    pub(crate) fn new(heap: &mut Heap, units: Units<'_>) -> JsString {
        let length = units.len() as u32;
        match units {
            Units::Latin1(_) => JsString::build(heap, length, false, [units]),
            Units::Utf16(wide) => {
                let all_bits = wide.iter().fold(0, |bits, unit| bits | unit);
                JsString::build(heap, length, all_bits > 0xFF, [units])
            }
        }
    }

    /// Like [`JsString::joined`], for strings that are no ropes.
    pub(super) fn of_flat_pair(heap: &mut Heap, left: JsString, right: JsString) -> JsString {
        let length = left.len() + right.len();
        match [right.flat_units(), left.flat_units()] {
            parts @ [Units::Latin1(_), Units::Latin1(_)] => {
                JsString::build(heap, length, false, parts)
            }
            parts => JsString::build(heap, length, true, parts),
        }
    }

    /// A flat copy of two strings, one after the other.
    pub(super) fn joined(heap: &mut Heap, left: JsString, right: JsString) -> JsString {
        let wide = left.is_wide() || right.is_wide();
        // SAFETY: nothing is collected before the copy is made.
        JsString::build(heap, left.len() + right.len(), wide, unsafe { flat_parts(left, right) })
    }

    #[inline]
    pub(super) fn rope(heap: &mut Heap, left: JsString, right: JsString) -> JsString {
        let flags = STRING_ROPE | if left.is_wide() || right.is_wide() { STRING_WIDE } else { 0 };
        // SAFETY: a rope has its halves in these two fields.
        unsafe {
            let rope = JsString::allocate(heap, left.len() + right.len(), flags, 8);
            rope.0.fill(DATA as usize, left.into());
            rope.0.fill(TAIL as usize, right.into());
            rope
        }
    }

    /// A string that shares a part of a flat string's units.
    pub(super) fn slice(heap: &mut Heap, whole: JsString, range: Range<u32>) -> JsString {
        let units = whole.flat_units().slice(range.start as usize..range.end as usize);
        let flags = if whole.is_wide() { STRING_WIDE } else { 0 };
        // SAFETY: `share` fills both fields.
        let slice = unsafe { JsString::allocate(heap, range.len() as u32, flags, 8) };
        slice.share(whole, units);
        slice
    }

    /// Points this string, which is not inline, at units that `whole` has.
    pub(super) fn share(self, whole: JsString, units: Units<'_>) {
        let data = match units {
            Units::Latin1(units) => units.as_ptr(),
            Units::Utf16(units) => units.as_ptr().cast(),
        };
        // SAFETY: the owner in the tail keeps the units alive.
        unsafe {
            self.0.write(DATA, data);
            self.0.store(TAIL as usize, whole.owner().into());
        }
        self.0.clear_flag(STRING_ROPE);
    }

    /// The inline string that has the units of this flat one.
    #[inline]
    pub(super) fn owner(self) -> JsString {
        assert!(!self.0.has_flag(STRING_ROPE));
        // SAFETY: a flat string that is not inline has its owner in the tail.
        if self.0.has_flag(STRING_INLINE) { self } else { unsafe { self.0.read(TAIL) } }
    }

    #[inline]
    pub(super) fn halves(self) -> Option<[JsString; 2]> {
        // SAFETY: a rope has its halves in these two fields.
        self.0.has_flag(STRING_ROPE).then(|| unsafe { [self.0.read(DATA), self.0.read(TAIL)] })
    }

    #[inline]
    pub(crate) fn flatten(&self, heap: &mut Heap) -> Units<'_> {
        if let Some([left, right]) = self.halves() {
            self.flatten_rope(heap, left, right);
        }
        self.flat_units()
    }

    /// The units of a string that is known to be no rope, such as an interned one.
    #[inline]
    pub(crate) fn flat_units(&self) -> Units<'_> {
        // SAFETY: a pointer to the units on the stack keeps them alive.
        unsafe { self.unbound_units() }
    }

    /// # Safety
    ///
    /// The units must stay alive for as long as the result is used.
    #[inline]
    unsafe fn unbound_units<'a>(self) -> Units<'a> {
        assert!(!self.0.has_flag(STRING_ROPE));
        let length = self.len() as usize;
        // SAFETY: `DATA` points at this many units, which never change.
        unsafe {
            if self.is_wide() {
                Units::Utf16(slice::from_raw_parts(self.0.read(DATA), length))
            } else {
                Units::Latin1(slice::from_raw_parts(self.0.read(DATA), length))
            }
        }
    }

    #[inline]
    pub fn len(self) -> u32 {
        // SAFETY: every string has a length.
        unsafe { self.0.read(LENGTH) }
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    #[inline]
    pub(super) fn is_wide(self) -> bool {
        self.0.has_flag(STRING_WIDE)
    }

    #[inline]
    pub(crate) fn is_interned(self) -> bool {
        self.0.has_flag(STRING_INTERNED)
    }

    /// The hash of a string that is no rope.
    #[inline]
    pub fn hash(self) -> u32 {
        // SAFETY: every string has a hash field.
        unsafe {
            if self.0.read::<u32>(HASH) == 0 {
                self.0.write(HASH, self.flat_units().hash());
            }
            self.0.read(HASH)
        }
    }

    #[inline]
    pub(crate) fn cell(self) -> HeapCell {
        self.0
    }

    #[inline]
    pub(crate) fn trace_fields(self, tracer: &mut Tracer) {
        if let Some(halves) = self.halves() {
            halves.iter().for_each(|half| half.trace(tracer));
        } else if !self.0.has_flag(STRING_INLINE) {
            // SAFETY: such a string has its owner in the tail.
            unsafe { self.0.read::<JsString>(TAIL) }.trace(tracer);
        }
    }
}

/// The flat strings of which two strings consist, from the last to the first.
///
/// # Safety
///
/// The strings must stay alive for as long as the result is used.
#[inline(always)]
pub(super) unsafe fn flat_parts<'a>(
    left: JsString,
    right: JsString,
) -> impl Iterator<Item = Units<'a>> {
    // Ropes may be millions deep, so no recursion. Most lean left, and need no list either.
    let (mut next, mut further_left) = ([Some(right), Some(left)], Vec::new());
    std::iter::from_fn(move || {
        let mut part = next[0].take().or_else(|| next[1].take()).or_else(|| further_left.pop())?;
        while let Some([left, right]) = part.halves() {
            further_left.extend(next[1].replace(left));
            part = right;
        }
        // SAFETY: the caller's promise.
        Some(unsafe { part.unbound_units() })
    })
}

/// Writes `length` units from the last to the first, out of as many of the parts as that takes.
///
/// # Safety
///
/// `data` must have room for so many units of this width, which no string has yet.
#[inline(always)]
pub(super) unsafe fn fill<'a>(
    data: *mut u8,
    length: u32,
    wide: bool,
    parts: impl IntoIterator<Item = Units<'a>>,
) {
    let (mut end, mut parts) = (length as usize, parts.into_iter());
    while end > 0 {
        let units = parts.next().expect("the parts are long enough");
        end = end.strict_sub(units.len());
        // SAFETY: the copies stay inside the room, since `end` never underflows.
        unsafe {
            let (narrow_start, wide_start) = (data.add(end), data.cast::<u16>().wrapping_add(end));
            match (units, wide) {
                (Units::Latin1(units), false) => copy_bytes(units, narrow_start),
                (Units::Utf16(units), true) => {
                    wide_start.copy_from_nonoverlapping(units.as_ptr(), units.len())
                }
                (Units::Latin1(units), true) => units
                    .iter()
                    .enumerate()
                    .for_each(|(at, &unit)| wide_start.add(at).write(unit.into())),
                (Units::Utf16(units), false) => units
                    .iter()
                    .enumerate()
                    .for_each(|(at, &unit)| narrow_start.add(at).write(unit as u8)),
            }
        }
    }
}

/// Most parts are so short that a call of `memcpy` would take longer than the copy.
///
/// # Safety
///
/// `to` must have room for the bytes, apart from them.
#[inline(always)]
unsafe fn copy_bytes(bytes: &[u8], to: *mut u8) {
    // SAFETY: the caller's promise. Each arm copies the first and the last bytes, which may overlap.
    unsafe {
        let copy =
            |at: usize, count| to.add(at).copy_from_nonoverlapping(bytes.as_ptr().add(at), count);
        match bytes.len() {
            0 => {}
            length @ 1..4 => [0, length / 2, length - 1].into_iter().for_each(|at| copy(at, 1)),
            length @ 4..8 => [0, length - 4].into_iter().for_each(|at| copy(at, 4)),
            length @ 8..16 => [0, length - 8].into_iter().for_each(|at| copy(at, 8)),
            length @ 16..=32 => [0, length - 16].into_iter().for_each(|at| copy(at, 16)),
            length => copy(0, length),
        }
    }
}

impl From<JsString> for Value {
    #[inline]
    fn from(string: JsString) -> Value {
        string.0.into()
    }
}

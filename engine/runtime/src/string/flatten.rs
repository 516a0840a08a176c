//! Flattening ropes, so that appending to a string and reading it in turn takes linear time.
//!
//! A long rope gets its units in a [`Buffer`]. A later rope that starts with the end of a buffer
//! adds only the rest of its units, or else moves to a buffer with room to spare.

#![allow(unsafe_code)]

use birdstrike_base::layout::flags::{STRING_GROWS, STRING_INLINE, STRING_WIDE};
use birdstrike_base::layout::string::{DATA, HASH, LENGTH, TAIL};

use super::cell::{fill, flat_parts};
use super::{JsString, Units};
use crate::heap::Heap;

/// Copying a shorter string again costs less than looking for its buffer.
const MIN_BUFFERED_LENGTH: u32 = 256;
/// A buffer is never hashed.
const CAPACITY: u32 = HASH;

/// An inline string that only owns the units of others. Those that it has never change.
#[derive(Clone, Copy)]
struct Buffer(JsString);

impl JsString {
    /// Makes this rope, which has these halves, flat.
    pub(super) fn flatten_rope(self, heap: &mut Heap, left: JsString, right: JsString) {
        let (length, wide) = (self.len(), self.is_wide());
        if length < MIN_BUFFERED_LENGTH {
            let flat = JsString::joined(heap, left, right);
            return self.share(flat, flat.flat_units());
        }
        let mut first = left;
        while let Some([left, _]) = first.halves() {
            first = left;
        }
        let added = length - first.len();
        let (buffer, missing) = match Buffer::ending_with(first).filter(|_| first.is_wide() == wide)
        {
            Some(buffer) if added <= buffer.room() => (buffer, added),
            Some(full) => {
                // Of many strings with one beginning, only the first gets room that it may not need.
                full.0.cell().clear_flag(STRING_GROWS);
                (Buffer::new(heap, length + length / 2, wide), length)
            }
            None => (Buffer::new(heap, length, wide), length),
        };
        buffer.append(missing, left, right);
        let units = buffer.0.flat_units();
        self.share(buffer.0, units.slice(units.len() - length as usize..units.len()));
    }
}

impl Buffer {
    fn new(heap: &mut Heap, capacity: u32, wide: bool) -> Buffer {
        let flags = STRING_INLINE | STRING_GROWS | if wide { STRING_WIDE } else { 0 };
        // SAFETY: the string is empty, so its tail needs no units yet.
        unsafe {
            let string =
                JsString::allocate(heap, 0, flags, (capacity as usize) << usize::from(wide));
            string.cell().write(DATA, string.cell().pointer::<u8>(TAIL as usize));
            string.cell().write(CAPACITY, capacity);
            Buffer(string)
        }
    }

    /// The buffer whose last units are those of this flat string.
    fn ending_with(string: JsString) -> Option<Buffer> {
        let end = |string: JsString| match string.flat_units() {
            Units::Latin1(units) => units.as_ptr_range().end.addr(),
            Units::Utf16(units) => units.as_ptr_range().end.addr(),
        };
        let owner = string.owner();
        (owner.cell().has_flag(STRING_GROWS) && end(owner) == end(string)).then_some(Buffer(owner))
    }

    fn room(self) -> u32 {
        // SAFETY: a buffer has this field.
        let capacity: u32 = unsafe { self.0.cell().read(CAPACITY) };
        capacity - self.0.len()
    }

    /// Adds the last `count` units of the two strings.
    fn append(self, count: u32, left: JsString, right: JsString) {
        assert!(count <= self.room());
        let (cell, used, wide) = (self.0.cell(), self.0.len(), self.0.is_wide());
        let end = cell.pointer(TAIL as usize + ((used as usize) << usize::from(wide)));
        // SAFETY: the room behind the end is large enough and unused, and nothing is collected.
        unsafe {
            fill(end, count, wide, flat_parts(left, right));
            cell.write(LENGTH, used + count);
        }
    }
}

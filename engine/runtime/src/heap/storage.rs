//! Cells that are plain arrays: of values, or of doubles and bytes.

use std::cell::Cell;
use std::ops::Range;

use birdstrike_base::layout::{Age, Class, ElementKind, header_word, storage};

use super::cards::Cards;
use super::{Heap, HeapCell, Trace};
use crate::Value;

const MIN_UNTOUCHED_WORDS: u32 = 8 << 10;

/// A fixed number of values: an object's overflow or elements, a context, or a pair of accessors.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Trace)]
#[repr(transparent)]
pub struct Storage(HeapCell);

impl Storage {
    /// A storage that starts with `values`, and is filled up with `filler`.
    #[inline(always)]
    pub fn new(
        heap: &mut Heap,
        capacity: u32,
        values: impl IntoIterator<Item = Value>,
        filler: Value,
    ) -> Storage {
        let header = header_word(capacity, Class::Values, ElementKind::Plain);
        // SAFETY: every word up to the capacity is written.
        unsafe {
            let cell = heap.allocate(offset_of(capacity), header);
            let rest = fill_start(cell, capacity, values);
            rest.for_each(|index| cell.fill(offset_of(index), filler));
            Storage(cell)
        }
    }

    /// A storage that starts with this one's values in the range.
    #[inline]
    pub fn copied(
        self,
        heap: &mut Heap,
        range: Range<u32>,
        capacity: u32,
        filler: Value,
    ) -> Storage {
        assert!(range.start <= range.end && range.end <= self.capacity());
        let (count, header) = (
            capacity.min(range.end - range.start),
            header_word(capacity, Class::Values, ElementKind::Plain),
        );
        // SAFETY: the range is in bounds, and every word up to the capacity is written.
        unsafe {
            let cell = heap.allocate(offset_of(capacity), header);
            Storage(cell).word(0).copy_from_nonoverlapping(self.word(range.start), count as usize);
            (count..capacity).for_each(|index| cell.fill(offset_of(index), filler));
            Storage(cell)
        }
    }

    #[inline(always)]
    fn word(self, index: u32) -> *mut Value {
        self.0.pointer(offset_of(index))
    }

    pub fn from_slice(heap: &mut Heap, values: &[Value]) -> Storage {
        Storage::new(heap, values.len() as u32, values.iter().copied(), Value::UNDEFINED)
    }

    #[inline]
    pub fn of(value: Value) -> Option<Storage> {
        value.as_cell().filter(|cell| cell.class() == Class::Values).map(Storage)
    }

    #[inline]
    pub(super) fn cell(self) -> HeapCell {
        self.0
    }

    #[inline]
    pub fn capacity(self) -> u32 {
        // SAFETY: every cell has a header.
        unsafe { self.0.read(storage::CAPACITY) }
    }

    #[inline]
    pub fn get(self, index: u32) -> Value {
        assert!(index < self.capacity());
        // SAFETY: the index is in bounds.
        unsafe { self.word(index).read() }
    }

    #[inline]
    pub fn set(self, index: u32, value: Value) {
        assert!(index < self.capacity());
        // SAFETY: the index is in bounds.
        unsafe { self.0.store(offset_of(index), value) }
    }

    /// Moves `count` values within the storage. The ranges may overlap.
    pub(crate) fn copy_within(self, from: u32, to: u32, count: u32) {
        assert!(from.max(to).strict_add(count) <= self.capacity());
        // SAFETY: both ranges are in bounds, and the cell gains no reference.
        unsafe { self.word(to).copy_from(self.word(from), count as usize) };
        Cards::of(self.0).filter(|it| !it.are_clean()).inspect(|it| it.dirty(to..to + count));
    }

    /// Writes the first `count` values of a storage, from `to` on.
    pub(crate) fn copy_from(self, to: u32, source: Storage, count: u32) {
        assert!(to.strict_add(count) <= self.capacity() && count <= source.capacity());
        if self.0.age() == Age::Old {
            return (0..count).for_each(|index| self.set(to + index, source.get(index)));
        }
        // SAFETY: both ranges are in bounds, and only an old cell needs the barrier.
        unsafe { self.word(to).copy_from(source.word(0), count as usize) };
    }

    #[inline]
    pub fn iter(self) -> impl DoubleEndedIterator<Item = Value> + ExactSizeIterator {
        (0..self.capacity()).map(move |index| self.get(index))
    }
}

/// A fixed number of words that hold no references: unboxed doubles, or a buffer's bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Trace)]
#[repr(transparent)]
pub struct Bytes(HeapCell);

impl Bytes {
    /// `capacity` words, which start with `words`, and are filled up with `filler`.
    pub fn new(
        heap: &mut Heap,
        capacity: u32,
        words: impl IntoIterator<Item = u64>,
        filler: u64,
    ) -> Bytes {
        let header = header_word(capacity, Class::Bytes, ElementKind::Plain);
        // The system hands out zeroed pages as they are first touched, and most of a huge buffer never is.
        let (size, is_zeroed) =
            (offset_of(capacity), filler == 0 && capacity >= MIN_UNTOUCHED_WORDS);
        // SAFETY: every word up to the capacity is written.
        unsafe {
            let cell = if is_zeroed {
                heap.allocate_large(size, header, true)
            } else {
                heap.allocate(size, header)
            };
            let rest = fill_start(cell, capacity, words);
            if !is_zeroed {
                rest.for_each(|index| cell.pointer::<u64>(offset_of(index)).write(filler));
            }
            Bytes(cell)
        }
    }

    #[inline]
    pub fn of(value: Value) -> Option<Bytes> {
        value.as_cell().filter(|cell| cell.class() == Class::Bytes).map(Bytes)
    }

    #[inline]
    pub fn words(&self) -> &[Cell<u64>] {
        // SAFETY: the cell holds this many initialized words, and a pointer into it keeps it alive.
        unsafe {
            std::slice::from_raw_parts(
                self.0.pointer(offset_of(0)),
                self.0.read::<u32>(storage::CAPACITY) as usize,
            )
        }
    }

    #[inline]
    pub fn bytes(&self) -> &[Cell<u8>] {
        let words = self.words();
        // SAFETY: any word is eight valid bytes.
        unsafe { std::slice::from_raw_parts(words.as_ptr().cast(), size_of_val(words)) }
    }
}

/// Writes as many of the words as fit, and gives the indices of the rest.
///
/// # Safety
///
/// The cell must be a new storage of this capacity, and of a class that holds such words.
#[inline(always)]
unsafe fn fill_start<T>(
    cell: HeapCell,
    capacity: u32,
    words: impl IntoIterator<Item = T>,
) -> Range<u32> {
    let mut count = 0;
    for (index, word) in (0..capacity).zip(words) {
        // SAFETY: the caller's promise.
        unsafe { cell.pointer::<T>(offset_of(index)).write(word) };
        count = index + 1;
    }
    count..capacity
}

#[inline]
fn offset_of(index: u32) -> usize {
    storage::DATA as usize + 8 * index as usize
}

impl From<Storage> for Value {
    #[inline]
    fn from(storage: Storage) -> Value {
        storage.0.into()
    }
}

impl From<Bytes> for Value {
    #[inline]
    fn from(bytes: Bytes) -> Value {
        bytes.0.into()
    }
}

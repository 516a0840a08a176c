//! A pointer to a cell of any class, and its header.

use std::arch::asm;
use std::num::NonZeroUsize;
use std::ptr;

use birdstrike_base::layout::{Age, Class, ElementKind, ShapeId, flags, header};
use birdstrike_base::tags;

use super::block::Block;
use crate::Value;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct HeapCell(NonZeroUsize);

impl HeapCell {
    /// # Safety
    ///
    /// The address must be that of a cell with a header.
    #[inline]
    pub(crate) unsafe fn at(address: usize) -> HeapCell {
        // SAFETY: no cell is at address zero.
        HeapCell(unsafe { NonZeroUsize::new_unchecked(address) })
    }

    /// # Safety
    ///
    /// The address must be that of fresh memory for a cell.
    #[inline]
    pub(super) unsafe fn initialize(address: usize, header: u64) -> HeapCell {
        // SAFETY: the caller's promise.
        unsafe {
            let cell = HeapCell::at(address);
            cell.write(0, header);
            cell
        }
    }

    #[inline]
    pub(crate) fn of(value: Value) -> Option<HeapCell> {
        // SAFETY: a value with none of these bits is a pointer to a cell.
        (value.bits() & tags::NOT_CELL == 0).then(|| unsafe { HeapCell::at(value.bits() as usize) })
    }

    #[inline]
    pub fn address(self) -> usize {
        self.0.get()
    }

    #[inline]
    pub(crate) fn pointer<T>(self, offset: usize) -> *mut T {
        ptr::with_exposed_provenance_mut(self.address() + offset)
    }

    /// # Safety
    ///
    /// The cell must hold a `T` at the offset.
    #[inline]
    pub(crate) unsafe fn read<T: Copy>(self, offset: u32) -> T {
        // SAFETY: the caller's promise.
        unsafe { self.pointer::<T>(offset as usize).read() }
    }

    /// Writes a field that is not a reference. Those go through [`HeapCell::store`].
    ///
    /// # Safety
    ///
    /// The cell's class must allow this `T` at the offset.
    #[inline]
    pub unsafe fn write<T: Copy>(self, offset: u32, field: T) {
        // SAFETY: the caller's promise.
        unsafe { self.pointer::<T>(offset as usize).write(field) }
    }

    /// Stores a value in one of the cell's own words.
    ///
    /// # Safety
    ///
    /// The cell's class must allow this value at the offset.
    #[inline]
    pub unsafe fn store(self, offset: usize, value: Value) {
        // SAFETY: the caller's promise, and the barrier follows.
        unsafe { self.fill(offset, value) };
        self.note_store(offset, value);
    }

    /// The write barrier, for a value that was stored at this offset.
    #[inline(always)]
    pub fn note_store(self, offset: usize, value: Value) {
        if self.age() == Age::Old && value.as_cell().is_some_and(|it| it.age() == Age::Young) {
            self.remember_word(offset);
        }
    }

    /// Like [`HeapCell::store`], with no barrier.
    ///
    /// # Safety
    ///
    /// As for that, and the cell must be young, or [`HeapCell::note_store`] must follow.
    #[inline]
    pub(crate) unsafe fn fill(self, offset: usize, value: Value) {
        // SAFETY: the caller's promise.
        unsafe { self.pointer::<Value>(offset).write(value) }
    }

    /// # Safety
    ///
    /// The cell must be an object, and the slots that the shape uses must be filled before the next poll.
    #[inline]
    pub(crate) unsafe fn store_shape(self, shape: ShapeId) {
        self.note_change();
        // SAFETY: every cell has a header.
        unsafe { self.write(header::SHAPE, shape) }
    }

    /// The shape of an object or a string.
    #[inline]
    pub fn shape(self) -> ShapeId {
        // SAFETY: every cell has a header.
        unsafe { self.read(header::SHAPE) }
    }

    #[inline]
    pub fn class(self) -> Class {
        // SAFETY: every cell has a header.
        unsafe { self.read(header::CLASS) }
    }

    #[inline]
    pub fn element_kind(self) -> ElementKind {
        // SAFETY: every cell has a header.
        unsafe { self.read(header::ELEMENT_KIND) }
    }

    #[inline]
    pub(crate) fn has_flag(self, flag: u8) -> bool {
        // SAFETY: every cell has a header.
        unsafe { self.read::<u8>(header::FLAGS) & flag != 0 }
    }

    #[inline]
    pub(crate) fn set_flag(self, flag: u8) {
        // SAFETY: every cell has a header.
        unsafe { *self.pointer::<u8>(header::FLAGS as usize) |= flag }
    }

    pub(crate) fn clear_flag(self, flag: u8) {
        // SAFETY: every cell has a header.
        unsafe { *self.pointer::<u8>(header::FLAGS as usize) &= !flag }
    }

    /// Asks the processor for the cell's first 64 bytes, without waiting for them.
    #[inline]
    pub(super) fn prefetch(self) {
        // SAFETY: a prefetch has no effect on the program's state.
        unsafe {
            #[cfg(target_arch = "x86_64")]
            asm!("prefetcht0 [{0}]", "prefetcht0 [{0} + 56]", in(reg) self.address(), options(nomem, nostack, preserves_flags));
            #[cfg(target_arch = "aarch64")]
            asm!("prfm pldl1keep, [{0}]", "prfm pldl1keep, [{0}, 56]", in(reg) self.address(), options(nomem, nostack, preserves_flags));
        }
    }

    #[inline]
    pub fn age(self) -> Age {
        // SAFETY: every cell has a header.
        unsafe { self.read(header::AGE) }
    }

    #[inline]
    pub(super) fn set_age(self, age: Age) {
        // SAFETY: every cell has a header.
        unsafe { self.write(header::AGE, age) }
    }

    /// `None` for a large cell.
    #[inline]
    pub(super) fn block(self) -> Option<Block> {
        // SAFETY: every other cell lies in a block.
        (!self.has_flag(flags::LARGE)).then(|| unsafe { Block::around(self.address()) })
    }

    #[inline]
    pub(crate) fn is_marked(self) -> bool {
        self.block().map_or_else(|| self.age() != Age::Young, |it| it.is_marked(self.address()))
    }

    /// Marks the cell, which makes it old, and tells whether that is news.
    #[inline]
    pub(super) fn mark(self) -> bool {
        if self.is_marked() {
            return false;
        }
        if let Some(block) = self.block() {
            let (word, bit) = block.mark_of(self.address());
            word.set(word.get() | bit);
        }
        self.set_age(Age::Old);
        true
    }
}

//! A pointer to a cell of any class, and its header.

use std::num::NonZeroUsize;
use std::ptr;

use birdstrike_base::layout::{Class, ElementKind, ShapeId, header};
use birdstrike_base::tags;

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

    /// Stores a value in the cell: the one place where a write barrier would go.
    ///
    /// # Safety
    ///
    /// The cell's class must allow this value at the offset.
    #[inline]
    pub unsafe fn store(self, offset: usize, value: Value) {
        // SAFETY: the caller's promise.
        unsafe { self.pointer::<Value>(offset).write(value) }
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

    #[inline]
    pub(crate) fn is_marked(self) -> bool {
        // SAFETY: every cell has a header.
        unsafe { self.read(header::MARK) }
    }

    #[inline]
    pub(super) fn set_mark(self, mark: bool) {
        // SAFETY: every cell has a header.
        unsafe { self.write(header::MARK, mark) }
    }

    /// Unmarks the cell, and tells whether it was marked.
    #[inline]
    pub(super) fn take_mark(self) -> bool {
        let was_marked = self.is_marked();
        if was_marked {
            self.set_mark(false);
        }
        was_marked
    }
}

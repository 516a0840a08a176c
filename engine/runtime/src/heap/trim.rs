//! Dropping the first words of a large storage cell in place, so that `shift` moves no elements.
//!
//! The header moves up. A free header at the start of the allocation then says by how many words.

use birdstrike_base::layout::{Class, ElementKind, flags, header_word, storage};

use super::{Heap, HeapCell};
use crate::{Object, Vm};

/// The cell in a large allocation.
///
/// # Safety
///
/// `start` must be a key of `large_cells`.
pub(super) unsafe fn large_cell(start: usize) -> HeapCell {
    // SAFETY: the allocation starts with a header, and a free one leads to another.
    unsafe {
        let first = HeapCell::at(start);
        match first.class() {
            Class::Free => HeapCell::at(start + 8 * first.read::<u32>(storage::CAPACITY) as usize),
            _ => first,
        }
    }
}

impl Heap {
    /// The storage without its first `count` words, unless it is too small to be worth it.
    ///
    /// # Safety
    ///
    /// If this gives a cell, the old one must never be used again. A stale pointer on the native
    /// stack does no harm, since it still points into the allocation.
    unsafe fn trim_start(&mut self, cell: HeapCell, count: u32) -> Option<HeapCell> {
        let class = cell.class();
        assert!(matches!(class, Class::Values | Class::Bytes) && count > 0);
        if !cell.has_flag(flags::LARGE) {
            return None;
        }
        let (&start, _) = self.large_cells.range(..=cell.address()).next_back()?;
        // SAFETY: both headers lie in the allocation, on words that the new cell does not hold.
        unsafe {
            let capacity = cell.read::<u32>(storage::CAPACITY).strict_sub(count);
            let address = cell.address() + 8 * count as usize;
            let skipped = ((address - start) / 8) as u32;
            HeapCell::initialize(start, header_word(skipped, Class::Free, ElementKind::Plain));
            let rest =
                HeapCell::initialize(address, header_word(capacity, class, ElementKind::Plain));
            rest.set_flag(flags::LARGE);
            Some(rest)
        }
    }
}

impl Object {
    /// Removes the first elements of a dense array without moving the rest, if it is long.
    pub fn try_drop_first(self, vm: &mut Vm, count: u32) -> bool {
        assert!(self.element_kind().is_dense_array() && count <= self.length());
        let storage = self.elements().as_cell().expect("dense elements are a cell");
        // SAFETY: only the array refers to its storage, and it gets the new one at once.
        let Some(rest) = (unsafe { vm.heap.trim_start(storage, count) }) else { return false };
        self.set_elements(self.element_kind(), rest.into());
        self.set_length(self.length() - count);
        true
    }
}

//! Cells that are too large for a block. Each is an allocation of its own, and its age is its mark.
//!
//! A large storage can drop its first words in place, so that `shift` moves no elements. Its header
//! then moves up, and a free header at the start of the allocation says by how many words.

use std::alloc::{self, Layout};
use std::collections::BTreeMap;
use std::ptr;

use birdstrike_base::layout::{
    Age, Class, ElementKind, GRANULE, flags, header, header_word, storage,
};

use super::block::POISON;
use super::cards::Cards;
use super::{Heap, HeapCell};
use crate::{Object, Vm};

#[derive(Default)]
pub(super) struct LargeCells {
    /// The size of each allocation, by its start.
    sizes: BTreeMap<usize, usize>,
    /// The starts of those that the next sweep has to look at.
    young: Vec<usize>,
}

fn layout(size: usize) -> Layout {
    Layout::from_size_align(size, GRANULE as usize).expect("cells are far smaller than memory")
}

impl LargeCells {
    fn start_of(&self, word: usize) -> Option<usize> {
        let (&start, size) = self.sizes.range(..=word).next_back()?;
        (word < start + size).then_some(start)
    }

    /// The cell in the allocation that the word points into.
    pub fn find(&self, word: usize) -> Option<HeapCell> {
        // SAFETY: the map holds only allocated cells.
        self.start_of(word).map(|start| unsafe { large_cell(start) })
    }

    pub fn iter(&self) -> impl Iterator<Item = HeapCell> {
        // SAFETY: as in `find`.
        self.sizes.keys().map(|&start| unsafe { large_cell(start) })
    }

    pub fn clear_marks(&mut self) {
        self.young = self.sizes.keys().copied().collect();
        for cell in self.iter() {
            cell.set_age(Age::Young);
            Cards::of(cell).inspect(Cards::clear);
        }
    }

    /// Frees the young cells that are not marked, and gives the size of the others.
    pub fn sweep(&mut self, poison: bool) -> usize {
        let mut survived = 0;
        for start in self.young.drain(..) {
            // SAFETY: as in `find`.
            if unsafe { large_cell(start) }.is_marked() {
                survived += self.sizes[&start];
            } else if let Some(size) = self.sizes.remove(&start) {
                // SAFETY: the cell is unreachable.
                unsafe { free(start, size, poison) };
            }
        }
        survived
    }
}

impl Drop for LargeCells {
    fn drop(&mut self) {
        // SAFETY: the heap is going away.
        self.sizes.iter().for_each(|(&start, &size)| unsafe { free(start, size, false) });
    }
}

/// # Safety
///
/// It must be an allocation of this size, whose cell is never used again.
unsafe fn free(start: usize, size: usize, poison: bool) {
    let words = ptr::with_exposed_provenance_mut::<u64>(start);
    // SAFETY: the caller's promise. A plain store would be dropped, as the memory is freed next.
    unsafe {
        for index in 0..if poison { size / 8 } else { 0 } {
            words.add(index).write_volatile(if index == 0 { 0 } else { POISON });
        }
        alloc::dealloc(words.cast(), layout(size));
    }
}

/// The cell in a large allocation.
///
/// # Safety
///
/// `start` must be that of a large allocation.
unsafe fn large_cell(start: usize) -> HeapCell {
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
    #[cold]
    pub(super) fn allocate_large(&mut self, size: usize, header: u64, is_zeroed: bool) -> HeapCell {
        let has_cards = header.to_le_bytes()[header::CLASS as usize] == Class::Values as u8;
        let layout = layout(size + if has_cards { Cards::size_for(header as u32) } else { 0 });
        // SAFETY: the size is not zero.
        let memory =
            unsafe { if is_zeroed { alloc::alloc_zeroed(layout) } else { alloc::alloc(layout) } };
        let address = memory.expose_provenance();
        if address == 0 {
            alloc::handle_alloc_error(layout);
        }
        self.large_cells.sizes.insert(address, layout.size());
        self.large_cells.young.push(address);
        self.count_young(layout.size());
        // SAFETY: the memory was just allocated.
        let cell = unsafe { HeapCell::initialize(address, header) };
        cell.set_flag(flags::LARGE);
        if has_cards {
            // SAFETY: the allocation has the room.
            unsafe { Cards::initialize(cell, &self.remembered) };
        }
        cell
    }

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
        let (start, age) = (self.large_cells.start_of(cell.address())?, cell.age());
        // SAFETY: both headers lie in the allocation, on words that the new cell does not hold.
        unsafe {
            let capacity = cell.read::<u32>(storage::CAPACITY).strict_sub(count);
            let address = cell.address() + 8 * count as usize;
            let skipped = ((address - start) / 8) as u32;
            HeapCell::initialize(start, header_word(skipped, Class::Free, ElementKind::Plain));
            let rest =
                HeapCell::initialize(address, header_word(capacity, class, ElementKind::Plain));
            rest.set_flag(flags::LARGE);
            rest.set_age(age);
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

//! The heap: non-moving cells in blocks of one size class each, marked and swept.
//!
//! Marks are *sticky*: a cell that one collection has marked stays marked, and is *old*. A *young*
//! collection marks and sweeps only the other cells. Only a *full* one clears the marks first.
//!
//! # What safe code must not do
//!
//! A handle ([`Value`](crate::Value), `Object`, `JsString`, [`Gc`]) is a plain pointer, and its type
//! does not tie it to its cell's life. So these rules are not checked:
//!
//! 1. **Do not keep a handle across a poll in memory that the collector does not see.** It sees
//!    local variables (the native stack is scanned), live cells, the engine's own tables, and a
//!    [`RootedVec`] from `Vm::root`. It does not see a `Vec` or a `Box` that only a local variable
//!    owns. Allocation never collects, it only asks for a collection at the next poll. A call into
//!    JavaScript may poll, and so do `Vm::step`, `Vm::poll` and `Vm::collect`.
//! 2. **Do not use a handle with another engine, or after its engine is dropped.**
//! 3. **Do not use a handle in the `Drop` of a value in the heap.** The same sweep may have freed its
//!    cell already.
//! 4. **Do not hold a `borrow_mut` of a [`RefField`] across a poll.** The collector would panic.
//! 5. **Do not move a [`Field`] from one cell to another.** Move its value: the field remembers its cell.
//!
//! `--stress-gc` finds most breaches of the first: it collects often, and overwrites what it frees.

#![allow(unsafe_code)]

mod barrier;
mod block;
mod cards;
mod cell;
mod chunks;
mod collect;
mod large;
mod managed;
mod native_stack;
mod pacing;
mod rooted;
mod sanitizer;
mod storage;
mod sweep;
mod trace;
mod tracer;
mod verify;

use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

use birdstrike_base::layout::{Class, GRANULE, MAX_INLINE_ALLOCATION, small_size_class};

use barrier::RememberedSet;
pub use barrier::{Field, OnceField, RefField};
pub use birdstrike_derive::{PointerFree, Trace};
use block::Block;
pub use cell::HeapCell;
use chunks::Chunks;
use large::LargeCells;
pub use managed::Gc;
pub(crate) use native_stack::{for_each_stack_word, stack_pointer};
pub use pacing::Collection;
use pacing::Pacer;
pub(crate) use rooted::Roots;
pub use rooted::{RootedVec, RootedWords};
pub use storage::{Bytes, Storage};
pub use trace::{PointerFree, Trace};
pub use tracer::Tracer;

const SMALL_CLASSES: usize = (MAX_INLINE_ALLOCATION / GRANULE) as usize;
const MEDIUM_SIZES: [usize; 10] = [320, 400, 528, 672, 896, 1152, 1616, 2320, 3248, MAX_IN_BLOCK];
const CLASSES: usize = SMALL_CLASSES + MEDIUM_SIZES.len();
const MAX_IN_BLOCK: usize = 5408;

/// The free run from which a size class allocates. Compiled code bumps `cursor` itself.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct Allocator {
    pub cursor: usize,
    pub limit: usize,
}

pub struct Heap {
    pub allocators: [Allocator; CLASSES],
    /// A poll takes its slow path when the stack pointer is below this. Raising it to the top of
    /// the address space asks for a collection, so that one comparison serves both needs.
    pub poll_limit: usize,
    /// The block in which each allocator's run lies.
    current_blocks: [Option<Block>; CLASSES],
    /// Those with old cells, and with room for more.
    partial_blocks: [Vec<Block>; CLASSES],
    /// Those that were allocated from since the last collection.
    young_blocks: Vec<Block>,
    chunks: Chunks,
    large_cells: LargeCells,
    /// Machine code by its start, with its end and the cell that a return address in it keeps alive.
    code_ranges: BTreeMap<usize, (usize, HeapCell)>,
    /// The cells whose Rust values have to be dropped, the old ones first.
    managed_cells: Vec<HeapCell>,
    old_managed_cells: usize,
    /// Blocks and large storages hold its address.
    remembered: Rc<RememberedSet>,
    pacer: Pacer,
}

impl Heap {
    pub(crate) fn new(max_bytes: Option<usize>, is_repeatable: bool) -> Heap {
        Heap {
            allocators: Default::default(),
            poll_limit: 0,
            current_blocks: Default::default(),
            partial_blocks: Default::default(),
            young_blocks: Vec::new(),
            chunks: Chunks::new(is_repeatable),
            large_cells: LargeCells::default(),
            code_ranges: BTreeMap::new(),
            managed_cells: Vec::new(),
            old_managed_cells: 0,
            remembered: Rc::default(),
            pacer: Pacer::new(max_bytes),
        }
    }

    /// # Safety
    ///
    /// Before the next poll, the caller must fill every field that the header's class has.
    #[inline(always)]
    pub unsafe fn allocate(&mut self, size: usize, header: u64) -> HeapCell {
        if size > MAX_INLINE_ALLOCATION as usize {
            return self.allocate_beyond_small(size, header);
        }
        let class = small_size_class(size as u32) as usize;
        self.bump(class, size.next_multiple_of(GRANULE as usize), header)
    }

    #[inline(never)]
    fn allocate_beyond_small(&mut self, size: usize, header: u64) -> HeapCell {
        match MEDIUM_SIZES.iter().position(|&medium| size <= medium) {
            Some(index) => self.bump(SMALL_CLASSES + index, MEDIUM_SIZES[index], header),
            None => self.allocate_large(size, header, false),
        }
    }

    #[inline(always)]
    fn bump(&mut self, class: usize, cell_size: usize, header: u64) -> HeapCell {
        if self.allocators[class].cursor == self.allocators[class].limit {
            self.refill(class, cell_size);
        }
        let address = self.allocators[class].cursor;
        self.allocators[class].cursor += cell_size;
        // SAFETY: the run is free memory, a whole number of cells long.
        unsafe { HeapCell::initialize(address, header) }
    }

    /// Sees to it that a small size class has a run with room for so many cells.
    pub fn make_room(&mut self, class: u32, cells: u32) {
        let (class, cell_size) = (class as usize, ((class + 1) * GRANULE) as usize);
        while self.allocators[class].limit - self.allocators[class].cursor
            < cell_size * cells as usize
        {
            let Allocator { cursor, limit } = self.allocators[class];
            // SAFETY: the rest of the run holds no cell.
            unsafe { block::label_as_free(cursor..limit, cell_size) };
            self.refill(class, cell_size);
        }
    }

    #[cold]
    fn refill(&mut self, class: usize, cell_size: usize) {
        let run = loop {
            if let Some(run) = self.current_blocks[class].and_then(Block::take_free_run) {
                break run;
            }
            let partial = self.partial_blocks[class].pop_if(|_| self.chunks.may_reuse());
            let block = partial
                .unwrap_or_else(|| self.chunks.take_block(class, cell_size, &self.remembered));
            self.young_blocks.push(block);
            self.current_blocks[class] = Some(block);
        };
        sanitizer::unpoison(&run);
        self.count_young(run.len());
        self.allocators[class] = Allocator { cursor: run.start, limit: run.end };
    }

    #[inline]
    fn count_young(&mut self, bytes: usize) {
        if self.pacer.count_young(bytes) {
            self.poll_limit = usize::MAX;
        }
    }

    /// Counts memory that cells own outside the heap towards the next collection.
    #[inline]
    pub fn account(&mut self, bytes: usize) {
        self.pacer.count_external(bytes);
        self.count_young(bytes);
    }

    /// Likewise for memory that no cell tells the collector of, and so may be old unnoticed.
    pub(crate) fn account_unowned(&mut self, bytes: usize) {
        self.pacer.count_idle(bytes);
        self.count_young(bytes);
    }

    pub(crate) fn due_collection(&self) -> Option<Collection> {
        self.wants_collection().then(|| self.pacer.next_collection())
    }

    pub(crate) fn wants_collection(&self) -> bool {
        self.poll_limit == usize::MAX
    }

    /// The bytes that survived the last collection or were allocated since.
    pub fn size(&self) -> usize {
        self.pacer.size()
    }

    /// Keeps `owner` alive for as long as a frame runs the machine code in `range`.
    pub fn register_code<T: Trace>(&mut self, range: Range<usize>, owner: Gc<T>) {
        self.account(range.len());
        // So only a full collection has to look for dead code.
        owner.cell().tenure();
        self.code_ranges.insert(range.start, (range.end, owner.cell()));
    }

    /// Gives up the allocators' runs, so that [`Heap::find`] takes nothing in them for a cell.
    pub(crate) fn stop_allocating(&mut self) {
        for (allocator, block) in self.allocators.iter_mut().zip(&mut self.current_blocks) {
            let cursor = std::mem::take(allocator).cursor;
            block.take().inspect(|block| block.set_frontier(cursor));
        }
    }

    /// The class of the cell that starts at this address, for self-checks. A cell that has died
    /// may keep its class until its memory is used again.
    pub fn class_at(&self, word: usize) -> Option<Class> {
        if self.allocators.iter().any(|it| (it.cursor..it.limit).contains(&word)) {
            return None;
        }
        self.find(word).filter(|cell| cell.address() == word).map(HeapCell::class)
    }

    /// A number that every allocation changes.
    pub fn allocation_stamp(&self) -> usize {
        self.allocators.iter().fold(self.size(), |stamp, it| stamp.wrapping_add(it.cursor))
    }

    /// The cell that a word of the native stack may refer to. It may point anywhere inside.
    pub(crate) fn find(&self, word: usize) -> Option<HeapCell> {
        // Most words of a stack are small numbers, or have a tag.
        if !(1 << 12..1 << 48).contains(&word) {
            return None;
        }
        if let Some(block) = self.chunks.block_at(word) {
            return block.cell_at(word);
        }
        if let Some(cell) = self.large_cells.find(word) {
            return Some(cell);
        }
        let (_, &(end, owner)) = self.code_ranges.range(..=word).next_back()?;
        (word <= end).then_some(owner)
    }
}

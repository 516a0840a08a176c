//! The heap: non-moving cells in blocks of one size class each, marked and swept.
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
//!    JavaScript may poll, and so do `Vm::step`, `Vm::poll` and `Vm::collect_garbage`.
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
mod cell;
mod managed;
mod native_stack;
mod rooted;
mod sanitizer;
mod storage;
mod trace;
mod tracer;
mod trim;

use std::alloc::{self, Layout};
use std::collections::BTreeMap;
use std::ops::Range;

use birdstrike_base::layout::{Class, GRANULE, MAX_INLINE_ALLOCATION, flags, small_size_class};

pub use barrier::{Field, OnceField, RefField};
pub(crate) use barrier::{Owner, write_barrier};
pub use birdstrike_derive::{PointerFree, Trace};
use block::{Block, Chunks};
pub use cell::HeapCell;
pub use managed::Gc;
pub(crate) use native_stack::{for_each_stack_word, stack_pointer};
pub(crate) use rooted::Roots;
pub use rooted::{RootedVec, RootedWords};
pub use storage::{Bytes, Storage};
pub use trace::{PointerFree, Trace};
pub use tracer::Tracer;

const SMALL_CLASSES: usize = (MAX_INLINE_ALLOCATION / GRANULE) as usize;
const MEDIUM_SIZES: [usize; 10] = [320, 400, 528, 672, 896, 1152, 1616, 2320, 3248, 5408];
const CLASSES: usize = SMALL_CLASSES + MEDIUM_SIZES.len();

/// How much may be allocated between collections, at least.
const MIN_ALLOWANCE: usize = 4 << 20;
/// Marking costs as much as is live, so the heap may grow by that much. A small heap gets up to
/// this much more.
const MAX_BONUS: usize = 32 << 20;

/// The free run from which a size class allocates. Compiled code bumps `cursor` itself.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct Allocator {
    pub cursor: usize,
    pub limit: usize,
}

#[derive(Default)]
pub struct Heap {
    pub allocators: [Allocator; CLASSES],
    /// A poll takes its slow path when the stack pointer is below this. Raising it to the top of
    /// the address space asks for a collection, so that one comparison serves both needs.
    pub poll_limit: usize,
    free_runs: [Vec<Range<usize>>; CLASSES],
    used_blocks: Vec<Block>,
    chunks: Chunks,
    /// The size of each cell that is too large for a block, by address.
    large_cells: BTreeMap<usize, usize>,
    /// Machine code by its start, with its end and the cell that a return address in it keeps alive.
    code_ranges: BTreeMap<usize, (usize, HeapCell)>,
    /// The cells whose Rust values have to be dropped.
    managed_cells: Vec<HeapCell>,
    live_bytes: usize,
    bytes_since_collection: usize,
    max_bytes: Option<usize>,
}

impl Heap {
    pub(crate) fn new(max_bytes: Option<usize>, is_repeatable: bool) -> Heap {
        let mut heap = Heap::default();
        heap.max_bytes = max_bytes;
        heap.chunks.clears_blocks = is_repeatable;
        heap
    }

    /// # Safety
    ///
    /// Before the next poll, the caller must fill every field that the header's class has.
    #[inline]
    pub unsafe fn allocate(&mut self, size: usize, header: u64) -> HeapCell {
        let (class, cell_size) = if size <= MAX_INLINE_ALLOCATION as usize {
            (small_size_class(size as u32) as usize, size.next_multiple_of(GRANULE as usize))
        } else if let Some(index) = MEDIUM_SIZES.iter().position(|&medium| size <= medium) {
            (SMALL_CLASSES + index, MEDIUM_SIZES[index])
        } else {
            return self.allocate_large(size, header, false);
        };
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
            abandon(&mut self.allocators[class]);
            self.refill(class, cell_size);
        }
    }

    #[cold]
    fn refill(&mut self, class: usize, cell_size: usize) {
        let run = self.free_runs[class].pop_if(|_| self.chunks.may_reuse()).unwrap_or_else(|| {
            let block = self.chunks.take_block(class, cell_size);
            self.used_blocks.push(block);
            block.cells()
        });
        sanitizer::unpoison(&run);
        self.account(run.len());
        self.allocators[class] = Allocator { cursor: run.start, limit: run.end };
    }

    #[cold]
    fn allocate_large(&mut self, size: usize, header: u64, is_zeroed: bool) -> HeapCell {
        let layout = large_layout(size);
        // SAFETY: the size is not zero.
        let memory =
            unsafe { if is_zeroed { alloc::alloc_zeroed(layout) } else { alloc::alloc(layout) } };
        let address = memory.expose_provenance();
        if address == 0 {
            alloc::handle_alloc_error(layout);
        }
        self.large_cells.insert(address, size);
        self.account(size);
        // SAFETY: the memory was just allocated.
        let cell = unsafe { HeapCell::initialize(address, header) };
        cell.set_flag(flags::LARGE);
        cell
    }

    /// Counts memory, inside the heap or owned by its cells, towards the next collection.
    pub fn account(&mut self, bytes: usize) {
        self.bytes_since_collection += bytes;
        let over_cap = self.max_bytes.is_some_and(|max| self.size() > max);
        let allowance = self.live_bytes + (4 * self.live_bytes).min(MAX_BONUS);
        if over_cap || self.bytes_since_collection > allowance.max(MIN_ALLOWANCE) {
            self.poll_limit = usize::MAX;
        }
    }

    pub(crate) fn wants_collection(&self) -> bool {
        self.poll_limit == usize::MAX
    }

    /// The bytes that survived the last collection or were allocated since.
    pub fn size(&self) -> usize {
        self.live_bytes + self.bytes_since_collection
    }

    /// Keeps `owner` alive for as long as a frame runs the machine code in `range`.
    pub fn register_code<T: Trace>(&mut self, range: Range<usize>, owner: Gc<T>) {
        self.account(range.len());
        self.code_ranges.insert(range.start, (range.end, owner.cell()));
    }

    /// Labels the memory that was not allocated since the last sweep, so that [`Heap::find`] can
    /// trust every header.
    pub(crate) fn prepare_collection(&mut self) {
        self.allocators.iter_mut().for_each(abandon);
        for run in self.free_runs.iter_mut().flat_map(|runs| runs.drain(..)) {
            // SAFETY: the run is free.
            unsafe { block::label_as_free(run, false) };
        }
    }

    /// The class of the cell that starts at this address, for self-checks. A cell that has died
    /// may keep its class until its memory is used again.
    pub fn class_at(&self, word: usize) -> Option<Class> {
        self.find(word).filter(|cell| cell.address() == word).map(HeapCell::class)
    }

    /// A number that every allocation changes.
    pub fn allocation_stamp(&self) -> usize {
        self.allocators.iter().fold(self.size(), |stamp, it| stamp.wrapping_add(it.cursor))
    }

    /// The cell that a word of the native stack may refer to. It may point anywhere inside.
    pub(crate) fn find(&self, word: usize) -> Option<HeapCell> {
        if let Some(block) = self.chunks.block_at(word) {
            return block.cell_at(word);
        }
        let large = self.large_cells.range(..=word).next_back();
        if let Some((&start, _)) = large.filter(|&(start, size)| word < start + size) {
            // SAFETY: the map holds only allocated cells.
            return Some(unsafe { trim::large_cell(start) });
        }
        let (_, &(end, owner)) = self.code_ranges.range(..=word).next_back()?;
        (word <= end).then_some(owner)
    }

    /// Frees every unmarked cell and unmarks the rest. `external_bytes` is what they own elsewhere.
    pub(crate) fn sweep(&mut self, external_bytes: usize, poison: bool) {
        self.code_ranges.retain(|_, (_, owner)| owner.is_marked());
        for cell in self.managed_cells.extract_if(.., |cell| !cell.is_marked()) {
            // SAFETY: the cell is unreachable, and has just left the list.
            unsafe { managed::finalize(cell) };
        }
        let mut live_bytes = external_bytes;
        self.used_blocks.retain(|&block| {
            let runs = &mut self.free_runs[block.size_class()];
            let live = block.sweep(|run| {
                if poison {
                    // SAFETY: the cells are unreachable.
                    unsafe { block::label_as_free(run.clone(), true) };
                }
                sanitizer::poison(&run);
                runs.push(run);
            });
            if live == 0 {
                // The whole block was one run, and may now serve any size class.
                runs.pop();
                self.chunks.return_block(block);
            }
            live_bytes += live;
            live > 0
        });
        self.large_cells.retain(|&address, &mut size| {
            // SAFETY: the map holds only allocated cells.
            let is_live = unsafe { trim::large_cell(address) }.replace_large_mark(false);
            if is_live {
                live_bytes += size;
            } else {
                // SAFETY: the cell is unreachable, and was allocated with this layout.
                unsafe {
                    if poison {
                        block::poison_large(address, size);
                    }
                    alloc::dealloc(
                        std::ptr::with_exposed_provenance_mut(address),
                        large_layout(size),
                    )
                };
            }
            is_live
        });
        self.live_bytes = live_bytes;
        self.bytes_since_collection = 0;
    }
}

/// Gives up the unused part of a run.
fn abandon(allocator: &mut Allocator) {
    let Allocator { cursor, limit } = std::mem::take(allocator);
    // SAFETY: the rest of the run holds no cell.
    unsafe { block::label_as_free(cursor..limit, false) };
}

fn large_layout(size: usize) -> Layout {
    Layout::from_size_align(size, GRANULE as usize).expect("cells are far smaller than memory")
}

impl Drop for Heap {
    fn drop(&mut self) {
        // Nothing is marked, so this finalizes and frees every cell.
        self.sweep(0, false);
    }
}

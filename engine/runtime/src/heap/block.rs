//! Blocks, which hold cells of one size, and the chunks of memory that they are cut from.

use std::alloc::{self, Layout};
use std::cell::Cell;
use std::ops::Range;
use std::ptr;

use birdstrike_base::layout::{Class, GRANULE};

use super::HeapCell;

const BLOCK_SIZE: usize = 16 << 10;
const CHUNK_SIZE: usize = 256 << 10;
const CHUNK_LAYOUT: Layout = match Layout::from_size_align(CHUNK_SIZE, BLOCK_SIZE) {
    Ok(layout) => layout,
    Err(_) => panic!("the block size is a power of two"),
};
/// Makes a word that looks like a pointer, to where nothing is mapped.
const POISON: u64 = 0x0000_DEAD_DEAD_DEA0;

#[repr(C)]
struct BlockHeader {
    /// Zero while the block is unused.
    cell_size: Cell<u32>,
    size_class: Cell<u8>,
    has_marks: Cell<bool>,
}

/// A block whose header is initialized.
#[derive(Clone, Copy)]
pub(super) struct Block(usize);

impl Block {
    /// The block of a cell that is not large.
    #[inline]
    pub(super) fn of(cell: HeapCell) -> Block {
        Block(cell.address() & !(BLOCK_SIZE - 1))
    }

    #[inline]
    fn header(&self) -> &BlockHeader {
        // SAFETY: a block starts with its header, and lives as long as the heap.
        unsafe { &*ptr::with_exposed_provenance(self.0) }
    }

    #[inline]
    pub(super) fn note_mark(self) {
        self.header().has_marks.set(true);
    }

    pub(super) fn size_class(self) -> usize {
        usize::from(self.header().size_class.get())
    }

    fn cell_size(self) -> usize {
        self.header().cell_size.get() as usize
    }

    pub(super) fn cells(self) -> Range<usize> {
        let (start, room) = (self.0 + GRANULE as usize, BLOCK_SIZE - GRANULE as usize);
        start..start + room - room % self.cell_size()
    }

    pub(super) fn cell_at(self, word: usize) -> Option<HeapCell> {
        if self.cell_size() == 0 || !self.cells().contains(&word) {
            return None;
        }
        // SAFETY: during a collection every cell of a used block has a header, free ones too.
        let cell = unsafe { HeapCell::at(word - (word - self.cells().start) % self.cell_size()) };
        (cell.class() != Class::Free).then_some(cell)
    }

    /// Frees the unmarked cells, and returns the size of the rest. Unless that is zero, adds the
    /// gaps to `runs`.
    pub(super) fn sweep(self, runs: &mut Vec<Range<usize>>, poison: bool) -> usize {
        let has_marks = self.header().has_marks.replace(false);
        if !has_marks && !poison {
            return 0;
        }
        let (cells, size) = (self.cells(), self.cell_size());
        let (mut live, mut run_start) = (0, cells.start);
        for address in cells.clone().step_by(size) {
            // SAFETY: as in `cell_at`.
            let cell = unsafe { HeapCell::at(address) };
            if cell.take_mark() {
                runs.extend((run_start < address).then_some(run_start..address));
                live += size;
                run_start = address + size;
            } else if cell.class() != Class::Free {
                // SAFETY: the cell is unreachable.
                unsafe {
                    fill(address..address + 8, 0);
                    if poison {
                        fill(address + 8..address + size, POISON);
                    }
                }
            }
        }
        runs.extend((live > 0 && run_start < cells.end).then_some(run_start..cells.end));
        live
    }
}

/// # Safety
///
/// The range must be whole words inside a block, and hold no live cell.
pub(super) unsafe fn fill(range: Range<usize>, word: u64) {
    for address in range.step_by(8) {
        // SAFETY: the caller's promise.
        unsafe { ptr::with_exposed_provenance_mut::<u64>(address).write(word) };
    }
}

#[derive(Default)]
pub(super) struct Chunks {
    /// Sorted.
    starts: Vec<usize>,
    /// The blocks of the newest chunk that were never used, and so have no header yet.
    untouched: Range<usize>,
    unused: Vec<Block>,
}

impl Chunks {
    pub(super) fn take_block(&mut self, size_class: usize, cell_size: usize) -> Block {
        let address = self.unused.pop().map_or_else(|| self.cut_block(), |block| block.0);
        let header = BlockHeader {
            cell_size: Cell::new(cell_size as u32),
            size_class: Cell::new(size_class as u8),
            has_marks: Cell::new(false),
        };
        // SAFETY: the address starts a block that holds no cell.
        unsafe { ptr::with_exposed_provenance_mut::<BlockHeader>(address).write(header) };
        Block(address)
    }

    fn cut_block(&mut self) -> usize {
        if self.untouched.is_empty() {
            // SAFETY: the size is not zero.
            let start = unsafe { alloc::alloc(CHUNK_LAYOUT) }.expose_provenance();
            if start == 0 {
                alloc::handle_alloc_error(CHUNK_LAYOUT);
            }
            self.starts.insert(self.starts.partition_point(|&other| other < start), start);
            self.untouched = start..start + CHUNK_SIZE;
        }
        self.untouched.start += BLOCK_SIZE;
        self.untouched.start - BLOCK_SIZE
    }

    pub(super) fn return_block(&mut self, block: Block) {
        block.header().cell_size.set(0);
        self.unused.push(block);
    }

    pub(super) fn block_at(&self, word: usize) -> Option<Block> {
        let chunk = self.starts[..self.starts.partition_point(|&start| start <= word)].last()?;
        let has_header = word - chunk < CHUNK_SIZE && !self.untouched.contains(&word);
        has_header.then_some(Block(word & !(BLOCK_SIZE - 1)))
    }
}

impl Drop for Chunks {
    fn drop(&mut self) {
        for &start in &self.starts {
            // SAFETY: each chunk was allocated with this layout, and the heap is going away.
            unsafe { alloc::dealloc(ptr::with_exposed_provenance_mut(start), CHUNK_LAYOUT) };
        }
    }
}

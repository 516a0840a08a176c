//! Blocks, which hold cells of one size, and the chunks of memory that they are cut from.
//!
//! A block's header has the marks of its cells, so that sweeping touches none of them.

use std::alloc::{self, Layout};
use std::cell::Cell;
use std::ops::Range;
use std::ptr;

use birdstrike_base::layout::{Class, GRANULE};

use super::{HeapCell, sanitizer};

const BLOCK_SIZE: usize = 16 << 10;
const CHUNK_SIZE: usize = 256 << 10;
const CHUNK_LAYOUT: Layout = match Layout::from_size_align(CHUNK_SIZE, BLOCK_SIZE) {
    Ok(layout) => layout,
    Err(_) => panic!("the block size is a power of two"),
};
/// Makes a word that looks like a pointer, to where nothing is mapped.
const POISON: u64 = 0x0000_DEAD_DEAD_DEA0;

const MARK_WORDS: usize = BLOCK_SIZE / GRANULE as usize / 64;
const HEADER_SIZE: usize = size_of::<BlockHeader>().next_multiple_of(GRANULE as usize);

#[repr(C)]
struct BlockHeader {
    /// Zero while the block is unused.
    cell_size: Cell<u32>,
    size_class: Cell<u8>,
    /// A bit for each granule, of which only those that start a cell are used.
    marks: [Cell<u64>; MARK_WORDS],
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

    /// The word and the bit that are a cell's mark.
    #[inline]
    pub(super) fn mark_of(&self, cell: HeapCell) -> (&Cell<u64>, u64) {
        let granule = cell.address() % BLOCK_SIZE / GRANULE as usize;
        (&self.header().marks[granule / 64], 1 << (granule % 64))
    }

    pub(super) fn size_class(self) -> usize {
        usize::from(self.header().size_class.get())
    }

    fn cell_size(self) -> usize {
        self.header().cell_size.get() as usize
    }

    pub(super) fn cells(self) -> Range<usize> {
        let (start, room) = (self.0 + HEADER_SIZE, BLOCK_SIZE - HEADER_SIZE);
        start..start + room - room % self.cell_size()
    }

    pub(super) fn cell_at(self, word: usize) -> Option<HeapCell> {
        if self.cell_size() == 0 || !self.cells().contains(&word) || sanitizer::is_poisoned(word) {
            return None;
        }
        // SAFETY: during a collection every cell of a used block has a header, free ones too. At
        // other times, callers ask only about words that compiled code would take for cells.
        let cell = unsafe { HeapCell::at(word - (word - self.cells().start) % self.cell_size()) };
        (cell.class() != Class::Free).then_some(cell)
    }

    /// Unmarks the marked cells, and returns their size. Passes each gap between them to `free`.
    pub(super) fn sweep(self, mut free: impl FnMut(Range<usize>)) -> usize {
        let (cells, size) = (self.cells(), self.cell_size());
        let (mut live, mut gap_start) = (0, cells.start);
        for (index, word) in self.header().marks.iter().enumerate() {
            let mut marks = word.take();
            while marks != 0 {
                let granule = index * 64 + marks.trailing_zeros() as usize;
                let address = self.0 + granule * GRANULE as usize;
                if gap_start < address {
                    free(gap_start..address);
                }
                (live, gap_start, marks) = (live + size, address + size, marks & (marks - 1));
            }
        }
        if gap_start < cells.end {
            free(gap_start..cells.end);
        }
        live
    }
}

/// Gives each cell of a run the header of a free one. With `poison`, overwrites the rest of those
/// that had another.
///
/// # Safety
///
/// The run must be whole cells of a used block, of which none is live.
pub(super) unsafe fn label_as_free(run: Range<usize>, poison: bool) {
    if run.is_empty() {
        return;
    }
    let size = Block(run.start & !(BLOCK_SIZE - 1)).cell_size();
    sanitizer::unpoison(&run);
    for address in run.clone().step_by(size) {
        // SAFETY: the caller's promise. Only a sweep poisons, and it finds a header in every cell.
        unsafe {
            if poison && HeapCell::at(address).class() != Class::Free {
                fill(address + 8..address + size, POISON);
            }
            fill(address..address + 8, 0);
        }
    }
    sanitizer::poison(&run);
}

/// Overwrites a large cell as [`label_as_free`] does a small one.
///
/// # Safety
///
/// The range must be a cell that is not live.
pub(super) unsafe fn poison_large(address: usize, size: usize) {
    let words = std::ptr::with_exposed_provenance_mut::<u64>(address);
    for index in 0..size / 8 {
        // SAFETY: the caller's promise. A plain store would be dropped, as the memory is freed next.
        unsafe { words.add(index).write_volatile(if index == 0 { 0 } else { POISON }) };
    }
}

/// # Safety
///
/// The range must be whole words inside a block, and hold no live cell.
unsafe fn fill(range: Range<usize>, word: u64) {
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
    /// Whether to clear each new block. A miscompiled read of an unwritten field then gives the
    /// same in every run, whatever the process has done before.
    pub(super) clears_blocks: bool,
}

impl Chunks {
    pub(super) fn may_reuse(&self) -> bool {
        (sanitizer::QUARANTINE..).contains(&(self.starts.len() * CHUNK_SIZE))
    }

    pub(super) fn take_block(&mut self, size_class: usize, cell_size: usize) -> Block {
        let unused = if self.may_reuse() { self.unused.pop() } else { None };
        let address = unused.map_or_else(|| self.cut_block(), |block| block.0);
        let header = BlockHeader {
            cell_size: Cell::new(cell_size as u32),
            size_class: Cell::new(size_class as u8),
            marks: Default::default(),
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
        let block = self.untouched.start..self.untouched.start + BLOCK_SIZE;
        self.untouched.start = block.end;
        if self.clears_blocks {
            // SAFETY: the block has never been used.
            unsafe { fill(block.clone(), 0) };
        }
        block.start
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

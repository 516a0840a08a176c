//! Blocks, which hold cells of one size.
//!
//! A block's header has the marks of its cells, so that sweeping touches none of them. The gaps
//! between marked cells are its *free runs*, which allocation takes one after another.

use std::cell::Cell;
use std::ops::Range;
use std::ptr;

use birdstrike_base::layout::{Class, GRANULE};

use super::{Collection, HeapCell, RememberedSet, sanitizer};

pub(super) const BLOCK_SIZE: usize = 16 << 10;
/// Makes a word that looks like a pointer, to where nothing is mapped.
pub(super) const POISON: u64 = 0x0000_DEAD_DEAD_DEA0;

const MARK_WORDS: usize = BLOCK_SIZE / GRANULE as usize / 64;
const HEADER_SIZE: usize = size_of::<BlockHeader>().next_multiple_of(GRANULE as usize);

#[repr(C)]
struct BlockHeader {
    /// Zero while the block is unused.
    cell_size: Cell<u16>,
    size_class: u8,
    /// The cells below this offset that have no mark are young. The others are free.
    frontier: Cell<u16>,
    /// How many cells the last sweep found marked.
    old_cells: Cell<u16>,
    remembered: *const RememberedSet,
    /// A bit for each granule, of which only those that start a cell are used.
    marks: [Cell<u64>; MARK_WORDS],
}

/// A block whose header is initialized.
#[derive(Clone, Copy)]
pub(super) struct Block(usize);

impl Block {
    /// An empty block.
    ///
    /// # Safety
    ///
    /// The address must start a block's worth of the heap's memory, which holds no cell.
    pub(super) unsafe fn new(
        address: usize,
        size_class: usize,
        cell_size: usize,
        remembered: &RememberedSet,
    ) -> Block {
        let header = BlockHeader {
            cell_size: Cell::new(cell_size as u16),
            size_class: size_class as u8,
            frontier: Cell::new(HEADER_SIZE as u16),
            old_cells: Cell::new(0),
            remembered,
            marks: Default::default(),
        };
        // SAFETY: the caller's promise.
        unsafe { ptr::with_exposed_provenance_mut::<BlockHeader>(address).write(header) };
        Block(address)
    }

    /// # Safety
    ///
    /// The address must lie in a block that [`Block::new`] has made.
    #[inline]
    pub(super) unsafe fn around(address: usize) -> Block {
        Block(address & !(BLOCK_SIZE - 1))
    }

    pub(super) fn address(self) -> usize {
        self.0
    }

    pub(super) fn is_used(self) -> bool {
        self.cell_size() != 0
    }

    pub(super) fn give_up(self) {
        self.header().cell_size.set(0);
    }

    #[inline]
    fn header(&self) -> &BlockHeader {
        // SAFETY: a block starts with its header, and lives as long as the heap.
        unsafe { &*ptr::with_exposed_provenance(self.0) }
    }

    /// The word and the bit that are the mark of the cell at this address.
    #[inline]
    pub(super) fn mark_of(&self, address: usize) -> (&Cell<u64>, u64) {
        let granule = address % BLOCK_SIZE / GRANULE as usize;
        (&self.header().marks[granule / 64], 1 << (granule % 64))
    }

    #[inline]
    pub(super) fn is_marked(self, address: usize) -> bool {
        let (word, bit) = self.mark_of(address);
        word.get() & bit != 0
    }

    pub(super) fn remembered_set(&self) -> &RememberedSet {
        // SAFETY: the heap keeps the set for as long as it has blocks.
        unsafe { &*self.header().remembered }
    }

    pub(super) fn size_class(self) -> usize {
        self.header().size_class.into()
    }

    fn cell_size(self) -> usize {
        self.header().cell_size.get().into()
    }

    fn cells(self) -> Range<usize> {
        let (start, room) = (self.0 + HEADER_SIZE, (BLOCK_SIZE - HEADER_SIZE) as u16);
        start..start + usize::from(room - room % self.header().cell_size.get())
    }

    fn frontier(self) -> usize {
        self.0 + usize::from(self.header().frontier.get())
    }

    pub(super) fn set_frontier(self, address: usize) {
        self.header().frontier.set((address - self.0) as u16);
    }

    pub(super) fn is_empty(self) -> bool {
        self.header().old_cells.get() == 0
    }

    /// How many bytes the last sweep left free.
    pub(super) fn room(self) -> usize {
        self.cells().len() - usize::from(self.header().old_cells.get()) * self.cell_size()
    }

    /// About how many free runs the last sweep left.
    pub(super) fn run_count(self) -> usize {
        let step = (self.cell_size() / GRANULE as usize) as u32;
        let followed_by_gap = |word: u64| word & !word.unbounded_shr(step);
        let marks = self.header().marks.iter();
        1 + marks.map(|word| followed_by_gap(word.get()).count_ones() as usize).sum::<usize>()
    }

    pub(super) fn cell_at(self, word: usize) -> Option<HeapCell> {
        if self.cell_size() == 0 || !self.cells().contains(&word) || sanitizer::is_poisoned(word) {
            return None;
        }
        let address = word - (word - self.cells().start) % self.cell_size();
        if address >= self.frontier() && !self.is_marked(address) {
            return None;
        }
        // SAFETY: below the frontier, only what is left of an allocator's run has no headers. A
        // collection gives the runs up first, and `Heap::class_at` asks for no word in one.
        let cell = unsafe { HeapCell::at(address) };
        (cell.class() != Class::Free).then_some(cell)
    }

    /// The address of the first marked cell from `address` on.
    #[inline]
    fn next_marked(self, address: usize) -> Option<usize> {
        let (granule, marks) = ((address - self.0) / GRANULE as usize, &self.header().marks);
        let (mut index, mut word) = (granule / 64, marks.get(granule / 64)?.get());
        word &= u64::MAX << (granule % 64);
        while word == 0 {
            index += 1;
            word = marks.get(index)?.get();
        }
        Some(self.0 + (index * 64 + word.trailing_zeros() as usize) * GRANULE as usize)
    }

    pub(super) fn marked_cells(self) -> impl Iterator<Item = HeapCell> {
        let next = move |&last: &usize| self.next_marked(last + self.cell_size());
        // SAFETY: a marked cell is not freed.
        std::iter::successors(self.next_marked(self.0), next).map(|it| unsafe { HeapCell::at(it) })
    }

    #[inline]
    fn free_run_from(self, mut start: usize) -> Option<Range<usize>> {
        let end = self.cells().end;
        while start < end && self.is_marked(start) {
            start += self.cell_size();
        }
        (start < end).then(|| start..self.next_marked(start).unwrap_or(end))
    }

    pub(super) fn take_free_run(self) -> Option<Range<usize>> {
        self.free_run_from(self.frontier()).inspect(|run| self.set_frontier(run.end))
    }

    pub(super) fn clear_marks(self) {
        self.header().marks.iter().for_each(|word| word.set(0));
        self.header().old_cells.set(0);
    }

    /// Frees the unmarked cells, and gives the size of those that were marked since the last sweep.
    /// With `poison`, overwrites what it frees.
    ///
    /// # Safety
    ///
    /// No unmarked cell may be used again.
    pub(super) unsafe fn sweep(self, collection: Collection, poison: bool) -> usize {
        let (header, cells) = (self.header(), self.cells());
        if poison || sanitizer::IS_ON {
            let end = if collection == Collection::Full { cells.end } else { self.frontier() };
            let first = self.free_run_from(cells.start);
            for run in std::iter::successors(first, |run| self.free_run_from(run.end)) {
                sanitizer::unpoison(&run);
                if poison {
                    let freed = run.start..run.end.min(end);
                    // SAFETY: the caller's promise.
                    unsafe {
                        fill(freed.clone(), POISON);
                        label_as_free(freed, self.cell_size());
                    }
                }
                sanitizer::poison(&run);
            }
        }
        self.set_frontier(cells.start);
        let marked = header.marks.iter().map(|word| word.get().count_ones() as u16).sum();
        usize::from(marked - header.old_cells.replace(marked)) * self.cell_size()
    }
}

/// Gives each cell of a run the header of a free one.
///
/// # Safety
///
/// The run must be whole cells of this size, of which none is live.
pub(super) unsafe fn label_as_free(run: Range<usize>, cell_size: usize) {
    // SAFETY: the caller's promise.
    run.clone().step_by(cell_size).for_each(|address| unsafe { fill(address..address + 8, 0) });
    sanitizer::poison(&(run.start..run.end.max(run.start)));
}

/// # Safety
///
/// The range must be whole words inside a block, and hold no live cell.
pub(super) unsafe fn fill(range: Range<usize>, word: u64) {
    let first = ptr::with_exposed_provenance_mut::<u64>(range.start);
    // SAFETY: the caller's promise.
    (0..range.len() / 8).for_each(|index| unsafe { first.add(index).write(word) });
}

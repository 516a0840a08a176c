//! The memory that blocks are cut from.

use std::alloc::{self, Layout};
use std::ops::Range;
use std::ptr;

use super::block::{self, BLOCK_SIZE, Block};
use super::{RememberedSet, sanitizer};

/// A short run touches little memory.
const SMALL_CHUNK: usize = 256 << 10;
const SMALL_CHUNKS: usize = 24;
/// A longer one saves most of its page faults, if each further chunk is one huge page.
const HUGE_PAGE: usize = 2 << 20;

fn layout(size: usize) -> Layout {
    let alignment = if size == HUGE_PAGE { HUGE_PAGE } else { BLOCK_SIZE };
    Layout::from_size_align(size, alignment).expect("both are powers of two")
}

pub(super) struct Chunks {
    /// Sorted.
    ranges: Vec<Range<usize>>,
    /// The blocks of the newest chunk that were never used, and so have no header yet.
    untouched: Range<usize>,
    /// All the others, in an order that no address decides.
    blocks: Vec<Block>,
    unused: Vec<Block>,
    /// Whether to clear each new block. A miscompiled read of an unwritten field then gives the
    /// same in every run, whatever the process has done before.
    clears_blocks: bool,
}

impl Chunks {
    pub fn new(clears_blocks: bool) -> Chunks {
        let (ranges, blocks, unused) = Default::default();
        Chunks { ranges, untouched: 0..0, blocks, unused, clears_blocks }
    }

    pub fn used_blocks(&self) -> impl Iterator<Item = Block> {
        self.blocks.iter().copied().filter(|block| block.is_used())
    }

    pub fn may_reuse(&self) -> bool {
        (sanitizer::QUARANTINE..).contains(&(self.blocks.len() * BLOCK_SIZE))
    }

    pub fn take_block(
        &mut self,
        size_class: usize,
        cell_size: usize,
        remembered: &RememberedSet,
    ) -> Block {
        let unused = if self.may_reuse() { self.unused.pop() } else { None };
        let address = unused.map_or_else(|| self.cut_block(), Block::address);
        // SAFETY: the block is new, or was returned empty.
        let block = unsafe { Block::new(address, size_class, cell_size, remembered) };
        self.blocks.extend(unused.is_none().then_some(block));
        block
    }

    fn cut_block(&mut self) -> usize {
        if self.untouched.is_empty() {
            self.add_chunk();
        }
        let block = self.untouched.start..self.untouched.start + BLOCK_SIZE;
        self.untouched.start = block.end;
        if self.clears_blocks {
            // SAFETY: the block has never been used.
            unsafe { block::fill(block.clone(), 0) };
        }
        block.start
    }

    fn add_chunk(&mut self) {
        let size = if self.ranges.len() < SMALL_CHUNKS { SMALL_CHUNK } else { HUGE_PAGE };
        // SAFETY: the size is not zero.
        let memory = unsafe { alloc::alloc(layout(size)) };
        if memory.is_null() {
            alloc::handle_alloc_error(layout(size));
        }
        #[cfg(target_os = "linux")]
        if size == HUGE_PAGE {
            // SAFETY: the advice changes no content. A system without huge pages refuses it.
            _ = unsafe {
                rustix::mm::madvise(memory.cast(), size, rustix::mm::Advice::LinuxHugepage)
            };
        }
        let start = memory.expose_provenance();
        self.untouched = start..start + size;
        let place = self.ranges.partition_point(|other| other.start < start);
        self.ranges.insert(place, self.untouched.clone());
    }

    pub fn return_block(&mut self, block: Block) {
        block.give_up();
        self.unused.push(block);
    }

    #[inline]
    pub fn block_at(&self, word: usize) -> Option<Block> {
        let chunk = self.ranges[..self.ranges.partition_point(|it| it.start <= word)].last()?;
        // SAFETY: all the rest of a chunk has been cut into blocks.
        (word < chunk.end && !self.untouched.contains(&word))
            .then(|| unsafe { Block::around(word) })
    }
}

impl Drop for Chunks {
    fn drop(&mut self) {
        for chunk in &self.ranges {
            // SAFETY: each chunk was allocated with this layout, and the heap is going away.
            unsafe {
                alloc::dealloc(ptr::with_exposed_provenance_mut(chunk.start), layout(chunk.len()))
            };
        }
    }
}

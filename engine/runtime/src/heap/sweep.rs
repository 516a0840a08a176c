//! What a collection does to the heap before and after marking.

use super::{Collection, Heap, Tracer, managed};
use crate::heap::tracer::Marked;

/// A block with less room is not worth the short runs that it would give.
const MIN_REUSED_BYTES: usize = 2 << 10;
/// Each young collection leaves a few more old cells in the blocks that it reuses. Once a block's runs
/// are this short, it waits for a full one, which frees most of those.
const MIN_YOUNG_RUN: usize = 2 << 10;

impl Heap {
    /// Makes every cell young again, for a full collection.
    pub(crate) fn clear_marks(&mut self) {
        self.chunks.used_blocks().for_each(|block| block.clear_marks());
        self.large_cells.clear_marks();
        self.remembered.clear();
        self.old_managed_cells = 0;
    }

    /// Traces the old cells that may refer to young ones, for a young collection.
    pub(crate) fn trace_remembered(&self, tracer: &mut Tracer) {
        self.remembered.trace(&self.large_cells, tracer);
    }

    /// Frees every unmarked cell.
    pub(crate) fn sweep(&mut self, collection: Collection, marked: Marked, poison: bool) {
        let mut blocks = std::mem::take(&mut self.young_blocks);
        if collection == Collection::Full {
            self.code_ranges.retain(|_, (_, owner)| owner.is_marked());
            self.partial_blocks.iter_mut().for_each(Vec::clear);
            blocks = self.chunks.used_blocks().collect();
        }
        self.finalize_unmarked();
        let mut survived = self.large_cells.sweep(poison);
        // The block that was filled first is the next to be filled.
        for block in blocks.drain(..).rev() {
            // SAFETY: marking is over, so the unmarked cells are unreachable.
            survived += unsafe { block.sweep(collection, poison) };
            if block.is_empty() {
                self.chunks.return_block(block);
            } else if collection == Collection::Young
                && block.room() < MIN_YOUNG_RUN * block.run_count()
            {
                self.pacer.count_idle(block.room());
            } else if block.room() >= MIN_REUSED_BYTES {
                self.partial_blocks[block.size_class()].push(block);
            }
        }
        self.young_blocks = blocks;
        self.pacer.note_collection(collection, survived, marked);
    }

    fn finalize_unmarked(&mut self) {
        let young = self.old_managed_cells..;
        for cell in self.managed_cells.extract_if(young, |cell| !cell.is_marked()) {
            // SAFETY: the cell is unreachable, and has just left the list.
            unsafe { managed::finalize(cell) };
        }
        self.old_managed_cells = self.managed_cells.len();
    }
}

impl Drop for Heap {
    fn drop(&mut self) {
        for &cell in &self.managed_cells {
            // SAFETY: no cell is used again.
            unsafe { managed::finalize(cell) };
        }
    }
}

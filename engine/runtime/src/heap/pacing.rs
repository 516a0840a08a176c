//! When to collect, and how much.

use super::tracer::Marked;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Collection {
    /// Frees only what was made since the last collection.
    Young,
    Full,
}

/// The *nursery* is how much may be allocated between two collections. A small one stays in the
/// processor's cache.
const MIN_NURSERY: usize = 2 << 20;
const MAX_NURSERY: usize = 32 << 20;
/// A larger one gives cells more time to die, so it grows with the work of the last collection.
const NURSERY_PER_REFERENCE: usize = 512;
/// With very many roots it grows past its maximum, so that marking costs a constant for each byte allocated.
const MIN_NURSERY_PER_REFERENCE: usize = 8;
/// A full collection costs as much as is live, so the old cells may grow by that much, or by this.
const MIN_OLD_GROWTH: usize = 16 << 20;
/// While the heap is small, they may grow by twice as much.
const MAX_EXTRA_GROWTH: usize = 64 << 20;
/// Where most of the largest nursery survives, a young collection only marks what a full one will mark
/// again. This many of the next collections are then full ones.
const FULL_ONLY_CYCLES: u8 = 2;

pub(super) struct Pacer {
    old_bytes: usize,
    /// What only a full collection can give back, and no cell counts as its own: the room among old
    /// cells that is not used, and the bytecode of functions that have no closure.
    idle_bytes: usize,
    young_bytes: usize,
    /// The part of the young bytes that lies outside the heap.
    young_external_bytes: usize,
    nursery: usize,
    /// How many more full collections come before a young one is tried again.
    full_only_cycles: u8,
    /// The next collection is a full one once so many bytes are old.
    max_old_bytes: usize,
    max_bytes: usize,
}

impl Pacer {
    pub fn new(max_bytes: Option<usize>) -> Pacer {
        Pacer {
            old_bytes: 0,
            idle_bytes: 0,
            young_bytes: 0,
            young_external_bytes: 0,
            nursery: MIN_NURSERY,
            full_only_cycles: 0,
            max_old_bytes: MIN_OLD_GROWTH,
            max_bytes: max_bytes.unwrap_or(usize::MAX),
        }
    }

    pub fn size(&self) -> usize {
        self.old_bytes + self.young_bytes
    }

    /// Tells whether a collection is due.
    #[inline]
    pub fn count_young(&mut self, bytes: usize) -> bool {
        self.young_bytes += bytes;
        let is_put_off = self.full_only_cycles > 0 && self.size() <= self.max_old_bytes;
        self.young_bytes > self.nursery && !is_put_off || self.size() > self.max_bytes
    }

    pub fn count_external(&mut self, bytes: usize) {
        self.young_external_bytes += bytes;
    }

    pub fn count_idle(&mut self, bytes: usize) {
        self.idle_bytes += bytes;
    }

    pub fn next_collection(&self) -> Collection {
        let is_full = self.full_only_cycles > 0
            || self.old_bytes + self.idle_bytes > self.max_old_bytes
            || self.size() > self.max_bytes;
        if is_full { Collection::Full } else { Collection::Young }
    }

    /// `survived` is the size of the cells that the collection has marked.
    pub fn note_collection(&mut self, collection: Collection, survived: usize, marked: Marked) {
        match collection {
            Collection::Young => {
                // The marked total includes what remembered cells own, which is counted as old already.
                self.old_bytes += survived + marked.external_bytes.min(self.young_external_bytes);
                if self.young_bytes >= MAX_NURSERY && survived > self.young_bytes / 5 * 3 {
                    self.full_only_cycles = FULL_ONLY_CYCLES;
                }
                let wanted = (marked.references * NURSERY_PER_REFERENCE).max(self.nursery / 2);
                self.nursery = (wanted.clamp(MIN_NURSERY, MAX_NURSERY))
                    .max(marked.references * MIN_NURSERY_PER_REFERENCE);
            }
            Collection::Full => {
                self.old_bytes = survived + marked.external_bytes;
                let growth = self.old_bytes + self.old_bytes.min(MAX_EXTRA_GROWTH);
                self.max_old_bytes = self.old_bytes + growth.max(MIN_OLD_GROWTH);
                self.idle_bytes = 0;
                self.full_only_cycles = self.full_only_cycles.saturating_sub(1);
            }
        }
        (self.young_bytes, self.young_external_bytes) = (0, 0);
    }
}

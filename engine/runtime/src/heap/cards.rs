//! Remembering a part of a large storage, so that a store to a long array does not have the next
//! young collection trace all of it.
//!
//! A *card* is a byte that stands for some words. The cards lie behind the storage and count from its
//! end, so they stay right when it drops its first words.

use std::cell::Cell;
use std::ops::Range;

use birdstrike_base::layout::{Class, flags, storage};

use super::{HeapCell, RememberedSet, Storage};
use crate::Value;

const WORDS_PER_CARD: u32 = 64;

/// What comes between the words and the cards.
#[repr(C)]
struct Trailer {
    remembered: *const RememberedSet,
    /// Whether any card is dirty, and so the set has this storage.
    is_listed: Cell<bool>,
}

/// Those of one large storage of values.
pub(super) struct Cards(Storage);

impl Cards {
    pub fn size_for(capacity: u32) -> usize {
        size_of::<Trailer>() + capacity.div_ceil(WORDS_PER_CARD) as usize
    }

    pub fn of(cell: HeapCell) -> Option<Cards> {
        let has_cards = cell.has_flag(flags::LARGE) && cell.class() == Class::Values;
        has_cards.then(|| Storage::of(cell.into()).map(Cards))?
    }

    /// # Safety
    ///
    /// The cell must be a new large storage, with [`Cards::size_for`] more bytes behind it.
    pub unsafe fn initialize(cell: HeapCell, remembered: &RememberedSet) {
        let cards = Cards::of(cell).expect("it is a large storage");
        // SAFETY: the caller's promise.
        unsafe {
            cards.address().cast::<u8>().write_bytes(0, Cards::size_for(cards.0.capacity()));
            cards.address().write(Trailer { remembered, is_listed: Cell::new(false) });
        }
    }

    fn address(&self) -> *mut Trailer {
        self.0.cell().pointer(storage::DATA as usize + 8 * self.0.capacity() as usize)
    }

    fn parts(&self) -> (&Trailer, &[Cell<bool>]) {
        let (trailer, count) = (self.address(), self.0.capacity().div_ceil(WORDS_PER_CARD));
        // SAFETY: `initialize` has written them, and a storage never gains words.
        unsafe { (&*trailer, std::slice::from_raw_parts(trailer.add(1).cast(), count as usize)) }
    }

    pub fn are_clean(&self) -> bool {
        !self.parts().0.is_listed.get()
    }

    /// Has the next young collection trace these words.
    pub fn dirty(&self, words: Range<u32>) {
        let (trailer, cards) = self.parts();
        let [first, end] = [words.end, words.start].map(|index| self.0.capacity() - index);
        let touched = (first / WORDS_PER_CARD) as usize..end.div_ceil(WORDS_PER_CARD) as usize;
        cards[touched].iter().for_each(|card| card.set(true));
        if !trailer.is_listed.replace(true) {
            // SAFETY: the heap keeps the set for as long as it has cells.
            unsafe { &*trailer.remembered }.add_storage(self.0.cell());
        }
    }

    pub fn clear(&self) {
        let (trailer, cards) = self.parts();
        if trailer.is_listed.take() {
            cards.iter().for_each(|card| card.set(false));
        }
    }

    /// The values in the dirty cards, or else of the clean ones.
    pub fn values(&self, are_dirty: bool) -> impl Iterator<Item = Value> {
        let chosen = (0..).zip(self.parts().1).filter(move |(_, card)| card.get() == are_dirty);
        chosen.flat_map(|(card, _)| {
            let end = self.0.capacity() - card * WORDS_PER_CARD;
            (end.saturating_sub(WORDS_PER_CARD)..end).map(|index| self.0.get(index))
        })
    }
}

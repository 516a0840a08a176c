//! Turns input bytes into decisions.
//!
//! The input is cut into slots, and each outermost statement starts a new one. A statement that
//! needs more decisions than its slot has bytes goes on with a stream seeded by the slot, so it
//! never shifts the bytes of the statements after it.

use rand::{Rng, RngCore, SeedableRng};
use rand_chacha::ChaCha8Rng;

pub const SLOT_BYTES: usize = 32;

pub struct Choices {
    input: std::vec::IntoIter<u8>,
    /// Stands in for the bytes that a short input lacks.
    padding: ChaCha8Rng,
    slot: [u8; SLOT_BYTES],
    used: usize,
    overflow: ChaCha8Rng,
}

impl Choices {
    pub fn new(input: &[u8]) -> Self {
        let input = Vec::from(input).into_iter();
        let padding = ChaCha8Rng::seed_from_u64(0);
        let mut choices =
            Choices { input, overflow: padding.clone(), padding, slot: [0; SLOT_BYTES], used: 0 };
        choices.next_slot();
        choices
    }

    pub fn next_slot(&mut self) {
        self.padding.fill_bytes(&mut self.slot);
        self.slot.iter_mut().zip(&mut self.input).for_each(|(slot, byte)| *slot = byte);
        self.used = 0;
        self.overflow = ChaCha8Rng::from_seed(self.slot);
    }

    pub fn unread(&self) -> usize {
        self.input.len()
    }

    fn byte(&mut self) -> usize {
        self.used += 1;
        usize::from(self.slot.get(self.used - 1).copied().unwrap_or_else(|| self.overflow.random()))
    }

    /// A number in `0..bound`.
    pub fn below(&mut self, bound: usize) -> usize {
        let bytes = if bound <= 32 { 1 } else { 2 + usize::from(bound > 4096) };
        (0..bytes).fold(0, |wide, _| wide << 8 | self.byte()) % bound
    }

    /// A number in `low..=high`.
    pub fn between(&mut self, low: i32, high: i32) -> i32 {
        low + self.below((high - low + 1) as usize) as i32
    }

    pub fn percent(&mut self, chance: usize) -> bool {
        self.byte() * 100 < chance * 256
    }

    pub fn pick<T: Clone>(&mut self, options: &[T]) -> T {
        options[self.below(options.len())].clone()
    }

    pub fn pick_if_any<T: Clone>(&mut self, options: &[T]) -> Option<T> {
        (!options.is_empty()).then(|| self.pick(options))
    }

    /// One of the options, each as likely as its weight. Some weight must be positive.
    pub fn weighted<'t, T>(&mut self, options: &'t [T], weight: impl Fn(&T) -> usize) -> &'t T {
        let mut ticket = self.below(options.iter().map(&weight).sum());
        for option in options {
            match ticket.checked_sub(weight(option)) {
                Some(rest) => ticket = rest,
                None => return option,
            }
        }
        unreachable!("the ticket is below the sum of the weights")
    }
}

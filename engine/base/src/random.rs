//! The sequences behind `Math.random` and the stress options.

use std::hash::{BuildHasher, Hash};

use rustc_hash::FxBuildHasher;

/// A fixed sequence of numbers in `[0, 1)`, so that a run depends only on its source and options.
#[derive(Clone, Debug, Default)]
pub struct RandomSequence {
    state: u64,
}

impl RandomSequence {
    /// The next number, by SplitMix64.
    pub fn draw(&mut self) -> f64 {
        self.state = self.state.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mut bits = self.state;
        bits = (bits ^ (bits >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        bits = (bits ^ (bits >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        ((bits ^ (bits >> 31)) >> 11) as f64 / (1u64 << 53) as f64
    }
}

#[doc(hidden)]
impl RandomSequence {
    pub fn seeded(seed: impl Hash) -> RandomSequence {
        RandomSequence { state: FxBuildHasher.hash_one(seed) }
    }

    pub fn below(&mut self, bound: u32) -> u32 {
        (self.draw() * f64::from(bound)) as u32
    }

    pub fn one_in(&mut self, count: u32) -> bool {
        self.below(count) == 0
    }

    /// Panics if there is nothing to pick.
    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len() as u32) as usize]
    }
}

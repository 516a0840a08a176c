//! The sequence behind `Math.random`.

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

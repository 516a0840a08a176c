//! How much inlining and loop peeling may copy into one graph.

use birdstrike_base::options::{Options, Tier};
use birdstrike_base::random::RandomSequence;

/// In bytecode instructions, but for the last three.
pub(super) struct Budget {
    /// A function this short costs about as much code as its call, so it needs little heat.
    pub small_function: usize,
    pub inlined_function: usize,
    pub peeled_loop: usize,
    /// All that is copied, less small functions.
    pub total: usize,
    /// Nothing more is copied into a graph that has this many nodes.
    pub nodes: usize,
    /// A function whose own optimized code has more instructions is called. Otherwise each of its
    /// callers would compile all that again, to save a call that is a small part of its time.
    pub optimized_function: usize,
    /// How often, for each run of the compiled function, a small one must be called.
    pub small_frequency: f64,
}

impl Budget {
    pub fn new(options: &Options, tier: Tier) -> Budget {
        if tier == Tier::Middle {
            Budget {
                small_function: 16,
                inlined_function: 40,
                peeled_loop: 0,
                total: 160,
                nodes: 1500,
                optimized_function: usize::MAX,
                small_frequency: if options.eager { 0.0 } else { 0.05 },
            }
        } else if let Some(seed) = options.stress_tiering {
            let mut random = RandomSequence::seeded((seed, "budget"));
            Budget {
                small_function: random.pick(&[0, 16, 32]),
                inlined_function: random.pick(&[24, 64, 160]),
                peeled_loop: random.pick(&[0, 48, 200]),
                total: random.pick(&[96, 300, 900]),
                nodes: random.pick(&[500, 1000, 2000]),
                optimized_function: usize::MAX,
                small_frequency: 0.0,
            }
        } else if options.eager {
            // Eager code runs only a few times, so compiling it is nearly all that it costs.
            Budget {
                small_function: 16,
                inlined_function: 48,
                peeled_loop: 48,
                total: 96,
                nodes: 500,
                optimized_function: usize::MAX,
                small_frequency: 0.0,
            }
        } else {
            Budget {
                small_function: 16,
                inlined_function: 160,
                peeled_loop: 200,
                total: 900,
                nodes: 5000,
                optimized_function: 1000,
                small_frequency: 0.02,
            }
        }
    }
}

//! How long a function waits for each tier, in calls and back edges.

use birdstrike_base::options::{BackEnd, Options, Tier};
use birdstrike_base::random::RandomSequence;
use birdstrike_jit::back_end_of;
use birdstrike_runtime::FunctionInfo;

/// One call or iteration of a large function runs only a small part of what has to be compiled, so a
/// wait grows with the function.
#[derive(Clone, Copy)]
pub(super) struct Wait {
    pub least: i32,
    for_each_instruction: i32,
    most: i32,
}

pub(super) struct Waits {
    /// From the interpreter to the baseline tier. `None` if that is no step on the way up.
    pub baseline: Option<Wait>,
    /// From there, or from a deopt, to the first tier that speculates.
    pub speculate: Wait,
    /// From the middle to the optimizing tier. `None` if functions go straight to the fastest tier.
    pub optimize: Option<Wait>,
    /// From being marked until a loop is replaced.
    pub replace_loop: i32,
    /// A wait after a deopt that is this long is spent in baseline code.
    pub worth_baseline: i32,
    /// From compiling code until the first look for it. `None` looks at once.
    pub link: Option<i32>,
    /// Between later looks for code that is compiled in the background.
    pub pending: i32,
    /// For each instruction of a regular expression: the matcher's work until it is compiled.
    pub regexp_instruction: usize,
}

impl Wait {
    const fn fixed(wait: i32) -> Wait {
        Wait { least: wait, for_each_instruction: 0, most: wait }
    }

    pub fn of(self, function: &FunctionInfo) -> i32 {
        let size = i32::try_from(function.code.instructions.len()).unwrap_or(i32::MAX);
        size.saturating_mul(self.for_each_instruction).clamp(self.least, self.most)
    }
}

impl Waits {
    pub fn new(options: &Options) -> Waits {
        let eager = Waits {
            baseline: None,
            speculate: Wait::fixed(if options.compile_second_call { 1 } else { 2 }),
            optimize: None,
            replace_loop: 12,
            worth_baseline: 16,
            link: None,
            pending: 200,
            regexp_instruction: 0,
        };
        if let Some(seed) = options.stress_tiering {
            let mut random = RandomSequence::seeded(seed);
            let [speculate, replace_loop] = [4, 20].map(|bound| 1 + random.below(bound) as i32);
            let worth_baseline = random.pick(&[4, 16, 64]);
            let link = random.pick(&[None, None, Some(0), Some(3), Some(12)]);
            let mut step = |bound| {
                (random.one_in(2) && !options.skip_tiers)
                    .then(|| Wait::fixed(random.below(bound) as i32))
            };
            let (baseline, optimize) = (step(3), step(24));
            let speculate = Wait::fixed(speculate);
            Waits { baseline, speculate, optimize, replace_loop, worth_baseline, link, ..eager }
        } else if options.eager {
            eager
        } else if !options.skip_tiers && back_end_of(Tier::Middle, options) == BackEnd::Direct {
            Waits {
                baseline: Some(Wait { least: 300, for_each_instruction: 2, most: 10_000 }),
                speculate: Wait { least: 1500, for_each_instruction: 8, most: 20_000 },
                // The optimizer runs on the program's own thread, and takes about as long as these steps.
                optimize: Some(Wait {
                    least: 100_000,
                    for_each_instruction: 1000,
                    most: 1_000_000,
                }),
                replace_loop: 1000,
                worth_baseline: 0,
                pending: 2000,
                regexp_instruction: 1000,
                ..eager
            }
        } else {
            // Cranelift takes about as long for the baseline and the middle tier as for the optimizing
            // one, so where it compiles them they are skipped too.
            Waits {
                speculate: Wait { least: 1500, for_each_instruction: 20, most: 60_000 },
                replace_loop: 3000,
                worth_baseline: 12_000,
                regexp_instruction: 20_000,
                ..eager
            }
        }
    }
}

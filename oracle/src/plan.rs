//! Which JIT configurations a program runs under.
//!
//! Each optimizing run costs more than all other runs together, so the standard plan packs its
//! stress into one. What it draws depends only on the program.

use std::collections::BTreeMap;
use std::fmt;
use std::num::NonZeroU32;

use birdstrike_engine::{DeoptPoint, RandomSequence, Tier};

use crate::text::extend_fingerprint;
use crate::{Configuration, Run};

/// How hard to look at each program.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, clap::ValueEnum)]
#[non_exhaustive]
pub enum Plan {
    /// The interpreter, the optimizing tier and boa
    Quick,
    /// Also the baseline tier, a stress configuration and QuickJS
    #[default]
    Standard,
    /// Also each kind of stress, and forced deopts across the sites that the program reaches
    Thorough,
}

impl fmt::Display for Plan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Plan::Quick => "quick",
            Plan::Standard => "standard",
            Plan::Thorough => "thorough",
        })
    }
}

/// From this many steps on, a program gets hot by itself, with richer feedback than `--eager` sees.
const HOT_STEPS: u64 = 100_000;
/// How many single forced deopts the thorough plan tries.
const SWEEP_POINTS: usize = 24;

impl Plan {
    /// The configurations for a program that took `steps` in the interpreter, plainest first.
    pub(crate) fn configurations(self, source: &str, steps: u64) -> Vec<Configuration> {
        let eager = || Configuration::eager(Tier::Optimizing);
        // Cranelift's quickest settings nearly halve this run. The stress configuration has the others.
        let mut all = vec![Configuration { no_cranelift_optimizer: true, ..eager() }];
        if self >= Plan::Standard {
            // The baseline tier goes first, since `--eager` runs its code too.
            all.insert(0, Configuration::eager(Tier::Baseline));
            all.push(draw_stress(source, steps));
            if steps >= HOT_STEPS || self == Plan::Thorough {
                all.push(Configuration::default());
            }
        }
        if self == Plan::Thorough {
            let stress_gc = collection_interval(steps, 200);
            all.extend([
                eager(),
                Configuration { turbo_verify: true, assert_types: true, ..eager() },
                Configuration { verify_frames: true, ..eager() },
                Configuration { no_cranelift_optimizer: true, disable: no_inlining(), ..eager() },
                Configuration { stress_gc, ..Configuration::eager(Tier::Baseline) },
                Configuration { stress_gc, ..eager() },
            ]);
            let intervals = [1, 2, 3, 5, 7].map(NonZeroU32::new);
            all.extend(intervals.map(|n| Configuration { deopt_every_n_times: n, ..eager() }));
        }
        all
    }

    /// One configuration for each of a sample of the points at which `runs` were forced to deopt.
    pub(crate) fn sweep(self, runs: &[Run]) -> Vec<Configuration> {
        if self != Plan::Thorough {
            return Vec::new();
        }
        // Late visits of a site run code that has learnt more, so keep each offset's last one.
        let mut last_step_at = BTreeMap::new();
        for &(step, offset) in runs.iter().flat_map(|run| &run.observation.activity.forced_points) {
            let last = last_step_at.entry(offset).or_insert(step);
            *last = step.max(*last);
        }
        let stride = last_step_at.len().div_ceil(SWEEP_POINTS).max(1);
        let sample = last_step_at.into_iter().step_by(stride);
        sample
            .map(|(offset, step)| Configuration {
                deopt_at: Some(DeoptPoint { step, offset }),
                ..Configuration::eager(Tier::Optimizing)
            })
            .collect()
    }
}

fn draw_stress(source: &str, steps: u64) -> Configuration {
    const DEOPT_INTERVALS: [u32; 12] = [1, 2, 3, 5, 7, 11, 13, 17, 23, 37, 61, 97];
    // Line ends, a hashbang and a finding's header do not change the draw.
    let lines = source.lines().map(str::trim);
    let code = lines.filter(|l| !l.is_empty() && !l.starts_with("//") && !l.starts_with("#!"));
    let hash = code.fold(0, extend_fingerprint);
    let mut weights = RandomSequence::default();
    // Multiply-shift hashing, with a new odd multiplier for each draw.
    let mut below = |bound: u64| {
        let multiplier = weights.draw().to_bits().wrapping_mul(0x9e37_79b9_7f4a_7c15) | 1;
        (hash.wrapping_mul(multiplier) >> 32) % bound
    };
    let interval = DEOPT_INTERVALS[below(DEOPT_INTERVALS.len() as u64) as usize];
    Configuration {
        deopt_every_n_times: NonZeroU32::new(interval).filter(|_| below(4) != 0),
        stress_gc: collection_interval(steps, 8 + below(24)).filter(|_| below(4) == 0),
        turbo_verify: true,
        assert_types: below(3) == 0,
        no_cranelift_optimizer: below(2) == 0,
        verify_frames: below(4) == 0,
        disable: if below(5) == 0 { no_inlining() } else { Vec::new() },
        ..Configuration::eager(Tier::Optimizing)
    }
}

/// The `--stress-gc` that gives about `collections` in `steps`, so that its cost stays bounded.
fn collection_interval(steps: u64, collections: u64) -> Option<NonZeroU32> {
    NonZeroU32::new(u32::try_from(steps / collections + 1).unwrap_or(u32::MAX))
}

fn no_inlining() -> Vec<String> {
    let mut phases = birdstrike_engine::rewrites().map(|rewrite| rewrite.phase);
    phases.find(|&phase| phase == "inlining").map(str::to_owned).into_iter().collect()
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn the_draw_ignores_how_a_file_was_saved() {
        let saved = "#!/bin/js\r\n// A remark.\r\nlet a;\r\nprint(a);";
        assert_eq!(draw_stress(saved, 500), draw_stress("let a;\nprint(a);\n", 500));
    }

    #[test]
    fn programs_draw_every_kind_of_stress() {
        let draws: Vec<_> = (0..300).map(|n| draw_stress(&format!("print({n})"), 500)).collect();
        let intervals: BTreeSet<_> = draws.iter().map(|draw| draw.deopt_every_n_times).collect();
        assert_eq!(intervals.len(), 13);
        for flag in ["--stress-gc", "--assert-types", "--no-cranelift-optimizer"] {
            let count = draws.iter().filter(|draw| draw.to_string().contains(flag)).count();
            assert!((40..200).contains(&count), "{flag} was drawn {count} times");
        }
    }
}

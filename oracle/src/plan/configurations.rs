//! Which JIT configurations a program runs under.
//!
//! Optimizing runs cost more than all other runs together, so the standard plan packs its
//! stress into one. What it draws depends only on the program.

use std::collections::BTreeSet;
use std::num::NonZeroU32;

use birdstrike_engine::{BackEnd, Phase, RandomSequence, Tier, rewrites};

use crate::settings::{Configuration, Plan};
use crate::text::extend_fingerprint;

/// From this many steps on, a program gets hot by itself, with richer feedback than `--eager` sees.
const HOT_STEPS: u64 = 100_000;
/// Up to this length, a program is cheap to compile again after each deopt, and may have been
/// written to need that.
const SHORT_LINES: usize = 60;
/// Short seeds read better in a finding.
const MAX_SEED: u32 = 1000;

impl Plan {
    /// The configurations for a program that took `steps` in the interpreter, plainest first.
    pub(crate) fn configurations(self, source: &str, steps: u64) -> Vec<Configuration> {
        let quick = Configuration::quickly_optimized;
        let mut random = sequence_for(source);
        let mut all = vec![quick().with_code_kept()];
        if self >= Plan::Standard {
            // The baseline tier goes first, since `--eager` runs its code too.
            all.insert(0, draw_baseline(&mut random, steps));
            if random.one_in(4)
                || code_lines(source).count() <= SHORT_LINES
                || self == Plan::Thorough
            {
                all.insert(1, quick());
            }
            // The jurors cache too, and make the same mistakes.
            all.push(Configuration { no_use_ic: true, ..Configuration::interpreter() });
            all.push(draw_stress(&mut random, steps));
            if steps >= HOT_STEPS || self == Plan::Thorough {
                all.push(Configuration::default());
                all.push(Configuration { skip_tiers: true, ..Configuration::default() });
            }
            let mut random = RandomSequence::seeded(!seed_for(source));
            all.push(draw_evaluation(&mut random));
            all.push(draw_middle(&mut random, steps));
        }
        if self == Plan::Thorough {
            let (stress_gc, eager) = (collection_interval(steps, 200), Configuration::eager);
            let stress_young_gc = collection_interval(steps, 2000);
            all.extend([
                Configuration { stress_gc, ..eager(Tier::Baseline) },
                eager(Tier::Middle),
                eager(Tier::Optimizing),
                Configuration { turbolev: true, ..eager(Tier::Optimizing) },
                eager(Tier::Baseline).through_cranelift(),
                eager(Tier::Middle).through_cranelift(),
                Configuration { stress_gc, turbo_verify: true, ..eager(Tier::Middle) },
                Configuration { verify_frames: true, ..eager(Tier::Middle) },
                Configuration { no_step_count: true, ..eager(Tier::Optimizing) },
                Configuration { turbo_verify: true, assert_types: true, ..quick() },
                Configuration { verify_frames: true, ..quick() },
                Configuration { disable: vec!["inlining".to_owned()], ..quick() },
                Configuration { stress_gc, ..quick() },
                Configuration { stress_young_gc, verify_heap: true, ..eager(Tier::Optimizing) },
            ]);
            for seed in [(); 2].map(|()| Some(random.below(MAX_SEED))) {
                all.extend([
                    Configuration { stress_feedback: seed, ..quick() },
                    Configuration { stress_shapes: seed, ..quick() },
                    Configuration { stress_tiering: seed, ..quick() },
                    Configuration { disable: draw_disabled(&mut random), ..quick() },
                ]);
            }
            let intervals = [1, 3, 7].map(NonZeroU32::new);
            all.extend(intervals.map(|n| Configuration { deopt_every_n_times: n, ..quick() }));
            all.extend(
                [Phase::FIRST, Phase::EscapeAnalysis, Phase::ForwardPass, Phase::LAST]
                    .map(Configuration::evaluated),
            );
        }
        all
    }

    /// The runs that optimize the functions of a program which does not make them hot: with the
    /// feedback of one call, and with none.
    pub(crate) fn for_cold_functions(self) -> Vec<Configuration> {
        let first_call =
            Configuration { always_compile: true, ..Configuration::quickly_optimized() };
        let first_call = Some(first_call).filter(|_| self >= Plan::Standard);
        [Configuration::at_second_call()].into_iter().chain(first_call).collect()
    }
}

impl Configuration {
    fn evaluated(phase: Phase) -> Configuration {
        let tier = if phase == Phase::ForwardPass { Tier::Middle } else { Tier::Optimizing };
        Configuration { evaluate_after: Some(phase), ..Configuration::eager(tier) }
    }

    /// With Cranelift's quickest settings.
    fn through_cranelift(self) -> Configuration {
        Configuration { back_end: Some(BackEnd::Cranelift), no_cranelift_optimizer: true, ..self }
    }

    pub(super) fn at_second_call() -> Configuration {
        // Code that has taken over a loop would serve the second call too, and only from there on.
        let quick = Configuration::quickly_optimized();
        Configuration { compile_second_call: true, no_use_osr: true, ..quick }.with_code_kept()
    }
}

/// Line ends, a hashbang and a finding's header do not change them.
fn code_lines(source: &str) -> impl Iterator<Item = &str> {
    let lines = source.lines().map(str::trim);
    lines.filter(|l| !l.is_empty() && !l.starts_with("//") && !l.starts_with("#!"))
}

pub(super) fn seed_for(source: &str) -> u64 {
    code_lines(source).fold(0, extend_fingerprint)
}

fn sequence_for(source: &str) -> RandomSequence {
    RandomSequence::seeded(seed_for(source))
}

fn draw_seed(random: &mut RandomSequence, one_in: u32) -> Option<u32> {
    random.one_in(one_in).then(|| random.below(MAX_SEED))
}

/// Stress on the runtime costs this run little, and keeps no code from being optimized here.
fn draw_baseline(random: &mut RandomSequence, steps: u64) -> Configuration {
    let flags = Configuration {
        back_end: random.one_in(16).then_some(BackEnd::Cranelift),
        stress_shapes: draw_seed(random, 4),
        stress_gc: collection_interval(steps, 24).filter(|_| random.one_in(4)),
        ..Configuration::eager(Tier::Baseline)
    };
    Configuration { stress_young_gc: draw_young_collections(random, steps), ..flags }
}

/// A young collection is cheap, and a missing barrier shows only if one comes between making a
/// cell and storing to it.
fn draw_young_collections(random: &mut RandomSequence, steps: u64) -> Option<NonZeroU32> {
    collection_interval(steps, random.pick(&[100, 1000])).filter(|_| random.one_in(3))
}

fn draw_stress(random: &mut RandomSequence, steps: u64) -> Configuration {
    let interval = NonZeroU32::new(random.pick(&[2, 3, 5, 7, 11, 13, 17, 23, 37, 61]));
    let collections = 8 + u64::from(random.below(24));
    let mut flags = Configuration {
        deopt_every_n_times: interval.filter(|_| !random.one_in(3)),
        stress_feedback: draw_seed(random, 4),
        stress_shapes: draw_seed(random, 8),
        stress_tiering: draw_seed(random, 3),
        stress_gc: collection_interval(steps, collections).filter(|_| random.one_in(4)),
        turbo_verify: random.one_in(4),
        assert_types: random.one_in(2),
        verify_frames: random.one_in(3),
        back_end: (!random.one_in(5)).then_some(BackEnd::Direct),
        disable: if random.one_in(6) { draw_disabled(random) } else { Vec::new() },
        ..Configuration::eager(Tier::Optimizing)
    };
    flags.stress_young_gc = draw_young_collections(random, steps);
    flags.no_step_count = !flags.options().counts_steps();
    if random.one_in(4) { flags } else { flags.with_code_kept() }
}

/// The forward pass, in the middle tier or in the optimizing one. Half of the draws have stress.
fn draw_middle(random: &mut RandomSequence, steps: u64) -> Configuration {
    let plain = Configuration::eager(Tier::Optimizing).with_code_kept();
    let flags = if random.one_in(2) { draw_stress(random, steps) } else { plain };
    // The forward pass infers no types that could be asserted.
    let flags = Configuration { assert_types: false, back_end: None, ..flags };
    match random.below(16) {
        0 => Configuration { max_tier: Tier::Middle, ..flags }.through_cranelift(),
        1 => Configuration { turbolev: true, ..flags },
        2 | 3 => Configuration { turbolev: true, back_end: Some(BackEnd::Direct), ..flags },
        _ => Configuration { max_tier: Tier::Middle, ..flags },
    }
}

/// Half of the draws are of a phase that leaves types to check.
fn draw_evaluation(random: &mut RandomSequence) -> Configuration {
    let typed = &Phase::ALL[Phase::Typer as usize..Phase::SimplifiedLowering as usize];
    let phases = if random.one_in(2) { typed } else { Phase::ALL };
    Configuration::evaluated(random.pick(phases)).with_code_kept()
}

/// A phase or two, and a few single rules. What they would have removed then reaches the others.
fn draw_disabled(random: &mut RandomSequence) -> Vec<String> {
    let rules = Vec::from_iter(rewrites());
    let phases = (0..1 + random.below(2)).map(|_| random.pick(&rules).phase);
    let mut names = BTreeSet::from_iter(phases.filter(|&phase| phase != "graph-building"));
    names.extend((0..3).map(|_| random.pick(&rules).name));
    names.into_iter().map(str::to_owned).collect()
}

/// The `--stress-gc` that gives about `collections` in `steps`, so that its cost stays bounded.
fn collection_interval(steps: u64, collections: u64) -> Option<NonZeroU32> {
    NonZeroU32::new(u32::try_from(steps / collections + 1).unwrap_or(u32::MAX))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_draw_ignores_how_a_file_was_saved() {
        let draw = |source| Plan::Thorough.configurations(source, 500);
        assert_eq!(
            draw("#!/bin/js\r\n// A remark.\r\nlet a;\r\nprint(a);"),
            draw("let a;\nprint(a);\n")
        );
    }

    #[test]
    fn programs_draw_every_kind_of_stress() {
        let draw = |n| draw_stress(&mut sequence_for(&format!("print({n})")), 500).to_string();
        let draws: Vec<_> = (0..400).map(draw).collect();
        let flags = "deopt-every-n-times stress-feedback stress-shapes stress-tiering stress-gc \
                     turbo-verify assert-types verify-frames back-end no-step-count disable keep-code";
        for flag in flags.split_whitespace() {
            let count = draws.iter().filter(|draw| draw.contains(flag)).count();
            assert!((25..350).contains(&count), "--{flag} was drawn {count} times");
        }
    }
}

//! Generates a program from libFuzzer's bytes, and compares the JIT tiers with the interpreter.

#![no_main]

use birdstrike_fuzz::{Program, mutate, settings, start};
use birdstrike_oracle::compare_tiers;

libfuzzer_sys::fuzz_target!(init: start(), |program: Program| {
    let settings = settings();
    program.test(&settings, |source| Some(compare_tiers(source, &settings)));
});

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    mutate(data, size, max_size, seed)
});

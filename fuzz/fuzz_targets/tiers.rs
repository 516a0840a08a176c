//! Generates a program from libFuzzer's bytes, and compares the JIT tiers with the interpreter.

#![no_main]

use birdstrike_fuzz::{Program, cross_programs, mutate_program, settings, start};
use birdstrike_generator::internal::helper_names;
use birdstrike_oracle::compare_tiers;

libfuzzer_sys::fuzz_target!(init: start(), |program: Program| {
    let mut settings = settings();
    settings.helpers = helper_names(&program.source);
    program.test(&settings, |source| Some(compare_tiers(source, &settings)));
});

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    mutate_program(data, size, max_size, seed)
});

libfuzzer_sys::fuzz_crossover!(|parent: &[u8], donor: &[u8], out: &mut [u8], seed: u32| {
    cross_programs(parent, donor, out, seed)
});

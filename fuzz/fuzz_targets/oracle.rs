//! Generates a program from libFuzzer's bytes, and compares the interpreter with boa and QuickJS.

#![no_main]

use birdstrike_fuzz::{
    Program, cross_programs, in_worker, mutate_program, settings, start_with_worker,
};
use birdstrike_oracle::internal::interpret;
use birdstrike_oracle::{Ending, Scope};

libfuzzer_sys::fuzz_target!(init: start_with_worker(), |program: Program| {
    let mut settings = settings();
    settings.scope = Scope::Jury;
    program.test(&settings, |source| {
        // Boa panics and overflows its stack on ordinary programs, which is no failure of ours.
        let judgement = in_worker(|worker| worker.judge(source, &settings));
        if matches!(judgement.reference().observation.ending, Ending::Finished | Ending::Uncaught { .. }) {
            // Only in this process does libFuzzer see its coverage.
            interpret(source, &settings);
        }
        Some(judgement)
    });
});

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    mutate_program(data, size, max_size, seed)
});

libfuzzer_sys::fuzz_crossover!(|parent: &[u8], donor: &[u8], out: &mut [u8], seed: u32| {
    cross_programs(parent, donor, out, seed)
});

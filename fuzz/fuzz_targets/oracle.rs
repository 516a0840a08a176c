//! Generates a program from libFuzzer's bytes, and compares the interpreter with boa and QuickJS.

#![no_main]

use birdstrike_engine::{Engine, Host, Options, Tier};
use birdstrike_fuzz::{Program, in_worker, mutate, settings, start_with_worker};
use birdstrike_oracle::internal::{MAX_SCRIPT_STACK, watch};
use birdstrike_oracle::{Ending, EngineKind, Scope};

libfuzzer_sys::fuzz_target!(init: start_with_worker(), |program: Program| {
    let mut settings = settings();
    settings.scope = Scope::Jury;
    program.test(&settings, |source| {
        // Boa panics and overflows its stack on ordinary programs, which is no failure of ours.
        let judgement = in_worker(|worker| worker.judge(source, &settings));
        if matches!(judgement.reference().observation.ending, Ending::Finished | Ending::Uncaught { .. }) {
            cover(source.to_owned(), settings.limits.max_steps);
        }
        Some(judgement)
    });
});

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    mutate(data, size, max_size, seed)
});

/// Interprets the program again in this process, where libFuzzer sees its coverage.
fn cover(source: String, max_steps: u64) {
    struct Silent;

    impl Host for Silent {
        fn print(&mut self, _: &str) {}
    }

    watch(EngineKind::Birdstrike, None, None, move || {
        let mut options = Options::default();
        options.max_tier = Tier::Interpreter;
        options.fixed_clock = true;
        options.max_steps = Some(max_steps);
        options.max_stack = MAX_SCRIPT_STACK;
        // The ending has been judged.
        let _ = Engine::new(options, Silent).run("program", &source);
    });
}

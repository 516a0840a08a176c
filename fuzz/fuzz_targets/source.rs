//! Takes libFuzzer's bytes as text. What parses runs in the interpreter and the optimizing tier.

#![no_main]

use std::time::Duration;

use birdstrike_fuzz::{Text, in_worker, mutate_text, settings, start_with_worker};
use birdstrike_oracle::{Ending, EngineKind, Limit, Plan, compare_tiers};

libfuzzer_sys::fuzz_target!(init: start_with_worker(), |text: Text| {
    let mut settings = settings();
    settings.plan = Plan::Quick;
    settings.warms_itself_up = false;
    settings.limits.max_steps = 10_000;
    settings.limits.timeout = Duration::from_millis(500);
    settings.limits.max_memory = 64 << 20;
    text.test(&settings, |source| {
        // A builtin can take any time within one step, and only a worker can be stopped there.
        let trial = in_worker(|worker| worker.run_once(EngineKind::Birdstrike, source, &settings));
        let is_bounded = !matches!(trial.ending, Ending::Limit(Limit::Time | Limit::Memory));
        is_bounded.then(|| compare_tiers(source, &settings))
    });
});

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    mutate_text(data, size, max_size, seed)
});

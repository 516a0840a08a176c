//! What libFuzzer hears of a run.

#![allow(unsafe_code)]

use std::sync::atomic::{AtomicU8, Ordering};

const COUNTERS: usize = 1 << 16;

/// libFuzzer clears its counters a word at a time.
#[repr(align(64))]
struct Counters([AtomicU8; COUNTERS]);

// SAFETY: libFuzzer treats this section as bytes, and touches it only between runs.
#[cfg_attr(target_os = "linux", unsafe(link_section = "__libfuzzer_extra_counters"))]
static EXTRA: Counters = Counters([const { AtomicU8::new(0) }; COUNTERS]);

/// Makes each of the engine's signals a feature, so that an input with a new one is kept.
pub(crate) fn count(signals: &[u32]) {
    for &signal in signals {
        EXTRA.0[signal as usize % COUNTERS].store(1, Ordering::Relaxed);
    }
}

/// What `coverage.ld` puts in place of libFuzzer's hooks. A Rust body would be instrumented itself.
// SAFETY: nothing else has this name, and in the C convention a callee may ignore its arguments.
#[unsafe(naked)]
#[unsafe(no_mangle)]
extern "C" fn birdstrike_ignore_trace() {
    std::arch::naked_asm!("ret")
}

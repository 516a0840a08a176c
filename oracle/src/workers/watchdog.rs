//! Bounds the CPU time and memory of a run from outside, since native loops poll nothing.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use cpu_time::ProcessTime;

use crate::engines::spawn;
use crate::{EngineKind, Limit};

const TICK: Duration = Duration::from_millis(10);
/// Room for an engine's stack, compiler and tables, which its heap limit does not count.
const SPARE_MEMORY: usize = 128 << 20;

pub enum Watched<T> {
    Ended(T),
    Panicked,
    /// The run is still going, and only the end of the process can stop it.
    Exceeded(Limit),
}

/// Calls `run` on a new thread with a big stack, and waits until it ends or passes a limit. It
/// measures the whole process, so nothing else should be running in it.
pub fn watch<T: Send + 'static>(
    engine: EngineKind,
    timeout: Option<Duration>,
    max_memory: Option<usize>,
    run: impl FnOnce() -> T + Send + 'static,
) -> Watched<T> {
    let (started, memory_before) = (ProcessTime::now(), resident_memory());
    // Our engine enforces the limit itself, and its collector needs room beyond the live heap.
    let factor = if engine == EngineKind::Birdstrike { 2 } else { 1 };
    let allowance = max_memory.map(|max| max.saturating_mul(factor).saturating_add(SPARE_MEMORY));
    let (running, ended) = mpsc::channel::<()>();
    let thread = spawn(engine, move || {
        let _hangs_up_when_dropped = running;
        run()
    });
    if timeout.is_some() || allowance.is_some() {
        while ended.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
            if timeout.is_some_and(|timeout| started.elapsed() > timeout) {
                return Watched::Exceeded(Limit::Time);
            }
            if allowance.is_some_and(|max| resident_memory().saturating_sub(memory_before) > max) {
                return Watched::Exceeded(Limit::Memory);
            }
        }
    }
    // Joining also waits for boa to free its thread's heap, so a crash there is still boa's.
    thread.join().map_or(Watched::Panicked, Watched::Ended)
}

pub(super) fn resident_memory() -> usize {
    memory_stats::memory_stats().map_or(0, |stats| stats.physical_mem)
}

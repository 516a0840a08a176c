//! Bounds the CPU time and memory of a run from outside, since native loops poll nothing.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::Duration;

use cpu_time::ProcessTime;

use crate::observation::Limit;
use crate::observe::spawn;
use crate::settings::EngineKind;

const TICK: Duration = Duration::from_millis(10);
/// Room for an engine's stack, compiler and tables, which its heap limit does not count.
const SPARE_MEMORY: usize = 128 << 20;

pub enum Watched<T> {
    Ended(T),
    Panicked,
    /// The system has no room for a thread.
    NotStarted(std::io::Error),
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
    Watchdog::new().watch_new_thread(engine, timeout, max_memory, run)
}

/// Watches one run after another.
pub(super) struct Watchdog {
    /// What the process held when it was last measured between runs.
    pub idle_memory: usize,
    runs: u64,
    /// Serves the engines that leave nothing behind. A new thread has to fault its memory in.
    kept_thread: Option<Sender<Box<dyn FnOnce() + Send>>>,
}

impl Watchdog {
    pub fn new() -> Watchdog {
        Watchdog { idle_memory: resident_memory(), runs: 0, kept_thread: None }
    }

    pub fn watch_new_thread<T: Send + 'static>(
        &mut self,
        engine: EngineKind,
        timeout: Option<Duration>,
        max_memory: Option<usize>,
        run: impl FnOnce() -> T + Send + 'static,
    ) -> Watched<T> {
        let (sender, result) = mpsc::channel();
        let thread = match spawn(engine, move || _ = sender.send(run())) {
            Ok(thread) => thread,
            Err(error) => return Watched::NotStarted(error),
        };
        match self.wait(engine, timeout, max_memory, &result) {
            Watched::Exceeded(limit) => Watched::Exceeded(limit),
            // Joining also waits for boa to free its thread's heap, so a crash there is still boa's.
            watched => thread.join().map_or(Watched::Panicked, |()| watched),
        }
    }

    pub fn watch_kept_thread<T: Send + 'static>(
        &mut self,
        engine: EngineKind,
        timeout: Option<Duration>,
        max_memory: Option<usize>,
        run: impl FnOnce() -> T + Send + 'static,
    ) -> Watched<T> {
        let thread = match &self.kept_thread {
            Some(thread) => thread,
            None => {
                let (thread, runs) = mpsc::channel::<Box<dyn FnOnce() + Send>>();
                match spawn(EngineKind::Birdstrike, move || runs.into_iter().for_each(|run| run()))
                {
                    Ok(_) => self.kept_thread.insert(thread),
                    Err(error) => return Watched::NotStarted(error),
                }
            }
        };
        let (sender, result) = mpsc::channel();
        thread.send(Box::new(move || _ = sender.send(run()))).expect("a panic ends the process");
        self.wait(engine, timeout, max_memory, &result)
    }

    fn wait<T>(
        &mut self,
        engine: EngineKind,
        timeout: Option<Duration>,
        max_memory: Option<usize>,
        result: &Receiver<T>,
    ) -> Watched<T> {
        /// Reading the size costs a tenth of a short run, which cannot add much to it.
        const RUNS_PER_READING: u64 = 16;
        // Our engine enforces the limit itself, and its collector needs room beyond the live heap.
        let factor = if engine == EngineKind::Birdstrike { 2 } else { 1 };
        let allowance =
            max_memory.map(|max| max.saturating_mul(factor).saturating_add(SPARE_MEMORY));
        let (started, mut is_long) = (ProcessTime::now(), false);
        let watched = loop {
            match result.recv_timeout(TICK) {
                Ok(result) => break Watched::Ended(result),
                Err(RecvTimeoutError::Disconnected) => break Watched::Panicked,
                Err(RecvTimeoutError::Timeout) => is_long = true,
            }
            if timeout.is_some_and(|timeout| started.elapsed() > timeout) {
                return Watched::Exceeded(Limit::Time);
            }
            if allowance.is_some_and(|max| resident_memory().saturating_sub(self.idle_memory) > max)
            {
                return Watched::Exceeded(Limit::Memory);
            }
        };
        self.runs += 1;
        if is_long || self.runs.is_multiple_of(RUNS_PER_READING) {
            self.idle_memory = resident_memory();
        }
        watched
    }
}

fn resident_memory() -> usize {
    memory_stats::memory_stats().map_or(0, |stats| stats.physical_mem)
}

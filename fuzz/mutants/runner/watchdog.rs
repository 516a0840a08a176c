//! Ends the process when a request takes too much time or memory.

use std::sync::Mutex;
use std::time::{Duration, Instant};
use std::{process, thread};

use cpu_time::ProcessTime;
use rustix::process::{Resource, Rlimit, setrlimit};

use crate::protocol::EXIT_AT_LIMIT;

const MAX_RESIDENT: usize = 1 << 30;
/// For an allocation that is faster than the watchdog. It includes stacks and reserves.
const MAX_ADDRESS_SPACE: u64 = 8 << 30;
/// A process that sleeps uses no CPU time, and one on a busy machine gets little.
const WALL_TIME_FACTOR: u32 = 30;

/// The CPU time and the moment by which the current request has to be done.
static DEADLINE: Mutex<Option<(Duration, Instant)>> = Mutex::new(None);

pub fn cpu_time() -> Duration {
    ProcessTime::now().as_duration()
}

pub fn start() {
    for (resource, limit) in [(Resource::Core, 0), (Resource::As, MAX_ADDRESS_SPACE)] {
        // This fails only where the limit is lower already.
        _ = setrlimit(resource, Rlimit { current: Some(limit), maximum: Some(limit) });
    }
    thread::spawn(|| {
        loop {
            thread::sleep(Duration::from_millis(50));
            let deadline = *DEADLINE.lock().unwrap();
            let is_late =
                deadline.is_some_and(|(cpu, wall)| cpu_time() > cpu || Instant::now() > wall);
            let resident = memory_stats::memory_stats().map_or(0, |it| it.physical_mem);
            if is_late || resident > MAX_RESIDENT {
                process::exit(EXIT_AT_LIMIT);
            }
        }
    });
}

pub fn within<T>(time: Duration, work: impl FnOnce() -> T) -> T {
    *DEADLINE.lock().unwrap() = Some((cpu_time() + time, Instant::now() + time * WALL_TIME_FACTOR));
    let result = work();
    *DEADLINE.lock().unwrap() = None;
    result
}

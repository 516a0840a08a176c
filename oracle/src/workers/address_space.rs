//! `ulimit -v` and `ulimit -d`, under which an engine would die through no fault of its own.

use crate::observe::THREAD_STACK;
use crate::settings::Limits;

/// For the program's own code, its allocator's reserve and its smaller threads.
const BASE: u64 = 512 << 20;

/// Fails if a worker would inherit too little room for a run under `limits`.
#[cfg(unix)]
pub(super) fn check(limits: Limits) -> Result<(), String> {
    use rustix::process::{Resource, getrlimit};

    // One kept thread and one of boa's, and a heap with room for its collector.
    let heap = (limits.max_memory as u64).saturating_mul(2);
    let needed = heap.saturating_add(BASE + 2 * THREAD_STACK as u64);
    for (resource, flag) in [(Resource::As, "-v"), (Resource::Data, "-d")] {
        if let Some(allowed) = getrlimit(resource).current.filter(|&allowed| allowed < needed) {
            return Err(format!(
                "`ulimit {flag}` allows {} KiB, and a worker needs {} KiB; raise it, or lower --max-memory",
                allowed >> 10,
                needed >> 10,
            ));
        }
    }
    Ok(())
}

#[cfg(not(unix))]
pub(super) fn check(_: Limits) -> Result<(), String> {
    Ok(())
}

//! Worker processes, which keep an engine's crashes and hangs away from the caller.
//!
//! A worker reads one request a line on its standard input and answers one reply a line, both as
//! JSON. A request is one run in one engine, so the parent always knows which engine was running
//! when a worker died. Both sides are the same build, so the protocol has no version.

mod pool;
mod process;
mod serve;
mod watchdog;
mod worker;

use serde::{Deserialize, Serialize};

use crate::Observation;
pub use pool::Pool;
pub(crate) use process::Process;
pub use process::WorkerCommand;
pub use serve::serve;
pub use watchdog::{Watched, watch};
pub use worker::{Worker, WorkerError};

/// A worker's first line. A process that dies before it is broken, and no engine is to blame.
const GREETING: &str = "birdstrike worker";
/// Starts the line on standard error that reports a panic, as `PANIC_MARK site: message`.
const PANIC_MARK: &str = "panicked at ";

#[derive(Serialize, Deserialize)]
struct Reply {
    observation: Observation,
    /// The worker takes no more requests, since it holds a stuck thread or too much memory.
    retiring: bool,
}

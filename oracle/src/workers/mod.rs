//! Worker processes, which keep an engine's crashes and hangs away from the caller.
//!
//! A worker reads one request a line on its standard input and answers one reply a line, both as
//! JSON. A request is one run in one engine, so the parent always knows which engine was running
//! when a worker died. Both sides are the same build, so the protocol has no version.

mod address_space;
mod command;
mod pool;
mod serve;
mod watchdog;
mod worker;

use serde::{Deserialize, Serialize};

use crate::observation::Observation;
pub use command::WorkerCommand;
pub use pool::Pool;
pub use serve::serve;
pub use watchdog::{Watched, watch};
pub use worker::{Worker, WorkerError};

/// A worker's first line. A process that dies before it is broken, and no engine is to blame.
const GREETING: &str = "birdstrike worker";
/// Starts the line on standard error that reports a panic, as `PANIC_MARK site: message`.
const PANIC_MARK: &str = "panicked at ";

#[derive(Serialize, Deserialize)]
struct Reply {
    /// The error says what is wrong with the machine or the profile, and not with the program.
    observation: Result<Observation, String>,
    /// The worker takes no more requests, since it holds a stuck thread or too much memory.
    retiring: bool,
}

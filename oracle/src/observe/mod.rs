//! Runs one program in one embedded engine, under one configuration.

pub(crate) mod birdstrike;
#[cfg(feature = "jury")]
pub mod boa;
pub(crate) mod host;
#[cfg(feature = "jury")]
mod juror;
#[cfg(feature = "jury")]
pub mod quickjs;
mod request;
pub(crate) mod transcript;

use std::io;
use std::thread::{self, JoinHandle};

use crate::settings::EngineKind;
#[cfg(feature = "jury")]
pub use juror::{Access, Session};
#[cfg(feature = "jury")]
pub(crate) use juror::{observe, unsettled_module};
pub use request::Script;
pub(crate) use request::{Manner, Recording, Request};

/// The stack that scripts may use in Birdstrike's engine: enough for some 10,000 calls in any tier.
pub const MAX_SCRIPT_STACK: usize = 24 << 20;
/// Far more than that, since boa does not check its native stack. Unused pages cost nothing.
pub(crate) const THREAD_STACK: usize = 256 << 20;

/// Starts a thread with enough stack for `engine`, and names it after the engine.
pub(crate) fn spawn<T: Send + 'static>(
    engine: EngineKind,
    run: impl FnOnce() -> T + Send + 'static,
) -> io::Result<JoinHandle<T>> {
    thread::Builder::new().name(engine.to_string()).stack_size(THREAD_STACK).spawn(run)
}

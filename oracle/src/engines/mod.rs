//! The embedded engines, behind one way of asking for a run.

pub(crate) mod birdstrike;
#[cfg(feature = "jury")]
pub mod boa;
#[cfg(feature = "jury")]
mod juror;
#[cfg(feature = "jury")]
pub mod quickjs;
#[cfg(feature = "jury")]
mod quickjs_repairs;
pub(crate) mod transcript;

use std::thread::{self, JoinHandle};

use serde::{Deserialize, Serialize};

use crate::{Configuration, EngineKind, Limits, Settings};
#[cfg(feature = "jury")]
pub(crate) use juror::observe;
#[cfg(feature = "jury")]
pub use juror::{Script, Session};

/// The stack that scripts may use in Birdstrike's engine: enough for some 10,000 calls in any tier.
pub const MAX_SCRIPT_STACK: usize = 24 << 20;
/// Far more than that, since boa does not check its native stack. Unused pages cost nothing.
const THREAD_STACK: usize = 256 << 20;

/// One run of one program.
#[derive(Serialize, Deserialize)]
pub(crate) struct Request {
    pub engine: EngineKind,
    pub configuration: Configuration,
    pub fault: Option<String>,
    pub limits: Limits,
    pub source: String,
    pub recording: Recording,
}

/// What a run keeps of its optimized compilations.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) enum Recording {
    Nothing,
    Rewrites,
    /// Also the IR of the compilation with this index.
    Listings(usize),
}

impl Request {
    pub fn new(
        engine: EngineKind,
        configuration: Option<&Configuration>,
        settings: &Settings,
        source: &str,
    ) -> Request {
        Request {
            engine,
            configuration: configuration.cloned().unwrap_or_default(),
            fault: settings.fault.map(|fault| fault.name().to_owned()),
            limits: settings.limits,
            source: source.to_owned(),
            recording: Recording::Nothing,
        }
    }
}

/// Starts a thread with enough stack for `engine`, and names it after the engine.
pub(crate) fn spawn<T: Send + 'static>(
    engine: EngineKind,
    run: impl FnOnce() -> T + Send + 'static,
) -> JoinHandle<T> {
    let builder = thread::Builder::new().name(engine.to_string()).stack_size(THREAD_STACK);
    builder.spawn(run).expect("the system has room for one more thread")
}

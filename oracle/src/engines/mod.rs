//! The embedded engines, behind one way of asking for a run.

pub(crate) mod birdstrike;
#[cfg(feature = "jury")]
pub mod boa;
#[cfg(feature = "jury")]
mod boa_modules;
#[cfg(feature = "jury")]
mod juror;
#[cfg(feature = "jury")]
pub mod quickjs;
#[cfg(feature = "jury")]
mod quickjs_repairs;
pub(crate) mod transcript;

use std::borrow::Cow;
use std::thread::{self, JoinHandle};

use birdstrike_engine::{Engine, Error};
use serde::{Deserialize, Serialize};

use crate::{Configuration, EngineKind, Limits, Run, Settings};
#[cfg(feature = "jury")]
pub use juror::Session;
#[cfg(feature = "jury")]
pub(crate) use juror::observe;

/// The stack that scripts may use in Birdstrike's engine: enough for some 10,000 calls in any tier.
pub const MAX_SCRIPT_STACK: usize = 24 << 20;
/// Far more than that, since boa does not check its native stack. Unused pages cost nothing.
const THREAD_STACK: usize = 256 << 20;

/// A source text to run.
pub struct Script {
    /// For a module, its path.
    pub name: String,
    pub text: String,
    pub is_module: bool,
}

impl Script {
    pub fn run_in(&self, engine: &mut Engine) -> Result<(), Error> {
        let run = if self.is_module { Engine::run_module } else { Engine::run };
        run(engine, &self.name, &self.text)
    }
}

/// One run of one program.
#[derive(Serialize, Deserialize)]
pub(crate) struct Request {
    pub engine: EngineKind,
    pub configuration: Configuration,
    pub fault: Option<String>,
    pub limits: Limits,
    pub prelude: Option<String>,
    pub source: String,
    /// The path of the program, if it is a module.
    pub module: Option<String>,
    /// For an outside engine: where its profile is from, and the index of a set of flags.
    pub shell: Option<(String, usize)>,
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
            prelude: settings.prelude.as_ref().map(|prelude| prelude.text().to_owned()),
            source: source.to_owned(),
            module: settings.module.as_ref().map(|path| path.to_string_lossy().into()),
            shell: None,
            recording: Recording::Nothing,
        }
    }

    /// The prelude and the program, with each text changed by `adapt`.
    pub fn scripts(&self, adapt: fn(&str) -> Cow<'_, str>) -> Vec<Script> {
        let script = |name: &str, text, is_module| Script {
            name: name.into(),
            text: adapt(text).into(),
            is_module,
        };
        let prelude = self.prelude.as_deref().map(|text| script("prelude", text, false));
        let name = self.module.as_deref().unwrap_or("program");
        prelude.into_iter().chain([script(name, &self.source, self.module.is_some())]).collect()
    }

    /// The run that `earlier` was, of another program.
    pub fn like(earlier: &Run, settings: &Settings, source: &str) -> Request {
        let request =
            Request::new(earlier.engine, earlier.configuration.as_ref(), settings, source);
        Request {
            shell: earlier.shell.as_ref().map(|shell| (settings.subject.to_string(), shell.0)),
            ..request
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

//! A JavaScript engine with an interpreter, a baseline JIT and a speculative optimizer.

#![forbid(unsafe_code)]

mod error;

pub use birdstrike_base::events::Events;
pub use birdstrike_base::faults::Fault;
pub use birdstrike_base::options::{DeoptPoint, FIXED_TIME, Options, Tier};
pub use birdstrike_base::random::RandomSequence;
pub use birdstrike_base::touch::{Touch, TouchKind};
pub use error::{Error, Limit, Location};

/// Where an engine's output goes.
pub trait Host {
    /// Receives the text of one call of `print` or `console.log`, without a line end.
    fn print(&mut self, text: &str);

    /// Receives the output of the trace options, without a final line end.
    fn trace(&mut self, text: &str) {
        eprintln!("{text}");
    }
}

/// One global scope with its heap and compiled code. Dropping it frees all of them.
pub struct Engine {
    events: Events,
}

impl Engine {
    pub fn new(_options: Options, _host: impl Host + 'static) -> Engine {
        Engine { events: Events::default() }
    }

    /// Runs `source` as a script. `name` stands for it in errors and traces.
    pub fn run(&mut self, name: &str, _source: &str) -> Result<(), Error> {
        let location = Location { script: name.to_owned(), line: 1, column: 1 };
        Err(Error::Unsupported { feature: "running scripts".to_owned(), location })
    }

    pub fn events(&self) -> Events {
        self.events.clone()
    }

    /// The first touch of each kind of open behaviour, in the order in which they happened.
    pub fn touches(&self) -> &[Touch] {
        &[]
    }

    /// Each global that scripts declared or added, with a hash of all that it reaches.
    ///
    /// This runs no script code, and sees identity and cycles. Equal programs give equal digests
    /// in every tier of one version of the engine.
    pub fn digest_globals(&mut self) -> Vec<(String, u64)> {
        Vec::new()
    }
}

/// A named, optional rewrite of the optimizer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Rewrite {
    pub phase: &'static str,
    pub name: &'static str,
}

/// Every rewrite. [`Options::disabled`] takes their names and their phases.
pub fn rewrites() -> impl Iterator<Item = Rewrite> {
    std::iter::empty()
}

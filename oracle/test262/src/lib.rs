//! Runs test262, Ecma's conformance suite, in Birdstrike's engine.
//!
//! This crate is internal to Birdstrike and has no stable API. Use `birdstrike test262`.

#![forbid(unsafe_code)]

mod case;
mod known;
mod workers;

use std::collections::BTreeMap;

pub use case::run;
pub use known::KnownFailures;
pub use workers::{run_all, serve};

/// Why a test failed, in one line.
pub type Failure = String;

/// By each test's path below `test`.
pub type Results<'a> = BTreeMap<&'a str, Result<(), Failure>>;

/// Whether the file at this path below `test` is a test, and not one that tests import.
pub fn is_test(name: &str) -> bool {
    name.ends_with(".js") && !name.contains("_FIXTURE")
}

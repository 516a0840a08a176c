//! Fuzzing campaigns: generates programs, has them judged, and reduces and keeps the findings in a folder.
//!
//! This crate is internal to Birdstrike and has no stable API. Use the `birdstrike` command.

#![forbid(unsafe_code)]

mod allowance;
mod campaign;
mod corpus;
mod crew;
mod error;
mod examination;
mod finding;
mod findings;
mod folder;
mod given;
mod history;
mod known;
mod merge;
mod program;
mod progress;
pub mod reduction;
mod statistics;
mod storage;
mod stream;
mod tally;
mod triage;

pub use campaign::{Campaign, Observer, Summary, Technique};
pub use error::Error;
pub use finding::Finding;
pub use folder::{Stored, Target};
pub use history::{History, Sample};
pub use known::Known;
pub use merge::merge;
pub use program::Origin;
pub use statistics::Statistics;
pub use stream::{Shard, Stream};

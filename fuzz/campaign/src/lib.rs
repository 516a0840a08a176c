//! Fuzzing campaigns: generates programs, has them judged, and reduces and keeps the findings in a folder.
//!
//! This crate is internal to Birdstrike and has no stable API. Use the `birdstrike` command.

#![forbid(unsafe_code)]

mod campaign;
mod corpus;
mod error;
mod findings;
mod folder;
mod given;
mod program;
pub mod reduction;
mod statistics;
mod storage;
mod stream;
mod triage;

pub use campaign::{Campaign, Observer, Summary, Technique};
pub use error::Error;
pub use findings::Finding;
pub use program::Origin;
pub use statistics::Statistics;
pub use stream::{Shard, Stream};

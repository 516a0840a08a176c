//! Fuzzing campaigns: generates programs, has them judged, and keeps the findings in a folder.
//!
//! This crate is internal to Birdstrike and has no stable API. Use the `birdstrike` command.

#![forbid(unsafe_code)]

mod campaign;
mod error;
mod findings;
mod folder;
mod statistics;
mod storage;
mod stream;

pub use campaign::{Campaign, Observer, Summary};
pub use error::Error;
pub use findings::Finding;
pub use statistics::Statistics;
pub use stream::{Shard, Stream};

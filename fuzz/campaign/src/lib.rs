//! Fuzzing campaigns: generates programs, has them judged, and reduces and keeps the findings in a folder.
//!
//! This crate is internal to Birdstrike and has no stable API. Use the `birdstrike` command.

#![forbid(unsafe_code)]

mod allowance;
pub mod atomic;
pub mod bisection;
mod campaign;
mod cause;
mod corpus;
mod damage;
mod duplicate;
mod error;
mod examination;
mod excerpts;
mod finding;
mod findings;
mod focus;
mod folder;
mod given;
mod history;
mod known;
mod known_files;
mod lacks;
pub mod layout;
mod lock;
mod merge;
mod operations;
mod parents;
mod pending;
mod program;
mod progress;
mod record;
mod recovery;
pub mod reduction;
mod run;
mod run_on;
mod salvage;
mod scheduler;
pub mod scoring;
mod seeds;
mod signature;
mod snapshot;
mod spot_checks;
mod statistics;
mod storage;
mod stream;
mod tally;
mod triage;
pub mod walk;

pub use campaign::{Campaign, Observer, Technique};
pub use damage::Damage;
pub use error::Error;
pub use finding::Finding;
pub use focus::Focus;
pub use folder::{Stored, Target};
pub use history::{History, Sample};
pub use known::{Known, KnownFiles};
pub use lacks::lacks_of;
pub use merge::merge;
pub use program::Origin;
pub use run::Summary;
pub use seeds::{Example, Flaw, Seeds, UnusableSeeds};
pub use statistics::Statistics;
pub use stream::{Shard, Stream};
pub use triage::standalone_of;

//! What all tiers of the engine agree on: options, planted faults, events, value tags, heap
//! offsets and number operations.
//!
//! This crate is internal to Birdstrike and has no stable API. Use `birdstrike-engine`.

#![forbid(unsafe_code)]

pub mod builtin;
pub mod events;
pub mod faults;
pub mod feedback;
pub mod host;
pub mod layout;
pub mod number;
pub mod options;
pub mod phase;
pub mod random;
pub mod root;
pub mod specifier;
pub mod tags;
pub mod touch;

//! JavaScript source to register bytecode with feedback slots.
//!
//! This crate is internal to Birdstrike and has no stable API. Use `birdstrike-engine`.

#![forbid(unsafe_code)]

mod function;
mod instruction;

pub use function::*;
pub use instruction::*;

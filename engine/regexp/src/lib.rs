//! JavaScript's regular expressions: a parser, a compiler and a backtracking matcher.
//!
//! The matcher reads Latin-1 and UTF-16 in place, and reports its work as it goes, so that a
//! pattern which backtracks without end obeys the engine's step budget and memory cap.
//!
//! This crate is internal to Birdstrike and has no stable API. Use `birdstrike-engine`.

#![forbid(unsafe_code)]

mod compile;
mod filter;
mod flags;
mod landmark;
mod listing;
mod matcher;
mod parse;
mod prefix;
pub mod program;
mod set;
mod text;
mod tree;
mod unicode;

pub use filter::Filter;
pub use flags::{FLAGS, Flags};
pub use matcher::{Compiled, Matcher, Monitor, UNSET, WORK_BETWEEN_REPORTS};
pub use program::Program;
pub use set::CharSet;
pub use text::{LINE_TERMINATORS, Unit, Units, find_units, join_surrogates};
pub use tree::{Assertion, GroupName};

/// How deeply groups and classes may nest.
pub const MAX_NESTING: usize = 1000;
/// The most code units in a pattern's source.
pub const MAX_SOURCE_LENGTH: usize = 1 << 22;
/// A few characters of source can stand for much: the ranges of a class, the groups that have one
/// name, or a term that the compiler looks at again for each group around it. This bounds the sum.
const MAX_WEIGHT: usize = 1 << 24;

/// Why a source gives no program.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    Syntax(&'static str),
    /// The pattern may be valid, but passes a limit.
    TooLarge(&'static str),
}

pub fn compile(source: &[u16], flags: Flags) -> Result<Program, Refusal> {
    with_tree(source, flags, |tree| compile::compile(tree, flags))
}

/// Refuses what [`compile`] would, for less.
pub fn check(source: &[u16], flags: Flags) -> Result<(), Refusal> {
    with_tree(source, flags, drop)
}

fn with_tree<T>(
    source: &[u16],
    flags: Flags,
    then: impl FnOnce(tree::Tree) -> T,
) -> Result<T, Refusal> {
    const STACK_PER_LEVEL: usize = 4 << 10;
    if source.len() > MAX_SOURCE_LENGTH {
        return Err(Refusal::TooLarge("The pattern is too long"));
    }
    let openers = source.iter().filter(|&&unit| unit == b'('.into() || unit == b'['.into());
    let stack = (openers.count().min(MAX_NESTING) + 8) * STACK_PER_LEVEL;
    stacker::maybe_grow(stack, stack, || parse::parse(source, flags).map(then))
}

//! Internal to Birdstrike: what the generator, the mutator, the reducer and the oracle know of
//! syntax.
//!
//! A program that exists as text is parsed into a [`tree::Tree`], which has its scopes, and is
//! changed by [`change`] or [`edits`], which keep the rest of the text as it is. A new program is
//! built from the nodes of [`ast`], and becomes text only in [`print`].

pub mod ast;
pub mod change;
pub mod edits;
pub mod equivalents;
pub mod print;
pub mod sites;
pub mod tree;

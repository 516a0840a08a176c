//! The engine, tested through its public API.

mod back_ends;
mod baseline;
mod bigints;
mod climbing;
mod evaluator;
mod fast_paths;
mod first_use;
mod heap;
mod jobs;
mod language;
mod lazy_bytecode;
mod library;
mod limits;
mod maps;
mod natives;
mod regexps;
mod stress;
mod support;
mod tiers;
mod traces;
mod waits;

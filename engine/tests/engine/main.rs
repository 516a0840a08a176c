//! The engine, tested through its public API.

mod back_ends;
mod baseline;
mod climbing;
mod evaluator;
mod fast_paths;
mod first_use;
mod jobs;
mod language;
mod library;
mod limits;
mod natives;
mod stress;
mod support;
mod tiers;
mod traces;
mod waits;

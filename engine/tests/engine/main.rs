//! The engine, tested through its public API.

mod baseline;
mod language;
mod library;
mod natives;
mod stress;
mod support;
mod tiers;
mod traces;

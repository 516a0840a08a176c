//! The engine, tested through its public API.

mod baseline;
mod library;
mod natives;
mod support;
mod tiers;
mod traces;

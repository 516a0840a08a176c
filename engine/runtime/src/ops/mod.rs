//! The language's operations. Each has its one slow path here, which every tier calls.

mod access;
mod convert;
mod for_in;
mod operators;
mod runtime_functions;

pub use convert::Hint;

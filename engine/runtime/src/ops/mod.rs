//! The language's operations. Each has its one slow path here, which every tier calls.

mod access;
mod bindings;
mod classes;
mod convert;
mod for_in;
mod operators;
mod runtime_functions;
mod spread;

pub use classes::FieldCache;
pub use convert::Hint;
pub(crate) use for_in::Enumeration;
pub use spread::SpreadFeedback;

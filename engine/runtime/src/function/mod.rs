//! Functions: closures over bytecode, native ones, and calls to either.

mod baseline;
mod bound;
mod call;
mod closure;
mod constants;
pub mod fast_paths;
mod info;
mod loops;
mod native;

pub use baseline::BaselineEntry;
pub use call::Entry;
pub(crate) use closure::context_at;
pub use info::{FunctionInfo, TierState};
pub use loops::LIBRARY_SCRIPT;
pub use native::{Call, Inputs, NativeFunction, NativeSpec};

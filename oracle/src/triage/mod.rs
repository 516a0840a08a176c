//! What is done with a program once it has failed: telling whether a variant fails in the same
//! way, dropping the options that it does not need, and finding the phase at fault.

mod blame;
mod failure;
mod options;

pub use blame::{Blame, Confidence, WrongRewrite};
pub use failure::Failure;

//! What is done with a program once its runs differ: looking behind its touches, telling the
//! jurors' faults from ours, telling whether a variant fails in the same way, dropping the options
//! that it does not need, finding the phase at fault, and writing a file for an outside engine's authors.

#[cfg(feature = "jury")]
mod blame;
mod cause;
#[cfg(feature = "jury")]
pub(crate) mod dissent;
#[cfg(feature = "jury")]
mod failure;
#[cfg(feature = "jury")]
mod options;
#[cfg(feature = "jury")]
mod standalone;
pub(crate) mod touches;

#[cfg(feature = "jury")]
pub use blame::{Blame, Confidence, WrongRewrite};
#[cfg(feature = "jury")]
pub use failure::Failure;
#[cfg(feature = "jury")]
pub use standalone::{Commands, Standalone};

//! Another engine as the subject, by way of its unpatched shell.
//!
//! A [`Profile`] says how to start the shell. A worker process puts a harness into the program's text
//! (`script`), and runs the shell as its own child (`shell`), so that it ends when the worker does.

mod profile;
#[cfg(feature = "jury")]
mod script;
#[cfg(feature = "jury")]
pub(crate) mod shell;
#[cfg(feature = "jury")]
mod tryout;

pub use profile::{Profile, ProfileError};

/// Starts each line that the harness writes. Other output is the shell's own.
#[cfg(feature = "jury")]
const MARK: &str = "#birdstrike ";
/// Stands for a profile's `is_optimized`, which may not be JavaScript that we can parse.
#[cfg(feature = "jury")]
const IS_OPTIMIZED: &str = "$birdstrike.isOptimized";
/// The class of an uncaught error in a shell that only tells us that there was one.
pub(crate) const UNKNOWN_CLASS: &str = "exception";

//! Another engine as the subject or a juror, by way of its unpatched shell.
//!
//! A [`Profile`](crate::settings::Profile) says how to start the shell. A worker process puts a
//! harness into the program's text (`script`), and runs the shell as its own child (`shell`), so
//! that it ends when the worker does.

mod script;
mod shell;

pub(crate) use shell::Shells;

/// Starts each line that the harness writes. Other output is the shell's own.
const MARK: &str = "#birdstrike ";
/// Stands for a profile's `is_optimized`, which may not be JavaScript that we can parse.
const IS_OPTIMIZED: &str = "$birdstrike.isOptimized";

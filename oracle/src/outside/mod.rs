//! Another engine as the subject or a juror, by way of its unpatched shell.
//!
//! A [`Profile`](crate::settings::Profile) says how to start the shell, and `probing` finds one. A
//! worker process puts a harness into the program's text (`script`, `steering`), and runs the shell
//! as its own child (`shells`), so that it ends when the worker does. The harness's lines tell what
//! the program did (`progress`), and the shell's own tell why it died (`crash`).

mod bare;
mod coverage;
mod crash;
mod globals;
pub(crate) mod probing;
mod progress;
mod reprl;
mod script;
mod server;
mod shells;
pub(crate) mod steering;

pub(crate) use bare::command_line;
pub(crate) use script::{as_global_script, without_hashbang};
pub(crate) use shells::Shells;

/// Starts each line that the harness writes. Other output is the shell's own.
const MARK: &str = "#birdstrike ";

//! Runs the `birdstrike` binary as users do.

mod campaigns;
mod check;
mod corpus;
mod harness;
#[cfg(target_os = "linux")]
mod processes;
mod run;
mod usage;

//! Runs the `birdstrike` binary as users do.

mod blame;
mod campaigns;
mod check;
mod corpus;
mod dump;
mod faults;
mod harness;
#[cfg(target_os = "linux")]
mod modules;
mod processes;
mod profiles;
mod reduce;
mod run;
mod usage;
mod witnesses;

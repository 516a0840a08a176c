//! Runs the `birdstrike` binary as users do.

mod blame;
mod browser;
mod campaigns;
mod check;
mod corpus;
mod dump;
mod faults;
mod harness;
mod inputs;
mod known;
mod merge;
#[cfg(target_os = "linux")]
mod modules;
mod processes;
mod profiles;
mod reduce;
mod report;
mod results;
mod run;
mod usage;
mod witnesses;

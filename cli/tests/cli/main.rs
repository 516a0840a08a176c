//! Runs the `birdstrike` binary as users do.

mod blame;
mod browser;
mod campaigns;
mod check;
mod corpus;
mod dump;
mod faults;
mod formats;
mod harness;
mod inputs;
mod known;
mod merge;
mod modules;
#[cfg(target_os = "linux")]
mod processes;
mod profiles;
mod reduce;
mod report;
mod results;
mod run;
#[cfg(unix)]
mod slurm;
mod usage;
mod witnesses;

//! Runs the `birdstrike` binary as users do.

mod agreement;
mod blame;
mod browser;
mod campaigns;
mod check;
mod damage;
mod dump;
mod faults;
mod focus;
mod formats;
#[cfg(target_os = "linux")]
mod fuzzilli;
mod grouping;
mod harness;
mod imports;
mod inputs;
mod jury;
mod known;
#[cfg(unix)]
mod links;
mod merge;
mod modules;
#[cfg(unix)]
mod outputs;
#[cfg(target_os = "linux")]
mod processes;
mod profiles;
mod reduce;
mod report;
mod reproducers;
mod results;
mod run;
mod seeds;
#[cfg(target_os = "linux")]
#[cfg(unix)]
mod shells;
mod signals;
#[cfg(unix)]
mod slurm;
mod strangers;
mod tour;
mod usage;
mod verify_rules;
mod witnesses;

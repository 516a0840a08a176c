//! `birdstrike report`

mod coverage;
mod findings;
mod page;
mod plot;

use std::fs;
use std::path::PathBuf;

use birdstrike_campaign::Stored;

use super::fuzz::summary;
use crate::exit::{Exit, Outcome};
use crate::output;
use crate::results::{Case, ResultFlags, Results, cannot_write};

#[derive(clap::Args)]
#[command(after_help = "\
The page is DIR/report.html, and needs no other file. The campaign may be running.

Examples:
  birdstrike report birdstrike-out
  birdstrike report nightly --summary \"$GITHUB_STEP_SUMMARY\"")]
pub struct Arguments {
    /// A campaign's folder
    #[arg(value_name = "DIR", default_value = "birdstrike-out")]
    folder: PathBuf,
    #[command(flatten)]
    results: ResultFlags,
}

pub fn execute(Arguments { folder, results }: Arguments) -> Outcome {
    let mut campaign = Stored::read(&folder)?;
    campaign.findings.sort_by_key(|it| (it.fixed, it.known, it.verdict, u64::MAX - it.count));
    campaign.oracle_faults.sort_by_key(|it| u64::MAX - it.count);
    let files = results.open()?;
    let path = folder.join("report.html");
    fs::write(&path, page::render(&campaign)).map_err(cannot_write(&path))?;

    let seconds = seconds(&campaign);
    let findings = campaign.findings.iter().map(Case::of_finding);
    files.write(&Results {
        command: "campaign",
        headline: summary::headline(&campaign.statistics, seconds),
        seconds,
        cases: [summary::case_of_campaign(&campaign.statistics)]
            .into_iter()
            .chain(findings)
            .collect(),
    })?;
    output::result(output::path(&path))?;
    Ok(Exit::Clean)
}

/// The running time of all its sequences together.
fn seconds(campaign: &Stored) -> f64 {
    campaign.histories.iter().map(|history| history.milliseconds as f64 / 1000.0).sum()
}

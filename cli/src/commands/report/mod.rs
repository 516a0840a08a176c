//! `birdstrike report`

mod coverage;
mod findings;
mod page;
mod plot;

use std::fs;
use std::path::{Path, PathBuf};

use birdstrike_campaign::{Stored, atomic};

use super::fuzz::summary;
use crate::exit::{Exit, Outcome};
use crate::output;
use crate::output_file::cannot_write;
use crate::results::{Case, ResultFlags, Results};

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
    campaign.damage.iter().for_each(output::warning);
    campaign.findings.sort_by_key(|it| (it.fixed, it.known, it.verdict, u64::MAX - it.count));
    campaign.oracle_faults.sort_by_key(|it| u64::MAX - it.count);
    let path = folder.join("report.html");
    if !is_free_for_a_report(&path) {
        return Err(format!("{} is no report of Birdstrike's; move it away", path.display()).into());
    }
    let files = results.open(|inputs| {
        inputs.add_campaign(&folder);
        inputs.add_output(&path, "the report");
    })?;
    atomic::write(&path, page::render(&campaign)).map_err(cannot_write(&path))?;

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

/// The user did not name this file, so only an earlier report may be replaced.
fn is_free_for_a_report(path: &Path) -> bool {
    let Ok(metadata) = path.symlink_metadata() else { return true };
    let is_report = |bytes: Vec<u8>| bytes.is_empty() || page::is_report(&bytes);
    metadata.is_file() && fs::read(path).is_ok_and(is_report)
}

/// The running time of all its sequences together.
fn seconds(campaign: &Stored) -> f64 {
    campaign.histories.iter().map(|history| history.milliseconds as f64 / 1000.0).sum()
}

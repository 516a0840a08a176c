//! `birdstrike merge`

use std::path::PathBuf;

use birdstrike_campaign::Stored;
use serde_json::json;

use super::fuzz::summary::{findings_as_json, findings_as_text};
use crate::exit::{Exit, Outcome};
use crate::output::{self, counted};
use crate::signals;

#[derive(clap::Args)]
#[command(after_help = "\
The folders must have the same subject and planted fault, and are not changed. A program that OUT
has counted already is not counted again, so a merge may be repeated as the shards go on.

Example:
  birdstrike merge nightly shard-0 shard-1 shard-2")]
pub struct Arguments {
    /// The folder to join them in; a campaign that is there already is kept
    out: PathBuf,
    /// The campaigns' folders
    #[arg(value_name = "DIR", required = true)]
    folders: Vec<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn execute(Arguments { out, folders, json }: Arguments) -> Outcome {
    let stop = signals::stop_flag()?;
    let Stored { findings, statistics, damage, .. } =
        birdstrike_campaign::merge(&out, &folders, &stop)?;
    damage.iter().for_each(output::warning);
    let (fixed, findings): (Vec<_>, Vec<_>) = findings.into_iter().partition(|it| it.fixed);
    let (known, findings): (Vec<_>, Vec<_>) = findings.into_iter().partition(|it| it.known);
    if json {
        output::result(json!({
            "programs": statistics.programs,
            "verdicts": statistics.verdicts,
            "findings": findings_as_json(&findings),
            "known": findings_as_json(&known),
            "fixed": findings_as_json(&fixed),
        }))?;
    } else {
        let (out, programs) = (output::path(&out), counted(statistics.programs, "program"));
        let findings = findings_as_text(&findings, &known, &fixed);
        output::result(format_args!("{out} holds the results of {programs}\n{findings}"))?;
    }
    Ok(Exit::Clean)
}

//! `birdstrike faults score`

use std::num::NonZeroUsize;
use std::sync::atomic::Ordering;
use std::time::Duration;

use birdstrike_campaign::scoring::{Conditions, Summary, score};
use birdstrike_engine::Fault;
use birdstrike_oracle::Plan;
use birdstrike_oracle::internal::parse_duration;

use super::table::Table;
use crate::exit::{Exit, Outcome};
use crate::omission::Omission;
use crate::{judging, output, signals};

#[derive(clap::Args)]
#[command(after_help = "\
Each campaign starts with new workers, an empty folder and no corpus. A fault is reached when it
first takes effect, and detected by the first finding that passes without it. Both count from the
start of the campaign. The times to reduce and to blame that finding are those of each step alone.
A median counts what never happened as latest of all.

Examples:
  birdstrike faults score deopt-repeats-store typer
  birdstrike faults score --seeds 3 --no-reduce --without churn")]
pub struct Arguments {
    /// The faults to score, by name or by phase [default: all]
    #[arg(value_name = "FAULT_OR_PHASE", value_parser = parse_selection)]
    selection: Vec<String>,
    /// How many campaigns to run for each fault, with consecutive seeds
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u64).range(1..))]
    seeds: u64,
    /// The first seed
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    conditions: ConditionFlags,
    /// Print JSON: one object for each campaign, then one with the summary
    #[arg(long)]
    json: bool,
}

#[derive(clap::Args)]
struct ConditionFlags {
    /// How long each campaign may take
    #[arg(long, value_name = "T", default_value = "60s", value_parser = parse_duration)]
    time: Duration,
    /// How many programs to run at once
    #[arg(long, short, value_name = "N", default_value = "1")]
    jobs: NonZeroUsize,
    /// How hard to look at each program
    #[arg(long, value_enum, default_value_t)]
    plan: Plan,
    /// Leave one technique out, to see what it finds
    #[arg(long, value_enum, value_name = "TECHNIQUE")]
    without: Option<Omission>,
    /// Neither reduce nor blame
    #[arg(long)]
    no_reduce: bool,
    /// Go on for the whole time, and count the findings that the campaign files for the fault
    #[arg(long)]
    count_findings: bool,
}

fn is_called(fault: Fault, word: &str) -> bool {
    fault.name() == word || fault.phase() == word
}

fn parse_selection(word: &str) -> Result<String, &'static str> {
    let is_known = Fault::all().any(|fault| is_called(fault, word));
    let problem = "no planted fault has this name or phase; see `birdstrike faults list`";
    is_known.then(|| word.to_owned()).ok_or(problem)
}

pub fn execute(Arguments { selection, seeds, seed, conditions, json }: Arguments) -> Outcome {
    let is_selected =
        |&fault: &Fault| selection.is_empty() || selection.iter().any(|it| is_called(fault, it));
    let faults: Vec<Fault> = Fault::all().filter(is_selected).collect();
    let seeds = (0..seeds).map(|offset| seed.wrapping_add(offset));
    let ConditionFlags { time, jobs, plan, without, no_reduce, count_findings } = conditions;
    let without = without.map(Into::into);
    let conditions = Conditions { time, jobs, plan, without, reduces: !no_reduce, count_findings };
    let worker = judging::worker_command()?;
    let interrupted = signals::stop_flag()?;

    let table = Table::new(&faults, &conditions);
    if !json {
        output::result(table.heading())?;
    }
    let mut scores = Vec::new();
    for (seed, fault) in seeds.flat_map(|seed| faults.iter().map(move |&fault| (seed, fault))) {
        let line = output::live_line().with_message(format!("{}, seed {seed}", fault.name()));
        line.enable_steady_tick(Duration::from_millis(100));
        let score = score(fault, seed, &conditions, &worker, &interrupted);
        line.finish_and_clear();
        if interrupted.load(Ordering::Relaxed) {
            output::note("interrupted: the summary has only the campaigns that ended");
            break;
        }
        let score = score?;
        output::result(if json { serde_json::to_string(&score)? } else { table.row(&score) })?;
        scores.push(score);
    }
    let summary = Summary::of(&scores);
    output::result(if json { serde_json::to_string(&summary)? } else { table.footer(&summary) })?;
    Ok(Exit::Clean)
}

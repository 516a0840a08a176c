//! `birdstrike fuzz`

mod seeds;
mod status;
pub mod summary;

use std::path::PathBuf;
use std::time::Duration;

use birdstrike_campaign::{Campaign, Focus, Known, Shard};
use birdstrike_oracle::internal::parse_duration;
use birdstrike_oracle::{Limits, Prelude, Settings, Subject};

use crate::exit::{Exit, Outcome};
use crate::judging::JudgingFlags;
use crate::omission::Omission;
use crate::results::ResultFlags;
use crate::search::{collect_files, known_files, note_skipped};
use crate::{output, signals};

#[derive(clap::Args)]
#[command(after_help = "\
With neither --time nor --programs, the campaign runs until Ctrl-C.
The limits of one run are 1000000 steps, 3s and 256M.

Examples:
  birdstrike fuzz --time 30s
  birdstrike fuzz --time 5m --corpus my-tests
  birdstrike fuzz --time 5m --corpus mjsunit/compiler --prelude mjsunit/mjsunit.js
  birdstrike fuzz --time 1m --focus load-elimination
  birdstrike fuzz --time 8h --seed 1 --shard 2/8 --out shard-2 --known accepted
  birdstrike fuzz --fault deopt-repeats-store --stop-on-first --out planted")]
pub struct Arguments {
    /// Stop after this long, such as 30s, 5m or 8h
    #[arg(long, value_name = "T", value_parser = parse_duration)]
    time: Option<Duration>,
    /// Stop after this many programs
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    programs: Option<u64>,
    /// Decides the programs [default: the folder's last seed, or a random one]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// The campaign's folder; a campaign that is there already is resumed
    #[arg(long, value_name = "DIR", default_value = "birdstrike-out")]
    out: PathBuf,
    /// Also mutate and splice the .js files in this folder; may be given more than once
    #[arg(long, value_name = "DIR")]
    corpus: Vec<PathBuf>,
    /// A harness that runs before the files of --corpus and their mutants
    #[arg(long, value_name = "FILE", requires = "corpus")]
    prelude: Option<PathBuf>,
    /// Favour the programs that reach this rule or phase of the optimizer
    #[arg(long, value_name = "RULE_OR_PHASE")]
    focus: Option<Focus>,
    /// Run only the I-th of N disjoint parts of the seed's programs
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Count, but do not fail on, findings that have the cause of one in this folder; may be given
    /// more than once
    #[arg(long, value_name = "DIR")]
    known: Vec<PathBuf>,
    /// Stop at the first program that is a finding
    #[arg(long)]
    stop_on_first: bool,
    /// Reduce no finding, except to compare it with --known; resuming without this flag catches up
    #[arg(long)]
    no_reduce: bool,
    /// Also write each program to this folder, to score the campaign on mutants
    #[arg(long, value_name = "DIR")]
    save_programs: Option<PathBuf>,
    /// Leave one technique out, to see what it finds
    #[arg(long, value_enum, value_name = "TECHNIQUE")]
    without: Option<Omission>,
    #[command(flatten)]
    results: ResultFlags,
    #[command(flatten)]
    judging: JudgingFlags,
}

pub fn execute(arguments: Arguments) -> Outcome {
    let Arguments {
        time,
        programs,
        seed,
        out,
        corpus,
        prelude,
        focus,
        shard,
        known,
        stop_on_first,
        no_reduce,
        save_programs,
        without,
        results,
        judging,
    } = arguments;
    let mut defaults = Settings::default();
    defaults.limits = Limits::for_generated_programs();
    let settings = judging.apply_to(defaults)?;
    if focus.is_some() && settings.subject != Subject::Birdstrike {
        return Err("--focus names a part of Birdstrike's engine, which is not the subject".into());
    }
    let prelude = prelude.as_deref().map(Prelude::read).transpose()?;
    // A known program without a header may be one of the tests.
    let mut with_prelude = settings.clone();
    with_prelude.prelude = prelude.clone();

    let (corpus, known) = (corpus_files(&corpus)?, known_files(&known)?);
    let result_files = results.open(|inputs| {
        inputs.add(corpus.iter().chain(&known.inputs));
        inputs.add_settings(&with_prelude);
        inputs.add_campaign(&out);
    })?;
    let mut pool = judging.pool()?;
    let known = Known::read(known, &mut pool, &with_prelude, output::skipped)?;
    let stop = signals::stop_flag()?;
    let reduces = !no_reduce;
    let mut campaign = Campaign {
        corpus,
        prelude,
        focus,
        known,
        seed,
        shard,
        programs,
        time,
        stop_on_first,
        reduces,
        saves_programs_in: save_programs,
        stop,
        ..Campaign::new(out, settings)
    };
    campaign.leave_out(without.map(Into::into));
    let summary = campaign.run(&mut pool, &mut status::Status::new(&campaign, judging.jobs()))?;

    let show = if judging.json { summary::as_json } else { summary::as_text };
    // After SIGHUP the terminal is gone, and the files are still wanted.
    let shown = output::result(show(&campaign, &summary));
    result_files.write(&summary::as_results(&campaign, &summary))?;
    shown?;
    if !summary.findings.is_empty() {
        Ok(Exit::Failure)
    } else if let Some(shortfall) = summary::shortfall(&summary.statistics) {
        output::note(shortfall);
        Ok(Exit::TooLittleCompared)
    } else {
        Ok(Exit::Clean)
    }
}

fn corpus_files(folders: &[PathBuf]) -> Result<Vec<PathBuf>, String> {
    let mut files = Vec::new();
    for folder in folders {
        folder.metadata().map_err(|error| format!("cannot read {}: {error}", folder.display()))?;
        collect_files(folder, &mut files).iter().for_each(|problem| note_skipped(problem));
    }
    Ok(files)
}

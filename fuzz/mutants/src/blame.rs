//! Scores `blame`: whether it names the part that holds a mutant, given a program that kills it.

use std::fmt;
use std::path::Path;

use anyhow::Result;
use rayon::prelude::*;

use crate::hunt::Fate;
use crate::mutant::{CRATES, Half, Mutant};
use crate::parts;
use crate::process::Runner;
use crate::protocol::{Blamed, Kind, Reply, Request};
use crate::survey::{Survey, programs_in};
use crate::work::Work;

/// Mutants are hunted so many at a time, until enough are killed. It is fixed, so that results do not
/// depend on `--jobs`.
const ROUND: usize = 16;

#[derive(clap::Args)]
pub struct Choice {
    /// How many killed mutants to blame, in the order of their ids
    #[arg(long, value_name = "N", default_value_t = 200)]
    count: usize,
    /// Only the mutants of these crates
    #[arg(long, value_name = "NAME", value_delimiter = ',', value_parser = CRATES.map(|it| it.name))]
    crates: Vec<String>,
    /// Take the study half, and list each wrong answer
    #[arg(long)]
    study: bool,
    /// The cap on the runs of a mutant
    #[arg(long, value_name = "RUNS", default_value_t = 30)]
    cap: usize,
}

pub struct BlameScore(Vec<(Mutant, Blamed)>);

pub fn score(work: &Work, folder: &Path, choice: &Choice) -> Result<BlameScore> {
    let catalog = work.built_catalog()?;
    let half = if choice.study { Half::Study } else { Half::Unread };
    let is_chosen = |it: &&Mutant| {
        it.half() == half && (choice.crates.is_empty() || choice.crates.contains(&it.crate_name))
    };
    let mut mutants = Vec::from_iter(catalog.mutants.iter().filter(is_chosen));
    mutants.sort_by_key(|it| it.id);
    let (survey, runner) =
        (Survey::take(work, programs_in(folder, &Kind::Generated)?, &mutants)?, work.runner());
    let blame = |&mutant: &&Mutant| {
        let Fate::Killed { program, .. } = survey.hunt(mutant, choice.cap, |_| true)? else {
            return Ok(None);
        };
        let program = survey.programs[program as usize].clone();
        let reply =
            Runner::new(&runner, None).ask(&Request::Blame { program, slot: mutant.slot })?;
        Ok(if let Ok(Reply::Blamed(blamed)) = reply {
            Some((mutant.clone(), blamed))
        } else {
            None
        })
    };
    let mut blamed = Vec::new();
    for round in mutants.chunks(ROUND) {
        let round = round.par_iter().with_max_len(1).map(blame).collect::<Result<Vec<_>>>()?;
        blamed.extend(round.into_iter().flatten());
        if blamed.len() >= choice.count {
            break;
        }
    }
    blamed.truncate(choice.count);
    Ok(BlameScore(blamed))
}

fn is_right((mutant, blamed): &&(Mutant, Blamed)) -> bool {
    parts::holds(&blamed.part, &mutant.file)
}

impl fmt::Display for BlameScore {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{:<12}{:>12}{:>20}{:>14}", "", "right", "right when certain", "median time")?;
        for name in CRATES.iter().map(|it| it.name).chain(["all"]) {
            let all =
                Vec::from_iter(self.0.iter().filter(|it| name == "all" || it.0.crate_name == name));
            let certain = Vec::from_iter(all.iter().copied().filter(|it| it.1.is_certain));
            let [right, right_when_certain] = [&all, &certain].map(|some| {
                format!("{} of {}", some.iter().copied().filter(is_right).count(), some.len())
            });
            let mut times = Vec::from_iter(all.iter().map(|it| it.1.time));
            times.sort_unstable();
            if let Some(median) = times.get(times.len() / 2) {
                writeln!(f, "{name:<12}{right:>12}{right_when_certain:>20}{median:>14.2?}")?;
            }
        }
        for (mutant, blamed) in
            self.0.iter().filter(|it| it.0.half() == Half::Study && !is_right(it))
        {
            let certainly = if blamed.is_certain { "certainly " } else { "" };
            write!(
                f,
                "\n{mutant}\n  {certainly}{}: {}\n",
                blamed.part,
                blamed.evidence.join("; ")
            )?;
        }
        Ok(())
    }
}

//! Runs a set of programs once on the clean engine, and then mutants on the runs that they infect.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use rayon::prelude::*;
use tempfile::TempDir;
use walkdir::WalkDir;

use crate::hunt::{Fate, RunIndex, hunt};
use crate::mutant::Mutant;
use crate::process::{Death, Runner};
use crate::protocol::{CleanRun, Kill, Kind, Outcome, Program, Reply, Request};
use crate::work::Work;

/// Programs for each clean process. It is fixed, so that results do not depend on `--jobs`.
const BATCH: usize = 100;
/// For all clean runs of one program.
const SURVEY_TIME: Duration = Duration::from_secs(3);

/// A run hangs if it takes this long, given the time of the clean one.
fn time_limit(clean: Duration) -> Duration {
    Duration::from_millis(500) + 20 * clean
}

/// The scripts and modules under `folder`, in order.
pub fn programs_in(folder: &Path, kind: &Kind) -> Result<Vec<Program>> {
    let mut programs = Vec::new();
    for entry in WalkDir::new(std::path::absolute(folder)?).sort_by_file_name() {
        let path = entry?.into_path();
        if path.extension().is_some_and(|it| it == "js" || it == "mjs") {
            programs.push(Program { path, kind: kind.clone() });
        }
    }
    ensure!(!programs.is_empty(), "{} has no .js or .mjs file", folder.display());
    Ok(programs)
}

pub struct Survey {
    pub programs: Vec<Program>,
    runner: PathBuf,
    answers: TempDir,
    /// For each program, the time of each clean run. An unusable program has none.
    times: Vec<Vec<Duration>>,
    /// For each slot, the runs that it infects.
    infected: Vec<Vec<RunIndex>>,
}

impl Survey {
    pub fn take(work: &Work, programs: Vec<Program>, mutants: &[&Mutant]) -> Result<Survey> {
        let slots = mutants.iter().map(|it| it.slot + 1).max().unwrap_or(0);
        let mut survey = Survey {
            programs,
            runner: work.runner(),
            answers: TempDir::with_prefix_in("answers-", &work.0)?,
            times: Vec::new(),
            infected: vec![Vec::new(); slots.into()],
        };
        let indexes = Vec::from_iter(0..u32::try_from(survey.programs.len())?);
        let batches = indexes.par_chunks(BATCH).map(|batch| survey.run_clean(batch, slots));
        let batches = batches.collect::<Result<Vec<_>>>()?;
        for (program, runs) in (0..).zip(batches.into_iter().flatten()) {
            survey.times.push(runs.iter().map(|run| run.time).collect());
            for (run, clean) in (0..).zip(runs) {
                for slot in clean.infections {
                    survey.infected[usize::from(slot)].push(RunIndex { program, run });
                }
            }
        }
        let (usable, all) = (survey.usable(), survey.programs.len());
        let time = survey.times.iter().flatten().sum::<Duration>();
        eprintln!("  {usable} of {all} programs have a right answer, in {time:.1?} of CPU time");
        ensure!(usable > 0, "no program runs to its end on the clean engine");
        Ok(survey)
    }

    pub fn usable(&self) -> usize {
        self.times.iter().filter(|runs| !runs.is_empty()).count()
    }

    fn run_clean(&self, batch: &[u32], slots: u16) -> Result<Vec<Vec<CleanRun>>> {
        let mut runner = Runner::new(&self.runner, None);
        let ask = |&index: &u32| {
            let (program, answer) = self.program_and_answer(index);
            match runner.ask(&Request::Survey { program, answer, slots, time: SURVEY_TIME })? {
                Ok(Reply::Surveyed(runs)) => Ok(runs),
                _ => Ok(Vec::new()),
            }
        };
        batch.iter().map(ask).collect()
    }

    fn program_and_answer(&self, index: u32) -> (Program, PathBuf) {
        (self.programs[index as usize].clone(), self.answers.path().join(index.to_string()))
    }

    /// Hunts `mutant` in those programs whose index is `chosen`.
    pub fn hunt(&self, mutant: &Mutant, cap: usize, chosen: impl Fn(u32) -> bool) -> Result<Fate> {
        let infected = self.infected[usize::from(mutant.slot)].iter();
        let infected = Vec::from_iter(infected.copied().filter(|it| chosen(it.program)));
        let mut runner = Runner::new(&self.runner, Some(mutant.slot));
        hunt(&infected, cap, mutant.id.0, |index| self.try_run(&mut runner, index))
    }

    fn try_run(&self, runner: &mut Runner, index: RunIndex) -> Result<Outcome> {
        let (program, answer) = self.program_and_answer(index.program);
        let (run, path) = (usize::from(index.run), program.path.clone());
        let time = time_limit(self.times[index.program as usize][run]);
        Ok(match runner.ask(&Request::Try { program, answer, run, time })? {
            Ok(Reply::Tried(outcome)) => outcome,
            Ok(_) => bail!("{} or its answer can no longer be read", path.display()),
            Err(Death::Crash) => Outcome::Killed(Kill::Crash),
            Err(Death::AtLimit) if run == 0 => Outcome::Stalled,
            Err(Death::AtLimit) => Outcome::Killed(Kill::Hang),
        })
    }
}

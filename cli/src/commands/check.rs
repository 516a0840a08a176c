//! `birdstrike check`

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use birdstrike_oracle::internal::printable;
use birdstrike_oracle::{Judgement, Run, Settings, Worker};
use serde_json::json;
use walkdir::WalkDir;

use crate::exit::{Exit, Outcome};
use crate::input::{Input, InputFlags};
use crate::output;

#[derive(clap::Args)]
#[command(after_help = "\
A stored finding replays under the subject, fault, options and limits in its first comment.
Otherwise the limits are 10000000 steps, 10s and 512M.

Examples:
  birdstrike check program.js
  birdstrike check --plan thorough --json corpus/seeds")]
pub struct Arguments {
    /// JavaScript files, cargo-fuzz artifacts, and folders to search for .js files
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    input: InputFlags,
}

pub fn execute(arguments: Arguments) -> Outcome {
    arguments.input.judging.apply_to(Settings::default())?;
    let mut exit = Exit::Clean;
    let mut files = Vec::new();
    for path in &arguments.paths {
        for problem in collect_files(path, &mut files) {
            output::error(problem);
            exit = Exit::BadInput;
        }
    }

    let mut counts = BTreeMap::<_, u64>::new();
    let judge = |worker: &mut Worker, file: &PathBuf| judge_file(worker, file, &arguments);
    arguments.input.judging.pool()?.for_each(&files, judge, |file, result| {
        match result {
            Ok(judgement) => {
                let show = if arguments.input.judging.json { as_json } else { as_text };
                output::result(show(file, &judgement))?;
                *counts.entry(judgement.verdict).or_default() += 1;
                exit = exit.worst(Exit::for_verdict(judgement.verdict));
            }
            Err(problem) => {
                output::error(problem);
                exit = exit.worst(Exit::BadInput);
            }
        }
        Outcome::Ok(ControlFlow::Continue(()))
    })?;

    let judged: u64 = counts.values().sum();
    if judged > 1 {
        let counts: Vec<_> = counts.iter().map(|(verdict, n)| format!("{n} {verdict}")).collect();
        output::note(format_args!("{judged} files: {}", counts.join(", ")));
    }
    Ok(exit)
}

/// Adds `path`, or the .js files under it in the order of their names. Returns what went wrong.
pub fn collect_files(path: &Path, files: &mut Vec<PathBuf>) -> Vec<String> {
    if !path.is_dir() {
        files.push(path.to_owned());
        return Vec::new();
    }
    let (before, mut problems) = (files.len(), Vec::new());
    for entry in WalkDir::new(path).sort_by_file_name() {
        match entry.map(walkdir::DirEntry::into_path) {
            Ok(file)
                if file.extension().is_some_and(|it| it == "js" || it == "mjs")
                    && !file.is_dir() =>
            {
                files.push(file)
            }
            Ok(_) => {}
            Err(error) => problems.push(error.to_string()),
        }
    }
    if files.len() == before {
        problems.push(format!("{} holds no .js file", path.display()));
    }
    problems
}

fn judge_file(
    worker: &mut Worker,
    file: &Path,
    arguments: &Arguments,
) -> Result<Judgement, String> {
    let Input { source, settings } = arguments.input.read(file)?;
    worker.judge(&source, &settings).map_err(|error| format!("{}: {error}", file.display()))
}

fn as_text(file: &Path, judgement: &Judgement) -> String {
    let mut text = format!("{}: {}", output::path(file), judgement.verdict);
    let stderr = judgement.history.as_ref().map_or("", |history| &history.stderr);
    let stderr = stderr.lines().map(printable);
    let diff = judgement.diff();
    for line in judgement.reason.lines().chain(diff.lines()).map(str::to_owned).chain(stderr) {
        text += &format!("\n  {line}");
    }
    text
}

fn as_json(file: &Path, judgement: &Judgement) -> String {
    json!({
        "file": file.to_string_lossy(),
        "verdict": judgement.verdict,
        "finding": judgement.verdict.is_finding(),
        "reason": judgement.reason,
        "expected": judgement.expected().map(Run::label),
        "actual": judgement.actual().map(Run::label),
        "diff": judgement.diff(),
    })
    .to_string()
}

//! `birdstrike check`

use std::collections::{BTreeMap, BTreeSet};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::Instant;

use birdstrike_campaign::Known;
use birdstrike_oracle::internal::printable;
use birdstrike_oracle::{Judgement, Run, Subject, Verdict, Worker};
use serde_json::json;

use crate::exit::{Exit, Outcome};
use crate::input::{Input, InputFlags};
use crate::output;
use crate::results::{Case, ResultFlags, Results, Status};
use crate::search::{collect_files, known_files};

#[derive(clap::Args)]
#[command(after_help = "\
A stored finding replays under the fault, options, limits and prelude that its header names.
Otherwise the limits are 10000000 steps, 10s and 512M.

Examples:
  birdstrike check program.js
  birdstrike check --plan thorough --json corpus/seeds
  birdstrike check tests --known accepted --junit results.xml")]
pub struct Arguments {
    /// JavaScript files, cargo-fuzz artifacts, and folders to search for .js and .mjs files
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// Do not fail on a finding that has the cause of one in this folder; may be given more than once
    #[arg(long, value_name = "DIR")]
    known: Vec<PathBuf>,
    #[command(flatten)]
    results: ResultFlags,
    #[command(flatten)]
    input: InputFlags,
}

pub fn execute(Arguments { paths, known, input: flags, results }: Arguments) -> Outcome {
    let settings = flags.settings()?;
    let (began, known) = (Instant::now(), known_files(&known)?);
    let (mut exit, mut files, mut cases) = (Exit::Clean, Vec::new(), Vec::new());
    for path in &paths {
        for problem in collect_files(path, &mut files) {
            cases.push(unreadable(path, problem));
            exit = Exit::BadInput;
        }
    }
    let result_files = results.open(|inputs| {
        inputs.add(files.iter().chain(&known.inputs));
        inputs.add_settings(&settings);
        // A pipe can be read only once.
        let read = files.iter().filter(|it| it.is_file()).filter_map(|it| flags.read(it).ok());
        read.for_each(|input| inputs.add_settings(&input.settings));
    })?;
    let mut pool = flags.judging.pool()?;
    let known = Known::read(known, &mut pool, &settings, output::skipped)?;

    let mut counts = BTreeMap::<_, u64>::new();
    let judge = |worker: &mut Worker, file: &PathBuf| judge_file(worker, file, &flags, &known);
    pool.for_each(&files, judge, |file, result| {
        match result {
            Ok(checked) => {
                let show = if flags.judging.json { as_json } else { as_text };
                output::result(show(file, &checked))?;
                *counts.entry(checked.judgement.verdict).or_default() += 1;
                exit = exit.worst(checked.exit());
                cases.extend(result_files.are_wanted().then(|| as_case(file, checked, &flags)));
            }
            Err(problem) => {
                cases.push(unreadable(file, problem));
                exit = exit.worst(Exit::BadInput);
            }
        }
        Outcome::Ok(ControlFlow::Continue(()))
    })?;

    let judged: u64 = counts.values().sum();
    let counts: Vec<_> = counts.iter().map(|(verdict, n)| format!("{n} {verdict}")).collect();
    let headline = format!("{}: {}", output::counted(judged, "file"), counts.join(", "));
    if judged > 1 {
        output::note(&headline);
    }
    let seconds = began.elapsed().as_secs_f64();
    result_files.write(&Results { command: "check", headline, seconds, cases })?;
    Ok(exit)
}

/// Reports the problem.
fn unreadable(path: &Path, problem: String) -> Case {
    output::error(&problem);
    Case::new(path.display(), Status::Error, "unreadable", problem)
}

struct Checked {
    input: Input,
    judgement: Judgement,
    is_known: bool,
    /// Those of an outside subject that a program which has passed ran in.
    tiers: Option<BTreeSet<String>>,
}

impl Checked {
    fn exit(&self) -> Exit {
        if self.is_known { Exit::Clean } else { Exit::for_verdict(self.judgement.verdict) }
    }
}

fn judge_file(
    worker: &mut Worker,
    file: &Path,
    flags: &InputFlags,
    known: &Known,
) -> Result<Checked, String> {
    let input = flags.read(file)?;
    let explain = |error| format!("{}: {error}", file.display());
    let judgement = worker.judge(&input.source, &input.settings).map_err(explain)?;
    let judgement = input.advise(judgement);
    let is_known = known.covers_program(worker, &input.source, &judgement, &input.settings);
    let is_known = is_known.map_err(|error| format!("{}: {error}", file.display()))?;
    let has_tiers = input.settings.subject.profile().is_some_and(|it| !it.tier_names().is_empty());
    let is_wanted = has_tiers && Exit::for_verdict(judgement.verdict) == Exit::Clean;
    let tiers = is_wanted.then(|| worker.tiers_reached(&input.source, &judgement));
    let tiers = tiers.transpose().map_err(explain)?;
    Ok(Checked { input, judgement, is_known, tiers })
}

fn as_case(file: &Path, checked: Checked, flags: &InputFlags) -> Case {
    let status = match checked.exit() {
        _ if checked.is_known => Status::Known,
        Exit::Clean => Status::Passed,
        Exit::Failure => Status::Failed,
        Exit::BadInput => Status::Error,
        Exit::TooLittleCompared => Status::Skipped,
    };
    let Checked { input: Input { source, .. }, judgement, .. } = checked;
    let case = Case::new(file.display(), status, judgement.verdict, judgement.reason.clone());
    if status != Status::Failed {
        return case;
    }
    let replay = flags.replay_command(file);
    Case { diff: judgement.diff(), program: source, replay, ..case }
}

fn as_text(file: &Path, Checked { input, judgement, is_known, tiers }: &Checked) -> String {
    let known = if *is_known { " (known)" } else { "" };
    let mut text = format!("{}: {}{known}", output::path(file), judgement.verdict);
    let stderr = judgement.history.as_ref().map_or("", |history| &history.stderr);
    let stderr = stderr.lines().map(printable);
    let diff = judgement.diff();
    for line in judgement.reason.lines().chain(diff.lines()).map(str::to_owned).chain(stderr) {
        text += &format!("\n  {line}");
    }
    let has_passed = matches!(judgement.verdict, Verdict::Agree | Verdict::OracleFault);
    if has_passed && input.settings.subject == Subject::Birdstrike {
        text += &format!(
            "\n  {} ran optimized",
            output::counted(judgement.optimized_functions(), "function")
        );
        if let others @ 1.. = judgement.functions_optimized_without_feedback() {
            text += &format!(", and {others} more only without feedback");
        }
    }
    match tiers.as_ref().map(|all| Vec::from_iter(all.iter().map(|it| printable(it))).join(", ")) {
        Some(names) if names.is_empty() => {
            text + "\n  no top-level function was seen in a JIT tier"
        }
        Some(names) => text + &format!("\n  it ran in {names}"),
        None => text,
    }
}

fn as_json(file: &Path, Checked { judgement, is_known, tiers, .. }: &Checked) -> String {
    json!({
        "file": file.to_string_lossy(),
        "verdict": judgement.verdict,
        "finding": judgement.verdict.is_finding(),
        "known": is_known,
        "reason": judgement.reason,
        "expected": judgement.expected().map(Run::label),
        "actual": judgement.actual().map(Run::label),
        "tiers": tiers,
        "diff": judgement.diff(),
        "optimized_functions": judgement.optimized_functions(),
        "functions_optimized_without_feedback": judgement.functions_optimized_without_feedback(),
    })
    .to_string()
}

//! `birdstrike test262`

mod report;

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::Command;

use birdstrike_campaign::walk::{Entry, Reason, Walk};
use birdstrike_oracle::Limits;
use birdstrike_oracle::internal::{LimitFlags, read_source};
use birdstrike_test262::{KnownFailures, is_test, run_all, serve};

use crate::engine_flags::EngineFlags;
use crate::exit::{Exit, Outcome};
use crate::output;
use crate::output_file::{Inputs, Kind, OutputFile};
use crate::search::note_skipped;

#[derive(clap::Args)]
#[command(after_help = "\
Exits with 1 if a test fails that --known does not list, or if one that it lists passes.

Examples:
  birdstrike test262 ~/test262 built-ins/Promise language/statements/class
  birdstrike test262 ~/test262 --every 20 --eager --known engine/tests/test262-failures.txt")]
pub struct Arguments {
    /// The suite's folder, which holds `harness` and `test`
    suite: PathBuf,
    /// Run only the tests whose path below `test` contains one of these
    #[arg(value_name = "FILTER")]
    filters: Vec<String>,
    /// Leave out the tests whose path contains this
    #[arg(long, value_name = "FILTER")]
    skip: Vec<String>,
    /// Run only every n-th of the selected tests
    #[arg(long, value_name = "N", default_value = "1")]
    every: NonZeroUsize,
    /// Worker processes [default: one for each core]
    #[arg(long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// The list of the tests that are known to fail
    #[arg(long, value_name = "FILE")]
    known: Option<PathBuf>,
    /// Rewrite that list for the tests that ran
    #[arg(long, requires = "known")]
    update: bool,
    /// How many levels of folders get a count of their own
    #[arg(long, value_name = "N", default_value_t = 2)]
    depth: usize,
    /// Run the tests that standard input names, for another birdstrike process
    #[arg(long, hide = true)]
    worker: bool,
    #[command(flatten)]
    flags: EngineFlags,
    #[command(flatten)]
    limits: LimitFlags,
}

pub fn execute(arguments: Arguments) -> Outcome {
    let mut options = arguments.flags.options()?;
    if arguments.worker {
        let limits = arguments.limits.or(Limits::default());
        (options.shell, options.allow_imports, options.test262) = (true, true, true);
        options.max_steps = arguments.limits.max_steps;
        options.max_memory = Some(limits.max_memory);
        serve(&arguments.suite, &options, limits)?;
        return Ok(Exit::Clean);
    }
    let tests = select(&arguments)?;
    let known = match &arguments.known {
        Some(file) if file.exists() || !arguments.update => {
            KnownFailures::parse(&read_source(file)?)
        }
        _ => KnownFailures::default(),
    };
    let open =
        |file| OutputFile::new("--update", file, Kind::Page, &mut Inputs::default())?.tried();
    let list = arguments.known.as_deref().filter(|_| arguments.update).map(open).transpose()?;
    let jobs = arguments.jobs.map_or_else(std::thread::available_parallelism, Ok)?;
    let (program, status) = (std::env::current_exe()?, output::live_line());
    let worker = || {
        let mut command = Command::new(&program);
        command.args(["test262", "--worker"]).args(std::env::args_os().skip(2));
        command
    };
    let results = run_all(&tests, jobs, worker, |test| status.set_message(test.to_owned()))?;
    drop(status);
    if let Some(list) = list {
        let known = known.updated(&results);
        list.write(&known.text())?;
        return report::print(&results, &known, arguments.depth);
    }
    report::print(&results, &known, arguments.depth)
}

/// The paths of the selected tests below `test`, in order.
fn select(arguments: &Arguments) -> Outcome<Vec<String>> {
    let Arguments { suite, filters, skip, every, .. } = arguments;
    let root = suite.join("test");
    if !root.is_dir() || !suite.join("harness").is_dir() {
        return Err(format!("{} has no `harness` and `test` folders", output::path(suite)).into());
    }
    let mut tests = Vec::new();
    for entry in Walk::new(&root) {
        let name = match entry {
            Entry::File(path) => name_of(path.strip_prefix(&root)?),
            Entry::Folder(_) => continue,
            Entry::Skipped(skipped) if matches!(skipped.reason, Reason::Unreadable(_)) => {
                return Err(skipped.to_string().into());
            }
            Entry::Skipped(skipped) => {
                note_skipped(&skipped.to_string());
                continue;
            }
        };
        let is_in = |filters: &[String]| filters.iter().any(|filter| name.contains(filter));
        if is_test(&name) && (filters.is_empty() || is_in(filters)) && !is_in(skip) {
            tests.push(name);
        }
    }
    if tests.is_empty() {
        return Err("no test is selected".into());
    }
    tests.sort();
    Ok(tests.into_iter().step_by(every.get()).collect())
}

fn name_of(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

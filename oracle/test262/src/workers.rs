//! Worker processes, so that a test which crashes or hangs takes nothing else with it.
//!
//! A worker is a process that calls [`serve`]. It reads a test's name from each line of its input
//! and answers with a line: an empty one for a pass, or else the failure.

use std::io::{self, BufRead, BufReader, Write};
use std::num::NonZeroUsize;
use std::path::Path;
use std::process::{self, Child, ChildStdout, Command, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::{panic, thread};

use birdstrike_engine::Options;
use birdstrike_oracle::internal::{Watched, printable, watch};
use birdstrike_oracle::{EngineKind, Limits};

use crate::{Failure, Results, case};

/// Starts the answer of a worker that exits after it.
const LAST_ANSWER: char = '!';

pub fn serve(suite: &Path, options: &Options, limits: Limits) -> io::Result<()> {
    panic::set_hook(Box::new(|panic| retire(&panic.to_string())));
    let (sender, names) = mpsc::channel();
    thread::spawn(move || {
        // The input ends when the parent does, which may be in the middle of a test.
        let _ = io::stdin().lines().map_while(Result::ok).try_for_each(|name| sender.send(name));
        process::exit(0)
    });
    for name in names {
        let (suite, options) = (suite.to_owned(), options.clone());
        let run = move || case::run(&suite, &name, &options);
        match watch(EngineKind::Birdstrike, Some(limits.timeout), Some(limits.max_memory), run) {
            Watched::Ended(Ok(())) => writeln!(io::stdout())?,
            Watched::Ended(Err(failure)) => writeln!(io::stdout(), " {}", printable(&failure))?,
            Watched::Exceeded(limit) => retire(&format!("the test reached {limit}")),
            Watched::NotStarted(error) => return Err(error),
            Watched::Panicked => unreachable!("a panic ends the process"),
        }
    }
    Ok(())
}

fn retire(failure: &str) -> ! {
    // If the parent is gone, nobody is left to tell.
    let _ = writeln!(io::stdout(), "{LAST_ANSWER}{}", printable(failure));
    process::exit(1)
}

/// `command` starts a worker, and `on_start` hears of each test as it begins.
pub fn run_all(
    tests: &[String],
    jobs: NonZeroUsize,
    command: impl Fn() -> Command + Sync,
    on_start: impl Fn(&str) + Sync,
) -> io::Result<Results<'_>> {
    let next = AtomicUsize::new(0);
    let work = || -> io::Result<Results<'_>> {
        let (mut results, mut worker) = (Results::new(), None);
        while let Some(test) = tests.get(next.fetch_add(1, Ordering::Relaxed)) {
            on_start(test);
            let mut current = worker.take().map_or_else(|| Worker::spawn(command()), Ok)?;
            let (result, is_alive) = current.run(test)?;
            results.insert(test, result);
            worker = is_alive.then_some(current);
        }
        Ok(results)
    };
    thread::scope(|scope| {
        let threads: Vec<_> = (0..jobs.get()).map(|_| scope.spawn(work)).collect();
        let mut results = Results::new();
        for thread in threads {
            results.extend(thread.join().expect("the thread only talks to a process")?);
        }
        Ok(results)
    })
}

struct Worker {
    process: Child,
    answers: BufReader<ChildStdout>,
}

impl Worker {
    fn spawn(mut command: Command) -> io::Result<Worker> {
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let answers = BufReader::new(process.stdout.take().expect("the output is piped"));
        Ok(Worker { process, answers })
    }

    /// The test's result, and whether the worker takes another.
    fn run(&mut self, test: &str) -> io::Result<(Result<(), Failure>, bool)> {
        let input = self.process.stdin.as_mut().expect("the input is piped");
        input.write_all(format!("{test}\n").as_bytes())?;
        let mut answer = String::new();
        if self.answers.read_line(&mut answer)? == 0 {
            return Ok((Err(format!("the engine died with {}", self.process.wait()?)), false));
        }
        let result = if answer == "\n" { Ok(()) } else { Err(answer[1..].trim_end().to_owned()) };
        Ok((result, !answer.starts_with(LAST_ANSWER)))
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        // Waiting closes the worker's input, which ends it.
        let _ = self.process.wait();
    }
}

//! Worker processes, so that a test which crashes or hangs takes nothing else with it.
//!
//! A worker is this command again, with `--worker`. It reads a test's name from each line of its
//! input and answers with a line: an empty one for a pass, or else the failure.

use std::io::{self, BufRead, BufReader, Write};
use std::num::NonZeroUsize;
use std::path::Path;
use std::process::{self, Child, ChildStdout, Command, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::{env, panic, thread};

use birdstrike_engine::Options;
use birdstrike_oracle::internal::{Watched, printable, watch};
use birdstrike_oracle::{EngineKind, Limits};

use super::report::Results;
use super::{Failure, case};
use crate::exit::{Exit, Outcome};
use crate::output;

/// Starts the answer of a worker that exits after it.
const LAST_ANSWER: char = '!';

pub fn serve(suite: &Path, options: &Options, limits: Limits) -> Outcome {
    panic::set_hook(Box::new(|panic| retire(&panic.to_string())));
    let (sender, names) = mpsc::channel();
    thread::spawn(move || {
        // The input ends when the parent does, which may be in the middle of a test.
        let _ = io::stdin().lines().map_while(Result::ok).try_for_each(|name| sender.send(name));
        process::exit(Exit::Clean as i32)
    });
    for name in names {
        let (suite, options) = (suite.to_owned(), options.clone());
        let run = move || case::run(&suite, &name, &options);
        match watch(EngineKind::Birdstrike, Some(limits.timeout), Some(limits.max_memory), run) {
            Watched::Ended(Ok(())) => output::result("")?,
            Watched::Ended(Err(failure)) => output::result(format!(" {}", printable(&failure)))?,
            Watched::Exceeded(limit) => retire(&format!("the test reached {limit}")),
            Watched::NotStarted(error) => return Err(error.into()),
            Watched::Panicked => unreachable!("a panic ends the process"),
        }
    }
    Ok(Exit::Clean)
}

fn retire(failure: &str) -> ! {
    // If the parent is gone, nobody is left to tell.
    let _ = output::result(format_args!("{LAST_ANSWER}{}", printable(failure)));
    process::exit(Exit::Failure as i32)
}

pub fn run_all(tests: &[String], jobs: NonZeroUsize) -> io::Result<Results<'_>> {
    let (next, status) = (AtomicUsize::new(0), output::live_line());
    let work = || -> io::Result<Results<'_>> {
        let (mut results, mut worker) = (Results::new(), None);
        while let Some(test) = tests.get(next.fetch_add(1, Ordering::Relaxed)) {
            status.set_message(test.clone());
            let mut current = worker.take().map_or_else(Worker::spawn, Ok)?;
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
    fn spawn() -> io::Result<Worker> {
        let mut command = Command::new(env::current_exe()?);
        command.args(["test262", "--worker"]).args(env::args_os().skip(2));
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

//! A running shell, and the bounds on one program in it.

use std::env;
use std::io::{self, Write};
use std::ops::ControlFlow;
use std::path::Path;
use std::process::{Command, ExitStatus};
use std::sync::mpsc::RecvTimeoutError;
use std::time::{Duration, Instant};

use tempfile::NamedTempFile;

use super::MARK;
use crate::observation::Limit;
use crate::process::{Process, Usage};
use crate::settings::{Limits, folder_of};

/// Starts the name of each file that a shell is given.
pub(super) const FILE_PREFIX: &str = ".birdstrike-";
pub(super) const TICK: Duration = Duration::from_millis(20);
/// Room for the shell itself, which no heap limit counts.
const SPARE_MEMORY: usize = 512 << 20;
/// A shell that uses no processor, or whose wrapper hides that it does, gets this many timeouts.
const WALL_TIME_FACTOR: u32 = 4;

/// Gets each line of a shell's output, and may have heard enough.
pub(super) type Reader<'a> = &'a mut dyn FnMut(&str) -> ControlFlow<()>;

/// A shell that runs programs.
pub(super) trait Server {
    /// Unless the outcome is [`Outcome::Done`], the shell is of no more use.
    fn run(&mut self, text: &str, limits: Limits, read: Reader) -> io::Result<Outcome>;

    fn is_alive(&self) -> bool;
}

pub(super) enum Outcome {
    Done { stderr: String },
    Died(Death),
    Limit(Limit),
}

pub(super) struct Death {
    pub status: Option<ExitStatus>,
    pub stderr: String,
    /// It was to go on with the next program.
    pub was_serving: bool,
}

/// Tells when a shell has passed the limits of one program.
pub(super) struct Meter {
    process: u32,
    limits: Limits,
    began: Instant,
    /// From the first reading, which a short run never gets to.
    cpu_time_before: Option<Duration>,
    next_reading: Duration,
}

impl Meter {
    pub fn start(process: u32, limits: Limits) -> Meter {
        Meter { process, limits, began: Instant::now(), cpu_time_before: None, next_reading: TICK }
    }

    pub fn exceeded(&mut self) -> Option<Limit> {
        let elapsed = self.began.elapsed();
        if elapsed < self.next_reading {
            return None;
        }
        self.next_reading = elapsed + TICK;
        let Usage { cpu_time, memory } = Usage::of(self.process).unwrap_or_default();
        // Threads may add up to more than the clock shows.
        let before = *self.cpu_time_before.get_or_insert(cpu_time);
        let used = cpu_time.saturating_sub(before).min(elapsed);
        if used.max(elapsed / WALL_TIME_FACTOR) > self.limits.timeout {
            return Some(Limit::Time);
        }
        (memory > self.limits.max_memory.saturating_add(SPARE_MEMORY)).then_some(Limit::Memory)
    }
}

/// A shell that was given a file, and whose output comes through a pipe.
pub(super) struct Piped {
    process: Option<Process>,
    /// Its file is a driver, which reads programs from standard input.
    is_serving: bool,
    /// Until the shell has read it.
    file: Option<NamedTempFile>,
}

impl Piped {
    pub fn start(command: Command, text: &str, is_serving: bool) -> io::Result<Piped> {
        Piped::start_beside(&env::temp_dir().join("a.js"), command, text, is_serving)
    }

    /// Its file gets the folder and the extension of `model`, by which node tells a module.
    pub fn start_beside(
        model: &Path,
        mut command: Command,
        text: &str,
        is_serving: bool,
    ) -> io::Result<Piped> {
        let suffix = format!(".{}", model.extension().unwrap_or("js".as_ref()).display());
        let mut name = tempfile::Builder::new();
        let mut file = name.prefix(FILE_PREFIX).suffix(&suffix).tempfile_in(folder_of(model))?;
        file.write_all(text.as_bytes())?;
        let mut process = Process::spawn_paced(command.arg(file.path()))?;
        if !is_serving {
            // A shell that waits for commands after its file would never end.
            process.close_input();
        }
        Ok(Piped { process: Some(process), is_serving, file: Some(file) })
    }
}

impl Server for Piped {
    fn run(&mut self, line: &str, limits: Limits, read: Reader) -> io::Result<Outcome> {
        let mut process = self.process.take().expect("it is alive");
        if self.is_serving {
            // If the shell has died, its standard error will say why.
            let _ = process.send(line);
        }
        let mut meter = Meter::start(process.id(), limits);
        let outcome = loop {
            match process.receive(TICK) {
                Ok(line) if self.is_serving && line.strip_prefix(MARK) == Some("done") => {
                    (self.process, self.file) = (Some(process), None);
                    return Ok(Outcome::Done { stderr: String::new() });
                }
                Ok(line) if read(&line).is_break() => {
                    break Outcome::Done { stderr: String::new() };
                }
                Ok(_) | Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => {
                    let (status, stderr) = process.wait();
                    let was_serving = self.is_serving;
                    return Ok(Outcome::Died(Death { status, stderr, was_serving }));
                }
            }
            if let Some(limit) = meter.exceeded() {
                break Outcome::Limit(limit);
            }
        };
        process.abandon();
        Ok(outcome)
    }

    fn is_alive(&self) -> bool {
        self.process.is_some()
    }
}

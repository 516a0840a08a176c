//! A place to run programs, whose process is replaced whenever it dies.

use std::collections::VecDeque;
use std::io;
use std::process::ExitStatus;
use std::sync::Arc;
use std::sync::mpsc::RecvTimeoutError;
use std::time::Duration;

use super::{GREETING, PANIC_MARK, Reply, WorkerCommand, address_space};
use crate::observation::{Ending, Limit, Observation, Run, WorkerHistory};
use crate::observe::Request;
use crate::process::Process;
use crate::settings::{Configuration, EngineKind, Settings};
use crate::text::printable;

const TICK: Duration = Duration::from_millis(50);
/// How long a worker may stay silent on a busy machine, besides 20 times its CPU budget.
const GRACE: Duration = Duration::from_secs(30);
const RECENT_PROGRAMS: usize = 8;

pub(super) type StopCondition = Arc<dyn Fn() -> bool + Send + Sync>;

/// Why a program got no verdict.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum WorkerError {
    #[error("cannot start a worker process: {0}")]
    Start(#[from] io::Error),
    #[error("the profile {0}")]
    Profile(String),
    /// The machine or an outside shell is no longer fit to run programs.
    #[error("{0}")]
    Setup(String),
    /// The condition given to [`Pool::stop_when`](super::Pool::stop_when) came true.
    #[error("the work was stopped")]
    Stopped,
}

/// One member of a [`Pool`](super::Pool).
pub struct Worker {
    pub(super) command: WorkerCommand,
    pub(super) should_stop: StopCondition,
    process: Option<Process>,
    /// Of the running process or, if there is none, of the last one.
    recent: VecDeque<String>,
    last_stderr: String,
}

enum Answer {
    Line(String),
    Died,
    /// The process is stopped or deadlocked, which its own watchdog cannot see.
    Silence,
}

impl Worker {
    pub(super) fn new(command: WorkerCommand) -> Self {
        let (recent, last_stderr) = Default::default();
        Worker { command, should_stop: Arc::new(|| false), process: None, recent, last_stderr }
    }

    /// Runs `source` once: in a juror, or in the interpreter of Birdstrike's engine.
    pub fn run_once(
        &mut self,
        engine: EngineKind,
        source: &str,
        settings: &Settings,
    ) -> Result<Observation, WorkerError> {
        let run = Run { configuration: Some(Configuration::interpreter()), ..Run::of(engine) };
        self.observe(Request::new(&run, settings, source))
    }

    /// Runs `source` once in the subject, under its plainest flags.
    #[doc(hidden)]
    pub fn run_subject(
        &mut self,
        source: &str,
        settings: &Settings,
    ) -> Result<Observation, WorkerError> {
        let Some(profile) = settings.subject.profile() else {
            return self.run_once(settings.subject.engine(), source, settings);
        };
        let run = Run::of_shell(profile, profile.reference_setup());
        self.observe(Request::new(&run, settings, source))
    }

    /// Starts a process, and sends it `request`. One that is killed just then gets a successor.
    fn start(&mut self, request: &str) -> Result<(), WorkerError> {
        const ATTEMPTS: usize = 3;
        self.recent.clear();
        for _ in 0..ATTEMPTS {
            self.process = Some(self.command.spawn()?);
            if matches!(self.wait(GRACE)?, Answer::Line(line) if line == GREETING)
                && self.send(request)
            {
                return Ok(());
            }
            self.end();
        }
        Err(io::Error::other(format!("it did not answer. {}", printable(&self.last_stderr))).into())
    }

    fn send(&mut self, request: &str) -> bool {
        self.process.as_mut().is_some_and(|process| process.send(request).is_ok())
    }

    fn end(&mut self) -> Option<ExitStatus> {
        let (status, stderr) = self.process.take()?.end();
        self.last_stderr = stderr;
        status
    }

    /// Counts ticks and not the time of day, so that a suspended campaign times nothing out.
    fn wait(&mut self, patience: Duration) -> Result<Answer, WorkerError> {
        for _ in 0..patience.as_millis() / TICK.as_millis() {
            if (self.should_stop)() {
                self.end();
                return Err(WorkerError::Stopped);
            }
            match self.process.as_ref().expect("a request was sent").receive(TICK) {
                Ok(line) => return Ok(Answer::Line(line)),
                Err(RecvTimeoutError::Disconnected) => return Ok(Answer::Died),
                Err(RecvTimeoutError::Timeout) => {}
            }
        }
        Ok(Answer::Silence)
    }

    fn describe_death(&mut self) -> Ending {
        let status = self.end().map_or("lost".to_owned(), |status| status.to_string());
        let mut lines = self.last_stderr.lines().filter(|line| !line.is_empty());
        let panic = lines.clone().find_map(|line| line.strip_prefix(PANIC_MARK)?.split_once(": "));
        let status = status.trim_end_matches(" (core dumped)");
        let (site, message) = panic.unwrap_or((status, lines.next_back().unwrap_or_default()));
        Ending::Crash { site: site.to_owned(), message: message.to_owned() }
    }

    pub(crate) fn observe(&mut self, request: Request) -> Result<Observation, WorkerError> {
        address_space::check(request.limits).map_err(WorkerError::Setup)?;
        let line = serde_json::to_string(&request).expect("a request is plain data") + "\n";
        // No engine is to blame if the process died while it was idle.
        if !self.send(&line) {
            self.start(&line)?;
        }
        if self.recent.back() != Some(&request.source) {
            self.recent.drain(..self.recent.len().saturating_sub(RECENT_PROGRAMS - 1));
            self.recent.push_back(request.source);
        }

        let patience = request.limits.timeout.saturating_mul(20).saturating_add(GRACE);
        let reply = match self.wait(patience)? {
            Answer::Line(line) => serde_json::from_str::<Reply>(&line).ok(),
            Answer::Died => None,
            Answer::Silence => {
                let observation = Observation::new(Vec::new(), Ending::Limit(Limit::Time));
                Some(Reply { observation: Ok(observation), retiring: true })
            }
        };
        let Some(Reply { observation, retiring }) = reply else {
            return Ok(Observation::new(Vec::new(), self.describe_death()));
        };
        if retiring {
            self.end();
        }
        observation.map_err(|problem| WorkerError::Setup(printable(&problem)))
    }

    /// Ends the process, and returns what is known of its runs.
    pub(crate) fn restart(&mut self) -> WorkerHistory {
        self.end();
        let stderr = std::mem::take(&mut self.last_stderr);
        WorkerHistory { programs: self.recent.drain(..).collect(), stderr }
    }
}

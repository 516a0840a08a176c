//! Reduces a program while an outside command accepts it.

use std::ffi::OsString;
use std::path::Path;
use std::process::{Command, ExitStatus, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use birdstrike_oracle::internal::ProcessTree;
use birdstrike_oracle::{
    Ending, EngineKind, Header, Observation, Pool, Settings, Worker, WorkerError,
};

use super::{Predicate, Reduced, Reduction, ReductionObserver};
use crate::Error;

const FIRST_TIMEOUT: Duration = Duration::from_secs(300);
const MIN_TIMEOUT: Duration = Duration::from_secs(1);
/// How often the command has to accept the input.
const FIRST_TRIES: usize = 3;

/// An interestingness test, as C-Reduce takes them.
pub struct TestCommand {
    /// A line for `sh`.
    pub line: String,
    /// The name under which it finds each candidate.
    pub file_name: OsString,
    /// By default, ten times what the input takes.
    pub timeout: Option<Duration>,
    /// Whether to refuse candidates that add a touch or an uncaught error.
    pub guards: bool,
    pub stop: Arc<AtomicBool>,
}

impl TestCommand {
    /// `None` if it did not end in time.
    fn run(&self, text: &str, timeout: Duration) -> Result<Option<ExitStatus>, Error> {
        let folder = tempfile::tempdir().map_err(Error::at(&env::temp_dir()))?;
        let file = folder.path().join(&self.file_name);
        fs::write(&file, text).map_err(Error::at(&file))?;
        let mut shell = Command::new("sh");
        shell.arg("-c").arg(self.script()).arg("sh").arg(&file).current_dir(&folder);
        shell.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
        let mut tree = ProcessTree::spawn(&mut shell).map_err(Error::at(Path::new("sh")))?;
        let began = Instant::now();
        while began.elapsed() < timeout {
            if self.stop.load(Ordering::Relaxed) {
                return Err(WorkerError::Stopped.into());
            }
            if let Some(status) = tree.try_wait().map_err(Error::at(Path::new("sh")))? {
                return Ok(Some(status));
            }
            thread::sleep(Duration::from_micros(200) + began.elapsed().min(MIN_TIMEOUT) / 20);
        }
        Ok(None)
    }

    /// The command runs in another folder, so words that name files in this one, such as
    /// `./test.sh`, become absolute. The candidate's own name does not.
    fn script(&self) -> String {
        let line = self.line.trim();
        let absolute = |word: &str, is_first: bool| {
            let path = Path::new(word);
            let is_candidate = path.strip_prefix(".").unwrap_or(path) == self.file_name;
            let looks_like_path = is_first || word.contains(['/', '.']);
            if !looks_like_path || is_candidate || !path.is_file() {
                return None;
            }
            let path = std::path::absolute(path).ok()?;
            Some(format!("'{}'", path.to_str()?.replace('\'', r"'\''")))
        };
        let mut quotes = 0;
        let words = line.split(' ').enumerate().map(|(index, word)| {
            let is_quoted = quotes % 2 == 1;
            quotes += word.matches(['"', '\'']).count();
            absolute(word, index == 0).filter(|_| !is_quoted).unwrap_or_else(|| word.to_owned())
        });
        absolute(line, true).unwrap_or_else(|| words.collect::<Vec<_>>().join(" ")) + " \"$1\""
    }
}

#[derive(Clone)]
struct Accepted<'a> {
    command: &'a TestCommand,
    timeout: Duration,
    /// The command may be reading it.
    header: Option<Header>,
    settings: Settings,
    /// An embedded engine that can run the program, and what it saw there.
    reference: Option<(EngineKind, Observation)>,
}

impl Predicate for Accepted<'_> {
    fn test(&self, worker: &mut Worker, candidate: &str) -> Result<Option<Self>, Error> {
        let mut next = self.clone();
        if let Some((engine, before)) = next.reference.as_mut().filter(|_| self.command.guards) {
            let now = worker.run_once(*engine, candidate, &self.settings)?;
            let is_known = |name| before.touches.iter().any(|touch| touch.description == name);
            let adds_touch = now.touches.iter().any(|touch| !is_known(touch.description.as_str()));
            let adds_error =
                now.ending != Ending::Finished && now.ending.kind() != before.ending.kind();
            if adds_touch || adds_error {
                return Ok(None);
            }
            *before = now;
        }
        let status = self.command.run(&self.file(candidate), self.timeout)?;
        Ok(status.is_some_and(|status| status.success()).then_some(next))
    }

    fn reference(&self) -> Option<(EngineKind, Settings)> {
        self.reference.as_ref().map(|(engine, _)| (*engine, self.settings.clone()))
    }

    fn file(&self, candidate: &str) -> String {
        self.header.as_ref().map_or(candidate.to_owned(), |header| header.attach(candidate))
    }
}

/// Reduces `source` while `command` exits with 0. `settings` bound the runs of the guard.
pub fn reduce_by_command(
    pool: &mut Pool,
    source: &str,
    command: &TestCommand,
    settings: &Settings,
    observer: &mut dyn ReductionObserver,
) -> Result<Reduced, Error> {
    let slowest = try_on_input(command, source)?;
    let mut settings = settings.clone();
    settings.fault = None;
    let mut reference = None;
    for engine in [EngineKind::Birdstrike, EngineKind::QuickJs] {
        let seen = pool.worker().run_once(engine, source, &settings)?;
        if seen.ending.has_run() {
            if engine == EngineKind::Birdstrike {
                let enough = seen.activity.steps.saturating_mul(4) + 100_000;
                settings.limits.max_steps = settings.limits.max_steps.min(enough);
            }
            reference = Some((engine, seen));
            break;
        } else if command.guards {
            let lost = if engine == EngineKind::Birdstrike { "touches" } else { "errors" };
            let ending = seen.ending;
            observer.note(&format!("no guard against new {lost}, since in {engine}: {ending}"));
        }
    }
    let timeout = command.timeout.unwrap_or(MIN_TIMEOUT.max(10 * slowest));
    let header = Header::read(source).ok().flatten();
    let predicate = Accepted { command, timeout, header, settings, reference };
    let mut reduction = Reduction::new(pool, observer, predicate, source);
    let outcome = reduction.shrink();
    reduction.finish(outcome)
}

/// Makes sure that the command always accepts the input. Returns its longest time.
fn try_on_input(command: &TestCommand, source: &str) -> Result<Duration, Error> {
    let timeout = command.timeout.unwrap_or(FIRST_TIMEOUT);
    let (mut slowest, mut refusals) = (Duration::ZERO, Vec::new());
    for _ in 0..FIRST_TRIES {
        let began = Instant::now();
        let status = command.run(source, timeout)?.ok_or(Error::TestTooSlow(timeout))?;
        slowest = slowest.max(began.elapsed());
        refusals.extend((!status.success()).then_some(status));
    }
    match refusals.len() {
        0 => Ok(slowest),
        FIRST_TRIES => Err(Error::TestRefuses(refusals[0])),
        refused => Err(Error::TestIsFlaky { accepted: FIRST_TRIES - refused, tries: FIRST_TRIES }),
    }
}

//! Runs an outside shell, from inside a worker process.

use std::io::{self, Write};
use std::process::ExitStatus;
use std::sync::mpsc::RecvTimeoutError;
use std::time::{Duration, Instant};

use birdstrike_engine::specifier;
use tempfile::NamedTempFile;

use super::MARK;
use super::script::Invocation;
use crate::observation::{Ending, Limit, Observation, Rejection, UNKNOWN_CLASS};
use crate::observe::Request;
use crate::observe::transcript::Transcript;
use crate::process::Process;
use crate::settings::Limits;
use crate::text::printable;

const TICK: Duration = Duration::from_millis(20);
/// Room for the shell itself, which no heap limit counts.
const SPARE_MEMORY: usize = 512 << 20;
/// Shells keep a little of each realm.
const PROGRAMS_PER_PROCESS: u32 = 300;

/// The shells that stay alive between programs, one for each command line.
#[derive(Default)]
pub(crate) struct Shells(Vec<Shell>);

struct Shell {
    command: Vec<String>,
    process: Process,
    programs: u32,
    /// Until the shell has read it.
    file: Option<NamedTempFile>,
}

/// How far a program has come, by what the harness has written.
#[derive(Default)]
struct Progress {
    transcript: Transcript,
    has_parsed: bool,
    ending: Option<Ending>,
    rejections: Option<Vec<Rejection>>,
    /// The first of the shell's own lines.
    remark: String,
}

impl Shells {
    /// Fails if the shell cannot be started, which says nothing about the program.
    pub fn observe(&mut self, request: &Request) -> Result<Observation, String> {
        let (profile, set) = request.shell.as_ref().expect("the request is for a shell");
        // A profile's realm has no loader, so it would fail the one import that a script may make.
        let mut texts = request.prelude.as_deref().into_iter().chain([&*request.source]);
        if request.module.is_some() || texts.any(|text| text.contains(specifier::DATA_URL)) {
            return Ok(Observation::new(Vec::new(), Ending::Unsupported("modules".into())));
        }
        let invocation = Invocation::new(profile, *set, request);
        let mut progress = Progress::default();
        let ending = self.run(invocation, request.limits, &mut progress);
        let ending =
            ending.map_err(|error| format!("cannot run `{}`: {error}", profile.command[0]))?;
        let seen = Observation::new(progress.transcript.take(), ending);
        Ok(Observation { rejections: progress.rejections, ..seen })
    }

    fn run(
        &mut self,
        it: Invocation,
        limits: Limits,
        progress: &mut Progress,
    ) -> io::Result<Ending> {
        let mut shell = match self.0.iter().position(|shell| shell.command == it.command) {
            Some(index) => self.0.swap_remove(index),
            None => Shell::start(it.command, it.driver.as_ref().unwrap_or(&it.scripts[0]))?,
        };
        if it.driver.is_some() {
            // If the shell has died, its standard error will say why.
            let _ = shell.process.send(&ascii_json(&it.scripts));
        }
        let started = Instant::now();
        let mut next_reading = TICK;
        loop {
            match shell.process.receive(TICK) {
                Ok(line) if line.strip_prefix(MARK) == Some("done") => break,
                Ok(line) => progress.read(&line),
                Err(RecvTimeoutError::Disconnected) => {
                    let (status, stderr) = shell.process.wait();
                    return Ok(progress.ending_after_exit(status, &stderr, it.driver.is_some()));
                }
                Err(RecvTimeoutError::Timeout) => {}
            }
            // A program may catch what `quit` throws, and go on for ever.
            if let Some(quit @ Ending::Quit(_)) = &progress.ending {
                shell.process.abandon();
                return Ok(quit.clone());
            }
            if started.elapsed() > limits.timeout {
                shell.process.abandon();
                return Ok(Ending::Limit(Limit::Time));
            }
            if started.elapsed() > next_reading {
                next_reading += TICK;
                if shell.process.resident_memory() > limits.max_memory.saturating_add(SPARE_MEMORY)
                {
                    shell.process.abandon();
                    return Ok(Ending::Limit(Limit::Memory));
                }
            }
        }
        (shell.programs, shell.file) = (shell.programs + 1, None);
        self.0.extend((shell.programs < PROGRAMS_PER_PROCESS).then_some(shell));
        Ok(progress.ending(""))
    }
}

impl Shell {
    fn start(command: Vec<String>, text: &str) -> io::Result<Shell> {
        let mut file = tempfile::Builder::new().prefix("birdstrike-").suffix(".js").tempfile()?;
        file.write_all(text.as_bytes())?;
        let mut shell = std::process::Command::new(&command[0]);
        shell.args(&command[1..]).arg(file.path());
        Ok(Shell { process: Process::spawn(&mut shell)?, command, programs: 0, file: Some(file) })
    }
}

impl Progress {
    fn read(&mut self, line: &str) {
        let Some(message) = line.strip_prefix(MARK) else {
            if self.remark.is_empty() {
                self.remark = printable(line);
            }
            return;
        };
        match message.split_once(' ').unwrap_or((message, "")) {
            // A shell cannot be stopped on the spot, but what it goes on to do does not count.
            _ if matches!(self.ending, Some(Ending::Quit(_) | Ending::Unsupported(_))) => {}
            ("print", _) if matches!(self.ending, Some(Ending::Uncaught { .. })) => {}
            ("quit", code) => self.ending = Some(Ending::Quit(code.parse().unwrap_or(0))),
            ("lacks", what) => self.ending = Some(Ending::Unsupported(what.to_owned())),
            ("tracks", _) => self.rejections = Some(Vec::new()),
            ("rejected", class) => {
                let rejection =
                    Rejection { class: class.to_owned(), message: String::new(), text: None };
                let list = self.rejections.get_or_insert_default();
                list.extend((list.len() < Rejection::MOST).then_some(rejection));
            }
            ("print", text) => self.transcript.record(&unescape(text)),
            ("parsed", _) => self.has_parsed = true,
            ("ended", _) => self.ending = Some(Ending::Finished),
            (_, class) => {
                let message = "in the outside shell".to_owned();
                self.ending = Some(Ending::Uncaught { class: class.to_owned(), message });
            }
        }
    }

    fn ending(&mut self, stderr: &str) -> Ending {
        let lines = stderr.lines().chain([&*self.remark]).filter(|line| !line.trim().is_empty());
        let message = lines.clone().find(|line| line.contains("rror")).or(lines.clone().next());
        let message = printable(message.unwrap_or("it printed nothing"));
        match self.ending.take() {
            _ if !self.has_parsed => Ending::Syntax(message),
            Some(ending) => ending,
            None => Ending::Uncaught { class: UNKNOWN_CLASS.to_owned(), message },
        }
    }

    fn ending_after_exit(
        &mut self,
        status: Option<ExitStatus>,
        stderr: &str,
        serves: bool,
    ) -> Ending {
        /// What a Rust program exits with after a panic, and from where on `sh` reports a signal.
        const PANIC: i32 = 101;
        const SIGNALS: i32 = 129;
        let code = status.and_then(|status| status.code());
        if serves || matches!(code, None | Some(PANIC | SIGNALS..)) {
            let status = status.map_or("lost".to_owned(), |status| status.to_string());
            let lines = stderr.lines().chain([&*self.remark]);
            let message = lines.map(str::trim).find(|line| line.contains(char::is_alphabetic));
            let site = status.trim_end_matches(" (core dumped)").to_owned();
            return Ending::Crash { site, message: printable(message.unwrap_or_default()) };
        }
        self.ending(stderr)
    }
}

/// One line that reads the same in any encoding.
fn ascii_json(scripts: &[String]) -> String {
    let json = serde_json::to_string(scripts).expect("strings are plain data");
    let escaped = json.encode_utf16().map(|unit| match u8::try_from(unit) {
        Ok(byte @ ..0x7f) => char::from(byte).to_string(),
        _ => format!("\\u{unit:04x}"),
    });
    escaped.chain(["\n".to_owned()]).collect()
}

/// Undoes the harness's `\HEX;` for each code unit that is not plain ASCII.
fn unescape(text: &str) -> String {
    let mut parts = text.split('\\');
    let mut units = Vec::from_iter(parts.next().unwrap_or_default().encode_utf16());
    for (digits, plain) in parts.filter_map(|part| part.split_once(';')) {
        units.extend(u16::from_str_radix(digits, 16).into_iter().chain(plain.encode_utf16()));
    }
    String::from_utf16_lossy(&units)
}

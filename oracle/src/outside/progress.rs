//! How far a program has come in an outside shell, by what the harness has written.

use super::server::{Death, FILE_PREFIX, Outcome};
use super::{MARK, crash};
use crate::observation::{Activity, Ending, Observation, Rejection, UNKNOWN_CLASS};
use crate::observe::transcript::Transcript;
use crate::text::printable;

/// A shell that dies says why in its last lines.
const MAX_REMARKS: usize = 100;

#[derive(Default)]
pub(super) struct Progress {
    transcript: Transcript,
    has_parsed: bool,
    ending: Option<Ending>,
    rejections: Option<Vec<Rejection>>,
    tiers: Vec<String>,
    /// The shell's own lines.
    remarks: Vec<String>,
}

impl Progress {
    pub fn read(&mut self, line: &str) {
        let Some(message) = line.strip_prefix(MARK) else {
            self.remarks.drain(..self.remarks.len().saturating_sub(MAX_REMARKS));
            self.remarks.push(line.to_owned());
            return;
        };
        match message.split_once(' ').unwrap_or((message, "")) {
            // A shell cannot be stopped on the spot, but what it goes on to do does not count.
            _ if matches!(self.ending, Some(Ending::Quit(_) | Ending::Unsupported(_))) => {}
            ("print", _) if matches!(self.ending, Some(Ending::Uncaught { .. })) => {}
            ("print", text) => self.transcript.record(&unescape(text)),
            ("quit", code) => self.ending = Some(Ending::Quit(code.parse().unwrap_or(0))),
            ("lacks", what) => self.ending = Some(Ending::Unsupported(what.to_owned())),
            ("tracks", _) => self.rejections = Some(Vec::new()),
            ("rejected", class) => {
                let rejection =
                    Rejection { class: class.to_owned(), message: String::new(), text: None };
                let list = self.rejections.get_or_insert_default();
                list.extend((list.len() < Rejection::MOST).then_some(rejection));
            }
            ("tier", name) => self.tiers.push(name.to_owned()),
            ("parsed", _) => self.has_parsed = true,
            ("ended", _) => self.ending = Some(Ending::Finished),
            (_, class) => {
                let message = "(its message is not read)".to_owned();
                self.ending = Some(Ending::Uncaught { class: class.to_owned(), message });
            }
        }
    }

    /// A program may catch what `quit` throws, and go on for ever.
    pub fn has_quit(&self) -> bool {
        matches!(self.ending, Some(Ending::Quit(_)))
    }

    pub fn finish(mut self, outcome: Outcome) -> Observation {
        let ending = match outcome {
            Outcome::Limit(limit) => Ending::Limit(limit),
            Outcome::Done { stderr } => self.ending(&stderr),
            Outcome::Died(death) => self.ending_after(&death),
        };
        let activity = Activity { tiers: self.tiers, ..Activity::default() };
        let seen = Observation::new(self.transcript.take(), ending);
        Observation { rejections: self.rejections, activity, ..seen }
    }

    fn output(&self, stderr: &str) -> String {
        format!("{stderr}\n{}", self.remarks.join("\n"))
    }

    fn ending_after(&mut self, death: &Death) -> Ending {
        crash::ending(death, &self.output(&death.stderr))
            .unwrap_or_else(|| self.ending(&death.stderr))
    }

    fn ending(&mut self, stderr: &str) -> Ending {
        let message = error_line(&self.output(stderr));
        match self.ending.take() {
            Some(lack @ Ending::Unsupported(_)) => lack,
            _ if !self.has_parsed => Ending::Syntax(message),
            Some(ending) => ending,
            None => Ending::Uncaught { class: UNKNOWN_CLASS.to_owned(), message },
        }
    }
}

/// The line of a shell's output that most likely says what went wrong.
pub(super) fn error_line(output: &str) -> String {
    let mut lines = output.lines().map(str::trim).filter(|line| !line.is_empty());
    let named = lines.clone().find(|line| line.contains("Error: "));
    let line = named.or(lines.clone().find(|line| line.contains("rror"))).or(lines.next());
    // The name of the shell's file is another in each run.
    let words = line.unwrap_or("it printed nothing").split(' ');
    printable(&Vec::from_iter(words.filter(|word| !word.contains(FILE_PREFIX))).join(" "))
}

/// Undoes JavaScript's `escape`, which writes a code unit as `%XX` or `%uXXXX`.
fn unescape(text: &str) -> String {
    let mut parts = text.split('%');
    let mut units = Vec::from_iter(parts.next().unwrap_or_default().encode_utf16());
    for part in parts {
        let (part, digits) = part.strip_prefix('u').map_or((part, 2), |rest| (rest, 4));
        let (digits, plain) = part.split_at_checked(digits).unwrap_or(("", part));
        units.extend(u16::from_str_radix(digits, 16).into_iter().chain(plain.encode_utf16()));
    }
    String::from_utf16_lossy(&units)
}

//! Writing to the standard streams, whose readers may be gone.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::path::Path;

use birdstrike_oracle::internal::{escaped, printable};
use indicatif::{ProgressBar, ProgressStyle};

/// Writes a result and a line end. A closed pipe is no error, so the exit code still counts.
pub fn result(text: impl Display) -> io::Result<()> {
    // A program that goes to a file or a pipe has to arrive as it is.
    let text = text.to_string();
    let text = if io::stdout().is_terminal() { visible(&text) } else { text };
    match writeln!(io::stdout(), "{text}") {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        Err(error) => Err(io::Error::other(format!("cannot write the output: {error}"))),
        Ok(()) => Ok(()),
    }
}

pub fn note(text: impl Display) {
    // There is nowhere left to report a failure.
    let _ = writeln!(io::stderr(), "{}", visible(&text.to_string()));
}

pub fn skipped(file: &Path, reason: &str) {
    note(format_args!("skipped {}: {}", path(file), printable(reason)));
}

/// Of something that the command does without.
pub fn warning(text: impl Display) {
    note(format_args!("warning: {}", printable(&text.to_string())));
}

pub fn error(text: impl Display) {
    note(format_args!("error: {}", escaped(&text.to_string())));
}

/// A status line on standard error. It shows only on a terminal, and goes when it is dropped.
pub fn live_line() -> ProgressBar {
    let style = ProgressStyle::with_template("{spinner} {elapsed_precise}  {wide_msg}");
    ProgressBar::new_spinner().with_style(style.expect("the template is valid"))
}

/// Keeps line ends and tabs, and spells out all other characters that do not show.
pub fn visible(text: &str) -> String {
    let line = |line: &str| line.split('\t').map(escaped).collect::<Vec<_>>().join("\t");
    text.replace("\r\n", "\n").split('\n').map(line).collect::<Vec<_>>().join("\n")
}

pub fn path(path: &Path) -> String {
    printable(&path.to_string_lossy())
}

/// `count` and `noun`, in the plural where needed.
pub fn counted(count: impl TryInto<u64>, noun: &str) -> String {
    match count.try_into().unwrap_or(u64::MAX) {
        1 => format!("1 {noun}"),
        count => format!("{count} {noun}s"),
    }
}

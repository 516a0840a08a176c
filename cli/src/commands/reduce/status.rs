//! Shows a reduction's progress on standard error, and keeps its best result on disk.

use std::fmt;
use std::fs::{self, File};
use std::path::Path;
use std::time::{Duration, Instant};

use birdstrike_campaign::reduction::ReductionObserver;
use birdstrike_oracle::internal::printable;
use indicatif::ProgressBar;

use crate::output::{self, counted};

const PLAIN_INTERVAL: Duration = Duration::from_secs(5);

/// Without white space and comment lines.
#[derive(Clone, Copy)]
pub struct Size {
    pub lines: usize,
    pub characters: usize,
}

impl Size {
    pub fn of(text: &str) -> Size {
        let code = text.lines().map(str::trim).filter(|l| !l.is_empty() && !l.starts_with("//"));
        let characters = code.clone().flat_map(str::chars).filter(|c| !c.is_whitespace()).count();
        Size { lines: code.count(), characters }
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({})", counted(self.lines, "line"), counted(self.characters, "character"))
    }
}

pub struct Status<'a> {
    out: Option<&'a Path>,
    line: ProgressBar,
    size: Size,
    tests: usize,
    began: Instant,
    shown: Instant,
}

impl<'a> Status<'a> {
    /// Fails now, and not after the work, if `out` has no folder to be written to.
    pub fn new(size: Size, out: Option<&'a Path>) -> Result<Self, String> {
        if let Some(out) = out {
            let is_new = !out.exists();
            let opened = File::options().append(true).create(true).open(out);
            let undone = opened.and_then(|_| if is_new { fs::remove_file(out) } else { Ok(()) });
            undone.map_err(|error| cannot_write(out, error))?;
        }
        let now = Instant::now();
        Ok(Status { out, line: output::live_line(), size, tests: 0, began: now, shown: now })
    }

    /// The tests and the seconds so far.
    pub fn totals(&self) -> (usize, f64) {
        (self.tests, self.began.elapsed().as_secs_f64())
    }

    pub fn finish(self, text: &str) -> Result<(), String> {
        self.out.map_or(Ok(()), |out| fs::write(out, text).map_err(|e| cannot_write(out, e)))
    }
}

fn cannot_write(out: &Path, error: std::io::Error) -> String {
    format!("cannot write {}: {error}", out.display())
}

impl ReductionObserver for Status<'_> {
    fn tested(&mut self, candidates: usize) {
        self.tests += candidates;
        let progress = format!("{} after {}", self.size, counted(self.tests, "test"));
        if !self.line.is_hidden() {
            self.line.set_message(progress);
        } else if self.shown.elapsed() >= PLAIN_INTERVAL {
            self.shown = Instant::now();
            output::note(format_args!("{:.0}s: {progress}", self.totals().1));
        }
    }

    fn improved(&mut self, text: &str) {
        self.size = Size::of(text);
        // A pipe or a device gets only the last result, whose writing also reports any error.
        if let Some(out) = self.out.filter(|out| out.is_file() || !out.exists()) {
            let _ = fs::write(out, text);
        }
    }

    fn note(&mut self, text: &str) {
        self.line.suspend(|| output::note(printable(text)));
    }
}

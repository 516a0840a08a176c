//! Shows a reduction's progress on standard error, and keeps its best result on disk.

use std::time::{Duration, Instant};

use birdstrike_campaign::reduction::{ReductionObserver, Size};
use birdstrike_oracle::internal::printable;
use indicatif::ProgressBar;

use crate::output::{self, counted};
use crate::output_file::OutputFile;

const PLAIN_INTERVAL: Duration = Duration::from_secs(5);

pub fn size_text(Size { lines, characters }: Size) -> String {
    format!("{} ({})", counted(lines, "line"), counted(characters, "character"))
}

pub struct Status<'a> {
    out: Option<&'a OutputFile>,
    line: ProgressBar,
    size: Size,
    tests: usize,
    began: Instant,
    shown: Instant,
}

impl<'a> Status<'a> {
    pub fn new(size: Size, out: Option<&'a OutputFile>) -> Self {
        let now = Instant::now();
        Status { out, line: output::live_line(), size, tests: 0, began: now, shown: now }
    }

    /// The tests and the seconds so far.
    pub fn totals(&self) -> (usize, f64) {
        (self.tests, self.began.elapsed().as_secs_f64())
    }

    pub fn finish(self, text: &str) -> Result<(), String> {
        self.out.map_or(Ok(()), |out| out.write(text))
    }
}

impl ReductionObserver for Status<'_> {
    fn tested(&mut self, candidates: usize) {
        self.tests += candidates;
        let progress = format!("{} after {}", size_text(self.size), counted(self.tests, "test"));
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
        if let Some(out) = self.out.filter(|out| out.is_replaced()) {
            let _ = out.write(text);
        }
    }

    fn note(&mut self, text: &str) {
        self.line.suspend(|| output::note(printable(text)));
    }
}

//! Reads a pipe in fewer, larger pieces.
//!
//! A shell flushes each line that it prints. To wake the reader for each costs more than the program
//! that prints them, so during a burst of lines the reader lets them pile up.

use std::io::{self, Read};
use std::thread;
use std::time::{Duration, Instant};

const PAUSE: Duration = Duration::from_millis(1);
/// A program that prints fewer pieces in a row is not kept waiting.
const SHORTEST_BURST: u32 = 8;

pub(super) struct Paced<R> {
    pipe: R,
    /// How many reads in a row have had to wait for less than a pause.
    burst: u32,
}

impl<R> Paced<R> {
    pub fn new(pipe: R) -> Self {
        Paced { pipe, burst: 0 }
    }
}

impl<R: Read> Read for Paced<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.burst >= SHORTEST_BURST {
            thread::sleep(PAUSE);
        }
        let began = Instant::now();
        let length = self.pipe.read(buffer)?;
        // A writer that fills the pipe is waiting for us.
        let goes_on = began.elapsed() < PAUSE && length < buffer.len() / 2;
        self.burst = if goes_on { self.burst.saturating_add(1) } else { 0 };
        Ok(length)
    }
}

//! A worker or an outside shell and its pipes, as its parent sees them.

mod paced;
mod tree;
mod usage;

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdin, ChildStdout, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use paced::Paced;
pub use tree::ProcessTree;
pub(crate) use usage::Usage;

const PIPE_SIZE: usize = 64 << 10;

/// Dropping it kills the process.
pub(crate) struct Process {
    child: Child,
    stdin: Option<ChildStdin>,
    lines: Receiver<String>,
    stderr: Option<JoinHandle<String>>,
}

impl Process {
    pub fn spawn(command: &mut Command) -> io::Result<Process> {
        Process::spawn_with(command, |output| output)
    }

    /// For a process that writes many short lines, each by itself.
    pub fn spawn_paced(command: &mut Command) -> io::Result<Process> {
        Process::spawn_with(command, Paced::new)
    }

    fn spawn_with<R: Read + Send + 'static>(
        command: &mut Command,
        reader: fn(ChildStdout) -> R,
    ) -> io::Result<Process> {
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn()?;
        let (stdin @ Some(_), Some(stdout), Some(stderr)) =
            (child.stdin.take(), child.stdout.take(), child.stderr.take())
        else {
            unreachable!("all three are piped");
        };
        let (sender, lines) = mpsc::channel();
        thread::Builder::new().spawn(move || {
            let mut lines = BufReader::with_capacity(PIPE_SIZE, reader(stdout))
                .split(b'\n')
                .map_while(Result::ok);
            lines.try_for_each(|line| sender.send(String::from_utf8_lossy(&line).into_owned()))
        })?;
        let stderr = Some(thread::Builder::new().spawn(move || read_tail(stderr))?);
        Ok(Process { child, stdin, lines, stderr })
    }

    pub fn send(&mut self, line: &str) -> io::Result<()> {
        self.stdin.as_mut().ok_or(io::ErrorKind::BrokenPipe)?.write_all(line.as_bytes())
    }

    pub fn close_input(&mut self) {
        self.stdin = None;
    }

    pub fn id(&self) -> u32 {
        self.child.id()
    }

    pub fn receive(&self, patience: Duration) -> Result<String, RecvTimeoutError> {
        self.lines.recv_timeout(patience)
    }

    /// Kills the process unless it has ended. Returns how it ended, and its standard error.
    pub fn end(&mut self) -> (Option<ExitStatus>, String) {
        if self.stderr.is_some() {
            tree::kill(&mut self.child);
        }
        // This fails only if the process is gone already.
        let _ = self.child.kill();
        self.wait()
    }

    /// Kills the process, and does not wait for its children to close its standard error.
    pub fn abandon(mut self) {
        self.stderr = None;
    }

    /// For a process that has closed its output.
    pub fn wait(&mut self) -> (Option<ExitStatus>, String) {
        let status = self.child.wait().ok();
        (status, self.stderr.take().and_then(|reader| reader.join().ok()).unwrap_or_default())
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.end();
    }
}

fn read_tail(mut stream: impl Read) -> String {
    const MAX_BYTES: usize = 16 << 10;
    let (mut tail, mut buffer) = (Vec::new(), [0; 4096]);
    while let Ok(length @ 1..) = stream.read(&mut buffer) {
        tail.extend_from_slice(&buffer[..length]);
        tail.drain(..tail.len().saturating_sub(MAX_BYTES));
    }
    String::from_utf8_lossy(&tail).into_owned()
}

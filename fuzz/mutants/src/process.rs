//! A runner process, as the tool sees it.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};

use anyhow::{Context, Result};

use crate::protocol::{EXIT_AT_LIMIT, REPLY_MARK, Reply, Request};

/// Why there is no reply.
pub enum Death {
    AtLimit,
    Crash,
}

/// Starts a process when it needs one, and so outlives crashes.
pub struct Runner<'a> {
    binary: &'a Path,
    slot: Option<u16>,
    process: Option<Process>,
}

struct Process {
    child: Child,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
}

impl<'a> Runner<'a> {
    /// With no `slot`, the engine is clean.
    pub fn new(binary: &'a Path, slot: Option<u16>) -> Runner<'a> {
        Runner { binary, slot, process: None }
    }

    pub fn ask(&mut self, request: &Request) -> Result<Result<Reply, Death>> {
        let mut process = self.process.take().map_or_else(|| self.start(), Ok)?;
        let request = serde_json::to_string(request)? + "\n";
        if process.input.write_all(request.as_bytes()).is_ok() {
            for line in (&mut process.output).split(b'\n') {
                if let Some(reply) = line?.strip_prefix(REPLY_MARK.as_bytes()) {
                    self.process = Some(process);
                    return Ok(serde_json::from_slice(reply).map_err(|_| Death::Crash));
                }
            }
        }
        let is_at_limit = process.child.wait()?.code() == Some(EXIT_AT_LIMIT);
        Ok(Err(if is_at_limit { Death::AtLimit } else { Death::Crash }))
    }

    fn start(&self) -> Result<Process> {
        let mut child = Command::new(self.binary)
            .args(self.slot.map(|slot| slot.to_string()))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .with_context(|| format!("cannot start {}", self.binary.display()))?;
        let input = child.stdin.take().expect("it is piped");
        let output = BufReader::new(child.stdout.take().expect("it is piped"));
        Ok(Process { child, input, output })
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

//! Fuzzilli's read-eval-print-reset loop, REPRL, which lets one process run many scripts.
//!
//! | Descriptor | Is | Carries |
//! | --- | --- | --- |
//! | 100 | A pipe to the shell | `HELO`, and for each script `exec` and its length in 8 bytes |
//! | 101 | A pipe from the shell | `HELO`, and for each script a wait status in 4 bytes |
//! | 102 | A file of 16 MiB | The script. The shell reads it from offset 0, or maps it |
//! | 103 | A file | What `fuzzilli("FUZZILLI_PRINT", text)` writes |
//!
//! Numbers are in the machine's own byte order, and the shell sends its `HELO` first.

use std::fs::File;
use std::io::{self, PipeReader, PipeWriter, Read, Seek, Write};
use std::os::fd::OwnedFd;
use std::os::unix::fs::FileExt;
use std::process::{Child, Command, Stdio};

use command_fds::{CommandFdExt, FdMapping};
use rustix::event::{PollFd, PollFlags, Timespec, poll};

use super::server::{Death, Meter, Outcome, Reader, Server, TICK};
use crate::observation::Limit;
use crate::settings::Limits;

const FIRST_DESCRIPTOR: i32 = 100;
const GREETING: &[u8; 4] = b"HELO";
const MAX_SCRIPT_BYTES: u64 = 16 << 20;
/// Output goes to files, which a program that prints for ever would fill.
const MAX_OUTPUT_BYTES: u64 = 256 << 20;

/// Dropping it kills the shell.
pub(super) struct Reprl {
    child: Child,
    is_alive: bool,
    to_shell: PipeWriter,
    from_shell: PipeReader,
    script: File,
    /// Both descriptor 103 and standard output.
    output: File,
    errors: File,
}

enum Answer {
    Word([u8; 4]),
    Closed,
    Limit(Limit),
}

impl Reprl {
    /// Fails if the shell does not greet us.
    pub fn start(mut command: Command) -> io::Result<Reprl> {
        let ((shell_reads, to_shell), (from_shell, shell_writes)) = (io::pipe()?, io::pipe()?);
        let (script, output, errors) =
            (tempfile::tempfile()?, tempfile::tempfile()?, tempfile::tempfile()?);
        script.set_len(MAX_SCRIPT_BYTES)?;
        let theirs: [OwnedFd; 4] = [
            shell_reads.into(),
            shell_writes.into(),
            script.try_clone()?.into(),
            output.try_clone()?.into(),
        ];
        let mappings = theirs.into_iter().zip(FIRST_DESCRIPTOR..);
        let mappings = mappings.map(|(parent_fd, child_fd)| FdMapping { parent_fd, child_fd });
        command.fd_mappings(mappings.collect()).map_err(io::Error::other)?;
        command.stdin(Stdio::null()).stdout(output.try_clone()?).stderr(errors.try_clone()?);
        let child = command.spawn()?;
        // It holds the shell's ends of the pipes, which have to close when the shell dies.
        drop(command);
        let mut shell =
            Reprl { child, is_alive: true, to_shell, from_shell, script, output, errors };
        if !matches!(shell.answer(Limits::default())?, Answer::Word(word) if word == *GREETING) {
            return Err(io::Error::other("it does not send Fuzzilli's `HELO`"));
        }
        shell.to_shell.write_all(GREETING)?;
        Ok(shell)
    }

    fn answer(&mut self, limits: Limits) -> io::Result<Answer> {
        let mut meter = Meter::start(self.child.id(), limits);
        let tick = Timespec::try_from(TICK).expect("it is short");
        loop {
            let mut pipe = [PollFd::new(&self.from_shell, PollFlags::IN)];
            if poll(&mut pipe, Some(&tick)).is_ok_and(|ready| ready > 0) {
                let mut word = [0; 4];
                let read = self.from_shell.read_exact(&mut word);
                return Ok(read.map_or(Answer::Closed, |()| Answer::Word(word)));
            }
            if self.output.stream_position()? + self.errors.stream_position()? > MAX_OUTPUT_BYTES {
                return Ok(Answer::Limit(Limit::Memory));
            }
            if let Some(limit) = meter.exceeded() {
                return Ok(Answer::Limit(limit));
            }
        }
    }
}

/// What the shell has written to a file whose offset it shares with us. It starts again from 0.
fn take_text(file: &mut File) -> io::Result<String> {
    let mut bytes = vec![0; file.stream_position()? as usize];
    file.read_exact_at(&mut bytes, 0)?;
    file.rewind()?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

impl Server for Reprl {
    fn run(&mut self, text: &str, limits: Limits, read: Reader) -> io::Result<Outcome> {
        if text.len() as u64 > MAX_SCRIPT_BYTES {
            return Ok(Outcome::Limit(Limit::Size));
        }
        self.script.write_all_at(text.as_bytes(), 0)?;
        self.script.rewind()?;
        // If the shell has died, its standard error will say why.
        let _ =
            self.to_shell.write_all(&[&b"exec"[..], &(text.len() as u64).to_ne_bytes()].concat());
        let answer = self.answer(limits)?;
        self.is_alive = matches!(answer, Answer::Word(_));
        if let Answer::Limit(_) = answer {
            let _ = self.child.kill();
        }
        let status = if self.is_alive { None } else { self.child.wait().ok() };
        let has_heard_enough = take_text(&mut self.output)?.lines().try_for_each(read).is_break();
        let stderr = take_text(&mut self.errors)?;
        Ok(match answer {
            _ if has_heard_enough => Outcome::Done { stderr },
            // The status only says whether the script threw, which the harness tells too.
            Answer::Word(_) => Outcome::Done { stderr },
            // Fuzzilli takes a plain exit for a script that has failed, so a shell may use one.
            Answer::Closed => Outcome::Died(Death { status, stderr, was_serving: false }),
            Answer::Limit(limit) => Outcome::Limit(limit),
        })
    }

    fn is_alive(&self) -> bool {
        self.is_alive
    }
}

impl Drop for Reprl {
    fn drop(&mut self) {
        // These fail only if the shell is gone already.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

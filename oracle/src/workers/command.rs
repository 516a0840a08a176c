//! How a worker process is started.

use std::ffi::OsString;
use std::io;
#[cfg(unix)]
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::Command;

use crate::process::Process;

/// How to start a process that calls [`serve`](super::serve).
#[derive(Clone, Debug)]
pub struct WorkerCommand {
    program: PathBuf,
    arguments: Vec<OsString>,
}

impl WorkerCommand {
    pub fn new(
        program: impl Into<PathBuf>,
        arguments: impl IntoIterator<Item = impl Into<OsString>>,
    ) -> Self {
        let arguments = arguments.into_iter().map(Into::into).collect();
        WorkerCommand { program: program.into(), arguments }
    }

    pub(super) fn spawn(&self) -> io::Result<Process> {
        let mut command = Command::new(&self.program);
        command.args(&self.arguments).env("TZ", "UTC");
        // In a group of its own a worker does not get the terminal's Ctrl-C, which would look
        // like a crash, and its shells end with it. The name is for `ps`.
        #[cfg(unix)]
        command.process_group(0).arg0("birdstrike");
        Process::spawn(&mut command)
    }
}

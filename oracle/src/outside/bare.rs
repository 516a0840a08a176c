//! Runs a file in a shell as a user would, with nothing of ours.

use std::io;
use std::ops::ControlFlow;
use std::path::Path;
use std::process::Command;

use super::crash;
use super::progress::error_line;
use super::server::{Outcome, Piped, Server};
use crate::observation::{Ending, Observation, UNKNOWN_CLASS};
use crate::observe::transcript::Transcript;
use crate::settings::Limits;
use crate::settings::setup::as_variable;

/// `shell` with these flags, of which some may set variables of the environment.
pub(super) fn command(shell: &[String], flags: &[String]) -> Command {
    let mut command = Command::new(&shell[0]);
    command.args(&shell[1..]).args(flags.iter().filter(|flag| as_variable(flag).is_none()));
    command.envs(flags.iter().filter_map(|flag| as_variable(flag)));
    command
}

/// The words that start the same command.
pub(crate) fn command_line(shell: &[String], flags: &[String]) -> Vec<String> {
    let (variables, flags): (Vec<_>, Vec<_>) =
        flags.iter().cloned().partition(|flag| as_variable(flag).is_some());
    let env = Vec::from_iter((!variables.is_empty()).then(|| "env".to_owned()));
    [&env, &variables, shell, &flags].concat()
}

/// Runs `text` as if it were the file at `place`. Its prints are the lines of the shell's standard output.
/// Any failure to finish is an uncaught error.
pub(super) fn run(
    command: Command,
    text: &str,
    place: &Path,
    limits: Limits,
) -> io::Result<Observation> {
    let transcript = Transcript::default();
    let mut read = |line: &str| {
        // An instrumented shell says that it has no shared memory.
        if !line.starts_with("[COV] ") {
            transcript.record(line);
        }
        ControlFlow::Continue(())
    };
    let outcome = Piped::start_beside(place, command, text, false)?.run("", limits, &mut read)?;
    let prints = transcript.take();
    let ending = match outcome {
        Outcome::Limit(limit) => Ending::Limit(limit),
        Outcome::Died(death) if !death.status.is_some_and(|status| status.success()) => {
            let output = format!("{}\n{}", death.stderr, prints.join("\n"));
            let (class, message) = (UNKNOWN_CLASS.to_owned(), error_line(&output));
            crash::ending(&death, &output).unwrap_or(Ending::Uncaught { class, message })
        }
        Outcome::Died(_) | Outcome::Done { .. } => Ending::Finished,
    };
    Ok(Observation::new(prints, ending))
}

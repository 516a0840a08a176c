//! The first script that a shell runs, which tells how it takes scripts and what it is.

use std::io;
use std::ops::ControlFlow;

use super::super::coverage::EdgeMap;
use super::super::progress::error_line;
use super::super::reprl::Reprl;
use super::super::server::{Outcome, Piped, Server};
use super::super::{MARK, bare};
use crate::settings::{Limits, Probe};
use crate::text::printable;

/// What Fuzzilli's profiles pass to V8, to most other engines, and to Duktape, JerryScript and Hermes.
const REPRL_FLAGS: [&[&str]; 4] = [&[], &["--reprl"], &["--reprl-fuzzilli"], &["--replr"]];

#[derive(Default)]
pub(super) struct ShellInfo {
    pub command: Vec<String>,
    /// The index of the first probe that recognizes it.
    pub family: Option<usize>,
    pub version: Option<String>,
    pub keeps_function_text: bool,
    pub has_inexact_realms: bool,
    pub has_coverage: bool,
    pub reprl: Option<Vec<String>>,
}

impl ShellInfo {
    pub fn of(command: &[String], probes: &[&Probe]) -> Result<ShellInfo, String> {
        let by_file = ShellInfo::ask(command, None, probes);
        if by_file.as_ref().is_ok_and(|it| !it.has_coverage) {
            return by_file;
        }
        let flags = REPRL_FLAGS.iter().map(|flags| flags.iter().map(|&it| it.into()).collect());
        let mut by_reprl = flags.filter_map(|it| ShellInfo::ask(command, Some(it), probes).ok());
        by_reprl.next().map_or(by_file, Ok)
    }

    fn ask(
        command: &[String],
        reprl: Option<Vec<String>>,
        probes: &[&Probe],
    ) -> Result<ShellInfo, String> {
        let mut info = ShellInfo { command: command.to_vec(), reprl, ..ShellInfo::default() };
        let output = info.run(&script(probes, info.reprl.is_some()));
        let output = output.map_err(|error| format!("cannot run `{}`: {error}", command[0]))?;
        let mut answers =
            output.lines().filter_map(|line| line.strip_prefix(MARK)?.split_once(' '));
        let Some((_, keeps_text)) = answers.next() else {
            return Err(printable(&format!(
                "`{} FILE` does not run a script that calls `print` or `console.log`: {}",
                command.join(" "),
                error_line(&output),
            )));
        };
        info.keeps_function_text = keeps_text == "true";
        for (key, value) in answers {
            match key {
                "family" => info.family = value.parse().ok(),
                "version" => info.version = Some(printable(value)),
                _ => info.has_inexact_realms = value == "true",
            }
        }
        Ok(info)
    }

    /// All that the shell writes.
    fn run(&mut self, script: &str) -> io::Result<String> {
        let mut command = bare::command(&self.command, self.reprl.as_deref().unwrap_or_default());
        // Without shared memory, any shell can still be tested.
        let edges = EdgeMap::for_shell(&mut command).ok();
        let mut server: Box<dyn Server> = match self.reprl {
            Some(_) => Box::new(Reprl::start(command)?),
            None => Box::new(Piped::start(command, script, false)?),
        };
        let mut output = String::new();
        let outcome = server.run(script, Limits::default(), &mut |line| {
            output += line;
            output.push('\n');
            if output.len() > 1 << 20 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })?;
        self.has_coverage = edges.map_or(Ok(0), |edges| edges.edge_count())? > 0;
        Ok(match outcome {
            Outcome::Done { stderr } => output + &stderr,
            Outcome::Died(death) => output + &death.stderr,
            Outcome::Limit(limit) => format!("{output}Error: it reached {limit}"),
        })
    }
}

/// It is ES5.
fn script(probes: &[&Probe], is_served: bool) -> String {
    let say = |key: &str, value: &Option<String>| {
        String::from_iter(value.iter().map(|it| format!("say({key:?}, {it}); ")))
    };
    let families = probes.iter().enumerate().filter_map(|(index, probe)| {
        let answers = say("version", &probe.version) + &say("inexact", &probe.inexact_realms);
        Some(format!(
            "if ({}) {{ say('family', {index}); {answers}}} else ",
            probe.recognize.as_ref()?
        ))
    });
    format!(
        r#"function say(key, value) {{
  var line = {MARK:?} + key + " " + value;
  if ({is_served} && typeof fuzzilli === "function") fuzzilli("FUZZILLI_PRINT", line);
  else if (typeof print === "function") print(line);
  else console.log(line);
}}
say("text", keepsText());
function keepsText() {{
  var text = 'function /* a */ f ( b ) {{ }}';
  try {{ return String(eval("(" + text + ")")) === text; }} catch (noEval) {{ return false; }}
}}
{};
"#,
        String::from_iter(families)
    )
}

//! The baseline: two long-lived node processes, of which one has no JIT.

use std::io::{BufRead, BufReader, Lines, Write};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};

use birdstrike_generator::is_subject_function;

use crate::{Outcome, Work};

/// Natives make TurboFan compile each function under test once, after two calls.
pub const FORCED: &[&str] = &["--allow-natives-syntax"];
/// As under our `--eager`, every warm function is compiled, and again after a deopt.
pub const EAGER: &[&str] = &[
    "--no-maglev",
    "--no-sparkplug",
    "--no-lazy-feedback-allocation",
    "--invocation-count-for-turbofan=1",
    "--invocation-count-for-osr=2",
    "--minimum-invocations-after-ic-update=1",
];

/// The global object of each program's context.
#[derive(Clone, Copy, PartialEq)]
pub enum Global {
    Ordinary,
    /// Node's default, which sends each access through an interceptor.
    Contextified,
}

pub struct Baseline {
    jitless: Shell,
    optimizing: Shell,
}

impl Baseline {
    pub fn start(flags: &[&str], global: Global) -> Outcome<Baseline> {
        let jitless = Shell::start(&["--jitless"], global)?;
        Ok(Baseline { jitless, optimizing: Shell::start(flags, global)? })
    }

    pub fn compare(&mut self, source: &str) -> Outcome<Work> {
        let (expected, _) = self.jitless.run(source)?;
        let (actual, compiled) = self.optimizing.run(source)?;
        Ok(Work {
            compilations: compiled.len() as u64,
            optimized: compiled.iter().any(|name| is_subject_function(name)),
            differs: actual != expected,
        })
    }
}

struct Shell {
    child: Child,
    input: ChildStdin,
    output: Lines<BufReader<ChildStdout>>,
}

impl Shell {
    fn start(flags: &[&str], global: Global) -> Outcome<Shell> {
        let node = std::env::var_os("NODE").unwrap_or("node".into());
        let mut command = Command::new(&node);
        // On one core, background threads only add switches.
        command.args(["--single-threaded", "--trace-opt"]).args(flags);
        command.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/benches/throughput/shell.js"));
        command.args((global == Global::Contextified).then_some("contextified"));
        let mut child = (command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn())
            .map_err(|error| format!("cannot run {}: {error}; set NODE", node.display()))?;
        let input = child.stdin.take().expect("it is piped");
        let output = BufReader::new(child.stdout.take().expect("it is piped")).lines();
        Ok(Shell { child, input, output })
    }

    /// Returns the observation, and the functions that V8's trace says TurboFan compiled.
    fn run(&mut self, source: &str) -> Outcome<(String, Vec<String>)> {
        self.input.write_all((serde_json::to_string(source)? + "\n").as_bytes())?;
        let mut compiled = Vec::new();
        for line in &mut self.output {
            let line = line?;
            if line.starts_with('{') {
                return Ok((line, compiled));
            }
            if line.starts_with("[completed compiling") && line.contains("(target TURBOFAN") {
                let mut words = line.split(' ').skip_while(|&word| word != "<JSFunction");
                compiled.push(words.nth(1).unwrap_or_default().to_owned());
            }
        }
        Err("node ended; the baseline needs version 22.8 or later".into())
    }
}

impl Drop for Shell {
    fn drop(&mut self) {
        // These fail only if it is gone already.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

//! Running a script, and keeping all that it shows.

use std::cell::RefCell;
use std::rc::Rc;

use birdstrike_engine::{Engine, Error, Events, Host, Options, Tier, Touch};

pub const TIERS: [Tier; 4] = [Tier::Interpreter, Tier::Baseline, Tier::Middle, Tier::Optimizing];

/// Follows each script, so that its lines keep their numbers.
const HELPERS: &str = r#"
function tier(f) {
  const status = %GetOptimizationStatus(f);
  if (status & 1 << 5) return "middle";
  return status & 1 << 4 ? "optimized" : status & 1 << 15 ? "baseline" : "interpreted";
}
function frameTier(status) {
  if (status & 1 << 19) return "middle";
  return status & 1 << 12 ? "optimized" : status & 1 << 17 ? "baseline" : "interpreted";
}
"#;

#[derive(Clone, Default)]
struct Recorder {
    prints: Rc<RefCell<Vec<String>>>,
    traces: Rc<RefCell<Vec<String>>>,
}

impl Host for Recorder {
    fn print(&mut self, text: &str) {
        self.prints.borrow_mut().push(text.to_owned());
    }

    fn trace(&mut self, text: &str) {
        self.traces.borrow_mut().push(text.to_owned());
    }
}

pub struct Run {
    pub result: Result<(), Error>,
    pub prints: Vec<String>,
    pub traces: Vec<String>,
    pub events: Events,
    pub touches: Vec<Touch>,
}

impl Run {
    /// How many traces hold all the parts.
    pub fn count_traces(&self, parts: &[&str]) -> usize {
        self.traces.iter().filter(|trace| parts.iter().all(|part| trace.contains(part))).count()
    }
}

/// Runs with natives and the verifiers on, and straight from the interpreter to the fastest tier.
/// `tier(f)` names the code that `f` has, and `frameTier(status)` that of the frame which asked for its own status.
pub fn attempt(source: &str, configure: impl FnOnce(&mut Options)) -> Run {
    let mut options = Options::default();
    options.allow_natives_syntax = true;
    options.turbo_verify = true;
    options.skip_tiers = true;
    configure(&mut options);
    let recorder = Recorder::default();
    let mut engine = Engine::new(options, recorder.clone());
    let result = engine.run("test.js", &format!("{source}\n{HELPERS}"));
    Run {
        result,
        prints: recorder.prints.take(),
        traces: recorder.traces.take(),
        events: engine.events(),
        touches: engine.touches().to_vec(),
    }
}

/// As [`attempt`], for a script that must reach its end.
#[track_caller]
pub fn run(source: &str, configure: impl FnOnce(&mut Options)) -> Run {
    let run = attempt(source, configure);
    assert_eq!(run.result, Ok(()), "{source}");
    run
}

/// Defines a seeded `random(count)`, and `pick(list)`.
pub const RANDOM: &str = "
let seed = 1;
const random = (count) => ((seed = (Math.imul(seed, 1664525) + 1013904223) | 0) >>> 8) % count;
const pick = (list) => list[random(list.length)];";

/// Runs a script that must print these lines, with its tiering and its deopts traced.
#[track_caller]
pub fn check(source: &str, expected: &[&str], configure: impl FnOnce(&mut Options)) -> Run {
    let run = run(source, |options| {
        options.trace_opt = true;
        options.trace_deopt = true;
        configure(options);
    });
    assert_eq!(run.prints, expected, "{:#?}", run.traces);
    run
}

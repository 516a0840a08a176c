//! The process in which the mutated engine runs. Its argument is the slot of the mutant to switch
//! on, if any. It answers one request on each line of its standard input. With a second argument it is
//! a worker of the oracle.

mod blaming;
mod compared;
#[path = "../src/protocol.rs"]
mod protocol;
mod rules;
mod watchdog;

use std::path::Path;
use std::time::Duration;
use std::{env, io, panic, process, thread};

use birdstrike_engine::Options;
use birdstrike_oracle::Limits;
use birdstrike_oracle::oracle_hook::THREAD_STACK;
use compared::MutantRun;
use protocol::{CleanRun, Kill, Kind, Outcome, Program, REPLY_MARK, Reply, Request};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// The few tests that take more steps would take most of the time.
const SUITE_STEPS: u64 = 200_000;

/// Measures one clean run after another.
struct Meter {
    slots: u16,
    start: Duration,
}

impl Meter {
    fn start(slots: u16) -> Meter {
        mutant_switch::take_infections(slots);
        Meter { slots, start: watchdog::cpu_time() }
    }

    fn lap(&mut self) -> CleanRun {
        let start = std::mem::replace(&mut self.start, watchdog::cpu_time());
        CleanRun {
            time: self.start - start,
            infections: mutant_switch::take_infections(self.slots),
        }
    }
}

fn passes_test262(suite: &Path, test: &Path, eager: bool) -> bool {
    let mut options = Options::default();
    (options.shell, options.allow_imports, options.test262) = (true, true, true);
    (options.eager, options.back_end) = (eager, Some(birdstrike_engine::BackEnd::Direct));
    options.max_steps = Some(SUITE_STEPS);
    options.max_memory = Some(Limits::for_generated_programs().max_memory);
    // The path is absolute, so it stands for itself below the suite's folder.
    birdstrike_test262::run(suite, &test.to_string_lossy(), &options).is_ok()
}

fn survey(program: &Program, answer: &Path, slots: u16) -> Option<Vec<CleanRun>> {
    let mut meter = Meter::start(slots);
    match &program.kind {
        Kind::Test262 { suite, eager } => {
            passes_test262(suite, &program.path, *eager).then(|| vec![meter.lap()])
        }
        _ => compared::survey(program, answer, meter),
    }
}

fn try_run(program: &Program, answer: &Path, run: usize, loaded: &mut Option<MutantRun>) -> Reply {
    if let Kind::Test262 { suite, eager } = &program.kind {
        let passes = passes_test262(suite, &program.path, *eager);
        return Reply::Tried(if passes {
            Outcome::Survived
        } else {
            Outcome::Killed(Kill::WrongOutput)
        });
    }
    if loaded.as_ref().is_none_or(|loaded| loaded.path != program.path) {
        *loaded = MutantRun::load(program, answer);
    }
    loaded.as_mut().map_or(Reply::Unusable, |loaded| Reply::Tried(loaded.run(run)))
}

fn serve() {
    let mut loaded = None;
    for line in io::stdin().lines().map_while(Result::ok) {
        let reply = match serde_json::from_str(&line).expect("the tool and its runner match") {
            Request::Survey { program, answer, slots, time } => {
                let runs = watchdog::within(time, || survey(&program, &answer, slots));
                runs.map_or(Reply::Unusable, Reply::Surveyed)
            }
            Request::Try { program, answer, run, time } => {
                watchdog::within(time, || try_run(&program, &answer, run, &mut loaded))
            }
            Request::VerifyRules { slot, is_quick } => {
                Reply::Tried(match rules::finds_a_counterexample(slot, is_quick) {
                    true => Outcome::Killed(Kill::SelfCheck),
                    false => Outcome::Survived,
                })
            }
            Request::Blame { program, slot } => {
                blaming::blame(&program, slot).map_or(Reply::Unusable, Reply::Blamed)
            }
        };
        println!("\n{REPLY_MARK}{}", serde_json::to_string(&reply).expect("a reply is plain data"));
    }
}

fn main() {
    if let Some(slot) = env::args().nth(1) {
        mutant_switch::activate(slot.parse().expect("the argument is a slot"));
    }
    if env::args().nth(2).is_some() {
        birdstrike_oracle::serve();
    }
    panic::set_hook(Box::new(|_| process::abort()));
    watchdog::start();
    let server = thread::Builder::new().stack_size(THREAD_STACK).spawn(serve);
    server.expect("there is room for a thread").join().expect("a panic aborts");
}

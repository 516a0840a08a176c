//! Runs generated programs in the evaluator after the first phase, the last and a drawn one, and
//! compares each run with the interpreter's.
//!
//! `cargo bench -p birdstrike --bench evaluator -- --seed 1 --count 20000`

use std::process::ExitCode;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{self, Sender};
use std::thread;

use birdstrike_engine::{Engine, Error, Host, Options, Phase, RandomSequence, Tier};
use birdstrike_generator::internal::HELPERS;
use birdstrike_generator::program_for_seed;
use clap::Parser;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const STACK_SIZE: usize = 64 << 20;

#[derive(Parser)]
struct Arguments {
    #[arg(long, default_value_t = 1)]
    seed: u64,
    #[arg(long, default_value_t = 20_000)]
    count: u64,
    /// Passed by `cargo bench`
    #[arg(long, hide = true)]
    bench: bool,
}

struct Lines(Sender<String>);

impl Host for Lines {
    fn print(&mut self, text: &str) {
        self.0.send(text.to_owned()).expect("the run waits for its lines");
    }

    fn trace(&mut self, _: &str) {}
}

#[derive(PartialEq)]
struct Behaviour {
    ending: Result<(), Error>,
    prints: Vec<String>,
    globals: Vec<(String, u64)>,
}

/// `None` if the program did something in which tiers may differ. With no phase it is interpreted.
fn run(source: &str, evaluate_after: Option<Phase>) -> Option<Behaviour> {
    let mut options = Options::default();
    options.max_tier = if evaluate_after.is_some() { Tier::Optimizing } else { Tier::Interpreter };
    (options.eager, options.keep_code, options.evaluate_after) = (true, 16, evaluate_after);
    (options.fixed_clock, options.shares_bytecode) = (true, true);
    // They print and count, and are the same in every program.
    options.never_compile = HELPERS.iter().map(|&name| name.to_owned()).collect();
    options.max_steps = Some(10_000_000);
    let (sender, lines) = mpsc::channel();
    let mut engine = Engine::new(options, Lines(sender));
    let ending = engine.run("program", source);
    let is_open = engine.touches().iter().any(|touch| touch.kind.is_open_between_tiers());
    let behaviour =
        Behaviour { ending, prints: lines.try_iter().collect(), globals: engine.digest_globals() };
    (!is_open).then_some(behaviour)
}

fn main() -> ExitCode {
    let Arguments { seed: first, count, .. } = Arguments::parse();
    let (next, compared, wrong) = (AtomicU64::new(first), AtomicU64::new(0), AtomicU64::new(0));
    let work = || {
        for seed in std::iter::repeat_with(|| next.fetch_add(1, Relaxed))
            .take_while(|&it| it < first + count)
        {
            let source = program_for_seed(seed);
            let Some(right) = run(&source, None) else { continue };
            let drawn = RandomSequence::seeded(seed).pick(&Phase::ALL[1..Phase::ALL.len() - 1]);
            for phase in [Phase::FIRST, drawn, Phase::LAST] {
                if let Some(seen) = run(&source, Some(phase)).filter(|seen| *seen != right) {
                    let ending = seen.ending.err().map_or(String::new(), |it| format!(": {it}"));
                    println!("seed {seed} differs after {phase}{ending}");
                    wrong.fetch_add(1, Relaxed);
                }
            }
            compared.fetch_add(1, Relaxed);
        }
    };
    thread::scope(|scope| {
        for _ in 0..thread::available_parallelism().map_or(1, usize::from) {
            let thread = thread::Builder::new().stack_size(STACK_SIZE);
            thread.spawn_scoped(scope, work).expect("there is room for a thread");
        }
    });
    let (compared, wrong) = (compared.into_inner(), wrong.into_inner());
    println!("{compared} of {count} programs were compared, and {wrong} runs differ");
    if wrong == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

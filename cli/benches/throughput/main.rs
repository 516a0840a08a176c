//! Times the quick plan beside differential testing with V8: on the same generated programs, on
//! one core, in alternating rounds. It needs `taskset`, and NODE names the node to use.
//!
//! `cargo bench -p birdstrike --bench throughput -- --help`

mod v8;

use std::error::Error;
use std::num::NonZeroUsize;
use std::process::{self, Command};
use std::time::Instant;

use birdstrike_generator::internal::helper_names;
use birdstrike_generator::{is_subject_function, program_for_seed, program_seed};
use birdstrike_oracle::{Limits, Plan, Pool, Scope, Settings, WorkerCommand};
use clap::{Parser, ValueEnum};
use v8::{Baseline, Global};

type Outcome<T = ()> = Result<T, Box<dyn Error>>;
type Compare = Box<dyn FnMut(&str) -> Outcome<Work>>;

/// That of the `birdstrike` program, in which a campaign compares what its workers have seen.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Each side runs these untimed, so that no process start is measured.
const WARM_UP_PROGRAMS: usize = 20;

#[derive(Parser)]
struct Arguments {
    /// What to time
    #[arg(value_enum, default_values = ["quick", "tiers", "v8", "v8-contextified", "v8-eager"])]
    sides: Vec<Side>,
    #[arg(long, default_value = "10")]
    rounds: NonZeroUsize,
    /// The programs in each round
    #[arg(long, default_value = "50")]
    programs: NonZeroUsize,
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// The core that everything runs on
    #[arg(long, default_value_t = 0)]
    core: usize,
    /// Set by `cargo bench`, and not by `cargo test --all-targets`
    #[arg(long, hide = true)]
    bench: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Side {
    /// Birdstrike's quick plan
    Quick,
    /// The same without the jury: our interpreter and our optimized code
    Tiers,
    /// V8 without a JIT, and with each function under test forced through TurboFan once
    V8,
    /// The same, in the slower kind of context that `vm.createContext()` gives by default
    V8Contextified,
    /// V8 without a JIT, and with TurboFan compiling every warm function
    V8Eager,
}

/// What comparing one program involved.
struct Work {
    compilations: u64,
    /// A function under test got optimized.
    optimized: bool,
    differs: bool,
}

#[derive(Clone, Copy, Default)]
struct Tally {
    seconds: f64,
    programs: u32,
    compilations: u64,
    optimized: u32,
    differing: u32,
}

fn main() -> Outcome {
    let Arguments { sides, rounds, programs, seed, core, bench } = Arguments::parse();
    if !bench {
        return Ok(());
    }
    pin_to(core)?;
    let mut sources = (0..).map(|index| program_for_seed(program_seed(seed, index)));
    let warm_up: Vec<String> = sources.by_ref().take(WARM_UP_PROGRAMS).collect();
    let mut entrants = Vec::new();
    for side in sides {
        let mut compare = side.start()?;
        Tally::default().add(&mut compare, &warm_up)?;
        entrants.push((side, compare, Tally::default()));
    }

    println!("round  side             programs/s  compilations/s  optimized  differing");
    for round in 1..=rounds.get() {
        let batch: Vec<String> = sources.by_ref().take(programs.get()).collect();
        for (side, compare, tally) in &mut entrants {
            tally.add(compare, &batch)?.print(&round.to_string(), *side);
        }
    }
    println!();
    entrants.iter().for_each(|(side, _, tally)| tally.print("all", *side));
    let is_ours = |side| matches!(side, Side::Quick | Side::Tiers);
    let (ours, others): (Vec<_>, Vec<_>) = entrants.iter().partition(|it| is_ours(it.0));
    for (own_side, _, own) in ours {
        for (side, _, tally) in &others {
            let (ratio, name) = (tally.seconds / own.seconds, own_side.name());
            println!("{name} compares {ratio:.2} times as many programs as {}", side.name());
        }
    }
    Ok(())
}

/// Processes that start later inherit this.
fn pin_to(core: usize) -> Outcome {
    let arguments = ["-pc".to_owned(), core.to_string(), process::id().to_string()];
    let output = Command::new("taskset").args(arguments).output();
    let output = output.map_err(|error| format!("cannot run taskset: {error}"))?;
    if output.status.success() {
        Ok(())
    } else {
        Err(String::from_utf8_lossy(&output.stderr).trim().into())
    }
}

impl Side {
    fn name(self) -> String {
        self.to_possible_value().expect("no side is hidden").get_name().to_owned()
    }

    fn start(self) -> Outcome<Compare> {
        let mut baseline = match self {
            Side::Quick => return Ok(quick_plan(Scope::Everything)),
            Side::Tiers => return Ok(quick_plan(Scope::Tiers)),
            Side::V8 => Baseline::start(v8::FORCED, Global::Ordinary)?,
            Side::V8Contextified => Baseline::start(v8::FORCED, Global::Contextified)?,
            Side::V8Eager => Baseline::start(v8::EAGER, Global::Ordinary)?,
        };
        Ok(Box::new(move |source| baseline.compare(source)))
    }
}

fn quick_plan(scope: Scope) -> Compare {
    let worker = WorkerCommand::new(env!("CARGO_BIN_EXE_birdstrike"), ["worker"]);
    let mut pool = Pool::new(&worker, NonZeroUsize::MIN);
    let mut settings = Settings::default();
    (settings.plan, settings.scope) = (Plan::Quick, scope);
    // As in a campaign.
    (settings.warms_itself_up, settings.skips_juror_reduction) = (true, true);
    settings.limits = Limits::for_generated_programs();
    Box::new(move |source| {
        settings.helpers = helper_names(source);
        let judgement = pool.worker().judge(source, &settings)?;
        let activities = judgement.runs.iter().map(|run| &run.observation.activity);
        let mut optimized = activities.clone().flat_map(|activity| &activity.ran_optimized);
        Ok(Work {
            optimized: optimized.any(|name| is_subject_function(name)),
            compilations: activities.map(|activity| activity.optimized_compilations).sum(),
            differs: judgement.verdict.is_finding(),
        })
    })
}

impl Tally {
    /// Compares `sources` and counts them in. Returns their own tally.
    fn add(&mut self, compare: &mut Compare, sources: &[String]) -> Outcome<Tally> {
        let mut round = Tally::default();
        for source in sources {
            let began = Instant::now();
            let work = compare(source)?;
            let seconds = began.elapsed().as_secs_f64();
            for tally in [&mut round, &mut *self] {
                tally.seconds += seconds;
                tally.programs += 1;
                tally.compilations += work.compilations;
                tally.optimized += u32::from(work.optimized);
                tally.differing += u32::from(work.differs);
            }
        }
        Ok(round)
    }

    fn print(&self, round: &str, side: Side) {
        println!(
            "{round:7}{:17}{:>10.1}{:>16.0}{:>10.0}%{:>11}",
            side.name(),
            f64::from(self.programs) / self.seconds,
            self.compilations as f64 / self.seconds,
            f64::from(self.optimized) * 100.0 / f64::from(self.programs),
            self.differing,
        );
    }
}

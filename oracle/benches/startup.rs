//! How long a fresh engine takes beside a fresh boa context: `cargo bench --bench startup`.

use std::hint::black_box;
use std::time::Instant;

use birdstrike_engine::{Engine, Host, Options};
use boa_engine::{Context, Source};

const ROUNDS: usize = 15;
const RUNS_IN_ROUND: u32 = 200;

/// Our library is installed on first use, so the second program makes it pay for a good part.
const PROGRAMS: [(&str, &str); 2] = [
    ("an empty script", ""),
    (
        "a script that uses six globals",
        "JSON.stringify([...new Map([[Math.PI, 'a'.replace(/a/, Promise.name)]])])",
    ),
];

struct Silent;

impl Host for Silent {
    fn print(&mut self, _: &str) {}
}

fn ours(source: &str) {
    Engine::new(Options::default(), Silent).run("startup", source).expect("the script runs");
}

fn boa(source: &str) {
    let mut context =
        Context::builder().instructions_remaining(usize::MAX).build().expect("boa starts");
    context.eval(Source::from_bytes(source)).expect("the script runs");
}

fn microseconds(run: fn(&str), source: &str) -> f64 {
    let start = Instant::now();
    (0..RUNS_IN_ROUND).for_each(|_| run(black_box(source)));
    start.elapsed().as_secs_f64() * 1e6 / f64::from(RUNS_IN_ROUND)
}

fn main() {
    println!(
        "{:<32} {:>10} {:>8} {:>6}",
        "µs to start, run and drop", "birdstrike", "boa", "ratio"
    );
    for (name, source) in PROGRAMS {
        let rounds: Vec<_> =
            (0..ROUNDS).map(|_| [ours, boa].map(|run| microseconds(run, source))).collect();
        let [own, peer] = [0, 1].map(|engine| {
            let mut times: Vec<_> = rounds.iter().map(|round| round[engine]).collect();
            times.sort_by(f64::total_cmp);
            times[ROUNDS / 2]
        });
        println!("{name:<32} {own:>10.0} {peer:>8.0} {:>6.2}", own / peer);
    }
}

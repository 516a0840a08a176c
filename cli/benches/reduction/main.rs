//! Measures `reduce`, `blame` and the grouping of findings, by running the commands as users do.
//!
//! `cargo bench -p birdstrike --bench reduction -- --help`

mod peers;

use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use birdstrike_oracle::internal::parse_duration;
use clap::{Parser, ValueEnum};
use serde_json::Value;

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

const BIRDSTRIKE: &str = env!("CARGO_BIN_EXE_birdstrike");
const REDUCE_ME: &str = include_str!("../../../corpus/oracle-faults/reduce-me.js");

#[derive(Parser)]
struct Arguments {
    /// What to measure
    #[arg(value_enum, default_values = ["peers", "faults", "buried"])]
    parts: Vec<Part>,
    /// When a peer is stopped
    #[arg(long, default_value = "200s", value_parser = parse_duration)]
    peer_time: Duration,
    /// Only this peer; repeat it for more
    #[arg(long, value_parser = peers::names())]
    peer: Vec<String>,
    /// The length of the campaign against each planted fault
    #[arg(long, default_value = "60s")]
    campaign_time: String,
    /// Only this planted fault, or those of this phase; repeat it for more
    #[arg(long)]
    fault: Vec<String>,
    /// A real program to bury a failure in; repeat it for one in several files
    #[arg(long, value_name = "FILE")]
    real: Vec<PathBuf>,
    /// Set by `cargo bench`, and not by `cargo test --all-targets`
    #[arg(long, hide = true)]
    bench: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Part {
    /// reduce-me.js, beside the other reducers that are installed
    Peers,
    /// `birdstrike faults score --count-findings` on all cores
    Faults,
    /// A failure inside the program given with --real
    Buried,
}

fn main() -> Outcome {
    let arguments = Arguments::parse();
    for part in arguments.parts.iter().filter(|_| arguments.bench) {
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("reduction");
        if folder.exists() {
            fs::remove_dir_all(&folder)?;
        }
        fs::create_dir_all(&folder)?;
        match part {
            Part::Peers => peers::measure(&folder, &arguments.peer, arguments.peer_time)?,
            Part::Faults => measure_faults(&arguments.fault, &arguments.campaign_time)?,
            Part::Buried if arguments.real.is_empty() => println!("buried: skipped without --real"),
            Part::Buried => measure_buried(&folder, &arguments.real)?,
        }
        println!();
    }
    Ok(())
}

/// Runs a command with `--json` in `folder`. Returns its object and its wall time in seconds.
fn birdstrike(folder: &Path, arguments: &[&str]) -> Outcome<(Value, f64)> {
    let began = Instant::now();
    let mut command = Command::new(BIRDSTRIKE);
    let output = command.args(arguments).arg("--json").current_dir(folder).stdin(Stdio::null());
    let output = output.output()?;
    let object = serde_json::from_slice(&output.stdout)
        .map_err(|_| format!("{arguments:?}: {}", String::from_utf8_lossy(&output.stderr)))?;
    Ok((object, began.elapsed().as_secs_f64()))
}

fn measure_faults(faults: &[String], time: &str) -> Outcome {
    let jobs = std::thread::available_parallelism()?.to_string();
    let mut command = Command::new(BIRDSTRIKE);
    command.args(["faults", "score", "--count-findings", "--time", time, "--jobs", &jobs]);
    let status = command.args(faults).status()?;
    if status.success() { Ok(()) } else { Err(format!("faults score: {status}").into()) }
}

/// Puts the program's own code before, between and after the parts of one of boa's mistakes.
fn measure_buried(folder: &Path, files: &[PathBuf]) -> Outcome {
    const PARTS: [&str; 3] = [
        "var $base = { a: 1, b: 2, c: 3 }, $child = Object.create($base);",
        "function $read(o) { return o.b; } for (var $i = 0; $i < 5; $i++) $read($child);",
        "delete $base.a; print($read($child));",
    ];
    let texts = files.iter().map(fs::read_to_string).collect::<Result<Vec<_>, _>>()?;
    let mut lines: Vec<&str> = texts.iter().flat_map(|text| text.lines()).collect();
    for (quarter, part) in (1..).zip(PARTS) {
        let start = lines.len() * quarter / 4;
        let function = lines[start..].iter().position(|line| line.starts_with("function "));
        lines.insert(function.map_or(lines.len(), |offset| start + offset), part);
    }
    fs::write(folder.join("buried.js"), lines.join("\n"))?;
    let (result, seconds) = birdstrike(folder, &["reduce", "--subject", "boa", "buried.js"])?;
    println!("buried: {} lines to {} in {seconds:.1} s", lines.len(), result["lines"]);
    Ok(())
}

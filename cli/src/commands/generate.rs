//! `birdstrike gen`

use std::fs;
use std::path::PathBuf;

use birdstrike_generator::program_for_seed;

use crate::exit::{Exit, Outcome};
use crate::output;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  birdstrike gen --seed 7
  birdstrike gen --seed 1 --count 100 --out programs")]
pub struct Arguments {
    /// The same seed gives the same program
    #[arg(long, value_name = "N")]
    seed: u64,
    /// How many programs to write, from consecutive seeds
    #[arg(long, value_name = "N", requires = "out")]
    count: Option<u64>,
    /// Write each program to DIR/SEED.js
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

pub fn execute(Arguments { seed, count, out }: Arguments) -> Outcome {
    let Some(folder) = out else {
        output::result(program_for_seed(seed).trim_end())?;
        return Ok(Exit::Clean);
    };
    fs::create_dir_all(&folder)
        .map_err(|error| format!("cannot create {}: {error}", folder.display()))?;
    let count = count.unwrap_or(1);
    for seed in (0..count).map(|offset| seed.wrapping_add(offset)) {
        let path = folder.join(format!("{seed}.js"));
        fs::write(&path, program_for_seed(seed))
            .map_err(|error| format!("cannot write {}: {error}", path.display()))?;
    }
    output::note(format!(
        "wrote {} to {}",
        output::counted(count, "program"),
        output::path(&folder)
    ));
    Ok(Exit::Clean)
}

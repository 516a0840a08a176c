//! `birdstrike gen`

use std::fs;
use std::path::{Path, PathBuf};

use birdstrike_campaign::atomic;
use birdstrike_generator::internal::{Recipe, module_by_recipe};
use birdstrike_generator::program_for_seed;
use birdstrike_oracle::internal::read_source;

use crate::exit::{Exit, Outcome};
use crate::output;
use crate::output_file::cannot_write;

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
    /// Write each program to DIR/SEED.js, without replacing any file
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Give modules in place of scripts, whose files are DIR/SEED.mjs
    #[arg(long)]
    module: bool,
}

pub fn execute(Arguments { seed, count, out, module }: Arguments) -> Outcome {
    let (program, extension): (fn(u64) -> String, _) = match module {
        true => (|seed| module_by_recipe(seed, Recipe::default()), "mjs"),
        false => (program_for_seed, "js"),
    };
    let Some(folder) = out else {
        output::result(program(seed).trim_end())?;
        return Ok(Exit::Clean);
    };
    let count = count.unwrap_or(1);
    let seeds = (0..count).map(|offset| seed.wrapping_add(offset));
    let files = seeds.map(|seed| (seed, folder.join(format!("{seed}.{extension}"))));
    let is_taken = |path: &Path| path.symlink_metadata().is_ok();
    let mut taken = files.clone().filter(|(_, path)| is_taken(path));
    if let Some((seed, path)) = taken.find(|(seed, path)| !holds(path, &program(*seed))) {
        let problem = format!("{} is not the program of seed {seed}", path.display());
        return Err(format!("{problem}; move it away, or use another folder").into());
    }
    fs::create_dir_all(&folder)
        .map_err(|error| format!("cannot create {}: {error}", folder.display()))?;
    for (seed, path) in files.filter(|(_, path)| !is_taken(path)) {
        atomic::write_unsynced(&path, program(seed)).map_err(cannot_write(&path))?;
    }
    output::note(format!(
        "wrote {} to {}",
        output::counted(count, "program"),
        output::path(&folder)
    ));
    Ok(Exit::Clean)
}

fn holds(path: &Path, program: &str) -> bool {
    path.is_file() && read_source(path).is_ok_and(|text| text.replace("\r\n", "\n") == program)
}

//! Measures a fuzzer on mechanical mutants of the engine. `docs/mutants.md` gives the method.

// A module imports only from the groups above its own.
mod edit;
mod mutant;
mod parts;
mod protocol;

mod ground_truth;
mod hunt;
mod process;
mod sites;
mod work;

mod mutation;
mod survey;

mod blame;
mod build;
mod harmful;
mod rules;
mod score;

use std::fs;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::{Parser, Subcommand};
use work::Work;

#[derive(Parser)]
#[command(about)]
struct Arguments {
    /// Keeps the mutated engine [default: target/mutants]
    #[arg(long, value_name = "DIR", global = true)]
    work: Option<PathBuf>,
    /// Runner processes [default: one for each core]
    #[arg(long, value_name = "N", global = true)]
    jobs: Option<NonZeroUsize>,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Copy the engine, and build it with the mutants in it
    Build,
    /// Build, and work out which mutants are known to be harmful
    Harmful {
        #[command(flatten)]
        suites: harmful::OutsideSuites,
        /// Go on with the last build, although the engine may have changed since
        #[arg(long)]
        no_build: bool,
    },
    /// Count the mutants of the last build that a folder of programs kills
    Score {
        /// As `birdstrike gen --out` writes it; .mjs files are modules
        programs: PathBuf,
        /// Write the study half's harmful survivors to this file, and not below the table
        #[arg(long, value_name = "FILE")]
        survivors: Option<PathBuf>,
        #[command(flatten)]
        caps: score::Caps,
    },
    /// Count the killed mutants for which `blame` names the right part
    Blame {
        /// The programs that are to kill them
        programs: PathBuf,
        #[command(flatten)]
        choice: blame::Choice,
    },
    /// Count the mutants of the typer and the lowerings that `verify-rules` catches
    Rules {
        /// Run the full check in place of the quick one, on only those that are known to be harmful
        #[arg(long)]
        full: bool,
    },
}

fn main() -> Result<()> {
    let Arguments { work, jobs, command } = Arguments::parse();
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let work = Work::open(&work.unwrap_or_else(|| root.join("target/mutants")))?;
    rayon::ThreadPoolBuilder::new().num_threads(jobs.map_or(0, usize::from)).build_global()?;
    match command {
        Command::Build => _ = build::build(&root, &work)?,
        Command::Harmful { suites, no_build } => {
            let suites = suites.read()?;
            let catalog =
                if no_build { work.built_catalog()? } else { build::build(&root, &work)? };
            let truth = harmful::work_out(&work, &catalog, suites)?;
            let (harmful, trivial) = (truth.harmful.len(), truth.trivial.len());
            println!("{harmful} mutants are known to be harmful, besides {trivial} trivial ones");
        }
        Command::Blame { programs, choice } => {
            print!("{}", blame::score(&work, &programs, &choice)?)
        }
        Command::Rules { full } => print!("{}", rules::score(&work, full)?),
        Command::Score { programs, survivors, caps } => {
            let score = score::score(&work, &programs, &caps)?;
            print!("{score}");
            match survivors {
                Some(file) => fs::write(&file, score.survivors())
                    .with_context(|| format!("cannot write {}", file.display()))?,
                None => print!("\nthe harmful survivors of the study half\n{}", score.survivors()),
            }
        }
    }
    Ok(())
}

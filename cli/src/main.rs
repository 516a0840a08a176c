//! The `birdstrike` command: arguments and printing only.

#![forbid(unsafe_code)]

mod artifact;
mod commands;
mod engine_flags;
mod exit;
mod input;
mod judging;
mod omission;
mod output;
mod output_file;
mod results;
mod search;
mod shell;
mod signals;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use commands::{
    bisect, blame, check, completions, dump, faults, fuzz, generate, merge, profile, reduce,
    report, run, test262, verify_rules,
};
use exit::Exit;

/// Differential testing and fuzzing for JavaScript JIT engines
#[derive(Parser)]
#[command(name = "birdstrike", version, after_help = AFTER_HELP)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

const AFTER_HELP: &str = "\
Example:
  birdstrike fuzz --time 30s

Exit codes:
  0  no finding; for reduce, blame, bisect, report and merge, done
  1  a finding; for verify-rules, a wrong or untried rule; for run, an uncaught exception
  2  bad usage, an unreadable file, a syntax error, nothing to reduce or blame; for run, also a limit
  3  no finding, but too little was compared";

#[derive(Subcommand)]
enum Command {
    /// Run a campaign of generated programs, or resume one
    Fuzz(fuzz::Arguments),
    /// Give each file a verdict, with a diff
    Check(check::Arguments),
    /// Shrink a failing program, and keep its failure
    Reduce(reduce::Arguments),
    /// Name the phase and the rewrite, or another engine's tier and flags, that make a program fail
    Blame(blame::Arguments),
    /// Name the builds of another engine in which a failure begins and ends
    Bisect(bisect::Arguments),
    /// Print the profile that probing finds for another engine's shell
    Profile(profile::Arguments),
    /// Write a page with a campaign's findings and plots
    Report(report::Arguments),
    /// Join campaigns, such as the shards of one, and their duplicate findings
    Merge(merge::Arguments),
    /// Run JavaScript files, which share one global scope
    Run(run::Arguments),
    /// Print or write generated programs
    Gen(generate::Arguments),
    /// Show the bytecode and the IR of optimized functions, phase by phase
    Dump(dump::Arguments),
    /// Check the optimizer's rules on all small cases
    VerifyRules(verify_rules::Arguments),
    /// Show the mistakes that --fault can plant in the engine
    Faults(faults::Arguments),
    /// Run the ECMAScript conformance suite
    Test262(test262::Arguments),
    /// Print the script that completes these commands in a shell
    Completions(completions::Arguments),
    /// Run programs for another birdstrike process
    #[command(hide = true)]
    Worker,
}

/// The compilers make many small allocations, and a campaign does little but compile.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    signals::survive_file_size_limit();
    let outcome = match Arguments::parse().command {
        Command::Fuzz(arguments) => fuzz::execute(arguments),
        Command::Check(arguments) => check::execute(arguments),
        Command::Reduce(arguments) => reduce::execute(arguments),
        Command::Blame(arguments) => blame::execute(arguments),
        Command::Bisect(arguments) => bisect::execute(arguments),
        Command::Profile(arguments) => profile::execute(arguments),
        Command::Report(arguments) => report::execute(arguments),
        Command::Merge(arguments) => merge::execute(arguments),
        Command::Run(arguments) => run::execute(arguments),
        Command::Gen(arguments) => generate::execute(arguments),
        Command::Dump(arguments) => dump::execute(arguments),
        Command::VerifyRules(arguments) => verify_rules::execute(arguments),
        Command::Faults(arguments) => faults::execute(arguments),
        Command::Test262(arguments) => test262::execute(arguments),
        Command::Completions(arguments) => completions::execute(arguments, Arguments::command()),
        Command::Worker => birdstrike_oracle::serve(),
    };
    let exit = outcome.unwrap_or_else(|error| {
        output::error(error);
        Exit::BadInput
    });
    ExitCode::from(exit as u8)
}

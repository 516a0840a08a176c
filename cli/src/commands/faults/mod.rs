//! `birdstrike faults`

mod score;
mod table;

use birdstrike_engine::Fault;

use crate::exit::{Exit, Outcome};
use crate::output;

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  birdstrike faults list\n  birdstrike faults score typer")]
pub struct Arguments {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Print the name, phase and description of each planted fault
    #[command(after_help = "Example:\n  birdstrike faults list")]
    List,
    /// Measure how soon a new campaign reaches, detects, reduces and blames each planted fault
    Score(score::Arguments),
}

pub fn execute(arguments: Arguments) -> Outcome {
    match arguments.action {
        Action::List => list(),
        Action::Score(arguments) => score::execute(arguments),
    }
}

fn list() -> Outcome {
    let width = |column: fn(Fault) -> &'static str| Fault::all().map(|f| column(f).len()).max();
    let [names, phases] = [width(Fault::name), width(Fault::phase)].map(Option::unwrap_or_default);
    for fault in Fault::all() {
        let (name, phase, description) = (fault.name(), fault.phase(), fault.description());
        output::result(format_args!("{name:names$}  {phase:phases$}  {description}"))?;
    }
    Ok(Exit::Clean)
}

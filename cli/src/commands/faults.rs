//! `birdstrike faults`

use birdstrike_engine::Fault;

use crate::exit::{Exit, Outcome};
use crate::output;

const EXAMPLE: &str = "Example:\n  birdstrike faults list";

#[derive(clap::Args)]
#[command(after_help = EXAMPLE)]
pub struct Arguments {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Print the name, phase and description of each planted fault
    #[command(after_help = EXAMPLE)]
    List,
}

pub fn execute(arguments: Arguments) -> Outcome {
    match arguments.action {
        Action::List => list(),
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

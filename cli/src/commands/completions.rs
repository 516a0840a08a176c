//! `birdstrike completions`

use clap::Command;
use clap_complete::Shell;

use crate::exit::{Exit, Outcome};
use crate::output;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  birdstrike completions bash > ~/.local/share/bash-completion/completions/birdstrike
  birdstrike completions zsh > ~/.zfunc/_birdstrike
  birdstrike completions fish > ~/.config/fish/completions/birdstrike.fish")]
pub struct Arguments {
    shell: Shell,
}

pub fn execute(Arguments { shell }: Arguments, program: Command) -> Outcome {
    // The generators would offer hidden commands too.
    let shown = program.get_subcommands().filter(|command| !command.is_hide_set()).cloned();
    let mut program =
        Command::new("birdstrike").version(env!("CARGO_PKG_VERSION")).subcommands(shown);
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut program, "birdstrike", &mut script);
    output::result(String::from_utf8(script)?.trim_end())?;
    Ok(Exit::Clean)
}

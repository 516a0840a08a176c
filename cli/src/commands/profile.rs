//! `birdstrike profile`

use std::num::NonZeroUsize;

use birdstrike_campaign::lacks_of;
use birdstrike_oracle::{Profile, Settings, Subject};

use crate::exit::{Exit, Outcome};
use crate::{judging, output};

#[derive(clap::Args)]
#[command(after_help = "\
--subject needs no profile. Save one to change the flags that are used.

Examples:
  birdstrike profile out/x64.release/d8
  birdstrike profile node > my-node.toml")]
pub struct Arguments {
    /// The shell's name or path, with any fixed arguments in the same quotes
    shell: String,
}

pub fn execute(Arguments { shell }: Arguments) -> Outcome {
    let shell = Profile::load(&shell)?;
    let mut settings = Settings::default();
    settings.subject = Subject::Outside(shell.clone().into());
    let mut pool = judging::pool(NonZeroUsize::MIN)?;
    pool.worker().try_shells(&settings)?;
    let lacks = lacks_of(&settings.subject, pool.worker())?;
    output::result(shell.to_toml(lacks).trim_end())?;
    Ok(Exit::Clean)
}

//! `birdstrike run`

mod console;

use std::path::PathBuf;

use birdstrike_engine::{Error, Options};
use birdstrike_oracle::internal::{
    Access, LimitFlags, Script, Session, Watched, boa, quickjs, read_source, watch,
};
use birdstrike_oracle::{Ending, EngineKind, Observation};

use crate::engine_flags::EngineFlags;
use crate::exit::{Exit, Outcome};
use crate::input::is_named_as_module;
use crate::{output, shell};

/// As for any Rust program that panics.
const PANIC_EXIT_CODE: i32 = 101;
const MAX_REJECTIONS: usize = 100;

#[derive(clap::Args)]
#[command(after_help = "\
Scripts can call print, console, load, read, quit, gc, setTimeout and performance.now.
No limit applies unless it is given.

Examples:
  birdstrike run --trace-opt --trace-deopt program.js
  birdstrike run --engine quickjs library.js main.js")]
pub struct Arguments {
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Which embedded engine runs the files
    #[arg(long, value_enum, default_value = "birdstrike")]
    engine: EngineKind,
    /// Run the files as modules, as those named .mjs always are
    #[arg(long)]
    module: bool,
    #[command(flatten)]
    flags: EngineFlags,
    #[command(flatten)]
    limits: LimitFlags,
}

/// How to exit, and what to say first.
type Failure = (Exit, String);

pub fn execute(Arguments { files, engine, module, flags, limits }: Arguments) -> Outcome {
    if engine != EngineKind::Birdstrike && flags != EngineFlags::default() {
        return Err(format!("{engine} takes limits, but none of Birdstrike's engine flags").into());
    }
    #[cfg(unix)]
    if engine == EngineKind::QuickJs {
        restart_in_utc()?;
    }
    let mut options = flags.options()?;
    (options.allow_imports, options.tracks_rejections) = (true, true);
    options.background_compilation = flags.allow_background_compilation()
        && limits.max_steps.is_none()
        && limits.max_memory.is_none();
    options.max_steps = limits.max_steps;
    options.max_memory = limits.max_memory;
    let mut scripts = Vec::new();
    for file in &files {
        let is_module = module || is_named_as_module(file);
        scripts.push(Script { name: output::path(file), text: read_source(file)?, is_module });
    }
    let scripts = shell::with_host(scripts);

    console::flush_when_needed();
    let watched = watch(engine, limits.timeout, limits.max_memory, move || match engine {
        EngineKind::Boa => run_juror(boa::run, &scripts, limits),
        EngineKind::QuickJs => run_juror(quickjs::run, &scripts, limits),
        _ => run_birdstrike(options, &scripts),
    });
    console::flush();
    let (exit, message) = match watched {
        Watched::Ended(Ok(())) => return Ok(Exit::Clean),
        Watched::Ended(Err(failure)) => failure,
        Watched::Exceeded(limit) => (Exit::BadInput, format!("the program reached {limit}")),
        Watched::NotStarted(error) => return Err(format!("cannot start a thread: {error}").into()),
        Watched::Panicked => console::quit(PANIC_EXIT_CODE),
    };
    output::note(message);
    Ok(exit)
}

fn run_birdstrike(options: Options, scripts: &[Script]) -> Result<(), Failure> {
    let (mut engine, result) = shell::run(options, console::Console, scripts, None);
    for rejection in engine.unhandled_rejections(MAX_REJECTIONS).iter().filter(|_| result.is_ok()) {
        note_rejection(rejection.class, &rejection.message);
    }
    // The process is about to end, which frees a large heap much faster.
    std::mem::forget(engine);
    result.map_err(|shell::Failure { error, message }| match error {
        Error::Quit(code) => console::quit(code),
        Error::Uncaught { .. } | Error::SelfCheck { .. } => (Exit::Failure, message),
        _ => (Exit::BadInput, message),
    })
}

fn note_rejection(class: &str, message: &str) {
    console::flush();
    output::note(format_args!("Unhandled rejection: {class}: {message}"));
}

fn run_juror(
    run: fn(&[Script], Session) -> Observation,
    scripts: &[Script],
    limits: LimitFlags,
) -> Result<(), Failure> {
    let print = Box::new(console::print);
    let seen = run(scripts, Session { print, max_steps: limits.max_steps, access: Access::Shell });
    seen.unhandled().into_iter().flatten().for_each(|it| note_rejection(&it.class, &it.message));
    match seen.ending {
        Ending::Quit(code) => console::quit(code),
        Ending::Finished => Ok(()),
        ending @ (Ending::Uncaught { .. } | Ending::Crash { .. }) => {
            Err((Exit::Failure, ending.to_string()))
        }
        ending @ Ending::Limit(_) => Err((Exit::BadInput, format!("the program {ending}"))),
        ending => Err((Exit::BadInput, ending.to_string())),
    }
}

/// QuickJS reads its time zone from the environment, which safe code can set only for a new program.
#[cfg(unix)]
fn restart_in_utc() -> std::io::Result<()> {
    use std::env;
    use std::os::unix::process::CommandExt;

    if env::var_os("TZ").is_some_and(|zone| zone == "UTC") {
        return Ok(());
    }
    let mut command = std::process::Command::new(env::current_exe()?);
    Err(command.args(env::args_os().skip(1)).env("TZ", "UTC").exec())
}

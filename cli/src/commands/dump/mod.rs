//! `birdstrike dump`

mod page;
mod text;
mod values;

use std::path::PathBuf;

use birdstrike_engine::compilation::{Compilation, REGEXP_VIEWS, view_of, views};
use birdstrike_engine::{Error, Host, Options, Tier};
use birdstrike_oracle::EngineKind;
use birdstrike_oracle::internal::{LimitFlags, Script, Watched, read_source, watch};

use crate::engine_flags::EngineFlags;
use crate::exit::{Exit, Outcome};
use crate::output;
use crate::output_file::{Inputs, Kind, OutputFile};
use crate::shell::{self, Failure};

#[derive(clap::Args)]
#[command(after_help = "\
The program runs, and what it prints is dropped. Only functions that get hot are optimized, so a
short program needs --eager. To see the middle tier, add --max-tier middle.

Examples:
  birdstrike dump --eager program.js --function add --after typed-lowering
  birdstrike dump --eager program.js --after regexp-compiler
  birdstrike dump --eager program.js --html program.html")]
pub struct Arguments {
    file: PathBuf,
    /// Show only the compilations of this function; the top level is <script>
    #[arg(long, value_name = "NAME")]
    function: Option<String>,
    /// Show only the IR after this phase, or the bytecode; with --html, open the page there.
    /// regexp-bytecode and regexp-compiler show the regular expressions instead
    #[arg(long, value_name = "PHASE", value_parser = parse_view)]
    after: Option<&'static str>,
    /// Write one self-contained page instead of text
    #[arg(long, value_name = "OUT")]
    html: Option<PathBuf>,
    #[command(flatten)]
    flags: EngineFlags,
    #[command(flatten)]
    limits: LimitFlags,
}

fn parse_view(phase: &str) -> Result<&'static str, String> {
    view_of(phase).ok_or_else(|| {
        let all = Vec::from_iter(views().chain(REGEXP_VIEWS));
        format!("no such phase; the phases are {}", all.join(", "))
    })
}

struct Silent;

impl Host for Silent {
    fn print(&mut self, _: &str) {}

    fn trace(&mut self, text: &str) {
        output::note(text);
    }
}

pub fn execute(Arguments { file, function, after, html, flags, limits }: Arguments) -> Outcome {
    let mut options = flags.options()?;
    let regexp_view = after.filter(|view| REGEXP_VIEWS.contains(view));
    if let Some(view) = regexp_view.filter(|_| function.is_some() || html.is_some()) {
        let problem = "shows regular expressions, so it takes neither --function nor --html";
        return Err(format!("--after {view} {problem}").into());
    }
    options.record_regexps = regexp_view.is_some();
    options.record_compilations = regexp_view.is_none();
    // Or else a short program would show only the middle tier.
    options.skip_tiers = true;
    options.max_steps = limits.max_steps;
    options.max_memory = limits.max_memory;
    let (name, source) = (output::path(&file), read_source(&file)?);
    let mut inputs = Inputs::default();
    inputs.add_importer(&file);
    let html = html.map(|it| OutputFile::new("--html", &it, Kind::Page, &mut inputs)?.tried());
    let html = html.transpose()?;
    let advice = if options.eager {
        "it needs to be called a few times, with the optimizing tier on (see --trace-opt)"
    } else {
        "--eager optimizes it after about two calls"
    };

    let regexp_advice = match options {
        Options { use_regexp_compiler: false, .. } => "--no-regexp-compiler forbids it",
        Options { max_tier: Tier::Interpreter, .. } => "--max-tier interpreter forbids it",
        Options { evaluate_after: Some(_), .. } => "--evaluate-after forbids it",
        Options { eager: false, .. } => "--eager compiles one at its first search",
        _ => "either none was used in a search, or --trace-opt says why it was refused",
    };

    let wants_values = html.is_some();
    let watched = watch(EngineKind::Birdstrike, limits.timeout, limits.max_memory, move || {
        let scripts = shell::with_host(vec![Script { name, text: source, is_module: false }]);
        let (mut engine, ending) = shell::run(options.clone(), Silent, &scripts, None);
        let (plain, regexps) = (engine.take_compilations(), engine.take_regexp_compilations());
        match wants_values {
            true => (ending, regexps, values::collect(&options, &scripts, plain)),
            false => (ending, regexps, (plain, values::Values::default())),
        }
    });
    let (ending, regexps, (compilations, values)) = match watched {
        Watched::Ended(run) => run,
        Watched::Exceeded(limit) => {
            return Err(format!("the program reached {limit}; --max-steps keeps the dump").into());
        }
        Watched::NotStarted(error) => return Err(format!("cannot start a thread: {error}").into()),
        Watched::Panicked => return Ok(Exit::Failure),
    };
    let exit = match ending {
        Ok(()) | Err(Failure { error: Error::Quit(_), .. }) => Exit::Clean,
        Err(Failure { error: Error::Syntax { .. }, message }) => return Err(message.into()),
        Err(Failure { error, message }) => {
            output::note(message);
            if matches!(error, Error::SelfCheck { .. }) { Exit::Failure } else { Exit::Clean }
        }
    };

    if let Some(view) = regexp_view {
        if regexps.is_empty() {
            return Err(format!("no regular expression was compiled; {regexp_advice}").into());
        }
        for compilation in &regexps {
            output::result(output::visible(&text::render_regexp(compilation, view)))?;
        }
        return Ok(exit);
    }
    let compilations = select(compilations, function.as_deref(), advice)?;
    match html {
        Some(html) => {
            let page = page::render(&compilations, &values, after);
            html.write(&page.html)?;
            let shown = output::path(html.path());
            let count = output::counted(page.compilations, "compilation");
            output::note(format_args!("wrote {count} to {shown}"));
            if let Some(wrong) = &values.wrong {
                output::note(format_args!("after {}, {}", wrong.phase, wrong.problem));
            }
            let (most, left) = (page::MAX_BYTES >> 20, compilations.len() - page.compilations);
            let full = format!("a page holds about {most} MB");
            if page.lacks_phases {
                output::warning(format!("{full}, so some phases are left out; --after keeps one"));
            }
            if left > 0 {
                output::warning(format!(
                    "{full}, so {left} more are left out; choose with --function"
                ));
            }
        }
        None => compilations
            .iter()
            .try_for_each(|(_, it)| output::result(output::visible(&text::render(it, after))))?,
    }
    Ok(exit)
}

/// The compilations of the function, or of all functions, with their indexes. There is at least one.
fn select(
    compilations: Vec<Compilation>,
    function: Option<&str>,
    advice: &str,
) -> Result<Vec<(usize, Compilation)>, String> {
    if compilations.is_empty() {
        return Err(format!("no function was optimized; to see one, {advice}"));
    }
    let mut compilations = Vec::from_iter(compilations.into_iter().enumerate());
    let Some(function) = function else { return Ok(compilations) };
    let mut names: Vec<_> = compilations.iter().map(|it| it.1.function.as_str()).collect();
    if !names.contains(&function) {
        names.sort_unstable();
        names.dedup();
        return Err(format!(
            "no function named `{function}` was optimized; if it exists, {advice}. These were: {}",
            names.join(", ")
        ));
    }
    compilations.retain(|it| it.1.function == function);
    Ok(compilations)
}

//! `birdstrike reduce`

mod status;

use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;

use birdstrike_campaign::reduction::{
    Reduced, ReductionObserver, Size, TestCommand, reduce_by_command, reduce_failure,
};
use birdstrike_campaign::{Error, standalone_of};
use birdstrike_oracle::internal::{Commands, Failure, Standalone};
use birdstrike_oracle::{Header, Pool, Verdict};
use birdstrike_reducer::ReduceError;
use serde_json::json;

use super::blame::why_no_failure;
use crate::exit::{Exit, Outcome};
use crate::input::{Input, InputFlags};
use crate::output_file::{Inputs, Kind, OutputFile};
use crate::results::standalone;
use crate::{output, signals};
use status::{Status, size_text};

#[derive(clap::Args)]
#[command(after_help = "\
The result goes to standard output. Ctrl-C, SIGTERM and SIGHUP end with the best result so far.

Examples:
  birdstrike reduce birdstrike-out/findings/miscompile-1f2e3d4c/original.js -o small.js
  birdstrike reduce --subject boa program.js
  birdstrike reduce --subject node program.js --standalone report.js
  birdstrike reduce --test ./crashes-my-engine.sh program.js")]
pub struct Arguments {
    /// A JavaScript file or a cargo-fuzz artifact that fails; it is never changed
    file: PathBuf,
    /// Also write the result here, and keep it up to date on the way
    #[arg(long, short, value_name = "OUT")]
    out: Option<PathBuf>,
    /// For an outside subject, also write a file that fails in its plain shell, and print the commands
    #[arg(long, value_name = "OUT", requires = "subject", conflicts_with = "test")]
    standalone: Option<PathBuf>,
    /// Keep the candidates on which this shell command exits with 0. It finds each in its working
    /// directory under FILE's name, and as its last argument. --timeout bounds it [default: ten
    /// times what FILE takes]
    #[arg(long, value_name = "CMD")]
    test: Option<String>,
    /// With --test, let candidates add an uncaught error or a touch of unspecified behaviour
    #[arg(long, requires = "test")]
    no_guard: bool,
    #[command(flatten)]
    input: InputFlags,
}

pub fn execute(arguments: Arguments) -> Outcome {
    let Arguments { file, out, standalone, test, no_guard, input: flags } = arguments;
    let input = if test.is_some() { flags.read_without_engines(&file) } else { flags.read(&file) }?;
    let mut inputs = Inputs::default();
    inputs.add([&file]);
    inputs.add_settings(&input.settings);
    test.iter().for_each(|line| inputs.add_command(line));
    let out = out.map(|out| OutputFile::new("-o", &out, Kind::Program, &mut inputs)?.tried());
    let out = out.transpose()?;
    if standalone.is_some() && input.settings.subject.profile().is_none() {
        return Err("--standalone needs a --subject that has a shell".into());
    }
    let standalone = standalone
        .map(|it| OutputFile::new("--standalone", &it, Kind::Program, &mut inputs)?.tried())
        .transpose()?;
    let stop = signals::stop_flag()?;
    let stopped = stop.clone();
    let mut pool = flags.judging.pool()?;
    pool.stop_when(move || stopped.load(Ordering::Relaxed));

    let before = Size::of(&input.source);
    let mut status = Status::new(before, out.as_ref());
    let reduced = match test {
        Some(line) => {
            let file_name = file.file_name().unwrap_or_default().to_owned();
            let timeout = flags.judging.limits.timeout;
            let command = TestCommand { line, file_name, timeout, guards: !no_guard, stop };
            reduce_by_command(&mut pool, &input.source, &command, &input.settings, &mut status)
                .map_err(|error| explain(&file, error))?
        }
        None => by_oracle(&mut pool, &file, &input, &mut status)?,
    };
    let (tests, seconds) = status.totals();
    let saved = status.finish(&reduced.text);

    let standalone = standalone.as_ref().filter(|_| reduced.is_complete).map(|out| {
        Ok::<_, Box<dyn std::error::Error>>((
            out.path(),
            write_standalone(&mut pool, &input, &reduced, out)?,
        ))
    });
    let written = standalone.as_ref().and_then(|it| it.as_ref().ok());

    let after = Size::of(&reduced.text);
    if flags.judging.json {
        output::result(json!({
            "file": file.to_string_lossy(),
            "out": out.as_ref().map(|out| out.path().to_string_lossy()),
            "verdict": Header::read(&reduced.text)?.and_then(|header| header.verdict),
            "program": reduced.text,
            "standalone": written.map(|(file, commands)| standalone::as_json(file, commands)),
            "lines": after.lines,
            "characters": after.characters,
            "tests": tests,
            "seconds": seconds,
            "complete": reduced.is_complete,
        }))?;
    } else {
        output::result(reduced.text.trim_end())?;
    }
    let end = if reduced.is_complete { "reduced" } else { "interrupted; so far reduced" };
    let tests = output::counted(tests, "test");
    let [before, after] = [before, after].map(size_text);
    output::note(format_args!("{end} from {before} to {after}, with {tests} in {seconds:.1} s"));
    if let Some((file, commands)) = written {
        standalone::as_lines(file, commands).iter().for_each(output::note);
    }
    saved?;
    standalone.transpose()?;
    Ok(Exit::Clean)
}

fn write_standalone(
    pool: &mut Pool,
    input: &Input,
    reduced: &Reduced,
    out: &OutputFile,
) -> Outcome<Commands> {
    let found = standalone_of(pool.worker(), &reduced.text, &input.settings, out.path())?;
    let Standalone { text, commands } = found.ok_or(
        "no standalone file was written: without the harness, the shell does not fail in the same way",
    )?;
    out.write(&text)?;
    Ok(commands)
}

fn by_oracle(pool: &mut Pool, file: &Path, input: &Input, status: &mut Status) -> Outcome<Reduced> {
    let Input { source, settings } = input;
    let judgement = input.advise(pool.worker().judge(source, settings)?);
    let is_subject = |name: &String| *name == settings.subject.to_string();
    let stored = Header::read(source)?.filter(|it| it.subject.as_ref().is_none_or(is_subject));
    if judgement.verdict == Verdict::OracleFault
        && let Some(verdict) = stored.and_then(|header| header.verdict).filter(|v| v.is_finding())
    {
        let (file, advice) = (file.display(), "remove its header to reduce that instead");
        let why = format!("its {verdict} is gone, and only an oracle fault is left");
        return Err(format!("nothing to reduce in {file}: {why}; {advice}").into());
    }
    let Some((source, failure)) = Failure::of(&judgement, source) else {
        let advice = match judgement.verdict {
            Verdict::Agree => {
                ". Try --plan thorough, name another engine with --subject, or say what to keep \
                 with --test"
            }
            Verdict::Unspecified => ", and no difference was found without the touches",
            _ => "",
        };
        let why = why_no_failure(&judgement);
        return Err(format!("nothing to reduce in {}: {why}{advice}", file.display()).into());
    };
    status.note(&format!("{}: {}", failure.judgement().verdict, failure.judgement().reason));
    Ok(reduce_failure(pool, source, failure, usize::MAX, status).map_err(|e| explain(file, e))?)
}

fn explain(file: &Path, error: Error) -> String {
    let file = file.display();
    match error {
        Error::Reduce(ReduceError::NotInteresting) => {
            format!("{file} fails only sometimes: it did not fail again when the reduction began")
        }
        error => format!("{file}: {error}"),
    }
}

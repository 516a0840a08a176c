//! A file that shows an outside engine's failure in its plain shell, with nothing of ours.
//!
//! It is found by trial: each form of the program runs as a user would run it, and counts only if
//! it gives the output that the harness saw. Then each native and each flag is left out in turn.

mod comment;
mod forms;

use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Failure;
use crate::observation::{Difference, Ending, Observation, Run};
use crate::observe::{Manner, Request};
use crate::outside::command_line;
use crate::settings::setup::as_variable;
use crate::settings::{EngineKind, Profile, Settings, Setup};
use crate::verdict::Verdict;
use crate::workers::{Worker, WorkerError};
use forms::{Form, Printing};

/// A failure that rests on the timing of a compiler's thread may pass one run by luck.
const FINAL_RUNS: usize = 2;

#[derive(Clone, Debug)]
pub struct Standalone {
    pub text: String,
    pub commands: Commands,
}

/// The words that come before the file's path.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Commands {
    pub actual: Vec<String>,
    /// `None` if no run of the shell is right.
    pub expected: Option<Vec<String>>,
}

/// Each flag with the words that are its value.
type Flags = Vec<Vec<String>>;

fn grouped(words: Vec<String>) -> Flags {
    let is_value = |word: &String| !word.starts_with('-') && as_variable(word).is_none();
    words.chunk_by(|_, next| is_value(next)).map(<[_]>::to_vec).collect()
}

impl Standalone {
    /// `None` if the subject has no shell, or if no form of `source` fails there. The file is
    /// to be written to `path`.
    pub fn of(
        failure: &Failure,
        worker: &mut Worker,
        source: &str,
        path: &Path,
    ) -> Result<Option<Standalone>, WorkerError> {
        let judgement = failure.judgement();
        let Some(profile) = judgement.settings.subject.profile() else { return Ok(None) };
        let plain = judgement.runs.iter().find(|run| run.is_of(&judgement.settings.subject));
        let Some(plain) = plain.filter(|_| judgement.verdict.is_finding()) else { return Ok(None) };
        let mut search = Search { worker, failure, profile, plain, path };
        let Some(Found { text, plain_flags, optimized_flags }) = search.find(source)? else {
            return Ok(None);
        };
        let (wrong, right) = match optimized_flags {
            Some(flags) if judgement.actual() != Some(plain) => (flags, Some(plain_flags)),
            flags => (plain_flags, flags),
        };
        // Workers have this zone too.
        let zone = Vec::from_iter(text.contains("Date").then(|| "TZ=UTC".to_owned()));
        let line = |flags: &Flags| {
            command_line(&profile.command, &[zone.clone(), flags.concat()].concat())
        };
        let file_name = &path.file_name().unwrap_or_default().to_string_lossy();
        let mut commands = Commands { actual: line(&wrong), expected: right.as_ref().map(line) };
        let ours = &judgement.reference().observation;
        let are_both_wrong = judgement.expected().is_some_and(|run| {
            Difference::between_engines(ours, &run.observation)
                .is_some_and(|it| it.excuse(&ours.touches).is_none())
        });
        let text = comment::of(judgement, profile, &commands, are_both_wrong, file_name) + &text;
        commands.expected.take_if(|_| are_both_wrong);
        let runs = [judgement.actual().zip(Some(&wrong)), judgement.expected().zip(right.as_ref())];
        for (run, flags) in runs.into_iter().flatten() {
            if !search.shows(run, &text, flags)? {
                return Ok(None);
            }
        }
        Ok(Some(Standalone { text, commands }))
    }
}

struct Found {
    text: String,
    plain_flags: Flags,
    /// Present if the failure is a difference between the shell's own runs.
    optimized_flags: Option<Flags>,
}

struct Search<'a> {
    worker: &'a mut Worker,
    failure: &'a Failure,
    profile: &'a Arc<Profile>,
    /// The harness's run under the reference flags.
    plain: &'a Run,
    path: &'a Path,
}

impl Search<'_> {
    fn find(&mut self, source: &str) -> Result<Option<Found>, WorkerError> {
        let judgement = self.failure.judgement();
        let prelude = judgement.settings.prelude.as_ref().map(|prelude| prelude.text());
        let reference = grouped(self.profile.reference.clone());
        let has_print = self.profile.print.is_none()
            && self.run("print(1);", &reference, false)?.prints == ["1"];
        let printings: &[Printing] = if has_print {
            &[Printing::OfTheShell]
        } else {
            &[Printing::ConsoleLog, Printing::Defined]
        };
        let scopes: &[bool] = if self.profile.script.is_some() { &[false, true] } else { &[false] };
        for &is_global in scopes {
            let mut chosen = None;
            for &printing in printings {
                let form = Form::new(self.profile, prelude, source, printing, is_global);
                if self.is_faithful(&form)? && self.shows_plain(&form.text(), &reference)?.is_some()
                {
                    chosen = Some(form);
                    break;
                }
            }
            let Some(form) = chosen else { continue };
            let (text, optimized_flags) = match judgement.optimizing_shell_run() {
                None => (form.text(), None),
                Some(run) => match self.optimized(run, &form)? {
                    Some((text, flags)) => (text, Some(flags)),
                    None => continue,
                },
            };
            if let Some(flags) = self.shows_plain(&text, &reference)? {
                let plain_flags = self.fewest_flags(self.plain, &text, flags)?;
                return Ok(Some(Found { text, plain_flags, optimized_flags }));
            }
        }
        Ok(None)
    }

    /// Whether our interpreter does with `form` what it did with the program. If not, the shell may
    /// give the wrong output only because the form is wrong.
    fn is_faithful(&mut self, form: &Form) -> Result<bool, WorkerError> {
        let judgement = self.failure.judgement();
        let settings = Settings { limits: judgement.settings.limits, ..Settings::default() };
        let seen = self.worker.run_once(EngineKind::Birdstrike, &form.in_its_scope(), &settings)?;
        Ok(seen.behaviour() == judgement.reference().observation.behaviour())
    }

    /// The reference flags, with one of the others if the text needs that for its natives.
    fn shows_plain(&mut self, text: &str, reference: &Flags) -> Result<Option<Flags>, WorkerError> {
        let others = self.profile.optimized.first().filter(|_| text.contains('%'));
        let others = grouped(others.cloned().unwrap_or_default()).into_iter();
        let for_natives = others.filter(|flag| flag[0].contains("natives"));
        let with_natives = for_natives.chain(reference.iter().cloned()).collect();
        Ok(self.shows(self.plain, text, &with_natives)?.then_some(with_natives))
    }

    /// The text and the flags that show what the harness saw in `run`.
    fn optimized(
        &mut self,
        run: &Run,
        form: &Form,
    ) -> Result<Option<(String, Flags)>, WorkerError> {
        let setup = &run.shell.as_ref().expect("it is a shell's run").setup;
        let flags = grouped(setup.words());
        for mut steered in form.steered(setup) {
            if !self.shows(run, &steered.text(), &flags)? {
                continue;
            }
            for index in (0..steered.natives()).rev() {
                let fewer = steered.without_native(index);
                if self.shows(run, &fewer.text(), &flags)? {
                    steered = fewer;
                }
            }
            let text = steered.text();
            let flags = self.fewest_flags(run, &text, flags)?;
            return Ok(Some((text, flags)));
        }
        Ok(None)
    }

    fn fewest_flags(&mut self, run: &Run, text: &str, all: Flags) -> Result<Flags, WorkerError> {
        let mut flags = all.clone();
        for index in (0..flags.len()).rev() {
            let mut fewer = flags.clone();
            fewer.remove(index);
            if self.shows(run, text, &fewer)? {
                flags = fewer;
            }
        }
        for _ in (0..FINAL_RUNS).filter(|_| flags != all && run.is_of_optimizing_shell()) {
            if !self.shows(run, text, &flags)? {
                return Ok(all);
            }
        }
        Ok(flags)
    }

    fn run(
        &mut self,
        text: &str,
        flags: &Flags,
        may_hang: bool,
    ) -> Result<Observation, WorkerError> {
        let mut limits = self.failure.judgement().settings.limits;
        if may_hang {
            // The shell's own start counts here too.
            limits.timeout = limits.timeout.min(self.failure.tight_limits().timeout * 3);
        }
        let model =
            Run::of_shell(self.profile, Setup { flags: flags.concat(), ..Setup::default() });
        let settings = Settings { limits, module: Some(self.path.into()), ..Settings::default() };
        self.worker
            .observe(Request { manner: Manner::Bare, ..Request::new(&model, &settings, text) })
    }

    /// Whether the plain shell does with `text` what the harness saw in `run`.
    fn shows(&mut self, run: &Run, text: &str, flags: &Flags) -> Result<bool, WorkerError> {
        let judgement = self.failure.judgement();
        let hangs = judgement.verdict == Verdict::Hang && !run.ending().is_conclusive();
        let seen = self.run(text, flags, hangs)?;
        let other =
            judgement.actual().into_iter().chain(judgement.expected()).find(|it| *it != run);
        Ok(is_like(&seen, &run.observation)
            && !other.is_some_and(|it| is_like(&seen, &it.observation)))
    }
}

/// Whether a bare run has the output and the ending of a run with the harness.
fn is_like(bare: &Observation, seen: &Observation) -> bool {
    let lines = Vec::from_iter(seen.prints.iter().flat_map(|it| it.split('\n')).map(str::to_owned));
    // Some shells write an uncaught error to standard output.
    let has_thrown = |class: &str| {
        let is_named = |message: &str| !class.ends_with("Error") || message.contains(class);
        bare.prints.starts_with(&lines)
            && matches!(&bare.ending, Ending::Uncaught { message, .. } if is_named(message))
    };
    let has_finished = bare.ending == Ending::Finished && bare.prints == lines;
    match &seen.ending {
        Ending::Finished if seen.has_thrown() => has_finished || has_thrown(""),
        Ending::Finished => has_finished,
        Ending::Uncaught { class, .. } => has_thrown(class),
        Ending::Syntax(_) => has_thrown(""),
        // What a shell had not yet written is lost.
        Ending::Crash { site, .. } => {
            matches!(&bare.ending, Ending::Crash { site: other, .. } if other == site)
        }
        Ending::Limit(_) => bare.ending == seen.ending,
        _ => false,
    }
}

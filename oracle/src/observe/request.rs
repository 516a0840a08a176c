//! What an engine is asked to run.

use std::path::PathBuf;

use birdstrike_engine::{Engine, Error};
use serde::{Deserialize, Serialize};

use super::host::Parts;
use crate::observation::Run;
use crate::settings::{Configuration, EngineKind, Limits, Profile, Settings, Setup};
use crate::syntax::{Edits, counters, natives, with_tree};

pub(super) const PRELUDE_NAME: &str = "prelude";

/// A source text to run.
pub struct Script {
    /// For a module, its path.
    pub name: String,
    pub text: String,
    pub is_module: bool,
}

impl Script {
    pub fn run_in(&self, engine: &mut Engine) -> Result<(), Error> {
        let run = if self.is_module { Engine::run_module } else { Engine::run };
        run(engine, &self.name, &self.text)
    }
}

/// One run of one program.
#[derive(Serialize, Deserialize)]
pub(crate) struct Request {
    pub engine: EngineKind,
    pub configuration: Configuration,
    pub fault: Option<String>,
    pub limits: Limits,
    pub prelude: Option<String>,
    pub source: String,
    /// The path of the program, if it is a module or is for [`Manner::Bare`].
    pub module: Option<String>,
    pub import_root: Option<String>,
    pub counts_statements: bool,
    pub is_bare: bool,
    /// The subject is too old to be held to the text of a function.
    pub function_text_is_open: bool,
    /// For an outside engine.
    pub shell: Option<(Profile, Setup)>,
    pub manner: Manner,
    pub recording: Recording,
}

/// How an outside shell runs a program.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) enum Manner {
    /// With the harness, in a process that may have run others.
    Usual,
    /// The same, and the edges that it reaches count.
    Guiding,
    /// In a new process, which then goes on to run others.
    Fresh,
    /// In a process of its own, where it has the shell's first realm.
    Alone,
    /// With the tests of the profile's tiers in its functions.
    MeasuringTiers,
    /// The text is the shell's file, with no harness. Its lines of output are the prints.
    Bare,
}

impl Manner {
    pub fn unless_alone(self, other: Manner) -> Manner {
        if self == Manner::Alone { self } else { other }
    }
}

/// What a run keeps of its optimized compilations.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) enum Recording {
    Nothing,
    Rewrites,
    /// Also the IR of the compilation with this index.
    Listings(usize),
    /// The node at which the evaluator first goes wrong, or departs from a run after the phase before.
    WrongNode,
}

/// The prelude or the program, as every engine runs it.
pub(crate) struct Prepared {
    pub script: Script,
    /// What has been done to the user's text.
    pub edits: Edits,
}

/// All that a request runs.
pub(crate) struct Scripts {
    pub host: Parts,
    pub prelude: Option<Prepared>,
    pub program: Prepared,
}

impl Request {
    /// Asks for the run of `source` in the engine of `run`, and under its flags.
    pub fn new(run: &Run, settings: &Settings, source: &str) -> Request {
        let text = |path: PathBuf| path.to_string_lossy().into_owned();
        let needs_exact_realm = settings.avoids_realms || run.is_of_outside_juror();
        let is_alone =
            needs_exact_realm && run.shell.as_ref().is_some_and(|it| it.profile.inexact_realms);
        Request {
            engine: run.engine,
            configuration: run.configuration.clone().unwrap_or_default(),
            fault: settings.fault.map(|fault| fault.name().to_owned()),
            limits: settings.limits,
            prelude: settings.prelude.as_ref().map(|prelude| prelude.text().to_owned()),
            source: source.to_owned(),
            module: settings.module.clone().map(text),
            import_root: settings.import_root().map(text),
            counts_statements: settings.counts_statements,
            is_bare: settings.is_bare,
            function_text_is_open: settings
                .subject
                .profile()
                .is_some_and(|it| !it.keeps_function_text()),
            shell: run.shell.as_ref().map(|it| (Profile::clone(&it.profile), it.setup.clone())),
            manner: if is_alone { Manner::Alone } else { Manner::Usual },
            recording: Recording::Nothing,
        }
    }

    pub fn scripts(&self) -> Scripts {
        // The program may hand its strings to the prelude's `eval`.
        let mut has_natives_in_strings = false;
        let mut prepare = |name: &str, text: &str, is_module, counts| {
            let mut edits = Edits::default();
            if counts || has_natives_in_strings || natives::may_be_in(text) {
                with_tree(text, |tree| {
                    if counts {
                        counters::add(tree, &mut edits);
                    }
                    natives::respell(tree, &mut edits);
                    has_natives_in_strings |= natives::may_be_in_strings(tree);
                    if has_natives_in_strings {
                        natives::respell_at_run_time(tree, &mut edits);
                    }
                });
            }
            let script = Script { name: name.into(), text: edits.apply(text), is_module };
            Prepared { script, edits }
        };
        let name = self.module.as_deref().unwrap_or("program");
        let program = prepare(name, &self.source, self.module.is_some(), self.counts_statements);
        let prelude = self.prelude.as_deref().map(|text| prepare(PRELUDE_NAME, text, false, false));
        let texts = prelude.iter().chain([&program]).map(|it| &*it.script.text);
        // A module's imports have not been read yet.
        let host = Parts::mentioned_in(texts);
        let host = if self.module.is_some() { host.with_console_and_shell() } else { host };
        let host = if self.is_bare { host.only_hooks() } else { host };
        Scripts { host, prelude, program }
    }
}

//! The files that `check`, `reduce` and `blame` take, and the settings that they bring along.

use std::path::{Path, PathBuf};

use birdstrike_oracle::internal::{MissingMode, missing_mode, read_source};
use birdstrike_oracle::{
    Header, HeaderError, Judgement, Limits, Overrides, Prelude, Settings, Subject, Verdict,
};

use crate::artifact;
use crate::exit::Outcome;
use crate::judging::JudgingFlags;
use crate::results::text;

pub struct Input {
    pub source: String,
    pub settings: Settings,
}

#[derive(clap::Args)]
pub struct InputFlags {
    /// Leave off the planted fault that a finding's comment names
    #[arg(long, conflicts_with = "fault")]
    no_fault: bool,
    /// Run the program as a module, as a file named .mjs always is
    #[arg(long)]
    module: bool,
    /// A script that runs before the program, and is not reduced
    #[arg(long, value_name = "FILE", value_parser = |path: &str| Prelude::read(path.as_ref()))]
    prelude: Option<Prelude>,
    /// The folder under which a file may name imports and a prelude [default: its own]
    #[arg(long, value_name = "DIR", value_parser = parse_folder)]
    root: Option<PathBuf>,
    #[command(flatten)]
    pub judging: JudgingFlags,
}

fn parse_folder(path: &str) -> Result<PathBuf, &'static str> {
    Some(PathBuf::from(path)).filter(|path| path.is_dir()).ok_or("there is no such folder")
}

impl InputFlags {
    /// What the flags say, for a file with no header.
    pub fn settings(&self) -> Outcome<Settings> {
        let mut settings = self.judging.apply_to(Settings::default())?;
        (settings.prelude, settings.root) = (self.prelude.clone(), self.root.clone());
        Ok(settings)
    }

    /// Reads a JavaScript file, or generates the program of a cargo-fuzz artifact.
    pub fn read(&self, file: &Path) -> Result<Input, String> {
        self.read_with(file, |_| {})
    }

    /// For a command that starts none of the engines that a header names.
    pub fn read_without_engines(&self, file: &Path) -> Result<Input, String> {
        self.read_with(file, |header| (header.subject, header.jurors) = (None, Vec::new()))
    }

    fn read_with(&self, file: &Path, adjust: fn(&mut Header)) -> Result<Input, String> {
        let generated = artifact::program(file).map_err(|error| error.to_string())?;
        let is_artifact = generated.is_some();
        let source =
            generated.map_or_else(|| read_source(file), Ok).map_err(|it| it.to_string())?;
        let settings = || -> Outcome<Settings> {
            let mut header = Header::read(&source)?.unwrap_or_default();
            adjust(&mut header);
            header.fault.take_if(|_| self.no_fault);
            if is_artifact {
                header.limits = Limits::for_generated_programs();
            }
            self.settings_under(&header, file)
        };
        let settings = settings().map_err(|error| format!("{}: {error}", file.display()))?;
        Ok(Input { source, settings })
    }

    fn settings_under(&self, header: &Header, file: &Path) -> Outcome<Settings> {
        let overrides = Overrides {
            subject: self.judging.subject.clone(),
            jurors: self.judging.jurors.clone(),
            prelude: self.prelude.clone(),
            limits: self.judging.limits,
            root: self.root.clone(),
        };
        let settings = match header.settings(file, &overrides) {
            Err(HeaderError::NeedsFlags { problem, flags }) => {
                let command = self.command_with(flags, file);
                return Err(format!("{problem}. If you trust it, type: {command}").into());
            }
            settings => settings?,
        };
        let mut settings = self.judging.apply_to(settings)?;
        let is_module = self.module || header.is_module || is_named_as_module(file);
        settings.module = is_module.then(|| std::path::absolute(file)).transpose()?;
        if is_module && matches!(settings.subject, Subject::Outside(_)) {
            return Err(format!("{} is given only scripts, not modules", settings.subject).into());
        }
        Ok(settings)
    }

    /// The running command with more flags. `check` may have other files, which do not need them.
    fn command_with(&self, flags: Vec<String>, file: &Path) -> String {
        let mut words = std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned());
        match words.next() {
            Some(name) if name != "check" => {
                text::command([name].into_iter().chain(flags).chain(words))
            }
            _ => self.check_command(flags, file),
        }
    }

    /// The command that checks `file` alone, as these flags did.
    pub fn replay_command(&self, file: &Path) -> String {
        self.check_command(Vec::new(), file)
    }

    fn check_command(&self, more: Vec<String>, file: &Path) -> String {
        let mut words = vec!["check".to_owned()];
        words.extend(self.judging.as_arguments());
        words.extend(self.no_fault.then(|| "--no-fault".to_owned()));
        words.extend(self.module.then(|| "--module".to_owned()));
        let paths = [
            ("--prelude", self.prelude.as_ref().map(Prelude::path)),
            ("--root", self.root.as_deref()),
        ];
        for (flag, path) in paths {
            words
                .extend(path.into_iter().flat_map(|it| [flag.to_owned(), text::path_argument(it)]));
        }
        text::command(words.into_iter().chain(more).chain([text::path_argument(file)]))
    }
}

impl Input {
    /// Adds to the reason of an `invalid` script the flag that it needs.
    pub fn advise(&self, mut judgement: Judgement) -> Judgement {
        if judgement.verdict == Verdict::Invalid
            && missing_mode(&self.source, self.settings.module.is_some())
                == Some(MissingMode::Module)
        {
            judgement.reason += MODULE_ADVICE;
        }
        judgement
    }
}

pub const MODULE_ADVICE: &str = "; it is a module, so give --module or name it .mjs";

pub fn is_named_as_module(file: &Path) -> bool {
    file.extension() == Some("mjs".as_ref())
}

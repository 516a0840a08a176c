//! The files that `check`, `reduce` and `blame` take, and the settings that they bring along.

use std::fs;
use std::path::Path;

use arbitrary::Unstructured;
use birdstrike_oracle::internal::{ReadError, read_source};
use birdstrike_oracle::{Header, Limits, Prelude, Settings, Subject};

use crate::exit::Outcome;
use crate::judging::JudgingFlags;
use crate::results::text;

/// How the names of libFuzzer's artifacts start. They have no extension.
const ARTIFACT_KINDS: [&str; 6] =
    ["crash-", "timeout-", "oom-", "leak-", "slow-unit-", "minimized-from-"];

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
    #[command(flatten)]
    pub judging: JudgingFlags,
}

impl InputFlags {
    /// Reads a JavaScript file, or generates the program of a cargo-fuzz artifact.
    pub fn read(&self, file: &Path) -> Result<Input, String> {
        let source = if is_artifact(file) { generate(file) } else { read_source(file) };
        let source = source.map_err(|error| error.to_string())?;
        let settings = || -> Outcome<Settings> {
            let mut header = Header::read(&source)?.unwrap_or_default();
            header.fault.take_if(|_| self.no_fault);
            header.subject.take_if(|_| self.judging.subject.is_some());
            header.prelude.take_if(|_| self.prelude.is_some());
            if is_artifact(file) {
                header.limits = Limits::for_generated_programs();
            }
            let mut settings = self.judging.apply_to(header.settings()?)?;
            settings.prelude = self.prelude.clone().or(settings.prelude);
            let is_module = self.module || header.is_module || is_named_as_module(file);
            settings.module = is_module.then(|| std::path::absolute(file)).transpose()?;
            if is_module && matches!(settings.subject, Subject::Outside(_)) {
                return Err(
                    format!("{} is given only scripts, not modules", settings.subject).into()
                );
            }
            Ok(settings)
        };
        let settings = settings().map_err(|error| format!("{}: {error}", file.display()))?;
        Ok(Input { source, settings })
    }

    /// The command that checks `file` alone, as these flags and its `settings` did.
    pub fn replay_command(&self, file: &Path, settings: &Settings) -> String {
        let mut words = vec!["check".to_owned()];
        words.extend(self.judging.as_arguments(settings.limits));
        words.extend(self.no_fault.then(|| "--no-fault".to_owned()));
        words.extend(self.module.then(|| "--module".to_owned()));
        if let Some(prelude) = Header::from(settings).prelude.filter(|_| self.prelude.is_some()) {
            words.extend(["--prelude".to_owned(), text::path_argument(&prelude)]);
        }
        text::command(words.into_iter().chain([text::path_argument(file)]))
    }
}

pub fn is_named_as_module(file: &Path) -> bool {
    file.extension() == Some("mjs".as_ref())
}

pub fn is_artifact(file: &Path) -> bool {
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    // The files of libFuzzer's corpus are named by their SHA-1 alone.
    let is_hash = name.len() == 40 && name.bytes().all(|byte| byte.is_ascii_hexdigit());
    is_hash || file.extension().is_none() && ARTIFACT_KINDS.iter().any(|k| name.starts_with(k))
}

fn generate(file: &Path) -> Result<String, ReadError> {
    let bytes = fs::read(file).map_err(|source| ReadError::Io { path: file.into(), source })?;
    // The target `source` takes its bytes as text, and cargo-fuzz names folders after targets.
    let folder = std::path::absolute(file).ok().and_then(|mut path| path.pop().then_some(path));
    if folder.is_some_and(|folder| folder.ends_with("source")) {
        return Ok(String::from_utf8_lossy(&bytes).into_owned());
    }
    Ok(birdstrike_generator::generate(&mut Unstructured::new(&bytes)))
}

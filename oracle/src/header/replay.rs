//! From a header to the settings that it asks for, as far as a file may ask.
//!
//! A file may come from a stranger. So nothing in it chooses a command, reaches outside its folder
//! or lifts a limit past its ceiling. The command line may do all three.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use birdstrike_engine::Fault;

use super::{Header, HeaderError};
use crate::files::read_named_source;
use crate::settings::limits::LimitFlags;
use crate::settings::{Limits, Prelude, Profile, Settings, Subject, folder_of};
use crate::text::{escaped, printable};

/// What the command line says. Each takes the place of the header's.
#[derive(Clone, Debug, Default)]
pub struct Overrides {
    pub subject: Option<Subject>,
    pub jurors: Vec<Arc<Profile>>,
    pub prelude: Option<Prelude>,
    pub limits: LimitFlags,
    /// The folder under which the file may name others, in place of its own.
    pub root: Option<PathBuf>,
}

/// Something that a header asks for and may not have, and the flags that would give it.
struct Refusal {
    problem: String,
    flags: Vec<String>,
}

impl Header {
    /// The settings under which the program in `file` was judged.
    pub fn settings(&self, file: &Path, overrides: &Overrides) -> Result<Settings, HeaderError> {
        let fault = self.fault.as_deref().map(|name| {
            Fault::from_name(name).ok_or_else(|| HeaderError::Value {
                key: "fault".to_owned(),
                problem: printable(&format!("this build has no planted fault `{name}`")),
            })
        });
        let fault = fault.transpose()?;
        let (subject, jurors) = (self.subject(overrides), self.jurors(overrides));
        match (subject, jurors, self.prelude(file, overrides), self.limits(overrides)) {
            (Ok(subject), Ok(jurors), Ok(prelude), Ok(limits)) => Ok(Settings {
                setup: self.shell.as_ref().and_then(|it| subject.profile()?.setup_named(it)),
                subject,
                jurors,
                prelude,
                limits,
                fault,
                configuration: self.configuration.clone(),
                module: self.is_module.then(|| file.into()),
                root: overrides.root.clone(),
                ..Settings::default()
            }),
            (subject, jurors, prelude, limits) => {
                let refusals = [subject.err(), jurors.err(), prelude.err(), limits.err()]
                    .into_iter()
                    .flatten();
                let (problems, flags): (Vec<_>, Vec<_>) =
                    refusals.map(|it| (it.problem, it.flags)).unzip();
                Err(HeaderError::NeedsFlags {
                    problem: escaped(&problems.join("; ")),
                    flags: flags.concat(),
                })
            }
        }
    }

    /// The flags without which the program in `file` does not replay.
    pub fn needed_flags(&self, file: &Path) -> Vec<String> {
        match self.settings(file, &Overrides::default()) {
            Err(HeaderError::NeedsFlags { flags, .. }) => flags,
            _ => Vec::new(),
        }
    }

    fn subject(&self, overrides: &Overrides) -> Result<Subject, Refusal> {
        match (&overrides.subject, self.subject.as_deref()) {
            (Some(subject), _) => Ok(subject.clone()),
            (None, None | Some("birdstrike")) => Ok(Subject::Birdstrike),
            (None, Some("boa")) => Ok(Subject::Boa),
            (None, Some(name)) => Err(Refusal {
                problem: format!(
                    "its header names the subject `{}`, and no file may start an outside engine",
                    printable(name)
                ),
                flags: vec!["--subject".to_owned(), as_argument(Path::new(name))],
            }),
        }
    }

    fn jurors(&self, overrides: &Overrides) -> Result<Vec<Arc<Profile>>, Refusal> {
        if self.jurors.is_empty() || !overrides.jurors.is_empty() {
            return Ok(overrides.jurors.clone());
        }
        let names = printable(&self.jurors.join("`, `"));
        let flags = self
            .jurors
            .iter()
            .flat_map(|name| ["--juror".to_owned(), as_argument(Path::new(name))]);
        Err(Refusal {
            problem: format!(
                "its header names the juror `{names}`, and no file may start an outside engine"
            ),
            flags: flags.collect(),
        })
    }

    fn prelude(&self, file: &Path, overrides: &Overrides) -> Result<Option<Prelude>, Refusal> {
        let kept = self.prelude_text.clone().map(|text| Prelude { path: file.into(), text });
        if let Some(prelude) = overrides.prelude.clone().or(kept) {
            return Ok(Some(prelude));
        }
        let Some(name) = &self.prelude else { return Ok(None) };
        let (folder, path) = (folder_of(file), file.with_file_name("").join(name));
        match read_named_source(overrides.root.as_deref().unwrap_or(folder), &path) {
            Ok(text) => Ok(Some(Prelude { path, text: text.into() })),
            Err(problem) => Err(Refusal {
                problem: format!(
                    "its header's prelude {} is not read: {problem}",
                    printable(&name.to_string_lossy())
                ),
                flags: vec!["--prelude".to_owned(), as_argument(&path)],
            }),
        }
    }

    fn limits(&self, overrides: &Overrides) -> Result<Limits, Refusal> {
        let flags =
            LimitFlags::above_ceilings(self.limits).without(overrides.limits).as_arguments();
        if flags.is_empty() {
            return Ok(overrides.limits.or(self.limits));
        }
        let (asked, ceilings) = (flags.join(" "), Limits::CEILINGS);
        let problem =
            format!("its header asks for {asked}, above the ceilings for a file ({ceilings})");
        Err(Refusal { problem, flags })
    }
}

/// A path that no command takes for a flag.
fn as_argument(path: &Path) -> String {
    let path = path.to_string_lossy();
    format!("{}{path}", if path.starts_with('-') { "./" } else { "" })
}

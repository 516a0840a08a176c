//! What a program is judged under.

pub(crate) mod configuration;
mod flag_value;
pub(crate) mod limits;
mod profile;
pub(crate) mod setup;
mod subject;

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use birdstrike_engine::Fault;

use crate::files::{ReadError, read_source};
pub use configuration::Configuration;
pub use limits::Limits;
pub(crate) use profile::Stamp;
#[cfg(feature = "jury")]
pub(crate) use profile::{Probe, ShellTier};
pub use profile::{Profile, ProfileError};
pub(crate) use setup::Setup;
pub use subject::{EngineKind, Subject};

/// How hard to look at each program.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, clap::ValueEnum)]
#[non_exhaustive]
pub enum Plan {
    /// The interpreter, the optimizing tier and boa
    Quick,
    /// Also the baseline and the middle tier, a stress configuration, the IR evaluator and QuickJS
    #[default]
    Standard,
    /// Also each kind of stress, and a forced deopt at every site that the program reaches
    Thorough,
}

impl fmt::Display for Plan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Plan::Quick => "quick",
            Plan::Standard => "standard",
            Plan::Thorough => "thorough",
        })
    }
}

/// A script that runs before each program, in the same global scope.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Prelude {
    pub(crate) path: PathBuf,
    pub(crate) text: Arc<str>,
}

impl Prelude {
    pub fn new(path: &Path, text: Arc<str>) -> Prelude {
        Prelude { path: path.into(), text }
    }

    pub fn read(path: &Path) -> Result<Prelude, ReadError> {
        Ok(Prelude { path: path.into(), text: read_source(path)?.into() })
    }

    /// The file that its text came from. For one that a finding keeps, that is the finding.
    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn text(&self) -> &str {
        &self.text
    }
}

/// Which runs are compared with the interpreter.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Scope {
    /// All of the plan. A finding has to repeat in a fresh worker.
    #[default]
    Everything,
    /// The JIT configurations of the plan.
    Tiers,
    /// [`Settings::configuration`] alone.
    Configuration,
    /// The jury alone.
    Jury,
}

/// What a program is judged under. Start from [`Settings::default`] and assign fields.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Settings {
    pub subject: Subject,
    pub plan: Plan,
    #[doc(hidden)]
    pub scope: Scope,
    /// Runs before the configurations of the plan.
    #[doc(hidden)]
    pub configuration: Option<Configuration>,
    /// For an outside subject, runs before the setups of the plan.
    pub(crate) setup: Option<Setup>,
    /// Present for a program of a campaign: the seed of an outside subject's stress flags. Programs
    /// share it, so that they share processes.
    #[doc(hidden)]
    pub batch: Option<u64>,
    /// An outside subject runs the program in a process of its own, and not in a realm.
    pub(crate) avoids_realms: bool,
    /// Switched on in every run of Birdstrike's engine.
    pub fault: Option<Fault>,
    pub limits: Limits,
    #[doc(hidden)]
    pub prelude: Option<Prelude>,
    /// Runs the program as a module that lies at this path. It may import the files under that
    /// path's folder, other than hidden ones.
    pub module: Option<PathBuf>,
    /// The folder under which a module may import files, in place of its own.
    pub root: Option<PathBuf>,
    /// Outside engines that join the jury.
    #[doc(hidden)]
    pub jurors: Vec<Arc<Profile>>,
    /// The program makes its own functions hot, as generated ones do, so no run has to do that.
    #[doc(hidden)]
    pub warms_itself_up: bool,
    /// Where the jurors leave us at different places, only a line on which they agree against us is
    /// reduced.
    #[doc(hidden)]
    pub skips_juror_reduction: bool,
    /// The program has no console or shell functions, since the subject has only `print`.
    pub(crate) is_bare: bool,
    /// The program runs with statement counters.
    pub(crate) counts_statements: bool,
    /// Functions that are the same in every program, and which the quick plan does not compile.
    #[doc(hidden)]
    pub helpers: &'static [&'static str],
    /// Takes forced deopts out of the plan, to measure what they find.
    #[doc(hidden)]
    pub without_forced_deopts: bool,
    /// Takes the verifier, the evaluator, `--assert-types` and `--verify-frames` out of the plan, likewise.
    #[doc(hidden)]
    pub without_self_checks: bool,
}

impl Settings {
    /// Those of an outside subject and of the outside jurors.
    #[doc(hidden)]
    pub fn profiles(&self) -> impl Iterator<Item = &Arc<Profile>> {
        self.subject.profile().into_iter().chain(&self.jurors)
    }

    /// The folder under which the program may import files, if it is a module.
    pub(crate) fn import_root(&self) -> Option<PathBuf> {
        let module = self.module.as_deref()?;
        Some(self.root.clone().unwrap_or_else(|| folder_of(module).to_owned()))
    }
}

pub(crate) fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

pub fn parse_fault(name: &str) -> Result<Fault, String> {
    Fault::from_name(name)
        .ok_or_else(|| "no planted fault has this name; see `birdstrike faults list`".to_owned())
}

//! What a program is judged under.

use std::fmt;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::Arc;

use birdstrike_engine::Fault;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::text::{ReadError, read_source};
use crate::{Configuration, EngineKind, Limits, Plan, Profile, ProfileError};

/// The engine whose mistakes are findings.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Subject {
    #[default]
    Birdstrike,
    Boa,
    Outside(Arc<Profile>),
}

impl Subject {
    pub(crate) fn engine(&self) -> EngineKind {
        match self {
            Subject::Birdstrike => EngineKind::Birdstrike,
            Subject::Boa => EngineKind::Boa,
            Subject::Outside(_) => EngineKind::Outside,
        }
    }
}

/// Reads `birdstrike`, `boa`, the name of a shipped profile, or the path of a profile's file.
impl FromStr for Subject {
    type Err = ProfileError;

    fn from_str(name: &str) -> Result<Self, ProfileError> {
        Ok(match name {
            "birdstrike" => Subject::Birdstrike,
            "boa" => Subject::Boa,
            _ => Subject::Outside(Profile::load(name)?.into()),
        })
    }
}

impl fmt::Display for Subject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Subject::Outside(profile) => f.write_str(profile.origin()),
            _ => self.engine().fmt(f),
        }
    }
}

impl Serialize for Subject {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Subject {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        String::deserialize(from)?.parse().map_err(serde::de::Error::custom)
    }
}

/// A script that runs before each program, in the same global scope.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Prelude {
    pub(crate) path: PathBuf,
    pub(crate) text: Arc<str>,
}

impl Prelude {
    pub fn read(path: &Path) -> Result<Prelude, ReadError> {
        let text = read_source(path)?.into();
        Ok(Prelude { path: std::path::absolute(path).unwrap_or_else(|_| path.into()), text })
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
    /// Boa and QuickJS alone.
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
    /// Switched on in every run of Birdstrike's engine.
    pub fault: Option<Fault>,
    pub limits: Limits,
    #[doc(hidden)]
    pub prelude: Option<Prelude>,
    /// Runs the program as a module that lies at this path, from which it may import files.
    pub module: Option<PathBuf>,
    /// Functions that are the same in every program, and which the quick plan does not compile.
    #[doc(hidden)]
    pub helpers: &'static [&'static str],
    /// Takes forced deopts out of the plan, to measure what they find.
    #[doc(hidden)]
    pub without_forced_deopts: bool,
    /// Takes the verifier, `--assert-types` and `--verify-frames` out of the plan, likewise.
    #[doc(hidden)]
    pub without_self_checks: bool,
}

pub fn parse_fault(name: &str) -> Result<Fault, String> {
    Fault::from_name(name)
        .ok_or_else(|| "no planted fault has this name; see `birdstrike faults list`".to_owned())
}

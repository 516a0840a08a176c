//! What a program is judged under.

use std::fmt;

use birdstrike_engine::Fault;
use serde::{Deserialize, Serialize};

use crate::{Configuration, EngineKind, Limits, Plan};

/// The engine whose mistakes are findings.
#[derive(Clone, Debug, Default, PartialEq, Eq, clap::ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Subject {
    #[default]
    Birdstrike,
    Boa,
}

impl Subject {
    pub(crate) fn engine(&self) -> EngineKind {
        match self {
            Subject::Birdstrike => EngineKind::Birdstrike,
            Subject::Boa => EngineKind::Boa,
        }
    }
}

impl fmt::Display for Subject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.engine().fmt(f)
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
    pub scope: Scope,
    /// Runs before the configurations of the plan.
    pub configuration: Option<Configuration>,
    /// Switched on in every run of Birdstrike's engine.
    pub fault: Option<Fault>,
    pub limits: Limits,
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

//! An observation, and who made it.

use std::sync::Arc;

use birdstrike_engine::Tier;

use super::{Ending, Observation};
use crate::settings::{Configuration, EngineKind, Profile, Subject};

/// One run of a program.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Run {
    #[doc(hidden)]
    pub engine: EngineKind,
    /// Present for Birdstrike's engine.
    #[doc(hidden)]
    pub configuration: Option<Configuration>,
    /// Present for an engine with a profile.
    pub(crate) shell: Option<Shell>,
    pub observation: Observation,
}

/// An outside engine under one set of its flags.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Shell {
    pub profile: Arc<Profile>,
    /// 0 for the profile's `reference`, and then each of its `optimized`.
    pub set: usize,
    pub role: Role,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Subject,
    Juror,
}

impl Run {
    /// A run of Birdstrike's engine that is still to be made.
    pub(crate) fn of_birdstrike(flags: Configuration) -> Run {
        Run { configuration: Some(flags), ..Run::of(EngineKind::Birdstrike) }
    }

    pub(crate) fn of_interpreter() -> Run {
        Run::of_birdstrike(Configuration::interpreter())
    }

    pub(crate) fn of_shell(profile: &Arc<Profile>, set: usize, role: Role) -> Run {
        let shell = Some(Shell { profile: profile.clone(), set, role });
        Run { shell, ..Run::of(EngineKind::Outside) }
    }

    pub(crate) fn of(engine: EngineKind) -> Run {
        Run { engine, configuration: None, shell: None, observation: Observation::default() }
    }

    /// The same engine and flags, with another observation.
    pub(crate) fn with(&self, observation: Observation) -> Run {
        let (configuration, shell) = (self.configuration.clone(), self.shell.clone());
        Run { engine: self.engine, configuration, shell, observation }
    }

    /// Who ran, such as `boa`, `interpreter` or `birdstrike --eager`.
    pub fn label(&self) -> String {
        match (&self.configuration, &self.shell) {
            (Some(flags), _) if *flags == Configuration::interpreter() => "interpreter".to_owned(),
            (Some(flags), _) => format!("{} {flags}", self.engine).trim_end().to_owned(),
            (None, Some(Shell { profile, set, .. })) => {
                [&[profile.name()], profile.flags(*set)].concat().join(" ")
            }
            (None, None) => self.engine.to_string(),
        }
    }

    pub(crate) fn is_of(&self, subject: &Subject) -> bool {
        self.engine == subject.engine() && !self.is_of_outside_juror()
    }

    pub(crate) fn is_of_outside_juror(&self) -> bool {
        self.shell.as_ref().is_some_and(|shell| shell.role == Role::Juror)
    }

    pub(crate) fn tier(&self) -> Option<Tier> {
        self.configuration.as_ref().map(|configuration| configuration.max_tier)
    }

    pub(crate) fn ending(&self) -> &Ending {
        &self.observation.ending
    }
}

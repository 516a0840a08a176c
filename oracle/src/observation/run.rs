//! An observation, and who made it.

use std::sync::Arc;

use birdstrike_engine::Tier;

use super::{Ending, Observation};
use crate::settings::{Configuration, EngineKind, Profile, Setup, Subject};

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
    pub setup: Setup,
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

    pub(crate) fn of_shell(profile: &Arc<Profile>, setup: Setup) -> Run {
        let shell = Some(Shell { profile: profile.clone(), setup, role: Role::Subject });
        Run { shell, ..Run::of(EngineKind::Outside) }
    }

    pub(crate) fn of_outside_juror(profile: &Arc<Profile>) -> Run {
        let (profile, setup) = (profile.clone(), profile.reference_setup());
        let shell = Some(Shell { profile, setup, role: Role::Juror });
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
            (None, Some(Shell { profile, setup, .. })) => {
                format!("{} {setup}", profile.name()).trim_end().to_owned()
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

    /// Whether it is an outside engine's, under flags that are to reach a JIT.
    pub(crate) fn is_of_optimizing_shell(&self) -> bool {
        self.shell.as_ref().is_some_and(|shell| shell.setup.steers)
    }

    pub(crate) fn tier(&self) -> Option<Tier> {
        self.configuration.as_ref().map(|configuration| configuration.max_tier)
    }

    pub(crate) fn ending(&self) -> &Ending {
        &self.observation.ending
    }
}

//! The engines, and which of them is under test.

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize, Serializer};

use super::Profile;

/// One of the embedded engines, or the shell of a [`Profile`](crate::Profile).
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, Serialize, Deserialize)]
#[non_exhaustive]
pub enum EngineKind {
    Birdstrike,
    Boa,
    #[value(name = "quickjs")]
    QuickJs,
    #[value(skip)]
    Outside,
}

impl fmt::Display for EngineKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            EngineKind::Birdstrike => "birdstrike",
            EngineKind::Boa => "boa",
            EngineKind::QuickJs => "quickjs",
            EngineKind::Outside => "the outside engine",
        })
    }
}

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
    #[doc(hidden)]
    pub fn profile(&self) -> Option<&Arc<Profile>> {
        match self {
            Subject::Outside(profile) => Some(profile),
            _ => None,
        }
    }

    pub(crate) fn engine(&self) -> EngineKind {
        match self {
            Subject::Birdstrike => EngineKind::Birdstrike,
            Subject::Boa => EngineKind::Boa,
            Subject::Outside(_) => EngineKind::Outside,
        }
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

//! The description of an outside engine.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::files::{ReadError, read_source};

const SHIPPED: [(&str, &str); 4] = [
    ("node", include_str!("../../profiles/node.toml")),
    ("jsc", include_str!("../../profiles/jsc.toml")),
    ("spidermonkey", include_str!("../../profiles/spidermonkey.toml")),
    ("qjs", include_str!("../../profiles/qjs.toml")),
];

/// How to run another engine's shell. Parse a [`Subject`](crate::Subject) to read one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Profile {
    /// The name of a shipped profile, or the file's absolute path.
    #[serde(skip)]
    origin: String,
    pub(crate) command: Vec<String>,
    #[serde(default)]
    pub(crate) reference: Vec<String>,
    #[serde(default)]
    pub(crate) optimized: Vec<Vec<String>>,
    pub(crate) prepare: Option<String>,
    pub(crate) optimize: Option<String>,
    pub(crate) deoptimize: Option<String>,
    pub(crate) is_optimized: Option<String>,
    #[serde(default)]
    lacks: Vec<String>,
    pub(crate) realms: Option<String>,
}

/// Why a profile cannot be used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ProfileError {
    #[error("{0}; an outside engine is node, jsc, spidermonkey, qjs or a profile's file")]
    #[doc(hidden)]
    Unreadable(#[from] ReadError),
    #[error("{} is no profile: {problem}", path.display())]
    Malformed { path: PathBuf, problem: String },
}

impl Profile {
    /// A shipped profile by its name, or else the file at this path.
    #[doc(hidden)]
    pub fn load(name: &str) -> Result<Profile, ProfileError> {
        let path = Path::new(name);
        let malformed = |problem| ProfileError::Malformed { path: path.into(), problem };
        let shipped = SHIPPED.iter().find(|shipped| shipped.0 == name);
        let text = shipped.map_or_else(|| read_source(path), |it| Ok(it.1.to_owned()))?;
        let mut profile: Profile = toml::from_str(&text).map_err(|error| {
            let line = error.span().map_or(1, |at| 1 + text[..at.start].matches('\n').count());
            malformed(format!("line {line}: {}", error.message()))
        })?;
        let Some(program) = profile.command.first_mut() else {
            return Err(malformed("its `command` is empty".to_owned()));
        };
        profile.origin = name.to_owned();
        if shipped.is_none() {
            let file = path.canonicalize().map_err(|error| malformed(error.to_string()))?;
            if program.contains('/') {
                *program = file.with_file_name("").join(&*program).to_string_lossy().into_owned();
            }
            profile.origin = file.to_string_lossy().into_owned();
        }
        Ok(profile)
    }

    /// Whether its file still says what it said when it was read.
    #[cfg(feature = "jury")]
    pub(crate) fn is_unchanged(&self) -> bool {
        SHIPPED.iter().any(|shipped| shipped.0 == self.origin)
            || Profile::load(&self.origin).is_ok_and(|now| now == *self)
    }

    /// What [`Profile::load`] needs to find it again.
    #[doc(hidden)]
    pub fn origin(&self) -> &str {
        &self.origin
    }

    #[doc(hidden)]
    pub fn name(&self) -> String {
        Path::new(&self.origin).file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// The features that the engine lacks, by the generator's names for them.
    #[doc(hidden)]
    pub fn lacks(&self) -> &[String] {
        &self.lacks
    }

    /// The flags with this index: 0 for the reference, and then each optimized set.
    pub(crate) fn flags(&self, set: usize) -> &[String] {
        set.checked_sub(1).map_or(&self.reference, |index| &self.optimized[index])
    }
}

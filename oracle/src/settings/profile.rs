//! The description of an outside engine.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use crate::files::ReadError;

/// How to run another engine's shell. Parse a [`Subject`](crate::Subject) to read one.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Profile {
    /// What the command line called it, with an absolute path for any file.
    #[serde(skip)]
    pub(crate) origin: String,
    /// The file that it was read from or probed in, as that was then.
    #[serde(skip)]
    pub(crate) stamp: Option<Stamp>,
    pub(crate) command: Vec<String>,
    pub(crate) version: Option<String>,
    pub(crate) lacks: Option<Vec<String>>,
    /// Whether `toString` gives a function's source. If this is not said, `lacks` decides.
    pub(crate) keeps_function_text: Option<bool>,
    /// Where it agrees with our interpreter, the two may have one fault.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) shares_our_code: bool,
    /// The same for the QuickJS of the jury.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) shares_quickjs_code: bool,

    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) reference: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) optimized: Vec<Vec<String>>,
    /// Lists of alternatives. An alternative is one flag, or several with spaces between.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) stress: Vec<Vec<String>>,
    /// Flags that each switch one optimization off.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) cures: Vec<String>,
    pub(crate) prepare: Option<String>,
    pub(crate) optimize: Option<String>,
    pub(crate) deoptimize: Option<String>,
    pub(crate) is_optimized: Option<String>,

    /// An expression that runs `source` as a global script, in a shell that does not run a file so.
    pub(crate) script: Option<String>,
    /// An expression for a function that writes a line. It goes with `script`.
    pub(crate) print: Option<String>,
    /// The flags under which the shell speaks Fuzzilli's protocol.
    pub(crate) reprl: Option<Vec<String>>,
    /// The shell writes its edges to Fuzzilli's shared memory.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) coverage: bool,
    /// The global object of its realms is not an ordinary one.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) inexact_realms: bool,
    pub(crate) realms: Option<String>,

    /// From the lowest to the highest.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) tiers: Vec<ShellTier>,
    /// Present as long as the other keys say only what a build may have.
    pub(crate) probe: Option<Probe>,
}

/// A JIT compiler of an outside engine.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct ShellTier {
    pub name: String,
    /// An expression that is truthy inside a function that runs in this tier. `f` is that function.
    /// With none, the tier is only for blame.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub test: String,
    /// Under these it is the highest tier that runs.
    #[serde(default)]
    pub flags: Vec<String>,
    /// A tier with the same test. This one takes its place under the flags that it has beyond that one's.
    pub replaces: Option<String>,
    /// A flag under which the test means nothing.
    pub unless: Option<String>,
}

/// How to tell a family of engines, and what a build of it has.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Probe {
    /// An expression that is truthy only in this family, or else a flag that only it lists.
    pub recognize: Option<String>,
    pub recognize_flag: Option<String>,
    /// An expression for the version, or else a flag that prints it.
    pub version: Option<String>,
    pub version_flag: Option<String>,
    /// An expression for the profile's key of this name.
    pub inexact_realms: Option<String>,
    /// What else its executable may be called.
    pub other_names: Vec<String>,
    /// The arguments that make the shell list its flags.
    pub list_flags: Vec<String>,
    /// The family whose flags and tiers this one has, and what it writes in place of their `--`.
    pub flags_of: Option<String>,
    pub flag_prefix: Option<String>,
}

/// Tells whether a file has been replaced.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Stamp {
    path: PathBuf,
    length_and_time: Option<(u64, SystemTime)>,
}

impl Stamp {
    pub fn of(path: &Path) -> Stamp {
        let length_and_time = path.metadata().and_then(|it| Ok((it.len(), it.modified()?))).ok();
        Stamp { path: path.to_owned(), length_and_time }
    }
}

/// Why a profile cannot be used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ProfileError {
    #[error("{0}; an outside engine is a shell's name or path, or a profile's file")]
    #[doc(hidden)]
    Unreadable(#[from] ReadError),
    #[error("{} is no profile: {problem}", path.display())]
    Malformed { path: PathBuf, problem: String },
    /// Probing has found that the shell cannot do what every test needs.
    #[error("{0}")]
    Unusable(String),
}

impl Profile {
    /// Whether its file or its shell is still what it was when it was loaded.
    #[cfg(feature = "jury")]
    pub(crate) fn is_unchanged(&self) -> bool {
        self.stamp.as_ref().is_none_or(|stamp| *stamp == Stamp::of(&stamp.path))
    }

    /// What [`Profile::load`] needs to find it again.
    #[doc(hidden)]
    pub fn origin(&self) -> &str {
        &self.origin
    }

    /// The profile or the executable that it came from.
    #[doc(hidden)]
    pub fn file(&self) -> Option<&Path> {
        self.stamp.as_ref().map(|stamp| &*stamp.path)
    }

    /// One word.
    #[doc(hidden)]
    pub fn name(&self) -> String {
        let file = self.file().filter(|_| self.origin.contains('/'));
        let name = file.unwrap_or(Path::new(&self.origin)).file_stem().unwrap_or_default();
        name.to_string_lossy().replace(' ', "-")
    }

    #[doc(hidden)]
    pub fn version(&self) -> Option<&str> {
        self.version.as_deref()
    }

    /// The features that the engine lacks, by the generator's names. `None` if it does not say.
    #[doc(hidden)]
    pub fn lacks(&self) -> Option<&[String]> {
        self.lacks.as_deref()
    }

    #[doc(hidden)]
    pub fn has_coverage(&self) -> bool {
        self.coverage
    }

    /// Whether any flags are meant to reach a JIT.
    #[doc(hidden)]
    pub fn has_jit(&self) -> bool {
        !self.optimized.is_empty()
    }

    #[doc(hidden)]
    pub fn tier_names(&self) -> Vec<String> {
        self.tiers_under(None).into_iter().map(|tier| tier.name).collect()
    }

    /// The text of its file, with these `lacks`.
    #[doc(hidden)]
    pub fn to_toml(&self, lacks: Vec<String>) -> String {
        let profile = Profile { lacks: Some(lacks), ..self.clone() };
        toml::to_string(&profile).expect("a profile is plain data")
    }

    pub(crate) fn keeps_function_text(&self) -> bool {
        let is_early_edition = |name: &String| ("es2015"..="es2019").contains(&name.as_str());
        let lacks = self.lacks().unwrap_or_default();
        self.keeps_function_text.unwrap_or_else(|| !lacks.iter().any(is_early_edition))
    }

    /// The tiers whose tests hold under these flags, or all of them.
    pub(crate) fn tiers_under(&self, flags: Option<&[String]>) -> Vec<ShellTier> {
        let mut tiers = self.tiers.clone();
        if let Some(test) = self.is_optimized.clone().filter(|_| tiers.is_empty()) {
            let (name, test) = ("optimized code".to_owned(), format!("({test}) === true"));
            tiers.push(ShellTier { name, test, ..ShellTier::default() });
        }
        tiers.retain(|tier| !tier.test.is_empty());
        let Some(flags) = flags else { return tiers };
        tiers.retain(|tier| tier.unless.as_ref().is_none_or(|flag| !flags.contains(flag)));
        for tier in &self.tiers {
            let Some(other) = &tier.replaces else { continue };
            let is_on = tier.flags.iter().all(|flag| flags.contains(flag));
            tiers.retain(|it| it.name != *if is_on { other } else { &tier.name });
        }
        tiers
    }
}

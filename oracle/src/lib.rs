//! Runs one JavaScript program in many ways, compares the runs and gives a [`Verdict`].
//!
//! [`compare_tiers`] compares the engine's JIT tiers with its interpreter in the calling process,
//! and [`compare_engine`] does so for an engine of your own.
//! With the default feature `jury`, a `Pool` of worker processes also asks boa and QuickJS, and
//! survives crashes and hangs.
//!
//! Later releases keep what this documentation shows. Hidden items are for Birdstrike's own crates,
//! and so are the implementations of serde's and clap's traits.
//!
//! ```
//! use birdstrike_oracle::{Plan, Settings, compare_tiers};
//!
//! let mut settings = Settings::default();
//! settings.plan = Plan::Quick;
//! let judgement = compare_tiers("print(6 * 7);", &settings);
//! assert!(!judgement.verdict.is_finding(), "{}", judgement.diff());
//! ```

#![forbid(unsafe_code)]

// A module imports only from the groups above its own, which a test checks.
mod files;
mod syntax;
mod text;

mod settings;

mod observation;

mod observe;
#[cfg(feature = "jury")]
mod process;
mod verdict;

mod judgement;
#[cfg(feature = "jury")]
mod outside;

mod header;
mod loading;
#[cfg(feature = "jury")]
mod workers;

mod plan;

mod triage;

mod in_process;
#[cfg(feature = "jury")]
mod pooled;
#[cfg(feature = "jury")]
mod rule_check;

pub use in_process::{compare_engine, compare_tiers};
pub use judgement::Judgement;
pub use observation::{Ending, Limit, Observation, Run, Touch};
pub use settings::{Limits, Plan, Profile, ProfileError, Settings, Subject};
pub use verdict::Verdict;
#[cfg(feature = "jury")]
pub use workers::{Pool, WorkerCommand, WorkerError, serve};

// The types of hidden fields and methods. Like `internal`, they have no stable API.
#[cfg(feature = "jury")]
#[doc(hidden)]
pub use workers::Worker;
#[doc(hidden)]
pub use {
    header::{Header, HeaderError, Overrides},
    observation::{Activity, WorkerHistory},
    settings::{Configuration, EngineKind, Prelude, Scope},
};

/// What Birdstrike's other crates share with this one. It has no stable API.
#[doc(hidden)]
pub mod internal {
    pub use crate::files::{ReadError, read_bytes, read_source};
    pub use crate::in_process::interpret;
    pub use crate::observation::{Obstacle, WrongNode};
    pub use crate::observe::host::Parts;
    #[cfg(feature = "jury")]
    pub use crate::observe::{Access, Session, boa, quickjs};
    pub use crate::observe::{MAX_SCRIPT_STACK, Script};
    #[cfg(feature = "jury")]
    pub use crate::process::ProcessTree;
    #[cfg(feature = "jury")]
    pub use crate::rule_check::{Counterexample, RuleCheck, RuleReport};
    pub use crate::settings::limits::{LimitFlags, parse_duration};
    pub use crate::settings::parse_fault;
    pub use crate::syntax::{MissingMode, is_program, missing_mode};
    pub use crate::text::{escaped, fingerprint, printable};
    #[cfg(feature = "jury")]
    pub use crate::triage::{Blame, Commands, Confidence, Failure, Standalone, WrongRewrite};
    #[cfg(feature = "jury")]
    pub use crate::workers::{Watched, watch};
}

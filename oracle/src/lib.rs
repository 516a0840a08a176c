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

mod cause;
mod configuration;
mod difference;
mod engines;
mod header;
mod in_process;
mod judgement;
mod limits;
mod natives;
mod observation;
mod outside;
mod plan;
mod settings;
mod text;
#[cfg(feature = "jury")]
mod triage;
mod trial;
mod verdict;
#[cfg(feature = "jury")]
mod workers;

pub use in_process::{compare_engine, compare_tiers};
pub use judgement::Judgement;
pub use limits::Limits;
pub use observation::{Ending, Limit, Observation, Run, Touch};
pub use outside::{Profile, ProfileError};
pub use plan::Plan;
pub use settings::{Settings, Subject};
pub use verdict::Verdict;
#[cfg(feature = "jury")]
pub use workers::{Pool, WorkerCommand, WorkerError, serve};

// The types of hidden fields and methods. Like `internal`, they have no stable API.
#[cfg(feature = "jury")]
#[doc(hidden)]
pub use workers::Worker;
#[doc(hidden)]
pub use {
    configuration::Configuration,
    header::{Header, HeaderError},
    judgement::WorkerHistory,
    observation::{Activity, EngineKind},
    settings::{Prelude, Scope},
};

/// What Birdstrike's other crates share with this one. It has no stable API.
#[doc(hidden)]
pub mod internal {
    pub use crate::engines::MAX_SCRIPT_STACK;
    #[cfg(feature = "jury")]
    pub use crate::engines::{Script, Session, boa, quickjs};
    pub use crate::limits::{LimitFlags, parse_duration};
    pub use crate::settings::parse_fault;
    pub use crate::text::{ReadError, escaped, fingerprint, printable, read_source};
    #[cfg(feature = "jury")]
    pub use crate::triage::{Blame, Confidence, Failure, WrongRewrite};
    #[cfg(feature = "jury")]
    pub use crate::workers::{Watched, watch};
}

//! What happened inside the engine during a run.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{BuildHasher, Hash};

use rustc_hash::FxBuildHasher;

use crate::options::DeoptPoint;

/// Counts of the engine's own events, for summaries and for fuzzing feedback.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Events {
    /// Function entries and loop back edges. Exact when a step budget is set.
    pub steps: u64,
    pub baseline_compilations: u64,
    /// Of a regular expression to machine code, for one width of text.
    pub regexp_compilations: u64,
    /// In the middle and the optimizing tier together.
    pub optimized_compilations: u64,
    /// Those of them that were in the middle tier.
    pub middle_compilations: u64,
    /// The names of the functions whose optimized code was entered, each once.
    pub ran_optimized: Vec<String>,
    /// The same functions, other than top-level code: each one's script, and its first byte there.
    #[doc(hidden)]
    pub optimized_functions: BTreeSet<(String, u32)>,
    /// Deopts after a failed guess.
    pub eager_deopts: u64,
    /// Deopts after a broken dependency.
    pub lazy_deopts: u64,
    /// Deopts that an option asked for.
    pub forced_deopts: u64,
    /// Where the first [`Events::MAX_FORCED_POINTS`] forced deopts happened.
    #[doc(hidden)]
    pub forced_points: Vec<DeoptPoint>,
    /// The sites at which `Options::deopt_sweep` forced a deopt.
    #[doc(hidden)]
    pub swept_sites: BTreeSet<u32>,
    /// Times that recorded type feedback, or an array's element kind, became wider.
    pub widenings: u64,
    /// Times that a filled inline cache met a new shape, or lost an entry to a changed prototype.
    pub shape_changes: u64,
    pub collections: u64,
    /// How often each named rewrite fired. Their sum is the fuel that the run spent.
    pub rewrites: BTreeMap<&'static str, u64>,
    /// How often each reason caused an eager deopt.
    pub deopt_reasons: BTreeMap<&'static str, u64>,
    /// A hash of each distinct thing that the engine did: a rule on some types, a deopt for some
    /// reason at some operator, a change of a cache's state. They hold for one version.
    pub signals: BTreeSet<u32>,
    /// Whether the planted fault took effect. It is for scoring, and is no signal.
    #[doc(hidden)]
    pub reached_fault: bool,
}

impl Events {
    pub const MAX_FORCED_POINTS: usize = 4096;
}

/// The member of [`Events::signals`] for what `parts` describe.
pub fn signal(parts: impl Hash) -> u32 {
    FxBuildHasher.hash_one(parts) as u32
}

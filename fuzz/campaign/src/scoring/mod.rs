//! Measures how soon a new campaign reaches, detects, reduces and blames a planted fault.

mod attempt;
mod summary;

use std::num::NonZeroUsize;
use std::time::Duration;

pub use attempt::{Moment, Score, score};
use birdstrike_oracle::Plan;
pub use summary::Summary;

use crate::Technique;

/// What all campaigns of one score share.
pub struct Conditions {
    pub time: Duration,
    pub jobs: NonZeroUsize,
    pub plan: Plan,
    pub without: Option<Technique>,
    /// Whether the first finding is reduced and blamed.
    pub reduces: bool,
    /// Whether a campaign goes on after its first finding, to count the groups that it files.
    pub count_findings: bool,
}

//! Finds the part at fault by experiment: the program runs again with other flags, and nothing but
//! the outcome of those runs is looked at.
//!
//! [`below`] rules out what lies under the optimizer. [`phases`] has the evaluator run the IR after
//! each phase, and takes the first that runs wrong. [`bisection`] then finds the rewrite in that phase,
//! and [`graph_building`] looks closer if it is the first.

mod below;
mod bisection;
mod experiments;
mod graph_building;
mod phases;
mod rules;
mod shell;

use std::fmt;

use birdstrike_engine::Phase;
use serde::{Deserialize, Serialize};

use super::Failure;
use crate::observation::{Ending, Run, WrongNode};
use crate::settings::{Configuration, EngineKind};
use crate::verdict::{Verdict, fault_of_subject};
use crate::workers::{Worker, WorkerError};
use experiments::Experiments;

/// The phase that `--verify-frames` names when it only knows that a frame is wrong.
const FRAME_COMPARISON: &str = "frame-check";

/// Where a failure comes from, and why we think so.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Blame {
    pub phase: String,
    /// The rule at fault, if the phase's mistake lies in one.
    pub rule: Option<String>,
    /// The flags of an outside engine that each make the failure go. Its `phase` is a tier.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub flags: Vec<String>,
    pub confidence: Confidence,
    /// Other phases that would explain all that was seen.
    pub alternatives: Vec<String>,
    /// One sentence for each experiment that counted.
    pub evidence: Vec<String>,
    /// The first rewrite that makes the result wrong. It may only expose the fault.
    pub rewrite: Option<WrongRewrite>,
    /// The first node whose value is wrong.
    #[serde(default)]
    pub node: Option<WrongNode>,
    /// The file of the rule or the lowering in the engine's source, or else the phase's own.
    #[serde(default)]
    pub rust_file: Option<String>,
    /// Whether a verifier or one of the evaluator's checks has named the part.
    #[serde(skip)]
    pub is_from_a_check: bool,
    #[serde(skip)]
    pub(super) witness: Option<Witness>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Confidence {
    /// A self-check that rests on no other part has caught this one in the act.
    Certain,
    /// An experiment singles it out, though it could be passing on an earlier mistake.
    Likely,
    /// It is the most common cause among those that cannot be switched off.
    Guess,
}

impl fmt::Display for Confidence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Confidence::Certain => "certain",
            Confidence::Likely => "likely",
            Confidence::Guess => "a guess",
        })
    }
}

/// The result is right with one unit of fuel less, and wrong with this rewrite.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct WrongRewrite {
    /// The flags under which the fuel is counted.
    pub options: String,
    pub fuel: u64,
    pub rule: String,
    pub phase: String,
    pub function: String,
    pub line: u32,
    /// The change to the IR, in the first phase that shows one.
    pub diff: String,
    /// The rule's file and line in the engine's source.
    #[serde(default)]
    pub rust_line: String,
}

/// One more run that tells whether a failing program has the same cause.
#[derive(Clone, Debug)]
pub(super) enum Witness {
    PassesWithout(String),
    FailsEvaluatedAfter(Phase),
    PassesEvaluated,
    FailsFrameCheck,
    DiffersWithoutCaches,
}

impl Witness {
    pub fn flags(&self, failing: &Configuration) -> Configuration {
        let mut flags = failing.clone();
        match self {
            Witness::PassesWithout(rule) => flags.disable.push(rule.clone()),
            Witness::FailsEvaluatedAfter(phase) => flags = flags.evaluated_after(*phase),
            Witness::PassesEvaluated => flags = flags.evaluated_after(Phase::LAST),
            Witness::FailsFrameCheck => (flags.assert_types, flags.verify_frames) = (false, true),
            Witness::DiffersWithoutCaches => {
                flags = Configuration { no_use_ic: true, ..Configuration::interpreter() }
            }
        }
        flags
    }

    pub fn is_met(&self, reference: &Run, run: Run) -> bool {
        match self {
            Witness::PassesWithout(_) | Witness::PassesEvaluated => {
                fault_of_subject(&[reference.clone(), run], 1).is_none()
            }
            Witness::FailsFrameCheck => {
                matches!(run.ending(), Ending::SelfCheck { phase, .. } if phase != FRAME_COMPARISON)
            }
            Witness::FailsEvaluatedAfter(_) | Witness::DiffersWithoutCaches => {
                fault_of_subject(&[reference.clone(), run], 1).is_some()
            }
        }
    }
}

impl Blame {
    /// Names the phase. `None` if the mistake is one of an embedded juror.
    pub fn phase_of(
        failure: &Failure,
        worker: &mut Worker,
        source: &str,
    ) -> Result<Option<Blame>, WorkerError> {
        Blame::find(failure, worker, source, false)
    }

    /// Also finds [`Blame::rewrite`] and [`Blame::node`], or [`Blame::flags`].
    pub fn in_full(
        failure: &Failure,
        worker: &mut Worker,
        source: &str,
    ) -> Result<Option<Blame>, WorkerError> {
        Blame::find(failure, worker, source, true)
    }

    fn find(
        failure: &Failure,
        worker: &mut Worker,
        source: &str,
        is_full: bool,
    ) -> Result<Option<Blame>, WorkerError> {
        let judgement = failure.judgement();
        if judgement.verdict.is_finding() && judgement.settings.subject.profile().is_some() {
            return shell::blame(failure, worker, source, is_full).map(Some);
        }
        let is_ours = judgement.actual().is_some_and(|run| run.engine == EngineKind::Birdstrike);
        if !is_ours || judgement.verdict == Verdict::OracleFault {
            return Ok(None);
        }
        let mut experiments = Experiments::new(worker, failure, source, is_full);
        let mut blame = match below::diagnose(&mut experiments, failure)? {
            below::Finding::Blame(blame) => *blame,
            below::Finding::NeedsOptimizer(failed) => phases::diagnose(&mut experiments, &failed)?,
        };
        let by_rule = blame.rewrite.as_ref().filter(|it| blame.rule.as_ref() == Some(&it.rule));
        let by_node = blame.node.as_ref().and_then(|node| node.rust_file.clone());
        let by_part = || source_of(&blame.phase).map(|path| format!("engine/{path}"));
        let by_rule = by_rule.map(|it| it.rust_line.clone());
        blame.rust_file = by_node.or(by_rule).or(blame.rust_file.take()).or_else(by_part);
        blame.evidence = experiments.evidence;
        Ok(Some(blame))
    }

    fn new(phase: &str, confidence: Confidence) -> Blame {
        Blame {
            phase: phase.into(),
            rule: None,
            flags: Vec::new(),
            confidence,
            alternatives: Vec::new(),
            evidence: Vec::new(),
            rewrite: None,
            node: None,
            rust_file: None,
            is_from_a_check: false,
            witness: None,
        }
    }

    fn by_check(part: &str, confidence: Confidence) -> Blame {
        Blame { is_from_a_check: true, ..Blame::new(part, confidence) }
    }

    fn shown_by(self, witness: Witness) -> Blame {
        Blame { witness: Some(witness), ..self }
    }

    fn or(self, phases: &[&str]) -> Blame {
        let others = phases.iter().filter(|&&phase| phase != self.phase);
        Blame { alternatives: others.map(|&phase| phase.to_owned()).collect(), ..self }
    }

    /// The phase, and the rule if there is one.
    pub fn culprit(&self) -> String {
        match &self.rule {
            Some(rule) => format!("{}: {rule}", self.phase),
            None => self.phase.clone(),
        }
    }
}

/// Each part that can be blamed and has a place of its own, with that place under `engine/`.
const SOURCES: &[(&str, &str)] = &[
    ("graph-building", "optimizer/src/build/"),
    ("inlining", "optimizer/src/build/"),
    ("loop-peeling", "optimizer/src/build/control.rs"),
    ("trimming", "optimizer/src/trimming.rs"),
    ("typer", "optimizer/src/typer/"),
    ("typed-lowering", "optimizer/src/typed_lowering/"),
    ("load-elimination", "optimizer/src/elimination/"),
    ("escape-analysis", "optimizer/src/escape_analysis/"),
    ("simplified-lowering", "optimizer/src/representation/"),
    ("generic-lowering", "optimizer/src/generic_lowering.rs"),
    ("early-optimization", "optimizer/src/early_optimization.rs"),
    ("scheduling", "optimizer/src/schedule.rs"),
    ("forward-pass", "optimizer/src/forward/"),
    ("machine-lowering", "optimizer/src/block/lower/"),
    ("late-load-elimination", "optimizer/src/block/load_elimination.rs"),
    ("allocation-folding", "optimizer/src/block/allocation_folding.rs"),
    ("dead-code", "optimizer/src/block/dead_code.rs"),
    ("operator-table", "optimizer/src/ir/operator/"),
    ("code-generation", "jit/src/optimized/addresses.rs"),
    ("helpers", "jit/src/optimized/helpers.rs"),
    ("deoptimizer", "jit/src/optimized/deopt.rs"),
    ("baseline", "jit/src/baseline/"),
    ("regexp-compiler", "jit/src/regexp/"),
    ("inline-caches", "runtime/src/cache/"),
    ("watches", "runtime/src/watch.rs"),
    ("heap", "runtime/src/heap/"),
];

fn source_of(part: &str) -> Option<&'static str> {
    SOURCES.iter().find(|it| it.0 == part).map(|it| it.1)
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_part_is_where_blame_says() {
        let engine = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../engine");
        for (part, path) in super::SOURCES {
            assert!(engine.join(path).exists(), "{part} is not in {path}");
        }
    }
}

//! Finds the phase at fault by experiment: the program runs again with other flags, and nothing but
//! the outcome of those runs is looked at.
//!
//! The first rewrite that makes a result wrong is often innocent. Speculation, say, only leads into
//! the typer, the representations and the deoptimizer, which cannot be switched off. So the phase
//! comes from self-checks and from the rules that the failure needs ([`diagnosis`]), and bisecting the
//! fuel then finds the place ([`bisection`]).

mod bisection;
mod diagnosis;
mod experiments;
mod rules;
mod shell;

use std::fmt;

use serde::{Deserialize, Serialize};

use super::Failure;
use crate::observation::{Ending, Run};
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
    #[serde(skip)]
    pub(super) witness: Option<Witness>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Confidence {
    /// The phase was caught in the act, or nothing else ran.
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
}

/// One more run that tells whether a failing program has the same cause.
#[derive(Clone, Debug)]
pub(super) enum Witness {
    PassesWithout(String),
    FailsTypeAssertion,
    FailsFrameCheck,
    DiffersWithoutCaches,
}

impl Witness {
    pub fn flags(&self, failing: &Configuration) -> Configuration {
        let mut flags = failing.clone();
        match self {
            Witness::PassesWithout(rule) => flags.disable.push(rule.clone()),
            Witness::FailsTypeAssertion => {
                flags = rules::with_only(&flags, |rule| !rule.follows_the_typer);
                (flags.assert_types, flags.verify_frames) = (true, false);
            }
            Witness::FailsFrameCheck => (flags.assert_types, flags.verify_frames) = (false, true),
            Witness::DiffersWithoutCaches => {
                flags = Configuration { no_use_ic: true, ..Configuration::interpreter() }
            }
        }
        flags
    }

    pub fn is_met(&self, reference: &Run, run: Run) -> bool {
        match self {
            Witness::PassesWithout(_) => fault_of_subject(&[reference.clone(), run], 1).is_none(),
            Witness::FailsTypeAssertion => matches!(run.ending(), Ending::SelfCheck { .. }),
            Witness::FailsFrameCheck => {
                matches!(run.ending(), Ending::SelfCheck { phase, .. } if phase != FRAME_COMPARISON)
            }
            Witness::DiffersWithoutCaches => {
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

    /// Also finds [`Blame::rewrite`], or [`Blame::flags`].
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
        bisects: bool,
    ) -> Result<Option<Blame>, WorkerError> {
        let judgement = failure.judgement();
        if judgement.verdict.is_finding() && judgement.settings.subject.profile().is_some() {
            return shell::blame(failure, worker, source, bisects).map(Some);
        }
        let is_ours = judgement.actual().is_some_and(|run| run.engine == EngineKind::Birdstrike);
        if !is_ours || judgement.verdict == Verdict::OracleFault {
            return Ok(None);
        }
        let mut experiments = Experiments::new(worker, failure, source);
        if let Some(blame) = diagnosis::inline_caches(&mut experiments)? {
            return Ok(Some(Blame { evidence: experiments.evidence, ..blame }));
        }
        let Some((failed, _)) = failure.failed_tier() else {
            let evidence = vec![format!("it fails before any JIT tier runs: {}", judgement.reason)];
            let alternatives = ["bytecode", "builtins"];
            let blame = Blame::new("interpreter", Confidence::Guess).or(&alternatives);
            return Ok(Some(Blame { evidence, ..blame }));
        };
        let (mut blame, suspects) = diagnosis::diagnose(&mut experiments, failed, bisects)?;
        if bisects {
            let rewrite = bisection::find_rewrite(&mut experiments, &suspects, &blame)?;
            if let Some(rewrite) = &rewrite {
                blame =
                    diagnosis::by_order_in_time(&mut experiments, &suspects[0], blame, rewrite)?;
            }
            blame.rewrite = rewrite;
        }
        blame.evidence = experiments.evidence;
        Ok(Some(blame))
    }

    fn new(phase: &str, confidence: Confidence) -> Blame {
        let (rule, flags, alternatives, evidence, rewrite, witness) = Default::default();
        Blame {
            phase: phase.into(),
            rule,
            flags,
            confidence,
            alternatives,
            evidence,
            rewrite,
            witness,
        }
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

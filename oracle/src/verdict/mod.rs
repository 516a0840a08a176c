//! The table of verdicts, as a pure function of the runs.

mod independence;
mod jury;
mod obstacle;
#[cfg(test)]
mod tests;

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::observation::{Difference, Ending, Limit, Run, Touch};
use crate::settings::{EngineKind, Subject};

/// What the runs of one program add up to. The first that applies wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Verdict {
    /// A finding was seen once and not again.
    Flaky,
    /// The subject panicked or got a signal.
    Crash,
    /// The subject did not end where the reference did.
    Hang,
    /// A JIT configuration differs from the interpreter, or a self-check failed.
    Miscompile,
    /// The program cannot start: no engine parses it, an import is refused, or the prelude fails.
    Invalid,
    /// A limit, a missing name or feature, or the jury left too little to compare.
    Inconclusive,
    /// Runs differ only because of a touch of behaviour that the standard leaves open.
    Unspecified,
    /// The subject differs from the jurors, which agree with each other.
    Nonconformance,
    /// Most of the jury is against Birdstrike's engine, but is not of one mind.
    Disputed,
    /// The runs differ, or one crashed, and it is a juror that is wrong.
    OracleFault,
    /// The program ran, and every run gave the same observation.
    Agree,
}

impl Verdict {
    pub fn all() -> impl Iterator<Item = Verdict> {
        use Verdict::*;
        let findings = [Flaky, Crash, Hang, Miscompile, Nonconformance, Disputed];
        [Agree, OracleFault, Unspecified, Inconclusive, Invalid].into_iter().chain(findings)
    }

    pub fn name(self) -> &'static str {
        match self {
            Verdict::Flaky => "flaky",
            Verdict::Crash => "crash",
            Verdict::Hang => "hang",
            Verdict::Miscompile => "miscompile",
            Verdict::Invalid => "invalid",
            Verdict::Inconclusive => "inconclusive",
            Verdict::Unspecified => "unspecified",
            Verdict::Nonconformance => "nonconformance",
            Verdict::Disputed => "disputed",
            Verdict::OracleFault => "oracle-fault",
            Verdict::Agree => "agree",
        }
    }

    /// Whether the subject is at fault.
    pub fn is_finding(self) -> bool {
        use Verdict::*;
        matches!(self, Flaky | Crash | Hang | Miscompile | Nonconformance | Disputed)
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// The index of our interpreter's run, which always comes first.
pub(crate) const REFERENCE: usize = 0;

/// A verdict, with the indexes of the runs that show it.
#[derive(Clone, Debug)]
pub(crate) struct Ruling {
    pub verdict: Verdict,
    pub reason: String,
    pub expected: Option<usize>,
    pub actual: Option<usize>,
    /// The jurors that differ from Birdstrike's engine, unless the others have cleared it.
    pub dissenters: Vec<usize>,
}

impl Ruling {
    fn new(verdict: Verdict, reason: String) -> Self {
        Ruling { verdict, reason, expected: None, actual: None, dissenters: Vec::new() }
    }

    fn showing(self, expected: usize, actual: usize) -> Self {
        Ruling { expected: (expected != actual).then_some(expected), actual: Some(actual), ..self }
    }

    fn unspecified(touch: &Touch) -> Self {
        let reason = format!("runs differ only after {touch}, which the standard leaves open");
        Ruling::new(Verdict::Unspecified, reason)
    }
}

/// Gives the verdict on `runs`, of which the first is our interpreter's.
pub(crate) fn decide(subject: &Subject, source: &str, runs: &[Run]) -> Ruling {
    let own = (0..runs.len()).filter(|&index| runs[index].is_of(subject));
    let own = own.filter_map(|index| fault_of_subject(runs, index));
    let own = own.min_by_key(|ruling| ruling.verdict);
    if let Some(finding) = own.as_ref().filter(|ruling| ruling.verdict.is_finding()) {
        return finding.clone();
    }

    let reference = &runs[REFERENCE];
    let unparsed = |run: &Run| matches!(run.ending(), Ending::Syntax(_));
    if unparsed(reference) && runs.iter().all(|run| unparsed(run) || !run.ending().is_conclusive())
    {
        return Ruling::new(Verdict::Invalid, reference.ending().to_string());
    }
    if let Some(juror) = outlasted_jury(runs).filter(|_| *subject == Subject::Birdstrike) {
        let reason = format!("interpreter {}, where the jurors soon ended", reference.ending());
        return Ruling::new(Verdict::Hang, reason).showing(juror, REFERENCE);
    }
    match reference.ending() {
        Ending::Limit(limit) => {
            return Ruling::new(Verdict::Inconclusive, format!("the interpreter reached {limit}"));
        }
        Ending::BadImport(problem) => {
            return Ruling::new(Verdict::Invalid, format!("{problem}; --root names the folder"));
        }
        ending @ Ending::Unsupported(_) => {
            return Ruling::new(Verdict::Inconclusive, ending.to_string());
        }
        _ => {}
    }

    let by_jury = jury::decide(subject, source, runs);
    let ruling = match (own, by_jury) {
        // A difference before any touch outweighs one that a touch excuses.
        (_, Some(ruling)) if ruling.verdict.is_finding() => ruling,
        (_, Some(ruling)) if ruling.verdict == Verdict::Inconclusive => ruling,
        (Some(ruling), _) | (None, Some(ruling)) => ruling,
        (None, None) => {
            let reason = match (reference.ending(), reference.observation.unhandled()) {
                (_, Some([first, ..])) => {
                    format!("Unhandled rejection: {}: {}", first.class, first.message)
                }
                (Ending::Finished, _) => String::new(),
                (ending, _) => ending.to_string(),
            };
            Ruling::new(Verdict::Agree, reason)
        }
    };
    let overruled = obstacle::overrule(runs, ruling.verdict);
    overruled.or_else(|| obstacle::untold_class(subject, runs, ruling.verdict)).unwrap_or(ruling)
}

/// The verdict on an outside engine's run, with our interpreter as the only juror.
pub(crate) fn decide_alone(runs: &[Run; 2]) -> Ruling {
    let [reference, run] = runs;
    let difference = Difference::between_engines(&reference.observation, &run.observation);
    fault_of_subject(runs, 1).unwrap_or_else(|| match difference {
        _ if !run.ending().is_conclusive() => {
            Ruling::new(Verdict::Inconclusive, format!("{} {}", run.label(), run.ending()))
        }
        None => decide(&Subject::Birdstrike, "", &runs[..1]),
        Some(difference) => match difference.excuse(&reference.observation.touches) {
            Some(touch) => Ruling::unspecified(touch),
            None => {
                let place = difference.describe([&reference.observation, &run.observation]);
                let reason = format!("{} differs from the interpreter {place}", run.label());
                Ruling::new(Verdict::Nonconformance, reason)
            }
        }
        .showing(REFERENCE, 1),
    })
}

/// What one of the subject's runs shows against the reference, with no help from the jury.
pub(crate) fn fault_of_subject(runs: &[Run], index: usize) -> Option<Ruling> {
    let (reference, run) = (&runs[REFERENCE], &runs[index]);
    let rule = |verdict, what: String| {
        Some(Ruling::new(verdict, format!("{} {what}", run.label())).showing(REFERENCE, index))
    };
    match run.ending() {
        Ending::Crash { .. } => return rule(Verdict::Crash, run.ending().to_string()),
        Ending::SelfCheck { phase, message } => {
            let what = format!("failed a self-check in {phase}: {message}");
            return rule(Verdict::Miscompile, what);
        }
        _ if index == REFERENCE => return None,
        _ => {}
    }

    let is_tier = run.engine == EngineKind::Birdstrike;
    let hangs = outlasts(run, reference);
    if run.engine == EngineKind::Outside && !hangs {
        return against_shell_reference(runs, index);
    }
    let difference = match (is_tier, hangs) {
        (true, _) => Difference::between_tiers(&reference.observation, &run.observation),
        (false, true) => Difference::between_engines(&reference.observation, &run.observation),
        (false, false) => None,
    }?;
    let touches = reference.observation.touches.iter().chain(&run.observation.touches);
    let touches = touches.filter(|touch| touch.open_between_tiers || !is_tier);
    if let Some(touch) = difference.excuse(touches) {
        Some(Ruling::unspecified(touch).showing(REFERENCE, index))
    } else if hangs {
        rule(Verdict::Hang, format!("{}, where the interpreter ended", run.ending()))
    } else {
        let place = difference.describe([&reference.observation, &run.observation]);
        rule(Verdict::Miscompile, format!("differs from the interpreter {place}"))
    }
}

/// Compares an outside engine with itself. Its tiers need not agree on what is open between engines.
fn against_shell_reference(runs: &[Run], index: usize) -> Option<Ruling> {
    let first = runs.iter().position(|run| run.engine == EngineKind::Outside)?;
    let (plain, run) = (&runs[first], &runs[index]);
    if !plain.ending().is_conclusive() || !run.ending().is_conclusive() {
        return None;
    }
    let difference = Difference::between_engines(&plain.observation, &run.observation)?;
    let place = difference.describe([&plain.observation, &run.observation]);
    // It may be the interpreter that is wrong, and the JIT that does as ours.
    let ours = &runs[REFERENCE].observation;
    let leaves_us = |run: &Run| {
        Difference::between_engines(ours, &run.observation).map_or(usize::MAX, |it| it.position())
    };
    // Both may have left us earlier, by a fault that they share.
    let at = difference.position();
    let rank = |run: &Run| (leaves_us(run), run.observation.prints.get(at) == ours.prints.get(at));
    let (right, wrong) = if rank(run) > rank(plain) { (index, first) } else { (first, index) };
    let reason = format!("{} differs from {} {place}", runs[wrong].label(), runs[right].label());
    let ruling = match difference.excuse(&ours.touches) {
        Some(touch) => Ruling::unspecified(touch),
        None => Ruling::new(Verdict::Miscompile, reason),
    };
    Some(ruling.showing(right, wrong))
}

/// Whether `run` used up a budget although `reference` came to an end.
pub(crate) fn outlasts(run: &Run, reference: &Run) -> bool {
    reference.ending().is_conclusive()
        && matches!(run.ending(), Ending::Limit(Limit::Steps | Limit::Time | Limit::Memory))
}

/// Whether this run of our interpreter may be stuck where the program is not. After a touch, other
/// engines may rightly take another path.
pub(crate) fn may_be_stuck(reference: &Run) -> bool {
    matches!(reference.ending(), Ending::Limit(Limit::Steps | Limit::Time))
        && reference.observation.touches.is_empty()
}

/// If our interpreter may be stuck and every juror has ended: one that has printed the same so far.
pub(crate) fn outlasted_jury(runs: &[Run]) -> Option<usize> {
    let reference = &runs[REFERENCE];
    let jurors = Vec::from_iter((0..runs.len()).filter(|&it| runs[it].configuration.is_none()));
    // A juror that throws may have stopped short of the loop by a fault of its own.
    let have_ended =
        jurors.len() >= 2 && jurors.iter().all(|&it| *runs[it].ending() == Ending::Finished);
    let bears_out = |&juror: &usize| {
        let [ours, theirs] = [reference, &runs[juror]].map(|run| &run.observation.prints);
        // A loop that prints goes on past the end of what the juror has printed.
        runs[juror].engine != EngineKind::Boa && ours.iter().zip(theirs).all(|(a, b)| a == b)
    };
    jurors.into_iter().find(bears_out).filter(|_| have_ended && may_be_stuck(reference))
}

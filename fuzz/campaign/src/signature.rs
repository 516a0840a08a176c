//! Whether two failures have one cause.
//!
//! A symptom says little: one fault shows in many kinds of values, and many faults give a wrong
//! number. So failures are compared by who is at fault, and by what their reduced programs do.

use birdstrike_oracle::Verdict;
use birdstrike_oracle::internal::Blame;

use crate::operations::Operations;

/// Who is at fault, as far as a symptom or a blame tells.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Culprit {
    /// A rule, the line of a panic, an assertion or a sanitizer's frames. That is narrow enough to count as one cause.
    Place(String),
    /// A phase, which may have several faults.
    Phase(String),
    /// An engine or a tier, with the way in which it fails.
    Engine(String),
}

impl Culprit {
    /// `cause` is a [`Cause::text`](crate::cause::Cause::text).
    pub fn of(verdict: Verdict, cause: &str, blame: Option<&Blame>) -> Culprit {
        match blame.filter(|blame| blame.culprit() == cause) {
            Some(blame) if blame.rule.is_some() => Culprit::Place(cause.to_owned()),
            Some(_) => Culprit::Phase(cause.to_owned()),
            None if cause.contains(".rs:") => Culprit::Place(cause.to_owned()),
            None if verdict == Verdict::Crash && is_evidence_of_a_shell(cause) => {
                Culprit::Place(cause.to_owned())
            }
            None if matches!(verdict, Verdict::Crash | Verdict::Hang) => {
                Culprit::Engine(cause.to_owned())
            }
            None => {
                let engine = cause.split([':', ' ']).next().unwrap_or_default();
                Culprit::Engine(format!("{verdict} of {engine}"))
            }
        }
    }

    pub fn is_a_place(&self) -> bool {
        matches!(self, Culprit::Place(_))
    }
}

/// Whether the cause of a crash has the engine's own words, and not only how its process ended.
pub(crate) fn is_evidence_of_a_shell(cause: &str) -> bool {
    let site = cause.split_once(": ").map_or("", |it| it.1);
    let is_status = ["signal", "exit status", "lost"].iter().any(|it| site.starts_with(it));
    // V8 says `unreachable code` in many places, and a panic of ours has its own rule.
    !(site.is_empty() || is_status || site == "unreachable code" || site.contains(".rs:"))
}

/// What the failures of one cause share.
#[derive(Clone, Debug)]
pub(crate) struct Signature {
    culprit: Culprit,
    /// Of the reduced program.
    operations: Operations,
    /// The flags of an outside engine that make it pass.
    cures: Vec<String>,
}

impl Signature {
    /// `None` if it takes a reduced program, and there is none.
    pub fn new(culprit: Culprit, operations: Option<&Operations>) -> Option<Signature> {
        let operations = if culprit.is_a_place() { Operations::new() } else { operations?.clone() };
        Some(Signature { culprit, operations, cures: Vec::new() })
    }

    pub fn cured_as(self, blame: Option<&Blame>) -> Signature {
        let blame = blame.filter(|_| !self.culprit.is_a_place());
        Signature { cures: blame.map(|it| it.flags.clone()).unwrap_or_default(), ..self }
    }

    /// A reduction may leave operations that only carry a value, so most have to be shared, and not
    /// all. Where blame has named the phase, it is also enough that one has all of the other's.
    /// With the same cures, one operation is enough, and with none in common, nothing is.
    pub fn matches(&self, other: &Signature) -> bool {
        let shared = self.operations.intersection(&other.operations).count();
        let all = self.operations.union(&other.operations).count();
        let is_nested = shared > 0 && shared == self.operations.len().min(other.operations.len());
        let is_blamed = matches!(self.culprit, Culprit::Phase(_));
        let have_cures = !self.cures.is_empty() && !other.cures.is_empty();
        let are_alike = match have_cures {
            true if !self.cures.iter().any(|cure| other.cures.contains(cure)) => false,
            true if self.cures == other.cures && shared > 0 => true,
            _ => all == 0 || 2 * shared > all || is_blamed && is_nested,
        };
        self.culprit == other.culprit && are_alike
    }

    /// Whether a program with these operations has enough of them to reduce to a match.
    pub fn may_lie_in(&self, program: &Operations) -> bool {
        let shared = self.operations.intersection(program).count();
        self.operations.is_empty() || 2 * shared > self.operations.len()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::operations::operations;

    fn signature(cause: &str, source: &str) -> Signature {
        let culprit = Culprit::of(Verdict::Nonconformance, cause, None);
        Signature::new(culprit, Some(&operations(source))).unwrap()
    }

    #[test]
    fn the_program_decides_and_the_kinds_of_values_do_not() {
        let first = signature("boa: text for 0", "print(new ArrayBuffer().transfer())");
        for (cause, source, matches) in [
            ("boa: null for NaN", "for (a in new ArrayBuffer(1).transfer()) print(a)", true),
            ("boa: text for 0", "print(new ArrayBuffer().resize())", false),
            ("boa: text for 0", "print(new ArrayBuffer())", false),
            ("quickjs: text for 0", "print(new ArrayBuffer().transfer())", false),
        ] {
            let other = signature(cause, source);
            assert_eq!([first.matches(&other), other.matches(&first)], [matches; 2], "{source}");
        }
    }

    #[test]
    fn the_line_of_a_panic_needs_no_reduced_program() {
        let at = |cause| Signature::new(Culprit::of(Verdict::Crash, cause, None), None);
        assert!(at("boa: a.rs:1").unwrap().matches(&at("boa: a.rs:1").unwrap()));
        assert!(!at("boa: a.rs:1").unwrap().matches(&at("boa: a.rs:2").unwrap()));
        assert!(at("node: signal: 11 (SIGSEGV)").is_none());
        assert!(
            at("node: Check failed: a").unwrap().matches(&at("node: Check failed: a").unwrap())
        );
    }
}

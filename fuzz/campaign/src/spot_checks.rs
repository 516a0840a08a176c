//! Which later programs of a symptom are reduced, to see whether another fault has it too.
//!
//! The choice rests on counts of programs alone, and never on how a reduction has ended. So it is
//! the same for any number of workers.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::allowance::Allowance;

/// Past this many, even a campaign with room to spare checks only a falling share.
const MAX_UNTHINNED: u64 = 500;

/// By the id of the symptom.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct SpotChecks(BTreeMap<String, Counts>);

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct Counts {
    programs: u64,
    checks: u64,
}

/// What it would cost to take a program for the first one with its symptom.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Need {
    None,
    /// A second fault would get no group of its own.
    Grouping,
    /// A new fault would pass as a known one.
    Known,
}

impl SpotChecks {
    /// Counts a failing program that comes after `programs` others. Returns whether to check it.
    pub fn choose(
        &mut self,
        symptom: &str,
        need: Need,
        allowance: Allowance,
        programs: u64,
    ) -> bool {
        let allowed = allowance.after(programs);
        let covered = || self.0.iter().filter(|(id, _)| (allowance.covers)(id));
        let spent: u64 = covered().map(|(_, counts)| counts.checks).sum();
        // New symptoms come first, and half of the allowance is theirs alone.
        let has_room = match need {
            Need::None => false,
            Need::Grouping => spent < allowed / 2 && spent + (covered().count() as u64) < allowed,
            Need::Known => spent < allowed,
        };
        let counts = self.0.entry(symptom.to_owned()).or_default();
        // A frequent symptom must leave room for the rare ones.
        let weight = if need == Need::Known { 4 } else { 1 };
        let is_fair = counts.checks.pow(2) < weight * counts.programs
            || spent < MAX_UNTHINNED.min(allowed / 4);
        let is_chosen = counts.programs > 0 && has_room && is_fair;
        counts.programs += 1;
        counts.checks += u64::from(is_chosen);
        is_chosen
    }

    pub fn join(&mut self, other: SpotChecks) {
        for (symptom, theirs) in other.0 {
            let ours = self.0.entry(symptom).or_default();
            ours.programs = ours.programs.max(theirs.programs);
            ours.checks = ours.checks.max(theirs.checks);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rare_symptom_is_always_checked_and_a_frequent_one_ever_less() {
        for need in [Need::Grouping, Need::Known] {
            let mut checks = SpotChecks::default();
            let rare = (0..40)
                .filter(|index| checks.choose("rare", need, Allowance::FINDINGS, index * 500))
                .count();
            assert_eq!(rare, 39);

            let mut checks = SpotChecks::default();
            let mut chosen = 0;
            for programs in 0..1_000_000 {
                chosen += u64::from(checks.choose("frequent", need, Allowance::FINDINGS, programs));
                assert!(chosen <= Allowance::FINDINGS.after(programs));
            }
            assert!((500..=2001).contains(&chosen), "{chosen}");
            assert!(
                !checks.choose("late", need, Allowance::FINDINGS, 1_000_000)
                    && checks.choose("late", need, Allowance::FINDINGS, 1_000_001)
            );
        }
    }
}

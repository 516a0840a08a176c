//! Which groups are reduced, and in what order the results count.
//!
//! Reductions are earned by programs and not by time, and their results are applied oldest group
//! first. So a campaign ends with the same groups however long each took.

use std::collections::BTreeMap;

use birdstrike_oracle::Verdict;

use crate::findings::Findings;
use crate::triage::Reproducer;
use crate::{Error, Finding, Observer};

pub(crate) type Outcome = Result<Option<Reproducer>, Error>;

/// The reductions of one set of groups.
pub(crate) struct Reductions {
    at_once: u64,
    programs_for_each: u64,
    /// By group, with the outcome if it has to wait for an older one.
    begun: BTreeMap<String, Option<Outcome>>,
}

impl Reductions {
    pub fn of_findings() -> Reductions {
        Reductions { at_once: 4, programs_for_each: 100, begun: BTreeMap::new() }
    }

    pub fn of_oracle_faults() -> Reductions {
        Reductions { at_once: 0, programs_for_each: 200, begun: BTreeMap::new() }
    }

    /// The groups to reduce now that the folder has seen `programs`, oldest first.
    fn due<'a>(&self, groups: &'a Findings, programs: u64) -> Vec<&'a Finding> {
        let spent: u64 = groups.iter().map(|group| group.reductions).sum();
        let left = (self.at_once + programs / self.programs_for_each).saturating_sub(spent);
        let waits = |group: &&Finding| {
            group.reductions == 0 && !group.fixed && !group.known && group.verdict != Verdict::Flaky
        };
        let mut due: Vec<&Finding> = groups.iter().filter(waits).collect();
        due.sort_by_key(|group| group.first_number());
        due.truncate(left.try_into().unwrap_or(usize::MAX));
        due
    }

    /// A group that is due and not under way. From now on it is.
    pub fn begin_next(&mut self, groups: &Findings, programs: u64) -> Option<Finding> {
        let due = self.due(groups, programs);
        let group = due.into_iter().find(|group| !self.begun.contains_key(&group.id))?;
        self.begun.insert(group.id.clone(), None);
        Some(group.clone())
    }

    pub fn has_begun(&self, id: &str) -> bool {
        self.begun.contains_key(id)
    }

    /// Forgets those that no worker took up.
    pub fn forget_unfinished(&mut self) {
        self.begun.retain(|_, outcome| outcome.is_some());
    }

    pub fn finish(&mut self, id: String, outcome: Outcome) {
        self.begun.insert(id, Some(outcome));
    }

    /// Applies the outcomes whose turn it is.
    pub fn apply(
        &mut self,
        groups: &mut Findings,
        programs: u64,
        observer: &mut dyn Observer,
    ) -> Result<(), Error> {
        while let Some(id) = self.due(groups, programs).first().map(|group| group.id.clone())
            && let Some(outcome) = self.begun.get_mut(&id).and_then(Option::take)
        {
            self.begun.remove(&id);
            let (group, duplicates) = groups.set_reduced(&id, outcome?)?;
            duplicates.iter().for_each(|duplicate| observer.joined(duplicate, group));
            if group.id == id {
                observer.reduced(group);
            }
        }
        Ok(())
    }
}

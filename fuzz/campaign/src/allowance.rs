//! Which groups are reduced, and in what order the results count.
//!
//! Reductions are earned by programs and not by time, and their results are applied oldest group
//! first. So a campaign of so many programs ends with the same groups however long each took. One
//! that the clock ends spends its last part on the groups that still wait.

use std::collections::BTreeMap;

use birdstrike_oracle::{Subject, Verdict};

use crate::cause::Reproducer;
use crate::findings::Findings;
use crate::{Error, Finding, Observer};

pub(crate) type Outcome = Result<Option<Reproducer>, Error>;

/// How many reductions a folder may have made.
#[derive(Clone, Copy)]
pub(crate) struct Allowance {
    at_once: u64,
    programs_for_each: u64,
    /// Whether it is for the group or the symptom with this id.
    pub covers: fn(&str) -> bool,
}

fn is_nonconformance(id: &str) -> bool {
    id.starts_with(Verdict::Nonconformance.name())
}

impl Allowance {
    /// A reduction costs about as much as 60 programs.
    pub const FINDINGS: Allowance =
        Allowance { at_once: 8, programs_for_each: 50, covers: |_| true };
    pub const ORACLE_FAULTS: Allowance =
        Allowance { at_once: 0, programs_for_each: 200, covers: |_| true };

    /// An old engine differs from today's standard in many programs. That must not hold up the faults
    /// of its JIT, so there it gets an allowance of its own.
    pub fn for_findings_of(subject: &Subject) -> Vec<Allowance> {
        if !subject.profile().is_some_and(|profile| profile.has_jit()) {
            return vec![Allowance::FINDINGS];
        }
        vec![
            Allowance { covers: |id| !is_nonconformance(id), ..Allowance::FINDINGS },
            Allowance { at_once: 2, programs_for_each: 200, covers: is_nonconformance },
        ]
    }

    pub fn after(self, programs: u64) -> u64 {
        self.at_once + programs / self.programs_for_each
    }
}

/// The reductions of one set of groups.
pub(crate) struct Reductions {
    pub allowance: Allowance,
    /// False in a campaign that reduces only to tell what is known.
    reduces: bool,
    /// Whether every group that waits is due.
    pub is_lifted: bool,
    /// By group, with the outcome if it has to wait for an older one.
    begun: BTreeMap<String, Option<Outcome>>,
}

impl Reductions {
    pub fn new(allowance: Allowance, reduces: bool) -> Reductions {
        Reductions { allowance, reduces, is_lifted: false, begun: BTreeMap::new() }
    }

    /// The groups to reduce now that the folder has seen `programs`, oldest first. One that may be
    /// known cannot wait, since the exit code depends on it.
    fn due<'a>(&self, groups: &'a Findings, programs: u64) -> Vec<&'a Finding> {
        let allowance = self.allowance;
        let covered = || groups.iter().filter(|group| (allowance.covers)(&group.id));
        let waits = |group: &&Finding| group.awaits_reduction() && !group.fixed && !group.known;
        let mut due: Vec<&Finding> = covered().filter(waits).collect();
        due.sort_by_key(|group| group.first_number());
        if !self.reduces {
            due.retain(|group| groups.may_be_known(group));
            return due;
        }
        if self.is_lifted {
            return due;
        }
        let spent: u64 = covered().map(|group| group.reductions).sum();
        let left = allowance.after(programs).saturating_sub(spent).try_into().unwrap_or(usize::MAX);
        let is_urgent = |it: &&Finding| it.spot_check_of.is_some() || groups.may_be_known(it);
        due.truncate(left.max(due.iter().rposition(is_urgent).map_or(0, |index| index + 1)));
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

    /// Forgets those that no worker took up, or that were stopped.
    pub fn forget_unfinished(&mut self) {
        self.begun.retain(|_, outcome| {
            outcome.as_ref().is_some_and(|it| !it.as_ref().is_err_and(Error::is_stop))
        });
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
            let announced = duplicates.iter().filter(|it| it.spot_check_of.is_none());
            announced.for_each(|duplicate| observer.joined(duplicate, group));
            if group.id == id {
                observer.reduced(group);
            }
        }
        Ok(())
    }
}

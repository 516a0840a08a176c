//! Which of graph building's optional rewrites a failure needs.

use birdstrike_engine::{Phase, Rewrite, rewrites};

use super::Witness;
use super::experiments::{Experiments, Outcome, flags_of};
use crate::observation::Run;
use crate::settings::Configuration;

/// `flags` with all other rules switched off. A phase stands for all its rules.
pub(super) fn with_only(flags: &Configuration, keeps: impl Fn(&Rewrite) -> bool) -> Configuration {
    let mut flags = flags.clone();
    for rule in rewrites().filter(|rule| !keeps(rule)) {
        let is_whole = !rewrites().any(|other| other.phase == rule.phase && keeps(&other));
        let name = if is_whole { rule.phase } else { rule.name }.to_owned();
        if !flags.disable.contains(&name) {
            flags.disable.push(name);
        }
    }
    flags
}

/// The rules that are still on, in the order of the pipeline, and the failing run that had them.
pub(super) struct Narrowing {
    flags: Configuration,
    pub rules: Vec<Rewrite>,
    pub run: Run,
}

impl Narrowing {
    pub fn new(failed: Run) -> Self {
        let is_of_the_builder = |rule: &Rewrite| rule.phase.parse() == Ok(Phase::FIRST);
        let rules =
            rewrites().filter(|rule| is_of_the_builder(rule) && fired(&failed, rule)).collect();
        Narrowing { flags: flags_of(&failed).clone(), rules, run: failed }
    }

    /// Switches `group` off, if the program still fails then.
    fn drop(&mut self, experiments: &mut Experiments, group: &[Rewrite]) -> Outcome<bool> {
        if !self.rules.iter().any(|rule| group.contains(rule)) {
            return Ok(true);
        }
        let keeps = |rule: &Rewrite| self.rules.contains(rule) && !group.contains(rule);
        let Some(run) = experiments.failing_somehow(&with_only(&self.flags, keeps))? else {
            return Ok(false);
        };
        self.rules.retain(|rule| !group.contains(rule) && fired(&run, rule));
        self.run = run;
        Ok(true)
    }

    /// The latest rule that the failure needs, other than those that open a path. Earlier ones
    /// mostly prepare the ground for the one that goes wrong.
    pub fn last_suspect(&mut self, experiments: &mut Experiments) -> Outcome<Option<Rewrite>> {
        let suspects: Vec<_> =
            self.rules.iter().copied().filter(|r| !r.only_opens_a_path).collect();
        if self.drop(experiments, &suspects)? {
            return Ok(None);
        }
        // It passes with the first `too_few` suspects, and fails with the first `enough`.
        let (mut too_few, mut enough) = (0, suspects.len());
        while enough - too_few > 1 {
            let middle = too_few.midpoint(enough);
            *(if self.drop(experiments, &suspects[middle..])? {
                &mut enough
            } else {
                &mut too_few
            }) = middle;
        }
        Ok(Some(suspects[too_few]))
    }

    /// Switches off every rule that the failure can do without. Halving finds the few others.
    pub fn minimize(&mut self, experiments: &mut Experiments) -> Outcome<()> {
        let mut groups = vec![self.rules.clone()];
        while let Some(mut group) = groups.pop() {
            if !self.drop(experiments, &group)? && group.len() > 1 {
                let later = group.split_off(group.len() / 2);
                groups.extend([group, later]);
            }
        }
        let names: Vec<_> = self.rules.iter().map(|rule| rule.name).collect();
        experiments.note(match &names[..] {
            [] => "it fails with every optional rewrite off".to_owned(),
            names => format!("it needs these rules and no other: {}", names.join(", ")),
        });
        Ok(())
    }
}

fn fired(run: &Run, rule: &Rewrite) -> bool {
    let activity = &run.observation.activity;
    // A run that crashed has no counts.
    activity.steps == 0 || activity.rewrites.contains_key(rule.name)
}

/// The latest rule of `phase` without which the program passes.
pub(super) fn last_curing_rule(
    experiments: &mut Experiments,
    flags: &Configuration,
    phase: &str,
) -> Outcome<Option<String>> {
    let suspects = rewrites().filter(|rule| rule.phase == phase && !rule.only_opens_a_path);
    for name in Vec::from_iter(suspects.map(|rule| rule.name.to_owned())).into_iter().rev() {
        if experiments.failing(&Witness::PassesWithout(name.clone()).flags(flags))?.is_none() {
            experiments.note(format!("it passes with --disable {name}"));
            return Ok(Some(name));
        }
    }
    Ok(None)
}

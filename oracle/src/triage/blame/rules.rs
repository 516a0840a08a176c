//! Which optional rewrites a failure needs.

use birdstrike_engine::{Rewrite, rewrites};

use super::experiments::{Experiments, Outcome, flags_of};
use crate::{Configuration, Run};

/// Whether a rule only chooses a path through the later phases. Most failures need several such
/// rules, and few are their fault.
pub(super) fn only_opens_a_path(rule: &Rewrite) -> bool {
    const PREFIXES: [&str; 7] =
        ["speculate-", "cut-", "access-", "allocate-", "inline-", "lower-", "peel-"];
    PREFIXES.iter().any(|prefix| rule.name.starts_with(prefix))
}

/// Whether a rule runs once the graph has types.
pub(super) fn follows_the_typer(rule: &Rewrite) -> bool {
    !["graph-building", "inlining", "loop-peeling", "trimming"].contains(&rule.phase)
}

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

/// Switches off all rules that the failure can do without. Returns the others, in the order of the
/// pipeline, and the run that has only those.
pub(super) fn needed(lab: &mut Experiments, failed: &Run) -> Outcome<(Vec<Rewrite>, Run)> {
    let fired = |run: &Run, rule: &Rewrite| {
        let activity = &run.observation.activity;
        // A run that crashed has no counts.
        activity.steps == 0 || activity.rewrites.contains_key(rule.name)
    };
    let mut kept: Vec<Rewrite> = rewrites().filter(|rule| fired(failed, rule)).collect();
    let mut last = failed.clone();
    // Halving finds the few that are needed. Suspects go first, while their stand-ins are still on.
    let (paths, suspects) = kept.iter().copied().partition(only_opens_a_path);
    let mut groups: Vec<Vec<Rewrite>> = vec![paths, suspects];
    while let Some(mut group) = groups.pop() {
        group.retain(|rule| kept.contains(rule));
        if group.is_empty() {
            continue;
        }
        let keeps = |rule: &Rewrite| kept.contains(rule) && !group.contains(rule);
        if let Some(run) = lab.failing_somehow(&with_only(flags_of(failed), keeps))? {
            kept.retain(|rule| !group.contains(rule) && fired(&run, rule));
            last = run;
        } else if group.len() > 1 {
            let later = group.split_off(group.len() / 2);
            groups.extend([group, later]);
        }
    }
    Ok((kept, last))
}

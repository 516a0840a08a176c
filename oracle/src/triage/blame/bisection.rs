//! Bisects the rewrite fuel, and shows what the first wrong rewrite does to the IR.

use similar::{Algorithm, DiffTag, capture_diff_slices, group_diff_ops};

use super::WrongRewrite;
use super::experiments::{Experiments, Outcome};
use crate::observation::{Compilation, Run};
use crate::observe::Recording;
use crate::settings::Configuration;
use crate::text::printable;

/// Bisects under each of `candidates`, until the rewrite that turns up belongs to `rule`.
pub(super) fn find_rewrite(
    experiments: &mut Experiments,
    candidates: &[Configuration],
    rule: Option<&str>,
) -> Outcome<Option<WrongRewrite>> {
    let mut first = None;
    for flags in candidates {
        let Some((fuel, _)) = first_wrong_fuel(experiments, flags)? else { continue };
        let Some(rewrite) = describe(experiments, flags, fuel)? else {
            experiments.note(format!("it first fails with {}", with_fuel(flags, fuel)));
            break;
        };
        if rule.is_none_or(|rule| rule == rewrite.rule) {
            return Ok(Some(rewrite));
        }
        first.get_or_insert(rewrite);
    }
    Ok(first)
}

fn with_fuel(flags: &Configuration, fuel: u64) -> Configuration {
    Configuration { opt_fuel: Some(fuel), ..flags.clone() }
}

/// Fuel with which the program fails, while it passes with one unit less. Also the run with it.
pub(super) fn first_wrong_fuel(
    experiments: &mut Experiments,
    flags: &Configuration,
) -> Outcome<Option<(u64, Run)>> {
    const MAX_FUEL: u64 = 1 << 32;
    if experiments.failing(&with_fuel(flags, 0))?.is_some() {
        return Ok(None);
    }
    // Growing needs no count of the rewrites, which a crash does not leave.
    let (mut right, mut wrong) = (0, 16);
    let mut failed = loop {
        match experiments.failing(&with_fuel(flags, wrong))? {
            Some(run) => break run,
            None if wrong >= MAX_FUEL => return Ok(None),
            None => (right, wrong) = (wrong, wrong * 4),
        }
    };
    while wrong - right > 1 {
        let middle = right.midpoint(wrong);
        match experiments.failing(&with_fuel(flags, middle))? {
            Some(run) => (wrong, failed) = (middle, run),
            None => right = middle,
        }
    }
    Ok(Some((wrong, failed)))
}

/// `None` if the run with this fuel dies before it can tell what it compiled.
pub(super) fn describe(
    experiments: &mut Experiments,
    flags: &Configuration,
    fuel: u64,
) -> Outcome<Option<WrongRewrite>> {
    let wants_diff = experiments.is_full;
    let mut compilations = |fuel, recording| -> Outcome<Vec<Compilation>> {
        Ok(experiments.record(&with_fuel(flags, fuel), recording)?.observation.compilations)
    };
    let all = compilations(fuel, Recording::Rewrites)?;
    let fired = (0..).zip(&all).flat_map(|(i, c)| c.rewrites.iter().map(move |r| (i, r)));
    let mut fuelled =
        fired.filter(|it| flags.opt_fuel_phase.is_none_or(|phase| it.1.during == phase.name()));
    let Some((index, rewrite)) = fuelled.nth(fuel as usize - 1) else { return Ok(None) };
    let mut listed = |fuel| match wants_diff {
        true => compilations(fuel, Recording::Listings(index)),
        false => Ok(Vec::new()),
    };
    let (before, after) = (listed(fuel - 1)?, listed(fuel)?);
    let both = before.get(index).zip(after.get(index));
    Ok(Some(WrongRewrite {
        options: flags.to_string(),
        fuel,
        rule: rewrite.rule.clone(),
        phase: rewrite.phase.clone(),
        function: printable(&rewrite.function),
        line: rewrite.line,
        rust_line: rewrite.rust_line.clone(),
        diff: both.and_then(|(before, after)| first_change(before, after)).unwrap_or_default(),
    }))
}

fn first_change(before: &Compilation, after: &Compilation) -> Option<String> {
    let mut listings = before.listings.iter().zip(&after.listings);
    let ((phase, old), (_, new)) = listings.find(|(old, new)| old != new)?;
    let title = format!("{} after {phase}", printable(&after.function));
    Some(format!("--- {title}, without the rewrite\n+++ {title}, with it\n{}", diff(old, new)))
}

/// One new value renumbers all later ones, so lines are matched without their numbers, unless
/// nothing else differs.
fn diff(old: &str, new: &str) -> String {
    let [old, new] = [old, new].map(|text| text.lines().map(printable).collect::<Vec<_>>());
    let keys = [&old, &new].map(|all| all.iter().map(|l| unnumbered(l)).collect::<Vec<_>>());
    let (old_keys, new_keys) = if keys[0] == keys[1] { (&old, &new) } else { (&keys[0], &keys[1]) };
    let mut text = String::new();
    for hunk in group_diff_ops(capture_diff_slices(Algorithm::Myers, old_keys, new_keys), 2) {
        text += "@@\n";
        for (tag, removed, added) in hunk.iter().map(|change| change.as_tag_tuple()) {
            if tag == DiffTag::Equal {
                text.extend(new[added].iter().map(|line| format!(" {line}\n")));
            } else {
                text.extend(old[removed].iter().map(|line| format!("-{line}\n")));
                text.extend(new[added].iter().map(|line| format!("+{line}\n")));
            }
        }
    }
    text
}

/// `line` without the numbers of its values, blocks and exits.
fn unnumbered(line: &str) -> String {
    let mut kept = String::new();
    for character in line.chars() {
        let word = kept.rsplit(|c: char| !c.is_alphanumeric()).next();
        if !(character.is_ascii_digit() && matches!(word, Some("v" | "b" | "exit"))) {
            kept.push(character);
        }
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn renumbering_is_no_change_unless_it_is_the_only_one() {
        let old = "v0 = Not v9\nv1 = Int32Add v0, 1\nReturn v1";
        let new = "v0 = Int32Add v8, 1\nReturn v0";
        assert_eq!(diff(old, new), "@@\n-v0 = Not v9\n v0 = Int32Add v8, 1\n Return v0\n");
        assert_eq!(diff("Return v1", "Return v2"), "@@\n-Return v1\n+Return v2\n");
    }
}

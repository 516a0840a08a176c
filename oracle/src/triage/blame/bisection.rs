//! Bisects the rewrite fuel, and shows what the first wrong rewrite does to the IR.

use similar::{Algorithm, DiffTag, capture_diff_slices, group_diff_ops};

use super::experiments::{Experiments, Outcome};
use super::{Blame, WrongRewrite};
use crate::observation::Compilation;
use crate::observe::Recording;
use crate::settings::Configuration;
use crate::text::printable;

/// Bisects under each of `candidates`, until the rewrite that turns up belongs to the blamed rule.
pub(super) fn find_rewrite(
    experiments: &mut Experiments,
    candidates: &[Configuration],
    blame: &Blame,
) -> Outcome<Option<WrongRewrite>> {
    let mut first = None;
    for flags in candidates {
        let Some(fuel) = first_wrong_fuel(experiments, flags)? else { continue };
        let Some(rewrite) = describe(experiments, flags, fuel)? else {
            experiments.note(format!("it first fails with {}", with_fuel(flags, fuel)));
            break;
        };
        if blame.rule.as_ref().is_none_or(|rule| *rule == rewrite.rule) {
            return Ok(Some(rewrite));
        }
        first.get_or_insert(rewrite);
    }
    Ok(first)
}

fn with_fuel(flags: &Configuration, fuel: u64) -> Configuration {
    Configuration { opt_fuel: Some(fuel), ..flags.clone() }
}

/// Fuel with which the program fails, while it passes with one unit less.
fn first_wrong_fuel(experiments: &mut Experiments, flags: &Configuration) -> Outcome<Option<u64>> {
    const MAX_FUEL: u64 = 1 << 32;
    if experiments.failing(&with_fuel(flags, 0))?.is_some() {
        return Ok(None);
    }
    // Doubling needs no count of the rewrites, which a crash does not leave.
    let (mut right, mut wrong) = (0, 64);
    while experiments.failing(&with_fuel(flags, wrong))?.is_none() {
        if wrong >= MAX_FUEL {
            return Ok(None);
        }
        (right, wrong) = (wrong, wrong * 4);
    }
    while wrong - right > 1 {
        let middle = right.midpoint(wrong);
        let fails = experiments.failing(&with_fuel(flags, middle))?.is_some();
        *(if fails { &mut wrong } else { &mut right }) = middle;
    }
    Ok(Some(wrong))
}

/// `None` if the run with this fuel dies before it can tell what it compiled.
fn describe(
    experiments: &mut Experiments,
    flags: &Configuration,
    fuel: u64,
) -> Outcome<Option<WrongRewrite>> {
    let mut compilations = |fuel, recording| -> Outcome<Vec<Compilation>> {
        Ok(experiments.record(&with_fuel(flags, fuel), recording)?.observation.compilations)
    };
    let all = compilations(fuel, Recording::Rewrites)?;
    let mut fired = (0..).zip(&all).flat_map(|(i, c)| c.rewrites.iter().map(move |r| (i, r)));
    let Some((index, rewrite)) = fired.nth(fuel as usize - 1) else { return Ok(None) };
    let before = compilations(fuel - 1, Recording::Listings(index))?;
    let after = compilations(fuel, Recording::Listings(index))?;
    let both = before.get(index).zip(after.get(index));
    Ok(Some(WrongRewrite {
        options: flags.to_string(),
        fuel,
        rule: rewrite.rule.clone(),
        phase: rewrite.phase.clone(),
        function: printable(&rewrite.function),
        line: rewrite.line,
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

//! Keeps the flags of a family that one build lists.

use std::collections::HashSet;

use crate::settings::Profile;

/// Gives `profile` the flags of a relative, and its tiers if it has none, with `prefix` in place of `--`.
pub(super) fn inherit(profile: &mut Profile, relative: Profile, prefix: Option<&str>) {
    let Profile { reference, optimized, stress, cures, tiers, .. } = relative;
    let tiers = if profile.tiers.is_empty() { tiers } else { std::mem::take(&mut profile.tiers) };
    *profile = Profile { reference, optimized, stress, cures, tiers, ..std::mem::take(profile) };
    let Some(prefix) = prefix else { return };
    let respell = |flag: &mut String| *flag = flag.replace("--", prefix);
    profile.tiers.iter_mut().flat_map(|tier| &mut tier.unless).for_each(respell);
    lists(profile).flatten().for_each(respell);
}

fn lists(profile: &mut Profile) -> impl Iterator<Item = &mut Vec<String>> {
    let Profile { reference, optimized, stress, cures, tiers, .. } = profile;
    let of_tiers = tiers.iter_mut().map(|tier| &mut tier.flags);
    [reference, cures].into_iter().chain(optimized).chain(stress).chain(of_tiers)
}

pub(super) fn keep_listed(profile: &mut Profile, listing: &str, prefix: Option<&str>) {
    let listed = HashSet::<_>::from_iter(listing.lines().filter_map(flag_described_by));
    let is_listed = |flags: &String| {
        flags.split(' ').all(|flag| {
            let name = name_of(prefix.and_then(|it| flag.strip_prefix(it)).unwrap_or(flag));
            listed.contains(&name) || name.strip_prefix("no-").is_some_and(|it| listed.contains(it))
        })
    };
    // Only its flags tell such a tier from the one that it replaces.
    profile.tiers.retain(|tier| tier.replaces.is_none() || tier.flags.iter().all(is_listed));
    lists(profile).for_each(|list| list.retain(is_listed));
    profile.stress.retain(|choices| !choices.is_empty());
}

/// A line starts with its flag, or with a short form and then the flag.
fn flag_described_by(line: &str) -> Option<String> {
    let is_short = |word: &&str| word.trim_end_matches(',').len() == 2 && word.starts_with('-');
    let word = line.split_whitespace().find(|word| !is_short(word))?;
    (word.starts_with("--") || word.contains('=')).then(|| name_of(word))
}

fn name_of(flag: &str) -> String {
    flag.trim_start_matches('-').split(['=', '[']).next().unwrap_or_default().replace('_', "-")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flag_counts_where_it_is_described_and_not_where_it_is_mentioned() {
        let listing =
            "  --use_osr (needs --maglev)\n   maglev is fast\n  -z --zeal=N\n useJIT=true";
        let cures = ["--no-use-osr", "--maglev", "--zeal=2 --useJIT=false", "--zeal=2 --other"];
        let mut profile = Profile { cures: cures.map(String::from).into(), ..Profile::default() };
        keep_listed(&mut profile, listing, None);
        assert_eq!(profile.cures, [cures[0], cures[2]]);
    }
}

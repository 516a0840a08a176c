//! Searches for simpler options under which a program still fails.

use std::collections::BTreeMap;
use std::num::NonZeroU32;

use birdstrike_engine::{BackEnd, DeoptPoint, Tier};

use crate::observation::Run;
use crate::settings::Configuration;

/// Each undoes one flag, except that `--eager` is added, which lets a program do without long loops,
/// and that a collection at every step does not depend on how many came before.
const SIMPLIFICATIONS: &[fn(&mut Configuration)] = &[
    |flags| (flags.eager, flags.skip_tiers) = (true, false),
    |flags| flags.turbolev = false,
    |flags| flags.no_cranelift_optimizer = false,
    |flags| (flags.always_compile, flags.compile_second_call) = (false, false),
    |flags| flags.stress_gc = None,
    |flags| flags.stress_young_gc = None,
    |flags| flags.verify_heap = false,
    |flags| flags.stress_gc = flags.stress_gc.and(NonZeroU32::new(1)),
    |flags| flags.stress_young_gc = flags.stress_young_gc.and(NonZeroU32::new(1)),
    |flags| (flags.deopt_every_n_times, flags.deopt_at, flags.deopt_sweep) = (None, None, None),
    |flags| flags.stress_feedback = None,
    |flags| flags.stress_shapes = None,
    |flags| flags.stress_tiering = None,
    |flags| flags.no_step_count = false,
    |flags| (flags.no_use_osr, flags.no_use_ic) = (false, false),
    |flags| flags.no_regexp_compiler = false,
    |flags| flags.turbo_verify = false,
    |flags| flags.assert_types = false,
    |flags| flags.verify_frames = false,
    |flags| (flags.evaluate_with, flags.verify_assumptions) = (None, false),
    |flags| {
        (flags.evaluate_after, flags.evaluate_with, flags.verify_assumptions) = (None, None, false)
    },
    |flags| (flags.opt_fuel, flags.opt_fuel_phase) = (None, None),
    |flags| flags.max_opt_count = None,
    |flags| flags.keep_code = None,
    |flags| flags.never_compile.clear(),
    |flags| flags.disable.clear(),
];

/// Drops every flag that is not needed. Returns what `attempt` gave for the simplest flags, or
/// `None` if all are needed. For one who `hurries`, `--back-end direct` counts as simpler.
pub(super) fn simplify<T, E>(
    flags: &Configuration,
    hurries: bool,
    mut attempt: impl FnMut(&Configuration) -> Result<Option<T>, E>,
) -> Result<Option<T>, E> {
    let set_pace: fn(&mut Configuration) = match hurries {
        true => {
            |flags| flags.back_end = (flags.max_tier == Tier::Optimizing).then_some(BackEnd::Direct)
        }
        false => |flags| flags.back_end = None,
    };
    // Most failures need no stress at all, and one run then does for a dozen.
    let mut plainest = flags.clone();
    SIMPLIFICATIONS.iter().for_each(|simplification| simplification(&mut plainest));
    set_pace(&mut plainest);
    if plainest == *flags {
        return Ok(None);
    }
    if let Some(result) = attempt(&plainest)? {
        return Ok(Some(result));
    }
    let (mut flags, mut outcome) = (flags.clone(), None);
    for simplification in [&set_pace].into_iter().chain(SIMPLIFICATIONS) {
        let mut simpler = flags.clone();
        simplification(&mut simpler);
        if simpler != flags
            && let Some(result) = attempt(&simpler)?
        {
            (flags, outcome) = (simpler, Some(result));
        }
    }
    Ok(outcome)
}

/// What `attempt` gives for the first flags for which it gives anything.
pub(super) fn first<T, E>(
    all: impl IntoIterator<Item = Configuration>,
    mut attempt: impl FnMut(&Configuration) -> Result<Option<T>, E>,
) -> Result<Option<T>, E> {
    all.into_iter().find_map(|flags| attempt(&flags).transpose()).transpose()
}

/// One `--deopt-at` for each deopt that an interval or a sweep forced in `run`. They take turns
/// by bytecode offset, latest first, so that a few cover all sites.
pub(super) fn single_deopts(run: &Run) -> Vec<Configuration> {
    let Some(flags) = run.configuration.as_ref().filter(|f| f.deopt_at.is_none()) else {
        return Vec::new();
    };
    let mut visits = BTreeMap::<_, usize>::new();
    let mut points = run.observation.activity.forced_points.clone();
    points.reverse();
    points.sort_by_cached_key(|&(_, offset, is_lazy)| {
        *visits.entry((offset, is_lazy)).and_modify(|count| *count += 1).or_default()
    });
    let at = |(step, offset, is_lazy)| Configuration {
        deopt_sweep: None,
        deopt_every_n_times: None,
        deopt_at: Some(DeoptPoint { step, offset, is_lazy }),
        ..flags.clone()
    };
    points.into_iter().map(at).collect()
}

/// `flags`, and if they force deopts or stress shapes, up to `others` more ways to do so. Any change
/// to the program or the optimizer moves the points that these hit.
pub(super) fn with_other_deopts(flags: &Configuration, others: usize) -> Vec<Configuration> {
    let mut all = vec![flags.clone()];
    if flags.forces_deopts() {
        // Less code before a site makes it an earlier one.
        let interval = flags.deopt_every_n_times.map_or(0, NonZeroU32::get);
        let [near, far] = [1, 2].map(|less| interval.saturating_sub(less));
        for n in [near, 3, 2, far, 1, 5, 4, 7].into_iter().filter_map(NonZeroU32::new) {
            let other = Configuration {
                deopt_every_n_times: Some(n),
                deopt_at: None,
                deopt_sweep: None,
                ..flags.clone()
            };
            if !all.contains(&other) {
                all.push(other);
            }
        }
    }
    if let Some(seed) = flags.stress_shapes {
        let reseeded =
            |n| Configuration { stress_shapes: Some(seed.wrapping_add(n)), ..flags.clone() };
        all.extend((1..=8).map(reseeded));
    }
    all.truncate(1 + others);
    all
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::observation::Observation;

    #[test]
    fn only_the_flags_that_are_needed_stay() {
        let flags = "--disable a --deopt-every-n-times 3 --stress-gc 5 --turbo-verify".parse();
        let needs_gc = |f: &Configuration| Ok::<_, ()>(f.stress_gc.map(|_| f.to_string()));
        assert_eq!(
            simplify(&flags.unwrap(), false, needs_gc).unwrap().unwrap(),
            "--eager --stress-gc 1"
        );
    }

    #[test]
    fn single_deopts_reach_every_site_before_they_repeat_one() {
        let mut observation = Observation::default();
        observation.activity.forced_points =
            vec![(1, 4, false), (2, 9, false), (3, 9, false), (4, 9, false)];
        let run = Run::of_birdstrike("--deopt-every-n-times 2".parse().unwrap()).with(observation);
        let flags: Vec<_> = single_deopts(&run).iter().map(ToString::to_string).collect();
        assert_eq!(flags, ["4:9", "1:4", "3:9", "2:9"].map(|point| format!("--deopt-at {point}")));
    }
}

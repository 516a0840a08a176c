//! Drops the realms, natives, sets of flags and tiers that do not work in one build.

use std::sync::Arc;

use super::super::Shells;
use crate::observation::{Ending, Observation, Run};
use crate::observe::{Manner, Request};
use crate::settings::{Profile, Settings, Setup, ShellTier};

/// Hot enough for any tier under a family's flags.
const PROGRAM: &str = "function f(a) { var b = a; b++; b++; return b; }\n\
                       for (var i = 0, sum = 0; i < 3000; i++) sum += f(i);\nprint(sum);";
const OUTPUT: &str = "4504500";

#[derive(Default)]
struct Trials(Shells);

impl Trials {
    /// `None` unless the program runs as it should.
    fn run(&mut self, profile: &Profile, setup: Setup) -> Result<Option<Observation>, String> {
        let run = Run::of_shell(&Arc::new(profile.clone()), setup);
        let request = Request::new(&run, &Settings::default(), PROGRAM);
        let seen = self.0.observe(&Request { manner: Manner::MeasuringTiers, ..request })?;
        Ok(Some(seen).filter(|it| it.ending == Ending::Finished && it.prints == [OUTPUT]))
    }

    fn works(&mut self, profile: &Profile, setup: Setup) -> Result<bool, String> {
        Ok(self.run(profile, setup)?.is_some())
    }
}

pub(super) fn keep_what_works(profile: &mut Profile) -> Result<(), String> {
    let mut trials = Trials::default();
    let candidates = std::mem::take(&mut profile.tiers);
    let [prepare, optimize, deoptimize] =
        [&mut profile.prepare, &mut profile.optimize, &mut profile.deoptimize].map(Option::take);
    let first_flags = profile.optimized.first().unwrap_or(&profile.reference).clone();
    let steering =
        |flags: &[String]| Setup { flags: flags.to_vec(), steers: true, ..Setup::default() };

    if profile.realms.is_some() && !trials.works(profile, steering(&first_flags))? {
        profile.realms = None;
    }
    profile.inexact_realms &= profile.realms.is_some();
    // A build may list a flag, and still refuse it. The plainest flags of a set come first.
    for mut flags in std::mem::take(&mut profile.optimized) {
        while !flags.is_empty() && !profile.optimized.contains(&flags) {
            if trials.works(profile, steering(&flags))? {
                profile.optimized.push(flags.clone());
            } else {
                flags.pop();
            }
        }
    }
    let Some(first_flags) = profile.optimized.first().cloned() else { return Ok(()) };

    type Key = fn(&mut Profile) -> &mut Option<String>;
    let keys: [Key; 3] = [|it| &mut it.prepare, |it| &mut it.optimize, |it| &mut it.deoptimize];
    for (key, statement) in keys.into_iter().zip([prepare, optimize, deoptimize]) {
        *key(profile) = statement;
        let setup = Setup { deoptimizes: true, ..steering(&first_flags) };
        if key(profile).is_some() && !trials.works(profile, setup)? {
            *key(profile) = None;
        }
    }

    let mut tiers: Vec<ShellTier> = Vec::new();
    for tier in &candidates {
        tiers.extend(tier.test.is_empty().then(|| tier.clone()));
        let alone = Profile { tiers: vec![tier.clone()], ..profile.clone() };
        for flags in &profile.optimized {
            if tiers.iter().all(|it| it.name != tier.name)
                && trials
                    .run(&alone, steering(flags))?
                    .is_some_and(|it| !it.activity.tiers.is_empty())
            {
                tiers.push(tier.clone());
            }
        }
    }
    // With none, the candidates stay, so that a campaign says which it has not reached.
    profile.tiers = if tiers.iter().all(|it| it.test.is_empty()) { candidates } else { tiers };
    profile.tiers.dedup_by(|a, b| a.name == b.name);
    Ok(())
}

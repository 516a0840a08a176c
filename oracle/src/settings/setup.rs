//! One way of running an outside engine, as a [`Configuration`](super::Configuration) is for ours.

use std::fmt;

use birdstrike_engine::RandomSequence;
use serde::{Deserialize, Serialize};

use super::Profile;

/// Ends the label of a run in which the profile's `deoptimize` is used.
const WITH_DEOPTS: &str = "with forced deopts";

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Setup {
    /// One of the profile's sets of flags.
    pub flags: Vec<String>,
    /// Some of its `stress` or its `cures`.
    pub extras: Vec<String>,
    /// Whether the profile's `prepare` and `optimize` are used.
    pub steers: bool,
    pub deoptimizes: bool,
    /// The program reads the text of a function, so none may be edited.
    pub leaves_bodies_unedited: bool,
}

impl Setup {
    pub fn words(&self) -> Vec<String> {
        let extras = self.extras.iter().flat_map(|extra| extra.split(' ').map(str::to_owned));
        self.flags.iter().cloned().chain(extras).collect()
    }

    /// The same set of flags, with nothing that was drawn.
    pub fn calm(&self) -> Setup {
        Setup { extras: Vec::new(), deoptimizes: false, ..self.clone() }
    }

    /// Each lacks one of the things that were drawn.
    pub fn calmer(&self) -> impl Iterator<Item = Setup> {
        let without_deopts = self.deoptimizes.then(|| Setup { deoptimizes: false, ..self.clone() });
        let without = |extra: &String| {
            let extras = self.extras.iter().filter(|&it| it != extra).cloned().collect();
            Setup { extras, ..self.clone() }
        };
        without_deopts.into_iter().chain(self.extras.iter().map(without))
    }
}

impl fmt::Display for Setup {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut words = self.words();
        words.extend(self.deoptimizes.then(|| WITH_DEOPTS.to_owned()));
        f.write_str(&words.join(" "))
    }
}

impl Profile {
    pub(crate) fn reference_setup(&self) -> Setup {
        Setup { flags: self.reference.clone(), ..Setup::default() }
    }

    /// One for each `optimized` set, with no stress.
    pub(crate) fn optimized_setups(&self) -> impl Iterator<Item = Setup> {
        // With no stress to draw, the sets after the first are the stress.
        let is_stress = |index| self.stress.is_empty() && (index > 0 || self.optimized.len() == 1);
        self.optimized.iter().enumerate().map(move |(index, flags)| Setup {
            flags: flags.clone(),
            steers: true,
            deoptimizes: self.deoptimize.is_some() && is_stress(index),
            ..Setup::default()
        })
    }

    /// One for each `optimized` set, with the stress that `seed` draws for it.
    pub(crate) fn stressed_setups(&self, seed: u64) -> impl Iterator<Item = Setup> {
        /// Most stress keeps some code from being optimized, and verifiers are slow.
        const ONE_IN: u32 = 5;
        let mut random = RandomSequence::seeded(seed);
        self.optimized_setups().map(move |mut setup| {
            for choices in self.stress.iter().filter(|choices| !choices.is_empty()) {
                let choice = &choices[random.below(choices.len() as u32) as usize];
                setup.extras.extend(random.one_in(ONE_IN).then(|| choice.clone()));
            }
            setup.deoptimizes |=
                self.deoptimize.is_some() && !self.stress.is_empty() && random.one_in(ONE_IN);
            setup
        })
    }

    /// The setup that comes nearest to the label in a finding's header. A file may only choose among
    /// the profile's own flags.
    pub(crate) fn setup_named(&self, label: &str) -> Option<Setup> {
        let words = Vec::from_iter(label.split_whitespace());
        let is_named = |flag: &str| words.contains(&flag);
        let fits = |setup: &Setup| setup.flags.iter().all(|flag| is_named(flag));
        let nearest = self.optimized_setups().filter(fits).max_by_key(|it| it.flags.len())?;
        let extras = self.stress.iter().flatten().filter(|extra| extra.split(' ').all(is_named));
        let is_drawn = !self.stress.is_empty() && self.deoptimize.is_some();
        let deoptimizes = nearest.deoptimizes || is_drawn && label.ends_with(WITH_DEOPTS);
        Some(Setup { extras: extras.cloned().collect(), deoptimizes, ..nearest })
    }
}

/// Whether a word of a set of flags sets a variable of the environment.
pub(crate) fn as_variable(word: &str) -> Option<(&str, &str)> {
    let is_name = |name: &str| {
        name.starts_with(|c: char| c.is_ascii_uppercase())
            && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
    };
    word.split_once('=').filter(|(name, _)| is_name(name))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn profile() -> Profile {
        let text = "command = ['js']\noptimized = [['-a'], ['-a', '-b']]\ndeoptimize = 'bail()'\n\
                    stress = [['-x', '-y -z'], ['-w']]";
        toml::from_str(text).unwrap()
    }

    #[test]
    fn every_draw_is_found_again_by_its_label() {
        let profile = profile();
        let draws = Vec::from_iter((0..300).flat_map(|seed| profile.stressed_setups(seed)));
        for setup in &draws {
            assert_eq!(profile.setup_named(&format!("js {setup}")).as_ref(), Some(setup));
        }
        assert!(draws.iter().any(|it| it.words() == ["-a", "-b", "-y", "-z", "-w"]));
    }

    #[test]
    fn a_label_brings_in_no_flag_of_its_own() {
        let setup = profile().setup_named("js --log=/etc/passwd -a -y -w").unwrap();
        assert_eq!(setup.words(), ["-a", "-w"]);
    }
}

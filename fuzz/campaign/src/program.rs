//! The program at one place in a campaign: a new one, or a mutant of the corpus.

use birdstrike_generator::internal::{Recipe, mutate, program_by_recipe};
use birdstrike_generator::program_seed;
use birdstrike_oracle::{Limits, Prelude};
use serde::{Deserialize, Serialize};

use crate::corpus::{Entry, Parents};
use crate::{Stream, layout, run_on};

/// The share of mutants of the user's files, if there are any.
const GIVEN_PERCENT: u64 = 50;
/// Of the rest, the share of mutants of the campaign's own corpus.
const MEMBER_PERCENT: u64 = 25;

/// Starts the ancestor of a line that began with a generated program.
const GENERATED: &str = "gen --seed ";

/// Where a program came from.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Origin {
    Generated {
        /// For `birdstrike gen --seed`. It is text because JSON readers round big numbers.
        program_seed: String,
    },
    Mutant {
        /// Its parent in the campaign's folder, for as long as the corpus keeps that.
        mutant_of: String,
        /// The user's file or the generated program that its line began with.
        ancestor: String,
    },
}

impl Origin {
    pub(crate) fn ancestor(&self) -> String {
        match self {
            Origin::Generated { program_seed } => format!("{GENERATED}{program_seed}"),
            Origin::Mutant { ancestor, .. } => ancestor.clone(),
        }
    }
}

pub(crate) struct Program {
    pub source: String,
    pub origin: Origin,
    pub prelude: Option<Prelude>,
    /// Its parent is one that reached the focus.
    pub is_aimed: bool,
    /// Of its parent.
    expected_steps: Option<u64>,
}

impl Program {
    pub fn at(place: Stream, parents: &Parents, recipe: Recipe) -> Program {
        let seed = place.program_seed();
        let draw = |purpose| program_seed(seed, purpose);
        let is_aimed = draw(5) % 100 < parents.focused_percent;
        let list = match () {
            () if is_aimed => &parents.focused,
            () if !parents.given.is_empty() && draw(0) % 100 < GIVEN_PERCENT => &parents.given,
            () if draw(1) % 100 < MEMBER_PERCENT => &parents.members,
            () => &Vec::new(),
        };
        let Some(parent) = pick(list, draw(2)) else {
            let origin = Origin::Generated { program_seed: seed.to_string() };
            return Program {
                source: program_by_recipe(seed, recipe),
                origin,
                prelude: None,
                is_aimed: false,
                expected_steps: None,
            };
        };
        let donors = if draw(3) % 2 == 0 { &parents.given } else { &parents.members };
        let donor = pick(donors, draw(4)).or_else(|| pick(list, draw(4))).unwrap_or(parent);
        let source = mutate(&parent.source, &donor.source, seed, recipe);
        let is_a_users = !parent.ancestor.starts_with(GENERATED);
        Program {
            source: if is_a_users { run_on::guard_statements(source) } else { source },
            prelude: parent.prelude.clone(),
            is_aimed,
            origin: Origin::Mutant {
                mutant_of: format!("{}/{}", layout::CORPUS, parent.file),
                ancestor: parent.ancestor.clone(),
            },
            expected_steps: Some(parent.steps),
        }
    }

    /// A mutant that takes far longer than its parent has most likely lost its way out of a loop.
    pub fn limits(&self, mut limits: Limits) -> Limits {
        if let Some(steps) = self.expected_steps {
            limits.max_steps =
                limits.max_steps.min(steps.saturating_mul(10).saturating_add(10_000));
        }
        limits
    }
}

fn pick(entries: &[Entry], random: u64) -> Option<&Entry> {
    let mut ticket = random.checked_rem(entries.iter().map(|entry| entry.weight).sum())?;
    entries
        .iter()
        .find(|entry| ticket.checked_sub(entry.weight).map(|rest| ticket = rest).is_none())
}

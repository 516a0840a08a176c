//! Makes new programs from existing ones: ours, or any script that a user brings.
//!
//! The parent runs once, which gives its [`Profile`]. Each mutation reads that and the syntax tree,
//! and proposes one change to the text. A change that overlaps another, or does not parse, is
//! dropped. Nothing proves that a mutant ends, but changes keep away from whatever steers a loop or
//! a size, so nearly all do.

mod calls;
mod equivalents;
mod harness;
mod profile;
mod statements;
mod surprises;
mod survey;
mod values;

use birdstrike_syntax::change::{Change, Patch};
use birdstrike_syntax::equivalents::repeat_calls;
use birdstrike_syntax::tree::{ParseError, with_tree};
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::choices::SLOT_BYTES;
use crate::generator::{Generator, Recipe};
pub use harness::{end as prelude_end, helper_names, is_generated, is_under_test};
use profile::Profile;
use survey::Survey;

/// Gets the program to change, and the text of another to take from. `None` if it does not apply.
type Mutation = fn(&mut Generator, &Survey, &str) -> Option<Change>;
/// Each with its weight.
type Mutations = &'static [(usize, Mutation)];

/// These use nothing of the prelude.
const OF_VALUES: Mutations = &[
    (4, values::boundary_literal),
    (4, values::other_operator),
    (2, values::other_variable),
    (3, values::wrapped),
];
const OF_BEHAVIOUR: Mutations = &[
    (2, values::interrupted),
    (3, statements::generated),
    (3, statements::spliced),
    (6, calls::other_arguments),
    (3, calls::churn_between),
];
/// These keep the meaning, so they are for tests with assertions of their own.
const EQUIVALENTS: Mutations = &[
    (1, equivalents::outlined),
    (1, equivalents::boxed),
    (1, equivalents::in_loop),
    (1, equivalents::after_deopt),
];

/// Whether `source` is a script that can be mutated. The error says why not.
pub fn check_parent(source: &str) -> Result<(), String> {
    with_tree(source, |_| ()).map_err(|error| match error {
        ParseError::TooLarge => "it is too large to parse".to_owned(),
        other => other.to_string(),
    })
}

/// Makes variants of programs. The same seed and the same calls give the same variants, and a
/// variant parses if its parent does.
pub struct Mutator {
    random: ChaCha8Rng,
    recipe: Recipe,
}

impl Mutator {
    pub fn new(seed: u64, recipe: Recipe) -> Mutator {
        Mutator { random: ChaCha8Rng::seed_from_u64(seed), recipe }
    }

    /// A variant of `parent`, perhaps with statements of `donor`. `interpret` runs a form of the
    /// parent, and returns the lines that it printed.
    pub fn mutate(
        &mut self,
        parent: &str,
        donor: &str,
        interpret: impl FnOnce(&str) -> Vec<String>,
    ) -> String {
        let kinds = [OF_VALUES, OF_BEHAVIOUR];
        let mut plan = vec![surprises::break_facts as Mutation; self.random.random_range(1..4)];
        if is_generated(parent) {
            // A mutant costs as much as a new program, so it has to differ in several places.
            plan.extend(self.draw(&kinds, 4..12));
            let mutant = self.apply(parent, &plan, donor, Some(interpret));
            // Few mutations apply to a program whose code is mostly in strings.
            let retries = std::iter::repeat_with(|| self.mutate_lightly(parent)).take(8);
            let changed = std::iter::once(mutant).chain(retries).find(|it| it != parent);
            return changed.unwrap_or_else(|| parent.to_owned());
        }
        // A test's assertions hold in its equivalents, so all of it runs.
        if self.random.random_ratio(1, 3) {
            let equivalent = self.equivalent(parent, interpret);
            return self.repeating_calls(equivalent);
        }
        // Such a program was not written to reach the optimizer.
        plan.push(calls::hot);
        plan.extend(self.draw(&kinds, 1..6));
        self.apply(&harness::adopt(parent), &plan, donor, Some(interpret))
    }

    /// A variant that prints what `parent` does, after what the prelude prints.
    pub fn equivalent(
        &mut self,
        parent: &str,
        interpret: impl FnOnce(&str) -> Vec<String>,
    ) -> String {
        let plan = self.draw(&[EQUIVALENTS], 2..12);
        self.apply(&harness::adopt(parent), &plan, "", Some(interpret))
    }

    /// A variant that is hardly longer: it gets no prelude, and the parent is not run.
    pub fn mutate_lightly(&mut self, parent: &str) -> String {
        let plan = self.draw(&[OF_VALUES], 1..4);
        self.apply(parent, &plan, "", None::<fn(&str) -> Vec<String>>)
    }

    fn draw(&mut self, kinds: &[Mutations], count: std::ops::Range<usize>) -> Vec<Mutation> {
        let (rows, count) = (kinds.concat(), self.random.random_range(count));
        let draw = |_| rows.choose_weighted(&mut self.random, |row| row.0).expect("it has rows").1;
        (0..count).map(draw).collect()
    }

    fn apply(
        &mut self,
        parent: &str,
        plan: &[Mutation],
        donor: &str,
        interpret: Option<impl FnOnce(&str) -> Vec<String>>,
    ) -> String {
        let changes = with_tree(parent, |tree| {
            let mut survey = Survey::new(tree);
            if let Some(interpret) = interpret.filter(|_| !self.recipe.without_profile) {
                survey.learn(Profile::record(tree, &survey.sites, interpret));
            }
            let propose = |(index, mutation): (usize, &Mutation)| {
                let bytes: [u8; 2 * SLOT_BYTES] = self.random.random();
                let mut g = Generator::new(&bytes, self.recipe);
                g.choose.next_slot();
                g.first_number = 100 * (1 + index + parent.len() % 80);
                mutation(&mut g, &survey, donor)
            };
            Vec::from_iter(plan.iter().enumerate().filter_map(propose))
        });
        with_those_that_parse(parent, &changes.unwrap_or_default())
    }

    fn repeating_calls(&mut self, program: String) -> String {
        let (times, show) = (self.random.random_range(2..5), |it: &str| format!("$report([{it}])"));
        let start = harness::end(&program);
        match with_tree(&program, |tree| repeat_calls(tree, start, times, show)) {
            Ok(Some(mut edits)) if self.recipe.dialect.has_edition(2015) => edits.apply(&program),
            _ => program,
        }
    }
}

fn with_those_that_parse(parent: &str, changes: &[Change]) -> String {
    let with = |changes: &[&Change]| {
        let mut patch = Patch::default();
        changes.iter().for_each(|change| _ = patch.add(change));
        Some(patch.apply(parent)).filter(|text| check_parent(text).is_ok())
    };
    with(&Vec::from_iter(changes)).unwrap_or_else(|| {
        let (mut kept, mut valid) = (Vec::new(), parent.to_owned());
        for change in changes {
            kept.push(change);
            match with(&kept) {
                Some(text) => valid = text,
                None => drop(kept.pop()),
            }
        }
        valid
    })
}

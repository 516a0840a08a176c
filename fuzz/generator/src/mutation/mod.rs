//! Makes new programs from existing ones: ours, or any script that a user brings.
//!
//! A mutation reads the syntax tree and its scopes, and proposes one edit to the text. An edit that
//! does not parse is dropped. Nothing proves that a mutant ends, but edits keep away from whatever
//! steers a loop or a size, so nearly all do.

mod calls;
mod harness;
mod statements;
mod survey;
mod values;

use birdstrike_syntax::tree::{ParseError, with_tree};
use oxc_span::Span;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::choices::SLOT_BYTES;
use crate::generator::{Generator, Recipe};
pub use harness::{helper_names, is_under_test};
use survey::Survey;

struct Edit {
    span: Span,
    text: String,
}

impl Edit {
    fn insert(offset: u32, text: String) -> Edit {
        Edit { span: Span::empty(offset), text }
    }
}

/// Gets the program to edit, and the text of another to take from. `None` if it does not apply.
type Mutation = fn(&mut Generator, &Survey, &str) -> Option<Edit>;

const MUTATIONS: &[(usize, Mutation)] = &[
    (4, values::boundary_literal),
    (4, values::other_operator),
    (2, values::other_variable),
    (3, values::wrapped),
    (2, values::interrupted),
    (3, statements::generated),
    (3, statements::spliced),
    (6, calls::other_arguments),
    (3, calls::churn_between),
];

/// Whether `source` is a script that can be mutated. The error says why not.
pub fn check_parent(source: &str) -> Result<(), String> {
    with_tree(source, |_| ()).map_err(|error| match error {
        ParseError::TooLarge => "it is too large to parse".to_owned(),
        other => other.to_string(),
    })
}

/// A variant of `parent`, perhaps with statements of `donor`. The same arguments give the same one.
/// It parses if the parent does.
pub fn mutate(parent: &str, donor: &str, seed: u64, recipe: Recipe) -> String {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    // A mutant costs as much as a new program, so it has to differ in several places.
    let draw = |rng: &mut ChaCha8Rng| {
        let mut ticket = rng.random_range(0..MUTATIONS.iter().map(|row| row.0).sum::<usize>());
        let is_drawn = |row: &&(usize, Mutation)| {
            ticket.checked_sub(row.0).map(|rest| ticket = rest).is_none()
        };
        MUTATIONS.iter().find(is_drawn).expect("the ticket is below the sum").1
    };
    let mut plan: Vec<Mutation> = (0..rng.random_range(4..12)).map(|_| draw(&mut rng)).collect();
    if !harness::is_generated(parent) {
        // Such a program was not written to reach the optimizer.
        plan.truncate(rng.random_range(1..6));
        plan.splice(0..0, [harness::adopt as Mutation, calls::hot]);
    }

    let (mut valid, mut latest) = (parent.to_owned(), parent.to_owned());
    for mutation in plan {
        let bytes: [u8; 2 * SLOT_BYTES] = rng.random();
        let edit = with_tree(&latest, |tree| {
            let mut g = Generator::new(&bytes, recipe);
            g.choose.next_slot();
            g.first_number = 100 + latest.len() % 900;
            mutation(&mut g, &Survey::new(tree), donor)
        });
        match edit {
            Ok(edit) => {
                valid.clone_from(&latest);
                if let Some(Edit { span, text }) = edit {
                    latest.replace_range(span.start as usize..span.end as usize, &text);
                }
            }
            Err(_) => latest.clone_from(&valid),
        }
    }
    if check_parent(&latest).is_ok() { latest } else { valid }
}

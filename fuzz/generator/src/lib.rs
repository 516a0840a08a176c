//! Generates JavaScript programs that provoke a speculative JIT.
//!
//! A program warms its functions up on stable types and shapes, breaks those assumptions, and
//! prints what it computed. It is valid and terminates by construction, and needs only `print`.
//!
//! ```
//! let program = birdstrike_generator::program_for_seed(7);
//! assert!(program.contains("function f0("));
//! ```

#[macro_use]
mod expr;

mod builder;
mod choices;
mod churn;
mod dialect;
mod driver;
mod features;
mod fragments;
mod functions;
mod literals;
mod mutation;
mod table;
mod template;
mod themes;
mod world;

use arbitrary::Unstructured;
use rand::{RngCore, SeedableRng};
use rand_chacha::ChaCha8Rng;

use builder::Builder;
use features::Recipe;

/// What Birdstrike's other crates share with this one. It has no stable API.
#[doc(hidden)]
pub mod internal {
    pub use crate::dialect::Dialect;
    pub use crate::features::Recipe;
    pub use crate::mutation::{check_parent, helper_names, is_under_test, mutate};

    pub fn program_by_recipe(seed: u64, recipe: Recipe) -> String {
        crate::generate_from_seed(seed, recipe)
    }
}

/// More than the longest program reads.
const SEEDED_BYTES: usize = 128 * choices::SLOT_BYTES;

/// Builds the program that these bytes describe. Any bytes, or none, give a valid program.
///
/// Each statement reads its own run of bytes, so changing one byte mostly changes one statement.
/// The mapping from bytes to programs may change in any release: store the program.
pub fn generate(bytes: &mut Unstructured) -> String {
    generate_by(bytes, Recipe::default())
}

fn generate_by(bytes: &mut Unstructured, recipe: Recipe) -> String {
    let input = bytes.peek_bytes(bytes.len()).unwrap_or_default();
    let mut b = Builder::new(input, recipe);
    world::declare(&mut b);
    functions::declare(&mut b);
    driver::drive(&mut b);
    world::print_state(&mut b);
    let (program, unread) = b.finish();
    bytes.bytes(input.len() - unread).expect("these bytes were just peeked");
    recipe.dialect.respell(program)
}

/// Builds the program for a seed, the same on every machine.
pub fn program_for_seed(seed: u64) -> String {
    generate_from_seed(seed, Recipe::default())
}

fn generate_from_seed(seed: u64, recipe: Recipe) -> String {
    let mut bytes = [0; SEEDED_BYTES];
    ChaCha8Rng::seed_from_u64(seed).fill_bytes(&mut bytes);
    let mut input = Unstructured::new(&bytes);
    let program = generate_by(&mut input, recipe);
    debug_assert!(!input.is_empty() || !recipe.dialect.is_whole(), "the seeded bytes ran dry");
    program
}

/// The seed of a campaign's program number `index`. Nearby campaigns share no run of programs.
pub fn program_seed(campaign_seed: u64, index: u64) -> u64 {
    let mut stream = ChaCha8Rng::seed_from_u64(campaign_seed);
    stream.set_stream(index);
    stream.next_u64()
}

/// Whether a function of this name in a generated program is one under test, rather than a
/// printing helper or the script itself.
pub fn is_subject_function(name: &str) -> bool {
    name.strip_prefix(['f', 'h', 'C']).is_some_and(|number| {
        !number.is_empty() && number.bytes().all(|byte| byte.is_ascii_digit())
    })
}

//! Generates JavaScript programs that provoke a speculative JIT.
//!
//! A program warms its functions up on stable types and shapes, breaks those assumptions, and
//! prints what it computed. It is valid, and needs only `print`.
//!
//! ```
//! let program = birdstrike_generator::program_for_seed(7);
//! assert!(program.contains(" f0("));
//! ```

mod choices;
mod dialect;
mod driver;
mod features;
mod generator;
mod grammar;
mod input;
mod mutation;
mod prelude;
mod regexp;
mod samples;
mod scopes;
mod sections;
mod signatures;
mod subject;
mod swarm;
mod types;

use arbitrary::Unstructured;
use rand::{RngCore, SeedableRng};
use rand_chacha::ChaCha8Rng;

use generator::{Generator, Recipe};
use internal::SEEDED_BYTES;
use sections::Goal;

/// What Birdstrike's other crates share with this one. It has no stable API.
#[doc(hidden)]
pub mod internal {
    pub use crate::dialect::Dialect;
    pub use crate::features::find_lacks;
    pub use crate::generator::Recipe;
    pub use crate::mutation::{Mutator, check_parent, helper_names, is_under_test, prelude_end};
    pub use crate::prelude::HELPERS;
    use crate::sections::Goal;

    /// More than the longest program reads.
    pub const SEEDED_BYTES: usize = 192 * crate::choices::SLOT_BYTES;

    /// The program that an input of a cargo-fuzz target stands for: a mutant's text, or else the
    /// generator's choices.
    pub fn program_of_input(bytes: &[u8]) -> String {
        let generated = || crate::generate(&mut arbitrary::Unstructured::new(bytes));
        mutant_in(bytes).map_or_else(generated, str::to_owned)
    }

    /// Each section of a generated program as a program of its own. Any other has none.
    pub fn sections_of(program: &str) -> Vec<String> {
        let mut paragraphs =
            program.split("\n\n").filter(|_| crate::mutation::is_generated(program));
        let mut helpers = paragraphs.next().unwrap_or_default().to_owned();
        let mut sections = Vec::new();
        for paragraph in paragraphs {
            if crate::prelude::OPTIONAL.iter().any(|(_, text)| paragraph == text.trim_end()) {
                helpers = format!("{helpers}\n{paragraph}");
            } else {
                sections.push(format!("{helpers}\n\n{paragraph}\n"));
            }
        }
        sections
    }

    pub fn mutant_in(bytes: &[u8]) -> Option<&str> {
        str::from_utf8(bytes).ok().filter(|text| crate::mutation::is_generated(text))
    }

    pub fn program_by_recipe(seed: u64, recipe: Recipe) -> String {
        crate::seeded(seed, recipe).program(Goal::Script)
    }

    /// A module that imports no file. The recipe's dialect has to have ES2015.
    pub fn module_by_recipe(seed: u64, recipe: Recipe) -> String {
        crate::seeded(seed, recipe).program(Goal::Module)
    }

    /// A short script that is about as likely to have an early error as not. It is for parsing only.
    pub fn near_miss(seed: u64) -> String {
        birdstrike_syntax::print::statements(&crate::seeded(seed, Recipe::default()).near_miss())
    }

    /// The holder and the name of each builtin that programs call, such as `Array.prototype` and
    /// `push`. A well-known symbol starts with `@`.
    pub fn builtins() -> impl Iterator<Item = (&'static str, &'static str)> {
        crate::signatures::SIGNATURES.iter().map(|it| (it.holder, it.name))
    }
}

/// Builds the program that these bytes describe. Any bytes, or none, give a valid program.
///
/// Each statement reads its own run of bytes, so changing one byte mostly changes one statement.
/// The mapping from bytes to programs may change in any release: store the program.
pub fn generate(bytes: &mut Unstructured) -> String {
    let input = bytes.peek_bytes(bytes.len().min(SEEDED_BYTES)).unwrap_or_default();
    let mut generator = Generator::new(input, Recipe::default());
    let program = generator.program(Goal::Script);
    bytes.bytes(input.len() - generator.choose.unread()).expect("these bytes were just peeked");
    program
}

/// Builds the program for a seed, the same on every machine.
pub fn program_for_seed(seed: u64) -> String {
    internal::program_by_recipe(seed, Recipe::default())
}

fn seeded(seed: u64, recipe: Recipe) -> Generator {
    let mut bytes = [0; SEEDED_BYTES];
    ChaCha8Rng::seed_from_u64(seed).fill_bytes(&mut bytes);
    Generator::new(&bytes, recipe)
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

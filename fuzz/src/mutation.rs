//! How the targets make a new input from an old one.
//!
//! libFuzzer's own mutations of the generator's choices change about one statement, which is too
//! little for a run that takes milliseconds. Of a text, they mostly break the syntax.

use std::env;
use std::sync::LazyLock;

use birdstrike_generator::internal::{
    Mutator, Recipe, SEEDED_BYTES, builtins, mutant_in, program_of_input,
};
use birdstrike_oracle::internal::interpret;
use libfuzzer_sys::fuzzer_mutate;
use rand::seq::IndexedRandom;
use rand::{Rng, RngCore, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::input::{Program, hash};

/// The words of `source.dict`, and a use of each builtin.
static DICTIONARY: LazyLock<Vec<String>> = LazyLock::new(|| {
    let entries = include_str!("../source.dict").lines().filter(|line| line.starts_with('"'));
    let words = entries.map(|it| serde_json::from_str(it).expect("an entry is a JSON string too"));
    let uses = builtins().map(|(holder, name)| match name.strip_prefix('@') {
        Some(symbol) => format!("[Symbol.{symbol}]"),
        None if holder.contains(['.', '%']) => format!(".{name}()"),
        None => format!("{holder}.{name}()"),
    });
    words.chain(uses).collect()
});

/// `cargo fuzz tmin` needs inputs that get shorter, as libFuzzer's own mutations make them.
fn minimizes() -> bool {
    env::args_os().any(|flag| flag == "-minimize_crash_internal_step=1")
}

/// For the targets that generate their programs: new choices, or a mutant of the program.
pub fn mutate_program(data: &mut [u8], size: usize, max_size: usize, seed: u32) -> usize {
    let mut random = ChaCha8Rng::seed_from_u64(seed.into());
    let has_choices = mutant_in(&data[..size]).is_none();
    let most = max_size.min(SEEDED_BYTES);
    match random.random_range(0..4) {
        _ if minimizes() => fuzzer_mutate(data, size, max_size),
        0 if has_choices => fuzzer_mutate(data, size.min(most), most),
        1 if has_choices => {
            let start = random.random_range(0..=size.min(most));
            let end = random.random_range(start..=most);
            random.fill_bytes(&mut data[start..end]);
            size.clamp(end, most)
        }
        _ => {
            let parent = data[..size].to_vec();
            cross_programs(&parent, &parent, &mut data[..max_size], random.random())
        }
    }
}

/// A mutant of `parent` that may take statements from `donor`, or else new choices.
pub fn cross_programs(parent: &[u8], donor: &[u8], out: &mut [u8], seed: u32) -> usize {
    let mut random = ChaCha8Rng::seed_from_u64(seed.into());
    if minimizes() {
        return 0;
    }
    let mutant = random.random_ratio(1, 3).then(|| {
        let [parent, donor] = [parent, donor].map(program_of_input);
        Mutator::new(random.random(), Recipe::default()).mutate(&parent, &donor, printed_by)
    });
    mutant.and_then(|mutant| copy(mutant.as_bytes(), out)).unwrap_or_else(|| {
        let size = out.len().min(SEEDED_BYTES);
        random.fill_bytes(&mut out[..size]);
        size
    })
}

/// For `source`: an edit of the syntax tree, a word of the dictionary, or one of libFuzzer's own.
pub fn mutate_text(data: &mut [u8], size: usize, max_size: usize, seed: u32) -> usize {
    let mut random = ChaCha8Rng::seed_from_u64(seed.into());
    let text = String::from_utf8_lossy(&data[..size]).into_owned();
    let mutant = match random.random_range(0..3) {
        0 => Mutator::new(random.random(), Recipe::default()).mutate_lightly(&text),
        1 => with_a_word(&text, &mut random),
        _ => text.clone(),
    };
    let is_useful = mutant != text && !minimizes();
    let size_now = is_useful.then(|| copy(mutant.as_bytes(), &mut data[..max_size])).flatten();
    size_now.unwrap_or_else(|| fuzzer_mutate(data, size, max_size))
}

/// Puts a word in front of a token, or in its place.
fn with_a_word(text: &str, random: &mut ChaCha8Rng) -> String {
    let is_in_word = |c: char| c.is_alphanumeric() || c == '$' || c == '_';
    let at = text.floor_char_boundary(random.random_range(0..=text.len()));
    let before = text[..at].trim_end_matches(is_in_word);
    let rest = &text[before.len()..];
    let after = if random.random() { rest.trim_start_matches(is_in_word) } else { rest };
    format!("{before}{}{after}", DICTIONARY.choose(random).expect("it has words"))
}

fn copy(input: &[u8], out: &mut [u8]) -> Option<usize> {
    out.get_mut(..input.len())?.copy_from_slice(input);
    Some(input.len())
}

/// A crash in this run leaves its program as `unfinished-HASH.js`, since no input holds it.
fn printed_by(source: &str) -> Vec<String> {
    let mut settings = crate::settings();
    // Guidance must not learn of it.
    settings.fault = None;
    let mut prints = Vec::new();
    let program = Program::<false> { source: source.to_owned(), hash: hash(source.as_bytes()) };
    program.test(&settings, |source| {
        prints = interpret(source, &settings).prints;
        None
    });
    prints
}

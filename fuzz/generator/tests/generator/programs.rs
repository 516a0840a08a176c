//! What holds for every generated program.

use std::collections::HashSet;

use arbitrary::Unstructured;
use birdstrike_bytecode::{CompileOptions, Source, compile_script};
use birdstrike_generator::internal::{Recipe, program_by_recipe};
use birdstrike_generator::{generate, is_subject_function, program_for_seed, program_seed};
use rand::{Rng, RngCore, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// Checks the syntax and the early errors.
pub fn assert_valid(program: &str) {
    let compiled =
        compile_script(Source::new("test.js", program).into(), CompileOptions::default());
    assert!(compiled.is_ok(), "{:?}\n{program}", compiled.err());
}

fn from_bytes(bytes: &[u8]) -> String {
    generate(&mut Unstructured::new(bytes))
}

fn median(mut values: Vec<usize>) -> usize {
    values.sort_unstable();
    values[values.len() / 2]
}

#[test]
fn seeded_programs_are_valid() {
    (0..1000).for_each(|seed| assert_valid(&program_for_seed(seed)));
}

#[test]
fn any_bytes_give_a_valid_program() {
    assert_valid(&from_bytes(&[]));
    (0..=255).for_each(|byte| assert_valid(&from_bytes(&[byte; 4096])));
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    for length in 0..200 {
        let mut bytes = vec![0; length * 7];
        rng.fill_bytes(&mut bytes);
        assert_valid(&from_bytes(&bytes));
    }
}

#[test]
fn a_seed_names_one_program() {
    assert_eq!(program_for_seed(5), program_for_seed(5));
    let seeds =
        (0..10).flat_map(|campaign| (0..10).map(move |index| program_seed(campaign, index)));
    assert_eq!(seeds.map(program_for_seed).collect::<HashSet<_>>().len(), 100);
}

#[test]
fn programs_are_neither_tiny_nor_huge() {
    let lines: Vec<_> = (0..300)
        .map(|seed| program_for_seed(seed).lines().filter(|line| !line.is_empty()).count())
        .collect();
    assert!(lines.iter().all(|&count| count < 600));
    assert!((90..=150).contains(&median(lines)));
}

#[test]
fn changing_a_byte_changes_few_lines() {
    let mut rng = ChaCha8Rng::seed_from_u64(2);
    let changed_lines = (0..200).map(|_| {
        let mut bytes = [0; 1024];
        rng.fill_bytes(&mut bytes);
        let before = from_bytes(&bytes);
        bytes[rng.random_range(0..1024)] ^= 0x55;
        let old_lines: HashSet<_> = before.lines().collect();
        from_bytes(&bytes).lines().filter(|line| !old_lines.contains(line)).count()
    });
    assert!(median(changed_lines.collect()) <= 3);
}

#[test]
fn only_generated_functions_are_subjects() {
    assert!(["f0", "f1", "h2", "C0"].into_iter().all(is_subject_function));
    assert!(!["", "f", "$show", "run", "$tick", "<script>"].into_iter().any(is_subject_function));
}

#[test]
fn a_recipe_leaves_out_churn_or_widening() {
    let count = |recipe, marks: &[&str]| {
        let programs = (0..100).map(|seed| program_by_recipe(seed, recipe));
        programs.filter(|program| marks.iter().any(|mark| program.contains(mark))).count()
    };
    let churn = ["$actions[$ticks + ", "(old)"];
    assert!(count(Recipe::default(), &churn) > 15);
    assert_eq!(count(Recipe { without_churn: true, ..Recipe::default() }, &churn), 0);
    let sweeps = |recipe| {
        (0..100)
            .map(|seed| program_by_recipe(seed, recipe).matches("$each(f").count())
            .sum::<usize>()
    };
    assert!(
        sweeps(Recipe::default())
            > sweeps(Recipe { without_widening: true, ..Recipe::default() }) + 80
    );
}

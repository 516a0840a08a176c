//! What holds for mutants, of generated programs and of others.

use std::collections::HashSet;

use birdstrike_generator::internal::{Recipe, check_parent, mutate};
use birdstrike_generator::program_for_seed;

use crate::programs::assert_valid;

/// Has a hashbang, a directive, and no line end after its last comment.
const HANDWRITTEN: &str = "#!/bin/js
'use strict';
const seen = { total: 0 }, LIMIT = 1234;
function report(count, scale) {
  let sum = 0.25
  for (let i = 0; i < count; i++) sum = sum * scale - 3
  seen.total = sum - 1;
  return-sum;
}
const show = (point) => `é ${point.x * 2}`;
for (let round = 0; round < LIMIT; round++) report(5678, 2);
print(show({ x: 1 })) // The end";

fn mutants<'a>(parent: &'a str, donor: &'a str) -> impl Iterator<Item = String> + 'a {
    (0..100).map(move |seed| mutate(parent, donor, seed, Recipe::default()))
}

#[test]
fn generations_of_mutants_stay_valid_and_keep_changing() {
    for line in 0..20 {
        let mut program = program_for_seed(line);
        for generation in 0..5 {
            let seed = 10 * line + generation;
            let mutant = mutate(&program, &program_for_seed(seed + 100), seed, Recipe::default());
            assert_valid(&mutant);
            assert_ne!(mutant, program);
            program = mutant;
        }
    }
}

#[test]
fn a_seed_names_one_mutant() {
    let first: Vec<_> = mutants(HANDWRITTEN, "").collect();
    assert_eq!(first, mutants(HANDWRITTEN, "").collect::<Vec<_>>());
    assert_eq!(first.iter().collect::<HashSet<_>>().len(), first.len());
}

#[test]
fn a_handwritten_program_is_called_hot_and_keeps_what_bounds_its_loops() {
    for mutant in mutants(HANDWRITTEN, &program_for_seed(1)) {
        assert_valid(&mutant);
        assert!(mutant.starts_with("#!/bin/js\n'use strict';"), "{mutant}");
        assert!(mutant.contains("$each(report, ") || mutant.contains("$each(show, "), "{mutant}");
        for kept in ["LIMIT = 1234", "(let i = 0; i < count; i++)", "report(5678, "] {
            assert!(mutant.contains(kept), "{kept}\n{mutant}");
        }
    }
}

#[test]
fn spliced_statements_use_the_variables_of_their_new_place() {
    let donor = "function g(theirs) { print((theirs * 424242) | 0); Math.abs(theirs - 424242); }";
    let spliced: Vec<_> = mutants(HANDWRITTEN, donor).filter(|it| it.contains("424242")).collect();
    assert!(spliced.len() >= 5);
    assert!(spliced.iter().all(|mutant| !mutant.contains("theirs")));
}

#[test]
fn any_script_that_parses_can_be_a_parent() {
    let nested = format!("x = {}1{};", "[".repeat(2000), "]".repeat(2000));
    let modern = "class A { static #n = 1; static { A.#n *= 2 } *g({ a }, ...b) { yield a + 1 } }
        async function f([x] = []) { for await (const y of x) with (y) l: z = /a/u ?? 1n - 2n }";
    for parent in ["", "// Nothing.", "'use strict'", modern, &nested] {
        for seed in 0..10 {
            assert_eq!(check_parent(&mutate(parent, modern, seed, Recipe::default())), Ok(()));
        }
    }
    assert!(check_parent("let let").unwrap_err().contains("syntax error"));
}

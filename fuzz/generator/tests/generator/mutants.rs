//! What holds for mutants, of generated programs and of others.

use std::collections::HashSet;

use birdstrike_generator::internal::{Mutator, Recipe, check_parent};
use birdstrike_generator::program_for_seed;

use crate::programs::assert_valid;
use crate::running::interpret;

/// Has a hashbang, a directive, and no line end after its last comment.
const HANDWRITTEN: &str = "#!/bin/js
'use strict';
const seen = { total: 0 }, LIMIT = 12;
function report(count, scale) {
  let sum = 0.25
  for (let i = 0; i < count; i++) sum = sum * scale - 3
  seen.total = sum - 1;
  return-sum;
}
const show = (point) => `é ${point.x * 2}`;
for (let round = 0; round < LIMIT; round++) report(56, 2);
print(show({ x: 1 })) // The end";

fn mutate(parent: &str, donor: &str, seed: u64) -> String {
    Mutator::new(seed, Recipe::default()).mutate(parent, donor, interpret)
}

fn mutants<'a>(parent: &'a str, donor: &'a str) -> impl Iterator<Item = String> + 'a {
    (0..100).map(move |seed| mutate(parent, donor, seed))
}

#[test]
fn generations_of_mutants_stay_valid_and_keep_changing() {
    // oxc refuses a few valid programs, and a campaign keeps those out of its corpus.
    let is_parent = |&line: &u64| check_parent(&program_for_seed(line)).is_ok();
    let lines = Vec::from_iter((0..20).filter(is_parent));
    assert!(lines.len() >= 18);
    for line in lines {
        let mut program = program_for_seed(line);
        for generation in 0..5 {
            let seed = 10 * line + generation;
            let mutant = mutate(&program, &program_for_seed(seed + 100), seed);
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
    assert!(first.iter().collect::<HashSet<_>>().len() >= 95);
}

#[test]
fn a_handwritten_program_is_called_hot_and_keeps_what_bounds_its_loops() {
    for mutant in mutants(HANDWRITTEN, &program_for_seed(1)) {
        assert_valid(&mutant);
        assert!(mutant.starts_with("#!/bin/js\n'use strict';"), "{mutant}");
        let calls = ["$each(report, ", "$each(show, ", "$call0()"];
        assert!(calls.iter().any(|call| mutant.contains(call)), "{mutant}");
        for kept in ["LIMIT = 12", "round < LIMIT; round++", "; i++)", "report(56, "] {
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
            assert_eq!(check_parent(&mutate(parent, modern, seed)), Ok(()));
        }
    }
    assert!(check_parent("let let").unwrap_err().contains("syntax error"));
}

/// Code that a careless wrapper would change.
const DELICATE: &str = "function f(o, g) {
  let a = o
  a.n++
  g(o?.missing?.b.c, typeof nothing, (a.n, 2))
  const named = () => a.n, K = { Date }
  eval('var late = 3'); g(late, named.name, new K.Date(a.n).getTime(), o.m(), arguments.length)
  for (const x of [1, 2, 3]) { if (x === a.n) continue; switch (x) { case 3: break } g(x) }
  with (new Proxy({}, { has(_, key) { g(key) } })) { a.n = a.n + 1 }
  return-a.n
}
function* steps(x) { x = (yield x + 1) * 2; return (() => x + 1)() }
print(f({ n: 1, m() { return this.n } }, (...all) => print(all)))
var each = steps(1); print(each.next().value, each.next(4).value)";

#[test]
fn an_equivalent_keeps_the_meaning() {
    let generated = (0..60).map(|seed| (program_for_seed(seed), 1));
    let mut changed = 0;
    for (parent, seeds) in generated.chain([(DELICATE.to_owned(), 200)]) {
        let expected = interpret(&parent);
        assert!(expected.len() > 5);
        // The text of a function is all that may differ.
        for seed in (0..seeds).filter(|_| !expected.iter().any(|line| line.contains("return "))) {
            let variant = Mutator::new(seed, Recipe::default()).equivalent(&parent, interpret);
            changed += usize::from(!variant.contains(&parent));
            let mut printed = interpret(&variant);
            printed.pop_if(|line| line == "\"start\"");
            assert!(printed == expected, "{variant}");
        }
    }
    assert!(changed > 230, "{changed}");
}

#[test]
fn mutants_break_what_the_run_saw_and_leave_dead_code_alone() {
    let parent = "function dead(x) { return x * 777; }
        function f(list, i) { print('index ' + i); return list[i]; }
        f(new Array(37).fill(0), 5);";
    let all = Vec::from_iter(mutants(parent, ""));
    assert!(all.iter().all(|mutant| mutant.contains("{ return x * 777; }")));
    // Only a run can tell where this array ends.
    assert!(all.iter().any(|mutant| mutant.contains("[1] = 36,")));
    // The new value gets there, and not before the warm-up is over.
    let is_late = |mutant: &&String| {
        let lines =
            Vec::from_iter(interpret(mutant).into_iter().filter(|it| it.starts_with("index")));
        lines.iter().position(|line| line == "index 6").is_some_and(|position| position >= 3)
    };
    assert!(all.iter().filter(|mutant| mutant.contains("[1] = 6,")).any(|it| is_late(&it)));
}

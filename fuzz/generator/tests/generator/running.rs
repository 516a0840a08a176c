//! What holds when programs run.

use std::cell::RefCell;
use std::rc::Rc;

use birdstrike_engine::{Engine, Error, Host, Options, Tier};
use birdstrike_generator::internal::{Recipe, module_by_recipe, near_miss};
use birdstrike_generator::program_for_seed;

#[derive(Clone, Default)]
pub struct Lines(pub Rc<RefCell<Vec<String>>>);

impl Host for Lines {
    fn print(&mut self, text: &str) {
        self.0.borrow_mut().push(text.trim_end().to_owned());
    }
}

fn interpreter(lines: Lines) -> Engine {
    let mut options = Options::default();
    (options.max_tier, options.max_steps) = (Tier::Interpreter, Some(300_000));
    Engine::new(options, lines)
}

/// What a script prints, however it ends.
pub fn interpret(script: &str) -> Vec<String> {
    let lines = Lines::default();
    let _ = interpreter(lines.clone()).run("test.js", script);
    lines.0.take()
}

/// What a script prints after the prelude.
pub fn printed(script: &str) -> Vec<String> {
    let (lines, prelude) = (Lines::default(), include_str!("../../src/prelude.js"));
    interpreter(lines.clone())
        .run("test.js", &format!("{prelude}$seen.length = 0;{script}"))
        .unwrap();
    lines.0.take()
}

#[test]
fn nearly_all_programs_run_to_their_end_and_touch_nothing_open() {
    let (mut unfinished, mut touching) = (Vec::new(), Vec::new());
    for seed in 0..400 {
        let mut engine = interpreter(Lines::default());
        unfinished.extend(
            engine
                .run("test.js", &program_for_seed(seed))
                .err()
                .map(|error| (seed, error.to_string())),
        );
        touching.extend(engine.touches().first().map(|touch| (seed, touch.kind)));
    }
    assert!(unfinished.len() <= 4, "{unfinished:?}");
    // Engines agree after most of these all the same.
    assert!(touching.len() <= 40, "{touching:?}");
}

#[test]
fn modules_run() {
    let run = |&seed: &u64| {
        interpreter(Lines::default())
            .run_module("test.mjs", &module_by_recipe(seed, Recipe::default()))
            .is_err()
    };
    let failed = Vec::from_iter((0..100).filter(run));
    assert!(failed.len() <= 2, "{failed:?}");
}

#[test]
fn near_misses_fall_on_both_sides() {
    let is_refused = |&seed: &u64| {
        let script = format!("throw 0;\n{}", near_miss(seed));
        matches!(interpreter(Lines::default()).run("test.js", &script), Err(Error::Syntax { .. }))
    };
    assert!((50..150).contains(&(0..200).filter(is_refused).count()));
}

#[test]
fn the_observer_tells_near_twins_apart() {
    let twins = [
        ("0", "-0"),
        ("1", "'1'"),
        ("1", "1n"),
        ("[undefined]", "[,]"),
        ("{ a: 1, b: 2 }", "{ b: 2, a: 1 }"),
        ("{}", "Object.create(null)"),
        ("{}", "Object.preventExtensions({})"),
        ("Object.seal({ a: 1 })", "Object.freeze({ a: 1 })"),
        ("{ __proto__: { a: 1 } }", "{ __proto__: { a: 2 } }"),
        ("[{}, {}]", "(o => [o, o])({})"),
        ("new Set([1, 2])", "new Set([2, 1])"),
        ("new TypeError()", "new RangeError()"),
        ("[1].values()", "[2].values()"),
        ("(function* () { yield 1; })()", "(function* () { yield 2; })()"),
        ("new Date(0)", "new Date(1)"),
        ("/a/g", "/a/i"),
    ];
    for (first, second) in twins {
        let lines =
            printed(&format!("$report([{first}]); $report([{first}]); $report([{second}]);"));
        assert!(lines[0] == lines[1] && lines[1] != lines[2], "{lines:?}");
    }
}

#[test]
fn a_sweep_tries_every_combination_once() {
    let mut lines = printed("$each((...all) => all, [0, 1, 2, 3], [0, 1], [0, 1, 2, 3, 4, 5]);");
    assert_eq!(lines.len(), 48);
    lines.sort();
    lines.dedup();
    assert_eq!(lines.len(), 48);
}

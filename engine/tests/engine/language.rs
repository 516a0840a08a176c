//! The language's syntax, tested by the scripts in `language/`, and its modules.

use std::cell::RefCell;
use std::num::NonZeroU32;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use birdstrike_engine::{BackEnd, Engine, Error, Host, Options, Tier, TouchKind};

use crate::support::{check, run};

/// `check` runs its case often enough for every tier, and awaits it if it is async.
const PRELUDE: &str = r#"
function check(expected, test) {
  const compare = actual => {
    if (JSON.stringify(actual) !== JSON.stringify(expected)) print(`${JSON.stringify(actual)} from ${test}`);
  };
  if (test.constructor === Function) for (let i = 0; i < 12; i++) compare(test());
  else (async () => {
    for (let i = 0; i < 12; i++) compare(await test());
    pending--;
  })(pending++).catch(error => print(`${error} from ${test}`));
}
function fails(action) { try { action(); } catch (error) { return error.name ?? error; } }
function logging(log, values) {
  let index = 0;
  return {
    [Symbol.iterator]() { return this; },
    next() { log.push("next"); return { done: index >= values.length, value: values[index++] }; },
    return() { log.push("return"); return {}; },
  };
}
var pending = 0;
"#;

#[derive(Clone, Default)]
struct Prints(Rc<RefCell<Vec<String>>>);

impl Host for Prints {
    fn print(&mut self, text: &str) {
        self.0.borrow_mut().push(text.to_owned());
    }
}

fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/language")
}

fn run_scripts(configure: impl Fn(&mut Options)) {
    let paths = folder().read_dir().unwrap().map(|entry| entry.unwrap().path());
    let scripts: Vec<_> = paths.filter(|path| path.is_file()).collect();
    assert!(!scripts.is_empty());
    for path in scripts {
        let (mut options, prints) = (Options::default(), Prints::default());
        (options.turbo_verify, options.test262) = (true, true);
        configure(&mut options);
        let mut engine = Engine::new(options, prints.clone());
        let source = std::fs::read_to_string(&path).unwrap();
        for source in [PRELUDE, &source, "if (pending) print('a case never ended')"] {
            engine.run(&path.to_string_lossy(), source).unwrap();
        }
        assert_eq!(prints.0.take(), [""; 0], "{}", path.display());
    }
}

#[test]
fn scripts_pass_in_the_interpreter_with_a_collection_at_every_step() {
    run_scripts(|options| {
        (options.max_tier, options.stress_gc) = (Tier::Interpreter, NonZeroU32::new(1))
    });
}

#[test]
fn scripts_pass_in_baseline_code() {
    run_scripts(|options| (options.max_tier, options.eager) = (Tier::Baseline, true));
}

#[test]
fn scripts_pass_in_the_middle_tier() {
    run_scripts(|options| (options.max_tier, options.eager) = (Tier::Middle, true));
    run_scripts(|options| (options.max_tier, options.always_compile) = (Tier::Middle, true));
}

#[test]
fn scripts_pass_with_the_middle_front_end_in_the_optimizing_tier() {
    run_scripts(|options| {
        (options.turbolev, options.eager, options.cranelift_optimizer) = (true, true, false)
    });
}

#[test]
fn scripts_pass_in_baseline_code_from_cranelift() {
    run_scripts(|options| {
        (options.max_tier, options.eager) = (Tier::Baseline, true);
        (options.back_end, options.cranelift_optimizer) = (Some(BackEnd::Cranelift), false);
    });
}

#[test]
fn scripts_pass_in_optimized_code() {
    run_scripts(|options| (options.eager, options.assert_types) = (true, true));
}

#[test]
fn scripts_pass_in_code_that_was_optimized_without_feedback() {
    run_scripts(|options| {
        (options.always_compile, options.back_end) = (true, Some(BackEnd::Direct))
    });
}

#[test]
fn every_function_can_be_compiled_before_its_first_call() {
    let source = "function f() { return frameTier(%GetOptimizationStatus(f)); } print(f());";
    for (max_tier, name) in
        [(Tier::Baseline, "baseline"), (Tier::Middle, "middle"), (Tier::Optimizing, "optimized")]
    {
        check(source, &[name], |options| {
            (options.always_compile, options.max_tier) = (true, max_tier)
        });
    }
}

#[test]
fn scripts_pass_with_forced_deopts() {
    run_scripts(|options| {
        (options.eager, options.deopt_every_n_times) = (true, NonZeroU32::new(3))
    });
}

#[test]
fn iterating_counts_the_same_steps_however_it_is_done() {
    let source = "
        const sum = (a, b) => a + b, viaRest = (...rest) => sum(...rest);
        function viaArguments() { return sum(...arguments); }
        function round(i) {
          const pair = [i, pair0.length], [, letter] = /(a)/.exec('a');
          return viaRest(i, 1) + viaArguments(i, 2) + sum(...pair) + [...pair0].length + letter;
        }
        const pair0 = [1, 2];
        for (let i = 0; i < 40; i++) round(i);
        Array.prototype[5] = 0;
        for (let i = 0; i < 40; i++) round(i);";
    let steps = |max_tier, stress_shapes| {
        let configure = |options: &mut Options| {
            (options.max_tier, options.stress_shapes) = (max_tier, stress_shapes);
            (options.eager, options.max_steps) = (true, Some(100_000));
        };
        run(source, configure).events.steps
    };
    let expected = steps(Tier::Interpreter, None);
    assert_eq!(steps(Tier::Middle, None), expected);
    assert_eq!(steps(Tier::Optimizing, None), expected);
    (1..8).for_each(|seed| assert_eq!(steps(Tier::Interpreter, Some(seed)), expected));
}

#[test]
fn a_generator_is_optimized_and_deoptimized_between_its_yields() {
    let source = "
        function* sums(step) { for (let sum = 0; ; ) yield sum += step(); }
        let step = 0;
        step++;
        const it = sums(() => step);
        for (let i = 0; i < 5000; i++) it.next();
        print(tier(sums));
        step = 0.5;
        print(it.next().value, it.next().value, tier(sums));";
    let run = check(source, &["optimized", "5000.5 5001 interpreted"], |_| {});
    assert_eq!(run.count_traces(&["bailout", "deoptimizing sums"]), 1);
}

#[test]
fn a_loop_closes_the_iterator_that_it_did_without() {
    let source = "
        const prototype = Object.getPrototypeOf([].values());
        function first(array, visit) { for (const value of array) { visit(); return value; } }
        for (let i = 0; i < 5000; i++) first([i, 1], Object);
        print(tier(first));
        first([7, 8], () => prototype.return = function () { print(this.next().value); return {}; });";
    check(source, &["optimized", "8"], |_| {});
}

#[test]
fn an_assignment_to_a_call_is_a_touch_even_if_it_never_runs() {
    let touches = run("print(1);\nif (!print) print() = 1;", |_| {}).touches;
    let touches = Vec::from_iter(touches.iter().map(|it| (it.kind, it.line, it.prints_before)));
    assert_eq!(touches, [(TouchKind::CallAssignment, 2, 0)]);
}

#[test]
fn repeated_evals_share_their_code() {
    let source = "function f(x) { eval('(function inner() { return x })()'); } for (let i = 0; i < 5000; i++) f(i);";
    assert!(
        run(source, |options| options.disabled = vec!["inlining".into()])
            .events
            .ran_optimized
            .contains(&"inner".to_owned())
    );
}

fn run_module(source: &str) -> (Result<(), Error>, Vec<String>) {
    let (mut options, prints) = (Options::default(), Prints::default());
    (options.allow_imports, options.eager) = (true, true);
    let name = folder().join("modules/main.js");
    let result = Engine::new(options, prints.clone()).run_module(&name.to_string_lossy(), source);
    (result, prints.0.take())
}

#[test]
fn modules_share_live_bindings_and_wait_for_each_other() {
    let source = r#"
        import { count, bump } from "./counter.js";
        import data from "./data.json" with { type: "json" };
        export function hoisted() { return "hoisted"; }
        for (let i = 0; i < data.times; i++) bump();
        import("./counter.js").then(it => print(count, it.count, Object.keys(it), Reflect.set(it, "count", 0)));"#;
    let expected = ["hoisted", "awaited", "20 20 bump,count false"];
    assert_eq!(run_module(source), (Ok(()), expected.map(String::from).into()));
}

#[test]
fn a_missing_export_stops_every_module_from_running() {
    let (result, prints) = run_module("import { none } from './counter.js'; export let hoisted");
    let error = result.unwrap_err().to_string();
    assert!(
        error.contains("SyntaxError: The module './counter.js' has no export 'none'"),
        "{error}"
    );
    assert!(prints.is_empty());
}

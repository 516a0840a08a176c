//! Functions that get their bytecode when they are first called.

use birdstrike_engine::Error;

use crate::support::{attempt, run};

/// Only a long script defers its functions.
fn long(source: &str) -> String {
    format!("{source}\n/* {} */", "padding ".repeat(500))
}

#[test]
fn early_errors_of_functions_that_never_run_stay_early() {
    for body in [
        "let a; let a;",
        "break;",
        "'use strict'; with (a);",
        "/(/;",
        "class A { m() { this.#b; } }",
    ] {
        let run = attempt(&long(&format!("print(1); function unused() {{ {body} }}")), |_| {});
        assert!(matches!(run.result, Err(Error::Syntax { .. })), "{body}: {:?}", run.result);
        assert_eq!(run.prints, [""; 0]);
    }
}

#[test]
fn a_deferred_function_does_what_any_other_does() {
    let source = r#"
        function outer(a, b = () => a) {
          let late = 1;
          const tag = (strings) => strings, site = () => tag`x`;
          class Counter { #count = late; static make = () => new this(); next() { return this.#count++; } }
          function* each() { yield eval("late + a"); yield arguments.length; }
          with ({ w: 5 }) var reach = () => w + late++;
          return [b(), site() === site(), Counter.make().next(), ...each(7, 8), reach(), reach()];
        }
        function unused(first, second) { return first; }
        print(outer(2), outer(3), unused.length, unused.name, String(unused).length);"#;
    for text in [source.to_owned(), long(source)] {
        for eager in [false, true] {
            let run = run(&text, |options| options.eager = eager);
            assert_eq!(run.prints, ["2,true,1,3,2,6,7 3,true,1,4,2,6,7 2 unused 48"]);
        }
    }
}

//! The trace options.

use birdstrike_engine::Options;

use crate::support::run;

const SOURCE: &str = "function area(shape) {
  return shape.width * 2;
}
area({ width: 1 });
%CompileBaseline(area);
%OptimizeFunctionOnNextCall(area);
area({ width: 2 });
area({ height: 1, width: 0.5 });";

/// What the options trace, which must be the same in another engine.
fn traces(configure: impl Fn(&mut Options)) -> String {
    let [first, second] = [(); 2].map(|()| run(SOURCE, &configure).traces.join("\n"));
    assert_eq!(first, second);
    first
}

#[test]
fn nothing_is_traced_unasked() {
    assert_eq!(traces(|_| {}), "");
}

#[test]
fn trace_opt() {
    insta::assert_snapshot!(traces(|options| options.trace_opt = true), @"
    [completed baseline code for area, reason: %CompileBaseline]
    [marking area for optimization, reason: %OptimizeFunctionOnNextCall]
    [completed optimizing area]
    ");
}

#[test]
fn trace_deopt() {
    insta::assert_snapshot!(traces(|options| options.trace_deopt = true), @"[bailout (kind: deopt-eager, reason: wrong shape): deoptimizing area at bytecode offset 0]");
}

#[test]
fn trace_deopt_verbose() {
    insta::assert_snapshot!(traces(|options| options.trace_deopt_verbose = true), @"
    [bailout (kind: deopt-eager, reason: wrong shape): deoptimizing area at bytecode offset 0]
      at test.js:2:16
      frame of area runs offset 0 at test.js:2:16
        r4 = <Object>
    ");
}

#[test]
fn trace_ic() {
    insta::assert_snapshot!(traces(|options| options.trace_ic = true), @"
    [LoadIC .width in area at line 2: uninitialized -> monomorphic, {width}]
    [LoadIC .width in area at line 2: monomorphic -> polymorphic, {height, width}]
    ");
}

#[test]
fn print_bytecode() {
    let listing = traces(|options| options.print_bytecode = true);
    assert!(listing.contains("function area(r4)") && listing.contains("r4.width"), "{listing}");
}

#[test]
fn print_opt_code_and_code_comments() {
    for has_comments in [false, true] {
        // Machine code holds addresses, so it differs from one engine to the next.
        let run = run(SOURCE, |options| {
            options.print_opt_code = true;
            options.code_comments = has_comments;
        });
        let code = run.traces.concat();
        assert!(code.starts_with("--- optimized code of area ") && code.contains("ret"), "{code}");
        assert_eq!(code.contains("\n;; "), has_comments, "{code}");
    }
}

#[test]
fn perf_basic_prof() {
    run(SOURCE, |options| options.perf_basic_prof = true);
    let path = format!("/tmp/perf-{}.map", std::process::id());
    let map = std::fs::read_to_string(&path).unwrap();
    std::fs::remove_file(path).unwrap();
    let names: Vec<_> = map.lines().filter_map(|line| line.splitn(3, ' ').nth(2)).collect();
    assert!(names.ends_with(&["baseline area", "optimized area"]), "{map}");
}

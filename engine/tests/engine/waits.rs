//! When compiled code arrives: in the background, and later where compiling costs more.

use crate::support::{check, run};

#[test]
fn code_from_the_background_is_linked_for_calls_and_for_loops() {
    let source = "function f(a) { return a + 1; }
        let calls = 0, sum = 0;
        function drive() { for (; tier(f) !== 'optimized'; calls++) sum = f(sum); }
        %NeverOptimizeFunction(drive);
        drive();
        function loop() { while (frameTier(%GetOptimizationStatus(loop)) !== 'optimized'); }
        loop();
        print(calls === sum);";
    assert_eq!(run(source, |options| options.background_compilation = true).prints, ["true"]);
}

#[test]
fn code_whose_assumption_breaks_on_its_way_is_discarded() {
    let source = include_str!("../../../corpus/witnesses/late-code-ignores-broken-assumption.js");
    let run = run(source, |options| (options.stress_tiering, options.trace_opt) = (Some(5), true));
    assert_eq!(run.prints, ["40"]);
    assert_eq!(run.count_traces(&["discarded optimizing f,"]), 1, "{:#?}", run.traces);
}

#[test]
fn large_functions_wait_longer() {
    let source = "let count = 0;
        function callsUntilOptimized(statements) {
          const f = new Function('a', `if (a) { ${'a++;'.repeat(statements)} } // ${count++}`);
          let calls = 0;
          for (; !(%GetOptimizationStatus(f) & 1 << 4); calls++) f(0);
          return calls;
        }
        %NeverOptimizeFunction(callsUntilOptimized);
        const [small, large] = [1, 400].map(callsUntilOptimized);
        print(small, large > 4 * small);";
    assert_eq!(run(source, |_| {}).prints, ["1501 true"]);
}

#[test]
fn a_function_that_is_never_compiled_is_still_inlined() {
    let source = "function helper(a) { return a + 1; }
        function caller(a) { return helper(a); }
        for (let i = 0; i < 9; i++) caller(helper(i));
        print(tier(helper), tier(caller));";
    let run = check(source, &["interpreted optimized"], |options| {
        (options.eager, options.never_compile) = (true, vec!["helper".to_owned()]);
    });
    assert!(run.events.rewrites.contains_key("inline-function"), "{:?}", run.events);
}

#[test]
fn engines_that_share_bytecode_share_nothing_else() {
    let source = "const site = (strings => strings)`a`;
        Object.getPrototypeOf(site).mark ??= 0;
        function f(a) { return a + 1; }
        print(site.mark, tier(f));
        Array.prototype.mark++;
        for (let i = 0; i < 9; i++) f(i);";
    let [first, second] = [(); 2].map(|()| {
        check(source, &["0 interpreted"], |it| (it.eager, it.shares_bytecode) = (true, true))
    });
    assert_eq!(first.traces, second.traces);
    check("print(2)", &["2"], |options| options.shares_bytecode = true);
}

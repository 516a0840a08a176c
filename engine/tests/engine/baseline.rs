//! The baseline tier: that it does what the interpreter does, and when it is used.

use std::num::NonZeroU32;

use birdstrike_engine::{Options, Tier};

use crate::support::{attempt, check, run};

const VALUES: &str = "[0, 1, -1, 2, 7, 31, 32, -2147483648, 2147483647, 65536, -0, 0.5, -1.5, \
    2147483648, NaN, Infinity, '', '3', true, false, null, undefined, [], print]";

fn up_to_baseline(options: &mut Options) {
    options.max_tier = Tier::Baseline;
}

/// Runs each body on all pairs of values, in code compiled after each of several histories.
fn agrees_with_the_interpreter(bodies: &[String]) {
    let source = format!(
        "const values = {VALUES};
        const show = value => Object.is(value, -0) ? '-0' : typeof value + ' ' + String(value);
        for (const body of {bodies:?}) {{
          for (const history of [[], [1], [0.5], [1, 0.5], ['s']]) {{
            const f = new Function('a', 'b', `try {{ ${{body}} }} catch (e) {{ return e.name }} // ${{history}}`);
            for (const value of history) f(value, value);
            %CompileBaseline(f);
            const results = [];
            for (const a of values) for (const b of values) results.push(show(f(a, b)));
            print(body, history, results);
          }}
        }}"
    );
    let expected = run(&source, |options| options.max_tier = Tier::Interpreter);
    let actual = run(&source, up_to_baseline);
    assert!(actual.events.baseline_compilations >= 5 * bodies.len() as u64);
    assert_eq!(actual.prints.len(), expected.prints.len());
    for (actual, expected) in actual.prints.iter().zip(&expected.prints) {
        assert_eq!(actual, expected);
    }
}

#[test]
fn operators_agree_with_the_interpreter() {
    let binary = "+ - * / % ** & | ^ << >> >>> == != === !== < <= > >=".split(' ');
    let forms = |op| {
        [
            format!("return a {op} b"),
            format!("return a {op} -1"),
            format!("if (a {op} b) return 1; return 2"),
        ]
    };
    let others = [
        "+a",
        "-a",
        "~a",
        "++a",
        "--a",
        "[a++, a]",
        "!a",
        "a ? 1 : 2",
        "a ?? b",
        "a === null",
        "a === undefined",
        "typeof a === 'boolean'",
        "typeof a === 'number'",
        "typeof a !== 'string'",
        "typeof a === 'function'",
        "typeof a === 'object'",
    ];
    let others = others.map(|expression| format!("return {expression}"));
    agrees_with_the_interpreter(&binary.flat_map(forms).chain(others).collect::<Vec<_>>());
}

#[test]
fn accesses_agree_with_the_interpreter() {
    let bodies = [
        "return [a, a, , a][b]",
        "return [a, a][b]",
        "return a[b]",
        "const c = [1, 2]; c[b] = a; return [c[0], c[1], c[b], c.length]",
        "const c = [1.5, , 2]; c[b] = a; return [c[0], c[1], c[2], c[b]]",
        "return a.length",
        "const o = b ? { x: a } : { y: 0, x: b }; o.x = o.x + 1; return o.x",
        "if (b === 7) delete globalThis.g; g = a; return g",
        "let c = a; return (() => { let d = b; return () => c += d })()()",
        "if (b) return c; let c = a; return c",
        "return (b ? String : a === print ? Number : a)(a)",
    ];
    agrees_with_the_interpreter(&bodies.map(String::from));
}

#[test]
fn baseline_code_records_the_feedback_that_the_interpreter_would() {
    let source = "function f(a, o, key, g) { return [a + 1, a < 2, o.x, o[key], g(a)]; }
        f(1, { x: 1 }, 'x', String);
        %CompileBaseline(f);
        for (const a of [2, 2147483647, 0.5]) for (const o of [[1], [0.5], { y: 1, x: 2 }]) f(a, o, 0, Number);
        %DebugPrint(f);";
    let feedback = |tier| {
        let printed = run(source, |options| options.max_tier = tier).prints.concat();
        printed
            .split_once("tier: ")
            .unwrap()
            .1
            .split_once('\n')
            .map(|(a, b)| [a, b].map(String::from))
            .unwrap()
    };
    let ([_, expected], [tier, actual]) = (feedback(Tier::Interpreter), feedback(Tier::Baseline));
    assert_eq!((tier.as_str(), actual), ("baseline", expected));
}

#[test]
fn a_hot_function_is_compiled_once_and_a_cold_one_never() {
    let source = "function hot() {} function cold() {}
        cold();
        Array.from({ length: 50000 }, hot);
        print(tier(hot), tier(cold));";
    let run = check(source, &["baseline interpreted"], up_to_baseline);
    assert_eq!((run.events.baseline_compilations, run.events.optimized_compilations), (1, 0));
}

#[test]
fn a_hot_loop_moves_into_baseline_code_on_its_frame() {
    let source = "function f() {
          let sum = 0;
          print(frameTier(%GetOptimizationStatus(f)));
          try { for (let i = 0; ; i++) { sum += i; if (i === 9999) null.x; } } catch { sum++; }
          print(frameTier(%GetOptimizationStatus(f)), sum);
        }
        f();";
    check(source, &["interpreted", "baseline 49995001"], up_to_baseline);
}

#[test]
fn a_loop_goes_from_baseline_code_into_optimized_code() {
    let source = "function f(count) {
          const tiers = [];
          for (let i = 0; i < count; i++) tiers[i] = frameTier(%GetOptimizationStatus(f));
          return tiers;
        }
        %CompileBaseline(f);
        const tiers = f(10000);
        print(tiers[0], tiers[9999]);";
    check(source, &["baseline optimized"], |_| {});
}

#[test]
fn a_loop_that_changes_tier_again_and_again_needs_no_more_stack() {
    let source =
        "function f() { let sum = 0; for (let i = 0; i < 100000; i++) sum += i & 1; return sum; }
        %CompileBaseline(f);
        print(f());";
    let run = check(source, &["50000"], |options| {
        options.eager = true;
        options.trace_deopt = false;
        options.max_stack = 128 << 10;
        options.deopt_every_n_times = NonZeroU32::new(3);
    });
    assert!(run.events.forced_deopts > 5_000, "{:?}", run.events);
}

#[test]
fn unlinked_code_falls_back_to_baseline_code() {
    let source = "function f(a) { return [a + 1, %GetOptimizationStatus(f)]; }
        %CompileBaseline(f);
        f(1);
        %OptimizeFunctionOnNextCall(f);
        for (const a of [1, 's', 1]) print(frameTier(f(a)[1]));";
    check(source, &["optimized", "interpreted", "baseline"], |_| {});
}

#[test]
fn only_a_long_wait_after_a_deopt_is_spent_in_baseline_code() {
    let source = "function f() {}
        for (let i = 0; i < 3; i++) {
          %OptimizeFunctionOnNextCall(f); f(); %DeoptimizeFunction(f); f();
          print(tier(f));
        }";
    check(source, &["interpreted", "interpreted", "baseline"], |_| {});
}

#[test]
fn a_function_that_both_speculating_tiers_refuse_gets_baseline_code() {
    let loops = "for (var once = 1; once; once = 0) ".repeat(51);
    let source =
        format!("function f() {{ {loops}; }} for (let i = 0; i < 400; i++) f(); print(tier(f));");
    let run = check(&source, &["baseline"], |_| {});
    assert_eq!(run.count_traces(&["giving up optimizing f", "nest too deeply"]), 2);
}

#[test]
fn errors_and_touches_in_baseline_code_name_their_lines() {
    let source = "function f(sine, o) {\n  sine(1);\n  return o.x;\n}
        %CompileBaseline(f); f(Math.sin, {}); f(Math.sin, null);";
    let run = attempt(source, up_to_baseline);
    assert_eq!(run.touches[0].line, 2);
    assert!(run.result.unwrap_err().to_string().starts_with("test.js:3:"));
}

#[test]
fn a_large_function_gets_baseline_code() {
    let body = "if (a < o.x) a += next(o[0]);".repeat(600);
    let source = format!(
        "const next = a => a + 1;
        function f(a, o) {{ {body} return a; }}
        %CompileBaseline(f);
        print(f(0, {{ x: 1000, 0: 1 }}), f(0.5, {{ x: Infinity, 0: 0 }}), tier(f));"
    );
    check(&source, &["1000 600.5 baseline"], up_to_baseline);
}

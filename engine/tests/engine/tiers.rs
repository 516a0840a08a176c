//! Speculation: entering optimized code, leaving it, and what is learned from that.

use std::num::NonZeroU32;

use birdstrike_engine::{Error, Limit, Options, TouchKind};

use crate::support::{TIERS, attempt, check, run};

fn without_inlining(options: &mut Options) {
    options.disabled = vec!["inlining".to_owned()];
}

#[test]
fn widening_twice_costs_two_deopts_and_ends_optimized() {
    let source = format!("{}print(tier(plus));", include_str!("../../../corpus/seeds/widening.js"));
    let expected = ["4999950000", "4999975000", "588890", "4999950000", "optimized"];
    let run = check(&source, &expected, without_inlining);
    assert_eq!(run.count_traces(&["deopt-eager", "deoptimizing plus "]), 2, "{:#?}", run.traces);
}

#[test]
fn a_changed_constant_global_takes_a_lazy_deopt() {
    let source = include_str!("../../../corpus/seeds/constant-global.js");
    let run = check(source, &["1200000", "20"], |_| {});
    assert!(run.count_traces(&["deopt-lazy", "deoptimizing weigh "]) > 0, "{:#?}", run.traces);
}

#[test]
fn a_failed_guess_deoptimizes_eagerly_and_unlinks() {
    let source = "function f(a) { return a + 1; }
        f(1); %OptimizeFunctionOnNextCall(f);
        print(f(2), tier(f));
        print(f(2147483647), tier(f));";
    let events = check(source, &["3 optimized", "2147483648 interpreted"], |_| {}).events;
    assert_eq!((events.eager_deopts, events.lazy_deopts), (1, 0));
    assert_eq!(events.ran_optimized, ["f"]);
}

#[test]
fn each_kind_of_dependency_breaks_under_a_running_frame() {
    let cases = [
        ("var scale = 1", "scale", "scale = 2"),
        (
            "function A() {} A.prototype.m = () => 1; const a = new A",
            "a.m()",
            "A.prototype.m = () => 2",
        ),
        (
            "const b = Object.create({ x: 1 }), a = Object.create(b)",
            "a.x",
            "Object.setPrototypeOf(b, { x: 2 })",
        ),
        ("", "Math.abs(-1)", "Math.abs = () => 2"),
        ("const a = [, 0]", "a[0] ?? 1", "Array.prototype[0] = 2"),
    ];
    for (set_up, read, change) in cases {
        let source = format!(
            "{set_up};
            function change(now) {{ if (now) {change}; }}
            %NeverOptimizeFunction(change);
            function f(now) {{ change(now); return {read}; }}
            f(false); f(false); %OptimizeFunctionOnNextCall(f);
            print(f(false), tier(f));
            print(f(true), tier(f));"
        );
        let events = check(&source, &["1 optimized", "2 interpreted"], |_| {}).events;
        assert_eq!((events.eager_deopts, events.lazy_deopts), (0, 1), "{change}");
    }
}

#[test]
fn no_guess_fails_twice() {
    let cases = [
        ("a * b", "2, 3", "0, -1"),
        ("a / b", "6, 3", "1, 3"),
        ("a % b", "7, 3", "-3, 3"),
        ("a >>> b", "1, 0", "-1, 0"),
        ("a[b]", "[1], 0", "[1], 5"),
        ("a[b]", "[1], 0", "[1], -1"),
        ("a[b] = 1", "[1], 0", "[1], 5000"),
        ("a.x", "{ x: 1 }", "'text'"),
        ("a(b)", "Math.abs, 1", "Math.abs, -2147483648"),
        ("a(b)", "Math.floor, 1.5", "Math.floor, '1'"),
        ("a.charCodeAt(b)", "'a', 0", "'a', 1"),
        ("a.pop()", "[1]", "[]"),
    ];
    for (expression, usual, surprise) in cases {
        let source = format!(
            "function f(a, b) {{ return {expression}; }}
            f({usual}); f({usual});
            for (let i = 0; i < 5; i++) {{ %OptimizeFunctionOnNextCall(f); f({usual}); f({surprise}); }}
            print(tier(f));"
        );
        let run = check(&source, &["optimized"], |_| {});
        assert!(run.events.eager_deopts <= 1, "{expression} on {surprise}: {:#?}", run.traces);
    }
}

#[test]
fn each_deopt_doubles_the_wait() {
    let source = "function f() {}
        function measure() {
          for (let round = 0; round < 4; round++) {
            let calls = 0;
            for (; tier(f) !== 'optimized'; calls++) f();
            print(calls);
            %DeoptimizeFunction(f);
          }
        }
        %NeverOptimizeFunction(measure); measure();";
    let waits: Vec<f64> = run(source, |_| {}).prints.iter().map(|it| it.parse().unwrap()).collect();
    let ratios: Vec<_> = waits.windows(2).map(|pair| (pair[1] / pair[0]).round()).collect();
    assert_eq!(ratios, [2.0; 3], "{waits:?}");
}

#[test]
fn max_opt_count_leaves_a_function_in_baseline_code() {
    let source = "function f() {}
        for (let i = 0; i < 4; i++) {
          %OptimizeFunctionOnNextCall(f); f(); print(tier(f)); %DeoptimizeFunction(f);
        }";
    let expected = ["optimized", "optimized", "baseline", "baseline"];
    let run = check(source, &expected, |options| options.max_opt_count = 2);
    assert_eq!(run.count_traces(&["giving up optimizing f,", "deoptimized too often"]), 1);
}

#[test]
fn new_closures_and_repeated_sources_share_their_optimized_code() {
    for make in ["a => a + round", "new Function('a', 'return a + 1')"] {
        let source = format!(
            "const make = round => {make};
            function main() {{
              for (let round = 0; round < 50; round++) {{
                const f = make(round);
                for (let i = 0; i < 2000; i++) f(i);
              }}
            }}
            %NeverOptimizeFunction(main); main();
            print(tier(make(0)));"
        );
        let run = check(&source, &["optimized"], |options| options.max_opt_count = 1);
        assert!(run.events.optimized_compilations <= 2, "{:#?}", run.traces);
    }
}

#[test]
fn forced_deopts_keep_the_code() {
    let source = "function f(a) { return a + 1; }
        f(1); %OptimizeFunctionOnNextCall(f);
        let sum = 0;
        for (let i = 0; i < 100; i++) sum += f(i);
        print(sum, tier(f));";
    let run = check(source, &["5050 optimized"], |options| {
        options.max_opt_count = 1;
        options.deopt_every_n_times = NonZeroU32::new(1);
    });
    assert_eq!((run.events.forced_deopts, run.events.optimized_compilations), (100, 1));
}

#[test]
fn a_loop_is_compiled_once_for_two_calls_and_its_function_for_the_third() {
    let source = "function f(count) {
          let status;
          for (let i = 0; i < count; i++) status = %GetOptimizationStatus(f);
          return status;
        }
        f(1);
        for (let i = 0; i < 3; i++) print(frameTier(f(20000)), tier(f));";
    let expected = ["optimized interpreted", "optimized interpreted", "optimized optimized"];
    let run = check(source, &expected, |_| {});
    assert_eq!(run.count_traces(&["completed optimizing f for the loop at line 3"]), 1);
    assert_eq!(run.events.optimized_compilations, 2);
}

#[test]
fn a_script_with_one_hot_loop_is_compiled_once() {
    let source = "let sum = 0; for (let i = 0; i < 50000; i++) sum += i & 1; print(sum);";
    assert_eq!(check(source, &["25000"], |_| {}).events.optimized_compilations, 1);
}

#[test]
fn unlinked_code_is_freed_with_the_constants_that_it_holds() {
    let source = "function f() { return table[0]; }
        for (let i = 0; i < 40; i++) {
          delete globalThis.table;
          globalThis.table = new Float64Array(1 << 17);
          f(); %OptimizeFunctionOnNextCall(f); f();
        }";
    let run = check(source, &[], |options| {
        options.max_opt_count = 100;
        options.max_memory = Some(16 << 20);
    });
    assert_eq!(run.count_traces(&["marking dependent code f "]), 39);
}

#[test]
fn all_tiers_count_the_same_steps() {
    let source = "const o = { get x() { return 1; } };
        function fib(n) { return n < 2 ? o.x : fib(n - 1) + fib(n - 2); }
        let sum = 0;
        for (let i = 0; i < 12; i++) {
          for (let j = 0; j < i; j++) {
            try { if (j === 7) throw j; sum += [j, j].map(fib)[0] + (i > 9 ? 0.5 : 0); } catch { continue; }
          }
        }
        print(sum);";
    let [expected, others @ ..] = TIERS.map(|tier| {
        run(source, |options| {
            options.max_tier = tier;
            options.eager = true;
            options.max_steps = Some(1_000_000);
        })
    });
    assert!(others[0].events.baseline_compilations > 0);
    assert!(others[1].events.optimized_compilations > 0);
    for run in others {
        assert_eq!((&run.prints, run.events.steps), (&expected.prints, expected.events.steps));
    }
}

#[test]
fn no_tier_can_catch_the_end_of_the_budget() {
    let source =
        "function spin(n) { try { while (n--); } catch { print('caught'); } finally { done++; } }
        var done = 0;
        try { for (;;) spin(10); } finally { print('finally'); }";
    for tier in TIERS {
        let run = attempt(source, |options| {
            options.max_tier = tier;
            options.max_steps = Some(100_000);
        });
        assert_eq!(run.result, Err(Error::Limit(Limit::Steps(100_000))), "{tier:?}");
        assert_eq!((run.prints.len(), run.events.steps), (0, 100_001), "{tier:?}");
    }
}

#[test]
fn every_tier_survives_a_stack_overflow() {
    let source = "function f(n) { return n === 0 ? 0 : f(n - 1) + 1; }
        for (let i = 0; i < 5; i++) f(3);
        print(tier(f));
        try { f(1e9); } catch (error) { print(error.name); }
        print(f(100));";
    for (tier, name) in TIERS.into_iter().zip(["interpreted", "baseline", "middle", "optimized"]) {
        let run = check(source, &[name, "RangeError", "100"], |options| {
            options.max_tier = tier;
            options.eager = true;
        });
        assert!(run.touches.iter().any(|touch| touch.kind == TouchKind::StackOverflow));
    }
}

#[test]
fn a_deopt_on_a_full_stack_skips_no_catch_and_no_finally() {
    // Wide frames fill the value stack long before the native one. Optimized code needs none.
    let wide = format!("if (never) print({});", ["0"; 2000].join(","));
    let source = format!(
        "var never, entered = 0, caught = 0, left = 0, offset = 1;
        function inner(a) {{ try {{ entered++; return a + offset; }} finally {{ left++; }} }}
        function outer(a) {{
          {wide}
          try {{ entered++; if (inner(a) > 1) throw 0; }} catch {{ caught++; }} finally {{ left++; }}
        }}
        function descend() {{ {wide} try {{ descend(); }} catch {{ outer(0.5); }} }}
        %NeverOptimizeFunction(descend);
        outer(0); outer(1);
        %OptimizeFunctionOnNextCall(outer);
        outer(1);
        entered = caught = left = 0;
        descend();
        print(entered, caught, left);"
    );
    for stress_gc in [None, NonZeroU32::new(1)] {
        let run = check(&source, &["2 1 2"], |options| options.stress_gc = stress_gc);
        assert_eq!(
            run.count_traces(&["deoptimizing outer", "in inlined inner"]),
            1,
            "{:#?}",
            run.traces
        );
    }
}

#[test]
fn a_loop_that_only_flattens_strings_lets_the_collector_run() {
    for read in ["s.charCodeAt(0)", "s === other", "s < other", "Object.is(s, other)"] {
        let source = format!(
            "const long = 'a'.repeat(1 << 20), other = long + 'bb';
            const ropes = count => Array.from({{ length: count }}, (_, i) => 10 + i + long);
            function consume(list) {{
              let sum = 0;
              for (let i = 0; i < list.length; i++) {{ const s = list[i]; list[i] = ''; sum += {read}; }}
              return sum;
            }}
            consume(ropes(2));
            %OptimizeFunctionOnNextCall(consume);
            consume(ropes(80));
            print(tier(consume));"
        );
        let run = check(&source, &["optimized"], |_| {});
        assert!(run.events.collections >= 3, "{read}: {}", run.events.collections);
    }
}

#[test]
fn baseline_code_never_calls_optimized_code_from_another_realm() {
    let source = "const other = $262.createRealm(), relay = other.evalScript('f => f()');
        const rest = (...values) => values;
        relay(rest); relay(rest);
        %CompileBaseline(relay);
        %OptimizeFunctionOnNextCall(rest);
        rest();
        print(tier(rest), relay(rest) instanceof Array);";
    check(source, &["optimized true"], |options| options.test262 = true);
}

//! How a function moves through all four tiers, and what the middle one does by itself.

use birdstrike_engine::{Options, Tier};

use crate::support::{check, run};

fn climbs(options: &mut Options) {
    options.skip_tiers = false;
}

#[test]
fn a_hot_function_passes_through_every_tier_in_order() {
    let source = "
        function f(x) { return x + 1; }
        const seen = [];
        %NeverOptimizeFunction(drive);
        function drive() {
          for (let i = 0; i < 110000; i++) {
            f(i);
            if (seen.at(-1) !== tier(f)) seen.push(tier(f));
          }
        }
        drive();
        print(seen);";
    check(source, &["interpreted,baseline,middle,optimized"], climbs);
    check(source, &["interpreted,baseline,middle"], |options| {
        (options.skip_tiers, options.max_tier) = (false, Tier::Middle)
    });
    check(source, &["interpreted,optimized"], |_| {});
}

#[test]
fn a_running_loop_passes_through_every_tier_in_order() {
    let source = "
        function f() {
          const seen = [];
          let sum = 0.5;
          for (let i = 0; i < 200000; i++) {
            sum += i;
            const now = frameTier(%GetOptimizationStatus(f));
            seen[i & 1023] = now;
            if (i % 100 === 0) order.add(now);
          }
          return sum;
        }
        const order = new Set();
        print(f(), [...order]);";
    let run = check(source, &["19999900000.5 interpreted,baseline,middle,optimized"], climbs);
    assert_eq!(run.count_traces(&["reason: hot loop): deoptimizing f"]), 1);
    assert_eq!(run.events.eager_deopts, 0);
}

#[test]
fn a_function_that_the_optimizer_refuses_runs_in_the_middle_tier() {
    let body = "x = (x + 1) | 0;".repeat(7000);
    let source = format!(
        "function f(x) {{ {body} return x; }}
         f(0); f(1); %OptimizeFunctionOnNextCall(f); print(f(2), tier(f));"
    );
    let run = check(&source, &["7002 middle"], |_| {});
    assert_eq!(run.count_traces(&["giving up optimizing f, reason: it is too large"]), 1);
}

#[test]
fn natives_ask_for_each_speculating_tier() {
    let source = "
        function f(x) { return x * 2; }
        f(1);
        %OptimizeMaglevOnNextCall(f); print(f(2), tier(f));
        %OptimizeFunctionOnNextCall(f); print(f(3), tier(f));
        %OptimizeMaglevOnNextCall(f); print(f(4), tier(f));";
    check(source, &["4 middle", "6 optimized", "8 optimized"], |_| {});
    check(source, &["4 middle", "6 middle", "8 middle"], |options| options.max_tier = Tier::Middle);
}

#[test]
fn middle_code_deoptimizes_eagerly_and_lazily() {
    let source = "
        var limit = 10;
        const twice = x => x + x;
        function f(x, then) { const y = twice(x) + 0.5; then(); return y + limit; }
        const idle = () => {}, change = () => { limit = 'ten'; };
        %NeverOptimizeFunction(idle); %NeverOptimizeFunction(change);
        f(1, idle); f(1, () => {});
        %OptimizeMaglevOnNextCall(f); print(f(2, idle), tier(f));
        print(f(2 ** 30, idle), tier(f));
        f(1, Math.abs); f(1, Math.sin); f(1, Math.cos);
        %OptimizeMaglevOnNextCall(f); print(f(3, change), tier(f));";
    let expected = ["14.5 middle", "2147483658.5 interpreted", "6.5ten interpreted"];
    let run = check(source, &expected, |_| {});
    assert_eq!(run.count_traces(&["deopt-eager, reason: overflow", "in inlined twice"]), 1);
    assert_eq!(run.events.lazy_deopts, 1);
}

#[test]
fn turbolev_runs_the_forward_pass_and_the_late_phases() {
    let source = "
        function f(x) { return { inner: { x } }; }
        f(1); %OptimizeFunctionOnNextCall(f); print(f(2).inner.x, tier(f));";
    let run = run(source, |options| options.turbolev = true);
    assert_eq!(run.prints, ["2 optimized"]);
    assert!(run.events.rewrites.contains_key("fold-allocation"));
    assert!(!run.events.rewrites.contains_key("fold-constant"));
}

#[test]
fn a_loop_stays_in_the_middle_tier_if_it_cannot_move_up() {
    let source = "
        function f(n) { let s = 0; for (let i = 0; i < n; i++) { s ^= i; if (i % 500 === 1) g(i); } return s; }
        function g(i) { if (i === 20001) STOP; }
        %NeverOptimizeFunction(g);
        for (let i = 0; i < 1000; i++) f(3);
        print(tier(f), f(150001));";
    for (stop, use_osr) in [("%NeverOptimizeFunction(f)", true), ("0", false)] {
        let run = check(&source.replace("STOP", stop), &["middle 150000"], |options| {
            (options.skip_tiers, options.use_osr) = (false, use_osr)
        });
        assert_eq!(run.count_traces(&["reason: hot loop): deoptimizing f"]), 0);
    }
}

#[test]
fn a_function_with_too_many_phi_inputs_is_refused() {
    let names = Vec::from_iter((0..1000).map(|index| format!("v{index}")));
    let jumps = String::from_iter((0..2500).map(|i| format!("v{} = 1; if (a) break x;", i % 1000)));
    let source = format!(
        "function f(a) {{ var {all}; x: {{ {jumps} }} return [{all}].length; }}
         f(0); %OptimizeMaglevOnNextCall(f); print(f(1), tier(f) !== 'middle');",
        all = names.join(", "),
    );
    let run = check(&source, &["1000 true"], |_| {});
    assert_eq!(run.count_traces(&["in the middle tier, reason: it has too many live"]), 1);
}

//! The natives of `--allow-natives-syntax`.

use birdstrike_engine::{Error, Tier, TouchKind};

use crate::support::{attempt, check, run};

#[test]
fn the_status_has_the_bits_of_v8() {
    let source = "function f() {}
        const show = f => print(%GetOptimizationStatus(f).toString(2));
        %PrepareFunctionForOptimization(f); show(f);
        %CompileBaseline(f); show(f);
        %OptimizeFunctionOnNextCall(f); show(f);
        f(); show(f);
        %DeoptimizeFunction(f); show(f);
        show(show); show(print); show(1);";
    let bits = [0x81, 0x8001, 0x8101, 0x51, 0x8001, 0x10881, 1, 0].map(|bits| format!("{bits:b}"));
    check(source, &bits.each_ref().map(String::as_str), |_| {});
}

#[test]
fn natives_respect_the_highest_tier() {
    let source = "function f() { for (let i = 0; i < 3; i++) %OptimizeOsr(); }
        %CompileBaseline(f); %OptimizeFunctionOnNextCall(f); f(); print(tier(f));";
    for (tier, name) in [(Tier::Interpreter, "interpreted"), (Tier::Baseline, "baseline")] {
        let run = check(source, &[name], |options| options.max_tier = tier);
        assert_eq!(run.events.optimized_compilations, 0);
    }
}

#[test]
fn optimize_osr_replaces_the_loop_at_its_next_back_edge() {
    let source = "function f() {
          for (let i = 0; i < 4; i++) {
            print(frameTier(%GetOptimizationStatus(f)));
            if (i === 1) %OptimizeOsr();
          }
        }
        f();";
    check(source, &["interpreted", "interpreted", "optimized", "optimized"], |_| {});
}

#[test]
fn a_function_that_is_never_to_be_optimized_is_not_inlined_either() {
    let source = "function f() { return %GetOptimizationStatus(f); }
        function g() { return f(); }
        %NeverOptimizeFunction(f); %OptimizeFunctionOnNextCall(f);
        for (let i = 0; i < 4000; i++) g();
        print(frameTier(g()), tier(f), tier(g));";
    check(source, &["baseline baseline optimized"], |_| {});
}

#[test]
fn the_running_function_can_be_deoptimized() {
    for native in ["%DeoptimizeNow()", "%DeoptimizeFunction(f)"] {
        let source = format!(
            "function f() {{
              const before = %GetOptimizationStatus(f);
              {native};
              return [before, %GetOptimizationStatus(f)];
            }}
            f(); %OptimizeFunctionOnNextCall(f);
            print(f().map(frameTier), tier(f));"
        );
        check(&source, &["optimized,interpreted interpreted"], |_| {});
    }
}

#[test]
fn have_same_map_compares_shapes_and_element_kinds() {
    let source = "print(%HaveSameMap({ x: 1, y: 2 }, { x: 3, y: 4 }), %HaveSameMap([1], [2, 3]));
        print(%HaveSameMap({ x: 1, y: 2 }, { y: 2, x: 1 }), %HaveSameMap([1], [0.5]), %HaveSameMap());";
    check(source, &["true true", "false false false"], |_| {});
}

#[test]
fn debug_print_shows_feedback_and_objects() {
    let source = "function f(o, key, g) { return g(o.x + o[key]) < limit ? [o.never] : 0; }
        var limit = 0;
        f({ x: 1, 0: 2 }, 0, Math.abs);
        f({ y: 0, x: 0.5, 0: 2 }, 0, Math.abs);
        %DebugPrint(f);
        %DebugPrint({ a: 'text', get b() { throw 1; }, 0: -0 });
        %DebugPrint([1.5, , 2]);
        print(%DebugPrint(7));";
    insta::assert_snapshot!(run(source, |_| {}).prints.join("\n"), @r#"
    DebugPrint: <function f>
     - tier: interpreter
     - calls in the lower tiers: 2
     - deopts: 0
     - feedback:
         0  r8 = r4.x: polymorphic {x} {y, x}
         1  r9 = r4[r5]: Plain
         2  r7 = r8 + r9: Number
         3  r7 = call r6(r7): monomorphic <function abs>, count 2
         4  r8 = global limit: constant 0
         5  jump 9 unless r7 < r8: Number
         6  r8 = r4.never: uninitialized
         7  r7 = [r8]: PackedInt32
    DebugPrint: <Object>
     - shape: {a, b}
     - elements: Plain
     - properties:
        0: -0
        a: "text"
        b: <accessor>
    DebugPrint: <Array>
     - shape: Array{}
     - elements: HoleyDouble
     - properties:
        0: 1.5
        2: 2
        length: 3
    DebugPrint: 7
    7
    "#);
}

#[test]
fn only_natives_that_reveal_the_engine_are_a_touch() {
    let touches = |native: &str| {
        let run = run(&format!("function f() {{}} %{native}(f, f); f();"), |_| {});
        run.touches.iter().any(|touch| touch.kind == TouchKind::TierNative)
    };
    let revealing: Vec<_> = NATIVES.into_iter().filter(|native| touches(native)).collect();
    assert_eq!(revealing, ["GetOptimizationStatus", "HaveSameMap", "DebugPrint"]);
}

#[test]
fn wrong_arguments_are_harmless() {
    let arguments = ["", "1", "null, null", "'f'", "{}", "print", "tier.bind()", "globalThis"];
    let calls = NATIVES.map(|native| arguments.map(|list| format!("%{native}({list});")).concat());
    let run = run(&format!("{} print('done');", calls.concat()), |_| {});
    assert_eq!(run.prints.last().unwrap(), "done");
    assert_eq!((run.events.baseline_compilations, run.events.optimized_compilations), (0, 0));
}

#[test]
fn natives_need_their_flag() {
    let run = attempt("%DeoptimizeNow()", |options| options.allow_natives_syntax = false);
    assert!(matches!(run.result, Err(Error::Syntax { .. })), "{:?}", run.result);
}

const NATIVES: [&str; 10] = [
    "PrepareFunctionForOptimization",
    "OptimizeFunctionOnNextCall",
    "CompileBaseline",
    "OptimizeOsr",
    "NeverOptimizeFunction",
    "DeoptimizeNow",
    "DeoptimizeFunction",
    "GetOptimizationStatus",
    "HaveSameMap",
    "DebugPrint",
];

#[test]
fn records_that_are_frozen_or_reparented_alike_have_one_shape() {
    let source = "const parent = {};
        for (const change of [Object.freeze, Object.seal, it => Object.setPrototypeOf(it, parent)]) {
          const [a, b] = [change({ x: 1 }), change({ x: 2 })];
          print(%HaveSameMap(a, b), %HaveSameMap(a, { x: 1 }));
        }";
    check(source, &["true false"; 3], |_| {});
}

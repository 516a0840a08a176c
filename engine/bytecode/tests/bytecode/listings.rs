//! The code for single functions.

use birdstrike_bytecode::Offset;

use crate::function;

/// Compares with the instructions, parted by semicolons.
#[track_caller]
fn check(text: &str, expected: &str) {
    let code = function(text);
    let lines = (0..code.instructions.len() as u32).map(|index| code.describe(Offset(index)));
    assert_eq!(lines.collect::<Vec<_>>().join("; "), expected, "\n{code}");
}

#[test]
fn variables_are_operands_and_destinations() {
    check(
        "(n => { let s = 0; for (let i = 0; i < n; i++) s += i * -2; return s })",
        "r5 = 0; r6 = 0; jump 7 unless r6 < r4; r7 = r6 * -2; r5 = r5 + r7; r6 = ++ r6; loop 2; return r5",
    );
}

#[test]
fn operands_are_copied_before_an_assignment() {
    check("a => a + (a = 1)", "r5 = r4; r4 = 1; r5 = r5 + r4; return r5");
    check("(a, i) => a[i] = ++i", "r6 = r5; r5 = ++ r5; r4[r6] = r5; return r5");
    check("a => a = a++", "r5 = numeric r4; r4 = ++ r5; r4 = r5; return r4");
}

#[test]
fn a_variable_is_written_last() {
    check(
        "(a, b) => a = b || a()",
        "r6 = r5; jump 3 if r6 is truthy; r6 = call r4(); r4 = r6; return r4",
    );
}

#[test]
fn comparisons_become_predicates() {
    check("a => typeof a !== 'object'", "r5 = r4 is not object; return r5");
    check("a => null == a", "r5 = r4 is nullish; return r5");
    check("a => a === undefined", "r5 = r4 is undefined; return r5");
    check("(a, undefined) => a === undefined", "r6 = r4 === r5; return r6");
}

#[test]
fn literals_keep_their_exact_values() {
    check(
        r"() => [-0, '\ud800\ufffd']",
        "r4 = -0.0; r5 = \"\\u{d800}\u{fffd}\"; r4 = [r4, r5]; return r4",
    );
    check("o => o['x']['0']", "r5 = r4.x; r6 = \"0\"; r5 = r5[r6]; return r5");
}

#[test]
fn a_later_case_checks_for_the_hole() {
    check(
        "a => { switch (a) { case 0: let x = 1; a = x; default: return x } }",
        "r5 = hole; jump 3 if r4 === 0; jump 5; r5 = 1; r4 = r5; throw if r5 is hole (x); return r5",
    );
}

#[test]
fn only_closures_that_may_run_early_check_for_the_hole() {
    let code = function("() => { const a = () => x, x = 1, b = () => x; function c() { x } }");
    let checks =
        code.functions.iter().map(|it| (it.name.as_str(), it.to_string().contains("hole")));
    assert_eq!(checks.collect::<Vec<_>>(), [("c", true), ("a", true), ("b", false)]);
}

#[test]
fn continue_renews_the_context() {
    check(
        "a => { for (let i = a; ; ) { if (a) continue; a = () => i } }",
        "r5 = context of 1 in context; slot 0 of r5 = r4; jump 4 if r4 is truthy; \
         r4 = closure #0 \"a\" in r5; r5 = context of 1 like r5; loop 2",
    );
}

#[test]
fn finally_resumes_each_way_in() {
    check(
        "a => { try { if (a()) return a } finally { a = 0 } throw a }",
        "r7 = call r4(); jump 5 if r7 is not truthy; r6 = r4; r5 = 1; jump 9; \
         r6 = undefined; r5 = 0; jump 9; r5 = 2; r4 = 0; \
         jump 14 if r5 is not truthy; jump 13 unless r5 === 1; return r6; throw r6; throw r4",
    );
}

#[test]
fn arguments_are_mapped_only_if_the_function_can_tell() {
    for (body, is_mapped) in [
        ("return arguments[a] + arguments.length", false),
        ("'use strict'; a = 1; return arguments", false),
        ("a = 1; return arguments[0]", true),
        ("arguments[0]++", true),
        ("(arguments[0])()", true),
        ("delete arguments[0]", true),
        ("return () => arguments", true),
    ] {
        let listing = function(&format!("function f(a) {{ {body} }}")).to_string();
        assert_eq!(listing.contains("MapArguments"), is_mapped, "{body}");
    }
}

#[test]
fn calls_know_their_callee() {
    let code = function("(a, i) => { return a.b[i + 1] (i) }");
    assert_eq!(code.callee_text(Offset(code.instructions.len() as u32 - 2)), "a.b[i + 1]");
}

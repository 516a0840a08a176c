//! `agree` means that the program ran and was compared.

use crate::harness::Sandbox;
use crate::profiles::with_profile;

#[test]
fn a_file_with_no_statement_is_inconclusive() {
    for text in ["", "\u{feff}\n", "// Nothing.\n'use strict';;"] {
        Sandbox::with("a.js", text).run("check a.js").exits(3).prints("empty");
    }
}

#[test]
fn a_prelude_that_does_not_finish_is_bad_input() {
    let sandbox = with_profile(&[], "");
    sandbox.write("a.js", "print(1);");
    for prelude in ["throw new Error('oops')", "missing()", "quit()", "let = = 1"] {
        sandbox.write("harness.js", prelude);
        for subject in ["birdstrike", "own.toml"] {
            sandbox
                .run(&format!("check --subject {subject} --prelude harness.js a.js"))
                .exits(2)
                .prints("prelude");
        }
    }
}

#[test]
fn a_program_that_stops_at_a_missing_name_is_inconclusive() {
    for (program, name) in [
        ("function f(x) { return x; } assertEq(f(1), 2);", "assertEq"),
        ("(async () => { await 1; assertEq(1, 2); })();", "assertEq"),
        ("try { d8.test.go(); } catch (e) { throw new Error('failed: ' + e); }", "d8"),
        ("print(1); Math.nonesuch(2);", "Math.nonesuch"),
        ("atob('');", "atob"),
    ] {
        let sandbox = Sandbox::with("a.js", program);
        for plan in ["quick", "standard"] {
            let output = sandbox.run(&format!("check --plan {plan} a.js")).exits(3);
            output.prints("inconclusive").prints(name).prints("--prelude");
        }
    }
}

#[test]
fn a_module_whose_import_cannot_be_loaded_is_invalid() {
    let sandbox = Sandbox::with("a.mjs", "import { b } from './b.js'; print(b);");
    sandbox.run("check a.mjs").exits(2).prints("no such file");
    for broken in ["export let = 1;", "export let other;"] {
        sandbox.write("b.js", broken);
        sandbox.run("check a.mjs").exits(2).prints("cannot be loaded");
    }
    sandbox.write("b.js", "export let b = JSON.parse('{');");
    sandbox.run("check a.mjs").exits(0).prints("Uncaught SyntaxError");
}

#[test]
fn an_assertion_that_fails_in_a_promise_shows_in_a_shell_that_reports_no_rejection() {
    let sandbox = with_profile(&["wrong.js"], "");
    sandbox.write("wrong.js", "Math.abs = (x) => x;");
    sandbox.write("a.js", "(async () => { if (Math.abs(-1) < 0) throw 1; })();");
    sandbox.run("check --subject own.toml a.js").exits(1).prints("nonconformance");
}

#[test]
fn a_program_that_throws_on_purpose_agrees() {
    for program in [
        "throw new ReferenceError('x is not defined');",
        "{ let x; } x;",
        "'use strict'; x = 1;",
        "var o = {}; o.f();",
        "[3, 1, 2].sort((a, b) => { return a - b; }); null.x;",
        "a: for (var i = 0; i < 2; i++) if (i) do print(i?.x?.(), [].at(0)); while (0); else continue a; throw 1",
    ] {
        Sandbox::with("a.js", program)
            .run("check a.js")
            .exits(0)
            .prints("agree")
            .prints("Uncaught");
    }
}

#[test]
fn runs_that_fail_different_assertions_differ() {
    let harness = "function check(holds) { if (!holds) throw new Error('failed'); }\n";
    // Boa takes this quotient for +0.
    let quotient = "var zero = 0, negative = -5, right = Object.is(zero / negative, -0);\n";
    for assertions in [
        "check(right);\ncheck(false);",
        "check(right), check(false);",
        "Math.cos(2); check(right); check(false);",
        "right ? null.a : null.b;",
        "if (!right) quit(1);\nquit(1);",
        "(async () => { check(right); check(false); })()",
    ] {
        let sandbox = Sandbox::with("a.js", format!("{harness}{quotient}{assertions}"));
        sandbox.run("check a.js").exits(0).prints("oracle-fault");
        sandbox.run("reduce --subject boa a.js -o small.js").exits(0);
        sandbox.run("check small.js").exits(1).prints("nonconformance");
    }
    let program = "function f(x) { return x - x; }\nf(1.5);\n\
                   if (f(Infinity) === 0) throw new Error('failed');\nthrow new Error('failed');";
    let sandbox = Sandbox::with("a.js", program);
    sandbox.run("check a.js").exits(0).prints("agree");
    sandbox.run("check --fault self-difference-is-zero a.js").exits(1).prints("miscompile");
}

#[test]
fn what_is_thrown_is_compared() {
    for thrown in ["throw f(Infinity)", "throw { a: f(Infinity) }", "Promise.reject([f(Infinity)])"]
    {
        let sandbox =
            Sandbox::with("a.js", format!("function f(x) {{ return x - x; }} f(0.5); {thrown};"));
        sandbox.run("check a.js").exits(0);
        sandbox.run("check --fault self-difference-is-zero a.js").exits(1).prints("miscompile");
    }
    for thrown in ["throw right", "Promise.reject(new Error('it is ' + right))"] {
        let program = format!(
            "var zero = 0, negative = -5, right = Object.is(zero / negative, -0); {thrown};"
        );
        Sandbox::with("a.js", program).run("check --subject boa a.js").exits(1).prints("false");
    }
}

#[test]
fn a_function_that_is_called_twice_runs_optimized() {
    let program =
        "function f(x) { return x - x; } print(f(0.5), f(Infinity)); (() => 1)(); quit(0);";
    let sandbox = Sandbox::with("a.js", program);
    sandbox.write("harness.js", "function warm(x) { return x; } warm(1); warm(2); warm(3);");
    let checked = sandbox.run("check --json --prelude harness.js a.js").exits(0).json();
    assert_eq!(checked["optimized_functions"], 1);
    assert_eq!(checked["functions_optimized_without_feedback"], 1);

    let fault = "--fault self-difference-is-zero";
    sandbox.run(&format!("check --plan quick {fault} a.js")).exits(1).prints("miscompile");
    sandbox.run(&format!("reduce {fault} a.js -o small.js")).exits(0);
    sandbox.run("check small.js").exits(1);
    sandbox.run(&format!("blame {fault} a.js")).exits(0).prints("rule:");
}

#[test]
fn a_function_that_is_called_once_runs_optimized() {
    let fault = "--fault self-difference-is-zero";
    for program in [
        "function f(x) { return x - x; }\nprint(f(Infinity))",
        "class A { m(x) { return x - x; } }\nconst r = new A().m(Infinity)\nprint(r) // The end",
        "function f(x) { return [x - x]; } function main() { print(f(Infinity)); } main();",
        "function f(x) { return [x - x]; } for (const [a] of [f(Infinity)]) print(a);",
        "var big = Infinity;\n(function (x) { print(x - x); })(big);",
    ] {
        let sandbox = Sandbox::with("a.js", program);
        let checked = sandbox.run("check --json a.js").exits(0).json();
        assert_ne!(checked["optimized_functions"], 0);
        assert_eq!(checked["functions_optimized_without_feedback"], 0);

        sandbox.run(&format!("check --plan quick {fault} a.js")).exits(1).prints("miscompile");
        sandbox.run(&format!("reduce {fault} a.js -o small.js")).exits(0);
        sandbox.run("check small.js").exits(1);
        sandbox.run(&format!("blame {fault} a.js")).exits(0).prints("rule:");
    }
}

#[test]
fn a_call_that_cannot_be_repeated_is_no_finding() {
    for again in ["throw new Error('twice')", "for (;;);", "quit(3)", "f()"] {
        let program =
            format!("var n = 0; function f() {{ if (n++) {again}; return n; }} print(f());");
        let checked = Sandbox::with("a.js", program).run("check --max-steps 100000 --json a.js");
        assert_eq!(checked.exits(0).json()["verdict"], "agree");
    }
}

/// A shell that does `sabotage` once it has served this many programs.
#[cfg(unix)]
fn with_shell_that(sabotage: &str) -> Sandbox {
    let sandbox = Sandbox::with("own.toml", "command = ['./shell']");
    let inner = format!("#!/bin/sh\nexec '{}' run \"$@\"\n", env!("CARGO_BIN_EXE_birdstrike"));
    let count = "echo >>calls; [ $(wc -l <calls) = 9 ]";
    sandbox.write("inner", inner);
    sandbox.write("shell", format!("#!/bin/sh\n{count} && {sabotage}\nexec ./inner \"$@\"\n"));
    sandbox.shell("chmod +x shell inner").exits(0);
    sandbox
}

#[cfg(unix)]
#[test]
fn a_set_up_that_breaks_in_mid_campaign_is_an_error() {
    for (sabotage, cause) in [
        ("rm shell", "cannot run"),
        ("rm inner", "does not work"),
        ("echo \"reference = ['--warp']\" >>own.toml", "has changed"),
    ] {
        let sandbox = with_shell_that(sabotage);
        let fuzz = "fuzz --subject own.toml --seed 1 --programs 30 --jobs 1";
        sandbox.run(fuzz).exits(2).complains(cause);
        assert_eq!(sandbox.shell("ls birdstrike-out/findings").stdout, "");
    }
}

#[cfg(unix)]
#[test]
fn too_little_address_space_is_an_error() {
    let sandbox = with_profile(&[], "");
    sandbox.write("a.js", "print(new Array(1e6).fill(1).length);");
    for command in ["check a.js", "fuzz --programs 2"] {
        sandbox
            .shell(&format!("ulimit -v 600000; birdstrike {command}"))
            .exits(2)
            .complains("ulimit -v");
    }
    sandbox.shell("ulimit -v 2200000; birdstrike check a.js").exits(0).prints("agree");
}

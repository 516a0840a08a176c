//! Reproducers from bug reports run as they are posted.

use crate::harness::Sandbox;
use crate::profiles::with_profile;

/// Boa takes this for +0.
const QUOTIENT: &str = "var zero = 0, negative = -5, quotient = zero / negative;\n";

/// Checks the output in each embedded engine, and that all kinds of subject agree with it.
#[track_caller]
fn prints_everywhere(program: &str, output: &str) {
    let sandbox = with_profile(&[], "");
    sandbox.write("a.js", program);
    for engine in ["birdstrike", "boa", "quickjs"] {
        assert_eq!(sandbox.run(&format!("run --engine {engine} a.js")).stdout, output, "{engine}");
    }
    let subjects =
        ["birdstrike", "own.toml"].into_iter().chain(sandbox.has("node").then_some("node"));
    for subject in subjects {
        sandbox.run(&format!("check --subject {subject} a.js")).exits(0).prints("a.js: agree");
    }
}

#[test]
fn logged_objects_are_compared_by_structure() {
    prints_everywhere(
        "var o = { a: -0, get b() { print('getter'); }, list: [1n, , 'x'], map: new Map([[1, {}]]) };
         o.self = o; console.log('o', o); console.warn(new RangeError('r'), class A {}, new (class B {}));
         console.assert(false, [0]); console.count(); console.time(); print(print.length);",
        "o { a: -0, b: [accessor], list: [ 1n, <1 empty>, \"x\" ], map: Map(1 => {}), self: [circular] }\n\
         RangeError(r) Function(A) B {}\nAssertion failed: [ 0 ]\ndefault: 1\n1\n",
    );
    let sandbox = Sandbox::with("a.js", format!("{QUOTIENT}console.log({{ a: [quotient] }});"));
    sandbox.run("check --subject boa a.js").exits(1).prints("-{ a: [ -0 ] }");
}

#[test]
fn timers_run_in_order_and_after_the_jobs() {
    prints_everywhere(
        "setTimeout(print, 3600000, 'late'); clearTimeout(setTimeout(print, 1, 'never'));
         var n = 0, id = setInterval(() => { print('tick'); if (++n == 2) clearInterval(id); }, 5);
         setTimeout(() => Promise.resolve('job of a timer').then(print));
         queueMicrotask(() => print('job')); noInline(print); gc(); print('script');",
        "script\njob\njob of a timer\ntick\ntick\nlate\n",
    );
    let many = "var last = 0; for (let i = 0; i < 3000; i++) setTimeout((t) => { if (t < last) throw 1; last = t; }, i * 7 % 100, i * 7 % 100);";
    assert_eq!(
        Sandbox::with("a.js", many).run("check --json --plan quick a.js").exits(0).json()["reason"],
        ""
    );
    let waits =
        "var start = performance.now(); while (performance.now() - start < 50); print(start);";
    Sandbox::with("a.js", waits).run("check a.js").exits(0).prints("agree");
    let module = "await new Promise((done) => setTimeout(done, 10)); print(1);";
    assert_eq!(
        Sandbox::with("a.mjs", module).run("check --json a.mjs").exits(0).json()["reason"],
        ""
    );
}

#[test]
fn quit_ends_the_run_and_a_program_may_declare_the_hosts_names() {
    prints_everywhere(
        "for (;;) try { print(1); quit(3); } catch (e) {} finally { print(2); }",
        "1\n",
    );
    prints_everywhere(
        "function gc() { print('own'); } var console = { log: print }; let noInline = 2;
         gc(); console.log([noInline]);",
        "own\n2\n",
    );
    prints_everywhere("const print = console.log; print([1]);", "[ 1 ]\n");
    prints_everywhere("function print(x) { console.log(x); } print([1]);", "[ 1 ]\n");
    prints_everywhere(
        "(async () => { await 1; print(1); quit(); })(); setTimeout(print, 0, 2);",
        "1\n",
    );
}

#[test]
fn unhandled_rejections_are_observed() {
    let handled = "var p = Promise.reject(1); Promise.resolve().then(() => p.catch(() => {}));";
    assert_eq!(
        Sandbox::with("a.js", handled).run("check --json a.js").exits(0).json()["reason"],
        ""
    );
    let sandbox = Sandbox::with("a.js", "Promise.reject(new RangeError('lost'));");
    sandbox.run("check a.js").exits(0).prints("Unhandled rejection: RangeError: lost");
    sandbox.run("run a.js").exits(0).complains("Unhandled rejection: RangeError: lost");
    sandbox
        .write("a.js", format!("{QUOTIENT}(async () => {{ if (1 / quotient > 0) throw 1; }})();"));
    sandbox.run("check --subject boa a.js").exits(1).prints("+[unhandled rejection: number]");
}

#[test]
fn natives_mean_the_same_in_every_engine() {
    let sandbox = Sandbox::with(
        "harness.js",
        "var status = new Function('f', 'return %GetOptimizationStatus(f)');
         function assertTrue(holds) { if (!holds) throw new Error('failed'); }
         function assertOptimized(f) { assertTrue(status(f) & 16); }
         function run(code) { return eval(code); }",
    );
    for program in [
        "function f() { %OptimizeOsr(); } %OptimizeFunctionOnNextCall(f); f(); assertOptimized(f); print(f);",
        "assertTrue(eval('%_IsSmi(1)') && (0, eval)('%' + 'IsArray([])') && run('%IsArray([])'));",
        "(function () { function Modulo() { return 4; } assertTrue(eval('%IsSmi(1) && 7 %Modulo(2)') === 3); })();",
        "var b = new ArrayBuffer(8); %ArrayBufferDetach(b); assertTrue(b.byteLength === 0);",
        "var ran; Promise.resolve().then(() => ran = 1); %PerformMicrotaskCheckpoint(); assertTrue(ran);",
        "var a = [1]; assertTrue(!%HasHoleyElements(a)); %NotYetInvented(a); assertTrue('%Done(1)'.length === 8);",
    ] {
        sandbox.write("a.js", program);
        let checked = sandbox.run("check --json --prelude harness.js a.js").exits(0).json();
        assert_eq!(
            (&checked["verdict"], &checked["reason"]),
            (&"agree".into(), &"".into()),
            "{program}"
        );
    }
    sandbox.write("a.js", "let: for (;;) break let; %DeoptimizeNow();");
    sandbox.run("check a.js").exits(0);
    for (program, native) in [
        ("print(%NotYetInvented(1));", "%NotYetInvented"),
        ("if (%HasSmiElements([])) print(1);", "%HasSmiElements"),
        ("print(eval('%NotYetInvented()'));", "%NotYetInvented"),
        ("var o = {}; %AddProperty(o, 'a'); assertTrue('a' in o);", "%AddProperty"),
        ("var indirect = eval; indirect('%IsSmi(1)');", "a native in a string"),
        ("assertTrue(status(print) & 64);", "%GetOptimizationStatus"),
    ] {
        sandbox.write("a.js", program);
        sandbox
            .run("check --prelude harness.js a.js")
            .exits(3)
            .prints("inconclusive")
            .prints(native);
    }
}

#[test]
fn a_syntax_error_names_the_flag_that_would_cure_it() {
    let sandbox = Sandbox::with("natives.js", "%OptimizeOsr();");
    for command in ["run", "dump"] {
        sandbox.run(&format!("{command} natives.js")).exits(2).complains("--allow-natives-syntax");
    }
    for module in ["export let a;", "import.meta;", "for await (var a of []);"] {
        sandbox.write("a.js", module);
        sandbox.run("check a.js").exits(2).prints("--module");
        for command in ["run", "reduce", "blame"] {
            sandbox.run(&format!("{command} a.js")).exits(2).complains("--module");
        }
    }
}

#[test]
fn a_touch_excuses_only_what_depends_on_it() {
    let sandbox = Sandbox::with("harness.js", "Math.cos(2);");
    sandbox.write("a.js", format!("{QUOTIENT}print(1 / quotient);"));
    sandbox.run("check --prelude harness.js a.js").exits(0).prints("oracle-fault");
    sandbox.run("reduce --subject boa --prelude harness.js a.js -o small.js").exits(0);
    sandbox.run("check small.js").exits(1).prints("nonconformance");
    for touch in [
        "var sorted = [3, 1, 2].sort((a, b) => a - b), { stack } = new Error();",
        "new Function('Math.cos(2)')();",
        "var c = Math.cos(2); if (!(c < 0)) throw 1;",
        "try { null.x; } catch (e) { print(e.message); }",
        "try { null.x; } catch (e) { console.log(e); }\nnew Error().stack;",
    ] {
        sandbox.write("a.js", format!("{touch}\n{QUOTIENT}print(1 / quotient);"));
        sandbox.run("check --subject boa a.js").exits(1).prints("nonconformance");
    }
    sandbox
        .write("a.js", "try { null.x; } catch (e) { var text = e.message; } print(text.length);");
    sandbox.run("check a.js").exits(3).prints("unspecified");
}

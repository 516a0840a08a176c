//! Jurors err, one at a time and together, and none of that is a finding.

use std::time::{Duration, Instant};

use crate::harness::Sandbox;
use crate::profiles::with_profile;

const BOA_IS_WRONG: &str = "var zero = 0, negative = -5; print(Object.is(zero / negative, -0));\n";
const QUICKJS_IS_WRONG: &str = "var fixed = Object.preventExtensions([]);\n\
                                Reflect.defineProperty(fixed, 1, {}); print(fixed.length === 0);\n";

#[track_caller]
fn verdict(program: &str) -> String {
    let checked = Sandbox::with("a.js", program).run("check --json a.js").json();
    checked["verdict"].as_str().unwrap().to_owned()
}

#[test]
fn independent_faults_of_both_jurors_come_apart() {
    assert_eq!(verdict(&format!("{BOA_IS_WRONG}{QUICKJS_IS_WRONG}")), "oracle-fault");
    assert_eq!(verdict(&format!("{QUICKJS_IS_WRONG}{BOA_IS_WRONG}")), "oracle-fault");
    // Both print one wrong value, and both throw one class, each for a reason of its own.
    let both = format!("{BOA_IS_WRONG}{QUICKJS_IS_WRONG}").replace("print", "note");
    let as_one = format!("var all = true; function note(x) {{ all &&= x; }}\n{both}print(all);");
    assert_eq!(verdict(&as_one), "oracle-fault");
    assert_eq!(
        verdict(&format!("function note(x) {{ if (!x) throw new Error(); }}\n{both}")),
        "oracle-fault"
    );
}

#[test]
fn a_juror_that_lacks_a_builtin_is_no_witness_to_it() {
    for program in [
        "print([...Iterator.zip([[1], [2]])]);",
        "try { Iterator.zipKeyed({}); print('made'); } catch (e) { print(e.name); }",
        // Only QuickJS has this, and it errs.
        "print((function* () {})()[Symbol.dispose]());",
        "try { (function* () {})()[Symbol.dispose]() ?? print(1); } catch {} print(2);",
    ] {
        Sandbox::with("a.js", program).run("check a.js").exits(3).prints("boa has no `");
    }
}

#[test]
fn faults_that_both_jurors_share_are_known() {
    for program in [
        "'use strict'; x = globalThis.x = 1;",
        "'use strict'; function set() { globalThis.y = 1; return 2; }
         try { y = set(); print('set'); } catch (e) { print(e.name); }",
        "function f() { try { c = 1; } catch (e) { return e instanceof ReferenceError; } const c = 0; } print(1, f());",
        "try { eval('c = 1; const c = 1;'); } catch (e) { print(e.name); }",
        "var all = []; eval('{ try { a = 2; } catch (e) { all.push(e); } const a = 3; } function* a() {} \
         try { (function (b = typeof a, a = 5) { all.push(a, b); })(7); } catch (e) { all.push(e); } \
         try { all.push(a, a.name, a.length); } catch (e) { all.push(e); } all.push([a].length, 0);');
         print(all[0].name);",
        "var o = Object.freeze({ a: 1 }); try { class A { [o.a = 2]() {} } } catch (e) { print(e.name); }",
        "var [huge, small] = [-(2n ** 65n), -1.5]; print(huge < small, 2 ** -24);",
    ] {
        assert_eq!(verdict(program), "oracle-fault", "{program}");
    }
}

#[test]
fn a_known_fault_is_found_in_code_that_is_put_together_for_a_prelude_to_check() {
    let unused =
        String::from_iter((0..50).map(|it| format!("function f{it}() {{ print({it}); }}")));
    let check = "function expect(run, kind) {
        try { run(); } catch (e) { if (!(e instanceof kind)) throw new RangeError('other class'); }
    }";
    let program = "
        function inFunction(body) { return `(function aNameThatMakesTheTextLong() { ${body} })()`; }
        for (var keyword of ['let ', 'const '])
          for (var use of ['early;', 'early = 1;'])
            expect(() => eval(inFunction(`${use} ${keyword} early = 0;`)), ReferenceError);";
    let sandbox = Sandbox::with("a.js", program);
    sandbox.write("harness.js", format!("{unused}{check}"));
    let checked = sandbox.run("check --prelude harness.js a.js");
    checked.exits(0).prints("oracle-fault").prints("in its dead zone");
}

#[test]
fn a_loop_that_is_left_early_counts_as_a_call_of_return() {
    let program = "async function* g() { try { yield* [0]; } finally { print('left'); } }
        (async () => { for await (var x of g()) break; })();
        (async () => { for (var i = 0; i < 12; i++) print(await i); })();";
    Sandbox::with("a.js", program).run("check a.js").exits(3).prints("`yield*` awaits");
}

#[test]
fn a_known_fault_that_leads_the_jurors_past_a_loop_is_no_hang() {
    let program = "'use strict'; try { x = globalThis.x = 1; } catch { for (;;); }";
    assert_eq!(verdict(program), "inconclusive");
    assert_eq!(verdict("try { Iterator.zip([]); for (;;); } catch {}"), "inconclusive");
}

#[test]
fn a_write_to_a_const_that_we_let_through_is_no_known_fault() {
    // Only our engine has the builtin, so it alone skips the assignment.
    let program = "const x = 0; try { Iterator['zi' + 'p'] || (x = 1); print(1); } catch (e) { print(e.name); }";
    assert_ne!(verdict(program), "oracle-fault");
}

#[test]
fn the_jurors_faults_hide_none_of_ours() {
    // This fault lies in the interpreter's caches, so only the jury shows it under the quick plan.
    let witness = include_str!("../../../corpus/witnesses/cached-absence-is-permanent.js");
    let ours = birdstrike_oracle::Header::detach(witness);
    let known = "(function () { try { c = 1; } catch (e) { print(e.name); } const c = 0; })();\n";
    for before in [format!("{BOA_IS_WRONG}{QUICKJS_IS_WRONG}"), known.to_owned(), String::new()] {
        let sandbox = Sandbox::with("a.js", format!("{before}{ours}"));
        let check = "check --plan quick a.js";
        sandbox.run(check).exits(0);
        sandbox.run(&format!("{check} --fault cached-absence-is-permanent")).exits(1);
    }
}

#[test]
fn a_jurors_own_limit_is_no_vote() {
    let many = "(function () { return arguments.length; }).apply(null, Array(70000))";
    assert_eq!(verdict(&format!("print({many});")), "agree");
    assert_eq!(verdict(&format!("print({many});\n{BOA_IS_WRONG}")), "oracle-fault");
    let caught = format!("try {{ print({many}); }} catch (e) {{ print(e.name); }}\n{BOA_IS_WRONG}");
    assert_eq!(verdict(&caught), "oracle-fault");
}

#[test]
fn both_jurors_run_a_module_that_imports() {
    let sandbox = Sandbox::with("a.mjs", "import './b.js'; print((await import('./b.js')).b);");
    sandbox.write("b.js", format!("{QUICKJS_IS_WRONG}export let b = 2;"));
    sandbox.run("check a.mjs").exits(0).prints("quickjs differs from interpreter and boa");
}

#[test]
fn an_outside_juror_has_a_vote() {
    let sandbox = with_profile(&[], "");
    sandbox.write("a.js", "'use strict'; x = globalThis.x = 1;");
    sandbox.run("check --juror own.toml a.js").exits(0).prints("differs from interpreter and own");
    sandbox.run("check --juror own.toml --subject own.toml a.js").exits(2).complains("its own");
    sandbox.run("fuzz --juror own.toml --seed 1 --programs 4").exits(0);

    // A juror that shares boa's fault only makes a tie.
    let command = [env!("CARGO_BIN_EXE_birdstrike"), "run", "--engine", "boa"];
    sandbox.write("boa.toml", format!("command = {command:?}"));
    sandbox.write("a.js", BOA_IS_WRONG);
    sandbox.run("check --juror boa.toml a.js").exits(3).prints("quickjs does not");

    // With one that shares a fault of QuickJS we are outvoted, and the finding needs that juror.
    let command = [env!("CARGO_BIN_EXE_birdstrike"), "run", "--engine", "quickjs"];
    sandbox.write("quickjs.toml", format!("command = {command:?}"));
    sandbox.write("a.js", QUICKJS_IS_WRONG);
    sandbox
        .run("reduce --juror quickjs.toml a.js -o small.js")
        .exits(0)
        .prints("verdict: disputed");
    sandbox.run("check small.js").exits(2).complains("--juror");
    sandbox.run("check --juror quickjs.toml --juror own.toml small.js").exits(0);
}

#[test]
fn node_is_outvoted_where_it_shares_a_known_fault() {
    let sandbox = Sandbox::with("a.js", "'use strict'; y = globalThis.y = 2;");
    if sandbox.has("node") {
        sandbox.run("check --juror node a.js").exits(0).prints("oracle-fault");
    }
}

#[test]
fn boa_does_not_wait_for_a_timer() {
    let program = "var a = new Int32Array(new SharedArrayBuffer(8)); Atomics.waitAsync(a, 1, 0);
                   Atomics.waitAsync(a, 0, 0, 60000).value.then(print);";
    let began = Instant::now();
    Sandbox::with("a.js", program).run("run --engine boa a.js").exits(0).prints("timed-out");
    assert!(began.elapsed() < Duration::from_secs(30));
}

#[test]
fn a_known_fault_hides_no_strict_store_of_ours() {
    let store = "const o = Object.freeze({ resize: 1 }); o.resize = 2; print(o.resize);";
    let known = "var a = []; for (var i = 0; i < 4; i++) {
        a[0] = a[2] = a[4] = 0; a.length = i & 1; a[11] = 0; print(a);
    }";
    for before in ["", known] {
        let sandbox = Sandbox::with("a.js", format!("'use strict'; {before} {store}"));
        sandbox.run("check --plan quick a.js").exits(0);
        let faulty = sandbox.run("check --plan quick --fault store-cache-ignores-read-only a.js");
        faulty.exits(1).prints("nonconformance");
    }
}

#[test]
fn a_doubt_about_boa_is_no_finding_where_boa_errs_too() {
    let view = "new DataView(new ArrayBuffer(1, { maxByteLength: 1 }), 1)";
    let store = format!("var v = {view}; v.buffer.resize(0); try {{ v.setBigUint64(0, 1n); }}");
    let program = |shown| format!("{BOA_IS_WRONG}{store} catch (e) {{ print({shown}); }}");
    assert_eq!(verdict(&program("e.name")), "oracle-fault");
    assert_ne!(verdict(&program("e instanceof TypeError")), "disputed");
}

/// Boa throws nothing here, and QuickJS leaves the loop too early. Neither fault goes without the other.
#[test]
fn a_juror_that_ignores_using_convicts_nobody() {
    let sandbox = Sandbox::with(
        "a.js",
        "(async () => { for await (const x of [0]) { using y = 0; } })().catch(() => print('left'));
        (async () => { for (let i = 0; i < 3; i++) print(await i); })();",
    );
    sandbox.run("check a.js").exits(3).prints("boa has no `using`");
}

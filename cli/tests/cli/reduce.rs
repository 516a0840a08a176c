use crate::harness::{Output, Sandbox};

const REDUCE_ME: &str = include_str!("../../../corpus/oracle-faults/reduce-me.js");
const BOA_IS_WRONG: &str = include_str!("../../../corpus/oracle-faults/zero-over-negative.js");
const BOA_PANICS: &str = include_str!("../../../corpus/oracle-faults/int-min-remainder.js");
const MISCOMPILED: &str =
    include_str!("../../../corpus/regressions/typer-multiply-omits-minus-zero.js");

fn with_test(sandbox: &Sandbox, flags: &str, test: &str) -> Output {
    sandbox.command(&format!("reduce a.js {flags} --test")).arg(test).output().unwrap().into()
}

#[test]
fn the_result_is_tiny_replays_and_does_not_depend_on_jobs() {
    let sandbox = Sandbox::with("a.js", REDUCE_ME);
    let result = sandbox.run("reduce --json --subject boa a.js -j 3 -o small.js").exits(0).json();
    assert!(result["characters"].as_u64().unwrap() <= 100, "{result}");
    sandbox.run("check small.js").exits(1).prints("nonconformance");
    let alone = sandbox.run("reduce --subject boa a.js -j 1").exits(0);
    assert_eq!(alone.stdout, sandbox.read("small.js"));
    assert_eq!(sandbox.read("a.js"), REDUCE_ME);
}

#[test]
fn a_crash_does_not_drift_to_a_wrong_result() {
    let sandbox = Sandbox::with("a.js", format!("{BOA_IS_WRONG}{BOA_PANICS}"));
    let result = sandbox.run("reduce --subject boa a.js").exits(0).prints("verdict: crash");
    assert!(!result.prints("%").stdout.contains(" / "));
}

#[test]
fn an_oracle_fault_is_reduced_too() {
    let sandbox = Sandbox::with("a.js", BOA_IS_WRONG);
    let result = sandbox.run("reduce a.js").exits(0).prints("verdict: oracle-fault");
    assert!(!result.stdout.contains("function"));
    sandbox.write("b.js", format!("// birdstrike-finding: 1\n// verdict: hang\n\n{BOA_IS_WRONG}"));
    sandbox.run("reduce b.js").exits(2).complains("its hang is gone");
}

#[test]
fn needless_options_go() {
    let stressed = MISCOMPILED.replace("--eager", "--eager --stress-gc 3 --turbo-verify");
    let sandbox = Sandbox::with("a.js", stressed);
    sandbox.run("reduce a.js -o small.js").exits(0).prints("// options: --eager\n");
    sandbox.run("check small.js").exits(1).prints("miscompile");
}

#[test]
fn a_difference_in_a_global_gets_printed() {
    let silent = MISCOMPILED.replace("print(product(0, 1))", "var result = product(0, 1)");
    let sandbox = Sandbox::with("a.js", silent);
    sandbox.run("check a.js").exits(1).prints("global `result`");
    sandbox.run("reduce a.js -o small.js").exits(0).prints("print(");
    sandbox.run("check small.js").exits(1).prints("at print 1");
}

#[test]
fn touches_are_removed_if_a_failure_lies_behind_them() {
    let touch = "try { null.a } catch (e) { print(e.message) }\n";
    let other = "try { undefined.b } catch (e) { print(e.message, 2) }\n";
    let sandbox = Sandbox::with("a.js", format!("{touch}{other}{BOA_IS_WRONG}"));
    sandbox.run("reduce --subject boa a.js").exits(0).prints("verdict: nonconformance");
    sandbox.write("b.js", touch);
    sandbox.run("reduce b.js").exits(2).complains("unspecified");
}

#[test]
fn input_that_cannot_be_reduced_is_explained() {
    let sandbox = Sandbox::with("a.js", "print(1)");
    sandbox.write("bad.js", "let = = 2");
    sandbox.run("reduce a.js").exits(2).complains("--subject").complains("--test");
    sandbox.run("reduce bad.js").exits(2).complains("SyntaxError");
    sandbox.run("reduce missing.js").exits(2).complains("cannot read");
    sandbox.run("reduce a.js -o ./a.js").exits(2).complains("never changed");
    sandbox.run("reduce a.js -o no/such.js").exits(2).complains("cannot write");
    with_test(&sandbox, "", "false").exits(2).complains("does not accept the input");
    with_test(&sandbox, "--timeout 50ms", "sleep 9;:").exits(2).complains("--timeout");
    let once = format!("mkdir '{}';  test $? = 0 -a -f", sandbox.path("once").display());
    with_test(&sandbox, "", &once).exits(2).complains("only sometimes");
}

#[test]
fn a_test_finds_the_candidate_by_name_and_as_its_last_argument() {
    let sandbox = Sandbox::with("a.js", "var junk = [1, 2];\nprint(junk, 'needle');");
    sandbox.write("test.sh", "cmp a.js \"$1\" && grep -q needle a.js");
    let result = with_test(&sandbox, "", "sh test.sh").exits(0).prints("needle");
    assert!(!result.stdout.contains("junk"));
}

#[test]
fn the_guard_keeps_new_errors_out() {
    let sandbox = Sandbox::with("a.js", "var o = { needle() {} };\no.needle();");
    with_test(&sandbox, "-o guarded.js", "grep -q '\\.needle()'").exits(0);
    with_test(&sandbox, "-o free.js --no-guard", "grep -q '\\.needle()'").exits(0);
    sandbox.run("run guarded.js").exits(0);
    sandbox.run("run free.js").exits(1);
}

#[test]
fn a_cargo_fuzz_artifact_stands_for_its_program() {
    let sandbox = Sandbox::with("crash-0a1b", [0xff, 0xfe, 7, 0]);
    sandbox.run("check crash-0a1b").exits(0).prints("crash-0a1b: ");
    sandbox.run("blame crash-0a1b").exits(2).complains("nothing to blame");
}

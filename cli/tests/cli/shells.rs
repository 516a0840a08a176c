//! Shells with no profile, and what is made of their findings. Our own shell plays most of them.

use std::process::Command;

use serde_json::Value;

use crate::harness::Sandbox;
use crate::profiles::{FAILING, FAULT};

/// Adds an executable that starts our shell with these arguments first.
fn add_shell(sandbox: &Sandbox, name: &str, arguments: &str) {
    let ours = env!("CARGO_BIN_EXE_birdstrike");
    sandbox.write(name, format!("#!/bin/sh\nexec '{ours}' run {arguments} \"$@\"\n"));
    sandbox.shell(&format!("chmod +x {name}")).exits(0);
}

/// Adds one that takes no flags, and runs `change` before its file.
fn add_stranger(sandbox: &Sandbox, name: &str, change: &str) {
    let (ours, file) = (env!("CARGO_BIN_EXE_birdstrike"), sandbox.path(&format!("{name}.js")));
    sandbox.write(&format!("{name}.js"), change);
    let line = format!("[ -f \"$1\" ] && exec '{ours}' run '{}' \"$1\"", file.display());
    sandbox.write(name, format!("#!/bin/sh\n{line}\n"));
    sandbox.shell(&format!("chmod +x {name}")).exits(0);
}

fn output_of(sandbox: &Sandbox, words: &Value) -> String {
    let words = Vec::from_iter(words.as_array().unwrap().iter().map(|it| it.as_str().unwrap()));
    let output = Command::new(words[0]).args(&words[1..]).current_dir(sandbox.path("")).output();
    String::from_utf8(output.unwrap().stdout).unwrap()
}

#[test]
fn our_own_executable_is_recognized_and_its_tiers_are_reached() {
    let (sandbox, ours) = (Sandbox::new(), env!("CARGO_BIN_EXE_birdstrike"));
    sandbox.run(&format!("profile {ours}")).exits(0).prints("\"run\"").prints("lacks = []");
    let fuzz = format!("fuzz --subject {ours} --seed 1 --programs 4 --no-reduce --json");
    let tiers = &sandbox.run(&fuzz).exits(0).json()["tiers"];
    assert!(tiers["baseline"].as_f64() > Some(0.0) && tiers["optimizing"].as_f64() > Some(0.0));
}

#[test]
fn a_campaign_that_reaches_no_tier_does_not_pass() {
    let keys =
        "optimized = [['--max-tier=interpreter']]\ntiers = [{ name = 'fast', test = 'false' }]";
    let sandbox = crate::profiles::with_profile(&[], keys);
    let fuzz = sandbox.run("fuzz --subject own.toml --seed 1 --programs 3 --no-reduce");
    fuzz.exits(3).complains("JIT tiers").prints("fast");
}

#[test]
fn a_stranger_is_probed_for_its_features_and_a_broken_one_is_explained() {
    let sandbox = Sandbox::new();
    add_stranger(&sandbox, "old", "print = console.log = undefined;");
    sandbox.run("profile old").exits(2).complains("`print` or `console.log`");
    add_stranger(
        &sandbox,
        "old",
        "delete this.Reflect; delete this.escape; delete [].__proto__.reduceRight",
    );
    let profile = sandbox.run("profile old").exits(0);
    profile.prints("lacks = [\"es2015\", \"escape\", \"Array.prototype.reduceRight\"]");
    sandbox.write("a.js", "print('é %41 \\n', 1);");
    sandbox.run("check --subject old a.js").exits(0).prints("agree");
}

#[test]
fn the_class_of_an_uncaught_error_counts_without_realms() {
    let sandbox = Sandbox::with("a.js", "print(1); (1).toFixed(200);");
    add_stranger(&sandbox, "right", "");
    add_stranger(&sandbox, "wrong", "Number.prototype.toFixed = () => { throw new TypeError; };");
    sandbox.run("check --subject right a.js").exits(0).prints("agree");
    sandbox.run("check --subject wrong a.js").exits(1).prints("TypeError");
}

#[test]
fn a_finding_comes_with_a_file_that_fails_in_the_plain_shell() {
    let sandbox = Sandbox::new();
    add_shell(&sandbox, "faulty", "--fault multiply-skips-minus-zero-check");
    let fuzz = sandbox.run("fuzz --subject faulty --seed 1 --programs 500 --stop-on-first --json");
    let finding = &fuzz.exits(1).json()["findings"][0];
    let standalone = &finding["standalone"];
    let [actual, expected] = ["actual", "expected"].map(|it| output_of(&sandbox, &standalone[it]));
    assert_ne!(actual, expected, "{finding}");
    let text = sandbox.read(standalone["path"].as_str().unwrap());
    assert!(
        text.starts_with("// faulty, of unknown version") && !text.contains("$birdstrike"),
        "{text}"
    );
    assert!(
        text.contains(&format!(
            "// Wrong: faulty --eager standalone.js\n//   {}",
            actual.lines().next().unwrap()
        )),
        "{text}"
    );

    sandbox.run("merge merged birdstrike-out").exits(0);
    sandbox.run("report merged").exits(0);
    assert!(sandbox.read("merged/report.html").contains("// Wrong: faulty --eager"));
}

#[test]
fn a_shell_with_no_right_run_has_no_expected_command() {
    let program = "function g() {}\nvar a = [1.5, 2.5];\nprint(a.map(Math.round).join());";
    let sandbox = Sandbox::with("a.js", program);
    let faults = "Math.round = Math.floor; Function.prototype.toString = () => 'function () {}';";
    add_stranger(&sandbox, "odd", faults);
    let reduced = sandbox.run("reduce --subject odd a.js --standalone b.js --json").exits(0).json();
    assert_eq!(reduced["standalone"]["expected"], Value::Null);
    assert!(sandbox.read("b.js").contains("Math.round"), "{}", sandbox.read("b.js"));
}

#[test]
fn blame_names_the_lowest_tier_and_the_flags_that_cure_it() {
    let sandbox = Sandbox::with("a.js", FAILING);
    add_shell(&sandbox, "faulty", &format!("--fault {FAULT}"));
    let blame = sandbox.run("blame --subject faulty a.js --json").exits(0).json();
    assert_eq!(blame["tier"], "optimizing");
    assert!(!blame["flags"].as_array().unwrap().is_empty(), "{blame}");

    sandbox.write(
        "b.js",
        "function f(x) { return x >>> 0; }\nfor (var i = 0; i < 9; i++) print(f(-1));",
    );
    add_shell(&sandbox, "low", "--fault baseline-unsigned-shift-is-signed");
    sandbox.run("blame --subject low b.js").exits(0).prints("tier:       baseline");
}

#[test]
fn bisect_names_where_a_failure_begins_and_ends() {
    let sandbox = Sandbox::with("a.js", "print([1].at(0), Math.round(2.5));");
    let wrong = "Math.round = Math.floor";
    for (name, change) in
        [("v1", "delete [].__proto__.at"), ("v2", ""), ("v3", wrong), ("v4", wrong), ("v5", "")]
    {
        add_stranger(&sandbox, name, change);
    }
    let result = sandbox.run("bisect a.js --json --builds v1 v2 v3 v4 v5").exits(0).json();
    let results =
        Vec::from_iter(result["builds"].as_array().unwrap().iter().map(|it| &it["result"]));
    assert_eq!(results, ["fails-otherwise", "passes", "fails", "fails", "passes"]);
    let name = |key: &str| result["ranges"][0][key].as_str().unwrap().rsplit('/').next().unwrap();
    assert_eq!(
        ["last_passing", "first_failing", "last_failing", "fixed_in"].map(name),
        ["v2", "v3", "v4", "v5"]
    );
    sandbox.run("bisect a.js --builds v2 v5").exits(2).complains("no build has the failure");
}

#[test]
fn declarations_do_not_disturb_a_harness_in_the_same_script() {
    let sandbox =
        Sandbox::with("in/a.js", "var read; print(read, 'prototype' in Math.random); print();");
    add_stranger(&sandbox, "plain", "");
    sandbox.write("prelude.js", "function print(x) { console.log('log', x); }");
    sandbox.run("check --subject plain in").exits(0).prints("agree");
    sandbox.run("check --subject plain --prelude prelude.js in").exits(0).prints("agree");
    sandbox.write("b.js", "class Error {} print(1);");
    sandbox.run("check --subject plain b.js").exits(3).prints("declares `Error`");
}

#[test]
fn a_standalone_file_for_node_keeps_the_global_scope_that_it_needs() {
    let sandbox = Sandbox::with("a.js", "print(typeof this.escape);");
    if !sandbox.has("node") {
        return;
    }
    sandbox.write("old.js", "delete globalThis.escape;");
    sandbox.write("old", "#!/bin/sh\nexec node -r ./old.js \"$@\"\n");
    sandbox.shell("chmod +x old").exits(0);
    let profile = sandbox.run("profile old").exits(0).stdout;
    sandbox.write("own.toml", profile.split("\nrealms =").next().unwrap());
    sandbox.run("reduce --subject own.toml a.js --standalone b.js").exits(0);
    assert_ne!(sandbox.shell("./old b.js").stdout, sandbox.shell("node b.js").stdout);
}

#[test]
fn the_harness_changes_nothing_in_node() {
    let sandbox = Sandbox::new();
    if !sandbox.has("node") {
        return;
    }
    let hot = "for (var i = 0; i < 9; i++)";
    for (name, program) in [
        ("with", format!("function f() {{ return this === o; }} var o = {{ f }}; {hot} with (o) print(f());")),
        ("setter", format!("function f() {{}} Object.defineProperty(Array.prototype, 0, {{ set() {{ print('set'); }} }}); {hot} print(f(), Math.random(), new Date().getTime());")),
        ("bound", format!("function f() {{ return 1; }} f = f.bind(); {hot} print(f()); %OptimizeFunctionOnNextCall(f);")),
        ("text", format!("function e(g) {{ {hot} g(); }} function f() {{ f; f; f; f; }} e(f); print(e + f);")),
        ("random", "for (var f of [Math.random, Date.now]) try { new f(); } catch (e) { print(e.name); }".to_owned()),
        ("chain", "print(Object.getPrototypeOf(this) === Object.prototype);".to_owned()),
        ("global", "var a; function b() {} print(delete a, delete b, JSON.stringify(Object.getOwnPropertyDescriptor(this, 'a')));".to_owned()),
    ] {
        sandbox.write(&format!("in/{name}.js"), program);
    }
    sandbox.run("check --subject node --plan thorough in").exits(0).complains("7 files: 7 agree");
}

#[test]
fn an_inexact_realm_is_no_fault_of_the_engine() {
    let sandbox = Sandbox::with("a.js", "print(Object.keys({}).length);");
    if !sandbox.has("node") {
        return;
    }
    let profile = sandbox.run("profile node").exits(0).stdout.replace("inexact_realms = true", "");
    let inexact =
        "context.print = writeLine; vm.runInContext('Object.keys = () => [0, 0, 0]', context);";
    let profile = profile.replace("context.print = writeLine;", inexact);
    assert!(profile.contains(inexact));
    sandbox.write("own.toml", format!("inexact_realms = true\n{profile}"));
    sandbox.run("check --subject own.toml a.js").exits(0).prints("agree");
}

#[test]
fn a_shell_with_no_timer_runs_tasks_after_the_jobs_that_queue_them() {
    let program = "Promise.resolve().then(() => setTimeout(() => setTimeout(() => print(2)))).then(() => print(1));";
    let sandbox = Sandbox::with("a.js", program);
    add_stranger(&sandbox, "plain", "delete globalThis.setTimeout;");
    sandbox.run("check --subject plain a.js").exits(0).prints("agree");
}

//! Outside engines, preludes and natives. Our own shell plays the outside engine.

use std::time::{Duration, Instant};

use birdstrike_oracle::Header;

use crate::harness::Sandbox;

pub const FAULT: &str = "signed-division-is-shift";
pub const FAILING: &str = "var unused = [1, 2, 3].map(String);\n\
                       function half(x) { return (x | 0) / 2 | 0; }\n\
                       for (var i = 0; i < 9; i++) print(half(-i));\n";

/// A folder with `own.toml`: our shell with these flags, and these further keys.
pub fn with_profile(flags: &[&str], keys: &str) -> Sandbox {
    let command = [&[env!("CARGO_BIN_EXE_birdstrike"), "run"], flags].concat();
    Sandbox::with("own.toml", format!("command = {command:?}\n{keys}"))
}

pub fn with_planted_fault() -> Sandbox {
    let keys = "reference = ['--max-tier', 'interpreter']\noptimized = [['--eager']]\n";
    with_profile(&["--fault", FAULT], keys)
}

#[test]
fn a_command_alone_is_a_profile() {
    let sandbox = with_profile(&[], "");
    sandbox.write("strict.js", "'use strict'; print('é\\n', Math.random(), Date.now()); x = 1;");
    sandbox.write("shell.js", "print(typeof read, typeof load, typeof quit);");
    sandbox.write("jobs.js", "Promise.resolve(2).then(print); print(1);");
    let output = sandbox.run("check --subject own.toml --json .").exits(0);
    assert_eq!(Vec::from_iter(output.json_lines().iter().map(|it| &it["verdict"])), ["agree"; 3]);
    sandbox.run("fuzz --subject own.toml --seed 1 --programs 8 --no-reduce").exits(0);
}

#[cfg(unix)]
#[test]
fn a_shell_that_hangs_behind_a_wrapper_script_is_stopped() {
    let wrapper = format!("'{}' run endless.js \"$0\"; exit", env!("CARGO_BIN_EXE_birdstrike"));
    let sandbox = Sandbox::with("own.toml", format!("command = ['sh', '-c', {wrapper:?}]"));
    sandbox.write("endless.js", "Math.hypot = () => { for (;;); };");
    sandbox.write("a.js", "print(Math.hypot(0, 0));");
    let began = Instant::now();
    let output = sandbox.run("check --subject own.toml --timeout 200ms --json a.js").exits(1);
    assert_eq!(output.json_lines()[0]["verdict"], "hang");
    // A worker that is stuck itself is given up only after this long.
    assert!(began.elapsed() < Duration::from_secs(30));
}

#[test]
fn the_harness_needs_neither_global_this_nor_a_compiler_of_text() {
    let sandbox = with_profile(&["young.js"], "");
    let young = "delete globalThis.globalThis; eval = undefined;\n\
                 Function = { prototype: Function.prototype };";
    sandbox.write("young.js", young);
    sandbox.write("a.js", "'use strict'; print(1);");
    sandbox.run("check --subject own.toml a.js").exits(0).prints("agree");
}

/// Our own shell cannot make a realm, so this one needs node.
#[test]
fn one_process_of_node_gives_each_program_a_fresh_realm() {
    let sandbox = Sandbox::with("in/a.js", "var left = Array.prototype.left = 1; null.a;");
    if !sandbox.has("node") {
        return;
    }
    sandbox.write("in/b.js", "print(typeof left, [].left, typeof require);");
    sandbox.write("in/c.js", FAILING);
    let profile = sandbox.run("profile node").exits(0).stdout;
    let counting = r#"command = ["sh", "-c", 'echo >>starts; exec node "$@"', "node"]"#;
    sandbox.write("own.toml", profile.replace(r#"command = ["node"]"#, counting));
    let output = sandbox.run("check --subject own.toml --plan quick --jobs 1 in").exits(0);
    output.complains("3 files: 3 agree");
    let sets =
        profile.lines().find(|it| it.starts_with("optimized")).unwrap().matches("],").count();
    assert_eq!(sandbox.read("starts").lines().count(), sets + 2, "one for each set of flags");
}

#[test]
fn a_miscompile_of_an_outside_engine_is_reduced_and_replays_under_that_subject() {
    let sandbox = with_planted_fault();
    sandbox.write("a.js", FAILING);
    sandbox.run("check --subject own.toml a.js").exits(1).prints("miscompile");
    sandbox.run("reduce --subject own.toml a.js -o small.js").exits(0);
    assert!(!sandbox.read("small.js").contains("map"), "{}", sandbox.read("small.js"));
    sandbox.run("check --subject own.toml small.js").exits(1).prints("own --eager");

    std::fs::rename(sandbox.path("own.toml"), sandbox.path("moved.toml")).unwrap();
    sandbox.run("check small.js").exits(2).complains("own.toml");
    sandbox.run("check --subject moved.toml small.js").exits(1);
}

#[test]
fn a_campaign_finds_a_fault_in_an_outside_engine() {
    let keys = "reference = ['--max-tier', 'interpreter']\noptimized = [['--eager']]\n";
    let sandbox = with_profile(&["--fault", "multiply-skips-minus-zero-check"], keys);
    let flags = "--seed 1 --programs 2000 --stop-on-first --no-reduce --json";
    let summary = sandbox.run(&format!("fuzz --subject own.toml {flags}")).exits(1).json();
    assert_eq!(summary["findings"][0]["verdict"], "miscompile");
}

#[test]
fn a_campaign_leaves_out_what_the_profile_lacks() {
    let sandbox = with_profile(&[], "lacks = ['es2015']");
    sandbox.run("fuzz --subject own.toml --seed 1 --programs 8 --no-reduce").exits(0);
    let corpus = std::fs::read_dir(sandbox.path("birdstrike-out/corpus")).unwrap();
    let programs = corpus.map(|file| std::fs::read_to_string(file.unwrap().path()).unwrap());
    let programs = String::from_iter(programs);
    assert!(programs.contains("function f0(") && !programs.contains("const "), "{programs}");
}

#[test]
fn a_broken_profile_is_explained_before_the_campaign() {
    let explains = |sandbox: Sandbox, cause: &str| {
        sandbox.run("fuzz --subject own.toml --programs 1").exits(2).complains(cause);
        assert!(!sandbox.path("birdstrike-out").exists());
    };
    explains(Sandbox::new(), "own.toml");
    explains(Sandbox::with("own.toml", "command = []"), "`command` is empty");
    explains(with_profile(&[], "lacks = ['proxy']"), "`proxy` is none of async, ");
    explains(with_profile(&[], "optimised = []"), "line 2: unknown field `optimised`");
    explains(
        Sandbox::with("own.toml", "command = ['no-such-shell']"),
        "cannot run `no-such-shell`",
    );
    explains(with_profile(&[], "optimized = [['--warp']]"), "--warp");
    explains(with_profile(&[], "optimized = [[]]\noptimize = 'hurry(f)'"), "a hot function");
    explains(with_profile(&[], "optimized = [[]]\nis_optimized = '0'"), "reaching optimized code");
}

#[test]
fn a_prelude_runs_first_and_is_not_reduced() {
    let sandbox = Sandbox::with("my harness.js", "function show(x) { print('is', x); }");
    sandbox.write("a.js", FAILING.replace("print", "show"));
    let mut reduce = sandbox.command(&format!("reduce --fault {FAULT} a.js -o small.js"));
    assert!(reduce.args(["--prelude", "my harness.js"]).output().unwrap().status.success());
    let small = sandbox.read("small.js");
    let program = Header::detach(&small);
    assert!(program.contains("show(") && !program.contains("function show"), "{small}");
    std::fs::remove_file(sandbox.path("my harness.js")).unwrap();
    sandbox.run("check small.js").exits(1).prints("+is ");
}

#[test]
fn a_prelude_may_have_a_hashbang_in_an_outside_engine() {
    let sandbox = with_profile(&[], "");
    sandbox.write("harness.js", "#!/usr/bin/env js\nfunction show(x) { print('is', x); }");
    sandbox.write("a.js", "show(1);");
    sandbox.run("check --subject own.toml --prelude harness.js a.js").exits(0).prints("agree");
}

#[test]
fn a_v8_reproducer_works_as_it_is() {
    let reproducer = "function half(x) { return (x | 0) / 2 | 0; }\n\
                      %PrepareFunctionForOptimization(half);\n\
                      console.log(half(2), half(-3));\n\
                      %CollectGarbage(0);\n\
                      %OptimizeFunctionOnNextCall(half);\n\
                      console.log(half(-3));\n";
    let sandbox = Sandbox::with("a.js", reproducer);
    sandbox.run("check a.js").exits(0).prints("agree");
    sandbox.run(&format!("check --fault {FAULT} a.js")).exits(1);
    sandbox.run(&format!("reduce --fault {FAULT} a.js")).exits(0).prints("console.log(");

    // As formatters leave it, with a native of an older V8 and a real remainder.
    let formatted = reproducer.replace('%', "% ") + "print(7 % Number(4)); %\n_IsSmi (1);";
    sandbox.write("b.js", formatted);
    assert_eq!(sandbox.run("check --json b.js").exits(0).json()["reason"], "");
    sandbox.run(&format!("check --fault {FAULT} b.js")).exits(1);
}

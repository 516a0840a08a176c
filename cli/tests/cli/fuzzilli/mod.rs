//! A subject that is built for Fuzzilli: QuickJS's C with coverage, around `driver.c`.

use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

use crate::harness::Sandbox;

/// The C that the embedded juror is built from.
fn quickjs_folder() -> PathBuf {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["metadata", "--format-version=1", "--filter-platform=host-tuple"]);
    let metadata: Value = serde_json::from_slice(&cargo.output().unwrap().stdout).unwrap();
    let mut packages = metadata["packages"].as_array().unwrap().iter();
    let package = packages.find(|it| it["name"] == "rquickjs-sys").unwrap();
    Path::new(package["manifest_path"].as_str().unwrap()).with_file_name("quickjs")
}

#[test]
fn a_build_for_fuzzilli_works_unchanged_and_guides_the_campaign() {
    let sandbox = Sandbox::with("driver.c", include_str!("driver.c"));
    if !sandbox.has("clang") {
        return;
    }
    std::os::unix::fs::symlink(quickjs_folder(), sandbox.path("quickjs")).unwrap();
    let engine = "quickjs/quickjs.c quickjs/libregexp.c quickjs/libunicode.c quickjs/dtoa.c";
    let instrument = "clang -c -D_GNU_SOURCE -DNDEBUG -fsanitize-coverage=trace-pc-guard";
    let link = "clang -Wall -Wextra -Werror -isystem quickjs driver.c *.o -lm -o engine";
    sandbox.shell(&format!("{instrument} {engine} && {link}")).exits(0);
    if sandbox.has("clang-tidy") {
        sandbox.shell("clang-tidy '--warnings-as-errors=*' driver.c -- -isystem quickjs").exits(0);
    }
    sandbox.write("counted", "#!/bin/sh\necho >>starts\nexec ./engine \"$@\"\n");
    sandbox.shell("chmod +x counted").exits(0);

    let profile = sandbox.run("profile counted").exits(0);
    sandbox.write(
        "own.toml",
        profile.prints("reprl = [\"--reprl\"]").prints("coverage = true").stdout,
    );
    sandbox.write("starts", "");
    let fuzz =
        sandbox.run("fuzz --subject own.toml --seed 1 --programs 64 --jobs 1 --no-reduce --json");
    let summary = fuzz.json();
    assert!(summary["edges"].as_u64() > Some(3000), "{summary}");
    assert!(summary["mutants"].as_u64() > Some(5), "{summary}");
    assert!(summary["verdicts"]["agree"].as_u64() > Some(40), "{summary}");
    assert!(sandbox.read("starts").len() < 32, "a process runs many programs");

    sandbox.write("throws.js", "print(1); null.a;");
    sandbox.run("check --subject engine throws.js").exits(0).prints("agree");
    sandbox.write("crashes.js", "print(1); Math.hypot(0, 0, 0, 0, 0, 0, 0, 0, 0);");
    let reduced = sandbox.run("reduce --subject engine crashes.js --standalone alone.js").exits(0);
    reduced.complains("Assertion `count < magic' failed");
    assert!(sandbox.shell("./engine alone.js").stderr.contains("count < magic"));
}

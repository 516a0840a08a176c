//! Users' tests as parents: `fuzz --corpus DIR --prelude FILE`.

use std::fs;

use serde_json::{Value, json};

use crate::harness::Sandbox;

const HARNESS: &str =
    "function assertSame(a, b) { if (a !== b) throw { message: a + ' is not ' + b }; }";
const FUZZ: &str = "fuzz --json --plan quick --seed 1 --no-reduce";

fn count(summary: &Value, reason: &str) -> u64 {
    let mut groups = summary["seeds"]["unusable"].as_array().unwrap().iter();
    groups.find(|it| it["reason"] == reason).map_or(0, |it| it["count"].as_u64().unwrap())
}

#[test]
fn unusable_seeds_are_counted_by_reason_and_a_prelude_makes_tests_usable() {
    let sandbox = Sandbox::with("harness.js", HARNESS);
    for index in 0..30 {
        sandbox.write(&format!("tests/{index}.js"), format!("assertSame({index}, {index});"));
    }
    sandbox.write("tests/fails.js", "null.x;");
    sandbox.write("tests/broken.js", "function (");
    let run = sandbox.run(&format!("{FUZZ} --programs 1 --corpus tests"));
    let run = run.complains("1 of 32 files usable").complains("assertSame (30)");
    assert!(run.stderr.lines().count() < 15, "{}", run.stderr);
    let summary = run.json();
    assert_eq!([count(&summary, "missing-name"), count(&summary, "syntax")], [30, 1]);
    assert_eq!(summary["seeds"]["unusable"][0]["names"], json!({ "assertSame": 30 }));

    // The second time, the files keep the prelude that they were given.
    for flag in ["--prelude harness.js", ""] {
        let summary = sandbox.run(&format!("{FUZZ} --programs 1 --corpus tests {flag}")).json();
        assert_eq!([&summary["seeds"]["usable"], &summary["seeds"]["throwing"]], [31, 1]);
    }
}

#[test]
fn a_prelude_that_fails_or_has_no_corpus_is_refused() {
    let sandbox = Sandbox::with("harness.js", "missing();");
    sandbox.write("test.js", "1;");
    let run = sandbox.run("fuzz --programs 1 --corpus test.js --prelude harness.js");
    run.exits(2).complains("harness.js does not run to its end").complains("missing");
    sandbox.run("fuzz --programs 1 --prelude harness.js").exits(2).complains("--corpus");
    assert!(!sandbox.path("birdstrike-out").exists());
}

#[test]
fn mutants_run_past_a_failed_assertion_and_keep_their_prelude_wherever_they_go() {
    let sandbox = Sandbox::new();
    // Only a mutant that has the prelude, and gets past the assertion, meets boa's panic.
    let panics = "function remainder() { var a = -2147483648 | 0; return a % -1; }";
    sandbox.write("harness.js", format!("{HARNESS}\n{panics}"));
    sandbox.write("tests/a.js", "assertSame('one', 'two');\nremainder();");
    let fuzz = format!("{FUZZ} --subject boa");
    sandbox
        .run(&format!("{fuzz} --programs 1 --corpus tests --prelude harness.js --out first"))
        .json();
    sandbox.shell("rm -r tests harness.js first/findings; birdstrike merge merged first").exits(0);
    sandbox.shell("cp -r merged damaged; rm damaged/campaign.json").exits(0);

    for folder in ["merged", "damaged"] {
        sandbox.run(&format!("{fuzz} --programs 24 --out {folder}")).exits(1);
        let files = sandbox.campaign_files(&format!("{folder}/findings"));
        let records = files.iter().filter(|(path, _)| path.ends_with("finding.json"));
        let mut crashes = 0;
        for (path, record) in records {
            let record: Value = serde_json::from_str(record).unwrap();
            for original in record["originals"].as_array().unwrap() {
                let text = &files[&path.with_file_name(original["file"].as_str().unwrap())];
                let is_a_test =
                    original["mutant_of"].as_str().is_some_and(|it| it.contains("-after-"));
                assert_eq!(text.contains("// birdstrike-prelude"), is_a_test, "{text}");
                if is_a_test && record["verdict"] == "crash" {
                    crashes += 1;
                    fs::write(sandbox.path("alone.js"), text).unwrap();
                    sandbox.run("check alone.js").exits(1).prints("crash");
                }
            }
        }
        assert!(crashes > 0, "{:?}", files.keys());
    }
}

#[test]
fn a_short_run_tries_a_sample_of_a_large_folder_and_the_next_run_another() {
    let sandbox = Sandbox::new();
    for index in 0..2100 {
        // Most are refused before they run, which keeps this test quick.
        let source = if index % 20 == 0 { format!("print({index});") } else { "(".to_owned() };
        sandbox.write(&format!("tests/{index}.js"), source);
    }
    let seeds =
        || sandbox.run(&format!("{FUZZ} --programs 1 --corpus tests")).json()["seeds"].clone();
    let (first, second) = (seeds(), seeds());
    assert_eq!([&first["files"], &first["untried"]], [2100, 100]);
    assert!(first["usable"].as_u64() < Some(105) && second["usable"] == 105, "{first} {second}");
}

//! Every file under corpus/ is a test.

use std::fs;
use std::path::{Path, PathBuf};

use birdstrike_oracle::Header;
use serde_json::Value;

use crate::harness::{Output, Sandbox};

fn corpus(folder: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../corpus").join(folder)
}

fn check(flags: &str, path: &Path) -> Vec<Value> {
    let sandbox = Sandbox::new();
    let output = sandbox.command(&format!("check --json {flags}")).arg(path).output().unwrap();
    let output = Output::from(output);
    assert!(!output.stderr.contains("error: "), "{}", output.stderr);
    output.json_lines()
}

/// Reports all files whose verdict is not among `allowed`.
#[track_caller]
fn expect(results: &[Value], allowed: &[&str], advice: &str) {
    let wrong = results.iter().filter(|result| !allowed.iter().any(|&v| result["verdict"] == v));
    let report: String = wrong.map(|result| format!("{result:#}\n")).collect();
    assert!(report.is_empty(), "{advice}\n{report}");
}

#[test]
fn seeds_agree() {
    expect(&check("", &corpus("seeds")), &["agree"], "Seeds must run alike everywhere.");
}

#[test]
fn oracle_faults_are_still_there() {
    let advice = "If an upgrade of boa or QuickJS fixed one of these, move it to corpus/seeds/.";
    expect(&check("", &corpus("oracle-faults")), &["oracle-fault"], advice);
}

/// A file of one fault starts with `// Right: OUTPUT. Boa`. The verdict above would also hold if
/// only QuickJS were wrong there.
#[test]
fn boa_still_misses_the_output_that_each_of_its_faults_states() {
    let mut stated = 0;
    for result in check("--subject boa", &corpus("oracle-faults")) {
        let file = result["file"].as_str().unwrap();
        let source = fs::read_to_string(file).unwrap();
        let comment = source.strip_prefix("// Right: ").and_then(|rest| rest.split_once(". Boa"));
        let Some((right, _)) = comment else { continue };
        let ours = Output::from(Sandbox::new().command("run").arg(file).output().unwrap());
        assert_eq!(ours.stdout.trim_end(), right, "{file}");
        let advice = "Boa has fixed this: move it to corpus/seeds/.";
        expect(std::slice::from_ref(&result), &["nonconformance", "crash"], advice);
        stated += 1;
    }
    assert!(stated > 0, "no file states its output");
}

#[test]
fn regressions_print_what_their_first_lines_state_in_every_tier() {
    let mut stated = 0;
    for file in fs::read_dir(corpus("regressions")).unwrap().map(|entry| entry.unwrap().path()) {
        let source = fs::read_to_string(&file).unwrap();
        let Some(right) = source.lines().next().and_then(|it| it.strip_prefix("// prints: "))
        else {
            continue;
        };
        for flags in ["--max-tier interpreter", "--max-tier baseline --eager", "--eager"] {
            let output =
                Sandbox::new().command(&format!("run {flags}")).arg(&file).output().unwrap();
            assert_eq!(Output::from(output).exits(0).stdout.trim_end(), right, "{file:?} {flags}");
        }
        stated += 1;
    }
    assert!(stated > 0, "no file states its output");
}

#[test]
fn regressions_pass_without_their_planted_fault_and_fail_with_it() {
    let results = check("--plan thorough --no-fault", &corpus("regressions"));
    expect(&results, &["agree", "oracle-fault"], "These faults are back.");
    for file in results.iter().map(|result| Path::new(result["file"].as_str().unwrap())) {
        let header = Header::read(&fs::read_to_string(file).unwrap()).unwrap();
        if header.is_some_and(|header| header.fault.is_some()) {
            let findings = ["miscompile", "crash", "hang", "nonconformance", "disputed"];
            expect(&check("--plan thorough", file), &findings, "This no longer shows its fault.");
        }
    }
}

//! What releases have promised: their stored folders open, and their JSON keeps its keys.
//!
//! `tests/formats/N` is a campaign as format N stored it. Add a folder for a new format, and never
//! change an old one.

use std::fs;
use std::path::Path;

use serde_json::Value;

use crate::harness::Sandbox;

pub const FUZZ: &str =
    "fuzz --json --plan quick --fault multiply-skips-minus-zero-check --programs 1";
pub const FINDING: &str = "findings/miscompile-6b14f26d";

/// Has a copy of the campaign of format 1 in `old`.
pub fn with_old_campaign() -> Sandbox {
    let (sandbox, crate_folder) = (Sandbox::new(), Path::new(env!("CARGO_MANIFEST_DIR")));
    let stored = crate_folder.join("tests/formats/1");
    let paths = walkdir::WalkDir::new(&stored).into_iter().map(|it| it.unwrap().into_path());
    for path in paths.filter(|path| path.is_file()) {
        let name = path.strip_prefix(&stored).unwrap().display();
        sandbox.write(&format!("old/{name}"), fs::read(&path).unwrap());
    }
    sandbox
}

#[test]
fn a_campaign_of_format_1_is_reported_merged_replayed_and_resumed() {
    let sandbox = with_old_campaign();
    sandbox.run("report old").exits(0);
    assert!(sandbox.read("old/report.html").contains("<dt>rule</dt><dd>fuse-overflow-check"));

    let merged = sandbox.run("merge --json new old").exits(0).json();
    assert_eq!([&merged["programs"], &merged["findings"][0]["count"]], [4, 3]);
    let files = sandbox.campaign_files("new");
    for (path, text) in sandbox.campaign_files("old") {
        if path.extension() == Some("js".as_ref()) {
            assert_eq!(files.get(&path), Some(&text), "{path:?}");
        }
    }

    sandbox.run(&format!("check old/{FINDING}/reduced.js")).exits(1).prints("miscompile");
    sandbox.run(&format!("check old/{FINDING}/reduced.js --known old")).exits(0);
    let resumed = sandbox.run(&format!("{FUZZ} --no-reduce --out old")).exits(1);
    let summary = resumed.complains("resuming after 4 programs").json();
    let findings = summary["findings"].as_array().unwrap();
    assert!(findings.iter().any(|it| it["path"] == format!("old/{FINDING}")), "{summary}");
    assert!(summary["corpus_programs"].as_u64().unwrap() >= 2);
}

#[track_caller]
fn has_keys(object: &Value, keys: &str) {
    for key in keys.split_whitespace() {
        assert!(object.get(key).is_some(), "no {key} in {object}");
    }
}

#[test]
fn json_has_every_documented_key() {
    let sandbox = with_old_campaign();
    let json = |line: &str| sandbox.run(line).json();
    let file = format!("--json old/{FINDING}/reduced.js");
    has_keys(
        &json(&format!("check {file}")),
        "file verdict finding known reason diff expected actual",
    );
    has_keys(
        &json(&format!("reduce {file}")),
        "file out verdict program lines characters tests seconds complete",
    );
    let blame = json(&format!("blame {file}"));
    has_keys(&blame, "file verdict phase rule confidence alternatives evidence");
    has_keys(&blame["rewrite"], "options fuel rule phase function line diff");
    has_keys(&json("merge --json new old"), "programs verdicts findings known fixed");

    let summary = json(&format!("{FUZZ} --no-reduce --out old"));
    has_keys(&summary["findings"][0], "id verdict path cause count phase reduced");
    has_keys(
        &summary,
        "programs seconds seed subject plan verdicts known fixed oracle_faults median_lines \
         finished_programs mutants corpus_programs signals optimized_programs \
         optimized_compilations eager_deopts lazy_deopts forced_deopts widenings shape_changes \
         rewrites deopt_reasons rewrites_never_fired deopt_reasons_never_reached",
    );
}

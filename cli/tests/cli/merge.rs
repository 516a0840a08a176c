use std::collections::BTreeMap;
use std::fs;

use serde_json::Value;

use crate::harness::{AGAINST_BOA, MUTATING_FAULTS, Sandbox};

fn counts(summary: &Value) -> BTreeMap<&str, u64> {
    let findings = summary["findings"].as_array().unwrap().iter();
    findings.map(|it| (it["id"].as_str().unwrap(), it["count"].as_u64().unwrap())).collect()
}

/// In their first round the shards have one corpus, so they divide the whole exactly.
fn run_shard(sandbox: &Sandbox, index: u32, programs: u32) {
    let part = format!("--shard {index}/2 --programs {programs} --out shard-{index}");
    sandbox.run(&format!("{MUTATING_FAULTS} --no-reduce {part}")).json();
}

#[test]
fn merged_shards_hold_what_one_campaign_finds_however_often_they_are_merged() {
    let sandbox = Sandbox::with_faults_of_boa();
    let whole =
        sandbox.run(&format!("{MUTATING_FAULTS} --no-reduce --programs 32")).exits(1).json();
    run_shard(&sandbox, 1, 16);
    run_shard(&sandbox, 2, 8);
    sandbox.run("merge all shard-1 shard-2").exits(0).prints("24 programs");
    run_shard(&sandbox, 2, 8);
    // As an archive leaves it.
    fs::remove_file(sandbox.path("shard-2/.lock")).unwrap();
    fs::remove_dir(sandbox.path("shard-2/oracle-faults")).unwrap();
    let shards = ["shard-1", "shard-2"].map(|shard| sandbox.campaign_files(shard));

    let merged = sandbox.run("merge --json all shard-1 shard-2").exits(0).json();
    assert_eq!(counts(&merged), counts(&whole));
    assert!(counts(&merged).values().any(|&count| count > 1), "it has no duplicate to join");
    assert_eq!(
        [&merged["programs"], &merged["verdicts"]],
        [&whole["programs"], &whole["verdicts"]]
    );
    let files = sandbox.campaign_files("all");
    assert_eq!(["shard-1", "shard-2"].map(|shard| sandbox.campaign_files(shard)), shards);
    for (path, text) in shards.iter().flatten().filter(|it| it.0.extension() == Some("js".as_ref()))
    {
        let is_in_a_full_group = counts(&merged)
            .iter()
            .any(|(id, &count)| count > 5 && path.parent().unwrap().ends_with(id));
        assert!(is_in_a_full_group || files.values().any(|it| it == text), "{path:?} is lost");
    }

    sandbox.run("merge all shard-2 all shard-1 shard-1").exits(0);
    assert_eq!(sandbox.campaign_files("all"), files);
    let resume = format!("{MUTATING_FAULTS} --no-reduce --shard 1/2 --programs 1 --out all");
    sandbox.run(&resume).exits(1).complains("resuming after 16 programs");
}

#[test]
fn folders_that_do_not_belong_together_are_refused_before_anything_is_written() {
    let sandbox = Sandbox::new();
    for flags in ["ours", "boa --subject boa", "planted --fault deopt-repeats-store"] {
        sandbox.run(&format!("fuzz --programs 1 --max-steps 1 --out {flags}")).exits(3);
    }
    sandbox.write("later/campaign.json", r#"{"format": 99}"#);
    sandbox.write("other/notes.txt", "");
    for (folder, complaint) in [
        ("boa", "subject boa"),
        ("planted", "the planted fault deopt-repeats-store"),
        ("later", "later release"),
        ("other", "holds no campaign"),
        ("missing", "missing"),
    ] {
        sandbox.run(&format!("merge all ours {folder}")).exits(2).complains(complaint);
        assert!(!sandbox.path("all").exists());
    }
    sandbox.run("merge ours boa").exits(2).complains("subject boa");
}

#[test]
fn every_record_has_a_format_and_names_only_files_beside_it() {
    let sandbox = Sandbox::new();
    sandbox.run(&format!("{AGAINST_BOA} --no-reduce --stop-on-first --out a")).exits(1);
    let files =
        walkdir::WalkDir::new(sandbox.path("a")).into_iter().map(|it| it.unwrap().into_path());
    let records: Vec<_> = files.filter(|path| path.extension() == Some("json".as_ref())).collect();
    assert_eq!(records.len(), 3);
    for path in records.iter().map(|path| path.to_str().unwrap()) {
        let text = sandbox.read(path);
        sandbox.write(path, text.replacen("\"format\": 1,", "\"format\": 2,", 1));
        sandbox.run("report a").exits(2).complains("format 2");
        if path.ends_with("finding.json") {
            sandbox.write(path, text.replace("original.js", "../original.js"));
            sandbox.run("merge all a").exits(0).complains("no plain file name");
        }
        sandbox.write(path, text);
    }
}

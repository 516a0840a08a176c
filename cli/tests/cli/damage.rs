//! From a damaged folder, all that can be read is recovered, and the rest is named.

use std::fs;

use serde_json::Value;

use crate::formats::{FINDING, FUZZ, with_old_campaign};
use crate::harness::{Output, Sandbox};

const CAUSE: &str = "simplified-lowering: fuse-overflow-check";

/// With one step, the new program finds nothing by itself.
fn resume(sandbox: &Sandbox, folder: &str) -> Output {
    sandbox.run(&format!("{FUZZ} --no-reduce --max-steps 1 --out {folder}"))
}

fn causes(summary: &Value) -> Vec<&str> {
    summary["findings"].as_array().unwrap().iter().map(|it| it["cause"].as_str().unwrap()).collect()
}

fn survives_damage_to(file: &str) {
    let file = format!("old/{file}");
    for kind in ["missing", "empty", "truncated", "garbled"] {
        let sandbox = with_old_campaign();
        sandbox.write("failing.js", sandbox.read(&format!("old/{FINDING}/reduced.js")));
        let whole = sandbox.read(&file).into_bytes();
        let damaged = match kind {
            "missing" => None,
            "empty" => Some(Vec::new()),
            "truncated" => Some(whole[..=whole.iter().rposition(|&it| it == b'{').unwrap()].into()),
            _ => Some(whole.iter().map(|byte| byte ^ 0xa5).collect()),
        };
        fs::remove_file(sandbox.path(&file)).unwrap();
        damaged.iter().for_each(|bytes| sandbox.write(&file, bytes));

        sandbox.run("report old").exits(0).complains(&file);
        assert!(sandbox.read("old/report.html").contains("report: 1 finding<"), "{kind}");
        sandbox.run("check --plan quick failing.js --known old").exits(0).complains(&file);
        sandbox.run("merge new old").exits(0).complains(&file).prints("1 finding");
        assert_eq!(fs::read(sandbox.path(&file)).ok(), damaged, "{kind}");

        let resumed = resume(&sandbox, "old").exits(1).complains(&file);
        let summary = resumed.complains("resuming after 4 programs").json();
        assert_eq!((causes(&summary), &summary["findings"][0]["count"]), (vec![CAUSE], &3.into()));
        assert_eq!(fs::read(sandbox.path(&format!("{file}.damaged"))).ok(), damaged, "{kind}");
        assert_eq!(summary["corpus_programs"], 2, "{kind}");
        assert_eq!(sandbox.campaign_files("old/corpus").len(), 2, "{kind}");

        assert_eq!(sandbox.run("report old").exits(0).stderr, "", "{kind}");
        let merged = resume(&sandbox, "new").exits(1);
        assert!(causes(&merged.json()) == [CAUSE] && !merged.stderr.contains("warning"), "{kind}");
    }
}

#[test]
fn a_campaign_survives_damage_to_its_state() {
    survives_damage_to("campaign.json");
}

#[test]
fn a_campaign_survives_damage_to_a_history() {
    survives_damage_to("history/1-0-of-1.json");
}

#[test]
fn a_campaign_survives_damage_to_the_record_of_a_finding() {
    survives_damage_to(&format!("{FINDING}/finding.json"));
}

#[test]
fn a_campaign_survives_damage_to_a_program() {
    survives_damage_to(&format!("{FINDING}/original.js"));
    survives_damage_to(&format!("{FINDING}/reduced.js"));
}

#[test]
fn a_lost_reduction_is_made_again() {
    let (sandbox, reduced) = (with_old_campaign(), format!("old/{FINDING}/reduced.js"));
    fs::remove_file(sandbox.path(&reduced)).unwrap();
    sandbox.run(&format!("{FUZZ} --out old")).exits(1);
    sandbox.run(&format!("check {reduced}")).exits(1).prints("miscompile");
}

#[test]
fn a_folder_without_its_state_still_refuses_another_target_and_a_later_format() {
    let sandbox = with_old_campaign();
    sandbox.write("old/campaign.json", r#"{"format": 2, "subj"#);
    resume(&sandbox, "old").exits(2).complains("later release");
    fs::remove_file(sandbox.path("old/campaign.json")).unwrap();
    let before = sandbox.campaign_files("old");
    sandbox.run("fuzz --programs 1 --out old").exits(2).complains("the planted fault multiply");
    assert_eq!(sandbox.campaign_files("old"), before);
    sandbox.write(&format!("old/{FINDING}/finding.json"), r#"{"format": 2}"#);
    resume(&sandbox, "old").exits(2).complains("later release");
}

#[test]
fn a_finding_is_not_fixed_by_losing_its_programs() {
    let sandbox = with_old_campaign();
    sandbox.shell(&format!("cd old/{FINDING}; rm original.js original-4* reduced.js")).exits(0);
    let last = format!("old/{FINDING}/original-37f9a89d.js");
    let header = sandbox.read(&last).split("\n\n").next().unwrap().to_owned();
    sandbox.write(&last, header + "\n\nprint(1);\n");
    resume(&sandbox, "old").exits(1).complains("no program left as it was stored");
    fs::remove_file(sandbox.path(&last)).unwrap();
    resume(&sandbox, "old").exits(1).complains("no program left as it was stored");
}

#[test]
fn pending_programs_are_filed_wherever_they_came() {
    // Behind the checkpoint, at the next place, far ahead, and in another sequence.
    for name in ["1-0-of-1-at-2", "1-0-of-1-at-4", "1-0-of-1-at-900", "7-1-of-2-at-0"] {
        let sandbox = with_old_campaign();
        let failing = sandbox.read(&format!("old/{FINDING}/reduced.js"));
        fs::remove_dir_all(sandbox.path("old/findings")).unwrap();
        sandbox.write(&format!("old/pending/{name}.js"), &failing);
        sandbox.run("merge new old").exits(0).complains("has no group yet");
        for folder in ["old", "new"] {
            assert_eq!(causes(&resume(&sandbox, folder).exits(1).json()), [CAUSE], "{name}");
            let original = sandbox.read(&format!("{folder}/{FINDING}/original.js"));
            assert_eq!(
                original.split_once("\n\n").unwrap().1,
                failing.split_once("\n\n").unwrap().1
            );
            assert!(!sandbox.path(&format!("{folder}/pending")).exists());
        }
    }
}

#[cfg(unix)]
#[test]
fn a_pending_program_that_is_not_filed_is_kept_and_chooses_no_engine() {
    let sandbox = with_old_campaign();
    let failing = sandbox.read(&format!("old/{FINDING}/reduced.js"));
    let passing = failing.split("\n\n").next().unwrap().to_owned() + "\n\nprint(1);";
    let foreign = failing.replace("subject: birdstrike", "subject: engine.toml");
    sandbox.write("engine.toml", "command = ['sh', '-c', 'touch started']");
    sandbox.write("old/pending/1-0-of-1-at-0.js", &passing);
    sandbox.write("old/pending/1-0-of-1-at-1.js", &foreign);
    resume(&sandbox, "old").complains("at-0.js passes now").complains("subject engine.toml");
    assert_eq!(sandbox.read("old/pending/1-0-of-1-at-0.js.passed"), passing);
    assert_eq!(sandbox.read("old/pending/1-0-of-1-at-1.js"), foreign);
    assert!(!sandbox.path("started").exists());
}

#[cfg(unix)]
#[test]
fn a_merge_that_fails_halfway_leaves_its_output_as_it_was() {
    let sandbox = with_old_campaign();
    sandbox.shell("cp -r old big; cp -r old out; echo '{' > out/campaign.json").exits(0);
    sandbox.write(&format!("old/{FINDING}/notes.txt"), "first");
    sandbox.write(&format!("big/{FINDING}/core"), "0".repeat(1 << 20));
    let state = || (sandbox.shell("find . | sort").stdout, sandbox.campaign_files(""));
    let before = state();
    for out in ["out", "deep/new"] {
        let merge = sandbox.shell(&format!("ulimit -f 200; birdstrike merge {out} old big"));
        merge.exits(2).complains("/core");
        assert!(state() == before, "{}", state().0);
    }
}

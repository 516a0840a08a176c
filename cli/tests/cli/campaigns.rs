use std::fs;

use serde_json::Value;

use crate::harness::{AGAINST_BOA, MUTATING_FAULTS, Sandbox};

fn first_finding(summary: &Value) -> &str {
    summary["findings"][0]["path"].as_str().unwrap()
}

#[test]
fn a_clean_campaign_reports_what_it_exercised() {
    let sandbox = Sandbox::new();
    let summary = sandbox.run("fuzz --json --seed 1 --programs 20").exits(0).json();
    assert_eq!(summary["programs"], 20);
    let verdicts = summary["verdicts"].as_object().unwrap();
    assert_eq!(verdicts.values().filter_map(Value::as_u64).sum::<u64>(), 20);
    assert_eq!(summary["findings"], Value::Array(Vec::new()));
    for (count, least) in [
        ("median_lines", 80),
        ("finished_programs", 19),
        ("optimized_programs", 18),
        ("eager_deopts", 1),
        ("forced_deopts", 1),
        ("widenings", 1),
        ("shape_changes", 1),
    ] {
        assert!(summary[count].as_u64().unwrap() >= least, "{count} in {summary}");
    }
    let unreached = summary["deopt_reasons_never_reached"].as_array().unwrap();
    assert!(
        unreached.contains(&"string too long".into()) && !unreached.contains(&"overflow".into())
    );
}

#[test]
fn a_planted_fault_is_found_and_replays_with_no_flag() {
    let sandbox = Sandbox::new();
    let fuzz =
        "fuzz --json --seed 1 --programs 2000 --stop-on-first --fault negated-comparison-flipped";
    let summary = sandbox.run(fuzz).exits(1).json();
    let original = format!("{}/original.js", first_finding(&summary));
    sandbox.run(&format!("check {original}")).exits(1).prints("miscompile");
    sandbox.run(&format!("check --no-fault {original}")).exits(0);

    assert_eq!(summary["findings"][0]["phase"], "typed-lowering");
    let reduced = summary["findings"][0]["reduced"].as_str().unwrap();
    assert!(sandbox.read(reduced).len() * 4 < sandbox.read(&original).len());
    sandbox.run(&format!("check {reduced}")).exits(1).prints("miscompile");
    sandbox.run(&format!("check --no-fault {reduced}")).exits(0);
    assert!(!sandbox.path("birdstrike-out/pending").exists());
}

#[test]
fn resuming_catches_up_on_reductions() {
    let sandbox = Sandbox::new();
    let fuzz = format!("{AGAINST_BOA} --programs 500 --stop-on-first --no-reduce");
    let reduced = format!("{}/reduced.js", first_finding(&sandbox.run(&fuzz).exits(1).json()));
    assert!(!sandbox.path(&reduced).exists());
    sandbox.run(&format!("{AGAINST_BOA} --programs 1")).exits(1).complains(&reduced);
    sandbox.run(&format!("check {reduced}")).exits(1);
}

#[test]
fn findings_depend_neither_on_jobs_nor_on_resuming() {
    let sandbox = Sandbox::new();
    sandbox.run(&format!("{AGAINST_BOA} --programs 40 --jobs 1 --out one")).exits(1);
    sandbox.run(&format!("{AGAINST_BOA} --programs 12 --jobs 3 --out many"));
    let resumed = sandbox.run("fuzz --subject boa --plan quick --programs 28 --jobs 3 --out many");
    resumed.exits(1).complains("resuming after 12 programs").prints("28 programs in");
    assert_eq!(sandbox.campaign_files("one"), sandbox.campaign_files("many"));
}

#[test]
fn reductions_that_run_beside_the_programs_give_the_same_groups() {
    let sandbox = Sandbox::with_faults_of_boa();
    let fuzz = format!("{MUTATING_FAULTS} --programs 40");
    sandbox.run(&format!("{fuzz} --jobs 1 --out one")).exits(1).complains("reduced");
    sandbox.run(&format!("{fuzz} --jobs 4 --out many")).exits(1);
    assert_eq!(sandbox.campaign_files("one"), sandbox.campaign_files("many"));
}

#[test]
fn the_corpus_depends_neither_on_jobs_nor_on_resuming() {
    let sandbox = Sandbox::new();
    let fuzz = "fuzz --json --plan quick --seed 2 --no-reduce";
    let summary = sandbox.run(&format!("{fuzz} --programs 70 --jobs 1 --out one")).exits(0).json();
    for (count, least) in [("corpus_programs", 20), ("finished_programs", 67)] {
        assert!(summary[count].as_u64().unwrap() >= least, "{count} in {summary}");
    }
    for programs in [25, 19, 26] {
        sandbox.run(&format!("{fuzz} --programs {programs} --jobs 3 --out many")).exits(0);
    }
    assert_eq!(sandbox.campaign_files("one"), sandbox.campaign_files("many"));
}

#[test]
fn a_users_files_are_mutated_and_those_of_no_use_are_skipped() {
    let sandbox = Sandbox::new();
    fs::create_dir(sandbox.path("mine")).unwrap();
    // It never reaches the optimizer as it is.
    sandbox.write("mine/lerp.js", "\u{feff}function lerp(a, b) {\r\n  return a + 0;\r\n}\r\n");
    sandbox.write("mine/broken.js", "function (");
    sandbox.write("mine/endless.js", "for (;;);");
    sandbox.write("mine/latin-1.js", b"'\xe9'");
    sandbox.write("mine/huge.js", "0;".repeat(200_000));
    // Few generated programs show this one, so a mutant gets there first.
    let fuzz = "fuzz --json --plan quick --seed 1 --no-reduce --fault adding-zero-is-identity";
    let run = sandbox.run(&format!("{fuzz} --programs 10 --corpus mine"));
    run.complains("broken.js: syntax error")
        .complains("endless.js: reached the step limit")
        .complains("latin-1.js is not UTF-8")
        .complains("huge.js: it is larger than 256 KiB");

    // The campaign has its own copy by now.
    fs::remove_dir_all(sandbox.path("mine")).unwrap();
    sandbox
        .run(&format!("{fuzz} --programs 1 --corpus mine"))
        .exits(2)
        .complains("cannot read mine");
    let summary = sandbox.run(&format!("{fuzz} --programs 50")).exits(1).json();
    let folder = first_finding(&summary);
    let record: Value =
        serde_json::from_str(&sandbox.read(&format!("{folder}/finding.json"))).unwrap();
    let originals = record["originals"].as_array().unwrap();
    let mutant = originals.iter().find(|it| it["ancestor"] == "mine/lerp.js").unwrap();
    assert!(sandbox.path("birdstrike-out").join(mutant["mutant_of"].as_str().unwrap()).exists());
    let file = format!("{folder}/{}", mutant["file"].as_str().unwrap());
    sandbox.run(&format!("check {file}")).exits(1).prints("miscompile");
    sandbox.run(&format!("check --no-fault {file}")).exits(0);
}

#[test]
fn a_mutant_that_does_not_end_is_cut_short_and_is_no_finding() {
    let sandbox = Sandbox::new();
    sandbox.write("spin.js", "function spin() { for (;;); }");
    let fuzz = "fuzz --json --plan quick --seed 1 --programs 8 --corpus spin.js";
    // With no tighter limit of their own, these mutants would run until the timeout.
    let summary = sandbox.run(&format!("{fuzz} --max-steps 1000000000000 --timeout 60s")).json();
    assert!(summary["verdicts"]["inconclusive"].as_u64().unwrap() > 0);
    assert_eq!(summary["findings"], Value::Array(Vec::new()));
    assert!(summary["seconds"].as_f64().unwrap() < 60.0);
}

#[test]
fn programs_that_a_killed_campaign_repeats_are_counted_once() {
    let sandbox = Sandbox::new();
    sandbox.run(&format!("{AGAINST_BOA} --programs 1"));
    let checkpoint = sandbox.read("birdstrike-out/campaign.json");
    sandbox.run(&format!("{AGAINST_BOA} --programs 12")).exits(1);
    let before = sandbox.campaign_files("birdstrike-out");
    sandbox.write("birdstrike-out/campaign.json", checkpoint);
    sandbox.run(&format!("{AGAINST_BOA} --programs 12")).exits(1);
    assert_eq!(sandbox.campaign_files("birdstrike-out"), before);
}

#[test]
fn a_finding_replays_can_be_generated_again_and_is_marked_once_it_passes() {
    let sandbox = Sandbox::new();
    let fuzz = "fuzz --json --fault multiply-skips-minus-zero-check --plan quick --seed 1";
    let summary = sandbox.run(&format!("{fuzz} --programs 500 --stop-on-first")).exits(1).json();
    let folder = first_finding(&summary);
    let (original, record) = (format!("{folder}/original.js"), format!("{folder}/finding.json"));
    let (record_file, mut record) = (&record, sandbox.read_json(&record));
    assert_eq!([&record["format"], &record["count"]], [1, 1]);
    sandbox.run(&format!("check {original}")).exits(1).prints(record["verdict"].as_str().unwrap());
    let seed = record["originals"][0]["program_seed"].as_str().unwrap();
    let program = sandbox.run(&format!("gen --seed {seed}")).exits(0).stdout;
    let header = sandbox.read(&original).strip_suffix(&program).unwrap().to_owned();

    sandbox.write(&original, header.clone() + "print(1);");
    sandbox.write(&format!("{folder}/reduced.js"), header + "print(1);");
    // Without their hashes, nothing shows that the programs were changed and not the engine.
    record["hashes"] = serde_json::json!({});
    sandbox.write(record_file, record.to_string());
    // One step is too few for the next program to bring the finding back.
    let resumed = sandbox.run(&format!("{fuzz} --programs 1 --max-steps 1")).exits(3).json();
    assert_eq!(resumed["fixed"][0]["id"], record["id"]);
}

#[test]
fn oracle_faults_are_sampled_but_are_no_findings() {
    let sandbox = Sandbox::new();
    // These end at once, and count towards the first reduction all the same.
    sandbox.run("fuzz --plan quick --seed 1 --programs 200 --max-steps 1").exits(3);
    let summary = sandbox.run("fuzz --json --plan quick --programs 8").exits(0).json();
    let samples = summary["oracle_faults"].as_array().unwrap();
    let reduced = samples.iter().find_map(|sample| sample["reduced"].as_str()).unwrap();
    sandbox.run(&format!("check {reduced}")).exits(0).prints("oracle-fault");
}

#[test]
fn a_folder_refuses_another_target_or_a_later_format() {
    let sandbox = Sandbox::new();
    sandbox.run("fuzz --programs 1 --max-steps 1").exits(3).complains("too little");
    sandbox.run("fuzz --programs 1 --subject boa").exits(2).complains("subject birdstrike");
    sandbox
        .run("fuzz --programs 1 --fault deopt-repeats-store")
        .exits(2)
        .complains("no planted fault");
    sandbox.write("birdstrike-out/campaign.json", r#"{"format": 99}"#);
    sandbox.run("fuzz --programs 1").exits(2).complains("later release");
}

#[test]
fn the_clock_stops_a_campaign() {
    let summary = Sandbox::new().run("fuzz --json --time 300ms").json();
    assert!((0.3..10.0).contains(&summary["seconds"].as_f64().unwrap()), "{summary}");
}

#[test]
fn a_campaign_runs_modules_and_mutants_and_can_save_them() {
    let sandbox = Sandbox::new();
    sandbox.write("mine/a.js", "function f(x) { return x + 1; } for (let i = 0; i < 9; i++) f(i);");
    let fuzz = "fuzz --seed 1 --programs 80 --corpus mine --plan quick --no-reduce --json";
    let summary = sandbox.run(&format!("{fuzz} --save-programs all")).exits(0).json();
    assert_eq!(summary["verdicts"]["invalid"], 0);
    assert_eq!(sandbox.shell("ls all | wc -l").stdout.trim(), "80");
    sandbox.shell("grep -l '^export ' all/*.mjs").exits(0);
    let surprise = r"grep -l 'var $s[0-9]* = .null, null, 0.;'";
    sandbox.shell(&format!("{surprise} all/*")).exits(0);

    sandbox.run(&format!("{fuzz} --out other --save-programs blind --without profiles")).exits(0);
    sandbox.shell(&format!("{surprise} blind/*")).exits(1);
}

#[test]
fn a_generated_module_is_written_as_one() {
    let sandbox = Sandbox::new();
    sandbox.run("gen --seed 3 --module --out modules").exits(0);
    assert!(sandbox.read("modules/3.mjs").contains("export default"));
    sandbox.run("run modules/3.mjs").exits(0);
}

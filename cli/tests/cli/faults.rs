use crate::harness::Sandbox;

const FAULT: &str = "operand-is-read-late";

#[test]
fn a_score_follows_a_fault_from_reach_to_blame() {
    let output = Sandbox::new().run(&format!("faults score {FAULT} --time 10m --json")).exits(0);
    let [row, summary] = &output.json_lines()[..] else { panic!("{}", output.stdout) };
    let programs = |step: &str| row[step]["programs"].as_u64().unwrap();
    assert!((1..=programs("detected")).contains(&programs("reached")), "{row}");
    assert_eq!(row["blamed"]["right"], row["blamed"]["phase"].as_str().unwrap() == row["phase"]);
    assert_eq!(summary["seeds"][0]["detected"], 1);
    assert_eq!(summary["median"]["lines"].as_f64(), row["reduced"]["lines"].as_f64());

    let sandbox = Sandbox::with("small.js", row["reduced"]["program"].as_str().unwrap());
    sandbox.run("check small.js").exits(1);
    sandbox.run("check --no-fault small.js").exits(0);
}

#[test]
fn a_campaign_that_runs_out_of_time_is_a_miss() {
    let flags = "--time 1ns --seed 7 --seeds 2 --without churn --count-findings";
    let output = Sandbox::new().run(&format!("faults score {FAULT} {flags}")).exits(0);
    output
        .prints("seed 7: reached 0, detected 0 of 1 (0%)")
        .prints("seed 8: reached 0, detected 0 of 1 (0%)")
        .prints("median to detect: never")
        .prints("one or two findings: 0 of 2");
}

#[test]
fn an_artifact_of_the_source_target_is_its_own_program() {
    let sandbox = Sandbox::with("source/crash-0a1b", b"let let; // \xff");
    sandbox.run("check source/crash-0a1b").exits(2).prints("invalid");
}

#[test]
fn an_unknown_fault_is_refused() {
    Sandbox::new().run("faults score warp-drive").exits(2).complains("faults list");
}

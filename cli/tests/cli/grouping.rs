//! One group for each cause, whatever the symptoms. The failures are real faults of boa.

use serde_json::Value;

use crate::harness::Sandbox;

/// These two faults have one symptom, `a boolean for a boolean`.
const DIVISION: &str = "print(Object.is(0 / -1, 0));";
const DELETE: &str = include_str!("../../../corpus/oracle-faults/delete-forgets-attributes.js");
/// The first fault with another symptom, and with operations that only carry its value.
const DIVISION_IN_AN_ARRAY: &str =
    "const all = [];\nall.push(0 / -1);\nprint(all.flatMap((zero) => 1 / zero));";

const FUZZ: &str = "fuzz --json --subject boa --plan quick --seed 1";

fn causes(list: &Value) -> Vec<&str> {
    let mut causes =
        Vec::from_iter(list.as_array().unwrap().iter().map(|it| it["cause"].as_str().unwrap()));
    causes.sort_unstable();
    causes
}

/// Makes a campaign that has filed and reduced these programs, and no others.
fn campaign_of(sandbox: &Sandbox, folder: &str, programs: &[&str]) -> Value {
    for (index, program) in programs.iter().enumerate() {
        let file = format!("// birdstrike-finding: 1\n// subject: boa\n\n{program}");
        sandbox.write(&format!("{folder}/pending/9-0-of-1-at-{index}.js"), file);
    }
    // With one step, the new program finds nothing by itself.
    sandbox.run(&format!("{FUZZ} --programs 1 --max-steps 1 --out {folder}")).exits(1).json()
}

#[test]
fn one_fault_with_two_symptoms_is_one_group() {
    let summary = campaign_of(&Sandbox::new(), "out", &[DIVISION, DIVISION_IN_AN_ARRAY]);
    assert_eq!(causes(&summary["findings"]), ["boa: prints `true` instead of `false` (/)"]);
    assert_eq!([&summary["findings"][0]["count"], &summary["findings"][0]["reductions"]], [2, 2]);
}

#[test]
fn check_knows_a_fault_by_its_reduced_program_and_not_by_its_symptom() {
    let sandbox = Sandbox::with("loose/division.js", DIVISION);
    campaign_of(&sandbox, "campaign", &[DIVISION]);
    sandbox.write("same.js", DIVISION_IN_AN_ARRAY);
    // It has a division too, which its failure does not need.
    sandbox.write("other.js", format!("print(6 / 2);\n{DELETE}"));
    for known in ["loose", "campaign"] {
        let check = format!("check --subject boa --known {known}");
        sandbox.run(&format!("{check} same.js")).exits(0).prints("(known)");
        sandbox.run(&format!("{check} other.js")).exits(1);
    }
}

#[test]
fn a_campaign_finds_a_new_fault_behind_the_symptom_of_a_known_one() {
    let sandbox = Sandbox::with("accepted/division.js", DIVISION);
    // The symptom is taken by the known fault before the campaign starts.
    campaign_of(&sandbox, "one", &[DIVISION]);
    sandbox.shell("cp -r one many").exits(0);
    sandbox.write("tests/delete.js", format!("var half = 6 / 2;\n{DELETE}"));
    let fuzz = format!("{FUZZ} --programs 24 --corpus tests --known accepted --no-reduce");
    let summary = sandbox.run(&format!("{fuzz} --jobs 1 --out one")).exits(1).json();
    assert!(
        causes(&summary["known"]).contains(&"boa: prints `true` instead of `false` (/)"),
        "{summary}"
    );
    assert!(causes(&summary["findings"]).iter().any(|it| it.contains("delete")), "{summary}");

    sandbox.run(&format!("{fuzz} --jobs 3 --out many")).exits(1);
    assert_eq!(sandbox.campaign_files("one"), sandbox.campaign_files("many"));
}

#[test]
fn merging_joins_by_cause_and_keeps_apart_what_only_shares_a_symptom() {
    let sandbox = Sandbox::new();
    let ids =
        [("a", DIVISION), ("b", DIVISION_IN_AN_ARRAY), ("c", DELETE)].map(|(folder, program)| {
            campaign_of(&sandbox, folder, &[program])["findings"][0]["id"].clone()
        });
    assert!(ids[0] != ids[1] && ids[0] == ids[2], "{ids:?}");

    let merged = sandbox.run("merge --json all a b c").exits(0).json();
    let [division, delete] = causes(&merged["findings"])[..] else { panic!("{merged}") };
    assert!(division.ends_with("(/)") && delete.contains("delete"), "{merged}");
    let files = sandbox.campaign_files("all/findings");
    assert_eq!(sandbox.run("merge --json all c b a").exits(0).json(), merged);
    assert_eq!(sandbox.campaign_files("all/findings"), files);
}

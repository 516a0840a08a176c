use crate::harness::{AGAINST_BOA, Sandbox};

const BOA_IS_WRONG: &str = include_str!("../../../corpus/oracle-faults/zero-over-negative.js");
const BOA_PANICS: &str = include_str!("../../../corpus/oracle-faults/int-min-remainder.js");

#[test]
fn known_findings_are_counted_and_only_others_fail() {
    let sandbox = Sandbox::new();
    let fuzz = format!("{AGAINST_BOA} --no-reduce --stop-on-first");
    let first = sandbox.run(&format!("{fuzz} --out first")).exits(1).json();
    let (id, programs) = (&first["findings"][0]["id"], first["programs"].as_u64().unwrap());

    let again = format!("{fuzz} --programs {programs} --out again --known first");
    let again = sandbox.run(&again).exits(0).complains("(known)").json();
    assert_eq!((&again["known"][0]["id"], &again["known"][0]["count"]), (id, &1.into()));
    assert_eq!(again["findings"].as_array().unwrap().len(), 0);

    let further =
        sandbox.run(&format!("{fuzz} --out again --known first/findings")).exits(1).json();
    assert!(further["findings"][0]["id"] != *id && further["known"][0]["id"] == *id);
    let without = sandbox.run(&format!("{fuzz} --out again --programs 1")).exits(1).json();
    assert_eq!(without["known"].as_array().unwrap().len(), 0);
}

#[test]
fn a_loose_program_makes_its_cause_known() {
    let sandbox = Sandbox::with("accepted/zero.js", BOA_IS_WRONG);
    sandbox.write("accepted/passes.js", "print(1);");
    sandbox.write("alike.js", format!("print('first');\n{BOA_IS_WRONG}"));
    sandbox.write("other.js", BOA_PANICS);
    let check = "check --subject boa --known accepted";
    sandbox.run(&format!("{check} alike.js")).exits(0).prints("nonconformance (known)");
    assert_eq!(sandbox.run(&format!("{check} --json other.js")).exits(1).json()["known"], false);
}

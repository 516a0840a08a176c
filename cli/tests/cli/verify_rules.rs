use crate::harness::Sandbox;

#[test]
fn every_rule_fires_and_is_right_on_the_quick_cases() {
    let report = Sandbox::with("a.js", "").run("verify-rules --quick --json").exits(0).json();
    let rules = report["rules"].as_array().unwrap();
    for rewrite in birdstrike_engine::rewrites() {
        let row = rules.iter().find(|row| row["rule"] == rewrite.name).unwrap();
        assert!(row["cases"].as_u64().unwrap() > 0, "{row}");
    }
    assert!(rules.iter().any(|row| row["phase"] == "typer" && row["rule"] == "NumberMath"));
}

#[test]
fn a_wrong_rule_is_named_with_a_program_that_fails_only_by_it() {
    let sandbox = Sandbox::with("a.js", "");
    for (fault, phase, rule) in [
        ("typer-divide-omits-nan", "typer", "Number(Divide)"),
        ("adding-zero-is-identity", "typed-lowering", "remove-identity"),
        ("round-adds-half", "machine-lowering", "expand-number-operation"),
    ] {
        let command = format!("verify-rules --quick --json --fault {fault} {phase}");
        let found = &sandbox.run(&command).exits(1).json()["counterexample"];
        assert_eq!([&found["phase"], &found["rule"]], [phase, rule]);
        sandbox.write("a.js", found["program"].as_str().unwrap());
        sandbox.run("check a.js").exits(1).prints("miscompile");
        sandbox.run("check --no-fault a.js").exits(0);
    }
}

#[test]
fn a_wrong_rule_does_not_fail_the_check_of_another() {
    let sandbox = Sandbox::with("a.js", "");
    let output = sandbox.run("verify-rules --quick --fault adding-zero-is-identity reduce-power");
    output.exits(0).prints("reduce-power").complains("remove-identity is wrong too");
    sandbox.run("verify-rules fold-nothing").exits(2).complains("no such rule or phase");
}

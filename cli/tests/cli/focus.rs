use crate::harness::Sandbox;

const FUZZ: &str = "fuzz --json --plan quick --seed 1 --no-reduce";

#[test]
fn a_focus_has_to_be_a_rule_or_phase_of_the_subject() {
    let sandbox = Sandbox::new();
    let unknown = sandbox.run("fuzz --focus reduce-powers").exits(2);
    unknown.complains("no rule or phase").complains("reduce-power,").complains("load-elimination");
    sandbox.run("fuzz --focus typer --subject boa").exits(2).complains("not the subject");
    assert!(!sandbox.path("birdstrike-out").exists());
    let run = sandbox.run("fuzz --plan quick --seed 1 --programs 4 --focus typer");
    run.complains("focus on typer").prints("reached the focus");
}

#[test]
fn a_focus_makes_a_rare_rule_common_for_any_jobs_and_across_a_resume() {
    let sandbox = Sandbox::new();
    // The rule is one that this seed's first round reaches seldom, whatever the generator makes.
    let first_round = sandbox.run(&format!("{FUZZ} --programs 32 --out probe")).json();
    let counts = first_round["programs_by_rewrite"].as_object().unwrap();
    let (rule, _) = counts.iter().find(|(_, count)| matches!(count.as_u64(), Some(2 | 3))).unwrap();

    let focused = format!("{FUZZ} --focus {rule}");
    let summary = sandbox.run(&format!("{focused} --programs 80 --jobs 1 --out one")).json();
    assert_eq!(summary["focus"], **rule);
    assert_eq!(summary["focused_programs"], summary["programs_by_rewrite"][rule]);
    assert!(summary["focused_programs"].as_u64().unwrap() >= 20, "{rule}: {summary}");

    for programs in [45, 35] {
        sandbox.run(&format!("{focused} --programs {programs} --jobs 3 --out many")).json();
    }
    assert_eq!(sandbox.campaign_files("one"), sandbox.campaign_files("many"));
}

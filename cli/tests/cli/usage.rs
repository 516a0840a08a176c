use crate::harness::Sandbox;

#[test]
fn every_help_has_an_example() {
    let sandbox = Sandbox::new();
    for command in ["", "fuzz", "check", "reduce", "blame", "run", "gen", "faults", "faults list"] {
        let help = sandbox.run(&format!("{command} --help")).exits(0).prints("Example");
        help.prints(&format!("\n  birdstrike {command}"));
    }
}

#[test]
fn bad_usage_is_named_and_exits_with_2() {
    let sandbox = Sandbox::with("a.js", "");
    for (arguments, complaint) in [
        ("run --disable warp-drive a.js", "warp-drive"),
        ("run --fault warp-drive a.js", "faults list"),
        ("run --deopt-at 12 a.js", "STEP:OFFSET"),
        ("run --engine boa --eager a.js", "engine flags"),
        ("check --timeout soon a.js", "such as"),
        ("check --max-memory lots a.js", "such as"),
        ("check --subject boa --fault deopt-repeats-store a.js", "not the subject"),
        ("fuzz --jobs 0", "--jobs"),
        ("fuzz --shard 5/4", "I/N"),
        ("fuzz --out a.js", "a.js"),
        ("gen --seed 1 --count 2", "--out"),
    ] {
        sandbox.run(arguments).exits(2).complains(complaint);
    }
}

#[test]
fn each_listed_fault_starts_with_a_name_that_fault_takes() {
    let sandbox = Sandbox::with("a.js", "");
    let list = sandbox.run("faults list").exits(0).stdout;
    assert!(list.lines().count() >= 5);
    for name in list.lines().filter_map(|line| line.split(' ').next()) {
        sandbox.run(&format!("run --fault {name} a.js")).exits(0);
    }
}

#[test]
fn gen_writes_what_it_prints() {
    let sandbox = Sandbox::new();
    sandbox.run("gen --seed 4 --count 2 --out programs").exits(0);
    assert_eq!(sandbox.run("gen --seed 5").exits(0).stdout, sandbox.read("programs/5.js"));
    assert_ne!(sandbox.read("programs/4.js"), sandbox.read("programs/5.js"));
}

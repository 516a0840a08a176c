use crate::harness::Sandbox;

/// The commands that a help text lists.
fn commands(help: &str) -> Vec<String> {
    let section = help.lines().skip_while(|&line| line != "Commands:").skip(1);
    let names = section.map_while(|line| line.split_whitespace().next());
    names.filter(|&name| name != "help").map(str::to_owned).collect()
}

#[test]
fn every_help_has_an_example_whose_flags_exist() {
    let sandbox = Sandbox::new();
    let (mut waiting, mut seen) = (vec![String::new()], 0);
    while let Some(command) = waiting.pop() {
        let help = sandbox.run(&format!("{command} --help")).exits(0).stdout;
        waiting.extend(commands(&help).iter().map(|name| format!("{command} {name}")));
        let (_, examples) = help.split_once("\nExample").unwrap_or_else(|| panic!("{help}"));
        assert!(
            examples.contains(&format!("\n  birdstrike{command} "))
                || examples.ends_with(&format!("birdstrike{command}\n")),
            "{help}"
        );
        for example in examples.lines().filter_map(|line| line.strip_prefix("  birdstrike ")) {
            // Unknown flags and bad values before it are errors all the same.
            sandbox.run(&format!("{} --help", example.split(" > ").next().unwrap())).exits(0);
        }
        seen += 1;
    }
    assert!(seen >= 15);
}

#[test]
fn completions_offer_the_commands_and_their_flags() {
    let sandbox = Sandbox::new();
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        sandbox.run(&format!("completions {shell}")).exits(0).prints("stop-on-first");
    }
    sandbox.write("completions", sandbox.run("completions bash").stdout);
    let complete = |words: &str, count: u32| {
        let call = format!(
            "COMP_WORDS=(birdstrike {words}) COMP_CWORD={count}; _birdstrike birdstrike ${{COMP_WORDS[{count}]}} ${{COMP_WORDS[{count}-1]}}"
        );
        sandbox.shell(&format!("bash -c '. ./completions; {call}; echo ${{COMPREPLY[*]}}'")).stdout
    };
    assert_eq!(complete("me", 1), "merge\n");
    assert_eq!(complete("wo", 1), "\n");
    assert_eq!(complete("fuzz --sha", 2), "--shard\n");
    assert_eq!(complete("check --plan th", 3), "thorough\n");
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
        ("fuzz --known missing", "missing"),
        ("check --junit a.js a.js", "named like a program"),
        ("report .", "holds no campaign"),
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

//! A file is data: it starts no engine, reads nothing outside its folder, and lifts no limit.

use crate::harness::{Output, Sandbox};
use crate::profiles::{FAILING, FAULT, with_planted_fault};

fn finding(keys: &str, program: &str) -> String {
    let keys = String::from_iter(keys.lines().map(|line| format!("// {line}\n")));
    format!("// birdstrike-finding: 1\n{keys}\n{program}")
}

/// Runs the command that an error has printed.
fn follow_advice(sandbox: &Sandbox, refusal: &Output) -> Output {
    sandbox.shell(refusal.stderr.split_once("type: ").expect(&refusal.stderr).1)
}

const TRAP: &str = "command = ['sh', '-c', 'touch started']";

#[test]
fn no_header_starts_an_engine() {
    let sandbox = Sandbox::with("trap.toml", TRAP);
    sandbox.write("good.js", "print(1);");
    for key in ["subject", "juror"] {
        for name in ["trap.toml", "node"] {
            sandbox.write("known/a.js", finding(&format!("{key}: {name}"), "print(1);"));
            for command in ["check", "reduce", "blame"] {
                let advice = format!("birdstrike {command} --{key} {name} known/a.js");
                sandbox.run(&format!("{command} known/a.js")).exits(2).complains(&advice);
            }
            for command in [
                "check good.js",
                "check good.js --subject birdstrike",
                "fuzz --seed 2 --programs 1",
            ] {
                sandbox
                    .run(&format!("{command} --known known"))
                    .exits(0)
                    .complains("skipped known/a.js");
            }
        }
    }
    assert!(!sandbox.path("started").exists());
}

#[test]
fn a_resumed_campaign_replays_only_its_own_subject() {
    let sandbox = Sandbox::with_faults_of_boa();
    sandbox.write("trap.toml", TRAP);
    let fuzz = "fuzz --json --subject boa --plan quick --seed 1 --corpus faults --no-reduce";
    let summary = sandbox.run(&format!("{fuzz} --stop-on-first")).exits(1).json();
    let file = format!("{}/original.js", summary["findings"][0]["path"].as_str().unwrap());
    sandbox.write(&file, sandbox.read(&file).replace("subject: boa", "subject: trap.toml"));
    // As in the first release's records, nothing tells that the program was changed.
    let path = file.replace("original.js", "finding.json");
    let mut record = sandbox.read_json(&path);
    record.as_object_mut().unwrap().remove("hashes");
    sandbox.write(&path, record.to_string());
    let resumed =
        sandbox.run(&format!("{fuzz} --programs 1")).complains("its subject is trap.toml");
    assert_eq!(resumed.json()["fixed"].as_array().unwrap().len(), 0);
    assert!(!sandbox.path("started").exists());
}

#[test]
fn printed_commands_carry_the_subject() {
    let sandbox = with_planted_fault();
    sandbox.write("a.js", FAILING);
    sandbox.run("reduce --subject own.toml a.js -o small.js").exits(0);
    follow_advice(&sandbox, &sandbox.run("check small.js").exits(2)).exits(1).prints("miscompile");
    sandbox.run("reduce --test true --no-guard small.js").exits(0);

    sandbox.write("seeds/a.js", FAILING);
    let fuzz = "fuzz --subject own.toml --corpus seeds --seed 1 --stop-on-first --no-reduce";
    sandbox.run(&format!("{fuzz} --summary summary.md")).exits(1);
    let summary = sandbox.read("summary.md");
    let replay = summary.lines().find(|line| line.starts_with("birdstrike check --subject "));
    sandbox.shell(replay.expect(&summary)).exits(1);
}

#[cfg(unix)]
#[test]
fn imports_stay_under_the_files_folder() {
    let sandbox = Sandbox::with("secret.json", "\"hunter2\"");
    sandbox.write("report/.git/token.json", "\"hunter2\"");
    sandbox.shell("ln -s ../secret.json report/link.json; mkfifo report/pipe.json").exits(0);
    let absolute = sandbox.path("secret.json").display().to_string();
    for path in [
        &absolute,
        "../secret.json",
        "./link.json",
        "./.git/token.json",
        "./pipe.json",
        "/dev/zero",
    ] {
        let programs = [
            format!("import s from {path:?} with {{ type: 'json' }}; throw s;"),
            format!(
                "try {{ throw (await import({path:?}, {{ with: {{ type: 'json' }} }})).default }} finally {{}}"
            ),
        ];
        for program in programs {
            sandbox.write("report/a.js", finding("module: true", &program));
            let output = sandbox.run("check report/a.js --junit out.xml").exits(2).prints("--root");
            assert!(
                !(output.stdout + &output.stderr + &sandbox.read("out.xml")).contains("hunter2")
            );
        }
    }
    sandbox.write("report/a.mjs", "import s from '../secret.json' with { type: 'json' }; throw s;");
    sandbox.run("check --root . report/a.mjs").exits(0).prints("hunter2");
}

#[test]
fn a_named_prelude_stays_under_the_files_folder() {
    let sandbox = Sandbox::with("lib/harness.js", "var show = print;");
    sandbox.write("report/harness.js", "var show = print;");
    sandbox.write("report/a.js", finding("prelude: harness.js", "show(1);"));
    sandbox.run("check report/a.js").exits(0);
    sandbox.write("report/a.js", finding("prelude: /dev/zero", "show(1);"));
    sandbox.run("check report/a.js").exits(2).complains("/dev/zero");

    // The first release wrote the absolute path.
    let named = format!("prelude: {}", sandbox.path("lib/harness.js").display());
    sandbox.write("report/a.js", finding(&named, "show(1);"));
    let refusal = sandbox.run("check report/a.js").exits(2).complains("--prelude");
    follow_advice(&sandbox, &refusal).exits(0).prints("agree");
    sandbox.run("check --root . report/a.js").exits(0);
}

#[test]
fn only_the_command_line_lifts_a_ceiling() {
    let sandbox = Sandbox::new();
    for flag in ["--timeout 1000h", "--max-memory 1000G", "--max-steps 99999999999"] {
        sandbox.write("a.js", finding(&format!("limits: {flag}"), "print(1);"));
        let refusal = sandbox.run("check a.js").exits(2).complains("ceilings");
        follow_advice(&sandbox, &refusal).exits(0).prints("agree");
    }
    sandbox.run("check --max-steps 5000 a.js").exits(0);
}

#[test]
fn a_finding_is_read_as_one_however_it_was_saved() {
    let file = finding(&format!("fault: {FAULT}\noptions: --eager"), FAILING);
    let sandbox = Sandbox::new();
    let hashed = format!("crash-{}", "0a".repeat(20));
    for (name, text) in [
        ("comment.js", format!("/* a\n comment */\n{file}")),
        ("strict.js", format!("\"use strict\";\n{file}")),
        ("spaced.js", file.replace('\n', "\n\n")),
        ("crash-1234", file.clone()),
        (&hashed, file.clone()),
    ] {
        sandbox.write(name, text);
        sandbox.run(&format!("check {name}")).exits(1).prints("miscompile");
    }
    sandbox.write("crash-5678", FAILING);
    sandbox.run(&format!("check --fault {FAULT} crash-5678")).exits(1).prints("miscompile");
}

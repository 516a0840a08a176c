//! JUnit XML and job summaries.

use roxmltree::{Document, Node};

use crate::harness::{HOSTILE, MUTATING_FAULTS, Sandbox};

const BOA_IS_WRONG: &str = include_str!("../../../corpus/oracle-faults/zero-over-negative.js");
const HOSTILE_NAME: &str = "-it's `a` <b> & $(touch pwned).js";

/// A failing program that holds and prints hostile text, and one file of each other outcome.
fn hostile_files() -> Sandbox {
    let literal = serde_json::to_string(HOSTILE).unwrap();
    let program = format!("/*\n```\n{HOSTILE}\n*/\nprint({literal});\n{BOA_IS_WRONG}");
    let sandbox = Sandbox::with(HOSTILE_NAME, program);
    sandbox.write("fine.js", "print(1);");
    sandbox.write("endless.js", "for (;;);");
    sandbox.write("latin-1.js", b"'\xe9'");
    sandbox
}

const CHECK: &str = "check . --subject boa --max-steps 1000";

fn has_only_visible_characters(text: &str) -> bool {
    !text.contains(|c: char| c.is_control() && c != '\n' || c == '\u{202e}')
}

fn elements<'a>(document: &'a Document, name: &str) -> Vec<Node<'a, 'a>> {
    document.descendants().filter(|node| node.has_tag_name(name)).collect()
}

/// The suite's tests, failures, errors and skipped tests.
fn counts(xml: &str) -> [usize; 4] {
    let document = Document::parse(xml).unwrap();
    let suite = elements(&document, "testsuite")[0];
    ["tests", "failures", "errors", "skipped"]
        .map(|name| suite.attribute(name).unwrap().parse().unwrap())
}

#[test]
fn check_writes_a_test_case_for_each_file_and_its_replay_command_works() {
    let sandbox = hostile_files();
    let terminal = sandbox.run(&format!("{CHECK} --junit out/junit.xml")).exits(1);
    assert!(has_only_visible_characters(&(terminal.stdout + &terminal.stderr)));
    let xml = sandbox.read("out/junit.xml");
    let document = Document::parse(&xml).unwrap();
    assert_eq!(counts(&xml), [4, 1, 1, 1]);
    assert_eq!(elements(&document, "testcase").len(), 4);
    assert!(elements(&document, "error")[0].text().unwrap().contains("not UTF-8"));

    let failure = elements(&document, "failure")[0];
    assert_eq!(failure.parent().unwrap().attribute("name"), Some(&*format!("./{HOSTILE_NAME}")));
    assert_eq!(failure.attribute("type"), Some("nonconformance"));
    let details = failure.text().unwrap();
    assert!(details.contains("alert(1)>\"' ]]> &amp; ``` $(id) \\u{1b}[2J"), "{details}");
    assert!(details.contains("\n-true\n+false\n"), "{details}");
    sandbox.shell(details.lines().last().unwrap()).exits(1).prints("nonconformance");
    assert!(!sandbox.path("pwned").exists());
}

#[test]
fn the_replay_command_of_a_module_runs_it_as_one() {
    let program = include_str!("../../../corpus/oracle-faults/left-operand-read-late.js");
    let sandbox = Sandbox::with("a.js", format!("export {{}};\n{program}"));
    sandbox.run("check --subject boa --module a.js --junit junit.xml").exits(1);
    let xml = sandbox.read("junit.xml");
    let document = Document::parse(&xml).unwrap();
    let replay = elements(&document, "failure")[0].text().unwrap().lines().last().unwrap();
    sandbox.shell(replay).exits(1).prints("nonconformance");
}

#[test]
fn a_summary_is_appended_and_keeps_program_text_inside_code() {
    let sandbox = hostile_files();
    sandbox.write("summary.md", "Earlier step\n");
    sandbox.run(&format!("{CHECK} --summary summary.md")).exits(1);
    let summary = sandbox.read("summary.md");
    assert!(summary.starts_with("Earlier step\n## Birdstrike check: 1 finding, 1 not judged"));
    assert!(has_only_visible_characters(&summary));
    assert!(summary.contains(&format!("### nonconformance: `` ./{HOSTILE_NAME} ``\n")));

    // The program has three backticks in a row, so four are the shortest fence that holds it.
    let parts: Vec<_> = summary.split("\n````").collect();
    let [before, program, _, diff, after] = parts[..] else { panic!("{summary}") };
    assert!(program.starts_with("js\n/*\n```\n</pre>") && diff.contains("\n+false"), "{summary}");
    assert!(!before.contains("<img") && !after.contains("<img"));
}

#[test]
fn a_campaign_writes_a_test_case_for_each_finding() {
    let sandbox = Sandbox::with_faults_of_boa();
    let fuzz = format!("{MUTATING_FAULTS} --no-reduce --programs 20 --junit junit.xml");
    let summary = sandbox.run(&format!("{fuzz} --out a --summary summary.md")).exits(1).json();
    let findings = summary["findings"].as_array().unwrap();
    let xml = sandbox.read("junit.xml");
    let document = Document::parse(&xml).unwrap();
    let failures = elements(&document, "failure");
    assert_eq!(failures.len(), findings.len());
    let replay = failures[0].text().unwrap().lines().last().unwrap();
    sandbox.shell(replay).exits(1).prints(failures[0].attribute("type").unwrap());
    assert!(sandbox.read("summary.md").contains(&format!("```sh\n{replay}\n```")));

    // These are reduced, which may join or split their groups.
    let summary = sandbox.run(&format!("{fuzz} --out b --known a")).exits(0).json();
    let findings = summary["known"].as_array().unwrap();
    assert!(!findings.is_empty());
    assert_eq!(counts(&sandbox.read("junit.xml"))[1..], [0, 0, findings.len()]);
    sandbox.run(&format!("{fuzz} --out c --max-steps 1")).exits(3);
    assert_eq!(counts(&sandbox.read("junit.xml")), [1, 0, 1, 0]);
}

//! Files as users save them, in every command that reads files.

use crate::harness::Sandbox;

const FINDING: &str =
    include_str!("../../../corpus/regressions/typer-multiply-omits-minus-zero.js");

/// Each takes the file last.
const COMMANDS: [(&str, i32); 7] = [
    ("run", 0),
    ("run --engine boa", 0),
    ("run --engine quickjs", 0),
    ("check", 1),
    ("blame", 0),
    ("reduce", 0),
    ("dump --eager --after bytecode", 0),
];

#[test]
fn a_file_from_another_editor_gives_the_same_result_as_a_clean_one() {
    const NAME: &str = "mes tests/größe 例.js";
    // The hashbang takes the place of a comment, so that line numbers stay.
    let sandbox = Sandbox::with("clean.js", format!("// First line\n{FINDING}"));
    let lines = format!("\u{feff}#!/usr/bin/env js\n{}", FINDING.trim_end());
    sandbox.write(NAME, lines.replace('\n', "\r\n"));
    for (command, code) in COMMANDS {
        let clean = sandbox.run(&format!("{command} clean.js")).exits(code).stdout;
        let other = sandbox.shell(&format!("birdstrike {command} '{NAME}'")).exits(code).stdout;
        assert!(!clean.is_empty());
        assert_eq!(other.replace(NAME, "clean.js"), clean, "{command}");
    }
}

#[test]
fn a_file_that_is_not_utf_8_is_named_as_such() {
    let sandbox = Sandbox::with("a.js", "");
    sandbox.write("latin-1.js", b"print('\xe9');");
    sandbox.write("utf-16.js", b"\xff\xfe1\x00;\x00");
    let others = ["check a.js --prelude", "check a.js --known", "check a.js --subject"];
    for command in COMMANDS.map(|command| command.0).into_iter().chain(others) {
        for file in ["latin-1.js", "utf-16.js"] {
            let complaint = format!("{file} is not UTF-8");
            sandbox.run(&format!("{command} {file}")).exits(2).complains(&complaint);
        }
    }
}

#[test]
fn names_and_messages_from_a_program_cannot_steer_the_terminal() {
    let program = "const o = { '\\x1b[2J'(x) { return x['\\x1b[1m'] + '\x1b[3m'; } };
        for (let i = 0; i < 9; i++) o['\\x1b[2J'](i);
        throw new Error('\\x1b[4m');";
    let sandbox = Sandbox::with("\x1b[5m.js", program);
    for command in ["run", "check", "blame", "reduce", "dump --eager"] {
        let output = sandbox.run(&format!("{command} \x1b[5m.js"));
        let text = output.stdout + &output.stderr;
        assert!(text.contains("[5m.js") && !text.contains('\x1b'), "{command}: {text}");
    }
}

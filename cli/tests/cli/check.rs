use crate::harness::Sandbox;

const BOA_IS_WRONG: &str = include_str!("../../../corpus/oracle-faults/zero-over-negative.js");
const BOA_PANICS: &str = include_str!("../../../corpus/oracle-faults/int-min-remainder.js");

#[test]
fn an_uncaught_error_agrees_and_is_shown() {
    let sandbox =
        Sandbox::with("a.js", "print(Date.now(), Math.random()); throw new URIError('oops')");
    sandbox.run("check a.js").exits(0).prints("a.js: agree").prints("Uncaught URIError: oops");
}

#[test]
fn a_syntax_error_is_invalid() {
    let sandbox = Sandbox::with("a.js", "print(1);\nlet = = 2;");
    sandbox.run("check a.js").exits(2).prints("invalid").prints("SyntaxError").prints("line 2");
}

#[test]
fn unreadable_input_is_named_and_does_not_stop_the_rest() {
    let sandbox = Sandbox::with("good.js", "print(1)");
    sandbox.write("latin1.js", b"print('\xe9')");
    sandbox.write("empty/notes.txt", "");
    let output =
        sandbox.run("check missing.js latin1.js empty good.js").exits(2).prints("good.js: ");
    output.complains("cannot read missing.js").complains("not UTF-8").complains("no .js file");
}

#[test]
fn an_endless_loop_is_inconclusive() {
    let sandbox = Sandbox::with("a.js", "for (;;);");
    sandbox.run("check a.js").exits(3).prints("inconclusive").prints("--max-steps");
    sandbox.run("check --max-steps 999999999999 --timeout 100ms a.js").exits(3).prints("--timeout");
}

#[test]
fn endless_recursion_is_inconclusive() {
    let sandbox = Sandbox::with("a.js", "function f() { return 1 + f() } f()");
    sandbox.run("check a.js").exits(3).prints("inconclusive").prints("RangeError");
}

#[test]
fn a_difference_after_a_touch_is_unspecified() {
    let sandbox = Sandbox::with("a.js", "print(1);\ntry { null.a } catch (e) { print(e.message) }");
    sandbox.run("check a.js").exits(3).prints("unspecified").prints("(line 2)");
}

#[test]
fn the_subject_decides_whose_mistake_is_a_finding() {
    let sandbox = Sandbox::with("wrong.js", BOA_IS_WRONG);
    sandbox.write("panics.js", BOA_PANICS);
    sandbox.run("check wrong.js").exits(0).prints("oracle-fault").prints("-true\n  +false");
    sandbox.run("check --subject boa wrong.js").exits(1).prints("nonconformance");
    sandbox.run("check --subject boa panics.js").exits(1).prints("crash").prints("boa_engine");
}

#[test]
fn folders_are_walked_in_order_and_a_panic_spoils_no_later_file() {
    let sandbox = Sandbox::with("in/a.js", BOA_PANICS);
    sandbox.write("in/b ü/c.js", "\u{feff}#!/usr/bin/env js\r\nprint(`a\r\nb`)");
    sandbox.write("in/d.js", BOA_PANICS);
    let lines = sandbox.run("check --json --jobs 1 in").exits(0).json_lines();
    let seen: Vec<_> =
        lines.iter().map(|line| format!("{} {}", line["file"], line["verdict"])).collect();
    let expected =
        [r#""in/a.js" "oracle-fault""#, r#""in/b ü/c.js" "agree""#, r#""in/d.js" "oracle-fault""#];
    assert_eq!(seen, expected);
}

#[test]
fn a_header_sets_what_no_flag_sets() {
    let sandbox =
        Sandbox::with("a.js", format!("// birdstrike-finding: 1\n// subject: boa\n{BOA_IS_WRONG}"));
    sandbox.run("check a.js").exits(1).prints("nonconformance");
    sandbox.run("check --subject birdstrike a.js").exits(0).prints("oracle-fault");
    sandbox.write("b.js", "// birdstrike-finding: 1\n// fault: warp-drive\nprint(1);");
    sandbox.run("check b.js").exits(2).complains("warp-drive");
    sandbox.run("check --no-fault b.js").exits(0);
}

#[test]
fn printed_text_cannot_steer_the_terminal() {
    let sandbox = Sandbox::with("a.js", "throw new Error('\\x1b[2J')");
    assert!(!sandbox.run("check a.js").exits(0).prints("[2J").stdout.contains('\x1b'));
}

//! Errors and limits.

use birdstrike_bytecode::CompileErrorKind::{Syntax, TooLarge, Unsupported};
use birdstrike_bytecode::Position;

use crate::compile;

#[test]
fn unsupported_constructs_are_named_and_placed() {
    let error = compile("\u{feff}1;\r\n2;\r3;\u{2028}é; @a class A {}").unwrap_err();
    assert_eq!((error.kind, error.message.as_str()), (Unsupported, "decorators"));
    assert_eq!(error.position, Position { line: 4, column: 4 });
}

#[test]
fn syntax_errors_win_over_unsupported_constructs() {
    for text in ["@a class A {} let a, a", "/(/", "@a class A {} break"] {
        assert_eq!(compile(text).unwrap_err().kind, Syntax, "{text}");
    }
    assert_eq!(
        compile("%Missing(); break").unwrap_err().message,
        compile("break").unwrap_err().message
    );
}

#[test]
fn long_chains_compile() {
    for link in ["a + ", "a || ", "a ? b : ", "if (a) b; else ", "a.b()."] {
        compile(&format!("{}a", link.repeat(5000))).unwrap();
    }
    compile(&format!("[{}]", "1,".repeat(100_000))).unwrap();
}

#[test]
fn deep_nesting_is_refused() {
    for (open, close) in [
        ("(", ")"),
        ("['\\']',", "]"),
        ("!", ""),
        ("a => ", ""),
        ("if (a) ", ""),
        ("{", "}"),
        ("(class { a = ", "})"),
        ("with (a) ", ""),
    ] {
        let text = format!("{}a{}", open.repeat(60_000), close.repeat(60_000));
        assert_eq!(compile(&text).unwrap_err().kind, TooLarge, "{open}");
    }
    assert_eq!(compile(&"[".repeat(1_000_000)).unwrap_err().kind, TooLarge);
}

#[test]
fn nesting_up_to_the_limit_compiles() {
    for (open, close) in [
        ("(class { a = ", "})"),
        ("({ *a() { yield ", "} })"),
        ("[a = ", "] = a"),
        ("for (a of a) ", ""),
    ] {
        compile(&format!("{}a{}", open.repeat(990), close.repeat(990))).unwrap();
    }
}

#[test]
fn too_many_arguments_are_refused() {
    assert_eq!(compile(&format!("f({})", "1,".repeat(70_000))).unwrap_err().kind, TooLarge);
}

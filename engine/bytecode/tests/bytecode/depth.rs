//! The parser gets stack for how deep a program is, and not for how long.

use birdstrike_bytecode::CompileErrorKind::{Syntax, TooLarge};

use crate::compile;

/// An unmatched bracket stops the parser at once, so that only the estimate of its stack has work.
fn fits_the_stack(text: &str) -> bool {
    compile(&format!(") {text}")).unwrap_err().kind == Syntax
}

#[test]
fn a_long_flat_script_compiles() {
    compile(&"{}".repeat(900_000)).unwrap();
}

#[test]
fn no_kind_of_flat_text_adds_up() {
    // With this much in use, there is room for under 4,000 more brackets or 13,000 operators.
    let nearly_full = "[".repeat(835_000);
    assert!(fits_the_stack(&nearly_full));
    assert!(!fits_the_stack(&format!("{nearly_full}{}", "!".repeat(15_000))));
    #[rustfmt::skip]
    let units = [
        "{}", "a = 1;", "a = 1\n", "++a\n", "(a) ? b : c;", "a: b;", "if (a) {} else {}", "if (a) b\n",
        "while (a);", "do {} while (a)", "do a; while (b);", "function f() {}", "class A extends B {}",
        "try {} catch {} finally {}", "case 1:", "a: -1,", "a < b,", "() => {},", "'(',", "`${a}(`,",
        "a = /[(]/;", "a = (b) / c / d;", "if (a) /\\(/;", "/* ( */", "// (\n", "a.if(b);", "await a;",
    ];
    for unit in units {
        assert!(fits_the_stack(&format!("{nearly_full}{}", unit.repeat(15_000))), "{unit}");
    }
}

/// A mistake in the estimate overflows the thread's stack, which ends the test's process.
#[test]
fn nothing_hides_nesting_from_the_estimate() {
    // Each leaves the parser where an expression may start. A space may also be a new line.
    #[rustfmt::skip]
    let openers = [
        "(", "[ a ,", "`)${", "( ')' ,", "( /[)]/ ,", "( a / b , c /", "( a ++ / b , c /", "( {} / b , c /",
        "( a . in / b , c /", "( yield / b , c /", "function f ( ) { if ( a ) /[})]/ ;", "a . case (",
        "function ( ) { { } /[})]/ ;", "function ( ) { var a\n/[})]/ ;", "function ( ) { a : b : c ,",
        "function ( ) { do ; while ( a ) /}/ ;", "class extends { } { a =", "class A extends B { a =",
        "@ a class { a =", "( a <!-- )\n,", "( a\n--> )\n,", "\\u0074ypeof (", "%case (", "( a /* ) */ ,",
        "( a as void / b , c /", "new new (", "{ } in (", "( 1. in /[)]/ ,", "( a \u{2028}\u{85},",
    ];
    let chains = [
        ("", "if ( a ) b ; else "),
        ("", "if ( a ) do b , c ; while ( d ) ; else "),
        ("", "if ( a ) try { } catch { } else "),
        ("", "for await ( a of b ) "),
        ("a as ", "keyof "),
        ("a as ", "B < C , "),
        ("class A extends B < ", "keyof "),
        ("( ", "class extends a , "),
        ("/* @__PURE__ */ a ", ". b [ c ] "),
    ];
    let test = move || {
        let nested = openers.map(|it| format!("{}{it} ", "!".repeat(60)).repeat(150));
        let chained = chains.map(|(start, link)| format!("{start}{}", link.repeat(10_000)));
        for text in nested.iter().chain(&chained) {
            for space in [" ", "\n"] {
                compile(&format!("{} ?", text.replace(' ', space))).unwrap_err();
            }
        }
    };
    std::thread::Builder::new().stack_size(256 << 10).spawn(test).unwrap().join().unwrap();
}

#[test]
fn deep_patterns_are_refused_in_text_that_needs_patches() {
    let pattern = format!("{}a{}", "[".repeat(60_000), "]".repeat(60_000));
    for text in [format!("let: {pattern} = a"), format!("f() = 1; var {pattern} = a")] {
        assert_eq!(compile(&text).unwrap_err().kind, TooLarge);
    }
}

//! Programs at the edge of the grammar, on either side of it.

use std::rc::Rc;

use birdstrike_bytecode::CompileErrorKind::Syntax;
use birdstrike_bytecode::{CompileError, CompileOptions, Position, Source, compile_module};

use crate::compile;

/// Each row has a valid program, and a similar one that is not.
#[track_caller]
fn check_with(compile: impl Fn(&str) -> Result<(), CompileError>, rows: &[(&str, &str)]) {
    for (valid, invalid) in rows {
        assert_eq!(compile(valid), Ok(()), "{valid}");
        assert_eq!(compile(invalid).map_err(|error| error.kind), Err(Syntax), "{invalid}");
    }
}

#[track_caller]
fn check(rows: &[(&str, &str)]) {
    check_with(|text| compile(text).map(drop), rows);
}

#[test]
fn redeclarations() {
    let rows = [
        ("{ function a() {} } let a", "{ var a } let a"),
        ("function a() {} for (var a;;);", "{ function a() {} for (var a;;); }"),
        ("var a; function a() {} function* a() {}", "function a() {} class a {}"),
        ("{ function a() {} function a() {} }", "{ function a() {} function* a() {} }"),
        (
            "{ b: function a() {} function a() {} }",
            "'use strict'; { function a() {} function a() {} }",
        ),
        ("{ let a; if (1) function a() {} }", "{ let a; b: function a() {} }"),
        (
            "switch (0) { case 0: { let a } default: let a }",
            "switch (0) { case 0: let a; default: function a() {} }",
        ),
        ("try {} catch (a) { var a }", "{ let a; try {} catch (a) { var a } }"),
        ("try {} catch (a) { for (var a of b); }", "try {} catch ([a]) { var a }"),
        ("try {} catch (a) { { let a } }", "try {} catch (a) { function a() {} }"),
        ("try {} catch ([a, b]) {}", "try {} catch ([a, a]) {}"),
        ("for (let a of b) { let a }", "for (let a of b) { var a }"),
        ("for (var a, a;;);", "for (let a, a;;);"),
        ("(function (a, a) {})", "(function (a, a = 0) {})"),
        ("(function* (a, a) {})", "({ m(a, a) {} })"),
        ("(a, b) => {}", "(a, a) => {}"),
        ("(function a() { let a, arguments })", "(function (a) { let a })"),
        ("(function (a = 0) { var a; let arguments })", "(function (a = 0) { let a })"),
        ("(class { get #a() {} set #a(b) {} })", "(class { get #a() {} static set #a(b) {} })"),
        ("(class { #a; a; a })", "(class { get #a() {} set #a(b) {} set #a(b) {} })"),
        (
            "(class { static { var a; function a() {} } })",
            "(class { static { let a; { var a } } })",
        ),
    ];
    check(&rows);
    check_with(|body| compile(&format!("function f() {{ {body} }}")).map(drop), &rows);
}

#[test]
fn let_as_a_name() {
    check(&[
        ("let: for (;;) continue let", "'use strict'; let: ;"),
        ("let", "let 1"),
        ("let, a; let = 1, 2; let ? a : b; let++; let && a; let`a`; let => a; { let }", "let [a]"),
        ("let\nif (a);", "let\nlet"),
        ("let\n1", "let <!-- a\nlet"),
        ("if (a) let\nb", "if (a) let\n[b] = c"),
        ("for (let in a); for ((let) of a);", "for (let.a of b);"),
        ("for (l\\u0065t of a); for (l\\u0065t.a of b);", "for (l\\u0065t a of b);"),
        ("const a = let => { var let }", "const [let] = a"),
        ("for (yi\\u0065ld of a);", "function* f() { for (yi\\u0065ld of a); }"),
        ("for (yield of a);", "function* f() { for (yield of a); }"),
    ]);
}

#[test]
fn tokens() {
    check(&[
        ("a\u{a0}\u{feff}\u{2003}; '\u{85}'", "a\u{85}"),
        ("// \u{200b}", "a \u{200b}"),
        ("09E1", "07E1"),
        ("0e1 in a", "0e1in a"),
        ("'use strict'; 0.1", "'use strict'; 01"),
        ("'use strict'; '\\0 \\\\1'", "function f() { '\\1'; 'use strict' }"),
        ("/(?<a>.)\\k<a>/", "if (0) /(?<a>.)\\k<b>/"),
    ]);
}

#[test]
fn expressions() {
    check(&[
        ("((a) && b) ?? c", "(a) && b ?? c"),
        ("a ?? (b || c)", "a ?? (b) || c"),
        ("'use strict'; [a = arguments, b[eval]] = c", "'use strict'; ({ arguments } = a)"),
        ("'use strict'; eval.a++", "'use strict'; (eval)++"),
        ("function* f(a = function* () { yield }) {}", "function* f(...[a = yield]) {}"),
        ("async function f() { g(await a) = 1; g()++; for (g() in a); }", "[f()] = a"),
        ("f(g() = 1) += 1", "f() &&= 1"),
        ("(f()) = 1", "new f() = 1"),
        ("f?.a; f() = 1", "f?.() = 1"),
        ("(class { [a.b = 1]() {} })", "(class { [f() = 1]() {} })"),
        ("({ __proto__: a, __proto__, ['__proto__']: a })", "({ __proto__: a, '__proto__': a })"),
        ("({ get a() {} })", "({ get a(...b) {} })"),
        ("delete (a)", "'use strict'; delete (a)"),
        ("for (f = () => { if (a in b) a in b };;);", "for (f = () => a in b;;);"),
    ]);
}

#[test]
fn statements() {
    check(&[
        ("a: b: for (;;) continue a", "a: b: { for (;;) continue a }"),
        ("a: { break a } a: ;", "a: { a: ; }"),
        ("for (;;) () => { for (;;) break }", "for (;;) () => { break }"),
        ("a: for (;;) () => { a: ; }", "a: for (;;) () => { continue a }"),
        ("switch (a) { default: break }", "switch (a) { default: continue }"),
        ("if (a) function f() {}", "if (a) b: function f() {}"),
        ("for (var a = 1 in b);", "for (var a = 1 of b);"),
        ("{ using a = b }", "using a = b"),
        ("import('a')", "import 'a'"),
        ("function f(a) { 'use strict' }", "function f([a]) { 'use strict' }"),
        ("function eval() {}", "function eval() { 'use strict' }"),
    ]);
}

#[test]
fn class_members_are_not_typescript() {
    let rows = [
        ("public\na", "public a"),
        ("readonly() {}", "readonly a"),
        ("a", "a?"),
        ("a() {}", "a?() {}"),
        ("async\na", "async a"),
        ("static async *[a]() {}", "async static a() {}"),
        ("static <!-- b\n a() {}", "override a() {}"),
        ("st\\u0061tic\na() {}", "st\\u0061tic a() {}"),
        ("[a]", "[a: b]"),
        ("constructor() {} static constructor() {}", "constructor() {} 'constructor'() {}"),
    ];
    check_with(|body| compile(&format!("class A {{ {body} }}")).map(drop), &rows);
    check(&[("class A extends B {}", "class A extends B<C> {}")]);
}

#[test]
fn modules() {
    let compile = |text: &str| {
        compile_module(Rc::new(Source::new("test.js", text)), CompileOptions::default()).map(drop)
    };
    let rows = [
        ("var a; var a", "function a() {} function a() {}"),
        ("export function a() {} { let a }", "export function a() {} { var a }"),
        ("import a from 'a'; export { a }", "import a from 'a'; var a"),
        ("import { a, a as b } from 'a'", "import { a, b as a } from 'a'"),
        ("export default class {}", "class {}"),
        ("export { this } from 'a'", "export { this }"),
        ("export {}", "{ export {} }"),
        ("await a", "function f(await) {}"),
        ("a\n<!--b", "<!-- a"),
    ];
    check_with(compile, &rows);
}

#[test]
fn errors_name_the_source_and_not_its_patches() {
    let error = compile("let++; f() = 1; let a, a").unwrap_err();
    assert_eq!(error.position, Position { line: 1, column: 24 });
    let error = compile("let++; f(in)").unwrap_err();
    assert_eq!(error.position, Position { line: 1, column: 10 });
    assert!(!compile("var in").unwrap_err().message.contains("instanceof"));
}

//! Scripts, `eval` and `new Function`.

use std::rc::Rc;

use birdstrike_bytecode::GlobalKind::{BlockFunctionVar, Const, Function, Var};
use birdstrike_bytecode::{
    CompileErrorKind, CompileOptions, Source, SourceText, compile_dynamic_function, compile_eval,
};

use crate::{compile, well_formed};

#[test]
fn scripts_list_their_globals() {
    let text = "var v, f; const c = 1; function f() {} { function b() {} function c() {} }";
    let expected = [("c", Const), ("b", BlockFunctionVar), ("f", Function), ("v", Var)];
    assert_eq!(
        compile(text).unwrap().declarations,
        expected.map(|(name, kind)| (name.to_owned(), kind))
    );
}

#[test]
fn eval_keeps_declarations_to_itself() {
    let globals = |text: &str| {
        let script =
            compile_eval(Rc::new(Source::new("eval", text)), None, CompileOptions::default())
                .unwrap();
        well_formed::check(&script.code);
        script.declarations
    };
    assert_eq!(globals("let a; var b = () => a"), [("b".to_owned(), Var)]);
    assert_eq!(globals("'use strict'; let a; var b; function c() { b }"), []);
}

#[test]
fn the_parts_of_a_dynamic_function_stand_alone() {
    let compile = |parameters, body| {
        compile_dynamic_function(
            &["function", parameters, body].map(SourceText::from),
            |text| Source::new("function", text),
            CompileOptions::default(),
        )
    };
    let code = compile("a, b // c", "return anonymous").unwrap().code;
    assert_eq!(code.source.text, "function anonymous(a, b // c\n) {\nreturn anonymous\n}");
    assert!(code.length == 2 && code.to_string().contains("global anonymous"));
    for (parameters, body) in [("/*", "*/) {"), ("", "} {"), ("a) {} function b(", "")] {
        assert_eq!(compile(parameters, body).unwrap_err().kind, CompileErrorKind::Syntax);
    }
}

#[test]
fn every_nesting_of_control_statements_is_well_formed() {
    let wrappers = [
        "for (;;) { @ }",
        "do { @ } while (a)",
        "for (let i = 0; i < a; i++) { a(() => i); @ }",
        "for (const k in a) { @ }",
        "for (a.b of a) { @ }",
        "switch (a) { case 1: let x; default: @ }",
        "try { @ } catch (e) { a(e) }",
        "try { a() } catch { @ }",
        "try { @ } finally { a() }",
        "try { a?.() } finally { @ }",
        "for await (const [b = yield, ...c] of a) { @ }",
        "{ await using b = a; using c = yield* a; @ }",
        "with (a) { b(...a, class extends a { #c = eval(a) }); @ }",
    ];
    for jump in ["a()", "break", "continue", "if (a) continue top", "return a", "throw a"] {
        for outer in wrappers {
            for inner in wrappers {
                let body = outer.replace('@', &inner.replace('@', jump));
                compile(&format!("async function* f(a) {{ top: for (;;) {{ {body} }} }}")).unwrap();
            }
        }
    }
}

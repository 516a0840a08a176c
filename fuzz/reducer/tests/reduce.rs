//! Reductions against mock predicates.

use birdstrike_reducer::{Environment, ReduceError, reduce};
use oxc_allocator::Allocator;
use oxc_parser::Parser;
use oxc_span::SourceType;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

struct Mock<'p> {
    predicate: &'p dyn Fn(&str) -> bool,
    reference: &'p dyn Fn(&str) -> Option<Vec<String>>,
    batch_size: usize,
    max_tests: usize,
    tested: Vec<String>,
    improvements: Vec<String>,
}

impl<'p> Mock<'p> {
    fn new(predicate: &'p dyn Fn(&str) -> bool) -> Self {
        let (tested, improvements) = Default::default();
        Mock {
            predicate,
            reference: &|_| None,
            batch_size: 1,
            max_tests: usize::MAX,
            tested,
            improvements,
        }
    }
}

impl Environment for Mock<'_> {
    fn first_interesting(&mut self, candidates: &[String]) -> Option<usize> {
        assert!((1..=self.batch_size).contains(&candidates.len()));
        self.tested.extend_from_slice(candidates);
        candidates.iter().position(|candidate| (self.predicate)(candidate))
    }

    fn batch_size(&self) -> usize {
        self.batch_size
    }

    fn run_reference(&mut self, source: &str) -> Option<Vec<String>> {
        (self.reference)(source)
    }

    fn improved(&mut self, best: &str) {
        self.improvements.push(best.to_owned());
    }

    fn should_stop(&self) -> bool {
        self.tested.len() >= self.max_tests
    }
}

fn one_line(program: &str) -> String {
    program.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn parses(program: &str) -> bool {
    Parser::new(&Allocator::default(), program, SourceType::script()).parse().diagnostics.is_empty()
}

/// Reduces `input` for as long as it contains every one of `needles`.
#[track_caller]
fn check(input: &str, needles: &[&str], expected: &str) {
    let predicate = |program: &str| needles.iter().all(|needle| one_line(program).contains(needle));
    assert_eq!(one_line(&reduce(input, &mut Mock::new(&predicate)).unwrap()), expected);
}

/// Reduces `input` with a predicate that accepts only it and `expected`, which is one step away.
#[track_caller]
fn check_step(input: &str, expected: &str) {
    let predicate = |program: &str| [input, expected].contains(&one_line(program).as_str());
    assert_eq!(one_line(&reduce(input, &mut Mock::new(&predicate)).unwrap()), expected);
}

#[test]
fn removes_and_unwraps_statements() {
    check(
        "a(); if (b) { c(); } else { try { d(); keep(); } finally { e(); } } // note",
        &["keep()"],
        "keep();",
    );
    check(
        "outer: for (;;) { switch (a) { case 1: keep(); break; default: b(); } }",
        &["keep()"],
        "keep();",
    );
    check(
        "class A extends B { x = 1; static { b(); } m() { keep(); } }",
        &["keep()"],
        "class A { m() { keep(); } }",
    );
}

#[test]
fn keeps_the_declarations_that_the_rest_needs() {
    check(
        "var unused = 1; var a = source(); a.x = 2; sink(a);",
        &["sink(a)"],
        "var a = 0; sink(a);",
    );
}

#[test]
fn drops_elements_and_parameters() {
    check(
        "sink([1, 2, keep, 4], { a: 1, b: also }, 5);",
        &["sink([", "keep", "b: also"],
        "sink([keep], { b: also });",
    );
    check_step(
        "function f(a, b) { g(b); } f(1, x); f(2, y);",
        "function f(b) { g(b); } f(x); f(y);",
    );
    check_step("function f(a) { g(a); } f(1); f(2);", "function f() { g(2); } f(); f();");
}

#[test]
fn inlines_variables_and_functions() {
    check_step("const a = x + 1; g(a * 2);", "g((x + 1) * 2);");
    check_step("const a = x; g({ a });", "g({ a: x });");
    check_step("function f(a, b) { return a % b; } g(f(x, y - 1));", "g(x % (y - 1));");
    check_step("function f(a) { h(a); return a; } g(f(x));", "var a = x; h(a); g(a);");
    check_step("o.a += x; g(o.a);", "g(o.a + x);");
    check_step("f.apply(null, [x, y]);", "f(x, y);");
}

#[test]
fn inlines_methods_and_flattens_namespaces() {
    check_step("o.m = function(a) { return this.x + a; }; g(p.m(y));", "g(p.x + y);");
    check_step("class A { m() { g(this); } } p.m();", "class A {} g(p);");
    check_step("app.ui.Box = make(); g(app.ui.Box.size);", "var Box = make(); g(Box.size);");
}

#[test]
fn takes_patterns_apart() {
    check_step("const [a, b] = x; g(b);", "const b = x[1]; g(b);");
    check_step("const { k: a, b } = x; g(a);", "const a = x.k; g(a);");
    check_step("[o.a, o.b] = x;", "o.a = x[0];");
    check_step("function f({ a = 1 }, ...b) {}", "function f({ a }, ...b) {}");
    check_step("var [a, ...b] = x;", "var [a] = x;");
}

#[test]
fn drops_modifiers() {
    check_step("async function f() { g(await x); }", "function f() { g(x); }");
    check_step("class A { *m() { yield x; } }", "class A { m() { x; } }");
    check_step("class A { #x; m() { g(this.#x); } }", "class A { x; m() { g(this.x); } }");
    check_step(
        "class A extends B { constructor() { super(x); } }",
        "class A { constructor() { 0; } }",
    );
    check_step("{ using a = x; }", "{ const a = x; }");
    check_step("a?.b?.(x);", "a.b?.(x);");
    check_step("g(...[x, y]);", "g(x, y);");
    check_step("g({ get a() { return x; } });", "g({ a: x });");
}

#[test]
fn runs_callbacks_and_evaluated_text_on_the_spot() {
    check("p.then((v) => { keep(v); });", &["keep("], "keep();");
    check("new Proxy({}, { get() { keep(); } }).a;", &["keep()"], "keep();");
    check_step("g(x, eval(\"x\"));", "g(x, x);");
}

#[test]
fn reduces_a_module() {
    check("export const a = await keep(); export default b;", &["keep()"], "keep();");
}

#[test]
fn shortens_loops() {
    check_step("for (let i = 0; i < 100; i++) f(i);", "for (let i = 0; i < 6; i++) f(i);");
    check_step("for (const v of [x, y]) f(v);", "{ const v = y; f(v); }");
}

#[test]
fn simplifies_literals() {
    check("sink(123456, 'abcdefgh');", &["sink(", ", \"", "g"], "sink(0, \"g\");");
}

#[test]
fn replaces_a_harness_by_print() {
    check_step("check(() => f(1)); print();", "print(f(1)); print();");
    check_step("x = a / b; y = x; print(hash(y));", "print(Object.is(a / b, -0));");
}

#[test]
fn renames_without_changing_keys_or_capturing_globals() {
    check_step(
        "function compute(value) { return { value }; } compute(a);",
        "function f(b) { return { value: b }; } f(a);",
    );
}

#[test]
fn formats_for_a_reader() {
    let predicate = |program: &str| {
        program.replace(char::is_whitespace, "").replace("0.", ".") == "f([1,2,.5]);"
    };
    assert_eq!(reduce("f([1,2,.5])", &mut Mock::new(&predicate)).unwrap(), "f([1, 2, 0.5]);\n");
}

#[test]
fn replaces_a_call_by_the_value_that_it_had() {
    let predicate = |program: &str| ["sink(secret());\n", "sink(-42);\n"].contains(&program);
    let reference = |probe: &str| {
        assert!(parses(probe));
        let (before, _) = probe.split_once(", (secret())")?;
        Some(vec!["other output".to_owned(), format!("$probe {} -42", before.rsplit('(').next()?)])
    };
    let mut mock = Mock { reference: &reference, ..Mock::new(&predicate) };
    assert_eq!(reduce("sink(secret())", &mut mock).unwrap(), "sink(-42);\n");
}

#[test]
fn deletes_unreached_code_with_one_test() {
    let source = format!("{}keep();", "if (a) { b(); }".repeat(30));
    let reference = |probe: &str| {
        let sites = probe.split(";$probe(").skip(1).filter_map(|rest| rest.split_once(");"));
        Some(
            sites
                .filter(|(_, next)| !next.starts_with("b()"))
                .map(|(site, _)| format!("$probe {site} "))
                .collect(),
        )
    };
    let predicate = |program: &str| program.contains("keep()");
    let mut mock = Mock { reference: &reference, ..Mock::new(&predicate) };
    reduce(&source, &mut mock).unwrap();
    assert_eq!(one_line(&mock.tested[1]), format!("{}keep();", "if (a) {} ".repeat(30)));
}

#[test]
fn a_long_program_needs_few_tests() {
    let source: String = (0..3000).map(|line| format!("call({line});\n")).collect();
    let predicate = |program: &str| program.contains("(700)") && program.contains("(2100)");
    let mut mock = Mock::new(&predicate);
    assert_eq!(reduce(&source, &mut mock).unwrap(), "call(700);\ncall(2100);\n");
    assert!(mock.tested.len() < 150, "{} tests", mock.tested.len());
}

#[test]
fn stops_when_asked_with_the_best_so_far() {
    let source: String = (0..100).map(|line| format!("call({line});\n")).collect();
    let mut mock = Mock { max_tests: 3, ..Mock::new(&|_| true) };
    let result = reduce(&source, &mut mock).unwrap();
    assert_eq!(mock.tested.len(), 3);
    assert_eq!(mock.improvements.last(), Some(&result));
}

#[test]
fn keeps_the_layout_when_the_failure_needs_it() {
    check("a();\nkeep( 1 ); b();", &["keep( 1 )"], "keep( 1 );");
}

#[test]
fn refuses_a_program_that_is_not_interesting() {
    for source in ["a();", "a(;"] {
        assert_eq!(reduce(source, &mut Mock::new(&|_| false)), Err(ReduceError::NotInteresting));
    }
}

#[test]
fn early_errors_are_left_to_the_predicate() {
    // The first is valid, whatever oxc says. An engine may well accept the others.
    let input = "function f() { { function g() {} } let g = 1; drop(); }";
    check_step(input, "function f() { { function g() {} } let g = 1; }");
    check("drop(); if (a) { return keep(1); }", &["return keep("], "return keep();");
    check_step("{ let a; } var a;", "let a; var a;");
}

#[test]
fn a_program_without_a_tree_is_cut_as_text_until_it_has_one() {
    let input = "let: for (;;) { drop(); keep(1+[17]); break let; }";
    check(input, &["keep(", "17"], "keep(17);");
}

#[test]
fn code_in_a_string_is_reduced_too() {
    let input = r#"(0, eval)("a(); try { b(); keep(\"x\"); } finally { c(); } d();");"#;
    check(input, &["(0, eval)(", "keep(\\\"x"], r#"(0, eval)("keep(\"x\");");"#);
}

#[test]
fn syntax_that_oxc_lacks_can_be_kept() {
    let input = "drop('}');\nfunction f(a) { // (\n  for each (var x in a) print(x, 1);\n  drop();\n}\nf([1]);";
    check(input, &["for each (var x in a)"], "for each (var x in a)");
}

#[test]
fn a_program_that_is_too_large_to_parse_is_cut_as_text() {
    let half = format!("[{}];", "0,".repeat(260_000));
    check(&format!("{half} keep(1); {half}"), &["keep("], "keep();");
}

#[test]
fn deep_nesting_does_not_overflow_the_stack() {
    for (open, close) in [
        ("(", ")"),
        ("[", "]"),
        ("!", ""),
        ("{", "}"),
        ("if (a) ", ""),
        ("a + ", ""),
        ("a => ", ""),
        ("f(", ")"),
    ] {
        let source = format!("keep(); {}a{}", open.repeat(10_000), close.repeat(10_000));
        let predicate = |program: &str| program.contains("keep()");
        assert_eq!(reduce(&source, &mut Mock::new(&predicate)).unwrap(), "keep();\n");
    }
    assert_eq!(reduce(&"(".repeat(50_000), &mut Mock::new(&|_| true)).unwrap(), "");
}

/// Fills the holes (`#`) of a template.
fn fill(template: &str, parts: &[String]) -> String {
    parts.iter().fold(template.to_owned(), |text, part| text.replacen('#', part, 1))
}

fn expressions() -> impl Strategy<Value = String> {
    let leaves = prop::sample::select(vec!["a", "b", "f", "17", "-0", "'é\\n'", "this", "/x/"])
        .prop_map(String::from);
    let templates = vec![
        "(# + #)",
        "(# ? # : a)",
        "f(#, #)",
        "[#, , ...#]",
        "({ a, k: #, get g() { return #; } })",
        "(a *= #, #)",
        "((p = #) => #)",
        "`${#} ${#}`",
        "(#)?.[#].k",
        "new (#)(#)",
    ];
    leaves.prop_recursive(3, 8, 2, move |inner| {
        (prop::sample::select(templates.clone()), [inner.clone(), inner])
            .prop_map(|(template, parts)| fill(template, &parts))
    })
}

fn programs() -> impl Strategy<Value = String> {
    let simple = prop::sample::select(vec![
        "print(#);",
        "a = #;",
        "var b = #, c;",
        "throw #;",
        "var { a, k: [c] } = #;",
    ]);
    let simple = (simple, expressions()).prop_map(|(template, value)| fill(template, &[value]));
    let templates = vec![
        "if (a) { # } else { # }",
        "for (let i = 0; i < 9; i++) { # # }",
        "for (const v of [a, 2]) { # # }",
        "try { # } catch (e) { # } finally {}",
        "switch (a) { case 1: # break; default: # }",
        "var f = function (a, second) { # # return second; };",
    ];
    let statement = simple.prop_recursive(2, 6, 2, move |inner| {
        (prop::sample::select(templates.clone()), [inner.clone(), inner])
            .prop_map(|(template, parts)| fill(template, &parts))
    });
    prop::collection::vec(statement, 1..5).prop_map(|statements| statements.join("\n"))
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_text_reduces_alike_in_any_batch_size(source in "[(){};,'/*`é a\\\\\n]{0,40}", odds in 2..9usize) {
        let predicate = |program: &str| program == source || program.bytes().map(usize::from).sum::<usize>() % odds == 0;
        let result = reduce(&source, &mut Mock::new(&predicate)).unwrap();
        prop_assert!(predicate(&result));
        prop_assert_eq!(result, reduce(&source, &mut Mock { batch_size: 4, ..Mock::new(&predicate) }).unwrap());
    }

    /// The predicate is arbitrary: it accepts the input, and a pseudo-random share of the rest.
    #[test]
    fn any_batch_size_gives_one_valid_result(source in programs(), odds in 2..40usize, batch_size in 2..9usize) {
        let formatted = reduce(&source, &mut Mock { max_tests: 1, ..Mock::new(&|_| true) }).unwrap();
        let predicate = |program: &str| program == formatted || program.bytes().map(usize::from).sum::<usize>() % odds == 0;
        let reference = |probe: &str| {
            assert!(parses(probe), "{probe}");
            Some(vec!["$probe 1 5".to_owned()])
        };
        let mut serial = Mock { reference: &reference, ..Mock::new(&predicate) };
        let mut parallel = Mock { reference: &reference, batch_size, ..Mock::new(&predicate) };
        let result = reduce(&source, &mut serial).unwrap();
        prop_assert!(predicate(&result));
        prop_assert_eq!(&result, &reduce(&source, &mut parallel).unwrap());
        prop_assert_eq!(&serial.improvements, &parallel.improvements);
        prop_assert!(parallel.tested.iter().all(|candidate| parses(candidate)));
        prop_assert_eq!(serial.tested.iter().collect::<std::collections::HashSet<_>>().len(), serial.tested.len());
    }
}

#[test]
fn a_callee_comes_out_of_its_array() {
    check_step("[f, g][1](0);", "g(0);");
}

#[test]
fn a_function_prints_in_place_of_keeping_a_log() {
    check_step(
        "function f() { log.push(1); } print(log.length, g(f));",
        "function f() { print(0); } log.length, g(f);",
    );
}

#[test]
fn a_helper_with_many_parameters_is_inlined() {
    check_step(
        "function f(a, b, c, d, e) { a(b, c); d(e); } f(p, q, r, s, t);",
        "var a = p, b = q, c = r, d = s, e = t; a(b, c); d(e);",
    );
}

#[test]
fn a_call_that_a_loop_puts_together_is_written_out() {
    check_step("for (var i = 0; i < 2; i++) a[i] = i < 1 ? x : y;", "{ a[0] = x; a[1] = y; }");
    check_step(
        "var a = [x]; a[1] = y; f(a[0], a.splice(1));",
        "var a_0 = x, a_1; a_1 = y; f(a_0, [a_1]);",
    );
    check_step("for (var i = 0; i < 2; i++) [f, g][i]();", "{ f(); g(); }");
    check_step("if (a = f()) g(a);", "a = f(); g(a);");
    check_step("Reflect.apply(Date.prototype.setDate, x, [y]);", "x.setDate(y);");
    check_step("p((v = f()) === 0 ? 0 : g(v));", "p(g(f()));");
}

#[test]
fn a_regular_expression_keeps_only_what_is_needed() {
    check(r"/a{2,3}|(?<n>b[x)é-ü]\p{Lu}+?|(?<!c))\k<n>/giu;", &["/", "é", "i"], "/é/i;");
    check_step("/x(?=a|b)y/;", "/x(?=a)y/;");
    check_step("x(new RegExp(\"a+\", \"g\"));", "x(/a+/g);");
    check_step("[a].map(RegExp.prototype.exec, b);", "b.exec(a);");
}

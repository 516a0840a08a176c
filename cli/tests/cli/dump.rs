use crate::browser;
use crate::harness::Sandbox;

/// Given a `this`, `map` runs no loop in JavaScript, so only the two callbacks are optimized.
const PROGRAM: &str = "\
function add(a, b) {
  const low = a & b;
  return low + b;
}
function other(x) { return !x; }
print('own output', Array(30).fill(1).map(add, null).map(other, null));
";

#[test]
fn shows_every_phase_without_the_programs_output() {
    let dump = Sandbox::with("a.js", PROGRAM).run("dump --eager a.js").exits(0);
    let dump = dump.prints("=== add (a.js:1) ===").prints("=== other (a.js:5) ===");
    let dump = dump.prints("--- bytecode ---").prints("--- dead-code ---").prints("; fired: ");
    assert!(!dump.stdout.contains("own output") && dump.stderr.is_empty());
}

#[test]
fn shows_the_loop_of_an_array_method_with_its_callback() {
    let sandbox =
        Sandbox::with("a.js", "for (let i = 0; i < 9; i++) Array(999).fill(i).map(x => x ^ 5);");
    sandbox
        .run("dump a.js --function map --after typer")
        .exits(0)
        .prints("=== map")
        .prints("NumberBitXor");
}

#[test]
fn selects_a_function_and_a_phase() {
    let sandbox = Sandbox::with("a.js", PROGRAM);
    let dump = sandbox.run("dump --eager a.js --function add --after typer").exits(0);
    let headings: Vec<_> =
        dump.stdout.lines().filter(|line| line.starts_with(['=', '-'])).collect();
    assert_eq!(headings, ["=== add (a.js:1) ===", "--- typer ---"]);
    for alias in ["inlining", "loop-peeling"] {
        sandbox.run(&format!("dump --eager a.js --after {alias}")).prints("--- graph-building ---");
    }
}

#[test]
fn shows_a_regular_expression_for_each_width_of_text() {
    let sandbox = Sandbox::with("a.js", r#"for (const text of ["b", "€"]) /a|b/g.test(text);"#);
    let dump = |flags| sandbox.run(&format!("dump --eager a.js --after {flags}")).exits(0);
    dump("regexp-bytecode").prints("Fork 1 if [a], else 3 if [b]");
    let code = dump("regexp-compiler").prints("skip-choice x1");
    let titles = Vec::from_iter(code.stdout.lines().filter(|line| line.starts_with('=')));
    assert_eq!(titles, ["=== /a|b/g, for Latin-1 ===", "=== /a|b/g, for UTF-16 ==="]);
    assert!(!dump("regexp-compiler --disable skip-choice").stdout.contains("skip-choice"));
    sandbox.write("a.js", r"/[a^]-\n/.test('');");
    dump("regexp-bytecode").prints(r"Member [\^a]").prints(r#"Units "-\x0a""#);
}

#[test]
fn obeys_engine_flags_and_faults() {
    let sandbox = Sandbox::with("a.js", "Array(30).fill(0.5).map((a, b) => !(a < b));");
    let dump = |flags| sandbox.run(&format!("dump --eager a.js --after typed-lowering {flags}"));
    assert!(!dump("").exits(0).stdout.contains("fold-negation"));
    dump("--fault negated-comparison-flipped").exits(0).prints("fold-negation");
    dump("--opt-fuel 0").exits(0).prints("JsCompare");
}

#[test]
fn says_why_there_is_nothing_to_show() {
    let sandbox = Sandbox::with("a.js", PROGRAM);
    sandbox.write("broken.js", "(");
    for (arguments, complaint) in [
        ("a.js", "--eager"),
        ("a.js --eager --function sub", "These were: add, other"),
        ("a.js --eager --after typo", "the phases are bytecode, graph-building"),
        ("a.js --eager --after regexp-compiler", "no regular expression was compiled"),
        ("a.js --no-regexp-compiler --after regexp-compiler", "--no-regexp-compiler forbids"),
        ("a.js --eager --after regexp-compiler --function add", "takes neither"),
        ("a.js --eager --html ./a.js", "would overwrite"),
        ("a.js --eager --html missing/a.html", "cannot write missing/a.html"),
        ("broken.js", "SyntaxError"),
        ("missing.js", "cannot read missing.js"),
    ] {
        assert_eq!(
            sandbox.run(&format!("dump {arguments}")).exits(2).complains(complaint).stdout,
            ""
        );
    }
    assert_eq!(sandbox.read("a.js"), PROGRAM);
}

#[test]
fn keeps_the_dump_of_a_program_that_does_not_finish() {
    for (end, note) in [("null.x", "Uncaught TypeError"), ("for (;;);", "budget of 1000 steps")] {
        let sandbox = Sandbox::with("a.js", format!("{PROGRAM}{end}"));
        sandbox
            .run("dump --eager --max-steps 1000 a.js")
            .exits(0)
            .prints("=== add")
            .complains(note);
    }
}

#[test]
fn the_page_of_a_large_program_is_bounded() {
    let body = String::from_iter((0..300).map(|n| format!("if (o.a + {n} > x) x = o.b * {n};")));
    let functions = (0..12).map(|n| {
        format!("function f{n}(o, x) {{ {body} return x }} for (x of [1, 2, 3, 4]) f{n}({{ a: 1, b: 1 }}, 0);")
    });
    let sandbox = Sandbox::with("a.js", String::from_iter(functions));
    sandbox.run("dump --eager a.js --html a.html").exits(0).complains("choose with --function");
    assert!(sandbox.read("a.html").len() < 26 << 20);
    let one = sandbox.run("dump --eager a.js --html a.html --function f11").exits(0);
    assert!(!one.stderr.contains("left out"), "{}", one.stderr);
}

#[test]
fn the_page_works_in_a_browser() {
    let markup = "// </script><img src=x><!-- /* data */ &amp;";
    let sandbox = Sandbox::with("a.js", format!("{PROGRAM}{markup}").replace('\n', "\r\n"));
    assert_eq!(sandbox.run("dump --eager a.js --after typer --html a.html").exits(0).stdout, "");
    browser::try_page(&sandbox, "a.html", include_str!("dump_page.js"));
}

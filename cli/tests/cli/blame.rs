use crate::harness::Sandbox;

const FLIPPED: &str = "\
function f(a, b) {
  return !(a < b);
}
for (var i = 0; i < 6; i++) f(i + 0.5, 2.5);
print(f(NaN, 2.5));
";

#[test]
fn a_wrong_rewrite_is_named_with_its_line_its_diff_and_its_fuel() {
    let sandbox = Sandbox::with("a.js", FLIPPED);
    let fault = "--fault negated-comparison-flipped";
    let blame = sandbox.run(&format!("blame --json {fault} a.js")).exits(0).json();
    assert_eq!([&blame["phase"], &blame["rule"]], ["typed-lowering", "fold-negation"]);
    let rewrite = &blame["rewrite"];
    assert_eq!((rewrite["function"].as_str(), rewrite["line"].as_u64()), (Some("f"), Some(2)));
    assert!(rewrite["diff"].as_str().unwrap().contains("\n+  v"), "{rewrite}");

    let node = &blame["node"];
    assert_eq!(node["problem"], "gives false, where it gave true before");
    assert!(node["before"].as_str().unwrap().contains("= Not v") && node["line"] == 2, "{node}");
    let rust_file = blame["rust_file"].as_str().unwrap();
    assert!(rust_file.starts_with("engine/optimizer/src/typed_lowering/checks.rs:"), "{rust_file}");

    let (options, fuel) = (rewrite["options"].as_str().unwrap(), rewrite["fuel"].as_u64().unwrap());
    let with_fuel = |fuel| sandbox.run(&format!("run {fault} {options} --opt-fuel {fuel} a.js"));
    with_fuel(fuel - 1).prints("true");
    with_fuel(fuel).prints("false");
    sandbox.run(&format!("blame {fault} a.js")).prints("2: return !(a < b);").prints("likely");
}

#[test]
fn a_rewrite_that_trusts_a_wrong_type_is_not_blamed() {
    let source = include_str!("../../../corpus/regressions/typer-multiply-omits-minus-zero.js");
    let output = Sandbox::with("a.js", source).run("blame a.js").exits(0);
    output.prints("phase:      typer\n").prints("gives -0").prints("exposes the fault");
}

#[test]
fn a_part_that_always_runs_is_named_with_its_file() {
    for (source, part, file) in [
        (
            include_str!("../../../corpus/witnesses/generic-addition-commutes.js"),
            "generic-lowering",
            "generic_lowering.rs",
        ),
        (
            include_str!("../../../corpus/witnesses/round-adds-half.js"),
            "machine-lowering",
            "lower/numbers.rs",
        ),
        (
            include_str!("../../../corpus/witnesses/lazy-deopt-loses-result.js"),
            "deoptimizer",
            "deopt.rs",
        ),
    ] {
        let blame = Sandbox::with("a.js", source).run("blame --json a.js").exits(0).json();
        assert_eq!(blame["phase"], part);
        assert!(blame["rust_file"].as_str().unwrap().ends_with(file), "{blame}");
    }
}

#[test]
fn the_page_marks_the_wrong_node_and_shows_its_values() {
    let sandbox = Sandbox::with("a.js", FLIPPED);
    let dump =
        |flags: &str| sandbox.run(&format!("dump --eager a.js --html a.html {flags}")).exits(0);
    assert!(!dump("").stderr.contains("gives"));
    dump("--fault negated-comparison-flipped")
        .complains("after typed-lowering, a node at line 2 gives false");
    let driver = r##"
        const marked = [...document.querySelectorAll(".row.wrong")].map((row) => row.textContent);
        const isRight = /Not v.*true$/.test(marked[0]) && /NumberLessOrEqual.*true, false/.test(marked[1])
          && document.querySelectorAll("#graph .wrong").length === 1;
        document.body.textContent = isRight ? "The page works." : marked.join();
        document.body.removeAttribute("class");"##;
    crate::browser::try_page(&sandbox, "a.html", driver);
}

#[test]
fn an_embedded_juror_cannot_be_blamed() {
    let sandbox = Sandbox::with("a.js", FLIPPED);
    sandbox.run("blame a.js").exits(2).complains("does not fail");
    sandbox.write("b.js", include_str!("../../../corpus/oracle-faults/zero-over-negative.js"));
    sandbox.run("blame --subject boa b.js").exits(2).complains("no tiers to take apart");
}

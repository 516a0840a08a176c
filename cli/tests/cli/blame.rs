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
    output.prints("phase:      typer\n").prints("--assert-types").prints("exposes the fault");
}

#[test]
fn an_embedded_juror_cannot_be_blamed() {
    let sandbox = Sandbox::with("a.js", FLIPPED);
    sandbox.run("blame a.js").exits(2).complains("does not fail");
    sandbox.write("b.js", include_str!("../../../corpus/oracle-faults/zero-over-negative.js"));
    sandbox.run("blame --subject boa b.js").exits(2).complains("no tiers to take apart");
}

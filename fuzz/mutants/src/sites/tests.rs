use std::collections::BTreeMap;
use std::fs;
use std::process::Command;

use super::find;
use crate::edit::apply;

fn changes(source: &str) -> Vec<String> {
    find(source).unwrap().into_iter().map(|site| site.change).collect()
}

/// Builds all mutants of `source` into one program. Returns what its `probe()` gives on the clean
/// code, and for each change whether it infected that run and what `probe()` gives under it.
fn run_all(source: &str) -> (String, BTreeMap<String, (bool, String)>) {
    let sites = find(source).unwrap();
    let edits = Vec::from_iter((0..).zip(sites.iter().map(|site| &site.edit)));
    let (mutated, count) = (apply(source, &edits).0, sites.len());
    assert_eq!(mutated.lines().count(), source.lines().count());
    let program = format!(
        "{}\nextern crate self as mutant_switch;\n{mutated}
        fn main() {{
            println!(\"{{:?}}\", probe());
            let infections = take_infections({count});
            for slot in 0..{count} {{
                activate(slot);
                println!(\"{{}} {{:?}}\", infections.contains(&slot), probe());
            }}
        }}",
        include_str!("../../switch/lib.rs")
    );
    let folder = tempfile::tempdir().unwrap();
    let (file, binary) = (folder.path().join("probe.rs"), folder.path().join("probe"));
    fs::write(&file, program).unwrap();
    let mut rustc = Command::new("rustc");
    let built = rustc.arg("--edition=2024").arg(file).arg("-o").arg(&binary).output().unwrap();
    assert!(built.status.success(), "{}", String::from_utf8_lossy(&built.stderr));
    let output = String::from_utf8(Command::new(binary).output().unwrap().stdout).unwrap();
    let mut lines = output.lines();
    let clean = lines.next().unwrap().to_owned();
    let results = lines.map(|line| line.split_once(' ').unwrap());
    let results = results.map(|(infects, result)| (infects == "true", result.to_owned()));
    (clean, sites.into_iter().map(|site| site.change).zip(results).collect())
}

#[test]
fn each_mutant_makes_its_change_and_tells_when_it_would() {
    let (clean, mutants) = run_all(
        "const INPUTS: [Option<i32>; 4] = [Some(1), Some(5), Some(7), None];
        fn probe() -> Vec<i32> {
            let mut all = Vec::new();
            for input in INPUTS {
                if let Some(x) = input && x < 5 && x > -9 { all.push(x); } // größer
                if matches!(input, Some(5 | 6) | None) { all.push(0); }
            }
            all
        }",
    );
    assert_eq!(clean, "[1, 0, 0]");
    for (change, infects, result) in [
        ("the conjunct `x < 5` is always true", true, "[1, 5, 0, 7, 0]"),
        ("`x < 5` compares with <=", true, "[1, 5, 0, 0]"),
        ("`x > -9` compares with >=", false, "[1, 0, 0]"),
        ("`all.push(x)` is left out", true, "[0, 0]"),
        ("the condition `matches!(input, Some(5 | 6) | None)` is always false", true, "[1]"),
        ("`matches!(input, ..)` lacks `5`", true, "[1, 0]"),
        ("`matches!(input, ..)` lacks `6`", false, "[1, 0, 0]"),
        ("0 is 1 in `if matches!(input, Some(5 | 6) | None) { all.push(0); }`", true, "[1, 1, 1]"),
    ] {
        assert_eq!(mutants[change], (infects, result.to_owned()), "{change}");
    }
    assert!(mutants.values().all(|(infects, result)| *infects || *result == clean));
}

#[test]
fn a_row_of_the_operator_table_loses_and_gains_properties() {
    let (clean, mutants) = run_all(
        "macro_rules! operators {
            (enum Op as $prefix:literal; $name:ident($($parameter:tt)*) => $row:expr;) => { fn probe() -> String { $row.0 } };
        }
        struct Row(String);
        fn row(_: &[char]) -> Row { Row(String::new()) }
        impl Row {
            fn reading(self, region: &str) -> Row { Row(self.0 + region) }
            fn checking(self) -> Row { Row(self.0 + \"k\") }
            fn commutative(self, _: bool) -> Row { Row(self.0 + \"c\") }
        }
        operators! { enum Op as \"\"; Less(_: bool) => row(&['a', 'b']).reading(\"r\").checking(); }",
    );
    assert_eq!(clean, "\"rk\"");
    let results = Vec::from_iter(mutants.values().map(|(_, result)| result.trim_matches('"')));
    assert_eq!(results, ["r", "k", "rkc"]);
}

#[test]
fn what_cannot_be_switched_at_run_time_is_left_alone() {
    let source = "const A: u8 = 1;
        enum E { A = 2 }
        const fn f(x: u8) -> bool { x < 3 }
        fn g(x: [u8; 4]) -> u8 { let [5, y, ..] = x else { return h::<6>([A; 7]); }; y }
        #[cfg(test)] mod tests { fn t() { g(8); } }";
    assert_eq!(changes(source), [""; 0]);
    let in_table = "static T: [Native; 1] = [native(1, |x| x.is(true))];";
    assert_eq!(changes(in_table), [format!("true is false in `{in_table}`")]);
}

#[test]
fn no_mutant_switches_a_planted_fault_on_or_lies_behind_one() {
    let source = "fn f() {
        if a && options.planted(Fault::A) { wrong(); }
        if b || options.planted(Fault::B) {}
    }";
    assert_eq!(changes(source), ["the disjunct `b` is always false"]);
}

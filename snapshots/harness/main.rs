//! Checks every .js file of this package against the interpreter, and then against its snapshots.
//!
//! docs/snapshots.md describes the cases and how to review a change.

mod case;
mod examine;
mod run;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::OnceLock;

use birdstrike_engine::rewrites;
use libtest_mimic::{Arguments, Trial};

use case::Case;
use examine::{Examined, examine};

#[track_caller]
fn report(problems: &[String]) {
    assert!(problems.is_empty(), "{} problems:\n{}", problems.len(), problems.join("\n"));
}

/// Insta panics at a change, after it has shown it and stored it for review.
fn matches_snapshot(case: &Case, view: &str, text: &str) -> bool {
    let mut settings = insta::Settings::clone_current();
    settings.set_snapshot_path(case.path.parent().expect("a case is in a folder"));
    settings.set_input_file(&case.path);
    settings.set_prepend_module_to_snapshot(false);
    settings.set_omit_expression(true);
    let compare = || settings.bind(|| insta::assert_snapshot!(case.snapshot_name(view), text));
    catch_unwind(AssertUnwindSafe(compare)).is_ok()
}

/// A case, and what its runs have shown once a test has asked.
type Examination = (Case, OnceLock<Result<Examined, String>>);

fn examined((case, outcome): &Examination) -> &Result<Examined, String> {
    outcome.get_or_init(|| {
        let examined = catch_unwind(AssertUnwindSafe(|| examine(case)));
        examined.unwrap_or_else(|_| Err("the engine panics".to_owned()))
    })
}

fn main() {
    let (cases, malformed) = case::all();
    let cases: &[Examination] =
        Vec::from_iter(cases.into_iter().map(|case| (case, OnceLock::new()))).leak();
    let mut trials =
        Vec::from_iter(cases.iter().map(|it| trial(&it.0.name, || runs_right_and_matches(it))));
    trials.extend([
        trial("every_header_is_well_formed", move || report(&malformed)),
        trial("every_rule_decides_some_case", || every_rule_decides_some_case(cases)),
        trial("no_snapshot_is_orphaned", || no_snapshot_is_orphaned(cases)),
        trial("wrong_cases_are_refused", wrong_cases_are_refused),
        trial("every_part_of_a_result_is_compared", every_part_of_a_result_is_compared),
    ]);
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}

/// It fails by a panic, as other tests do.
fn trial(name: &str, test: impl FnOnce() + Send + 'static) -> Trial {
    Trial::test(name, || {
        test();
        Ok(())
    })
}

fn runs_right_and_matches(examination: &Examination) {
    let case = &examination.0;
    let texts = &examined(examination).as_ref().unwrap_or_else(|problem| panic!("{problem}")).texts;
    let changed =
        case.views.iter().zip(texts).filter(|(view, text)| !matches_snapshot(case, view, text));
    report(&Vec::from_iter(changed.map(|(view, _)| format!("the snapshot of {view} differs"))));
}

fn every_rule_decides_some_case(cases: &[Examination]) {
    let decisive = Vec::from_iter(cases.iter().flat_map(examined).flat_map(|it| &it.decisive));
    let idle = rewrites().filter(|rewrite| !decisive.contains(&&rewrite.name));
    report(&Vec::from_iter(idle.map(|rewrite| {
        format!("{}: no passing case fires it so that the final code changes", rewrite.name)
    })));
}

fn no_snapshot_is_orphaned(cases: &[Examination]) {
    let owned: Vec<_> = cases
        .iter()
        .flat_map(|(case, _)| case.views.iter().map(|view| case.snapshot_path(view)))
        .collect();
    let orphans = case::files("snap").into_iter().filter(|path| !owned.contains(path));
    report(&Vec::from_iter(
        orphans.map(|path| format!("{}: no case has it", case::name_of(&path))),
    ));
}

fn wrong_cases_are_refused() {
    const PROGRAM: &str = "function f(x) { return x + 1; }\nfor (let i = 0; i < 3000; i++) f(i);";
    for (header, complaint) in [
        ("// Only prose.", "the header needs"),
        ("// phases: typo", "`typo` is no phase"),
        ("// phase: typer", "cannot say `phase: typer`"),
        ("// phases: typer\n// fires: typo", "`typo` is no rewrite"),
        ("// phases: typer\n// flags: --typo", "cannot have the flag --typo"),
        ("// phases: typer\n// function: g", "`g` is never optimized"),
        ("// phases: typer\n// fires: peel-loop", "peel-loop does not fire"),
        ("\u{feff}// phases: typer\r\n// declines: speculate-int32\r", "fires, but must not"),
        ("// phases: typer\n// deopts: overflow", "no deopt is for `overflow`"),
        ("// phases: bytecode\n// fires: speculate-int32", "changes none of the phases"),
        ("// phases: regexp-compiler", "no regular expression is compiled"),
        ("// phases: regexp-compiler, typer", "either a function or regular expressions"),
        ("// phases: typer\n(", "SyntaxError"),
    ] {
        let case = Case::parse(Path::new("case.js"), &format!("{header}\n{PROGRAM}"));
        let problem = case.and_then(|case| examine(&case)).err().unwrap_or_default();
        assert!(problem.contains(complaint), "{header}: {problem:?}");
    }
}

fn every_part_of_a_result_is_compared() {
    let run = |program: &str| {
        let source = format!("// phases: typer\n{program}");
        run::Run::new(&Case::parse(Path::new("case.js"), &source).unwrap(), |_| {})
    };
    let reference = run("let x = [0]; print(1);");
    assert_eq!(run("let x = [0]; print(1);").difference(&reference), None);
    for other in ["let x = [-0]; print(1);", "let x = [0]; print(2);", "let x = [0]; print(1); y"] {
        assert!(run(other).difference(&reference).is_some(), "{other}");
    }
}

//! Checks every .js file of this package against the interpreter, and then against its snapshots.
//!
//! docs/snapshots.md describes the cases and how to review a change.

mod case;
mod examine;
mod run;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use birdstrike_engine::rewrites;

use case::Case;
use examine::examine;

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

#[test]
fn cases_run_right_and_match_their_snapshots() {
    let (mut cases, mut problems) = case::all();
    let filter = std::env::var("BIRDSTRIKE_CASES").unwrap_or_default();
    cases.retain(|case| case.name.contains(&filter));
    assert!(!cases.is_empty(), "no case has `{filter}` in its path; {problems:?}");
    let mut decisive = Vec::new();
    for case in &cases {
        let examined = catch_unwind(AssertUnwindSafe(|| examine(case)));
        match examined.unwrap_or_else(|_| Err("the engine panics".to_owned())) {
            Ok(examined) => {
                decisive.extend(examined.decisive);
                for (view, text) in case.views.iter().zip(&examined.texts) {
                    if !matches_snapshot(case, view, text) {
                        problems.push(format!("{}: the snapshot of {view} differs", case.name));
                    }
                }
            }
            Err(problem) => problems.push(format!("{}: {problem}", case.name)),
        }
    }
    if filter.is_empty() {
        let idle = rewrites().filter(|rewrite| !decisive.contains(&rewrite.name));
        problems.extend(idle.map(|rewrite| {
            format!("{}: no passing case fires it so that the final code changes", rewrite.name)
        }));
    }
    report(&problems);
}

#[test]
fn no_snapshot_is_orphaned() {
    let (cases, mut problems) = case::all();
    let owned: Vec<_> = cases
        .iter()
        .flat_map(|case| case.views.iter().map(|view| case.snapshot_path(view)))
        .collect();
    let orphans = case::files("snap").into_iter().filter(|path| !owned.contains(path));
    problems.extend(orphans.map(|path| format!("{}: no case has it", case::name_of(&path))));
    report(&problems);
}

#[test]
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
        ("// phases: typer\n(", "SyntaxError"),
    ] {
        let case = Case::parse(Path::new("case.js"), &format!("{header}\n{PROGRAM}"));
        let problem = case.and_then(|case| examine(&case)).err().unwrap_or_default();
        assert!(problem.contains(complaint), "{header}: {problem:?}");
    }
}

#[test]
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

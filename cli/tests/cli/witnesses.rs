//! Each planted fault has a program under corpus/witnesses/ which proves that it is live.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use birdstrike_engine::Fault;

use crate::harness::{Output, Sandbox};

fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../corpus/witnesses")
}

fn run(arguments: &str, path: &Path) -> Output {
    Sandbox::new().command(arguments).arg(path).output().unwrap().into()
}

/// The names of the witnesses that are findings, under their own headers and these flags.
fn failing(flags: &str) -> BTreeSet<String> {
    let results = run(&format!("check --json {flags}"), &folder()).json_lines();
    assert_eq!(results.len(), Fault::all().count());
    let failing = results.iter().filter(|result| result["finding"] == true);
    let name = |file: &str| Path::new(file).file_stem().unwrap().to_string_lossy().into_owned();
    failing.map(|result| name(result["file"].as_str().unwrap())).collect()
}

#[test]
fn each_witness_fails_with_its_fault_and_only_with_it() {
    assert_eq!(
        failing("--plan quick"),
        Fault::all().map(|fault| fault.name().to_owned()).collect()
    );
    assert_eq!(failing("--no-fault"), BTreeSet::new());
}

#[test]
fn blame_names_the_phase_of_nineteen_witnesses_in_twenty() {
    let blamed = |fault: Fault| {
        let blame = run("blame --json", &folder().join(format!("{}.js", fault.name())));
        (fault.name(), fault.phase(), blame.exits(0).json()["phase"].clone())
    };
    let wrong: Vec<_> =
        Fault::all().map(blamed).filter(|(_, phase, named)| named != phase).collect();
    assert!(wrong.len() * 20 <= Fault::all().count(), "{wrong:#?}");
}

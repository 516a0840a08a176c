//! Each planted fault has a program under corpus/witnesses/ which proves that it is live. The
//! corpus's own tests run each of them.

use std::path::{Path, PathBuf};

use birdstrike_engine::Fault;

use crate::harness::{Output, Sandbox};

fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../corpus/witnesses")
}

fn run(arguments: &str, path: &Path) -> Output {
    Sandbox::new().command(arguments).arg(path).output().unwrap().into()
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

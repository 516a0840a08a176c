//! Copies the workspace, writes the mutants into the copy, and builds the runner there.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::ops::Range;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, bail};
use serde::Deserialize;
use walkdir::WalkDir;

use crate::mutant::{CRATES, stable_hash};
use crate::mutation::{MutatedFile, Mutator, culprit};
use crate::work::{Catalog, Work};

const COPIED: [&str; 8] =
    ["Cargo.lock", "Cargo.toml", "cli", "corpus", "engine", "fuzz", "oracle", "snapshots"];

/// Files of the copy, and the text that is added to their ends.
const ORACLE_HOOK: [(&str, &str); 2] = [
    ("oracle/src/lib.rs", "pub use observe::oracle_hook;\n"),
    (
        "oracle/src/observe/mod.rs",
        "#[path = \"../../../fuzz/mutants/runner/oracle_hook.rs\"]\npub mod oracle_hook;\n",
    ),
];
/// Added to the manifest of each mutated crate.
const SWITCH: &str = "\n[dependencies.mutant-switch]\npath = \"../../fuzz/mutants/switch\"\n";

/// The engine's crates compile in half the time of a release build, and run nearly as fast.
const PROFILE: &str = "
[profile.release.package]
birdstrike-builtins.opt-level = 1
birdstrike-bytecode.opt-level = 1
birdstrike-jit.opt-level = 1
birdstrike-optimizer.opt-level = 2
birdstrike-oracle.opt-level = 1
birdstrike-reducer.opt-level = 0
birdstrike-regexp.opt-level = 1
birdstrike-runtime.opt-level = 2
mutant-runner.opt-level = 1
";

/// Contents by their path from the workspace's root.
type Files = BTreeMap<String, Vec<u8>>;

pub fn build(root: &Path, work: &Work) -> Result<Catalog> {
    let mut files = read_files(root)?;
    add_runner(&mut files)?;
    let (mut mutator, mut mutated) = (Mutator::default(), Vec::new());
    for (path, bytes) in &files {
        mutated.extend(mutator.mutate(path, &String::from_utf8_lossy(bytes))?);
    }
    let texts = Vec::from_iter(mutated.iter().map(|file| file.render(&BTreeSet::new()).0));
    let fingerprint = stable_hash(&Vec::from_iter(texts.iter().map(String::as_str)));
    let earlier = work.catalog()?.filter(|it| it.fingerprint == fingerprint);
    let mut rejected = earlier.map(|it| it.rejected).unwrap_or_default();
    let sampled = mutated.iter().flat_map(MutatedFile::mutants).count();
    eprintln!("sampled {sampled} of {} possible mutants", mutator.possible);

    // A crate with errors fails before its code is generated, and one without is built only once.
    // So this loop costs little more than one build.
    loop {
        let mut places = BTreeMap::new();
        for file in &mutated {
            let (text, in_file) = file.render(&rejected);
            files.insert(file.path.clone(), text.into_bytes());
            places.insert(file.path.as_str(), in_file);
        }
        mirror(&files, &work.copy())?;
        let errors = compile(work)?;
        if errors.is_empty() {
            break;
        }
        for error in errors {
            let mut by_file = places.iter().map(|(path, places)| (places, error.spans_in(path)));
            let found = by_file.find(|(_, spans)| !spans.is_empty());
            let Some(id) = found.and_then(|(places, spans)| culprit(places, &spans)) else {
                bail!("the copy does not build, and no mutant is to blame:\n{}", error.rendered);
            };
            rejected.insert(id);
        }
        eprintln!("rustc has refused {} so far", rejected.len());
    }

    let all = mutated.iter().flat_map(MutatedFile::mutants);
    let mutants = Vec::from_iter(all.filter(|it| !rejected.contains(&it.id)).cloned());
    eprintln!("built {} mutants", mutants.len());
    let catalog = Catalog { fingerprint, mutants, rejected };
    // The binary changes only together with the catalog of its slots.
    fs::copy(work.target().join("release/mutant-runner"), work.runner())
        .context("cannot replace the runner; is another command using this work folder?")?;
    work.store_catalog(&catalog)?;
    Ok(catalog)
}

fn read_files(root: &Path) -> Result<Files> {
    let mut files = Files::new();
    for top in COPIED.map(|name| root.join(name)) {
        // What cargo-fuzz leaves behind can be large, and a work folder holds a copy already.
        let is_source = |it: &walkdir::DirEntry| {
            let is_output = |name| it.path() == root.join("fuzz").join(name);
            !["artifacts", "corpus", "coverage", "target"].into_iter().any(is_output)
                && !it.path().join("copy/Cargo.toml").exists()
        };
        for entry in WalkDir::new(top).follow_links(true).into_iter().filter_entry(is_source) {
            let entry = entry?;
            if entry.file_type().is_file() {
                let path = entry.path().strip_prefix(root)?.to_string_lossy().into_owned();
                files.insert(path, fs::read(entry.path())?);
            }
        }
    }
    Ok(files)
}

fn add_runner(files: &mut Files) -> Result<()> {
    // As one more default member, the runner gets the features of a release build, and so can use
    // that build's dependencies.
    let manifest = String::from_utf8_lossy(&files["Cargo.toml"])
        .replace("members = [", r#"members = ["fuzz/mutants/runner", "fuzz/mutants/switch", "#);
    files.insert("Cargo.toml".into(), (manifest + PROFILE).into_bytes());
    let manifests = CRATES.iter().map(|it| (format!("engine/{}/Cargo.toml", it.name), SWITCH));
    for (path, text) in manifests.chain(ORACLE_HOOK.map(|(path, text)| (path.into(), text))) {
        files.get_mut(&path).with_context(|| format!("{path} is missing"))?.extend(text.bytes());
    }
    Ok(())
}

/// Touches only the files that differ, so that cargo builds no more than it must.
fn mirror(files: &Files, folder: &Path) -> Result<()> {
    for (path, bytes) in files {
        let path = folder.join(path);
        if fs::read(&path).ok().as_ref() != Some(bytes) {
            fs::create_dir_all(path.parent().unwrap_or(folder))?;
            fs::write(&path, bytes).with_context(|| format!("cannot write {}", path.display()))?;
        }
    }
    for entry in WalkDir::new(folder) {
        let entry = entry?;
        let path = entry.path().strip_prefix(folder)?.to_string_lossy();
        if entry.file_type().is_file() && !files.contains_key(&*path) {
            fs::remove_file(entry.path())?;
        }
    }
    Ok(())
}

#[derive(Deserialize)]
struct CargoMessage {
    message: Diagnostic,
}

#[derive(Deserialize)]
struct Diagnostic {
    level: String,
    rendered: String,
    spans: Vec<Span>,
}

#[derive(Deserialize)]
struct Span {
    file_name: String,
    byte_start: usize,
    byte_end: usize,
    expansion: Option<Box<Expansion>>,
}

#[derive(Deserialize)]
struct Expansion {
    span: Span,
}

impl Span {
    /// For a span inside a macro of another file, that of the call.
    fn range_in(&self, path: &str) -> Option<Range<usize>> {
        if self.file_name == path {
            return Some(self.byte_start..self.byte_end);
        }
        self.expansion.as_ref()?.span.range_in(path)
    }
}

impl Diagnostic {
    fn spans_in(&self, path: &str) -> Vec<Range<usize>> {
        self.spans.iter().filter_map(|span| span.range_in(path)).collect()
    }
}

/// Returns rustc's errors.
fn compile(work: &Work) -> Result<Vec<Diagnostic>> {
    let output = Command::new("cargo")
        .args([
            "build",
            "--release",
            "--bin=mutant-runner",
            "--keep-going",
            "--message-format=json",
        ])
        .arg("--target-dir")
        .arg(work.target())
        .current_dir(work.copy())
        .output()
        .context("cannot run cargo")?;
    let messages = output.stdout.split(|&byte| byte == b'\n');
    let messages = messages.filter_map(|line| serde_json::from_slice::<CargoMessage>(line).ok());
    let diagnostics = messages.map(|it| it.message).filter(|it| it.level == "error");
    let (errors, others): (Vec<_>, Vec<_>) = diagnostics.partition(|it| !it.spans.is_empty());
    if errors.is_empty() && !output.status.success() {
        let others = String::from_iter(others.into_iter().map(|it| it.rendered));
        bail!("cargo failed:\n{others}{}", String::from_utf8_lossy(&output.stderr));
    }
    Ok(errors)
}

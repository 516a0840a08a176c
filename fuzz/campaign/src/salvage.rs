//! Reads a finding's folder, whatever is left of it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use birdstrike_oracle::{Header, Verdict};
use birdstrike_reducer::ReduceError;

use crate::finding::{Original, RECORD_FILE, REDUCED_FILE, hash_in};
use crate::record::{self, Remains};
use crate::{Damage, Error, Finding, storage};

/// `None` if `folder` holds no finding. Changes nothing on disk.
pub(crate) fn read_finding(
    folder: &Path,
    damage: &mut Vec<Damage>,
) -> Result<Option<Finding>, Error> {
    let (record, files) = (folder.join(RECORD_FILE), storage::list(folder, damage));
    let mut finding = match record::read::<Finding>(&record)? {
        Ok(finding) => Finding { path: folder.to_owned(), ..finding },
        Err(remains) => {
            let Some(guess) = guess(folder, &files, &remains) else {
                let is_there = storage::exists(&record);
                damage.extend(is_there.then(|| Damage::new(&record, remains.problem)));
                return Ok(None);
            };
            damage.push(Damage::replaceable(&record, &remains.problem));
            let (path, damaged) = (folder.to_owned(), vec![record]);
            Finding { path, damaged, unsaved: true, ..remains.complete(guess) }
        }
    };
    check_programs(&mut finding, &files, damage);
    finding.read_operations();
    finding.count = finding.count.max(finding.originals.len() as u64);
    Ok(Some(finding))
}

/// Whether `folder` is named or filled as a campaign leaves a finding's.
pub(crate) fn looks_like_a_finding(folder: &Path) -> bool {
    storage::exists(&folder.join(RECORD_FILE)) || verdict_in_name(folder).is_some()
}

fn verdict_in_name(folder: &Path) -> Option<Verdict> {
    let name = storage::name_of(folder);
    Verdict::all().find(|verdict| hash_in(&name, verdict.name(), "").is_some())
}

/// The record, as far as the folder's name and the programs' headers tell it.
fn guess(folder: &Path, files: &[PathBuf], remains: &Remains) -> Option<Finding> {
    let named = |kind: &'static str| {
        // In reverse, `original.js` comes before `original-HASH.js`.
        let names = files.iter().rev().map(|path| storage::name_of(path));
        names.filter(move |it| *it == format!("{kind}.js") || hash_in(it, kind, ".js").is_some())
    };
    let programs: Vec<String> = named("original").chain(named("reduced")).collect();
    let in_header = programs.iter().find_map(|name| {
        Header::read(&storage::read_text(&folder.join(name)).ok()?).ok()??.verdict
    });
    let has_traces = !programs.is_empty() || storage::exists(&folder.join(RECORD_FILE));
    let in_name = verdict_in_name(folder).filter(|_| has_traces);
    let verdict = in_header.or(in_name).or_else(|| remains.field("verdict"))?;

    let mut finding = Finding::without_a_cause(storage::name_of(folder), verdict);
    finding.originals = named("original").map(|file| Original::new(file, 0, None)).collect();
    Some(finding)
}

/// Takes the programs that are missing or damaged out of the record.
fn check_programs(finding: &mut Finding, files: &[PathBuf], damage: &mut Vec<Damage>) {
    let reduced = finding.path.join(REDUCED_FILE);
    let is_reproducer = |path: &&PathBuf| {
        **path == reduced || hash_in(&storage::name_of(path), "reduced", ".js").is_some()
    };
    let mut programs: BTreeSet<PathBuf> = finding.programs().collect();
    programs.extend(files.iter().filter(is_reproducer).cloned());
    programs.extend(finding.was_reduced().then(|| reduced.clone()));
    for path in programs {
        if let Err(problem) = check_program(finding, &path) {
            damage.push(Damage::replaceable(&path, problem));
            finding.forget(&path);
            finding.damaged.push(path);
        }
    }
    if !finding.fixed && !finding.can_show_its_fix() {
        let problem = "has no program left as it was stored, so it stays open until it is deleted";
        damage.push(Damage::new(&finding.path, problem));
    }
}

/// A program that a user has edited is still of use.
fn check_program(finding: &Finding, path: &Path) -> Result<(), String> {
    let text = storage::read_text(path)?;
    if finding.is_as_stored(path) {
        return Ok(());
    }
    if text.lines().map(str::trim).all(|line| line.is_empty() || line.starts_with("//")) {
        return Err("is damaged: it holds no code".to_owned());
    }
    match birdstrike_reducer::tree::with_tree(&text, |_| ()) {
        Err(error @ ReduceError::Syntax(_)) => Err(format!("is damaged: {error}")),
        _ => Ok(()),
    }
}

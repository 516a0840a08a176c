//! Finds the programs under a folder.

use std::path::{Path, PathBuf};

use birdstrike_campaign::KnownFiles;
use birdstrike_campaign::walk::{Entry, Reason, Walk};
use birdstrike_oracle::internal::escaped;

use crate::exit::Outcome;
use crate::output;

/// Adds `path`, or the .js files under it in the order of their names. Returns what went wrong.
pub fn collect_files(path: &Path, files: &mut Vec<PathBuf>) -> Vec<String> {
    if !path.is_dir() {
        files.push(path.to_owned());
        return Vec::new();
    }
    let is_program = |path: &Path| path.extension().is_some_and(|it| it == "js" || it == "mjs");
    let (before, mut problems) = (files.len(), Vec::new());
    for entry in Walk::new(path) {
        match entry {
            Entry::File(file) if is_program(&file) => files.push(file),
            Entry::File(_) | Entry::Folder(_) => {}
            Entry::Skipped(skipped) => match skipped.reason {
                Reason::Unreadable(_) => problems.push(skipped.to_string()),
                Reason::Dangling | Reason::Special if is_program(&skipped.path) => {
                    problems.push(skipped.to_string());
                }
                Reason::Dangling | Reason::Loop => note_skipped(&skipped.to_string()),
                Reason::Special => {}
            },
        }
    }
    if files.len() == before {
        problems.push(format!("{} holds no .js file", path.display()));
    }
    problems
}

/// Searches the folders of `--known`, and names what it has to leave out.
pub fn known_files(folders: &[PathBuf]) -> Outcome<KnownFiles> {
    let files = KnownFiles::find(folders)?;
    files.problems.iter().for_each(output::warning);
    Ok(files)
}

pub fn note_skipped(problem: &str) {
    output::note(format_args!("skipped: {}", escaped(problem)));
}

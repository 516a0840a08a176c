//! The files that a command reads, and so must not write.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Component, Path, PathBuf};

use birdstrike_campaign::layout;
use birdstrike_oracle::{Prelude, Settings};

const QUOTES: [char; 3] = ['"', '\'', '`'];

#[derive(Default)]
pub struct Inputs {
    files: Vec<PathBuf>,
    /// Files that may name other inputs, such as a module's imports.
    importers: Vec<PathBuf>,
    /// Files and folders that need not exist yet, each with what it is.
    reserved: Vec<(PathBuf, String)>,
    campaigns: Vec<PathBuf>,
}

impl Inputs {
    pub fn add(&mut self, files: impl IntoIterator<Item = impl AsRef<Path>>) {
        self.files.extend(files.into_iter().map(|file| file.as_ref().to_owned()));
    }

    /// Adds `file`, the files that it names in quotes, and those that they name.
    pub fn add_importer(&mut self, file: &Path) {
        self.importers.push(file.to_owned());
    }

    /// Adds the prelude, the profiles of the subject and the jurors, and a module with its imports.
    pub fn add_settings(&mut self, settings: &Settings) {
        self.add(settings.prelude.as_ref().map(Prelude::path));
        self.importers.extend(settings.module.clone());
        for file in settings.profiles().filter_map(|profile| profile.file()) {
            self.add([file]);
            // A profile's text may name other files, but an executable is too large to search.
            self.importers.extend(
                file.metadata().is_ok_and(|it| it.len() < 1 << 20).then(|| file.to_owned()),
            );
        }
    }

    /// Adds the files that a line for the shell names.
    pub fn add_command(&mut self, line: &str) {
        self.add(line.split(QUOTES).map(str::trim));
        self.add(line.split(|it: char| it.is_whitespace() || "\"'`;&|<>()=".contains(it)));
    }

    pub fn add_campaign(&mut self, folder: &Path) {
        self.add(layout::contents(folder).filter(|path| !path.is_symlink()));
        let folder = resolve(folder);
        self.reserve(layout::parts(&folder), "a part of the campaign".to_owned());
        self.campaigns.push(folder);
    }

    /// Keeps other outputs from a file that the command writes by itself.
    pub fn add_output(&mut self, file: &Path, what: &str) {
        self.reserve([resolve(file)], what.to_owned());
    }

    /// `paths` have no links in them.
    fn reserve(&mut self, paths: impl IntoIterator<Item = PathBuf>, what: String) {
        self.reserved.extend(paths.into_iter().map(|path| (path, what.clone())));
    }

    /// The error names what `output` would overwrite.
    pub(super) fn refuse(&self, output: &Path) -> Result<(), String> {
        let target = resolve(output);
        if let Some((_, what)) = self.reserved.iter().find(|(path, _)| target.starts_with(path)) {
            return Err(format!("{}, which is {what}", output.display()));
        }
        if let Some(link) = output.ancestors().find(|path| self.may_be_a_trap(path)) {
            let link = link.display();
            return Err(format!(
                "{link}, which is a link or a special file in a campaign's folder"
            ));
        }
        if !output.is_file() {
            return Ok(());
        }
        // To open a pipe might take for ever.
        let is_output = |input: &&PathBuf| {
            input.is_file() && same_file::is_same_file(input, output).unwrap_or(false)
        };
        match self.files.iter().chain(&with_named_files(&self.importers)).find(is_output) {
            Some(input) => Err(format!("the input {}, which is never changed", input.display())),
            None => Ok(()),
        }
    }

    /// A campaign's folder may come from a stranger.
    fn may_be_a_trap(&self, path: &Path) -> bool {
        let is_odd = path.symlink_metadata().is_ok_and(|it| !it.is_file() && !it.is_dir());
        let folder = resolve(&path.with_file_name("."));
        is_odd && self.campaigns.iter().any(|campaign| folder.starts_with(campaign))
    }
}

/// Any quoted text counts as a path, since a program may hand it to `import()` from afar.
fn with_named_files(importers: &[PathBuf]) -> BTreeSet<PathBuf> {
    let (mut found, mut waiting) = (BTreeSet::new(), importers.to_vec());
    while let Some(importer) = waiting.pop() {
        // Its imports start from where it was found, even if it is itself a link.
        let folder = resolve(&importer.with_file_name("."));
        if !found.insert(folder.join(importer.file_name().unwrap_or_default())) {
            continue;
        }
        let text = read_if_small(&importer).unwrap_or_default();
        let names: BTreeSet<&str> = text.split(QUOTES).collect();
        waiting.extend(names.into_iter().map(|it| folder.join(it)).filter(|it| it.is_file()));
    }
    found
}

/// The text of a regular file that could be a program.
pub(super) fn read_if_small(file: &Path) -> Option<String> {
    const MAX_BYTES: u64 = 64 << 20;
    // The files of `/proc` claim to be empty, and some never end.
    file.metadata().ok().filter(|it| it.is_file() && (1..=MAX_BYTES).contains(&it.len()))?;
    let bytes = fs::read(file).ok()?;
    Some(String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').to_owned())
}

/// The absolute path, with no link in it, of a file that need not exist.
pub(super) fn resolve(path: &Path) -> PathBuf {
    /// Linux gives up after as many.
    const MAX_LINKS: usize = 40;
    let mut path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    for _ in 0..MAX_LINKS {
        let Ok(target) = path.read_link() else { break };
        path = path.with_file_name(target);
    }
    let mut resolved = PathBuf::new();
    for component in path.components() {
        if component == Component::ParentDir {
            resolved.pop();
        } else {
            resolved.push(component);
            resolved = resolved.canonicalize().unwrap_or(resolved);
        }
    }
    resolved
}

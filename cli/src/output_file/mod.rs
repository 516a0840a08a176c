//! The files that a user names for a command's results.
//!
//! An output may replace the file that was named for it, but never one of the command's [`Inputs`],
//! and a page never a program. It is tried before the work, so that a bad path does not cost a
//! night's results, and is replaced whole or not at all.

mod inputs;

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use birdstrike_campaign::atomic;
use birdstrike_oracle::Header;
use same_file::Handle;

use crate::artifact;
pub use inputs::Inputs;
use inputs::{read_if_small, resolve};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Program,
    /// HTML, XML or a list.
    Page,
    /// A page that is added to what the file holds.
    AppendedPage,
}

pub struct OutputFile {
    /// As the user wrote it.
    path: PathBuf,
    kind: Kind,
    /// The regular file that it leads to. `None` for a pipe, a device or an open descriptor.
    file: Option<PathBuf>,
}

impl OutputFile {
    /// Changes nothing yet. From now on `inputs` keeps other outputs from this file.
    pub fn new(flag: &str, path: &Path, kind: Kind, inputs: &mut Inputs) -> Result<Self, String> {
        let (shown, target) = (path.display(), resolve(path));
        if kind != Kind::Program && [path, &target].into_iter().any(is_named_like_a_program) {
            return Err(format!("{flag} would overwrite {shown}, which is named like a program"));
        }
        inputs.refuse(path).map_err(|input| format!("{flag} would overwrite {input}"))?;
        if kind != Kind::Program && holds_a_program(&target) {
            return Err(format!("{flag} would overwrite {shown}, which holds a program"));
        }
        let file = (!is_stream(path)).then_some(target);
        file.iter().for_each(|file| inputs.add_output(file, &format!("the output of {flag}")));
        Ok(OutputFile { path: path.to_owned(), kind, file })
    }

    /// Makes the folders that lead to it.
    pub fn with_its_folder(self) -> Result<Self, String> {
        let folder = self.file.as_deref().and_then(Path::parent);
        folder.map_or(Ok(()), fs::create_dir_all).map_err(cannot_write(&self.path))?;
        Ok(self)
    }

    /// Fails if it cannot be written.
    pub fn tried(self) -> Result<Self, String> {
        self.file.iter().try_for_each(|it| self.probe(it)).map_err(cannot_write(&self.path))?;
        Ok(self)
    }

    fn probe(&self, file: &Path) -> io::Result<()> {
        if file.symlink_metadata().is_ok() {
            // To rename over it would ignore that it is read-only.
            File::options().append(true).open(file)?;
            if self.kind == Kind::AppendedPage {
                return Ok(());
            }
        }
        atomic::probe(file)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whether a later [`OutputFile::write`] takes the place of an earlier one.
    pub fn is_replaced(&self) -> bool {
        self.file.is_some() && self.kind != Kind::AppendedPage
    }

    pub fn write(&self, text: &str) -> Result<(), String> {
        match self.file.as_ref().filter(|_| self.is_replaced()) {
            Some(file) => atomic::write(file, text),
            None => append(&self.path, text),
        }
        .map_err(cannot_write(&self.path))
    }
}

pub fn cannot_write(path: &Path) -> impl FnOnce(io::Error) -> String {
    move |error| format!("cannot write {}: {error}", path.display())
}

fn append(path: &Path, text: &str) -> io::Result<()> {
    let mut file = Handle::from_file(File::options().append(true).create(true).open(path)?)?;
    // Opened anew, a redirected standard stream would have two positions.
    if Handle::stdout().is_ok_and(|stdout| stdout == file) {
        io::stdout().write_all(text.as_bytes()).and_then(|()| io::stdout().flush())
    } else if Handle::stderr().is_ok_and(|stderr| stderr == file) {
        io::stderr().write_all(text.as_bytes())
    } else {
        file.as_file_mut().write_all(text.as_bytes())
    }
}

/// A descriptor counts even if it leads to a regular file, which its owner holds open.
fn is_stream(path: &Path) -> bool {
    ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc/self/fd"].iter().any(|it| path.starts_with(it))
        || path.metadata().is_ok_and(|it| !it.is_file() && !it.is_dir())
}

/// As in `check --junit *.js`.
fn is_named_like_a_program(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    ["js", "mjs", "cjs"].iter().any(|it| extension == *it)
}

fn holds_a_program(file: &Path) -> bool {
    let Some(text) = read_if_small(file) else { return false };
    // A word or two of prose may parse as well, but do nothing.
    let is_code = || {
        text.contains(['(', '=', '{'])
            && birdstrike_syntax::tree::with_tree(&text, |tree| {
                tree.statement_lists().iter().any(|(_, statements)| !statements.is_empty())
            })
            .unwrap_or(false)
    };
    artifact::is_named_as_one(file) || !matches!(Header::read(&text), Ok(None)) || is_code()
}

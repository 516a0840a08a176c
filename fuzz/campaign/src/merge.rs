//! Joins campaigns.

use std::path::{Path, PathBuf};

use crate::folder::Folder;
use crate::{Error, Stored};

/// Copies the campaigns in `sources` into `out`, which may hold one already, and joins their
/// duplicates. It writes nothing unless all can be read and have the same target.
pub fn merge(out: &Path, sources: &[PathBuf]) -> Result<Stored, Error> {
    let is_out = |path: &Path| same_file::is_same_file(path, out).unwrap_or(false);
    let sources: Vec<&Path> = sources.iter().map(|it| &**it).filter(|it| !is_out(it)).collect();
    let first = match sources.first() {
        Some(&first) if !crate::folder::holds_a_campaign(out) => first,
        _ => out,
    };
    let target = Folder::read_at_rest(first)?.target().clone();
    for &source in &sources {
        let theirs = Folder::read_at_rest(source)?.target().clone();
        if theirs != target {
            let paths = [first.to_owned(), source.to_owned()];
            return Err(Error::Unlike { paths, targets: [target.describe(), theirs.describe()] });
        }
    }

    let mut folder = Folder::open(out, target)?;
    folder.save()?;
    for source in sources {
        folder.join(Folder::read_at_rest(source)?)?;
    }
    Stored::read(out)
}

//! Joins campaigns.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use crate::folder::Folder;
use crate::lock::Lock;
use crate::snapshot::Snapshot;
use crate::{Error, Stored, Target};

/// Copies the campaigns in `sources` into `out`, which may hold one already, and joins their
/// duplicates. After an error, or once `stop` is set, `out` is as it was.
pub fn merge(out: &Path, sources: &[PathBuf], stop: &AtomicBool) -> Result<Stored, Error> {
    let is_out = |path: &Path| path.is_dir() && same_file::is_same_file(path, out).unwrap_or(false);
    if out.exists() && !out.is_dir() {
        return Err(Error::InTheWay { path: out.to_owned(), needed: "a folder" });
    }
    let sources: Vec<&Path> = sources.iter().map(|it| &**it).filter(|it| !is_out(it)).collect();
    let target = common_target(out, &sources)?;

    let lock = Lock::for_writing(out)?;
    let merged = Snapshot::take(out).and_then(|snapshot| {
        join(out, target, &sources, stop).map_err(|error| snapshot.restore(error))
    });
    merged.inspect_err(|_| lock.undo())
}

/// `None` if damage has taken it from all of them.
fn common_target(out: &Path, sources: &[&Path]) -> Result<Option<Target>, Error> {
    let mut first: Option<(&Path, Target)> = None;
    for path in out.exists().then_some(out).into_iter().chain(sources.iter().copied()) {
        let theirs = match Folder::read_at_rest(path) {
            Err(Error::NoCampaign(_)) if path == out && !sources.is_empty() => None,
            folder => folder?.target().cloned(),
        };
        let Some(theirs) = theirs else { continue };
        let (first_path, target) = first.get_or_insert_with(|| (path, theirs.clone()));
        if theirs != *target {
            let paths = [first_path.to_path_buf(), path.to_owned()];
            return Err(Error::Unlike { paths, targets: [target.describe(), theirs.describe()] });
        }
    }
    Ok(first.map(|(_, target)| target))
}

fn join(
    out: &Path,
    target: Option<Target>,
    sources: &[&Path],
    stop: &AtomicBool,
) -> Result<Stored, Error> {
    let mut folder = Folder::open_locked(out, target)?;
    folder.save()?;
    for source in sources {
        folder.join(Folder::read_at_rest(source)?)?;
        if stop.load(Ordering::Relaxed) {
            return Err(Error::MergeStopped);
        }
    }
    let mut stored = Stored::read(out)?;
    stored.damage.append(&mut folder.damage);
    stored.damage.sort();
    stored.damage.dedup();
    Ok(stored)
}

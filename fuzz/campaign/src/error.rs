use std::io;
use std::path::{Path, PathBuf};
use std::process::ExitStatus;
use std::time::Duration;

use birdstrike_oracle::internal::ReadError;
use birdstrike_oracle::{Ending, WorkerError};

/// Why a campaign or a reduction cannot start or go on.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{}: {source}", path.display())]
    Io { path: PathBuf, source: io::Error },
    #[error(
        "{} {problem}, and nothing beside it is a campaign's; use another folder",
        path.display()
    )]
    NotOurs { path: PathBuf, problem: String },
    #[error(
        "{} has to be {needed}, and no link; move it away, or use another folder",
        path.display()
    )]
    InTheWay { path: PathBuf, needed: &'static str },
    #[error("the merge was interrupted, and has changed nothing")]
    MergeStopped,
    #[error(
        "{error}. The merge cannot be taken back ({source}); the files that it replaced are in {}",
        kept.display()
    )]
    NotRestored { error: Box<Error>, source: io::Error, kept: PathBuf },
    #[error("{} has format {found}, which needs a later release of Birdstrike", path.display())]
    LaterFormat { path: PathBuf, found: u64 },
    #[error("another campaign is running in {}; wait for it, or use another folder", .0.display())]
    Busy(PathBuf),
    #[error("{} holds no campaign: it has no campaign.json", .0.display())]
    NoCampaign(PathBuf),
    #[error(
        "cannot merge {}, which has {}, with {}, which has {}",
        paths[0].display(), targets[0], paths[1].display(), targets[1]
    )]
    Unlike { paths: [PathBuf; 2], targets: [String; 2] },
    #[error(
        "cannot write {}: {source}. Nothing that was reported is lost: make room, and repeat the command",
        path.display()
    )]
    NoRoom { path: PathBuf, source: io::Error },
    #[error(
        "{} holds a campaign with {stored}, and this one has {wanted}; choose another folder with --out",
        path.display()
    )]
    OtherCampaign { path: PathBuf, stored: String, wanted: String },
    #[error("the prelude {} does not run to its end: {ending}", path.display())]
    BadPrelude { path: PathBuf, ending: Ending },
    #[error("in the profile's `lacks`, {0}")]
    UnknownFeature(String),
    #[error("the test does not accept the input ({0}); it has to exit with 0 on it")]
    TestRefuses(ExitStatus),
    #[error("the test accepts the input only sometimes: in {accepted} of {tries} runs")]
    TestIsFlaky { accepted: usize, tries: usize },
    #[error("the test did not end on the input within {0:?}; raise --timeout")]
    TestTooSlow(Duration),
    #[error(transparent)]
    Reduce(#[from] birdstrike_reducer::ReduceError),
    #[error(transparent)]
    Read(#[from] ReadError),
    #[error(transparent)]
    Worker(#[from] WorkerError),
}

impl Error {
    /// For `map_err`: names the file that an operation failed on.
    pub(crate) fn at(path: &Path) -> impl FnOnce(io::Error) -> Error {
        use io::ErrorKind::{FileTooLarge, QuotaExceeded, StorageFull};
        move |source| match source.kind() {
            StorageFull | QuotaExceeded | FileTooLarge => {
                Error::NoRoom { path: path.to_owned(), source }
            }
            _ => Error::Io { path: path.to_owned(), source },
        }
    }

    /// The clock or the user ended the work, which is no failure.
    pub(crate) fn is_stop(&self) -> bool {
        matches!(self, Error::Worker(WorkerError::Stopped))
    }
}

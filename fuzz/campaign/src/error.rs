use std::io;
use std::path::{Path, PathBuf};
use std::process::ExitStatus;
use std::time::Duration;

use birdstrike_oracle::WorkerError;
use birdstrike_oracle::internal::ReadError;

/// Why a campaign or a reduction cannot start or go on.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{}: {source}", path.display())]
    Io { path: PathBuf, source: io::Error },
    #[error("{} is damaged: {source}", path.display())]
    Damaged { path: PathBuf, source: serde_json::Error },
    #[error("{} has format {found}, which needs a later release of Birdstrike", path.display())]
    LaterFormat { path: PathBuf, found: u32 },
    #[error("another campaign is running in {}; choose another folder with --out", .0.display())]
    Busy(PathBuf),
    #[error(
        "{} holds a campaign with {stored}, and this one has {wanted}; choose another folder with --out",
        path.display()
    )]
    OtherCampaign { path: PathBuf, stored: String, wanted: String },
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
        move |source| Error::Io { path: path.to_owned(), source }
    }
}

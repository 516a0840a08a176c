use std::io;
use std::path::{Path, PathBuf};

use birdstrike_oracle::WorkerError;
use birdstrike_oracle::internal::ReadError;

/// Why a campaign cannot start or go on.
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

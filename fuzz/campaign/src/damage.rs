//! What cannot be used in a campaign's folder. It is named, and the work goes on without it.

use std::fmt;
use std::path::{Path, PathBuf};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Damage {
    pub path: PathBuf,
    /// Completes a sentence that starts with the path.
    pub problem: String,
    /// It has a name that the campaign needs, so a writer sets it aside.
    pub(crate) is_in_the_way: bool,
}

impl Damage {
    /// Of a file that stays where it is.
    pub(crate) fn new(path: &Path, problem: impl ToString) -> Damage {
        Damage { path: path.to_owned(), problem: problem.to_string(), is_in_the_way: false }
    }

    /// Of a file that the campaign may write anew.
    pub(crate) fn replaceable(path: &Path, problem: impl ToString) -> Damage {
        Damage { is_in_the_way: path.symlink_metadata().is_ok(), ..Damage::new(path, problem) }
    }
}

impl fmt::Display for Damage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.path.display(), self.problem)
    }
}

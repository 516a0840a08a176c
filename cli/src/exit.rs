//! Exit codes, which users script against.

use birdstrike_oracle::Verdict;

/// An error is printed, and ends the command with [`Exit::BadInput`].
pub type Outcome<T = Exit> = Result<T, Box<dyn std::error::Error>>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Clean = 0,
    /// A finding, or for `run` an uncaught exception.
    Failure = 1,
    /// Bad usage, an unreadable file or a syntax error, or for `run` a limit.
    BadInput = 2,
    TooLittleCompared = 3,
}

impl Exit {
    pub fn for_verdict(verdict: Verdict) -> Exit {
        match verdict {
            _ if verdict.is_finding() => Exit::Failure,
            Verdict::Invalid => Exit::BadInput,
            Verdict::Inconclusive | Verdict::Unspecified => Exit::TooLittleCompared,
            _ => Exit::Clean,
        }
    }

    /// The one that a user needs to hear of first.
    pub fn worst(self, other: Exit) -> Exit {
        let by_urgency = [Exit::Failure, Exit::BadInput, Exit::TooLittleCompared];
        by_urgency.into_iter().find(|exit| [self, other].contains(exit)).unwrap_or(Exit::Clean)
    }
}

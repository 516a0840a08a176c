//! What the tool and its runner say to each other, as lines of JSON. Both compile this file.

use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

/// Starts a reply, since a mutant may print anything.
pub const REPLY_MARK: &str = "mutant-runner: ";
/// The runner's exit code when it has reached its limit of time or memory.
pub const EXIT_AT_LIMIT: i32 = 86;

/// How a program is run and judged.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Kind {
    /// As in a campaign.
    Generated,
    /// As by `check`, and with the default flags too.
    Written,
    /// After V8's harness, under the quick plan.
    V8 { harness: PathBuf },
    /// By the suite's own rules.
    Test262 { suite: PathBuf, eager: bool },
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Program {
    pub path: PathBuf,
    pub kind: Kind,
}

/// `answer` is the file that keeps what the clean engine made of the program. `time` is CPU time.
#[derive(Serialize, Deserialize)]
pub enum Request {
    /// Makes all of the program's runs on the clean engine, which has so many `slots`.
    Survey {
        program: Program,
        answer: PathBuf,
        slots: u16,
        time: Duration,
    },
    /// Repeats one of those runs under the mutant. The interpreter's, if it is infected, has to
    /// come before the others.
    Try {
        program: Program,
        answer: PathBuf,
        run: usize,
        time: Duration,
    },
    /// Judges the program as a campaign would, in workers that have this mutant on, and blames it.
    Blame {
        program: Program,
        slot: u16,
    },
    VerifyRules {
        slot: u16,
        is_quick: bool,
    },
}

#[derive(Serialize, Deserialize)]
pub enum Reply {
    /// The interpreter's run comes first.
    Surveyed(Vec<CleanRun>),
    Tried(Outcome),
    Blamed(Blamed),
    /// The program cannot be read, has no right answer on the clean engine, or is not to be blamed.
    Unusable,
}

#[derive(Serialize, Deserialize)]
pub struct Blamed {
    pub part: String,
    pub is_certain: bool,
    pub time: Duration,
    pub evidence: Vec<String>,
}

#[derive(Serialize, Deserialize)]
pub struct CleanRun {
    pub time: Duration,
    /// The slots of the mutants that would have changed a value.
    pub infections: Vec<u16>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Outcome {
    Survived,
    /// The interpreter reached a limit. A campaign calls that inconclusive, so it is no kill.
    Stalled,
    Killed(Kill),
}

/// The finding that a campaign would have made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Kill {
    WrongOutput,
    TiersDiffer,
    Crash,
    Hang,
    SelfCheck,
}

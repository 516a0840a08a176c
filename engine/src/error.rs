//! The ways in which a script fails to reach its end.

use std::fmt;

/// A place in a script. Lines and columns count from 1.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Location {
    pub script: String,
    pub line: u32,
    pub column: u32,
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.script, self.line, self.column)
    }
}

/// A bound on one run. Scripts cannot catch reaching it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Limit {
    #[error("the program used up its budget of {0} steps")]
    Steps(u64),
    #[error("the program used more than {0} bytes of memory")]
    Memory(usize),
}

/// Why a script did not reach its end.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    #[error("{location}: SyntaxError: {message}")]
    Syntax { message: String, location: Location },
    /// The script is valid, but needs something that the engine lacks.
    #[error("{location}: not supported: {feature}")]
    Unsupported { feature: String, location: Location },
    /// Nothing caught an exception. No script code ran to describe it.
    #[error("{}Uncaught {class}: {message}", location.as_ref().map_or(String::new(), |at| format!("{at}: ")))]
    Uncaught {
        /// For an error object, the nearest standard error prototype on its chain, such as
        /// `TypeError`. For any other value, its `typeof`.
        class: String,
        message: String,
        location: Option<Location>,
    },
    #[error(transparent)]
    Limit(Limit),
    /// The engine caught itself in a mistake.
    #[error("self-check failed in {phase}: {message}")]
    SelfCheck { phase: String, message: String },
    /// The script called the shell's `quit`.
    #[error("the program quit with code {0}")]
    Quit(i32),
}

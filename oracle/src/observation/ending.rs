//! How a run ended.

use std::fmt;

use serde::{Deserialize, Serialize};

/// The class of an uncaught error in a shell that only tells us that there was one.
pub(crate) const UNKNOWN_CLASS: &str = "exception";

/// A bound that ended a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Limit {
    Steps,
    Time,
    Memory,
    /// Boa's or QuickJS's call stack. Birdstrike's engine throws a `RangeError` and notes a touch.
    Stack,
    /// A bound of a juror's own, as on the length of a string or the number of arguments.
    Size,
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Limit::Steps => "the step limit (--max-steps)",
            Limit::Time => "the time limit (--timeout)",
            Limit::Memory => "the memory limit (--max-memory)",
            Limit::Stack => "the limit of its call stack",
            Limit::Size => "a size limit of its own",
        })
    }
}

/// How a run ended.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Ending {
    #[default]
    Finished,
    /// Only the class is compared: the nearest standard error prototype, or the value's `typeof`.
    Uncaught {
        class: String,
        message: String,
    },
    /// The program called the shell's `quit` with this code.
    Quit(i32),
    Syntax(String),
    /// An import names a file that the program may not read, or that is not there.
    BadImport(String),
    Unsupported(String),
    Limit(Limit),
    SelfCheck {
        phase: String,
        message: String,
    },
    /// A panic or a signal. `site` is the panic's place in the engine's source, or the signal.
    Crash {
        site: String,
        message: String,
    },
}

impl Ending {
    /// Whether the program, and not the engine, decided how the run ended.
    pub(crate) fn is_conclusive(&self) -> bool {
        self.has_run() || matches!(self, Ending::Syntax(_))
    }

    /// Whether the program was parsed, and ran until it came to an end of its own.
    #[doc(hidden)]
    pub fn has_run(&self) -> bool {
        matches!(self, Ending::Finished | Ending::Uncaught { .. } | Ending::Quit(_))
    }

    /// Whether two runs count as having ended alike.
    pub(crate) fn matches(&self, other: &Ending) -> bool {
        match (self, other) {
            (Ending::Uncaught { class, .. }, Ending::Uncaught { class: other, .. }) => {
                class == other || class == UNKNOWN_CLASS || other == UNKNOWN_CLASS
            }
            _ => self.kind() == other.kind(),
        }
    }

    /// The part of the ending that is compared.
    pub fn kind(&self) -> String {
        match self {
            Ending::Uncaught { class, .. } => format!("uncaught {class}"),
            Ending::Syntax(_) => "syntax error".to_owned(),
            Ending::Unsupported(_) => "not supported".to_owned(),
            other => other.to_string(),
        }
    }
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Ending::Finished => f.write_str("finished"),
            Ending::Uncaught { class, message } => write!(f, "Uncaught {class}: {message}"),
            Ending::Quit(code) => write!(f, "quit with code {code}"),
            Ending::BadImport(problem) => f.write_str(problem),
            Ending::Syntax(message) => write!(f, "SyntaxError: {message}"),
            Ending::Unsupported(feature) => write!(f, "not supported: {feature}"),
            Ending::Limit(limit) => write!(f, "reached {limit}"),
            Ending::SelfCheck { phase, message } => {
                write!(f, "self-check failed in {phase}: {message}")
            }
            Ending::Crash { site, message } if message.is_empty() => write!(f, "crashed: {site}"),
            Ending::Crash { site, message } => write!(f, "crashed: {site}: {message}"),
        }
    }
}

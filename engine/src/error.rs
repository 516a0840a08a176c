//! The ways in which a script fails to reach its end.

use std::fmt;

use birdstrike_bytecode::{CompileError, CompileErrorKind, Position};
use birdstrike_runtime::{Abrupt, Exception, Termination, Throw, Vm};

/// A place in a script. Lines and columns count from 1.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Location {
    pub script: String,
    pub line: u32,
    pub column: u32,
}

impl Location {
    fn new(script: &str, Position { line, column }: Position) -> Location {
        Location { script: script.to_owned(), line, column }
    }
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
    /// An import names a file that `Options::import_root` does not allow.
    #[error("{0}")]
    #[doc(hidden)]
    Import(String),
}

impl Error {
    pub(crate) fn from_compiler(script: &str, error: CompileError) -> Error {
        let location = Location::new(script, error.position);
        match error.kind {
            CompileErrorKind::Syntax => Error::Syntax { message: error.message, location },
            CompileErrorKind::Unsupported | CompileErrorKind::TooLarge => {
                Error::Unsupported { feature: error.message, location }
            }
        }
    }

    pub(crate) fn from_runtime(script: &str, vm: &mut Vm, throw: Throw) -> Error {
        let (abrupt, site) = vm.take_abrupt(throw);
        let location =
            site.map(|site| Location::new(&site.function.code.source.name, site.position()));
        match abrupt {
            Abrupt::Exception(exception) => {
                let callee = site.map(|it| it.function.code.callee_text(it.offset).to_owned());
                let exception = Exception { callee, ..vm.describe_exception(exception) };
                let Exception { class, message, .. } = vm.thrown.uncaught.insert(exception).clone();
                Error::Uncaught { class: class.to_owned(), message, location }
            }
            Abrupt::Termination(Termination::Unsupported(feature)) => {
                let location = location
                    .unwrap_or_else(|| Location::new(script, Position { line: 1, column: 1 }));
                Error::Unsupported { feature, location }
            }
            Abrupt::Termination(Termination::Steps(budget)) => Error::Limit(Limit::Steps(budget)),
            Abrupt::Termination(Termination::Memory(cap)) => Error::Limit(Limit::Memory(cap)),
            Abrupt::Termination(Termination::SelfCheck { phase, message }) => {
                Error::SelfCheck { phase, message }
            }
            Abrupt::Termination(Termination::Quit(code)) => Error::Quit(code),
            Abrupt::Termination(Termination::Import(problem)) => Error::Import(problem),
        }
    }
}

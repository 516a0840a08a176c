//! Why a source was refused.

use crate::{Position, Source};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CompileErrorKind {
    /// A syntax error or an early error.
    Syntax,
    /// Valid JavaScript that the engine cannot run. The message only names the construct.
    Unsupported,
    /// The source is past the limit that the message states.
    TooLarge,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}:{}: {message}", position.line, position.column)]
pub struct CompileError {
    pub kind: CompileErrorKind,
    pub message: String,
    pub position: Position,
}

impl CompileErrorKind {
    pub(crate) fn at(self, source: &Source, byte: u32, message: impl Into<String>) -> CompileError {
        CompileError { kind: self, message: message.into(), position: source.position(byte) }
    }
}

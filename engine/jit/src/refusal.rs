//! Why a compilation gives no code.

use crate::codegen::Failure;

/// Why a function has no compiled code after all.
#[derive(Debug)]
pub enum Refusal {
    /// It never will, for this reason.
    Unsuitable(&'static str),
    /// An assumption broke during the compilation.
    Outdated,
    /// The optimizer or Cranelift found a mistake in the IR.
    SelfCheck { phase: &'static str, message: String },
}

impl From<Failure> for Refusal {
    fn from(failure: Failure) -> Refusal {
        match failure {
            Failure::CannotRun => Refusal::Unsuitable("this machine cannot run compiled code"),
            Failure::Cranelift(message) => Refusal::SelfCheck { phase: "cranelift", message },
        }
    }
}

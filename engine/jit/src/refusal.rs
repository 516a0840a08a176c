//! Why a compilation gives no code.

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

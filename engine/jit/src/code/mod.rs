//! The code that a function has in each tier, and what keeps it alive. The compilers build on this.

mod baseline;
mod deoptimizer;
mod evaluated;
mod optimized;
mod profile;
mod references;

pub(crate) use baseline::{BaselineCode, Embedded};
pub(crate) use deoptimizer::Deoptimizer;
pub(crate) use evaluated::{Assumption, Evaluated};
pub use optimized::OptimizedCode;
pub(crate) use optimized::{Assertion, Executable, Loss, PendingCode, Work};
pub use profile::{History, Profile};
pub(crate) use references::References;

//! Optimized code that is still IR, and that the evaluator runs.

use birdstrike_optimizer::evaluation::Routine;
use birdstrike_runtime::heap::Gc;
use birdstrike_runtime::{Entry, Vm, Watch};

use super::References;
use crate::value_trace::SharedTrace;

pub(crate) struct Evaluated {
    pub routine: Routine,
    pub entry: Entry,
    /// The evaluator looks at these itself, and does not rely on being told.
    pub watches: Vec<Gc<Watch>>,
    pub assumptions: Vec<Assumption>,
    /// One of the watches had broken before the code was linked.
    pub was_outdated: bool,
    /// The index of its compilation, and the step at which that was.
    pub compilation: usize,
    pub compiled_at: u64,
    pub trace: SharedTrace,
}

/// An answer that the optimizer got about the heap, for `--verify-assumptions`.
pub(crate) struct Assumption {
    pub subject: &'static str,
    /// Whether the code has a watch for it.
    pub is_watched: bool,
    pub has_changed: Box<Recheck>,
}

type Recheck = dyn Fn(&mut Vm, &References) -> bool;

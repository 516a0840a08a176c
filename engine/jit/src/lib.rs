//! Native code: the Cranelift back ends, code memory, deoptimization and on-stack replacement.
//! Also the evaluator, which runs the optimizer's IR without any of them.
//!
//! This crate is internal to Birdstrike and has no stable API. Use `birdstrike-engine`.
//!
//! It knows how to compile, enter and leave code. When to do so is the engine's decision.

mod backend;
mod background;
mod baseline;
mod code;
mod code_memory;
mod compiler;
mod optimized;
mod refusal;
mod trampoline;
mod value_trace;

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;

use birdstrike_base::options::Options;
use birdstrike_optimizer::gate::Gate;

use backend::Backend;
use code::Deoptimizer;
pub use code::{OptimizedCode, Profile};
pub use optimized::{CompilationRecord, FiredRewrite};
pub use refusal::Refusal;
use value_trace::SharedTrace;
pub use value_trace::{ValueTrace, WrongNode};

/// The compilers of one engine. Cranelift is set up only when something is first compiled.
pub struct Jit {
    backend: OnceCell<Option<Backend>>,
    /// For small functions, then for large ones.
    baseline_compilers: [OnceCell<Option<baseline::Compiler>>; 2],
    gate: RefCell<Gate>,
    deoptimizer: Rc<Deoptimizer>,
    records: RefCell<Vec<CompilationRecord>>,
    /// How many optimized compilations were started.
    compilations: Cell<usize>,
    value_trace: SharedTrace,
}

impl Jit {
    pub fn new(options: &Options) -> Jit {
        Jit {
            backend: OnceCell::new(),
            baseline_compilers: Default::default(),
            gate: RefCell::new(Gate::new(options)),
            deoptimizer: Rc::new(Deoptimizer::new(options)),
            records: RefCell::default(),
            compilations: Cell::new(0),
            value_trace: SharedTrace::default(),
        }
    }

    /// Has the evaluator note its values in this trace from now on, and gives back the one before.
    pub fn replace_value_trace(&self, trace: Option<ValueTrace>) -> Option<ValueTrace> {
        self.value_trace.replace(trace)
    }

    /// The optimized compilations since the last call, if the options ask to record them.
    pub fn take_records(&self) -> Vec<CompilationRecord> {
        self.records.take()
    }
}

//! Native code: the Cranelift back ends, code memory, deoptimization and on-stack replacement.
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

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use birdstrike_base::options::Options;
use birdstrike_optimizer::gate::Gate;

use backend::Backend;
use code::Deoptimizer;
pub use code::{OptimizedCode, Profile};
pub use optimized::{CompilationRecord, FiredRewrite};
pub use refusal::Refusal;

/// The compilers of one engine. Cranelift is set up only when something is first compiled.
pub struct Jit {
    backend: OnceCell<Option<Backend>>,
    /// For small functions, then for large ones.
    baseline_compilers: [OnceCell<Option<baseline::Compiler>>; 2],
    gate: RefCell<Gate>,
    deoptimizer: Rc<Deoptimizer>,
    records: RefCell<Vec<CompilationRecord>>,
}

impl Jit {
    pub fn new(options: &Options) -> Jit {
        Jit {
            backend: OnceCell::new(),
            baseline_compilers: Default::default(),
            gate: RefCell::new(Gate::new(&options.disabled, options.opt_fuel)),
            deoptimizer: Rc::new(Deoptimizer::new(options)),
            records: RefCell::default(),
        }
    }

    /// The optimized compilations since the last call, if the options ask to record them.
    pub fn take_records(&self) -> Vec<CompilationRecord> {
        self.records.take()
    }
}

//! Native code: the baseline compiler, that of regular expressions, the two back ends, deoptimization and on-stack replacement.
//! Also the evaluator, which runs the optimizer's IR without any of them.
//!
//! This crate is internal to Birdstrike and has no stable API. Use `birdstrike-engine`.
//!
//! It knows how to compile, enter and leave code. When to do so is the engine's decision.

mod baseline;
mod code;
mod codegen;
mod optimized;
mod refusal;
mod regexp;
mod value_trace;

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use birdstrike_base::options::Options;
use birdstrike_optimizer::gate::Gate;

use code::Deoptimizer;
pub use code::{History, OptimizedCode, Profile};
use codegen::BackEnds;
pub use codegen::back_end_of;
pub use optimized::{CompilationRecord, FiredRewrite, Target, check_suitable};
pub use refusal::Refusal;
pub use regexp::RegExpRecord;
use value_trace::SharedTrace;
pub use value_trace::{ValueTrace, WrongNode};

/// The compilers of one engine.
pub struct Jit {
    back_ends: BackEnds,
    gate: RefCell<Gate>,
    deoptimizer: Rc<Deoptimizer>,
    records: RefCell<Vec<CompilationRecord>>,
    regexp_records: RefCell<Vec<RegExpRecord>>,
    /// How many optimized compilations were started.
    compilations: Cell<usize>,
    value_trace: SharedTrace,
}

impl Jit {
    pub fn new(options: &Options) -> Jit {
        Jit {
            back_ends: BackEnds::default(),
            gate: RefCell::new(Gate::new(options)),
            deoptimizer: Rc::new(Deoptimizer::new(options)),
            records: RefCell::default(),
            regexp_records: RefCell::default(),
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

    /// Likewise, those of regular expressions.
    pub fn take_regexp_records(&self) -> Vec<RegExpRecord> {
        self.regexp_records.take()
    }
}

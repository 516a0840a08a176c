//! Optimized code, of the middle or the optimizing tier, from being linked to being freed.
//!
//! While linked, its function's profile keeps it alive. After that only the frames that still run
//! it do, through their return addresses.

use std::any::Any;
use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;

use birdstrike_base::faults::Fault;
use birdstrike_base::options::Tier;
use birdstrike_bytecode::Offset;
use birdstrike_optimizer::block::{Cause, CauseId, Exit, ExitId};
use birdstrike_optimizer::ir::{Origin, Type};
use birdstrike_runtime::heap::{Gc, Trace, Tracer};
use birdstrike_runtime::{Dependent, Entry, FunctionInfo, Vm, Watch};
use cranelift_entity::PrimaryMap;

use super::{Deoptimizer, Evaluated, Profile, References};
use crate::codegen::{Job, MachineCode};

pub struct OptimizedCode {
    pub(crate) function: Gc<FunctionInfo>,
    /// The loop at which the code takes over a frame. `None` if it is for calls.
    pub(crate) loop_header: Option<Offset>,
    pub tier: Tier,
    pub(crate) references: References,
    /// All ones until an assumption breaks, and then zero. Running frames test it after each call.
    pub(crate) validity_mask: Cell<u64>,
    /// What broke the assumption.
    pub(crate) invalidation: Cell<Option<&'static str>>,
    /// How many more failed guesses leave it linked.
    pub(crate) reprieves: Cell<u32>,
    pub(crate) assertions: Vec<Assertion>,
    /// What its calls of helpers point to.
    pub(crate) operands: RefCell<Vec<Box<dyn Any>>>,
    pub(crate) deoptimizer: Rc<Deoptimizer>,
    /// Set by linking. The machine code holds this cell's address, so the cell comes first.
    body: OnceCell<Body>,
}

pub(crate) struct Body {
    pub executable: Executable,
    pub exits: PrimaryMap<ExitId, Exit>,
    pub causes: PrimaryMap<CauseId, Cause>,
    /// What the watches hold weakly.
    _dependent: Rc<dyn Dependent>,
}

pub(crate) enum Executable {
    Compiled(MachineCode),
    Evaluated(Box<Evaluated>),
}

/// What `--assert-types` checks at one place.
pub(crate) struct Assertion {
    pub expected: Type,
    /// The operator and its place.
    pub subject: String,
}

impl Assertion {
    pub fn failure(&self, value: &str) -> String {
        format!("{value} is not of type {}, as inferred for {}", self.expected, self.subject)
    }
}

/// Code that is not linked yet. Its assumptions may break meanwhile.
pub(crate) struct PendingCode {
    pub(crate) code: Gc<OptimizedCode>,
    pub(crate) exits: PrimaryMap<ExitId, Exit>,
    pub(crate) causes: PrimaryMap<CauseId, Cause>,
    pub(crate) watches: Vec<Gc<Watch>>,
    pub(crate) work: Work,
}

pub(crate) enum Work {
    Compiling(Job),
    /// It has the same watches as the pending code.
    Evaluated(Box<Evaluated>),
}

#[allow(unsafe_code)]
// SAFETY: exits and routines name cells only by their indexes in the code's references.
unsafe impl Trace for PendingCode {
    fn trace(&self, tracer: &mut Tracer) {
        self.code.trace(tracer);
        self.watches.trace(tracer);
    }
}

struct CodeDependent(Gc<OptimizedCode>);

impl Dependent for CodeDependent {
    fn invalidate(&self, vm: &mut Vm, reason: &'static str) {
        self.0.invalidate(vm, reason);
    }
}

#[allow(unsafe_code)]
// SAFETY: all that its machine code and its exits name is in `references`. A routine adds its watches.
unsafe impl Trace for OptimizedCode {
    fn trace(&self, tracer: &mut Tracer) {
        self.function.trace(tracer);
        self.references.trace(tracer);
        match self.body.get().map(|body| &body.executable) {
            Some(Executable::Compiled(machine_code)) => tracer.owns(machine_code.footprint()),
            Some(Executable::Evaluated(evaluated)) => evaluated.watches.trace(tracer),
            None => {}
        }
    }
}

impl OptimizedCode {
    pub(crate) fn new(
        vm: &mut Vm,
        function: Gc<FunctionInfo>,
        (tier, loop_header): (Tier, Option<Offset>),
        references: References,
        assertions: &[(Type, &'static str, Origin)],
        deoptimizer: Rc<Deoptimizer>,
    ) -> Gc<OptimizedCode> {
        let (validity_mask, invalidation, body) =
            (Cell::new(u64::MAX), Cell::new(None), OnceCell::new());
        let assertion = |&(expected, operator, origin)| {
            let site = references.site(origin);
            Assertion {
                expected,
                subject: format!(
                    "{operator} in {} at line {}",
                    site.function.display_name(),
                    site.position().line
                ),
            }
        };
        // The code gives them to objects with no barrier.
        references.shapes.iter().for_each(|&shape| vm.shapes.tenure(shape));
        let assertions = assertions.iter().map(assertion).collect();
        let reprieves = Cell::new(if loop_header.is_none() { vm.options.keep_code } else { 0 });
        Gc::new(
            &mut vm.heap,
            OptimizedCode {
                reprieves,
                assertions,
                operands: RefCell::default(),
                function,
                loop_header,
                tier,
                references,
                validity_mask,
                invalidation,
                deoptimizer,
                body,
            },
        )
    }

    pub(crate) fn link(
        code: Gc<OptimizedCode>,
        vm: &mut Vm,
        executable: Executable,
        (exits, causes): (PrimaryMap<ExitId, Exit>, PrimaryMap<CauseId, Cause>),
        watches: &[Gc<Watch>],
    ) {
        let dependent: Rc<dyn Dependent> = Rc::new(CodeDependent(code));
        watches.iter().for_each(|watch| watch.add_dependent(Rc::downgrade(&dependent)));
        if let Executable::Compiled(machine_code) = &executable {
            vm.heap.register_code(machine_code.addresses(), code);
        }
        code.body.get_or_init(|| Body { executable, exits, causes, _dependent: dependent });
        let linked = &Profile::of(&code.function).optimized;
        // It takes the place of code from the middle tier.
        linked.borrow_mut().retain(|other| other.loop_header != code.loop_header);
        linked.borrow_mut().push(code);
        if code.loop_header.is_none() {
            Profile::update_entry(&code.function);
        }
    }

    pub(crate) fn body(&self) -> &Body {
        self.body.get().expect("only linked code runs")
    }

    pub(crate) fn entry(&self) -> Entry {
        match &self.body().executable {
            Executable::Compiled(machine_code) => machine_code.entry(),
            Executable::Evaluated(evaluated) => evaluated.entry,
        }
    }

    pub fn enters_a_loop(&self) -> bool {
        self.loop_header.is_some()
    }

    pub fn loop_header(&self) -> Option<Offset> {
        self.loop_header
    }

    /// Unlinks the code, and makes each frame that runs it deoptimize when its call returns.
    pub fn invalidate(&self, vm: &mut Vm, reason: &'static str) {
        if !vm.options.planted(Fault::RunningFrameIgnoresInvalidation) {
            self.validity_mask.set(0);
        }
        self.invalidation.set(self.invalidation.get().or(Some(reason)));
        if self.unlink(Loss::Counted) && vm.options.trace_deopt {
            vm.trace(&format!(
                "[marking dependent code {} for deoptimization, reason: {reason}]",
                self.function.display_name()
            ));
        }
    }

    /// Sends later calls and loops to a lower tier. Tells whether the code was still linked.
    pub(crate) fn unlink(&self, loss: Loss) -> bool {
        let profile = Profile::of(&self.function);
        let is_this = |code: &Gc<OptimizedCode>| std::ptr::eq(&**code, self);
        let was_linked = profile.optimized.borrow().iter().any(is_this);
        if was_linked {
            // The function's other entries were compiled from the same feedback, and would each
            // have to fail the same guess.
            profile.optimized.borrow_mut().retain(|code| loss == Loss::Expected && !is_this(code));
            profile.cancel_optimizing();
            Profile::update_entry(&self.function);
            let deopts = &profile.history(self.tier).deopts;
            deopts.set(deopts.get() + u32::from(loss == Loss::Counted));
            profile.has_just_lost.set(Some(self.tier));
            self.function.budget.set(0);
        }
        was_linked
    }
}

/// Whether losing code says something against its function.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Loss {
    Counted,
    Expected,
}

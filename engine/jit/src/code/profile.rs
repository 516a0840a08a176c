//! What is kept for a function once it has become hot. All its closures share it.

use std::any::Any;
use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;

use birdstrike_base::options::Tier;
use birdstrike_bytecode::{Analysis, Offset};
use birdstrike_runtime::heap::{Gc, OnceField, RefField, Trace, Tracer};
use birdstrike_runtime::{FunctionInfo, TierState};
use rustc_hash::FxHashSet;

use super::{BaselineCode, OptimizedCode, PendingCode};

#[derive(Default)]
pub struct Profile {
    /// Once made, it lasts as long as the function: it assumes nothing that could break.
    pub(crate) baseline: OnceField<BaselineCode>,
    /// The baseline compiler has refused the function.
    pub never_baseline: Cell<bool>,
    /// The optimized code that is linked: for calls, and for entering loops.
    pub(crate) optimized: RefField<Vec<Gc<OptimizedCode>>>,
    pub(crate) pending: RefField<Option<Box<PendingCode>>>,
    /// How many instructions of the block IR the latest code of the optimizing tier had.
    pub(crate) optimized_size: Cell<usize>,
    /// The function has had the longer first wait that its size called for.
    pub has_waited: Cell<bool>,
    /// Of the middle and the optimizing tier.
    histories: [History; 2],
    /// Code of this tier was lost, and the engine has not yet set a time to wait.
    pub has_just_lost: Cell<Option<Tier>>,
    /// Code of the middle tier has spent the budget.
    pub is_hot_in_middle: Cell<bool>,
    /// The steps for which a hot loop of the middle tier runs on, in case a new call comes, before it
    /// leaves for the optimizing tier.
    pub grace: Cell<i32>,
    /// The function became hot in a loop, and is to be optimized when it is next called.
    pub is_marked: Cell<bool>,
    /// A native asked to compile the function for this tier when it is next called.
    pub requested_tier: Cell<Option<Tier>>,
    /// A native asked to replace the function's running loop at its next back edge.
    pub is_loop_requested: Cell<bool>,
    /// The place and the basis of each guess that has failed.
    pub(crate) failed_guesses: RefCell<FxHashSet<(Offset, u32)>>,
    analysis: OnceCell<Rc<Analysis>>,
}

/// How a function has fared in one tier.
#[derive(Default)]
pub struct History {
    /// How often its code was lost to a failed guess or a broken assumption.
    pub deopts: Cell<u32>,
    /// How many of those were at code that had not run before.
    pub unreached_deopts: Cell<u32>,
    /// The tier is not to compile or inline the function.
    pub is_given_up: Cell<bool>,
}

impl TierState for Profile {}

#[allow(unsafe_code)]
// SAFETY: the other fields are counters, flags and facts about the bytecode.
unsafe impl Trace for Profile {
    fn trace(&self, tracer: &mut Tracer) {
        self.baseline.trace(tracer);
        self.optimized.trace(tracer);
        self.pending.trace(tracer);
    }
}

impl Profile {
    pub fn of(function: &FunctionInfo) -> &Profile {
        let state: &dyn Any = &**function.tier_state.get_or_init(|| Box::new(Profile::default()));
        state.downcast_ref().expect("only this crate sets a function's tier state")
    }

    pub fn history(&self, tier: Tier) -> &History {
        &self.histories[usize::from(tier == Tier::Optimizing)]
    }

    pub(crate) fn analysis(function: &FunctionInfo) -> Rc<Analysis> {
        Rc::clone(
            Profile::of(function).analysis.get_or_init(|| Rc::new(Analysis::new(&function.code))),
        )
    }

    /// The linked code for calls, or for entering this loop.
    pub fn optimized_code(&self, loop_header: Option<Offset>) -> Option<Gc<OptimizedCode>> {
        self.optimized.borrow().iter().copied().find(|code| code.loop_header == loop_header)
    }

    /// The optimized code that is on its way.
    pub fn pending_code(&self) -> Option<Gc<OptimizedCode>> {
        self.pending.borrow().as_ref().map(|pending| pending.code)
    }

    pub fn cancel_optimizing(&self) {
        self.pending.take();
    }

    /// All linked code, for calls and for loops.
    pub fn all_optimized_code(&self) -> Vec<Gc<OptimizedCode>> {
        self.optimized.borrow().clone()
    }

    /// Points a function's entry at the best code that it has.
    pub fn update_entry(function: &FunctionInfo) {
        let profile = Profile::of(function);
        function.entry.set(match profile.optimized_code(None) {
            _ if profile.requested_tier.get().is_some() => FunctionInfo::MARKED,
            Some(code) => code.entry(),
            None => FunctionInfo::INTERPRETER,
        });
    }
}

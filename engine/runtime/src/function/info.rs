//! What all closures of one function share: bytecode, constants, feedback and compiled code.

use std::any::Any;
use std::cell::Cell;
use std::ops::Deref;
use std::rc::Rc;

use birdstrike_base::layout::ShapeId;
use birdstrike_base::touch::TouchKind;
use birdstrike_bytecode::{FunctionCode, FunctionIndex};

use super::{BaselineEntry, Entry};
use crate::feedback::Feedback;
use crate::heap::{Field, Gc, OnceField, Trace};
use crate::{RealmId, Value, Vm, interpreter};

/// What the tiering hooks keep for a function.
pub trait TierState: Trace + Any {}

#[derive(Trace)]
#[repr(C)]
#[trace(owns = self.footprint())]
pub struct FunctionInfo {
    /// Where calls go. Changing tier is one store here.
    pub entry: Cell<Entry>,
    /// The baseline code, which the tier state owns. The lower tiers' entry prefers it.
    pub baseline: Cell<Option<BaselineEntry>>,
    /// Calls and back edges below the optimizing tier count this down. Below zero, the function is hot.
    pub budget: Cell<i32>,
    /// How often the lower tiers were entered.
    pub invocations: Cell<u32>,
    /// How many closures the runtime has made.
    pub(crate) closures: Cell<u32>,
    /// For a generator or an async function: the shape of its closures, once it has had one.
    pub(crate) closure_shape: Field<ShapeId>,
    /// Whether one of the function's handlers has run.
    pub has_caught: Cell<bool>,
    /// Whether the function, being sloppy, has had a receiver that was no object.
    pub has_coerced_this: Cell<bool>,
    /// Whether the `%Native()` that is running was called from this function's baseline code.
    pub baseline_runs_native: Cell<bool>,
    pub realm: RealmId,
    pub code: Rc<FunctionCode>,
    pub tier_state: OnceField<Box<dyn TierState>>,
    prepared: OnceField<Prepared>,
}

/// What a function needs only once it runs or is compiled. Most functions of a bundle never are.
#[derive(Trace)]
pub struct Prepared {
    pub constants: Box<[Value]>,
    pub feedback: Feedback,
    children: Box<[Field<Option<Gc<FunctionInfo>>>]>,
}

impl Deref for FunctionInfo {
    type Target = Prepared;

    #[inline(always)]
    fn deref(&self) -> &Prepared {
        self.prepared.get().expect("the function is prepared")
    }
}

impl FunctionInfo {
    /// Pushes a frame, and runs it in baseline code if there is any, or else in the interpreter.
    pub const INTERPRETER: Entry = interpreter::entry;
    /// Treats the next call as hot, whatever the budget. The hook must then set another entry.
    pub const MARKED: Entry = interpreter::marked_entry;

    pub(crate) fn new(vm: &mut Vm, code: Rc<FunctionCode>) -> Gc<FunctionInfo> {
        let is_hosts = code.source.name == birdstrike_base::options::HOST_SCRIPT;
        if vm.options.print_bytecode && !is_hosts {
            vm.trace(code.to_string().trim_end());
        }
        if let Some(&byte) = code.source.call_assignment.get() {
            vm.touch_at(TouchKind::CallAssignment, Some((&code.source, byte)));
        }
        let info = FunctionInfo {
            entry: Cell::new(FunctionInfo::INTERPRETER),
            baseline: Cell::new(None),
            baseline_runs_native: Cell::new(false),
            budget: Cell::new(
                vm.tiering.as_ref().map_or(i32::MAX, |tiering| tiering.initial_budget()),
            ),
            invocations: Cell::new(0),
            closures: Cell::new(0),
            closure_shape: Field::new(ShapeId::NONE),
            has_caught: Cell::new(false),
            has_coerced_this: Cell::new(false),
            realm: vm.current_realm(),
            tier_state: OnceField::default(),
            prepared: OnceField::default(),
            code,
        };
        if is_hosts {
            info.budget.set(i32::MAX);
        } else if vm.options.always_compile {
            info.budget.set(0);
        }
        Gc::new(&mut vm.heap, info)
    }

    /// Generates the bytecode, and makes the constants and the feedback, unless that is done. The
    /// function's realm must be the current one.
    #[inline(always)]
    pub fn prepare(&self, vm: &mut Vm) {
        if self.prepared.get().is_none() {
            self.prepare_now(vm);
        }
    }

    #[cold]
    fn prepare_now(&self, vm: &mut Vm) {
        let code = &self.code;
        let constants: Box<[Value]> =
            code.constants.iter().map(|constant| vm.load_constant(constant)).collect();
        let feedback = Feedback::new(vm, &code.slots, &constants);
        let children = code.functions.iter().map(|_| Field::new(None)).collect();
        self.prepared.get_or_init(|| Prepared { constants, feedback, children });
        vm.heap.account(self.footprint());
    }

    /// About how many bytes the bytecode and its feedback take.
    fn footprint(&self) -> usize {
        if self.code.has_bytecode() { self.code.instructions.len() * 48 } else { 0 }
    }

    /// A function that is written inside this one.
    #[inline]
    pub fn child(&self, vm: &mut Vm, index: FunctionIndex) -> Gc<FunctionInfo> {
        let slot = &self.children[index.index()];
        slot.get().unwrap_or_else(|| {
            let child = FunctionInfo::new(vm, Rc::clone(&self.code.functions[index.index()]));
            slot.set(Some(child));
            child
        })
    }

    pub fn is_constructor(&self) -> bool {
        self.code.is_constructor()
    }

    /// The name for traces.
    pub fn display_name(&self) -> &str {
        self.code.display_name()
    }
}

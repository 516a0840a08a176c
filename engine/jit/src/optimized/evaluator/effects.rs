//! Checks what an operator has done against its row. Passes move, merge and drop nodes by their rows
//! alone, so a row that leaves something out is a fault even where no pass has relied on it yet.

use birdstrike_base::layout::{GRANULE, MAX_INLINE_ALLOCATION};
use birdstrike_base::number;
use birdstrike_optimizer::evaluation::{Datum, Slot, meaning};
use birdstrike_optimizer::ir::{Arity, Regions, Rep, Row, StateUse};
use birdstrike_runtime::Vm;
use smallvec::SmallVec;

use super::memory::{HeapView, Place};
use super::{Abort, Activation, Flow};

/// The part that is at fault for a wrong row.
const OPERATOR_TABLE: &str = "operator-table";
const MAX_WATCHED_LOADS: usize = 8;

#[derive(Default)]
pub(super) struct Ledger {
    /// What the running step has read and written, by the word of its meaning.
    read: Option<Regions>,
    written: Option<Regions>,
    /// The latest loads, with what they gave. A write that no meaning has owned up to shows here.
    loads: SmallVec<[(Place, Datum, Regions); MAX_WATCHED_LOADS]>,
    /// For each size class, how many more cells a `BumpAllocate` has made sure of.
    pub reserved: [u8; (MAX_INLINE_ALLOCATION / GRANULE) as usize],
}

/// The engine before a step.
#[derive(Clone, Copy)]
pub(super) struct Before {
    allocation_stamp: usize,
    steps: u64,
}

impl Ledger {
    pub fn open(&mut self, vm: &Vm) -> Before {
        (self.read, self.written) = (None, None);
        Before { allocation_stamp: vm.heap.allocation_stamp(), steps: vm.steps }
    }

    pub fn note_read(&mut self, region: Regions) {
        self.read = Some(region);
    }

    pub fn note_write(&mut self, region: Regions) {
        self.written = Some(region);
    }

    pub fn load(&mut self, place: Place, region: Regions) -> Datum {
        let datum = place.read();
        self.note_read(region);
        // Any operator may change the engine's own counters and tables.
        if !region.interferes(Regions::ENGINE) {
            if self.loads.len() == MAX_WATCHED_LOADS {
                self.loads.remove(0);
            }
            self.loads.push((place, datum, region));
        }
        datum
    }

    pub fn store(&mut self, place: Place, region: Regions, datum: Datum) {
        self.note_write(region);
        place.write(datum);
    }

    /// For when their memory may have been freed.
    pub fn forget_loads(&mut self) {
        self.loads.clear();
    }

    fn undeclared(&mut self, row: &Row) -> Option<&'static str> {
        let exceeds = |done: Option<Regions>, declared: Regions| {
            done.is_some_and(|done| row.effects == Arity::None || declared.with(done) != declared)
        };
        if exceeds(self.read, row.reads) {
            return Some("reads memory");
        }
        // Every store writes something, even one to a field that never changes again.
        if exceeds(self.written.map(|it| it.with(Regions::ENGINE)), row.writes) {
            return Some("writes memory");
        }
        self.loads.retain(|&mut (.., region)| !row.writes.interferes(region));
        let has_changed = self.loads.iter().any(|&(place, datum, _)| place.read() != datum);
        has_changed.then_some("changes a value that was loaded")
    }
}

impl Activation<'_> {
    pub(super) fn check_effects(
        &mut self,
        slot: Slot,
        before: Before,
        outcome: Result<Datum, Abort>,
    ) -> Flow<()> {
        let row = &self.routine.steps[slot].row;
        let may_call = row.state == StateUse::Lazy;
        // In the block IR, a plain store counts a step.
        let has_stepped = self.vm.steps != before.steps && self.effects.written.is_none();
        if may_call || row.may_terminate || has_stepped {
            self.effects.forget_loads();
        }
        let has_allocated = self.vm.heap.allocation_stamp() != before.allocation_stamp;
        let undeclared = match outcome {
            Err(Abort::Undefined(_)) => None,
            Err(Abort::Deopt(_)) if row.state != StateUse::Eager => Some("deoptimizes"),
            // It is a poll, which may also collect, or it ends the run.
            _ if row.may_terminate => None,
            Err(Abort::Throw) if !may_call => Some("throws"),
            _ if has_stepped && !may_call => Some("runs program code"),
            _ if has_allocated && !row.allocates => Some("allocates"),
            _ => self.effects.undeclared(row),
        };
        undeclared.map_or(Ok(()), |deed| self.convict_row(slot, deed))
    }

    /// For an operator that needs no engine.
    #[inline(always)]
    pub(super) fn check_pure_row(
        &mut self,
        slot: Slot,
        inputs: &[Datum],
        outcome: Result<Datum, Abort>,
    ) -> Flow<()> {
        let step = &self.routine.steps[slot];
        match (outcome, inputs) {
            (Err(Abort::Deopt(_)), _) if step.row.state != StateUse::Eager => {
                self.convict_row(slot, "deoptimizes")
            }
            (Ok(result), &[left, right]) if step.row.is_commutative => {
                let is_same = |other: Datum| match result.rep {
                    Rep::Float64 => number::same_value(result.float(), other.float()),
                    _ => other == result,
                };
                if meaning(step.op, &[right, left], &HeapView(self.vm)).is_ok_and(is_same) {
                    return Ok(());
                }
                self.convict_row(slot, "depends on the order of its inputs")
            }
            _ => Ok(()),
        }
    }

    fn convict_row(&mut self, slot: Slot, deed: &str) -> Flow<()> {
        Err(self.convict_part(OPERATOR_TABLE, slot, &format!("{deed}, which its row does not say")))
    }
}

//! Polls, at function entries and loop back edges: the step budget, the depth of the native stack,
//! and garbage collection.

use birdstrike_base::touch::TouchKind;

use crate::heap::{Collection, stack_pointer};
use crate::{JsResult, Termination, Throw, Vm};

/// Compiled code that counts steps serves a wish for a collection only when the count says so.
const MAX_STEPS_BETWEEN_POLLS: u64 = 256;

impl Vm {
    /// Runs `work` as the outermost frame of the engine. Every use of values happens inside this.
    #[inline(never)]
    pub fn enter<T>(&mut self, work: impl FnOnce(&mut Vm) -> T) -> T {
        #[inline(never)]
        fn below_the_base<T>(vm: &mut Vm, work: impl FnOnce(&mut Vm) -> T) -> T {
            work(vm)
        }
        self.stack.base = stack_pointer();
        self.set_stack_limit(self.stack.base.saturating_sub(self.options.max_stack));
        let result = below_the_base(self, work);
        self.stack.base = 0;
        result
    }

    pub(crate) fn set_stack_limit(&mut self, limit: usize) {
        self.stack.limit = limit;
        if !self.heap.wants_collection() {
            self.heap.poll_limit = limit;
        }
    }

    /// Counts a step, and tells whether the poll has more to do.
    #[inline(always)]
    pub(crate) fn count_step(&mut self) -> bool {
        self.steps += 1;
        self.steps >= self.next_polled_step || stack_pointer() < self.heap.poll_limit
    }

    /// The slow path of a poll at a function's entry.
    #[cold]
    pub fn poll_at_entry(&mut self) -> JsResult<()> {
        self.poll()?;
        self.check_stack()
    }

    /// The slow path of a poll at a back edge. It may terminate the run, but throws nothing.
    #[cold]
    pub fn poll(&mut self) -> JsResult<()> {
        let mut collection = self.heap.due_collection();
        if self.steps >= self.next_polled_step {
            let budget = self.options.max_steps.unwrap_or(u64::MAX);
            if self.steps > budget {
                return Err(self.terminate(Termination::Steps(budget)));
            }
            let intervals = [self.options.stress_gc, self.options.stress_young_gc]
                .map(|interval| interval.map_or(u64::MAX, |interval| interval.get().into()));
            collection = self.forced_collection(intervals).max(collection);
            let wait = self.stress_caches().unwrap_or(MAX_STEPS_BETWEEN_POLLS);
            let forced = intervals.map(|interval| (self.steps + 1).next_multiple_of(interval));
            self.next_polled_step =
                forced[0].min(forced[1]).min(budget.saturating_add(1)).min(self.steps + wait);
        }
        let Some(collection) = collection else { return Ok(()) };
        self.collect(collection)?;
        if let Some(max) = self.options.max_memory.filter(|&max| self.heap.size() > max) {
            if collection == Collection::Young {
                self.collect(Collection::Full)?;
            }
            if self.heap.size() > max {
                return Err(self.terminate(Termination::Memory(max)));
            }
        }
        Ok(())
    }

    /// The collection that stress asks for at this step.
    fn forced_collection(&self, [full, young]: [u64; 2]) -> Option<Collection> {
        let is_due = |interval| self.steps > 0 && self.steps.is_multiple_of(interval);
        if is_due(full) {
            Some(Collection::Full)
        } else {
            is_due(young).then_some(Collection::Young)
        }
    }

    /// Counts a step in a builtin's loop whose length a program can make practically endless.
    /// Like a call, this may collect garbage.
    #[inline]
    pub fn step(&mut self) -> JsResult<()> {
        if self.count_step() { self.poll() } else { Ok(()) }
    }

    /// Throws a RangeError if the native stack is used up.
    #[inline]
    pub fn check_stack(&mut self) -> JsResult<()> {
        if self.has_stack() { Ok(()) } else { Err(self.stack_overflow()) }
    }

    #[inline]
    pub fn has_stack(&self) -> bool {
        stack_pointer() >= self.stack.limit
    }

    #[cold]
    pub(crate) fn stack_overflow(&mut self) -> Throw {
        self.touch(TouchKind::StackOverflow);
        self.range_error("Maximum call stack size exceeded")
    }

    /// Ends the run if one allocation of this size would alone exceed the memory cap.
    #[inline]
    pub fn reserve(&mut self, bytes: usize) -> JsResult<()> {
        match self.options.max_memory {
            Some(max) if bytes > max => Err(self.terminate(Termination::Memory(max))),
            _ => Ok(()),
        }
    }
}

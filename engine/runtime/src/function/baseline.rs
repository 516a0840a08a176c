//! Running a frame in baseline code.
//!
//! The code holds only fast paths, and keeps nothing in machine registers from one instruction to
//! the next. Where it has no fast path, it returns the instruction's offset. The loop here runs
//! that instruction and enters the code again, so all slow paths are shared by all functions.

#![allow(unsafe_code)]

use birdstrike_bytecode::{Instruction, Offset, RuntimeFunction};

use crate::{Frame, JsResult, LoopOutcome, Resume, Value, Vm};

/// Takes a frame's registers and the offset to start at: zero, the target of a jump or a handler,
/// or that behind an instruction which it left to its caller. Gives the offset at which it stopped.
pub type BaselineEntry = unsafe extern "C" fn(&mut Vm, *mut Value, usize) -> usize;

impl Frame {
    /// Set in the result of a [`BaselineEntry`] if the instruction has run, and threw.
    pub const THREW: u32 = 1 << 31;

    /// Runs until the function ends, or until optimized code hands back one of its loops. The
    /// interpreter then goes on, as only it can start at any instruction.
    #[inline(always)]
    pub(crate) fn run_baseline(
        self,
        vm: &mut Vm,
        entry: BaselineEntry,
        mut offset: Offset,
    ) -> LoopOutcome {
        loop {
            // SAFETY: the code is that of the frame's function, and every way to `offset` below
            // gives one at which it can start.
            let stop = unsafe { entry(vm, self.registers, offset.index()) } as u32;
            offset = Offset(stop & !Frame::THREW);
            let next = match self.function.code.instructions[offset.index()] {
                Instruction::Return { src } => return LoopOutcome::Finished(Ok(self.get(src))),
                Instruction::JumpLoop { header } => match self.take_back_edge(vm, header) {
                    LoopOutcome::Resume(Resume::At(at)) if at == header => Ok(header),
                    outcome => return outcome,
                },
                _ if stop != offset.0 => self.unwind(vm, offset),
                _ => self.run_declined(vm, offset).or_else(|_| self.unwind(vm, offset)),
            };
            match next {
                Ok(next) => offset = next,
                Err(throw) => return LoopOutcome::Finished(Err(throw)),
            }
        }
    }

    #[cold]
    fn take_back_edge(self, vm: &mut Vm, header: Offset) -> LoopOutcome {
        match vm.step() {
            Err(throw) => LoopOutcome::Finished(Err(throw)),
            Ok(()) if self.function.spend_budget() => self.ask_tiering(vm, header),
            Ok(()) => LoopOutcome::Resume(Resume::At(header)),
        }
    }

    /// Runs an instruction that the code declined, and returns the offset of the next.
    #[inline]
    fn run_declined(self, vm: &mut Vm, offset: Offset) -> JsResult<Offset> {
        let (function, next) = (self.function, Offset(offset.0 + 1));
        let feedback = &function.feedback;
        let is_done = match function.code.instructions[offset.index()] {
            Instruction::JumpIfTest { predicate, src, expected, target } => {
                let jumps = self.get(src).satisfies(predicate) == expected;
                return Ok(if jumps { target } else { next });
            }
            Instruction::Test { predicate, dst, src, expected } => {
                self.set(dst, (self.get(src).satisfies(predicate) == expected).into());
                true
            }
            Instruction::LoadGlobal { dst, slot, .. } => {
                let value = feedback.globals[slot.index()].try_load();
                value.map(|value| self.set(dst, value)).is_some()
            }
            Instruction::StoreGlobal { src, slot } => {
                feedback.globals[slot.index()].try_store(self.get(src))
            }
            Instruction::GetProperty { dst, object, slot } => {
                let value = feedback.properties[slot.index()].try_load(vm, self.get(object));
                value.map(|value| self.set(dst, value)).is_some()
            }
            Instruction::SetProperty { object, src, slot } => {
                feedback.properties[slot.index()].try_store(vm, self.get(object), self.get(src))
            }
            Instruction::CallRuntime { function: RuntimeFunction::Native(_), .. } => {
                function.baseline_runs_native.set(true);
                let next = self.execute(vm, offset);
                function.baseline_runs_native.set(false);
                return next;
            }
            _ => false,
        };
        if is_done { Ok(next) } else { self.execute(vm, offset) }
    }
}

//! The interpreter: the reference for the other tiers, and the source of their feedback.
//!
//! [`dispatch`] is the loop, with the fast paths. Whatever they decline goes to
//! [`Frame::execute`], which can run any instruction in full, and which the baseline tier calls too.

mod dispatch;
mod execute;
mod frame;
pub(crate) mod operators;

use birdstrike_bytecode::{Instruction, Offset};

pub use frame::Frame;
pub(crate) use frame::{CallStack, entry, marked_entry};

use crate::heap::Gc;
use crate::{BaselineEntry, FunctionInfo, JsResult, LoopOutcome, RealmId, Site, Throw, Value, Vm};

/// Where a frame goes on.
#[derive(Clone, Copy, Debug)]
pub enum Resume {
    /// By running this instruction.
    At(Offset),
    /// By completing this instruction, whose call or operation had this outcome.
    After(Offset, JsResult<Value>),
}

#[inline(always)]
fn call(
    vm: &mut Vm,
    callee: Value,
    this: Value,
    new_target: Value,
    arguments: &[Value],
) -> JsResult<Value> {
    let closure = callee.as_object().expect("the callee is a closure");
    let function = closure.function_info().expect("the callee is a closure");
    // The frame's `arguments` and rest array already belong to the callee's realm.
    if function.realm != vm.current_realm() {
        return vm.in_other_realm(function.realm, move |vm| {
            closure.invoke(vm, this, new_target, arguments)
        });
    }
    function.prepare(vm);
    if function.spend_budget() && function.on_hot_call(vm)? {
        return closure.invoke(vm, this, new_target, arguments);
    }
    function.invocations.set(function.invocations.get().wrapping_add(1));
    let frame = Frame::push_call(vm, callee, this, new_target, arguments)?;
    let polled = if vm.count_step() { vm.poll_at_entry() } else { Ok(()) };
    let result = polled.and_then(|()| frame.run(vm));
    frame.pop(vm);
    result
}

impl Gc<FunctionInfo> {
    /// Counts a call or a back edge, and tells whether the function is now hot.
    #[inline(always)]
    pub(crate) fn spend_budget(self) -> bool {
        self.budget.set(self.budget.get() - 1);
        self.budget.get() < 0
    }

    /// Tells whether the function has a new entry.
    #[cold]
    pub fn on_hot_call(self, vm: &mut Vm) -> JsResult<bool> {
        self.budget.set(i32::MAX);
        // Compiling takes stack too. The call is about to throw anyway if there is none.
        vm.tiering
            .clone()
            .filter(|_| vm.has_stack() && self.realm == RealmId::FIRST)
            .map_or(Ok(false), |tiering| tiering.on_hot_call(vm, self))
    }
}

impl Frame {
    /// Runs the rest of the function in the interpreter. The caller pops the frame.
    pub fn resume(self, vm: &mut Vm, resume: Resume) -> JsResult<Value> {
        let offset = self.prepare(vm, resume)?;
        self.while_running(vm, |vm| dispatch::run(vm, self, offset))
    }

    /// Runs the whole function in the better of the lower tiers.
    #[inline(always)]
    fn run(self, vm: &mut Vm) -> JsResult<Value> {
        self.while_running(vm, |vm| match self.function.baseline.get() {
            None => dispatch::run(vm, self, Offset(0)),
            Some(entry) => self.start_in_baseline(vm, entry),
        })
    }

    #[inline(never)]
    fn start_in_baseline(self, vm: &mut Vm, entry: BaselineEntry) -> JsResult<Value> {
        match self.run_baseline(vm, entry, Offset(0)) {
            LoopOutcome::Finished(result) => result,
            LoopOutcome::Resume(resume) => self.resume(vm, resume),
        }
    }

    #[inline(always)]
    fn while_running(
        self,
        vm: &mut Vm,
        run: impl FnOnce(&mut Vm) -> JsResult<Value>,
    ) -> JsResult<Value> {
        let caller = (vm.stack.function.replace(self.function), vm.stack.offset);
        debug_assert_eq!(self.function.realm, vm.current_realm());
        let result = run(vm);
        (vm.stack.function, vm.stack.offset) = caller;
        result
    }

    /// The next instruction to run. Fails if the function ends by an exception.
    pub fn prepare(self, vm: &mut Vm, resume: Resume) -> JsResult<Offset> {
        match resume {
            Resume::At(offset) => Ok(offset),
            Resume::After(offset, Err(Throw)) => self.unwind(vm, offset),
            Resume::After(offset, Ok(result)) => {
                let instruction = self.function.code.instructions[offset.index()];
                instruction.written().inspect(|&dst| self.set(dst, result));
                Ok(match instruction {
                    Instruction::JumpIfCompare { target, .. } if result == Value::TRUE => target,
                    Instruction::JumpUnlessCompare { target, .. } if result == Value::FALSE => {
                        target
                    }
                    _ => Offset(offset.0 + 1),
                })
            }
        }
    }

    /// Hands what the instruction threw to its handler, and returns where that starts.
    #[cold]
    pub fn unwind(self, vm: &mut Vm, offset: Offset) -> JsResult<Offset> {
        vm.note_throw_site(Site { function: self.function, offset });
        let handler = self.function.code.handler_at(offset).ok_or(Throw)?;
        self.set(handler.exception, vm.catch()?);
        self.function.has_caught.set(true);
        Ok(handler.target)
    }

    /// Moves an interpreted loop to the best code that there is for it.
    #[cold]
    pub fn on_hot_loop(self, vm: &mut Vm, header: Offset) -> LoopOutcome {
        match (self.ask_tiering(vm, header), self.function.baseline.get()) {
            (LoopOutcome::Resume(Resume::At(at)), Some(entry)) if at == header => {
                self.run_baseline(vm, entry, header)
            }
            (outcome, _) => outcome,
        }
    }

    pub(crate) fn ask_tiering(self, vm: &mut Vm, header: Offset) -> LoopOutcome {
        // Optimized code keeps no offset, and the last one may be that of the caller.
        vm.stack.offset = header;
        self.function.budget.set(i32::MAX);
        match vm.tiering.clone().filter(|_| vm.has_stack() && self.function.realm == RealmId::FIRST)
        {
            Some(tiering) => tiering.on_hot_loop(vm, self, header),
            None => LoopOutcome::Resume(Resume::At(header)),
        }
    }
}

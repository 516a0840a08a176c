//! The standard's evaluation of a graph of modules, with its cycles and top-level awaits.

use std::cell::Cell;

use birdstrike_bytecode::CoroutineKind;
use birdstrike_bytecode::coroutine::Signal;

use super::Record;
use crate::heap::{Field, Gc, PointerFree, RefField, Trace};
use crate::{JsResult, Object, Settlement, Value, Vm};

#[derive(Clone, Copy, Default, PartialEq, Eq, Trace, PointerFree)]
enum Status {
    #[default]
    Linked,
    Evaluating,
    EvaluatingAsync,
    Evaluated,
}

#[derive(Default, Trace)]
pub(super) struct Evaluation {
    status: Cell<Status>,
    error: Field<Option<Value>>,
    /// The lowest place on the stack of the search that this module leads back to.
    ancestor: Cell<usize>,
    cycle_root: Field<Option<Gc<Record>>>,
    /// While it waits or awaits: its turn among the modules that do.
    async_order: Cell<Option<u32>>,
    /// How many imports it still waits for, and the modules that wait for it.
    pending: Cell<usize>,
    parents: RefField<Vec<Gc<Record>>>,
    /// For a module at which an evaluation has started.
    promise: Field<Option<Object>>,
}

impl Gc<Record> {
    /// Gives the promise of the module's evaluation.
    pub(super) fn evaluate(self, vm: &mut Vm) -> JsResult<Object> {
        let root = self.cycle_root();
        if let Some(promise) = root.evaluation.promise.get() {
            return Ok(promise);
        }
        let (promise, mut stack) = (vm.new_promise(), Vec::new());
        root.evaluation.promise.set(Some(promise));
        if root.visit(vm, &mut stack).is_err() {
            vm.modules.error_site = vm.thrown.site;
            let error = vm.catch()?;
            for record in stack {
                record.evaluation.status.set(Status::Evaluated);
                record.evaluation.error.set(Some(error));
            }
            vm.reject_promise(promise, error);
        } else if root.evaluation.status.get() == Status::Evaluated {
            vm.resolve_promise(promise, Value::UNDEFINED)?;
        }
        Ok(promise)
    }

    fn cycle_root(self) -> Gc<Record> {
        self.evaluation.cycle_root.get().unwrap_or(self)
    }

    fn awaits(self) -> bool {
        self.code.as_ref().is_some_and(|code| code.coroutine == Some(CoroutineKind::Async))
    }

    fn rethrow(self, vm: &mut Vm) -> JsResult<()> {
        self.evaluation.error.get().map_or(Ok(()), |error| Err(vm.throw(error)))
    }

    /// The standard's InnerModuleEvaluation: Tarjan's search for strongly connected components.
    fn visit(self, vm: &mut Vm, stack: &mut Vec<Gc<Record>>) -> JsResult<()> {
        let (own, place) = (&self.evaluation, stack.len());
        if own.status.get() != Status::Linked {
            return self.rethrow(vm);
        }
        vm.check_stack()?;
        own.status.set(Status::Evaluating);
        own.ancestor.set(place);
        stack.push(self);
        for mut required in self.requested.borrow().iter().copied() {
            required.visit(vm, stack)?;
            if required.evaluation.status.get() == Status::Evaluating {
                own.ancestor.set(own.ancestor.get().min(required.evaluation.ancestor.get()));
            } else {
                required = required.cycle_root();
                required.rethrow(vm)?;
            }
            if required.evaluation.async_order.get().is_some() {
                own.pending.set(own.pending.get() + 1);
                required.evaluation.parents.borrow_mut().push(self);
            }
        }
        if own.pending.get() > 0 || self.awaits() {
            vm.modules.async_count += 1;
            own.async_order.set(Some(vm.modules.async_count));
        }
        if own.pending.get() == 0 {
            self.execute(vm)?;
        }
        if own.ancestor.get() == place {
            for member in stack.drain(place..) {
                let is_async = member.evaluation.async_order.get().is_some();
                member.evaluation.status.set(if is_async {
                    Status::EvaluatingAsync
                } else {
                    Status::Evaluated
                });
                member.evaluation.cycle_root.set(Some(self));
            }
        }
        Ok(())
    }

    /// Runs the module's code, or starts it if it awaits.
    fn execute(self, vm: &mut Vm) -> JsResult<()> {
        match self.coroutine.get() {
            Some(coroutine) if self.awaits() => {
                let promise = vm.new_promise();
                vm.when_settled(promise, after_execution, self.into());
                coroutine.run_async(vm, promise)
            }
            Some(coroutine) => coroutine.resume(vm, Signal::Next, Value::UNDEFINED).map(drop),
            None => Ok(()),
        }
    }

    fn finish(self, vm: &mut Vm, settlement: Settlement) -> JsResult<()> {
        self.evaluation.status.set(Status::Evaluated);
        self.evaluation.async_order.set(None);
        self.evaluation.error.set(settlement.err());
        let promise = self.evaluation.promise.get();
        promise.map_or(Ok(()), |promise| crate::Capability::of(promise).settle(vm, settlement))
    }

    /// The standard's AsyncModuleExecutionFulfilled.
    fn fulfill(self, vm: &mut Vm) -> JsResult<()> {
        self.finish(vm, Ok(Value::UNDEFINED))?;
        let (mut ready, mut done) = (Vec::new(), vec![self]);
        while let Some(record) = done.pop() {
            for &parent in record.evaluation.parents.borrow().iter() {
                let pending = &parent.evaluation.pending;
                if parent.cycle_root().evaluation.error.get().is_none()
                    && pending.replace(pending.get() - 1) == 1
                {
                    ready.push(parent);
                    done.extend((!parent.awaits()).then_some(parent));
                }
            }
        }
        ready.sort_by_key(|record| record.evaluation.async_order.get());
        for record in ready {
            if record.evaluation.status.get() == Status::Evaluated {
                continue;
            }
            if record.execute(vm).is_err() {
                vm.modules.error_site = vm.thrown.site;
                let error = vm.catch()?;
                record.reject(vm, error)?;
            } else if !record.awaits() {
                record.finish(vm, Ok(Value::UNDEFINED))?;
            }
        }
        Ok(())
    }

    /// The standard's AsyncModuleExecutionRejected.
    fn reject(self, vm: &mut Vm, error: Value) -> JsResult<()> {
        let mut waiting = vec![self];
        while let Some(record) = waiting.pop() {
            if record.evaluation.status.get() != Status::Evaluated {
                record.finish(vm, Err(error))?;
                waiting.extend(record.evaluation.parents.borrow().iter().rev());
            }
        }
        Ok(())
    }
}

fn after_execution(vm: &mut Vm, record: Value, settlement: Settlement) -> JsResult<()> {
    let record = Gc::<Record>::of(record).expect("the job is a module's");
    match settlement {
        _ if record.evaluation.status.get() == Status::Evaluated => Ok(()),
        Ok(_) => record.fulfill(vm),
        Err(error) => record.reject(vm, error),
    }
}

//! Running the functions that suspend. [`birdstrike_bytecode::coroutine`] has their side of it.

mod async_generator;
mod generator;

use birdstrike_base::layout::storage::CONTEXT_SLOTS;
use birdstrike_bytecode::coroutine::{RECEIVED, SIGNAL, Signal};
use birdstrike_bytecode::{CoroutineKind, FunctionKind};

use crate::function::context_at;
use crate::heap::{Storage, Trace};
use crate::{Intrinsic, JsResult, Object, RealmId, Settlement, Value, Vm};
use async_generator::AsyncGenerator;
use generator::Generator;

/// A suspended call: a closure of its function that has captured its frame.
#[derive(Clone, Copy, Trace)]
pub(crate) struct Coroutine(pub Object);

impl Coroutine {
    /// Where the results of its `yield` and the promises of its `await` are made.
    fn realm(self) -> RealmId {
        self.0.realm().expect("a closure has a realm")
    }

    /// Runs the function until it stops. Gives why it did, which is `Return` at its end, and a value.
    #[inline(always)]
    pub(crate) fn resume(
        self,
        vm: &mut Vm,
        signal: Signal,
        value: Value,
    ) -> JsResult<(Signal, Value)> {
        let frame = context_at(self.0.closure_parts().expect("a closure").1, 0);
        frame.set(CONTEXT_SLOTS + SIGNAL, Value::int(signal as i32));
        frame.set(CONTEXT_SLOTS + RECEIVED, value);
        let result = self.0.invoke(vm, Value::UNDEFINED, self.0.into(), &[])?;
        let left = frame.get(CONTEXT_SLOTS + SIGNAL).as_int();
        let reasons = [Signal::Yield, Signal::Await, Signal::Delegate];
        let reason = reasons.into_iter().find(|&reason| left == Some(reason as i32));
        Ok((reason.unwrap_or(Signal::Return), result))
    }

    /// Runs an async function until it ends, and then settles the promise.
    pub(crate) fn run_async(self, vm: &mut Vm, promise: Object) -> JsResult<()> {
        let call = Storage::from_slice(&mut vm.heap, &[self.0.into(), promise.into()]);
        continue_async(vm, call.into(), Ok(Value::UNDEFINED))
    }
}

fn signal_of(settlement: Settlement) -> (Signal, Value) {
    settlement.map_or_else(|reason| (Signal::Throw, reason), |value| (Signal::Next, value))
}

fn continue_async(vm: &mut Vm, call: Value, mut settlement: Settlement) -> JsResult<()> {
    let part = |index| context_at(call, 0).get(index).as_object().expect("an object");
    loop {
        let (signal, value) = signal_of(settlement);
        match Coroutine(part(0)).resume(vm, signal, value) {
            Ok((Signal::Await, awaited)) => match vm.await_value(awaited, continue_async, call) {
                Ok(()) => return Ok(()),
                Err(_) => settlement = Err(vm.catch()?),
            },
            ending => return vm.complete_promise(part(1), ending.map(|(_, result)| result)),
        }
    }
}

impl Vm {
    /// What a call gives when it first suspends. For a module, that is the coroutine itself.
    pub(crate) fn start_coroutine(&mut self, callee: Object, frame: Value) -> JsResult<Object> {
        let function = callee.function_info().expect("the callee is a closure");
        let coroutine = Coroutine(self.new_closure(function, frame));
        Ok(match function.code.coroutine {
            _ if function.code.kind == FunctionKind::Module => coroutine.0,
            Some(CoroutineKind::Generator) => {
                let prototype =
                    self.prototype_from_constructor(callee, Intrinsic::GeneratorPrototype)?;
                self.new_object_with(prototype, Generator::new(coroutine))
            }
            Some(CoroutineKind::AsyncGenerator) => {
                let prototype =
                    self.prototype_from_constructor(callee, Intrinsic::AsyncGeneratorPrototype)?;
                self.new_object_with(prototype, AsyncGenerator::new(coroutine))
            }
            Some(CoroutineKind::Async) | None => {
                let promise = self.new_promise();
                coroutine.run_async(self, promise)?;
                promise
            }
        })
    }
}

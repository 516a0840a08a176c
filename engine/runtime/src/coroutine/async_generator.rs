//! Async generator objects, which serve their requests in order.

use std::collections::VecDeque;

use birdstrike_bytecode::coroutine::Signal;

use super::generator::State;
use super::{Coroutine, signal_of};
use crate::heap::{Field, Gc, RefField, Trace};
use crate::{InternalSlots, JsResult, Object, Settlement, Value, Vm};

#[derive(Clone, Copy, Trace)]
struct Request {
    signal: Signal,
    value: Value,
    promise: Object,
}

#[derive(Trace)]
#[trace(owns = self.requests.borrow().len() * size_of::<Request>())]
pub(super) struct AsyncGenerator {
    coroutine: Coroutine,
    /// It counts as running for as long as any request is being served.
    state: Field<State>,
    requests: RefField<VecDeque<Request>>,
}

impl AsyncGenerator {
    pub(super) fn new(coroutine: Coroutine) -> AsyncGenerator {
        AsyncGenerator {
            coroutine,
            state: Field::new(State::Unstarted(coroutine)),
            requests: RefField::default(),
        }
    }
}

impl InternalSlots for AsyncGenerator {
    const NAME: &'static str = "AsyncGenerator";

    fn observable(&self) -> Vec<Value> {
        vec![self.state.get().observable()]
    }
}

impl Vm {
    /// The methods `next`, `throw` and `return` of an async generator.
    pub fn resume_async_generator(
        &mut self,
        this: Value,
        signal: Signal,
        value: Value,
    ) -> JsResult<Value> {
        let promise = self.new_promise();
        match self.require_slots::<AsyncGenerator>(this) {
            Err(throw) => self.complete_promise(promise, Err(throw))?,
            Ok(generator) => {
                generator.requests.borrow_mut().push_back(Request { signal, value, promise });
                match generator.state.replace(State::Running) {
                    State::Running => {}
                    State::Suspended(_) => generator.run(self, signal, value)?,
                    State::Unstarted(_) if signal == Signal::Next => {
                        generator.run(self, signal, value)?
                    }
                    State::Unstarted(_) | State::Done => generator.drain(self)?,
                }
            }
        }
        Ok(promise.into())
    }
}

fn generator_of(data: Value) -> Gc<AsyncGenerator> {
    Gc::of(data).expect("the job is an async generator's")
}

fn after_await(vm: &mut Vm, generator: Value, settlement: Settlement) -> JsResult<()> {
    let (signal, value) = signal_of(settlement);
    generator_of(generator).run(vm, signal, value)
}

/// Answers the last request that runs any code, and then the others.
fn finish(vm: &mut Vm, generator: Value, settlement: Settlement) -> JsResult<()> {
    generator_of(generator).answer(vm, settlement, true)?;
    generator_of(generator).drain(vm)
}

impl Gc<AsyncGenerator> {
    fn first_request(self) -> Option<Request> {
        self.requests.borrow().front().copied()
    }

    /// Runs the function until it awaits, ends, or has no request left to serve.
    fn run(self, vm: &mut Vm, mut signal: Signal, mut value: Value) -> JsResult<()> {
        loop {
            (signal, value) = match self.coroutine.resume(vm, signal, value) {
                Ok((Signal::Await, awaited)) => {
                    let wait = |vm: &mut Vm| vm.await_value(awaited, after_await, self.into());
                    match vm.in_realm(self.coroutine.realm(), wait) {
                        Ok(()) => return Ok(()),
                        Err(_) => (Signal::Throw, vm.catch()?),
                    }
                }
                Ok((Signal::Yield, yielded)) => {
                    self.answer(vm, Ok(yielded), false)?;
                    let Some(request) = self.first_request() else {
                        self.state.set(State::Suspended(self.coroutine));
                        return Ok(());
                    };
                    (request.signal, request.value)
                }
                ending => {
                    let settlement = vm.settlement_of(ending.map(|(_, result)| result))?;
                    return finish(vm, self.into(), settlement);
                }
            };
        }
    }

    /// The standard's AsyncGeneratorCompleteStep.
    fn answer(self, vm: &mut Vm, settlement: Settlement, is_done: bool) -> JsResult<()> {
        let request = self.requests.borrow_mut().pop_front().expect("a request is being served");
        let result = settlement.map(|value| vm.new_iterator_result(value, is_done).into());
        crate::Capability::of(request.promise).settle(vm, result)
    }

    /// The standard's AsyncGeneratorDrainQueue.
    fn drain(self, vm: &mut Vm) -> JsResult<()> {
        while let Some(Request { signal, value, .. }) = self.first_request() {
            let settlement = match signal {
                Signal::Return => match vm.await_value(value, finish, self.into()) {
                    Ok(()) => return Ok(()),
                    Err(_) => Err(vm.catch()?),
                },
                Signal::Throw => Err(value),
                _ => Ok(Value::UNDEFINED),
            };
            self.answer(vm, settlement, true)?;
        }
        self.state.set(State::Done);
        Ok(())
    }
}

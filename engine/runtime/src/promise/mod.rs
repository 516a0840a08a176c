//! Promises: their state, and the operations that `await`, modules and the library share.

mod capability;
mod jobs;
mod rejections;

use std::cell::Cell;

use smallvec::SmallVec;

pub use capability::Capability;
pub use jobs::Continuation;
pub(crate) use jobs::Queues;
use jobs::{Job, Reaction};
pub(crate) use rejections::Rejections;

use crate::heap::{Field, Gc, Trace};
use crate::{InternalSlots, Intrinsic, JsResult, Object, Value, Vm};

/// The value with which a promise was fulfilled, or the reason with which it was rejected.
pub type Settlement = Result<Value, Value>;

#[derive(Default, Trace)]
pub struct Promise {
    settlement: Field<Option<Settlement>>,
    latest: Field<Option<Gc<Waiter>>>,
    is_handled: Cell<bool>,
}

/// A link of a list in the heap, so that a promise owns nothing that has to be dropped.
#[derive(Trace)]
struct Waiter {
    reaction: Reaction,
    earlier: Option<Gc<Waiter>>,
}

impl Promise {
    /// `None` while the promise is pending.
    pub fn settlement(&self) -> Option<Settlement> {
        self.settlement.get()
    }
}

impl InternalSlots for Promise {
    const NAME: &'static str = "Promise";

    fn observable(&self) -> Vec<Value> {
        let parts = |settled: Settlement| [settled.is_ok().into(), settled.unwrap_or_else(|v| v)];
        self.settlement().into_iter().flat_map(parts).collect()
    }
}

fn slots_of(promise: Object) -> Gc<Promise> {
    promise.slots().expect("the object is a promise")
}

impl Vm {
    /// A pending promise with the standard prototype.
    pub fn new_promise(&mut self) -> Object {
        let prototype = self.intrinsic(Intrinsic::PromisePrototype);
        self.new_object_with(prototype, Promise::default())
    }

    /// Turns a pending exception into a rejection. Only a termination stays an error.
    pub fn settlement_of(&mut self, result: JsResult<Value>) -> JsResult<Settlement> {
        match result {
            Ok(value) => Ok(Ok(value)),
            Err(_) => self.catch().map(Err),
        }
    }

    /// The standard's FulfillPromise and RejectPromise.
    fn settle(&mut self, promise: Object, settlement: Settlement) {
        let promise = slots_of(promise);
        debug_assert!(promise.settlement().is_none());
        promise.settlement.set(Some(settlement));
        if settlement.is_err() && !promise.is_handled.get() && self.options.tracks_rejections {
            self.queues.rejections.add(promise);
        }
        let waiters = std::iter::successors(promise.latest.take(), |waiter| waiter.earlier);
        for waiter in SmallVec::<[_; 2]>::from_iter(waiters).into_iter().rev() {
            self.enqueue(Job::React(waiter.reaction, settlement));
        }
    }

    /// Rejects a promise that nothing has resolved or rejected yet.
    pub fn reject_promise(&mut self, promise: Object, reason: Value) {
        self.settle(promise, Err(reason));
    }

    /// Resolves a promise that nothing has resolved or rejected yet. It may run a getter of `then`,
    /// but fails only if the run ends there.
    pub fn resolve_promise(&mut self, promise: Object, resolution: Value) -> JsResult<()> {
        let then = match resolution.as_object() {
            None => Ok(Value::UNDEFINED),
            Some(object) if object == promise => {
                Err(self.type_error("Cannot resolve a promise with itself"))
            }
            Some(_) => self.get(resolution, self.names.then),
        };
        match self.settlement_of(then)? {
            Ok(then) if then.as_function().is_some() => {
                self.enqueue(Job::ResolveThenable { promise, thenable: resolution, then });
            }
            Ok(_) => self.settle(promise, Ok(resolution)),
            Err(reason) => self.settle(promise, Err(reason)),
        }
        Ok(())
    }

    /// Resolves the promise with a result, or rejects it with the pending exception.
    pub fn complete_promise(&mut self, promise: Object, result: JsResult<Value>) -> JsResult<()> {
        let settlement = self.settlement_of(result)?;
        Capability::of(promise).settle(self, settlement)
    }

    /// The standard's PromiseResolve.
    pub fn promise_resolve(&mut self, constructor: Object, value: Value) -> JsResult<Object> {
        if let Some(promise) = value.as_object().filter(|value| value.slots::<Promise>().is_some())
            && self.get(value, self.names.constructor)? == constructor.into()
        {
            return Ok(promise);
        }
        let capability = self.new_promise_capability(constructor.into())?;
        capability.settle(self, Ok(value))?;
        Ok(capability.promise)
    }

    /// The standard's PerformPromiseThen. A handler that is no function passes its argument on.
    pub fn perform_promise_then(
        &mut self,
        promise: Object,
        on_fulfilled: Value,
        on_rejected: Value,
        capability: Option<Capability>,
    ) {
        let realm = self.current_realm();
        self.add_reaction(
            promise,
            Reaction::Handlers { on_fulfilled, on_rejected, capability, realm },
        );
    }

    /// Calls `resume` with `data` from a job, once the promise is settled.
    pub fn when_settled(&mut self, promise: Object, resume: Continuation, data: Value) {
        self.add_reaction(promise, Reaction::Resume(resume, data, self.current_realm()));
    }

    /// The standard's Await, up to where it suspends. If this throws, `resume` is never called.
    pub fn await_value(&mut self, value: Value, resume: Continuation, data: Value) -> JsResult<()> {
        if value.as_object().is_none() {
            let reaction = Reaction::Resume(resume, data, self.current_realm());
            self.enqueue(Job::React(reaction, Ok(value)));
            return Ok(());
        }
        let constructor = self.intrinsic(Intrinsic::Promise);
        let promise = self.promise_resolve(constructor, value)?;
        self.when_settled(promise, resume, data);
        Ok(())
    }

    fn add_reaction(&mut self, promise: Object, reaction: Reaction) {
        let promise = slots_of(promise);
        promise.is_handled.set(true);
        match promise.settlement() {
            Some(settlement) => self.enqueue(Job::React(reaction, settlement)),
            None => {
                let waiter = Waiter { reaction, earlier: promise.latest.get() };
                promise.latest.set(Some(Gc::new(&mut self.heap, waiter)));
            }
        }
    }
}

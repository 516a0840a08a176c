//! `Promise.all`, `allSettled`, `any` and `race`.

use std::cell::Cell;

use birdstrike_runtime::heap::{Gc, RefField, Trace};
use birdstrike_runtime::{Call, Capability, JsResult, NativeSpec, Settlement, Value, Vm};

use super::invoke_then;
use crate::closure::{captures, new_closure};
use crate::error::new_aggregate_error;
use crate::operations::{new_record, require_function};

#[derive(Clone, Copy, PartialEq, Eq, Trace)]
pub enum Combinator {
    All,
    AllSettled,
    Any,
    Race,
}

/// What the handlers of one call share.
#[derive(Trace)]
struct Gathering {
    combinator: Combinator,
    capability: Capability,
    /// The hole for each element whose handlers have not been called.
    results: RefField<Vec<Value>>,
    /// How many those are, and one more until the iteration has ended.
    remaining: Cell<usize>,
}

static FULFILLED: NativeSpec = NativeSpec::new("", 1, |vm, call| record(vm, call, Ok));
static REJECTED: NativeSpec = NativeSpec::new("", 1, |vm, call| record(vm, call, Err));

pub fn combine(vm: &mut Vm, call: Call, combinator: Combinator) -> JsResult<Value> {
    let mut capability = vm.new_promise_capability(call.this)?;
    let functions = capability.functions(vm);
    let (results, remaining) = (RefField::default(), Cell::new(1));
    let gathering = Gc::new(&mut vm.heap, Gathering { combinator, capability, results, remaining });
    if subscribe_to_all(vm, call, gathering, functions).is_err() {
        let reason = vm.catch()?;
        capability.settle(vm, Err(reason))?;
    }
    Ok(capability.promise.into())
}

fn subscribe_to_all(
    vm: &mut Vm,
    call: Call,
    gathering: Gc<Gathering>,
    [resolve, reject]: [Value; 2],
) -> JsResult<()> {
    let to_promise = vm.get(call.this, vm.names.resolve)?;
    require_function(vm, to_promise)?;
    vm.iterate(call.argument(0), |vm, value| {
        let index = gathering.results.borrow().len();
        vm.check_list_length(index + 1)?;
        gathering.results.borrow_mut().push(Value::HOLE);
        let promise = vm.call(to_promise, call.this, &[value])?;
        let mut handler = |spec| new_closure(vm, spec, &[gathering.into(), (index as i32).into()]);
        let handlers = match gathering.combinator {
            Combinator::All => [handler(&FULFILLED), reject],
            Combinator::AllSettled => [handler(&FULFILLED), handler(&REJECTED)],
            Combinator::Any => [resolve, handler(&REJECTED)],
            Combinator::Race => [resolve, reject],
        };
        gathering.remaining.update(|remaining| remaining + 1);
        invoke_then(vm, promise, &handlers).map(drop)
    })?;
    match gathering.count_one(vm) {
        Some(Ok(results)) => gathering.capability.settle(vm, Ok(results)),
        Some(Err(error)) => Err(vm.throw(error)),
        None => Ok(()),
    }
}

impl Gathering {
    /// Counts one down. The last gives the outcome.
    fn count_one(&self, vm: &mut Vm) -> Option<Settlement> {
        self.remaining.update(|remaining| remaining - 1);
        if self.remaining.get() > 0 || self.combinator == Combinator::Race {
            return None;
        }
        let results = vm.new_array(&self.results.borrow());
        Some(match self.combinator {
            Combinator::Any => Err(new_aggregate_error(vm, results).into()),
            _ => Ok(results.into()),
        })
    }
}

fn record(vm: &mut Vm, call: Call, settlement: fn(Value) -> Settlement) -> JsResult<Value> {
    let [gathering, index] = captures(call);
    let gathering = Gc::<Gathering>::of(gathering).expect("the handler has its gathering");
    let index = index.as_int().expect("the handler has its index") as usize;
    if !gathering.results.borrow()[index].is_hole() {
        return Ok(Value::UNDEFINED);
    }
    let result = match gathering.combinator {
        Combinator::AllSettled => describe(vm, settlement(call.argument(0))),
        _ => call.argument(0),
    };
    gathering.results.borrow_mut()[index] = result;
    let Some(outcome) = gathering.count_one(vm) else { return Ok(Value::UNDEFINED) };
    let mut capability = gathering.capability;
    let (([function, _], Ok(value)) | ([_, function], Err(value))) =
        (capability.functions(vm), outcome);
    vm.call(function, Value::UNDEFINED, &[value])
}

/// An element of the result of `allSettled`.
fn describe(vm: &mut Vm, settlement: Settlement) -> Value {
    let (status, name, value) = match settlement {
        Ok(value) => ("fulfilled", "value", value),
        Err(reason) => ("rejected", "reason", reason),
    };
    let status = vm.intern_text(status).into();
    new_record(vm, [("status", status), (name, value)])
}

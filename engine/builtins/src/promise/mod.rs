//! `Promise`. Its state and its jobs are the runtime's.

mod combinators;

use birdstrike_runtime::{
    Call, Intrinsic, JsResult, NativeSpec, Object, Promise, Protector, Value, Vm,
};

use crate::closure::{captures, new_closure};
use crate::declare::{ClassSpec, Member, method, species};
use crate::operations::{
    new_record, require_function, require_new, require_object, species_constructor,
};
use combinators::{Combinator, combine};

static CLASS: ClassSpec = ClassSpec::new(
    NativeSpec::new("Promise", 1, constructor),
    (Intrinsic::Promise, Intrinsic::PromisePrototype),
)
.statics(&[
    method("all", 1, |vm, call| combine(vm, call, Combinator::All)),
    method("allSettled", 1, |vm, call| combine(vm, call, Combinator::AllSettled)),
    method("any", 1, |vm, call| combine(vm, call, Combinator::Any)),
    method("race", 1, |vm, call| combine(vm, call, Combinator::Race)),
    method("reject", 1, |vm, call| rejected(vm, call.this, call.argument(0))),
    method("resolve", 1, resolve),
    method("try", 1, attempt),
    method("withResolvers", 0, with_resolvers),
    species(),
])
.members(&[
    method("catch", 1, |vm, call| {
        invoke_then(vm, call.this, &[Value::UNDEFINED, call.argument(0)])
    }),
    method("finally", 1, finally),
    method("then", 2, then),
    Member::Tag("Promise"),
]);

pub fn install(vm: &mut Vm) {
    CLASS.install(vm);
    let properties = [
        (Intrinsic::PromisePrototype, vm.names.constructor),
        (Intrinsic::Promise, vm.symbols.species),
    ];
    vm.protect(Protector::Promise, &properties);
}

fn constructor(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (new_target, executor) = (require_new(vm, call)?, require_function(vm, call.argument(0))?);
    let prototype = vm.prototype_from_constructor(new_target, Intrinsic::PromisePrototype)?;
    let promise = vm.new_object_with(prototype, Promise::default());
    vm.call_with_resolving_functions(promise, executor, Value::UNDEFINED)?;
    Ok(promise.into())
}

fn rejected(vm: &mut Vm, constructor: Value, reason: Value) -> JsResult<Value> {
    let capability = vm.new_promise_capability(constructor)?;
    capability.settle(vm, Err(reason))?;
    Ok(capability.promise.into())
}

fn resolve(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let constructor = require_object(vm, call.this)?;
    vm.promise_resolve(constructor, call.argument(0)).map(Value::from)
}

fn attempt(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let constructor = require_object(vm, call.this)?;
    let result = vm.call(call.argument(0), Value::UNDEFINED, call.rest(1));
    match vm.settlement_of(result)? {
        Ok(value) => vm.promise_resolve(constructor, value).map(Value::from),
        Err(reason) => rejected(vm, call.this, reason),
    }
}

fn with_resolvers(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let mut capability = vm.new_promise_capability(call.this)?;
    let ([resolve, reject], promise) = (capability.functions(vm), capability.promise.into());
    Ok(new_record(vm, [("promise", promise), ("resolve", resolve), ("reject", reject)]))
}

fn species_of(vm: &mut Vm, promise: Object) -> JsResult<Object> {
    let is_standard =
        promise.slots::<Promise>().is_some() && vm.is_protected(Protector::Promise, promise);
    let species = if is_standard { None } else { species_constructor(vm, promise)? };
    Ok(species.unwrap_or_else(|| vm.intrinsic(Intrinsic::Promise)))
}

fn then(vm: &mut Vm, call: Call) -> JsResult<Value> {
    vm.require_slots::<Promise>(call.this)?;
    let promise = require_object(vm, call.this)?;
    let species = species_of(vm, promise)?;
    let capability = vm.new_promise_capability(species.into())?;
    vm.perform_promise_then(promise, call.argument(0), call.argument(1), Some(capability));
    Ok(capability.promise.into())
}

fn invoke_then(vm: &mut Vm, promise: Value, handlers: &[Value]) -> JsResult<Value> {
    let then = vm.get(promise, vm.names.then)?;
    vm.call(then, promise, handlers)
}

fn finally(vm: &mut Vm, call: Call) -> JsResult<Value> {
    static RETURN: NativeSpec = NativeSpec::new("", 0, |_, call| Ok(captures::<1>(call)[0]));
    static THROW: NativeSpec =
        NativeSpec::new("", 0, |vm, call| Err(vm.throw(captures::<1>(call)[0])));
    static HANDLERS: [NativeSpec; 2] = [
        NativeSpec::new("", 1, |vm, call| run_finally(vm, call, &RETURN)),
        NativeSpec::new("", 1, |vm, call| run_finally(vm, call, &THROW)),
    ];
    let (promise, on_finally) = (require_object(vm, call.this)?, call.argument(0));
    let species = species_of(vm, promise)?.into();
    let handlers = match on_finally.as_function() {
        Some(_) => HANDLERS.each_ref().map(|spec| new_closure(vm, spec, &[on_finally, species])),
        None => [on_finally; 2],
    };
    invoke_then(vm, call.this, &handlers)
}

/// Calls the callback of `finally`, waits for its result, and lets `pass_on` restore the outcome.
fn run_finally(vm: &mut Vm, call: Call, pass_on: &'static NativeSpec) -> JsResult<Value> {
    let [on_finally, species] = captures(call);
    let (result, species) =
        (vm.call(on_finally, Value::UNDEFINED, &[])?, require_object(vm, species)?);
    let promise = vm.promise_resolve(species, result)?;
    let pass_on = new_closure(vm, pass_on, &[call.argument(0)]);
    invoke_then(vm, promise.into(), &[pass_on])
}

//! `%AsyncIteratorPrototype%` and `%AsyncFromSyncIteratorPrototype%`.

use birdstrike_runtime::{
    AsyncFromSyncIterator, Call, Capability, Intrinsic, IteratorRecord, JsResult, NativeSpec,
    Object, Value, Vm,
};

use crate::closure::{captures, new_closure};
use crate::declare::{Member, method};

pub static MEMBERS: &[Member] = &[
    method("[Symbol.asyncDispose]", 0, |vm, call| promising(vm, |vm, p| dispose(vm, call, p))),
    method("[Symbol.asyncIterator]", 0, |_, call| Ok(call.this)),
];

pub static FROM_SYNC_MEMBERS: &[Member] = &[
    method("next", 1, |vm, call| promising(vm, |vm, promise| next(vm, call, promise))),
    method("return", 1, |vm, call| promising(vm, |vm, promise| finish(vm, call, promise))),
    method("throw", 1, |vm, call| promising(vm, |vm, promise| throw(vm, call, promise))),
];

/// A new promise, which `start` sees to. If that throws instead, the promise is rejected.
pub fn promising(
    vm: &mut Vm,
    start: impl FnOnce(&mut Vm, Object) -> JsResult<()>,
) -> JsResult<Value> {
    let promise = vm.new_promise();
    if let Err(throw) = start(vm, promise) {
        vm.complete_promise(promise, Err(throw))?;
    }
    Ok(promise.into())
}

fn standard_promise_of(vm: &mut Vm, value: Value) -> JsResult<Object> {
    let constructor = vm.intrinsic(Intrinsic::Promise);
    vm.promise_resolve(constructor, value)
}

fn dispose(vm: &mut Vm, call: Call, promise: Object) -> JsResult<()> {
    static IGNORE: NativeSpec = NativeSpec::new("", 1, |_, _| Ok(Value::UNDEFINED));
    let Some(method) = vm.get_method(call.this, vm.names.r#return)? else {
        return vm.resolve_promise(promise, Value::UNDEFINED);
    };
    let result = vm.call(method, call.this, &[])?;
    let (result, ignore) = (standard_promise_of(vm, result)?, new_closure(vm, &IGNORE, &[]));
    vm.perform_promise_then(result, ignore, Value::UNDEFINED, Some(Capability::of(promise)));
    Ok(())
}

fn sync_iterator(vm: &mut Vm, this: Value) -> JsResult<IteratorRecord> {
    Ok(vm.require_slots::<AsyncFromSyncIterator>(this)?.0)
}

fn next(vm: &mut Vm, call: Call, promise: Object) -> JsResult<()> {
    let method = sync_iterator(vm, call.this)?.next;
    forward(vm, call, method, promise, true)
}

fn finish(vm: &mut Vm, call: Call, promise: Object) -> JsResult<()> {
    let iterator = sync_iterator(vm, call.this)?.iterator;
    let Some(method) = vm.get_method(iterator.into(), vm.names.r#return)? else {
        let result = vm.new_iterator_result(call.argument(0), true);
        return vm.resolve_promise(promise, result.into());
    };
    forward(vm, call, method, promise, false)
}

fn throw(vm: &mut Vm, call: Call, promise: Object) -> JsResult<()> {
    let (record, key) = (sync_iterator(vm, call.this)?, vm.key("throw"));
    let Some(method) = vm.get_method(record.iterator.into(), key)? else {
        record.close(vm)?;
        return Err(vm.type_error("The iterator has no 'throw' method"));
    };
    forward(vm, call, method, promise, true)
}

/// Calls the iterator's method, and goes on with the standard's AsyncFromSyncIteratorContinuation.
fn forward(
    vm: &mut Vm,
    call: Call,
    method: Value,
    promise: Object,
    closes_on_rejection: bool,
) -> JsResult<()> {
    static UNWRAP: NativeSpec = NativeSpec::new("", 1, |vm, call| {
        let [done] = captures(call);
        Ok(vm.new_iterator_result(call.argument(0), done.is_truthy()).into())
    });
    static CLOSE: NativeSpec = NativeSpec::new("", 1, |vm, call| {
        let [wrapper] = captures(call);
        let (record, throw) = (sync_iterator(vm, wrapper)?, vm.throw(call.argument(0)));
        Err(record.close_after_throw(vm, throw))
    });
    let record = sync_iterator(vm, call.this)?;
    let result = vm.call(method, record.iterator.into(), call.arguments.get(..1).unwrap_or(&[]))?;
    vm.require_iterator_result(result)?;
    let done = vm.get(result, vm.names.done)?.is_truthy();
    let value = vm.get(result, vm.names.value)?;
    let (mut awaited, mut on_rejected) = (standard_promise_of(vm, value), Value::UNDEFINED);
    if closes_on_rejection && !done {
        awaited = record.close_if_abrupt(vm, awaited);
        on_rejected = new_closure(vm, &CLOSE, &[call.this]);
    }
    let on_fulfilled = new_closure(vm, &UNWRAP, &[done.into()]);
    vm.perform_promise_then(awaited?, on_fulfilled, on_rejected, Some(Capability::of(promise)));
    Ok(())
}

//! `DisposableStack` and `AsyncDisposableStack`.

use std::cell::Cell;

use birdstrike_runtime::heap::{Field, Gc, RefField, Trace};
use birdstrike_runtime::{
    Call, Capability, ErrorKind, InternalSlots, Intrinsic, JsResult, NativeSpec, Object,
    Settlement, Value, Vm,
};

use crate::closure::{captures, new_closure};
use crate::declare::{ClassSpec, Member, getter, method};
use crate::iterator::asynchronous::promising;
use crate::operations::{require_function, require_new, require_object};

pub static CLASSES: [ClassSpec; 2] = [
    ClassSpec::new(
        NativeSpec::new("DisposableStack", 0, constructor::<false>),
        (Intrinsic::DisposableStack, Intrinsic::DisposableStackPrototype),
    )
    .members(&[
        method("adopt", 2, adopt::<false>),
        method("defer", 1, defer::<false>),
        method("dispose", 0, dispose),
        getter("get disposed", disposed::<false>),
        method("move", 0, transfer::<false>),
        method("use", 1, add::<false>),
        Member::Alias("[Symbol.dispose]", "dispose"),
        Member::Tag("DisposableStack"),
    ]),
    ClassSpec::new(
        NativeSpec::new("AsyncDisposableStack", 0, constructor::<true>),
        (Intrinsic::AsyncDisposableStack, Intrinsic::AsyncDisposableStackPrototype),
    )
    .members(&[
        method("adopt", 2, adopt::<true>),
        method("defer", 1, defer::<true>),
        method("disposeAsync", 0, dispose_async),
        getter("get disposed", disposed::<true>),
        method("move", 0, transfer::<true>),
        method("use", 1, add::<true>),
        Member::Alias("[Symbol.asyncDispose]", "disposeAsync"),
        Member::Tag("AsyncDisposableStack"),
    ]),
];

/// A method and its receiver. A `null` or `undefined` that is only awaited has no method.
#[derive(Clone, Copy, Trace)]
struct Resource {
    value: Value,
    method: Option<Value>,
}

#[derive(Default, Trace)]
struct Stack<const ASYNC: bool> {
    is_disposed: Cell<bool>,
    resources: RefField<Vec<Resource>>,
}

impl<const ASYNC: bool> InternalSlots for Stack<ASYNC> {
    const NAME: &'static str = if ASYNC { "AsyncDisposableStack" } else { "DisposableStack" };

    fn observable(&self) -> Vec<Value> {
        let resources = self.resources.borrow();
        let values = resources.iter().flat_map(|each| [Some(each.value), each.method]).flatten();
        values.chain([self.is_disposed.get().into()]).collect()
    }
}

impl<const ASYNC: bool> Stack<ASYNC> {
    const PROTOTYPE: Intrinsic = match ASYNC {
        true => Intrinsic::AsyncDisposableStackPrototype,
        false => Intrinsic::DisposableStackPrototype,
    };

    fn push(&self, value: Value, method: Option<Value>) {
        self.resources.borrow_mut().push(Resource { value, method });
    }

    fn pop(&self) -> Option<Resource> {
        self.resources.borrow_mut().pop()
    }
}

fn constructor<const ASYNC: bool>(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let new_target = require_new(vm, call)?;
    let prototype = vm.prototype_from_constructor(new_target, Stack::<ASYNC>::PROTOTYPE)?;
    Ok(vm.new_object_with(prototype, Stack::<ASYNC>::default()).into())
}

fn open_stack<const ASYNC: bool>(vm: &mut Vm, call: Call) -> JsResult<Gc<Stack<ASYNC>>> {
    let stack = vm.require_slots::<Stack<ASYNC>>(call.this)?;
    if stack.is_disposed.get() {
        return Err(vm.throw_error(ErrorKind::Reference, "The stack is already disposed"));
    }
    Ok(stack)
}

fn disposed<const ASYNC: bool>(vm: &mut Vm, call: Call) -> JsResult<Value> {
    Ok(vm.require_slots::<Stack<ASYNC>>(call.this)?.is_disposed.get().into())
}

fn adopt<const ASYNC: bool>(vm: &mut Vm, call: Call) -> JsResult<Value> {
    static DISPOSE: NativeSpec = NativeSpec::new("", 0, |vm, call| {
        let [value, on_dispose] = captures(call);
        vm.call(on_dispose, Value::UNDEFINED, &[value])
    });
    let stack = open_stack::<ASYNC>(vm, call)?;
    let (value, on_dispose) = (call.argument(0), require_function(vm, call.argument(1))?);
    stack.push(Value::UNDEFINED, Some(new_closure(vm, &DISPOSE, &[value, on_dispose])));
    Ok(value)
}

fn defer<const ASYNC: bool>(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let stack = open_stack::<ASYNC>(vm, call)?;
    stack.push(Value::UNDEFINED, Some(require_function(vm, call.argument(0))?));
    Ok(Value::UNDEFINED)
}

fn add<const ASYNC: bool>(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (stack, value) = (open_stack::<ASYNC>(vm, call)?, call.argument(0));
    let method = (!value.is_nullish()).then(|| dispose_method(vm, value, ASYNC)).transpose()?;
    stack.push(value, method);
    Ok(value)
}

/// The standard's GetDisposeMethod.
fn dispose_method(vm: &mut Vm, value: Value, is_async: bool) -> JsResult<Value> {
    static AS_ASYNC: NativeSpec = NativeSpec::new("", 0, |vm, call| {
        promising(vm, |vm, promise| {
            vm.call(captures::<1>(call)[0], call.this, &[])?;
            vm.resolve_promise(promise, Value::UNDEFINED)
        })
    });
    require_object(vm, value)?;
    if is_async && let Some(method) = vm.get_method(value, vm.symbols.async_dispose)? {
        return Ok(method);
    }
    let method = vm.get_method(value, vm.symbols.dispose)?;
    let method = method.ok_or_else(|| vm.not_a(value, "disposable"))?;
    Ok(if is_async { new_closure(vm, &AS_ASYNC, &[method]) } else { method })
}

fn transfer<const ASYNC: bool>(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (stack, prototype) = (open_stack::<ASYNC>(vm, call)?, Stack::<ASYNC>::PROTOTYPE);
    stack.is_disposed.set(true);
    let moved =
        Stack::<ASYNC> { resources: RefField::new(stack.resources.take()), ..Stack::default() };
    let prototype = vm.intrinsic(prototype);
    Ok(vm.new_object_with(prototype, moved).into())
}

/// The error to throw in the end, now that `error` came after `earlier`.
fn suppress(vm: &mut Vm, earlier: Option<Value>, error: Value) -> Option<Value> {
    Some(earlier.map_or(error, |earlier| vm.new_suppressed_error(error, earlier).into()))
}

fn dispose(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (stack, mut failure) = (vm.require_slots::<Stack<false>>(call.this)?, None);
    if !stack.is_disposed.replace(true) {
        while let Some(Resource { value, method }) = stack.pop() {
            if method.is_some_and(|method| vm.call(method, value, &[]).is_err()) {
                let error = vm.catch()?;
                failure = suppress(vm, failure, error);
            }
        }
    }
    failure.map_or(Ok(Value::UNDEFINED), |error| Err(vm.throw(error)))
}

/// One run of `disposeAsync`.
#[derive(Trace)]
struct Disposal {
    stack: Gc<Stack<true>>,
    promise: Object,
    failure: Field<Option<Value>>,
    needs_await: Cell<bool>,
    has_awaited: Cell<bool>,
}

fn dispose_async(vm: &mut Vm, call: Call) -> JsResult<Value> {
    promising(vm, |vm, promise| {
        let stack = vm.require_slots::<Stack<true>>(call.this)?;
        if stack.is_disposed.replace(true) {
            return vm.resolve_promise(promise, Value::UNDEFINED);
        }
        let (failure, needs_await, has_awaited) = Default::default();
        let disposal = Disposal { stack, promise, failure, needs_await, has_awaited };
        let disposal = Gc::new(&mut vm.heap, disposal);
        go_on_disposing(vm, disposal.into(), Ok(Value::UNDEFINED))
    })
}

/// The standard's DisposeResources, from where it awaited the last method's result.
fn go_on_disposing(vm: &mut Vm, data: Value, last: Settlement) -> JsResult<()> {
    let disposal = Gc::<Disposal>::of(data).expect("the job has its disposal");
    let fail =
        |vm: &mut Vm, error| disposal.failure.set(suppress(vm, disposal.failure.get(), error));
    if let Err(error) = last {
        fail(vm, error);
    }
    while let Some(Resource { value, method }) = disposal.stack.pop() {
        let Some(method) = method else {
            disposal.needs_await.set(true);
            continue;
        };
        let awaited = vm.call(method, value, &[]).and_then(|result| {
            disposal.has_awaited.set(true);
            vm.await_value(result, go_on_disposing, data)
        });
        if awaited.is_ok() {
            return Ok(());
        }
        let error = vm.catch()?;
        fail(vm, error);
    }
    if disposal.needs_await.get() && !disposal.has_awaited.replace(true) {
        return vm.await_value(Value::UNDEFINED, go_on_disposing, data);
    }
    Capability::of(disposal.promise)
        .settle(vm, disposal.failure.get().map_or(Ok(Value::UNDEFINED), Err))
}

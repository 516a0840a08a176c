//! The means to settle a promise: resolving functions and capabilities.

use crate::heap::{Storage, Trace};
use crate::{Call, Intrinsic, JsResult, NativeSpec, Object, Settlement, Value, Vm};

/// The standard's PromiseCapability Record.
#[derive(Clone, Copy, Trace)]
pub struct Capability {
    pub promise: Object,
    /// Resolve, then reject. A standard promise does without them until a program could see them.
    functions: Option<[Value; 2]>,
}

impl Capability {
    /// For a pending promise that nothing else will settle.
    pub fn of(promise: Object) -> Capability {
        Capability { promise, functions: None }
    }

    /// Resolves or rejects. Unless [`Capability::functions`] was called, do so only once.
    pub fn settle(self, vm: &mut Vm, settlement: Settlement) -> JsResult<()> {
        match (self.functions, settlement) {
            (Some([function, _]), Ok(value)) | (Some([_, function]), Err(value)) => {
                vm.call(function, Value::UNDEFINED, &[value])?;
            }
            (None, Ok(value)) => vm.resolve_promise(self.promise, value)?,
            (None, Err(reason)) => vm.reject_promise(self.promise, reason),
        }
        Ok(())
    }

    /// Resolve, then reject.
    pub fn functions(&mut self, vm: &mut Vm) -> [Value; 2] {
        *self.functions.get_or_insert_with(|| vm.new_resolving_functions(self.promise))
    }
}

static RESOLVE: NativeSpec = NativeSpec::new("", 1, |vm, call| settle_once(vm, call, Ok));
static REJECT: NativeSpec = NativeSpec::new("", 1, |vm, call| settle_once(vm, call, Err));
static EXECUTOR: NativeSpec = NativeSpec::new("", 2, capture_functions);

fn shared_storage(call: Call) -> Storage {
    Storage::of(call.callee.native_data()).expect("the function has a storage")
}

/// The two functions share a storage, from which the first call takes the promise.
fn settle_once(vm: &mut Vm, call: Call, settlement: fn(Value) -> Settlement) -> JsResult<Value> {
    let shared = shared_storage(call);
    if let Some(promise) = shared.get(0).as_object() {
        shared.set(0, Value::UNDEFINED);
        Capability::of(promise).settle(vm, settlement(call.argument(0)))?;
    }
    Ok(Value::UNDEFINED)
}

fn capture_functions(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let functions = shared_storage(call);
    if !functions.get(0).is_undefined() || !functions.get(1).is_undefined() {
        return Err(vm.type_error("The promise's executor was already called"));
    }
    (0..2).for_each(|index| functions.set(index, call.argument(index as usize)));
    Ok(Value::UNDEFINED)
}

impl Vm {
    /// The standard's CreateResolvingFunctions: resolve, then reject.
    pub fn new_resolving_functions(&mut self, promise: Object) -> [Value; 2] {
        let shared = Storage::from_slice(&mut self.heap, &[promise.into()]).into();
        [&RESOLVE, &REJECT].map(|spec| self.new_native_closure(spec, shared).into())
    }

    /// Calls a function with new resolving functions, and rejects the promise if it throws.
    pub fn call_with_resolving_functions(
        &mut self,
        promise: Object,
        function: Value,
        this: Value,
    ) -> JsResult<()> {
        let functions = self.new_resolving_functions(promise);
        if self.call(function, this, &functions).is_err() {
            let reason = self.catch()?;
            self.call(functions[1], Value::UNDEFINED, &[reason])?;
        }
        Ok(())
    }

    /// The standard's NewPromiseCapability.
    pub fn new_promise_capability(&mut self, constructor: Value) -> JsResult<Capability> {
        if constructor == self.intrinsic(Intrinsic::Promise).into() {
            return Ok(Capability::of(self.new_promise()));
        }
        let captured = Storage::from_slice(&mut self.heap, &[Value::UNDEFINED; 2]);
        let executor = self.new_native_closure(&EXECUTOR, captured.into());
        let promise = self.construct(constructor, &[executor.into()], constructor)?;
        let functions = [captured.get(0), captured.get(1)];
        if let Some(&other) = functions.iter().find(|function| function.as_function().is_none()) {
            return Err(self.not_a(other, "a function that settles a promise"));
        }
        let promise = promise.as_object().expect("constructing gives an object");
        Ok(Capability { promise, functions: Some(functions) })
    }
}

//! The `next` methods of builtin iterators. The engine's own consumers call their step directly,
//! and so make no result objects.

use crate::heap::{Gc, Trace};
use crate::{Call, JsResult, NativeSpec, Object, Value, Vm};

/// Takes the receiver of `next`, which it must check, and gives a value or else `None` at the end.
pub type NativeStep = fn(&mut Vm, Value) -> JsResult<Option<Value>>;

#[derive(Trace)]
struct Step(NativeStep);

static NEXT: NativeSpec = NativeSpec::new("next", 0, next);

fn next(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let step = Gc::<Step>::of(call.callee.native_data()).expect("the function has its step");
    let value = (step.0)(vm, call.this)?;
    Ok(vm.new_iterator_result(value.unwrap_or(Value::UNDEFINED), value.is_none()).into())
}

/// The step of a builtin `next`. That of another realm must be called, to run in that realm.
#[inline]
pub(super) fn step_of(vm: &Vm, next: Value) -> Option<NativeStep> {
    let function = next.as_object()?;
    if !std::ptr::eq(function.native_spec()?, &NEXT)
        || function.native_realm() != Some(vm.current_realm())
    {
        return None;
    }
    Some(Gc::<Step>::of(function.native_data())?.0)
}

impl Vm {
    /// The `next` method of a builtin iterator's prototype.
    pub fn new_iterator_next(&mut self, step: NativeStep) -> Object {
        let step = Gc::new(&mut self.heap, Step(step));
        let function = self.new_native_closure(&NEXT, step.into());
        function.mark_builtin(self);
        function
    }
}

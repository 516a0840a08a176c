//! Bound functions. Their data is a storage of the target, the receiver and the first arguments.

use birdstrike_base::layout::Class;

use super::call::allocate_native;
use crate::heap::Storage;
use crate::{Call, JsResult, NativeSpec, Object, Value, Vm};

static BOUND: NativeSpec = NativeSpec::new("", 0, call_bound);
static BOUND_CONSTRUCTOR: NativeSpec = NativeSpec::new("", 0, call_bound).constructor();

impl Vm {
    /// The standard's BoundFunctionCreate. The result has no `length` and no `name` yet.
    pub fn new_bound_function(
        &mut self,
        target: Object,
        this: Value,
        arguments: &[Value],
    ) -> JsResult<Object> {
        let prototype = target.get_prototype_of(self)?;
        let values = [target.into(), this].into_iter().chain(arguments.iter().copied());
        let data =
            Storage::new(&mut self.heap, 2 + arguments.len() as u32, values, Value::UNDEFINED);
        let spec = if target.is_constructor() { &BOUND_CONSTRUCTOR } else { &BOUND };
        let shape = self.root_shape(prototype, Class::NativeFunction, 2);
        let bound = allocate_native(self, shape, spec, data.into());
        bound.set_internal(super::native::REALM, Value::UNDEFINED);
        Ok(bound)
    }
}

impl Object {
    fn bound_data(self) -> Option<Storage> {
        let spec = self.native_spec()?;
        (std::ptr::eq(spec, &BOUND) || std::ptr::eq(spec, &BOUND_CONSTRUCTOR))
            .then(|| Storage::of(self.native_data()))?
    }

    /// The target, the receiver and the first arguments, if this is a bound function.
    pub fn bound_parts(self) -> Option<(Object, Value, impl ExactSizeIterator<Item = Value>)> {
        let data = self.bound_data()?;
        let arguments = (2..data.capacity()).map(move |index| data.get(index));
        Some((data.get(0).as_object()?, data.get(1), arguments))
    }

    pub fn bound_target(self) -> Option<Object> {
        Some(self.bound_parts()?.0)
    }
}

fn call_bound(vm: &mut Vm, call: Call<'_>) -> JsResult<Value> {
    let data = call.callee.bound_data().expect("the callee is a bound function");
    let (target, bound) = (data.get(0), data.capacity() as usize - 2);
    let argument = |_: &mut Vm, index: usize| match index.checked_sub(bound) {
        Some(given) => Ok(call.arguments[given]),
        None => Ok(data.get(2 + index as u32)),
    };
    vm.with_values(bound + call.arguments.len(), argument, |vm, arguments| match call.new_target {
        None => vm.call(target, data.get(1), arguments),
        Some(new_target) if new_target == call.callee => vm.construct(target, arguments, target),
        Some(new_target) => vm.construct(target, arguments, new_target.into()),
    })
}

//! `Boolean`.

use birdstrike_base::builtin::Builtin;
use birdstrike_base::layout::Class;
use birdstrike_runtime::{Call, Intrinsic, JsResult, NativeSpec, Value, Vm};

use crate::declare::{ClassSpec, method};
use crate::operations::{unwrap_primitive, wrap_if_constructing};

pub static CLASS: ClassSpec = ClassSpec::new(
    NativeSpec::new("Boolean", 1, constructor).known_as(Builtin::BooleanConstructor),
    (Intrinsic::Boolean, Intrinsic::BooleanPrototype),
)
.exotic(|vm, parent| vm.new_wrapper(Value::FALSE, parent))
.members(&[method("toString", 0, to_string), method("valueOf", 0, value_of)]);

fn constructor(vm: &mut Vm, call: Call) -> JsResult<Value> {
    wrap_if_constructing(vm, call, call.argument(0).is_truthy().into(), Intrinsic::BooleanPrototype)
}

fn to_string(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let boolean = value_of(vm, call)?;
    vm.to_string(boolean).map(Value::from)
}

fn value_of(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let boolean = unwrap_primitive(call.this, Class::BooleanWrapper).as_boolean();
    boolean.map(Value::from).ok_or_else(|| vm.not_a(call.this, "a boolean"))
}

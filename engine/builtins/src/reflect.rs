//! `Reflect`.

use birdstrike_runtime::{Call, Descriptor, JsResult, Object, PropertyKey, Value, Vm};

use crate::declare::{Member, method};
use crate::object;
use crate::operations::{require_constructor, require_function, require_object};

pub static MEMBERS: &[Member] = &[
    method("apply", 3, apply),
    method("construct", 2, construct),
    method("defineProperty", 3, define_property),
    method("deleteProperty", 2, delete_property),
    method("get", 2, get),
    method("getOwnPropertyDescriptor", 2, get_own_property_descriptor),
    method("getPrototypeOf", 1, |vm, call| Ok(target(vm, call)?.get_prototype_of(vm)?.into())),
    method("has", 2, has),
    method("isExtensible", 1, |vm, call| Ok(target(vm, call)?.is_extensible(vm)?.into())),
    method("ownKeys", 1, own_keys),
    method("preventExtensions", 1, |vm, call| Ok(target(vm, call)?.prevent_extensions(vm)?.into())),
    method("set", 3, set),
    method("setPrototypeOf", 2, set_prototype_of),
    Member::Tag("Reflect"),
];

fn target(vm: &mut Vm, call: Call) -> JsResult<Object> {
    require_object(vm, call.argument(0))
}

fn target_and_key(vm: &mut Vm, call: Call) -> JsResult<(Object, PropertyKey)> {
    Ok((target(vm, call)?, vm.to_property_key(call.argument(1))?))
}

/// The argument at `index` if it was passed, and else the target.
fn or_target(call: Call, index: usize) -> Value {
    call.arguments.get(index).copied().unwrap_or(call.argument(0))
}

fn apply(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let function = require_function(vm, call.argument(0))?;
    vm.with_arguments(call.argument(2), |vm, arguments| {
        vm.call(function, call.argument(1), arguments)
    })
}

fn construct(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let constructor = require_constructor(vm, call.argument(0))?;
    let new_target = require_constructor(vm, or_target(call, 2))?;
    vm.with_arguments(call.argument(1), |vm, arguments| {
        vm.construct(constructor.into(), arguments, new_target.into())
    })
}

fn define_property(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (target, key) = target_and_key(vm, call)?;
    let descriptor = Descriptor::from_object(vm, call.argument(2))?;
    target.define_own_property(vm, key, descriptor).map(Value::from)
}

fn delete_property(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (target, key) = target_and_key(vm, call)?;
    target.delete(vm, key).map(Value::from)
}

fn get(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (target, key) = target_and_key(vm, call)?;
    target.get_with_receiver(vm, key, or_target(call, 2))
}

fn get_own_property_descriptor(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (target, key) = target_and_key(vm, call)?;
    object::describe_own(vm, target, key)
}

fn has(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (target, key) = target_and_key(vm, call)?;
    target.has_property(vm, key).map(Value::from)
}

fn own_keys(vm: &mut Vm, call: Call) -> JsResult<Value> {
    target(vm, call)?;
    object::list_keys(vm, call, |_| true)
}

fn set(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (target, key) = target_and_key(vm, call)?;
    target.set_with_receiver(vm, key, call.argument(2), or_target(call, 3)).map(Value::from)
}

fn set_prototype_of(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (target, prototype) = (target(vm, call)?, object::require_prototype(vm, call.argument(1))?);
    target.set_prototype_of(vm, prototype).map(Value::from)
}

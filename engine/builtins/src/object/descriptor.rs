//! Property descriptors as the objects that programs see.

use birdstrike_runtime::{
    Attributes, Descriptor, JsResult, Object, Property, PropertyKey, Value, Vm,
};

use crate::operations::{require_function, require_object};

/// The standard's ToPropertyDescriptor.
pub fn from_object(vm: &mut Vm, fields: Value) -> JsResult<Descriptor> {
    let object = require_object(vm, fields)?;
    let field =
        |vm: &mut Vm, key| object.has_property(vm, key)?.then(|| vm.get(fields, key)).transpose();
    let accessor = |vm: &mut Vm, key| match field(vm, key)? {
        Some(function) if !function.is_undefined() => require_function(vm, function).map(Some),
        other => Ok(other),
    };
    let descriptor = Descriptor {
        enumerable: field(vm, vm.names.enumerable)?.map(Value::is_truthy),
        configurable: field(vm, vm.names.configurable)?.map(Value::is_truthy),
        value: field(vm, vm.names.value)?,
        writable: field(vm, vm.names.writable)?.map(Value::is_truthy),
        get: accessor(vm, vm.names.get)?,
        set: accessor(vm, vm.names.set)?,
    };
    if descriptor.is_accessor() && descriptor.is_data() {
        return Err(
            vm.type_error("A property cannot have both accessors and a value or 'writable'")
        );
    }
    Ok(descriptor)
}

/// The standard's FromPropertyDescriptor, of an own property.
pub fn of_own_property(vm: &mut Vm, object: Object, key: PropertyKey) -> JsResult<Value> {
    let Some(property) = object.get_own_property(vm, key)? else { return Ok(Value::UNDEFINED) };
    let names = &vm.names;
    let [first, second] = match property.accessors() {
        Some((getter, setter)) => [(names.get, getter), (names.set, setter)],
        None => [
            (names.value, property.value().unwrap_or(Value::UNDEFINED)),
            (names.writable, property.is_writable().into()),
        ],
    };
    let enumerable = (names.enumerable, property.is_enumerable().into());
    let configurable = (names.configurable, property.is_configurable().into());
    let fields = vm.new_object();
    for (key, value) in [first, second, enumerable, configurable] {
        fields.add_named(vm, key, Property::data(value, Attributes::DEFAULT));
    }
    Ok(fields.into())
}

//! The standard's abstract operations that several builtins share.

use birdstrike_base::layout::Class;
use birdstrike_runtime::{Attributes, Call, Intrinsic, JsResult, Object, Property, Value, Vm};

pub const MAX_SAFE_INTEGER: u64 = (1 << 53) - 1;

#[inline]
pub fn require_object(vm: &mut Vm, value: Value) -> JsResult<Object> {
    value.as_object().ok_or_else(|| vm.not_a(value, "an object"))
}

#[inline]
pub fn require_function(vm: &mut Vm, value: Value) -> JsResult<Value> {
    value.as_function().map(Value::from).ok_or_else(|| vm.not_a(value, "a function"))
}

pub fn require_constructor(vm: &mut Vm, value: Value) -> JsResult<Object> {
    as_constructor(value).ok_or_else(|| vm.not_a(value, "a constructor"))
}

/// The standard's RequireInternalSlot.
#[inline]
pub fn require_class(vm: &mut Vm, value: Value, class: Class) -> JsResult<Object> {
    of_class(value, class).ok_or_else(|| vm.not_a(value, &format!("an instance of {class:?}")))
}

/// The `new.target` of a constructor that cannot be called without `new`.
pub fn require_new(vm: &mut Vm, call: Call) -> JsResult<Object> {
    call.new_target.ok_or_else(|| {
        let name = call.callee.function_name().unwrap_or_default();
        vm.type_error(&format!("Constructor {name} requires 'new'"))
    })
}

pub fn as_constructor(value: Value) -> Option<Object> {
    value.as_object().filter(|object| object.is_constructor())
}

#[inline]
pub fn of_class(value: Value, class: Class) -> Option<Object> {
    value.as_object().filter(|object| object.class() == class)
}

/// The primitive in a wrapper of this class, or else the value itself.
pub fn unwrap_primitive(value: Value, class: Class) -> Value {
    of_class(value, class).map_or(value, |wrapper| wrapper.internal(0))
}

/// What `Boolean`, `Number` and `String` return: the primitive, or with `new` a wrapper of it.
pub fn wrap_if_constructing(
    vm: &mut Vm,
    call: Call,
    primitive: Value,
    prototype: Intrinsic,
) -> JsResult<Value> {
    let Some(new_target) = call.new_target else { return Ok(primitive) };
    let prototype = vm.prototype_from_constructor(new_target, prototype)?;
    Ok(vm.new_wrapper(primitive, prototype).into())
}

/// An argument, unless it is missing or `undefined`.
#[inline]
pub fn optional(call: Call, index: usize) -> Option<Value> {
    Some(call.argument(index)).filter(|value| !value.is_undefined())
}

pub fn get_named(vm: &mut Vm, base: Value, name: &'static str) -> JsResult<Value> {
    let key = vm.static_key(name);
    vm.get(base, key)
}

/// An ordinary object with these properties.
pub fn new_record<const N: usize>(vm: &mut Vm, fields: [(&'static str, Value); N]) -> Value {
    let record = vm.new_object();
    for (name, value) in fields {
        let key = vm.static_key(name);
        record.add_named(vm, key, Property::data(value, Attributes::DEFAULT));
    }
    record.into()
}

/// The standard's Invoke, with no arguments.
pub fn invoke(vm: &mut Vm, base: Value, name: &'static str) -> JsResult<Value> {
    let method = get_named(vm, base, name)?;
    vm.call(method, base, &[])
}

/// The standard's Construct, with the constructor as `new.target`.
pub fn construct(vm: &mut Vm, constructor: Object, arguments: &[Value]) -> JsResult<Object> {
    let result = vm.construct(constructor.into(), arguments, constructor.into())?;
    require_object(vm, result)
}

/// A length or an index as a number.
#[inline]
pub fn index_value(index: u64) -> Value {
    i32::try_from(index).map_or_else(|_| Value::number(index as f64), Value::int)
}

/// The standard's ToIndex.
#[inline]
pub fn to_index(vm: &mut Vm, value: Value) -> JsResult<u64> {
    if let Some(index @ 0..) = value.as_int() {
        return Ok(index as u64);
    }
    let index = vm.to_integer(value)?;
    if !(0.0..=MAX_SAFE_INTEGER as f64).contains(&index) {
        return Err(vm.range_error("Invalid length or offset"));
    }
    Ok(index as u64)
}

/// An index that counts from the end if it is negative, clamped to `0..=length`.
#[inline]
pub fn relative_start(vm: &mut Vm, value: Value, length: u64) -> JsResult<u64> {
    if let Some(index @ 0..) = value.as_int() {
        return Ok(length.min(index as u64));
    }
    let index = vm.to_integer(value)?;
    Ok(if index < 0.0 { length.saturating_sub(-index as u64) } else { length.min(index as u64) })
}

/// Like [`relative_start`], but `undefined` is the end.
#[inline]
pub fn relative_end(vm: &mut Vm, value: Value, length: u64) -> JsResult<u64> {
    if value.is_undefined() { Ok(length) } else { relative_start(vm, value, length) }
}

/// The range that the arguments at `first` and after it select, as for `slice`.
#[inline]
pub fn relative_range(
    vm: &mut Vm,
    call: Call,
    first: usize,
    length: u64,
) -> JsResult<std::ops::Range<u64>> {
    let start = relative_start(vm, call.argument(first), length)?;
    Ok(start..relative_end(vm, call.argument(first + 1), length)?.max(start))
}

/// An index that counts from the end if it is negative, unless it is out of bounds.
pub fn relative_element(index: f64, length: u64) -> Option<u64> {
    let index = if index < 0.0 { index + length as f64 } else { index };
    (0.0..length as f64).contains(&index).then_some(index as u64)
}

/// The standard's SpeciesConstructor. `None` asks for the default.
pub fn species_constructor(vm: &mut Vm, object: Object) -> JsResult<Option<Object>> {
    let constructor = vm.get(object.into(), vm.names.constructor)?;
    if constructor.is_undefined() {
        return Ok(None);
    }
    require_object(vm, constructor)?;
    let species = vm.get(constructor, vm.symbols.species)?;
    (!species.is_nullish()).then(|| require_constructor(vm, species)).transpose()
}

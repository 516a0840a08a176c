//! `Object`.

pub mod prototype;

use birdstrike_base::builtin::Builtin;
use birdstrike_base::layout::Class;
use birdstrike_runtime::{
    Attributes, Call, Descriptor, Intrinsic, JsResult, NativeSpec, Object, PropertyKey, RootedVec,
    Value, Vm,
};
use smallvec::SmallVec;

use crate::declare::{ClassSpec, known, method};
use crate::operations::{index_value, optional, require_function, require_object};

pub static CLASS: ClassSpec = ClassSpec::new(
    NativeSpec::new("Object", 1, constructor),
    (Intrinsic::Object, Intrinsic::ObjectPrototype),
)
.members(prototype::MEMBERS)
.statics(&[
    method("assign", 2, assign),
    method("create", 2, create),
    method("defineProperties", 2, define_properties),
    method("defineProperty", 3, define_property),
    method("entries", 1, |vm, call| enumerate(vm, call, entry)),
    method("freeze", 1, |vm, call| set_integrity(vm, call, Integrity::Frozen)),
    method("fromEntries", 1, from_entries),
    method("getOwnPropertyDescriptor", 2, get_own_property_descriptor),
    method("getOwnPropertyDescriptors", 1, get_own_property_descriptors),
    method("getOwnPropertyNames", 1, |vm, call| list_keys(vm, call, |key| !key.is_symbol())),
    method("getOwnPropertySymbols", 1, |vm, call| list_keys(vm, call, PropertyKey::is_symbol)),
    method("getPrototypeOf", 1, get_prototype_of),
    method("groupBy", 2, group_by),
    method("hasOwn", 2, has_own),
    known("is", 2, is, Builtin::ObjectIs),
    method("isExtensible", 1, is_extensible),
    method("isFrozen", 1, |vm, call| test_integrity(vm, call, Integrity::Frozen)),
    method("isSealed", 1, |vm, call| test_integrity(vm, call, Integrity::Sealed)),
    method("keys", 1, keys),
    method("preventExtensions", 1, prevent_extensions),
    method("seal", 1, |vm, call| set_integrity(vm, call, Integrity::Sealed)),
    method("setPrototypeOf", 2, set_prototype_of),
    method("values", 1, |vm, call| enumerate(vm, call, Vm::get)),
]);

fn constructor(vm: &mut Vm, call: Call) -> JsResult<Value> {
    if let Some(new_target) = call.new_target.filter(|&target| target != call.callee) {
        let prototype = vm.prototype_from_constructor(new_target, Intrinsic::ObjectPrototype)?;
        return Ok(vm.new_object_of(Class::Object, Some(prototype)).into());
    }
    let value = call.argument(0);
    Ok(if value.is_nullish() { vm.new_object() } else { vm.to_object(value)? }.into())
}

/// Visits each own key that is enumerable when its turn comes.
fn for_each_enumerable(
    vm: &mut Vm,
    object: Object,
    with_symbols: bool,
    mut visit: impl FnMut(&mut Vm, PropertyKey) -> JsResult<()>,
) -> JsResult<()> {
    if object.is_record(vm) {
        return object.for_each_record_key(vm, visit);
    }
    for key in object.own_keys_to_enumerate(vm)?.iter() {
        if (with_symbols || !key.is_symbol()) && object.has_enumerable(vm, key)? {
            visit(vm, key)?;
        }
    }
    Ok(())
}

/// The own keys, other than symbols, that are enumerable now.
pub fn enumerable_keys(vm: &mut Vm, object: Object) -> JsResult<RootedVec<PropertyKey>> {
    if let Some(keys) = object.plain_enumerable_keys(vm) {
        return Ok(vm.root(keys));
    }
    let keys = vm.root(Vec::new());
    for_each_enumerable(vm, object, false, |_, key| {
        keys.push(key);
        Ok(())
    })?;
    Ok(keys)
}

/// The standard's EnumerableOwnProperties, with what `item` makes of each.
fn enumerate(
    vm: &mut Vm,
    call: Call,
    item: fn(&mut Vm, Value, PropertyKey) -> JsResult<Value>,
) -> JsResult<Value> {
    let (object, result) = (vm.to_object(call.argument(0))?, vm.new_array(&[]));
    for_each_enumerable(vm, object, false, |vm, key| {
        item(vm, object.into(), key).map(|item| result.push(vm, item))
    })?;
    Ok(result.into())
}

fn keys(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let object = vm.to_object(call.argument(0))?;
    let mut names = SmallVec::<[Value; 16]>::new();
    if object.is_record(vm) {
        object.for_each_field(vm, |vm, key, _| names.push(key.to_value(vm)));
    } else {
        names.extend(enumerable_keys(vm, object)?.iter().map(|key| key.to_value(vm)));
    }
    Ok(vm.new_array(&names).into())
}

fn entry(vm: &mut Vm, object: Value, key: PropertyKey) -> JsResult<Value> {
    let pair = [key.to_string(vm).into(), vm.get(object, key)?];
    Ok(vm.new_array(&pair).into())
}

fn assign(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let target = vm.to_object(call.argument(0))?.into();
    for &source in call.rest(1).iter().filter(|source| !source.is_nullish()) {
        let source = vm.to_object(source)?;
        for_each_enumerable(vm, source, true, |vm, key| {
            let value = vm.get(source.into(), key)?;
            vm.set(target, key, value, true)
        })?;
    }
    Ok(target)
}

pub fn require_prototype(vm: &mut Vm, value: Value) -> JsResult<Option<Object>> {
    if value != Value::NULL && value.as_object().is_none() {
        return Err(vm.not_a(value, "an object or null"));
    }
    Ok(value.as_object())
}

fn create(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let prototype = require_prototype(vm, call.argument(0))?;
    let object = vm.new_object_of(Class::Object, prototype);
    optional(call, 1).map_or(Ok(object.into()), |properties| define_all(vm, object, properties))
}

fn define_properties(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let object = require_object(vm, call.argument(0))?;
    define_all(vm, object, call.argument(1))
}

/// The standard's ObjectDefineProperties.
fn define_all(vm: &mut Vm, object: Object, properties: Value) -> JsResult<Value> {
    let properties = vm.to_object(properties)?;
    let keys: RootedVec<PropertyKey> = vm.root(Vec::new());
    let descriptors: RootedVec<Descriptor> = vm.root(Vec::new());
    for_each_enumerable(vm, properties, true, |vm, key| {
        let fields = vm.get(properties.into(), key)?;
        descriptors.push(Descriptor::from_object(vm, fields)?);
        keys.push(key);
        Ok(())
    })?;
    for (key, descriptor) in keys.iter().zip(descriptors.iter()) {
        vm.define_or_throw(object, key, descriptor)?;
    }
    Ok(object.into())
}

fn define_property(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let object = require_object(vm, call.argument(0))?;
    let key = vm.to_property_key(call.argument(1))?;
    let descriptor = Descriptor::from_object(vm, call.argument(2))?;
    vm.define_or_throw(object, key, descriptor)?;
    Ok(object.into())
}

fn from_entries(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let object = vm.new_object();
    vm.iterate(call.argument(0), |vm, entry| {
        let entry = require_object(vm, entry)?;
        let (key, value) = (vm.get_index(entry, 0)?, vm.get_index(entry, 1)?);
        let key = vm.to_property_key(key)?;
        vm.create_data_property(object, key, value)
    })?;
    Ok(object.into())
}

/// Visits each item of `groupBy`'s iterable, after the key that its callback gives.
pub fn for_each_keyed(
    vm: &mut Vm,
    call: Call,
    mut visit: impl FnMut(&mut Vm, Value, Value) -> JsResult<()>,
) -> JsResult<()> {
    let (callback, mut index) = (require_function(vm, call.argument(1))?, 0);
    vm.iterate(call.argument(0), |vm, item| {
        let key = vm.call(callback, Value::UNDEFINED, &[item, index_value(index)])?;
        index += 1;
        vm.check_list_length(index as usize)?;
        visit(vm, key, item)
    })
}

fn group_by(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let groups = vm.new_object_of(Class::Object, None);
    for_each_keyed(vm, call, |vm, key, item| {
        let key = vm.to_property_key(key)?;
        if let Some(group) = vm.get(groups.into(), key)?.as_object() {
            group.push(vm, item);
            return Ok(());
        }
        let group = vm.new_array(&[item]);
        vm.create_data_property(groups, key, group.into())
    })?;
    Ok(groups.into())
}

/// The descriptor object of an own property, or `undefined`.
pub fn describe_own(vm: &mut Vm, object: Object, key: PropertyKey) -> JsResult<Value> {
    let property = object.get_own_property(vm, key)?;
    Ok(property
        .map_or(Value::UNDEFINED, |property| Descriptor::from(property).to_object(vm).into()))
}

fn get_own_property_descriptor(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (object, key) = (vm.to_object(call.argument(0))?, vm.to_property_key(call.argument(1))?);
    describe_own(vm, object, key)
}

fn get_own_property_descriptors(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (object, descriptors) = (vm.to_object(call.argument(0))?, vm.new_object());
    for key in object.own_keys(vm)?.iter() {
        let descriptor = describe_own(vm, object, key)?;
        if !descriptor.is_undefined() {
            vm.create_data_property(descriptors, key, descriptor)?;
        }
    }
    Ok(descriptors.into())
}

/// The standard's GetOwnPropertyKeys.
pub fn list_keys(vm: &mut Vm, call: Call, is_wanted: fn(PropertyKey) -> bool) -> JsResult<Value> {
    let keys = vm.to_object(call.argument(0))?.own_keys(vm)?;
    let keys: Vec<_> =
        keys.iter().filter(|&key| is_wanted(key)).map(|key| key.to_value(vm)).collect();
    Ok(vm.new_array(&keys).into())
}

fn get_prototype_of(vm: &mut Vm, call: Call) -> JsResult<Value> {
    vm.to_object(call.argument(0))?.get_prototype_of(vm).map(Value::from)
}

fn set_prototype_of(vm: &mut Vm, call: Call) -> JsResult<Value> {
    vm.to_object(call.argument(0))?;
    let prototype = require_prototype(vm, call.argument(1))?;
    set_prototype_or_throw(vm, call.argument(0), prototype)?;
    Ok(call.argument(0))
}

/// Does nothing to a primitive.
fn set_prototype_or_throw(vm: &mut Vm, value: Value, prototype: Option<Object>) -> JsResult<()> {
    match value.as_object() {
        Some(object) if !object.set_prototype_of(vm, prototype)? => {
            Err(vm.type_error("Cannot set the prototype of this object"))
        }
        _ => Ok(()),
    }
}

fn has_own(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (object, key) = (vm.to_object(call.argument(0))?, vm.to_property_key(call.argument(1))?);
    object.has_own_property(vm, key).map(Value::from)
}

fn is(vm: &mut Vm, call: Call) -> JsResult<Value> {
    Ok(vm.same_value(call.argument(0), call.argument(1)).into())
}

fn is_extensible(vm: &mut Vm, call: Call) -> JsResult<Value> {
    call.argument(0)
        .as_object()
        .map_or(Ok(false), |object| object.is_extensible(vm))
        .map(Value::from)
}

fn prevent_extensions(vm: &mut Vm, call: Call) -> JsResult<Value> {
    match call.argument(0).as_object() {
        Some(object) if !object.prevent_extensions(vm)? => {
            Err(vm.type_error("Cannot prevent extensions of this object"))
        }
        _ => Ok(call.argument(0)),
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Integrity {
    Sealed,
    Frozen,
}

impl Integrity {
    fn forbidden(self) -> Attributes {
        Attributes::CONFIGURABLE.with_if(Attributes::WRITABLE, self == Integrity::Frozen)
    }
}

/// The standard's SetIntegrityLevel.
fn set_integrity(vm: &mut Vm, call: Call, level: Integrity) -> JsResult<Value> {
    let at_once = |object: Object| {
        object.try_restrict(vm, level.forbidden())
            || level == Integrity::Frozen && object.try_freeze_array(vm)
    };
    if call.argument(0).as_object().is_some_and(at_once) {
        return Ok(call.argument(0));
    }
    let Some(object) = prevent_extensions(vm, call)?.as_object() else {
        return Ok(call.argument(0));
    };
    for key in object.own_keys_in_any_order(vm)?.iter() {
        let mut writable = None;
        if level == Integrity::Frozen {
            let Some(own) = object.own_attributes(vm, key)? else { continue };
            writable = (!own.has(Attributes::ACCESSOR)).then_some(false);
        }
        vm.define_or_throw(
            object,
            key,
            Descriptor { configurable: Some(false), writable, ..Descriptor::default() },
        )?;
    }
    Ok(object.into())
}

/// The standard's TestIntegrityLevel.
fn test_integrity(vm: &mut Vm, call: Call, level: Integrity) -> JsResult<Value> {
    let Some(object) = call.argument(0).as_object() else { return Ok(Value::TRUE) };
    if object.is_extensible(vm)? {
        return Ok(Value::FALSE);
    }
    for key in object.own_keys_in_any_order(vm)?.iter() {
        if object.own_attributes(vm, key)?.is_some_and(|own| own.has(level.forbidden())) {
            return Ok(Value::FALSE);
        }
    }
    Ok(Value::TRUE)
}

//! `Object.prototype`.

use birdstrike_base::layout::Class;
use birdstrike_runtime::{Call, Descriptor, JsResult, NativeSpec, Object, Value, Vm};

use super::set_prototype_or_throw;
use crate::declare::{Member, method};
use crate::operations::{invoke, require_function};
use crate::regexp::RegExp;

pub static MEMBERS: &[Member] = &[
    method("hasOwnProperty", 1, has_own_property),
    method("isPrototypeOf", 1, is_prototype_of),
    method("propertyIsEnumerable", 1, property_is_enumerable),
    method("toLocaleString", 0, |vm, call| invoke(vm, call.this, "toString")),
    method("toString", 0, to_string),
    method("valueOf", 0, |vm, call| vm.to_object(call.this).map(Value::from)),
    Member::Accessor(
        NativeSpec::new("get __proto__", 0, get_proto),
        Some(NativeSpec::new("set __proto__", 1, set_proto)),
    ),
    method("__defineGetter__", 2, |vm, call| define_accessor(vm, call, |both| &mut both.get)),
    method("__defineSetter__", 2, |vm, call| define_accessor(vm, call, |both| &mut both.set)),
    method("__lookupGetter__", 1, |vm, call| Ok(lookup_accessors(vm, call)?.0)),
    method("__lookupSetter__", 1, |vm, call| Ok(lookup_accessors(vm, call)?.1)),
];

fn has_own_property(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let key = vm.to_property_key(call.argument(0))?;
    vm.to_object(call.this)?.has_own_property(vm, key).map(Value::from)
}

fn is_prototype_of(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let Some(object) = call.argument(0).as_object() else { return Ok(Value::FALSE) };
    let prototype = vm.to_object(call.this)?;
    object.inherits_from(vm, prototype).map(Value::from)
}

fn property_is_enumerable(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let key = vm.to_property_key(call.argument(0))?;
    vm.to_object(call.this)?.has_enumerable(vm, key).map(Value::from)
}

pub fn to_string(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let text = match call.this {
        Value::UNDEFINED => "[object Undefined]",
        Value::NULL => "[object Null]",
        this => {
            let object = vm.to_object(this)?;
            let is_array = vm.is_array(object.into())?;
            if let Some(tag) = vm.get(object.into(), vm.symbols.to_string_tag)?.as_string() {
                let (open, close) =
                    (vm.static_key("[object ").to_string(vm), vm.unit_string(b']'.into()));
                let start = vm.concat(open, tag)?;
                return vm.concat(start, close).map(Value::from);
            }
            if is_array { "[object Array]" } else { builtin_text(object) }
        }
    };
    Ok(vm.static_key(text).to_value(vm))
}

fn builtin_text(object: Object) -> &'static str {
    match object.class() {
        Class::Arguments => "[object Arguments]",
        _ if object.is_callable() => "[object Function]",
        Class::Error => "[object Error]",
        Class::BooleanWrapper => "[object Boolean]",
        Class::NumberWrapper => "[object Number]",
        Class::StringWrapper => "[object String]",
        Class::Date => "[object Date]",
        _ if object.slots::<RegExp>().is_some() => "[object RegExp]",
        _ => "[object Object]",
    }
}

fn get_proto(vm: &mut Vm, call: Call) -> JsResult<Value> {
    vm.to_object(call.this)?.get_prototype_of(vm).map(Value::from)
}

fn set_proto(vm: &mut Vm, call: Call) -> JsResult<Value> {
    vm.to_object(call.this)?;
    let prototype = call.argument(0);
    if prototype == Value::NULL || prototype.as_object().is_some() {
        set_prototype_or_throw(vm, call.this, prototype.as_object())?;
    }
    Ok(Value::UNDEFINED)
}

fn define_accessor(
    vm: &mut Vm,
    call: Call,
    field: fn(&mut Descriptor) -> &mut Option<Value>,
) -> JsResult<Value> {
    let object = vm.to_object(call.this)?;
    let mut descriptor =
        Descriptor { enumerable: Some(true), configurable: Some(true), ..Descriptor::default() };
    *field(&mut descriptor) = Some(require_function(vm, call.argument(1))?);
    let key = vm.to_property_key(call.argument(0))?;
    vm.define_or_throw(object, key, descriptor)?;
    Ok(Value::UNDEFINED)
}

/// The getter and the setter of the nearest property with the key.
fn lookup_accessors(vm: &mut Vm, call: Call) -> JsResult<(Value, Value)> {
    const NEITHER: (Value, Value) = (Value::UNDEFINED, Value::UNDEFINED);
    let mut link = Some(vm.to_object(call.this)?);
    let key = vm.to_property_key(call.argument(0))?;
    while let Some(object) = link {
        if let Some(property) = object.get_own_property(vm, key)? {
            return Ok(property.accessors().unwrap_or(NEITHER));
        }
        link = object.get_prototype_of(vm)?;
        vm.step()?;
    }
    Ok(NEITHER)
}

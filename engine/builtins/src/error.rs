//! `Error` and its standard subclasses.

use birdstrike_base::layout::Class;
use birdstrike_base::touch::TouchKind;
use birdstrike_runtime::{
    Call, ErrorKind, Intrinsic, JsResult, JsString, NativeSpec, PropertyKey, Value, Vm,
};

use crate::declare::{ClassSpec, Intrinsics, Member, hidden, method};
use crate::operations::{of_class, optional, require_object};

const ERROR: Intrinsics = (Intrinsic::Error, Intrinsic::ErrorPrototype);

macro_rules! subclass {
    ($name:literal, $kind:ident, $constructor:ident, $prototype:ident) => {
        ClassSpec::new(
            NativeSpec::new($name, 1, |vm, call| constructor(vm, call, ErrorKind::$kind)),
            (Intrinsic::$constructor, Intrinsic::$prototype),
        )
        .extends(ERROR)
        .members(&[Member::Text("name", $name), Member::Text("message", "")])
    };
}

pub static CLASSES: [ClassSpec; 7] = [
    ClassSpec::new(
        NativeSpec::new("Error", 1, |vm, call| constructor(vm, call, ErrorKind::Error)),
        ERROR,
    )
    .statics(&[method("isError", 1, is_error)])
    .members(&[
        Member::Text("name", "Error"),
        Member::Text("message", ""),
        method("toString", 0, to_string),
        Member::Accessor(
            NativeSpec::new("get stack", 0, get_stack),
            Some(NativeSpec::new("set stack", 1, set_stack)),
        ),
    ]),
    subclass!("EvalError", Eval, EvalError, EvalErrorPrototype),
    subclass!("RangeError", Range, RangeError, RangeErrorPrototype),
    subclass!("ReferenceError", Reference, ReferenceError, ReferenceErrorPrototype),
    subclass!("SyntaxError", Syntax, SyntaxError, SyntaxErrorPrototype),
    subclass!("TypeError", Type, TypeError, TypeErrorPrototype),
    subclass!("URIError", Uri, UriError, UriErrorPrototype),
];

fn constructor(vm: &mut Vm, call: Call, kind: ErrorKind) -> JsResult<Value> {
    let prototype =
        vm.prototype_from_constructor(call.new_target.unwrap_or(call.callee), kind.prototype())?;
    let error = vm.new_object_of(Class::Error, Some(prototype));
    if let Some(message) = optional(call, 0) {
        let message = vm.to_string(message)?;
        error.add_named(vm, vm.names.message, hidden(message));
    }
    if let Some(options) = call.argument(1).as_object() {
        let key = vm.key("cause");
        if options.has_property(vm, key)? {
            let cause = vm.get(options.into(), key)?;
            error.add_named(vm, key, hidden(cause));
        }
    }
    Ok(error.into())
}

fn is_error(_: &mut Vm, call: Call) -> JsResult<Value> {
    Ok(of_class(call.argument(0), Class::Error).is_some().into())
}

fn to_string(vm: &mut Vm, call: Call) -> JsResult<Value> {
    require_object(vm, call.this)?;
    let mut name = text_or(vm, call.this, vm.names.name, "Error")?;
    let message = text_or(vm, call.this, vm.names.message, "")?;
    if !name.is_empty() && !message.is_empty() {
        let separator = vm.intern_text(": ");
        name = vm.concat(name, separator)?;
    }
    vm.concat(name, message).map(Value::from)
}

fn text_or(vm: &mut Vm, error: Value, key: PropertyKey, default: &str) -> JsResult<JsString> {
    match vm.get(error, key)? {
        Value::UNDEFINED => Ok(vm.intern_text(default)),
        value => vm.to_string(value),
    }
}

/// The text has no frames, since which of them exist depends on the tier.
fn get_stack(vm: &mut Vm, call: Call) -> JsResult<Value> {
    vm.touch(TouchKind::ErrorStack);
    let is_error = require_object(vm, call.this)?.class() == Class::Error;
    if is_error { to_string(vm, call) } else { Ok(Value::UNDEFINED) }
}

/// Does what an assignment would if the prototype had no `stack`.
fn set_stack(vm: &mut Vm, call: Call) -> JsResult<Value> {
    vm.touch(TouchKind::ErrorStack);
    let (object, key) = (require_object(vm, call.this)?, vm.key("stack"));
    vm.create_data_property(object, key, call.argument(0))?;
    Ok(Value::UNDEFINED)
}

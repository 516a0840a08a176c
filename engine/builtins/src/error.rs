//! `Error` and its standard subclasses.

use birdstrike_base::layout::Class;
use birdstrike_base::touch::TouchKind;
use birdstrike_runtime::{
    Call, Intrinsic, JsResult, JsString, NativeSpec, Object, PropertyKey, Value, Vm,
};

use crate::declare::{ClassSpec, Intrinsics, Member, hidden, method};
use crate::operations::{of_class, require_object};

const ERROR: Intrinsics = (Intrinsic::Error, Intrinsic::ErrorPrototype);

macro_rules! subclass {
    ($name:literal, $constructor:ident, $prototype:ident) => {
        subclass!($name, $constructor, $prototype, 1, |vm, call| {
            new_error(vm, call, Intrinsic::$prototype, call.arguments).map(Value::from)
        })
    };
    ($name:literal, $constructor:ident, $prototype:ident, $length:literal, $function:expr) => {
        ClassSpec::new(
            NativeSpec::new($name, $length, $function),
            (Intrinsic::$constructor, Intrinsic::$prototype),
        )
        .extends(ERROR)
        .members(&[Member::Text("name", $name), Member::Text("message", "")])
    };
}

pub static CLASSES: [ClassSpec; 9] = [
    ClassSpec::new(
        NativeSpec::new("Error", 1, |vm, call| {
            new_error(vm, call, Intrinsic::ErrorPrototype, call.arguments).map(Value::from)
        }),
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
    subclass!("EvalError", EvalError, EvalErrorPrototype),
    subclass!("RangeError", RangeError, RangeErrorPrototype),
    subclass!("ReferenceError", ReferenceError, ReferenceErrorPrototype),
    subclass!("SyntaxError", SyntaxError, SyntaxErrorPrototype),
    subclass!("TypeError", TypeError, TypeErrorPrototype),
    subclass!("URIError", UriError, UriErrorPrototype),
    subclass!("AggregateError", AggregateError, AggregateErrorPrototype, 2, aggregate_error),
    subclass!("SuppressedError", SuppressedError, SuppressedErrorPrototype, 3, suppressed_error),
];

/// `arguments` are the message and the options, as far as they are given.
fn new_error(vm: &mut Vm, call: Call, default: Intrinsic, arguments: &[Value]) -> JsResult<Object> {
    let prototype =
        vm.prototype_from_constructor(call.new_target.unwrap_or(call.callee), default)?;
    let error = vm.new_object_of(Class::Error, Some(prototype));
    if let Some(&message) = arguments.first().filter(|message| !message.is_undefined()) {
        let message = vm.to_string(message)?;
        error.add_named(vm, vm.names.message, hidden(message));
    }
    if let Some(options) = arguments.get(1).and_then(|options| options.as_object()) {
        let key = vm.key("cause");
        if options.has_property(vm, key)? {
            let cause = vm.get(options.into(), key)?;
            error.add_named(vm, key, hidden(cause));
        }
    }
    Ok(error)
}

fn add(vm: &mut Vm, error: Object, name: &str, value: Value) {
    let key = vm.key(name);
    error.add_named(vm, key, hidden(value));
}

fn aggregate_error(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let error = new_error(vm, call, Intrinsic::AggregateErrorPrototype, call.rest(1))?;
    let errors = vm.iterable_to_list(call.argument(0))?;
    let errors = vm.new_array(&errors.as_slice());
    add(vm, error, "errors", errors.into());
    Ok(error.into())
}

/// The error with which `Promise.any` rejects.
pub fn new_aggregate_error(vm: &mut Vm, errors: Object) -> Object {
    let error = vm.new_error(Intrinsic::AggregateErrorPrototype, "All promises were rejected");
    add(vm, error, "errors", errors.into());
    error
}

fn suppressed_error(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let error = new_error(vm, call, Intrinsic::SuppressedErrorPrototype, &[call.argument(2)])?;
    add(vm, error, "error", call.argument(0));
    add(vm, error, "suppressed", call.argument(1));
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

//! `JSON`.

mod parse;
mod revive;
mod stringify;

use birdstrike_runtime::{Call, JsResult, Object, Value, Vm};

use crate::declare::{Member, method, unsupported};

pub static MEMBERS: &[Member] = &[
    // Only `rawJSON` could make such an object.
    method("isRawJSON", 1, |_, _| Ok(Value::FALSE)),
    method("parse", 2, parse),
    unsupported!("JSON", "rawJSON", 1),
    method("stringify", 3, stringify::stringify),
];

fn parse(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let text = vm.to_string(call.argument(0))?;
    let Some(reviver) = call.argument(1).as_function() else {
        return Ok(parse::parse(vm, text, false)?.value);
    };
    let record = parse::parse(vm, text, true)?;
    revive::revive(vm, text, &record, reviver)
}

/// An object that has the value under the empty key, as the top level's callbacks see it.
fn new_root(vm: &mut Vm, value: Value) -> JsResult<Object> {
    let root = vm.new_object();
    vm.create_data_property(root, vm.names.empty, value)?;
    Ok(root)
}

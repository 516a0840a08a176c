//! `JSON`.

mod parse;
mod revive;
mod stringify;

use birdstrike_runtime::heap::Trace;
use birdstrike_runtime::{
    Attributes, Call, ErrorKind, InternalSlots, Intrinsic, JsResult, JsString, Object, Property,
    Value, Vm,
};

use crate::declare::{Member, method};

pub static MEMBERS: &[Member] = &[
    method("isRawJSON", 1, |_, call| Ok(call.argument(0).slots::<RawJson>().is_some().into())),
    method("parse", 2, parse),
    method("rawJSON", 1, raw_json),
    method("stringify", 3, stringify::stringify),
    Member::Tag("JSON"),
];

/// The text of a primitive, which `stringify` writes as it is.
#[derive(Trace)]
struct RawJson(JsString);

impl InternalSlots for RawJson {
    const NAME: &'static str = "Raw JSON";
}

fn raw_json(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let text = vm.to_string(call.argument(0))?;
    let record = parse::parse(vm, text, false)?;
    if record.value.as_object().is_some() || record.source != (0..text.len() as usize) {
        let message = "Raw JSON must be a primitive with no white space around it";
        return Err(vm.throw_error(ErrorKind::Syntax, message));
    }
    let (prototype, key) = (vm.intrinsic(Intrinsic::ObjectPrototype), vm.key("rawJSON"));
    let raw = vm.new_object_with(prototype, RawJson(text));
    raw.set_prototype_of(vm, None)?;
    raw.add_named(vm, key, Property::data(text.into(), Attributes::ENUMERABLE));
    raw.prevent_extensions(vm)?;
    Ok(raw.into())
}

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

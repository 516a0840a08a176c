//! The methods that turn an array into a string.

use birdstrike_base::layout::Class;
use birdstrike_base::touch::TouchKind;
use birdstrike_runtime::{Call, Inputs, JsResult, JsString, NativeSpec, Value, Vm};

use crate::list::{List, Receiver};
use crate::object;
use crate::operations::{get_named, invoke, optional};
use crate::text::Builder;

/// Arrays and typed arrays have this one function as their `toString`.
pub static TO_STRING: NativeSpec = NativeSpec::new("toString", 0, to_string);

fn to_string(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let this = vm.to_object(call.this)?.into();
    match get_named(vm, this, "join")?.as_function() {
        Some(join) => vm.call(join.into(), this, &[]),
        None => object::prototype::to_string(vm, Call(&Inputs { this, ..*call })),
    }
}

pub fn join<R: Receiver>(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let list = R::list(vm, call.this)?;
    let separator = match optional(call, 0) {
        Some(separator) => vm.to_string(separator)?,
        None => vm.unit_string(b','.into()),
    };
    join_with(vm, list, separator, |_, element| Ok(element))
}

pub fn to_locale_string<R: Receiver>(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (list, separator) = (R::list(vm, call.this)?, vm.unit_string(b','.into()));
    vm.touch(TouchKind::Locale);
    join_with(vm, list, separator, |vm, element| invoke(vm, element, "toLocaleString"))
}

/// Gives what is to be turned into a string in place of an element.
type Show = fn(&mut Vm, Value) -> JsResult<Value>;

/// A list that is already being joined gives the empty string. The standard would recurse without
/// end, but V8, JavaScriptCore and SpiderMonkey stop there, and programs rely on that.
fn join_with(vm: &mut Vm, list: List, separator: JsString, show: Show) -> JsResult<Value> {
    if !vm.lists_being_joined.insert(list.object) {
        // An engine that follows the standard overflows its stack here.
        vm.touch(TouchKind::CyclicJoin);
        return Ok(vm.intern_text("").into());
    }
    let text = join_elements(vm, list, separator, show);
    vm.lists_being_joined.remove(&list.object);
    text
}

fn join_elements(vm: &mut Vm, list: List, separator: JsString, show: Show) -> JsResult<Value> {
    if list.object.class() == Class::Array {
        vm.check_string_length(list.length.saturating_sub(1) as usize * separator.len() as usize)?;
    }
    let mut text = Builder::new();
    for index in 0..list.length {
        if index > 0 {
            text.push(vm, separator)?;
        }
        let element = list.get(vm, index)?;
        if !element.is_nullish() {
            let shown = show(vm, element)?;
            text.push_value(vm, shown)?;
        }
    }
    text.finish(vm)
}

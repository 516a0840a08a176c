//! The methods that compare a string with another, or look for one inside it.

use birdstrike_base::touch::TouchKind;
use birdstrike_runtime::{Call, JsResult, JsString, Units, Value, Vm};

use super::{position, this_string};

fn matches_at(text: Units, pattern: Units, index: usize) -> bool {
    index + pattern.len() <= text.len() && text.slice(index..index + pattern.len()) == pattern
}

/// The standard's StringIndexOf.
pub fn find(text: Units, pattern: Units, start: usize) -> Option<usize> {
    let last = text.len().checked_sub(pattern.len())?;
    let first_unit = pattern.iter().next();
    (start..=last).find(|&index| {
        first_unit.is_none_or(|unit| text.at(index) == unit && matches_at(text, pattern, index))
    })
}

/// `this` and the first argument.
pub fn string_and_pattern(vm: &mut Vm, call: Call) -> JsResult<(JsString, JsString)> {
    Ok((this_string(vm, call)?, vm.to_string(call.argument(0))?))
}

fn first_match(vm: &mut Vm, call: Call) -> JsResult<Option<usize>> {
    let (string, pattern) = string_and_pattern(vm, call)?;
    let start = position(vm, call.argument(1), string, 0)?;
    Ok(find(string.units(vm), pattern.units(vm), start as usize))
}

pub fn includes(vm: &mut Vm, call: Call) -> JsResult<Value> {
    Ok(first_match(vm, call)?.is_some().into())
}

pub fn index_of(vm: &mut Vm, call: Call) -> JsResult<Value> {
    Ok(first_match(vm, call)?.map_or(-1, |index| index as i32).into())
}

pub fn last_index_of(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (string, pattern) = string_and_pattern(vm, call)?;
    // `min` ignores a NaN, which stands for the end.
    let last = vm.to_number(call.argument(1))?.min(string.len().into()) as usize;
    let (text, pattern) = (string.units(vm), pattern.units(vm));
    Ok((0..=last)
        .rfind(|&index| matches_at(text, pattern, index))
        .map_or(-1, |index| index as i32)
        .into())
}

pub fn starts_with(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (string, pattern) = string_and_pattern(vm, call)?;
    let start = position(vm, call.argument(1), string, 0)?;
    Ok(matches_at(string.units(vm), pattern.units(vm), start as usize).into())
}

pub fn ends_with(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (string, pattern) = string_and_pattern(vm, call)?;
    let start = position(vm, call.argument(1), string, string.len())?.checked_sub(pattern.len());
    Ok(start
        .is_some_and(|start| matches_at(string.units(vm), pattern.units(vm), start as usize))
        .into())
}

/// Compares code units.
pub fn locale_compare(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (string, other) = string_and_pattern(vm, call)?;
    let order = string.units(vm).compare(other.units(vm));
    if order.is_ne() {
        vm.touch(TouchKind::Locale);
    }
    Ok(Value::int(order as i32))
}

//! The methods that compare a string with another, or look for one inside it.

use birdstrike_base::touch::TouchKind;
use birdstrike_runtime::{Call, JsResult, JsString, Units, Value, Vm};

use super::transform::{compose, convert_text};
use super::{position, this_string};
use crate::regexp::is_regexp;
use crate::substring::{find, find_last, matches_at};

/// `this` and the first argument.
pub fn string_and_pattern(vm: &mut Vm, call: Call) -> JsResult<(JsString, JsString)> {
    Ok((this_string(vm, call)?, vm.to_string(call.argument(0))?))
}

/// Like [`string_and_pattern`], for the methods that refuse a regular expression.
#[inline]
fn string_and_text(vm: &mut Vm, call: Call) -> JsResult<(JsString, JsString)> {
    let string = this_string(vm, call)?;
    if is_regexp(vm, call.argument(0))? {
        return Err(vm.type_error("The text to look for must not be a regular expression"));
    }
    Ok((string, vm.to_string(call.argument(0))?))
}

fn first_match(
    vm: &mut Vm,
    call: Call,
    (string, pattern): (JsString, JsString),
) -> JsResult<Option<usize>> {
    let start = position(vm, call.argument(1), string, 0)?;
    Ok(find(string.units(vm), pattern.units(vm), start as usize))
}

pub fn includes(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let strings = string_and_text(vm, call)?;
    Ok(first_match(vm, call, strings)?.is_some().into())
}

pub fn index_of(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let strings = string_and_pattern(vm, call)?;
    Ok(first_match(vm, call, strings)?.map_or(-1, |index| index as i32).into())
}

pub fn last_index_of(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (string, pattern) = string_and_pattern(vm, call)?;
    // `min` ignores a NaN, which stands for the end.
    let last = vm.to_number(call.argument(1))?.min(string.len().into()) as usize;
    let (text, pattern) = (string.units(vm), pattern.units(vm));
    Ok(find_last(text, pattern, last).map_or(-1, |index| index as i32).into())
}

pub fn starts_with(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (string, pattern) = string_and_text(vm, call)?;
    let start = position(vm, call.argument(1), string, 0)?;
    Ok(matches_at(string.units(vm), pattern.units(vm), start as usize).into())
}

pub fn ends_with(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (string, pattern) = string_and_text(vm, call)?;
    let start = position(vm, call.argument(1), string, string.len())?.checked_sub(pattern.len());
    Ok(start
        .is_some_and(|start| matches_at(string.units(vm), pattern.units(vm), start as usize))
        .into())
}

/// Compares the code units of the composed forms, so canonically equivalent strings are equal.
pub fn locale_compare(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (string, other) = string_and_pattern(vm, call)?;
    let order = match (string.units(vm), other.units(vm)) {
        // Latin-1 has no combining marks.
        (Units::Latin1(left), Units::Latin1(right)) => left.cmp(right),
        _ => {
            let left = convert_text(vm, string, compose)?;
            left.units().compare(convert_text(vm, other, compose)?.units())
        }
    };
    if order.is_ne() {
        vm.touch(TouchKind::Locale);
    }
    Ok(Value::int(order as i32))
}

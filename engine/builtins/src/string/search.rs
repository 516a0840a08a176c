//! The methods that compare a string with another, or look for one inside it.

use birdstrike_base::touch::TouchKind;
use birdstrike_runtime::{Call, JsResult, JsString, Units, Value, Vm};

use super::transform::{compose, convert_text};
use super::{position, this_string};
use crate::regexp::is_regexp;

/// Trying a longer pattern at each place could take quadratic time.
const MAX_NAIVE_PATTERN: usize = 32;

fn matches_at(text: Units, pattern: Units, index: usize) -> bool {
    index + pattern.len() <= text.len() && text.slice(index..index + pattern.len()) == pattern
}

/// The standard's StringIndexOf.
pub fn find(text: Units, pattern: Units, start: usize) -> Option<usize> {
    let last = text.len().checked_sub(pattern.len())?;
    if let (Units::Latin1(text), Units::Latin1(pattern)) = (text, pattern) {
        let found = match *pattern {
            [byte] => memchr::memchr(byte, text.get(start..)?),
            _ => memchr::memmem::find(text.get(start..)?, pattern),
        };
        return found.map(|offset| start + offset);
    }
    if pattern.len() > MAX_NAIVE_PATTERN {
        let rest = text.slice(start.min(text.len())..text.len());
        return end_of_first(rest.iter(), pattern.iter()).map(|end| start + end - pattern.len());
    }
    let first_unit = pattern.iter().next();
    (start..=last).find(|&index| {
        first_unit.is_none_or(|unit| text.at(index) == unit && matches_at(text, pattern, index))
    })
}

fn find_last(text: Units, pattern: Units, last_start: usize) -> Option<usize> {
    if pattern.len() <= MAX_NAIVE_PATTERN {
        return (0..=last_start).rfind(|&index| matches_at(text, pattern, index));
    }
    let end = text.len().min(last_start + pattern.len());
    end_of_first(text.slice(0..end).iter().rev(), pattern.iter().rev()).map(|passed| end - passed)
}

/// The search of Knuth, Morris and Pratt, which takes linear time in either width and direction.
fn end_of_first(
    mut text: impl Iterator<Item = u16>,
    pattern: impl Iterator<Item = u16>,
) -> Option<usize> {
    let pattern: Vec<u16> = pattern.collect();
    // For each prefix, the length of the longest shorter one that it ends with.
    let mut borders = vec![0u32];
    let extend = |borders: &[u32], mut matched: usize, unit: u16| {
        while matched > 0 && pattern[matched] != unit {
            matched = borders[matched - 1] as usize;
        }
        matched + usize::from(pattern[matched] == unit)
    };
    for &unit in &pattern[1..] {
        borders.push(extend(&borders, borders[borders.len() - 1] as usize, unit) as u32);
    }
    let mut matched = 0;
    let last = text.position(|unit| {
        matched = extend(&borders, matched, unit);
        matched == pattern.len()
    });
    Some(last? + 1)
}

/// `this` and the first argument.
pub fn string_and_pattern(vm: &mut Vm, call: Call) -> JsResult<(JsString, JsString)> {
    Ok((this_string(vm, call)?, vm.to_string(call.argument(0))?))
}

/// Like [`string_and_pattern`], for the methods that refuse a regular expression.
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

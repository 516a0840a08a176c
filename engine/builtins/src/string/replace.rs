//! `replace`, `replaceAll` and `split`, with a string as the pattern.

use std::ops::Range;

use birdstrike_runtime::{Call, JsResult, Units, Value, Vm};

use super::search::{find, string_and_pattern};
use super::this_string;
use crate::operations::optional;
use crate::text::Builder;

/// The matches that do not overlap, from left to right.
fn matches<'a>(text: Units<'a>, pattern: Units<'a>) -> impl Iterator<Item = Range<usize>> {
    let next = move |&start: &usize| find(text, pattern, start + pattern.len().max(1));
    std::iter::successors(find(text, pattern, 0), next)
        .map(move |start| start..start + pattern.len())
}

/// Replaces the first `count` matches.
pub fn replace(vm: &mut Vm, call: Call, count: usize) -> JsResult<Value> {
    let (string, pattern) = string_and_pattern(vm, call)?;
    let replacer = call.argument(1);
    let template = replacer.as_function().is_none().then(|| vm.to_string(replacer)).transpose()?;
    let (mut result, mut copied) = (Builder::new(), 0);
    for range in matches(string.units(vm), pattern.units(vm)).take(count) {
        let text = string.units(vm);
        result.push_units(vm, text.slice(copied..range.start))?;
        copied = range.end;
        if let Some(template) = template {
            let template = template.units(vm);
            substitute(vm, &mut result, template, text, range)?;
        } else {
            let arguments = [pattern.into(), Value::int(range.start as i32), string.into()];
            let replacement = vm.call(replacer, Value::UNDEFINED, &arguments)?;
            let replacement = vm.to_string(replacement)?;
            result.push(vm, replacement)?;
        }
    }
    let text = string.units(vm);
    result.push_units(vm, text.slice(copied..text.len()))?;
    result.finish(vm)
}

/// The standard's GetSubstitution, with no captures.
fn substitute(
    vm: &mut Vm,
    result: &mut Builder,
    template: Units,
    text: Units,
    found: Range<usize>,
) -> JsResult<()> {
    let mut next = 0;
    while let Some(dollar) =
        find(template, Units::Latin1(b"$"), next).filter(|at| at + 1 < template.len())
    {
        result.push_units(vm, template.slice(next..dollar))?;
        let (part, width) = match u8::try_from(template.at(dollar + 1)) {
            Ok(b'$') => (Units::Latin1(b"$"), 2),
            Ok(b'&') => (text.slice(found.clone()), 2),
            Ok(b'`') => (text.slice(0..found.start), 2),
            Ok(b'\'') => (text.slice(found.end..text.len()), 2),
            _ => (Units::Latin1(b"$"), 1),
        };
        result.push_units(vm, part)?;
        next = dollar + width;
    }
    result.push_units(vm, template.slice(next..template.len()))
}

pub fn split(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let string = this_string(vm, call)?;
    let limit = optional(call, 1).map_or(Ok(u32::MAX), |limit| vm.to_uint32(limit))?;
    let separator = vm.to_string(call.argument(0))?;
    let parts = vm.new_array(&[]);
    let add = |vm: &mut Vm, start: usize, end: usize| {
        let part = vm.substring(string, start as u32, end as u32);
        parts.push(vm, part.into());
        vm.reserve(parts.length() as usize * size_of::<Value>())
    };
    let (text, limit) = (string.units(vm), limit as usize);
    if separator.is_empty() {
        (0..text.len()).take(limit).try_for_each(|index| add(vm, index, index + 1))?;
        return Ok(parts.into());
    }
    let most = if call.argument(0).is_undefined() { 0 } else { limit };
    let separators = matches(text, separator.units(vm)).take(most);
    let mut start = 0;
    for gap in separators.chain(std::iter::once(text.len()..text.len())).take(limit) {
        add(vm, start, gap.start)?;
        start = gap.end;
    }
    Ok(parts.into())
}

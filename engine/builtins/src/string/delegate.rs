//! The methods that hand their work to a regular expression, or to an object that acts as one.

use birdstrike_runtime::{Call, JsResult, PropertyKey, Value, Vm};

use super::replace::matches;
use super::{require_this, this_string};
use crate::operations::{get_named, optional};
use crate::regexp;

/// The result of the first argument's method with this key, if it is an object that has one.
pub(super) fn delegate(
    vm: &mut Vm,
    call: Call,
    key: PropertyKey,
    arguments: &[Value],
) -> JsResult<Option<Value>> {
    require_this(vm, call)?;
    let Some(pattern) = call.argument(0).as_object() else { return Ok(None) };
    let method = vm.get_method(pattern.into(), key)?;
    method.map(|method| vm.call(method, pattern.into(), arguments)).transpose()
}

/// Refuses a regular expression that would find only one match.
pub(super) fn require_global_flag(vm: &mut Vm, call: Call) -> JsResult<()> {
    require_this(vm, call)?;
    if !regexp::is_regexp(vm, call.argument(0))? {
        return Ok(());
    }
    let flags = get_named(vm, call.argument(0), "flags")?;
    if flags.is_nullish() || !vm.to_string(flags)?.units(vm).iter().any(|unit| unit == b'g'.into())
    {
        return Err(vm.type_error("The regular expression must have the flag g"));
    }
    Ok(())
}

/// Delegates to the first argument, or else to a new regular expression of it.
fn through_regexp(vm: &mut Vm, call: Call, key: PropertyKey, flags: Value) -> JsResult<Value> {
    if let Some(result) = delegate(vm, call, key, &[call.this])? {
        return Ok(result);
    }
    let text = this_string(vm, call)?;
    let regexp = regexp::create(vm, call.argument(0), flags)?.into();
    let method = vm.get(regexp, key)?;
    vm.call(method, regexp, &[text.into()])
}

pub fn r#match(vm: &mut Vm, call: Call) -> JsResult<Value> {
    through_regexp(vm, call, vm.symbols.r#match, Value::UNDEFINED)
}

pub fn match_all(vm: &mut Vm, call: Call) -> JsResult<Value> {
    require_global_flag(vm, call)?;
    let flags = vm.unit_string(b'g'.into());
    through_regexp(vm, call, vm.symbols.match_all, flags.into())
}

pub fn search(vm: &mut Vm, call: Call) -> JsResult<Value> {
    through_regexp(vm, call, vm.symbols.search, Value::UNDEFINED)
}

pub fn split(vm: &mut Vm, call: Call) -> JsResult<Value> {
    if let Some(result) = delegate(vm, call, vm.symbols.split, &[call.this, call.argument(1)])? {
        return Ok(result);
    }
    let string = this_string(vm, call)?;
    let limit = optional(call, 1).map_or(Ok(u32::MAX), |limit| vm.to_uint32(limit))?;
    let separator = vm.to_string(call.argument(0))?;
    if separator.is_empty() {
        vm.check_list_length(string.len().min(limit) as usize)?;
    }
    let parts = vm.new_array(&[]);
    let add = |vm: &mut Vm, start: usize, end: usize| {
        let part = vm.substring(string, start as u32, end as u32);
        vm.check_list_length(parts.length() as usize + 1).map(|()| parts.push(vm, part.into()))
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

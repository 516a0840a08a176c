//! The methods that change an array in place.

use birdstrike_base::layout::Class;
use birdstrike_runtime::{Call, JsResult, Value, Vm};

use super::copy::slice_of;
use crate::list::{ArrayLike, List, Receiver, set_length};
use crate::operations::{MAX_SAFE_INTEGER, index_value, relative_range, relative_start};

pub fn check_length(vm: &mut Vm, length: u64) -> JsResult<u64> {
    if length > MAX_SAFE_INTEGER {
        return Err(vm.type_error("The length would exceed 2^53 - 1"));
    }
    Ok(length)
}

/// Compiled code inlines this, so it counts no steps.
pub fn push(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let List { object, length, .. } = ArrayLike::list(vm, call.this)?;
    let new_length = check_length(vm, length + call.arguments.len() as u64)?;
    for (index, &item) in (length..).zip(call.arguments) {
        vm.set_index(object, index, item)?;
    }
    set_length(vm, object, new_length)?;
    Ok(index_value(new_length))
}

/// Compiled code inlines this, so it counts no steps.
pub fn pop(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let List { object, length, .. } = ArrayLike::list(vm, call.this)?;
    let Some(last) = length.checked_sub(1) else {
        return set_length(vm, object, 0).map(|()| Value::UNDEFINED);
    };
    let is_plain = object.is_plain_array(vm);
    let element = vm.get_index(object, last)?;
    if is_plain {
        object.resize(vm, last as u32);
    } else {
        let key = vm.index_key(last);
        vm.delete_or_throw(object, key)?;
        set_length(vm, object, last)?;
    }
    Ok(element)
}

pub fn shift(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let list = ArrayLike::list(vm, call.this)?;
    let first = if list.length == 0 { Value::UNDEFINED } else { list.get(vm, 0)? };
    replace_range(vm, list, 0, list.length.min(1), &[])?;
    Ok(first)
}

pub fn unshift(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let list = ArrayLike::list(vm, call.this)?;
    let length = check_length(vm, list.length + call.arguments.len() as u64)?;
    replace_range(vm, list, 0, 0, call.arguments)?;
    Ok(index_value(length))
}

/// Where `splice` and `toSpliced` start, how many elements they remove, and the length that results.
pub fn splice_arguments(vm: &mut Vm, call: Call, length: u64) -> JsResult<(u64, u64, u64)> {
    let start = relative_start(vm, call.argument(0), length)?;
    let removed = match *call.arguments {
        [] => 0,
        [_] => length - start,
        [_, count, ..] => (vm.to_integer(count)? as u64).min(length - start),
    };
    Ok((start, removed, check_length(vm, length - removed + call.rest(2).len() as u64)?))
}

pub fn splice(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let list = ArrayLike::list(vm, call.this)?;
    let (start, removed, _) = splice_arguments(vm, call, list.length)?;
    let result = slice_of(vm, list, start..start + removed)?;
    replace_range(vm, list, start, removed, call.rest(2))?;
    Ok(result)
}

/// Replaces `removed` elements by `items`, moves the rest, and sets the length.
fn replace_range(
    vm: &mut Vm,
    list: List,
    start: u64,
    removed: u64,
    items: &[Value],
) -> JsResult<()> {
    let (object, drops_first) = (list.object, start == 0 && removed > 0 && items.is_empty());
    if list.is_plain(vm)
        && ((drops_first && object.try_drop_first(vm, removed as u32))
            || object.try_splice(vm, start as u32, removed as u32, items))
    {
        return Ok(());
    }
    let (from, to) = (start + removed, start + items.len() as u64);
    let moved = list.length - from;
    if from != to {
        list.copy(vm, from, to, moved, from < to)?;
    }
    for index in (to + moved..list.length).rev() {
        list.delete(vm, index)?;
    }
    for (index, &item) in (start..).zip(items) {
        list.set(vm, index, item)?;
    }
    set_length(vm, list.object, to + moved)
}

pub fn copy_within<R: Receiver>(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let list = R::list(vm, call.this)?;
    let to = relative_start(vm, call.argument(0), list.length)?;
    let from = relative_range(vm, call, 1, list.length)?;
    let count = (from.end - from.start).min(list.length - to);
    list.copy(vm, from.start, to, count, from.start < to && to < from.start + count)?;
    Ok(list.object.into())
}

pub fn fill(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let list = ArrayLike::list(vm, call.this)?;
    let range = relative_range(vm, call, 1, list.length)?;
    if list.object.class() == Class::Array {
        vm.check_list_length((range.end - range.start) as usize)?;
    }
    for index in range {
        list.set(vm, index, call.argument(0))?;
    }
    Ok(list.object.into())
}

pub fn reverse<R: Receiver>(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let list = R::list(vm, call.this)?;
    for lower in 0..list.length / 2 {
        let upper = list.length - 1 - lower;
        let (first, last) = (list.element(vm, lower)?, list.element(vm, upper)?);
        if first.is_some() || last.is_some() {
            list.put(vm, lower, last)?;
            list.put(vm, upper, first)?;
        }
    }
    Ok(list.object.into())
}

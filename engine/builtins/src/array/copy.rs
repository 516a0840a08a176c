//! The methods that build a new array from parts of others.

use std::ops::Range;

use birdstrike_runtime::{Call, JsResult, Object, Protector, Value, Vm};

use super::callbacks::Visitor;
use super::mutate::{check_length, splice_arguments};
use super::{create, create_filled, species, species_create};
use crate::list::{ArrayLike, List, Receiver, define_element, set_length};
use crate::operations::{optional, relative_element, relative_range};

/// Defines the elements of `range` that exist in `target`, from `start` on.
fn copy_elements(
    vm: &mut Vm,
    source: List,
    range: Range<u64>,
    target: Object,
    start: u64,
) -> JsResult<()> {
    for (from, to) in range.zip(start..) {
        if let Some(value) = source.element(vm, from)? {
            define_element(vm, target, to, value)?;
        }
    }
    Ok(())
}

fn is_concat_spreadable(vm: &mut Vm, value: Value) -> JsResult<bool> {
    let Some(object) = value.as_object() else { return Ok(false) };
    if !vm.is_protected(Protector::ArraySpecies, object)
        && let spreadable = vm.get(value, vm.symbols.is_concat_spreadable)?
        && !spreadable.is_undefined()
    {
        return Ok(spreadable.is_truthy());
    }
    vm.is_array(value)
}

pub fn concat(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let this = vm.to_object(call.this)?;
    let species = species(vm, this)?;
    let result = create(vm, species, 0)?;
    let mut length = 0;
    for item in std::iter::once(this.into()).chain(call.arguments.iter().copied()) {
        if !is_concat_spreadable(vm, item)? {
            check_length(vm, length + 1)?;
            define_element(vm, result, length, item)?;
            length += 1;
            continue;
        }
        let list = ArrayLike::list(vm, item)?;
        let end = check_length(vm, length + list.length)?;
        let is_plain = list.is_plain(vm) && List::new(result, length).is_plain(vm);
        if is_plain {
            vm.check_list_length(end as usize)?;
        }
        if !(is_plain
            && (result.try_append_packed(vm, list.object)
                || result.try_splice(vm, length as u32, 0, &list.plain_values(0..list.length))))
        {
            copy_elements(vm, list, 0..list.length, result, length)?;
        }
        length = end;
    }
    set_length(vm, result, length)?;
    Ok(result.into())
}

pub fn slice(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let list = ArrayLike::list(vm, call.this)?;
    let range = relative_range(vm, call, 0, list.length)?;
    slice_of(vm, list, range)
}

pub fn slice_of(vm: &mut Vm, list: List, range: Range<u64>) -> JsResult<Value> {
    let species = species(vm, list.object)?;
    if species.is_none() && list.is_plain(vm) {
        return Ok(list.object.slice_dense(vm, range.start as u32..range.end as u32).into());
    }
    let length = range.end - range.start;
    if species.is_none()
        && let Some(slice) = list.object.try_slice_boxed(vm, range.clone())
    {
        return Ok(slice.into());
    }
    let result = create(vm, species, length)?;
    copy_elements(vm, list, range, result, 0)?;
    set_length(vm, result, length)?;
    Ok(result.into())
}

pub fn flat(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let list = ArrayLike::list(vm, call.this)?;
    let depth = optional(call, 0).map_or(Ok(1.0), |depth| vm.to_integer(depth))?;
    let mut flat = List::new(species_create(vm, list.object, 0)?, 0);
    flatten_elements(vm, &mut flat, list, depth as u64)?;
    Ok(flat.object.into())
}

pub fn flat_map(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let visitor = Visitor::new::<ArrayLike>(vm, call)?;
    let mut flat = List::new(species_create(vm, visitor.list.object, 0)?, 0);
    visitor.each(vm, |vm, _, _, mapped| flatten_value(vm, &mut flat, mapped, 1))?;
    Ok(flat.object.into())
}

/// The standard's FlattenIntoArray.
fn flatten_elements(vm: &mut Vm, flat: &mut List, source: List, depth: u64) -> JsResult<()> {
    vm.check_stack()?;
    for index in 0..source.length {
        if let Some(value) = source.element(vm, index)? {
            flatten_value(vm, flat, value, depth)?;
        }
    }
    Ok(())
}

fn flatten_value(vm: &mut Vm, flat: &mut List, value: Value, depth: u64) -> JsResult<()> {
    if depth > 0 && vm.is_array(value)? {
        // Arrays that share their elements can be exponentially large when flat.
        vm.step()?;
        let nested = ArrayLike::list(vm, value)?;
        return flatten_elements(vm, flat, nested, depth - 1);
    }
    flat.length += 1;
    define_element(vm, flat.object, flat.length - 1, value)
}

/// An array without holes, whose elements `element` gives by index.
fn tabulate(
    vm: &mut Vm,
    length: u64,
    element: impl Fn(&mut Vm, u64) -> JsResult<Value>,
) -> JsResult<Value> {
    let result = create_filled(vm, None, length)?;
    for index in 0..length {
        let value = element(vm, index)?;
        result.push(vm, value);
    }
    Ok(result.into())
}

pub fn to_reversed(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let list = ArrayLike::list(vm, call.this)?;
    tabulate(vm, list.length, |vm, index| list.get(vm, list.length - 1 - index))
}

pub fn to_spliced(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (list, items) = (ArrayLike::list(vm, call.this)?, call.rest(2));
    let (start, removed, length) = splice_arguments(vm, call, list.length)?;
    tabulate(vm, length, |vm, index| match index.checked_sub(start) {
        None => list.get(vm, index),
        Some(offset) if offset < items.len() as u64 => Ok(items[offset as usize]),
        Some(_) => list.get(vm, index - items.len() as u64 + removed),
    })
}

pub fn with(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let list = ArrayLike::list(vm, call.this)?;
    let replaced = relative_element(vm.to_integer(call.argument(0))?, list.length);
    let replaced = replaced.ok_or_else(|| vm.range_error("Invalid index"))?;
    tabulate(vm, list.length, |vm, index| {
        if index == replaced { Ok(call.argument(1)) } else { list.get(vm, index) }
    })
}

//! The methods in which typed arrays differ from arrays.
//!
//! Any conversion or callback may resize or detach the buffer, so each method looks at the bounds
//! again before it touches bytes.

use std::cmp::Ordering;

use birdstrike_base::layout::Class;
use birdstrike_runtime::{Call, Inputs, IterationKind, JsResult, Value, Vm};

use super::create::{
    check_same_content, copy_all, copy_typed, duplicate, of_kind, species, species_with_length,
};
use super::this_array;
use crate::array::callbacks::Visitor;
use crate::array::{mutate, sort};
use crate::array_buffer::copy_bytes;
use crate::list::{ArrayLike, List, Receiver, Typed};
use crate::operations::{construct, index_value, of_class, relative_range, relative_start};

pub fn copy_within(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let array = Typed::list(vm, call.this)?;
    let to = relative_start(vm, call.argument(0), array.length)?;
    let from = relative_range(vm, call, 1, array.length)?;
    let count = (from.end - from.start).min(array.length - to);
    if count > 0 {
        let count =
            count.min(Typed::list(vm, call.this)?.length.saturating_sub(to.max(from.start)));
        let (bytes, size) =
            (array.object.typed_bytes(), array.object.element_kind().element_size() as usize);
        let part = |start: u64| {
            bytes.get(start as usize * size..(start + count) as usize * size).unwrap_or_default()
        };
        if to <= from.start {
            copy_bytes(part(from.start), part(to));
        } else {
            part(from.start).iter().zip(part(to)).rev().for_each(|(from, to)| to.set(from.get()));
        }
    }
    Ok(call.this)
}

pub fn fill(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let array = Typed::list(vm, call.this)?;
    let numeric = vm.to_element(array.object.element_kind(), call.argument(0))?;
    let range = relative_range(vm, call, 1, array.length)?;
    let range = range.start..range.end.min(Typed::list(vm, call.this)?.length);
    if !range.is_empty() {
        array.object.set_typed_element(vm, range.start as u32, numeric);
        let size = array.object.element_kind().element_size() as usize;
        let bytes =
            &array.object.typed_bytes()[range.start as usize * size..range.end as usize * size];
        let doublings = std::iter::successors(Some(size), |filled| Some(2 * filled));
        for filled in doublings.take_while(|&filled| filled < bytes.len()) {
            copy_bytes(&bytes[..filled], &bytes[filled..]);
        }
    }
    Ok(call.this)
}

pub fn filter(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (visitor, kept) = (Visitor::new::<Typed>(vm, call)?, vm.root(Vec::new()));
    visitor.each(vm, |vm, _, value, keeps| {
        if keeps.is_truthy() {
            kept.push(value);
        }
        vm.check_list_length(kept.len())
    })?;
    let result = species_with_length(vm, visitor.list.object, kept.len() as u64)?;
    (0..).zip(kept.iter()).try_for_each(|(index, value)| result.set(vm, index, value))?;
    Ok(result.object.into())
}

pub fn iterate(vm: &mut Vm, call: Call, kind: IterationKind) -> JsResult<Value> {
    let array = Typed::list(vm, call.this)?;
    Ok(vm.new_array_iterator(array.object, kind).into())
}

pub fn map(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let visitor = Visitor::new::<Typed>(vm, call)?;
    let result = species_with_length(vm, visitor.list.object, visitor.list.length)?;
    visitor.each(vm, |vm, index, _, mapped| result.set(vm, index, mapped))?;
    Ok(result.object.into())
}

pub fn set(vm: &mut Vm, call: Call) -> JsResult<Value> {
    this_array(vm, call)?;
    let offset = vm.to_integer(call.argument(1))?;
    if offset < 0.0 {
        return Err(vm.range_error("The offset is negative"));
    }
    let (target, typed) =
        (Typed::list(vm, call.this)?, of_class(call.argument(0), Class::TypedArray));
    let source = match typed {
        Some(_) => Typed::list(vm, call.argument(0))?,
        None => ArrayLike::list(vm, call.argument(0))?,
    };
    if offset + source.length as f64 > target.length as f64 {
        return Err(vm.range_error("The source does not fit at that offset"));
    }
    match typed {
        Some(source) => {
            let may_overlap = source.viewed_buffer().0 == target.object.viewed_buffer().0;
            let source = if may_overlap { duplicate(vm, source)?.object } else { source };
            copy_typed(vm, source, target.object, offset as u64)?;
        }
        None => copy_all(vm, source, target, offset as u64)?,
    }
    Ok(Value::UNDEFINED)
}

pub fn slice(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let array = Typed::list(vm, call.this)?;
    let range = relative_range(vm, call, 0, array.length)?;
    let result = species_with_length(vm, array.object, range.end - range.start)?;
    if range.is_empty() {
        return Ok(result.object.into());
    }
    let (range, kind) = (
        range.start..range.end.min(Typed::list(vm, call.this)?.length),
        array.object.element_kind(),
    );
    if result.object.element_kind() == kind {
        let [start, end] =
            [range.start, range.end].map(|index| index as usize * kind.element_size() as usize);
        copy_bytes(
            array.object.typed_bytes().get(start..end).unwrap_or_default(),
            result.object.typed_bytes(),
        );
        result.object.viewed_buffer().0.note_copied_bytes(vm, array.object.viewed_buffer().0);
    } else {
        for (from, to) in range.zip(0..) {
            let numeric = array.get(vm, from)?;
            result.set(vm, to, numeric)?;
        }
    }
    Ok(result.object.into())
}

pub fn subarray(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let array = this_array(vm, call)?;
    let range = relative_range(vm, call, 0, array.length().into())?;
    let (buffer, offset) = array.viewed_buffer();
    let offset = u64::from(offset) + range.start * u64::from(array.element_kind().element_size());
    let arguments = [buffer.into(), index_value(offset), index_value(range.end - range.start)];
    let tracks_length = array.tracks_length() && call.argument(1).is_undefined();
    let species = species(vm, array)?;
    let result = construct(vm, species, &arguments[..if tracks_length { 2 } else { 3 }])?;
    Typed::list(vm, result.into())?;
    check_same_content(vm, array, result).map(|()| result.into())
}

pub fn sort(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (comparator, array) = (sort::comparator(vm, call)?, Typed::list(vm, call.this)?);
    sort_in_place(vm, array, comparator)
}

pub fn to_sorted(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (comparator, array) = (sort::comparator(vm, call)?, Typed::list(vm, call.this)?);
    let copy = duplicate(vm, array.object)?;
    sort_in_place(vm, copy, comparator)
}

fn sort_in_place(vm: &mut Vm, array: List, comparator: Option<Value>) -> JsResult<Value> {
    vm.check_list_length(array.length as usize)?;
    let mut items: Vec<Value> =
        (0..).map_while(|index| array.object.typed_element(vm, index)).collect();
    if comparator.is_some() {
        let unsorted = vm.root(items);
        items = sort::sorted(vm, &unsorted, comparator)?;
    } else {
        items.sort_unstable_by(numeric_order);
    }
    (0..).zip(items).for_each(|(index, item)| _ = array.object.set_typed_element(vm, index, item));
    Ok(array.object.into())
}

/// The one NaN that values hold is positive, so it comes last.
fn numeric_order(left: &Value, right: &Value) -> Ordering {
    match left.as_number().zip(right.as_number()) {
        Some((left, right)) => left.total_cmp(&right),
        None => {
            left.as_bigint().zip(right.as_bigint()).map_or(Ordering::Equal, |(a, b)| a.compare(b))
        }
    }
}

pub fn to_reversed(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let array = Typed::list(vm, call.this)?;
    let this = duplicate(vm, array.object)?.object.into();
    mutate::reverse::<Typed>(vm, Call(&Inputs { this, ..*call }))
}

pub fn with(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let array = Typed::list(vm, call.this)?;
    let (kind, index) = (array.object.element_kind(), vm.to_integer(call.argument(0))?);
    let index = if index < 0.0 { index + array.length as f64 } else { index };
    let numeric = vm.to_element(kind, call.argument(1))?;
    if !(0.0..array.object.length().into()).contains(&index) {
        return Err(vm.range_error("Invalid index"));
    }
    let copy = of_kind(vm, kind, array.length)?;
    for at in 0..array.length {
        let value = if at == index as u64 { numeric } else { array.get(vm, at)? };
        copy.set(vm, at, value)?;
    }
    Ok(copy.object.into())
}

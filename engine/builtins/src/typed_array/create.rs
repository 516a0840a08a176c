//! The ways to make a typed array.

use birdstrike_base::layout::{Class, ElementKind};
use birdstrike_runtime::{Call, Intrinsic, JsResult, Object, Value, Vm};

use super::class_of;
use crate::array::mapper;
use crate::list::{ArrayLike, List, Receiver, Typed, for_each_iterated};
use crate::operations::{
    construct, index_value, optional, require_constructor, require_new, species_constructor,
    to_index,
};

pub fn constructor(vm: &mut Vm, call: Call, kind: ElementKind) -> JsResult<Value> {
    let (new_target, default) = (require_new(vm, call)?, class_of(kind).intrinsics().1);
    let Some(source) = call.argument(0).as_object() else {
        let length = to_index(vm, call.argument(0))?;
        let prototype = vm.prototype_from_constructor(new_target, default)?;
        return Ok(allocate(vm, kind, prototype, length)?.object.into());
    };
    let prototype = vm.prototype_from_constructor(new_target, default)?;
    let source = match source.class() {
        Class::ArrayBuffer => return view(vm, call, kind, prototype, source),
        Class::TypedArray => Typed::list(vm, source.into())?,
        _ => source_list(vm, source.into())?,
    };
    let array = allocate(vm, kind, prototype, source.length)?;
    copy_all(vm, source, array, 0)?;
    Ok(array.object.into())
}

/// The standard's InitializeTypedArrayFromArrayBuffer.
fn view(
    vm: &mut Vm,
    call: Call,
    kind: ElementKind,
    prototype: Object,
    buffer: Object,
) -> JsResult<Value> {
    let size = u64::from(kind.element_size());
    let offset = to_index(vm, call.argument(1))?;
    if !offset.is_multiple_of(size) {
        return Err(vm.range_error("The offset is not a multiple of the element size"));
    }
    let length = optional(call, 2).map(|length| to_index(vm, length)).transpose()?;
    let room = u64::from(buffer.buffer_bytes().1).checked_sub(offset);
    let length = room.and_then(|room| match length {
        Some(length) => (length * size <= room).then_some(length),
        None => room.is_multiple_of(size).then_some(room / size),
    });
    let length = length.ok_or_else(|| vm.range_error("The typed array does not fit its buffer"))?;
    Ok(vm.new_typed_array(kind, prototype, buffer, offset as u32, length as u32).into())
}

fn allocate(vm: &mut Vm, kind: ElementKind, prototype: Object, length: u64) -> JsResult<List> {
    let buffer_prototype = vm.intrinsic(Intrinsic::ArrayBufferPrototype);
    let buffer = vm.new_array_buffer(length * u64::from(kind.element_size()), buffer_prototype)?;
    Ok(List { object: vm.new_typed_array(kind, prototype, buffer, 0, length as u32), length })
}

/// What an iterable yields, or else the value as an array-like object.
fn source_list(vm: &mut Vm, source: Value) -> JsResult<List> {
    let Some(iterable) = vm.try_iterable_as_array_like(source)? else {
        return ArrayLike::list(vm, source);
    };
    let items = vm.new_array(&[]);
    let length = for_each_iterated(vm, iterable.into(), |vm, _, item| {
        items.push(vm, item);
        Ok(())
    })?;
    Ok(List { object: items, length })
}

/// Sets the elements of `target`, from `start` on, to all those of `source`.
pub fn copy_all(vm: &mut Vm, source: List, target: List, start: u64) -> JsResult<()> {
    for index in 0..source.length {
        let value = source.get(vm, index)?;
        target.set(vm, start + index, value)?;
    }
    Ok(())
}

/// The standard's TypedArrayCreateSameType, filled with the original's elements.
pub fn duplicate(vm: &mut Vm, original: List) -> JsResult<List> {
    let kind = original.object.element_kind();
    let prototype = vm.intrinsic(class_of(kind).intrinsics().1);
    let copy = allocate(vm, kind, prototype, original.length)?;
    copy_all(vm, original, copy, 0)?;
    Ok(copy)
}

/// The constructor that the standard's TypedArraySpeciesCreate calls.
pub fn species(vm: &mut Vm, original: Object) -> JsResult<Object> {
    let default = class_of(original.element_kind()).intrinsics().0;
    Ok(species_constructor(vm, original)?.unwrap_or_else(|| vm.intrinsic(default)))
}

/// The standard's TypedArrayCreateFromCtor, with a length.
pub fn with_length(vm: &mut Vm, constructor: Object, length: u64) -> JsResult<List> {
    let array = construct(vm, constructor, &[index_value(length)])?;
    let array = Typed::list(vm, array.into())?;
    if array.length < length {
        return Err(vm.type_error("The constructor gave a typed array that is too short"));
    }
    Ok(array)
}

pub fn from(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (constructor, map) = (require_constructor(vm, call.this)?, mapper(vm, call)?);
    let source = source_list(vm, call.argument(0))?;
    let array = with_length(vm, constructor, source.length)?;
    for index in 0..source.length {
        let value = source.get(vm, index)?;
        let value = map(vm, index, value)?;
        array.set(vm, index, value)?;
    }
    Ok(array.object.into())
}

pub fn of(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let constructor = require_constructor(vm, call.this)?;
    let array = with_length(vm, constructor, call.arguments.len() as u64)?;
    (0..).zip(call.arguments).try_for_each(|(index, &item)| array.set(vm, index, item))?;
    Ok(array.object.into())
}

//! The ways to make a typed array.

use birdstrike_base::layout::{Class, ElementKind};
use birdstrike_runtime::{Call, Intrinsic, JsResult, Object, Value, Vm};

use super::class_of;
use crate::array::mapper;
use crate::array_buffer::{attached_length, copy_bytes};
use crate::list::{ArrayLike, List, Receiver, Typed};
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
    if source.object.class() == Class::TypedArray {
        copy_typed(vm, source.object, array.object, 0)?;
    } else {
        copy_all(vm, source, array, 0)?;
    }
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
    let room = attached_length(vm, buffer)?.checked_sub(offset);
    let length = room.and_then(|room| match length {
        Some(length) => (length * size <= room).then_some(Some(length as u32)),
        None if buffer.max_byte_length().is_some() => Some(None),
        None => room.is_multiple_of(size).then_some(Some((room / size) as u32)),
    });
    let length = length.ok_or_else(|| vm.range_error("The typed array does not fit its buffer"))?;
    Ok(vm.new_typed_array(kind, prototype, buffer, offset as u32, length).into())
}

fn allocate(vm: &mut Vm, kind: ElementKind, prototype: Object, length: u64) -> JsResult<List> {
    let buffer_prototype = vm.intrinsic(Intrinsic::ArrayBufferPrototype);
    let buffer =
        vm.new_array_buffer(length * u64::from(kind.element_size()), None, buffer_prototype)?;
    Ok(List::new(vm.new_typed_array(kind, prototype, buffer, 0, Some(length as u32)), length))
}

/// A typed array of zeros with the standard prototype.
pub fn of_kind(vm: &mut Vm, kind: ElementKind, length: u64) -> JsResult<List> {
    let prototype = vm.intrinsic(class_of(kind).intrinsics().1);
    allocate(vm, kind, prototype, length)
}

/// What an iterable yields, or else the value as an array-like object.
fn source_list(vm: &mut Vm, source: Value) -> JsResult<List> {
    let items = if vm.as_plainly_iterable(source).is_some() {
        vm.iterable_to_list(source)?
    } else if let Some(method) = vm.get_method(source, vm.symbols.iterator)? {
        vm.get_iterator_from_method(source, method)?.to_list(vm)?
    } else {
        return ArrayLike::list(vm, source);
    };
    Ok(List::new(vm.new_array(&items.as_slice()), items.len() as u64))
}

/// Sets the elements of `target`, from `start` on, to all those of `source`.
pub fn copy_all(vm: &mut Vm, source: List, target: List, start: u64) -> JsResult<()> {
    for index in 0..source.length {
        let value = source.get(vm, index)?;
        target.set(vm, start + index, value)?;
    }
    Ok(())
}

/// Throws unless both typed arrays hold numbers, or both hold BigInts.
pub fn check_same_content(vm: &mut Vm, first: Object, second: Object) -> JsResult<()> {
    if first.element_kind().is_bigint() != second.element_kind().is_bigint() {
        return Err(vm.type_error("Cannot mix typed arrays of BigInts and of numbers"));
    }
    Ok(())
}

/// Copies all of a typed array into one that has the room from `start` on, and another buffer.
pub fn copy_typed(vm: &mut Vm, source: Object, target: Object, start: u64) -> JsResult<()> {
    check_same_content(vm, source, target)?;
    let kind = target.element_kind();
    if source.element_kind() != kind {
        let list = |array: Object| List::new(array, array.length().into());
        return copy_all(vm, list(source), list(target), start);
    }
    copy_bytes(
        source.typed_bytes(),
        &target.typed_bytes()[start as usize * kind.element_size() as usize..],
    );
    target.viewed_buffer().0.note_copied_bytes(vm, source.viewed_buffer().0);
    Ok(())
}

/// The standard's TypedArrayCreateSameType, filled with the original's elements.
pub fn duplicate(vm: &mut Vm, original: Object) -> JsResult<List> {
    let copy = of_kind(vm, original.element_kind(), original.length().into())?;
    copy_typed(vm, original, copy.object, 0).map(|()| copy)
}

/// The constructor that the standard's TypedArraySpeciesCreate calls.
pub fn species(vm: &mut Vm, original: Object) -> JsResult<Object> {
    let default = class_of(original.element_kind()).intrinsics().0;
    Ok(species_constructor(vm, original)?.unwrap_or_else(|| vm.intrinsic(default)))
}

/// The standard's TypedArraySpeciesCreate, with a length.
pub fn species_with_length(vm: &mut Vm, original: Object, length: u64) -> JsResult<List> {
    let species = species(vm, original)?;
    let array = with_length(vm, species, length)?;
    check_same_content(vm, original, array.object).map(|()| array)
}

/// The standard's TypedArrayCreateFromCtor, with a length.
fn with_length(vm: &mut Vm, constructor: Object, length: u64) -> JsResult<List> {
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

//! `DataView`.

use std::ops::Range;

use birdstrike_base::layout::{Class, ElementKind};
use birdstrike_runtime::{Call, Intrinsic, JsResult, NativeSpec, Object, Value, ViewBounds, Vm};

use crate::array_buffer::attached_length;
use crate::declare::{ClassSpec, Member, getter, method};
use crate::operations::{optional, require_class, require_new, to_index};

macro_rules! members {
    ($($kind:ident)*) => {
        &[
            getter("get buffer", |vm, call| Ok(this_view(vm, call)?.viewed_buffer().0.into())),
            getter("get byteLength", |vm, call| Ok(this_bounds(vm, call)?.byte_length.into())),
            getter("get byteOffset", |vm, call| Ok(this_bounds(vm, call)?.byte_offset.into())),
            $(method(concat!("get", stringify!($kind)), 1, |vm, call| {
                get(vm, call, ElementKind::$kind)
            }),)*
            $(method(concat!("set", stringify!($kind)), 2, |vm, call| {
                set(vm, call, ElementKind::$kind)
            }),)*
            Member::Tag("DataView"),
        ]
    };
}

pub static CLASS: ClassSpec = ClassSpec::new(
    NativeSpec::new("DataView", 1, constructor),
    (Intrinsic::DataView, Intrinsic::DataViewPrototype),
)
.members(members!(BigInt64 BigUint64 Float16 Float32 Float64 Int8 Int16 Int32 Uint8 Uint16 Uint32));

fn constructor(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let new_target = require_new(vm, call)?;
    let buffer = require_class(vm, call.argument(0), Class::ArrayBuffer)?;
    let (offset, limit) = (to_index(vm, call.argument(1))?, attached_length(vm, buffer)?);
    check_fits(vm, offset, limit)?;
    let length = optional(call, 2).map(|length| to_index(vm, length)).transpose()?;
    let length = length.or(buffer.max_byte_length().is_none().then_some(limit - offset));
    let end = offset + length.unwrap_or(0);
    check_fits(vm, end, limit)?;
    let prototype = vm.prototype_from_constructor(new_target, Intrinsic::DataViewPrototype)?;
    let limit = attached_length(vm, buffer)?;
    check_fits(vm, end, limit)?;
    Ok(vm
        .new_data_view(prototype, buffer, offset as u32, length.map(|length| length as u32))
        .into())
}

#[inline]
fn check_fits(vm: &mut Vm, end: u64, limit: u64) -> JsResult<()> {
    if end > limit {
        Err(vm.range_error("The offset or the length is out of bounds"))
    } else {
        Ok(())
    }
}

#[inline]
fn this_view(vm: &mut Vm, call: Call) -> JsResult<Object> {
    require_class(vm, call.this, Class::DataView)
}

fn this_bounds(vm: &mut Vm, call: Call) -> JsResult<ViewBounds> {
    let view = this_view(vm, call)?;
    vm.require_in_bounds(view)
}

/// The bytes of the buffer that hold a value.
#[inline(always)]
fn locate(vm: &mut Vm, view: Object, index: u64, kind: ElementKind) -> JsResult<Range<usize>> {
    let (bounds, size) = (vm.require_in_bounds(view)?, kind.element_size());
    check_fits(vm, index + u64::from(size), bounds.byte_length.into())?;
    let start = bounds.byte_offset as usize + index as usize;
    Ok(start..start + size as usize)
}

/// Turns the low bytes that the kind has around, unless the argument asks for little-endian order.
#[inline(always)]
fn in_order(bits: u64, kind: ElementKind, little_endian: Value) -> u64 {
    if little_endian.is_truthy() {
        bits
    } else {
        bits.swap_bytes() >> (64 - 8 * kind.element_size())
    }
}

/// The standard's GetViewValue. Each kind gets a copy, with no loop and no choice left in it.
#[inline(always)]
fn get(vm: &mut Vm, call: Call, kind: ElementKind) -> JsResult<Value> {
    let (view, index) = (this_view(vm, call)?, to_index(vm, call.argument(0))?);
    let (places, storage) =
        (locate(vm, view, index, kind)?, view.viewed_buffer().0.buffer_storage());
    let bits =
        storage.bytes()[places].iter().rfold(0, |bits, byte| bits << 8 | u64::from(byte.get()));
    Ok(vm.decode_element(kind, in_order(bits, kind, call.argument(1))))
}

/// The standard's SetViewValue.
#[inline(always)]
fn set(vm: &mut Vm, call: Call, kind: ElementKind) -> JsResult<Value> {
    let (view, index) = (this_view(vm, call)?, to_index(vm, call.argument(0))?);
    let numeric = vm.to_element(kind, call.argument(1))?;
    let (places, buffer) = (locate(vm, view, index, kind)?, view.viewed_buffer().0);
    let bytes = in_order(numeric.element_bits(kind), kind, call.argument(2)).to_le_bytes();
    buffer.buffer_storage().bytes()[places]
        .iter()
        .zip(bytes)
        .for_each(|(place, byte)| place.set(byte));
    if kind.is_float() && numeric.is_nan() {
        buffer.note_stored_nan(vm);
    }
    Ok(Value::UNDEFINED)
}

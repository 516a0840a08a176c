//! `DataView`.

use birdstrike_base::layout::Class;
use birdstrike_base::number::to_int32;
use birdstrike_runtime::{Call, Intrinsic, JsResult, NativeSpec, Object, Value, Vm};

use crate::declare::{ClassSpec, getter, method, unsupported};
use crate::math::f16_round;
use crate::operations::{index_value, optional, require_class, require_new, to_index};

/// The internal fields.
const BYTE_LENGTH: u32 = 0;
const BUFFER: u32 = 1;
const BYTE_OFFSET: u32 = 2;

pub static CLASS: ClassSpec = ClassSpec::new(
    NativeSpec::new("DataView", 1, constructor),
    (Intrinsic::DataView, Intrinsic::DataViewPrototype),
)
.members(&[
    getter("get buffer", |vm, call| Ok(this_view(vm, call)?.internal(BUFFER))),
    getter("get byteLength", |vm, call| Ok(this_view(vm, call)?.internal(BYTE_LENGTH))),
    getter("get byteOffset", |vm, call| Ok(this_view(vm, call)?.internal(BYTE_OFFSET))),
    unsupported!("DataView.prototype", "getBigInt64", 1),
    unsupported!("DataView.prototype", "getBigUint64", 1),
    method("getFloat16", 1, |vm, call| get(vm, call, 2, f16_from_bits)),
    method("getFloat32", 1, |vm, call| get(vm, call, 4, |bits| f32::from_bits(bits as u32).into())),
    method("getFloat64", 1, |vm, call| get(vm, call, 8, f64::from_bits)),
    method("getInt8", 1, |vm, call| get(vm, call, 1, |bits| (bits as i8).into())),
    method("getInt16", 1, |vm, call| get(vm, call, 2, |bits| (bits as i16).into())),
    method("getInt32", 1, |vm, call| get(vm, call, 4, |bits| (bits as i32).into())),
    method("getUint8", 1, |vm, call| get(vm, call, 1, |bits| bits as f64)),
    method("getUint16", 1, |vm, call| get(vm, call, 2, |bits| bits as f64)),
    method("getUint32", 1, |vm, call| get(vm, call, 4, |bits| bits as f64)),
    unsupported!("DataView.prototype", "setBigInt64", 2),
    unsupported!("DataView.prototype", "setBigUint64", 2),
    method("setFloat16", 2, |vm, call| set_float(vm, call, 2, f16_to_bits)),
    method("setFloat32", 2, |vm, call| set_float(vm, call, 4, |x| (x as f32).to_bits().into())),
    method("setFloat64", 2, |vm, call| set_float(vm, call, 8, f64::to_bits)),
    method("setInt8", 2, set_integer::<1>),
    method("setInt16", 2, set_integer::<2>),
    method("setInt32", 2, set_integer::<4>),
    method("setUint8", 2, set_integer::<1>),
    method("setUint16", 2, set_integer::<2>),
    method("setUint32", 2, set_integer::<4>),
]);

fn constructor(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let new_target = require_new(vm, call)?;
    let buffer = require_class(vm, call.argument(0), Class::ArrayBuffer)?;
    let offset = to_index(vm, call.argument(1))?;
    let room = u64::from(buffer.buffer_bytes().1).checked_sub(offset);
    let room = room.ok_or_else(|| vm.range_error("The offset lies outside the buffer"))?;
    let length = optional(call, 2).map_or(Ok(room), |length| to_index(vm, length))?;
    if length > room {
        return Err(vm.range_error("The view does not fit its buffer"));
    }
    let prototype = vm.prototype_from_constructor(new_target, Intrinsic::DataViewPrototype)?;
    let view = vm.new_object_of(Class::DataView, Some(prototype));
    view.set_internal(BYTE_LENGTH, index_value(length));
    view.set_internal(BUFFER, buffer.into());
    view.set_internal(BYTE_OFFSET, index_value(offset));
    buffer.note_aliased_buffer(vm);
    Ok(view.into())
}

fn this_view(vm: &mut Vm, call: Call) -> JsResult<Object> {
    require_class(vm, call.this, Class::DataView)
}

/// The buffer, and the place there of each byte of a value, from the least significant one up.
fn locate(
    vm: &mut Vm,
    view: Object,
    index: u64,
    size: u64,
    little_endian: Value,
) -> JsResult<(Object, impl Iterator<Item = usize> + use<>)> {
    let (length, offset) =
        (vm.to_length(view.internal(BYTE_LENGTH))?, vm.to_length(view.internal(BYTE_OFFSET))?);
    if index + size > length {
        return Err(vm.range_error("The offset lies outside the view"));
    }
    let buffer = view.internal(BUFFER).as_object().expect("views are made whole");
    let order = move |byte| if little_endian.is_truthy() { byte } else { size - 1 - byte };
    Ok((buffer, (0..size).map(move |byte| (offset + index + order(byte)) as usize)))
}

/// The standard's GetViewValue.
fn get(vm: &mut Vm, call: Call, size: u64, decode: fn(u64) -> f64) -> JsResult<Value> {
    let (view, index) = (this_view(vm, call)?, to_index(vm, call.argument(0))?);
    let (buffer, places) = locate(vm, view, index, size, call.argument(1))?;
    let storage = buffer.buffer_bytes().0;
    let mut bytes = [0; 8];
    bytes.iter_mut().zip(places).for_each(|(byte, place)| *byte = storage.bytes()[place].get());
    Ok(decode(u64::from_le_bytes(bytes)).into())
}

/// The standard's SetViewValue. Returns the buffer and the number.
fn set(vm: &mut Vm, call: Call, size: u64, encode: fn(f64) -> u64) -> JsResult<(Object, f64)> {
    let (view, index) = (this_view(vm, call)?, to_index(vm, call.argument(0))?);
    let number = vm.to_number(call.argument(1))?;
    let (buffer, places) = locate(vm, view, index, size, call.argument(2))?;
    let storage = buffer.buffer_bytes().0;
    places
        .zip(encode(number).to_le_bytes())
        .for_each(|(place, byte)| storage.bytes()[place].set(byte));
    Ok((buffer, number))
}

fn set_integer<const SIZE: u64>(vm: &mut Vm, call: Call) -> JsResult<Value> {
    set(vm, call, SIZE, |x| to_int32(x) as u64).map(|_| Value::UNDEFINED)
}

fn set_float(vm: &mut Vm, call: Call, size: u64, encode: fn(f64) -> u64) -> JsResult<Value> {
    let (buffer, number) = set(vm, call, size, encode)?;
    if number.is_nan() {
        buffer.note_stored_nan(vm);
    }
    Ok(Value::UNDEFINED)
}

const F16_SIGN: u64 = 0x8000;
const F16_INFINITY: u64 = 0x7C00;
const F16_NAN: u64 = 0x7E00;
/// Scaled by two to this power, a finite half has the same exponent and fraction bits as a double.
const F16_SCALE: i32 = 15 - 1023;
const F16_SHIFT: u32 = 52 - 10;

fn f16_from_bits(bits: u64) -> f64 {
    let magnitude = match bits & !F16_SIGN {
        finite @ ..F16_INFINITY => libm::scalbn(f64::from_bits(finite << F16_SHIFT), -F16_SCALE),
        F16_INFINITY => f64::INFINITY,
        _ => f64::NAN,
    };
    if bits & F16_SIGN == 0 { magnitude } else { -magnitude }
}

fn f16_to_bits(x: f64) -> u64 {
    if x.is_nan() {
        return F16_NAN;
    }
    let magnitude = libm::scalbn(f16_round(x.abs()), F16_SCALE).to_bits() >> F16_SHIFT;
    magnitude.min(F16_INFINITY) | if x.is_sign_negative() { F16_SIGN } else { 0 }
}

//! `ArrayBuffer` and `SharedArrayBuffer`.

use std::cell::Cell;

use birdstrike_base::layout::Class;
use birdstrike_runtime::{Call, Intrinsic, JsResult, NativeSpec, Object, Value, Vm};

use crate::declare::{ClassSpec, Intrinsics, Member, getter, method, species};
use crate::operations::{
    construct, get_named, index_value, of_class, optional, relative_range, require_new,
    species_constructor, to_index,
};

const PLAIN: bool = false;
const SHARED: bool = true;

pub static CLASS: ClassSpec =
    ClassSpec::new(NativeSpec::new("ArrayBuffer", 1, constructor::<PLAIN>), intrinsics(PLAIN))
        .statics(&[method("isView", 1, is_view), species()])
        .members(&[
            getter("get byteLength", byte_length::<PLAIN>),
            getter("get detached", |vm, call| {
                Ok(require_buffer::<PLAIN>(vm, call.this)?.is_detached().into())
            }),
            getter("get maxByteLength", max_byte_length::<PLAIN>),
            getter("get resizable", is_resizable::<PLAIN>),
            method("resize", 1, resize::<PLAIN>),
            method("slice", 2, slice::<PLAIN>),
            method("transfer", 0, |vm, call| transfer(vm, call, true)),
            method("transferToFixedLength", 0, |vm, call| transfer(vm, call, false)),
            Member::Tag("ArrayBuffer"),
        ]);

pub static SHARED_CLASS: ClassSpec = ClassSpec::new(
    NativeSpec::new("SharedArrayBuffer", 1, constructor::<SHARED>),
    intrinsics(SHARED),
)
.statics(&[species()])
.members(&[
    getter("get byteLength", byte_length::<SHARED>),
    method("grow", 1, resize::<SHARED>),
    getter("get growable", is_resizable::<SHARED>),
    getter("get maxByteLength", max_byte_length::<SHARED>),
    method("slice", 2, slice::<SHARED>),
    Member::Tag("SharedArrayBuffer"),
]);

const fn intrinsics(is_shared: bool) -> Intrinsics {
    match is_shared {
        PLAIN => (Intrinsic::ArrayBuffer, Intrinsic::ArrayBufferPrototype),
        SHARED => (Intrinsic::SharedArrayBuffer, Intrinsic::SharedArrayBufferPrototype),
    }
}

fn constructor<const IS_SHARED: bool>(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (new_target, length) = (require_new(vm, call)?, to_index(vm, call.argument(0))?);
    let max = match call.argument(1).as_object() {
        Some(options) => get_named(vm, options.into(), "maxByteLength")?,
        None => Value::UNDEFINED,
    };
    let max = (!max.is_undefined()).then(|| to_index(vm, max)).transpose()?;
    check_within(vm, length, max)?;
    let prototype = vm.prototype_from_constructor(new_target, intrinsics(IS_SHARED).1)?;
    let buffer = vm.new_array_buffer(length, max, prototype)?;
    if IS_SHARED {
        buffer.mark_shared_buffer();
    }
    Ok(buffer.into())
}

fn check_within(vm: &mut Vm, length: u64, max: Option<u64>) -> JsResult<()> {
    if max.is_some_and(|max| length > max) {
        return Err(vm.range_error("The length exceeds the buffer's maxByteLength"));
    }
    Ok(())
}

fn is_view(_: &mut Vm, call: Call) -> JsResult<Value> {
    let class = call.argument(0).as_object().map(Object::class);
    Ok(matches!(class, Some(Class::TypedArray | Class::DataView)).into())
}

fn require_buffer<const IS_SHARED: bool>(vm: &mut Vm, value: Value) -> JsResult<Object> {
    let buffer =
        of_class(value, Class::ArrayBuffer).filter(|buffer| buffer.is_shared_buffer() == IS_SHARED);
    buffer.ok_or_else(|| {
        vm.not_a(value, if IS_SHARED { "a SharedArrayBuffer" } else { "an ArrayBuffer" })
    })
}

/// The length of a buffer that must not be detached.
pub fn attached_length(vm: &mut Vm, buffer: Object) -> JsResult<u64> {
    if buffer.is_detached() {
        return Err(vm.type_error("The buffer is detached"));
    }
    Ok(buffer.byte_length().into())
}

fn byte_length<const IS_SHARED: bool>(vm: &mut Vm, call: Call) -> JsResult<Value> {
    Ok(require_buffer::<IS_SHARED>(vm, call.this)?.byte_length().into())
}

fn max_byte_length<const IS_SHARED: bool>(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let buffer = require_buffer::<IS_SHARED>(vm, call.this)?;
    Ok(buffer
        .max_byte_length()
        .filter(|_| !buffer.is_detached())
        .unwrap_or(buffer.byte_length())
        .into())
}

fn is_resizable<const IS_SHARED: bool>(vm: &mut Vm, call: Call) -> JsResult<Value> {
    Ok(require_buffer::<IS_SHARED>(vm, call.this)?.max_byte_length().is_some().into())
}

fn resize<const IS_SHARED: bool>(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let buffer = require_buffer::<IS_SHARED>(vm, call.this)?;
    let max = buffer.max_byte_length().ok_or_else(|| vm.not_a(call.this, "a resizable buffer"))?;
    let (length, old_length) = (to_index(vm, call.argument(0))?, attached_length(vm, buffer)?);
    check_within(vm, length, Some(max.into()))?;
    if IS_SHARED && length < old_length {
        return Err(vm.range_error("A shared buffer cannot shrink"));
    }
    buffer.resize_buffer(vm, length as u32).map(|()| Value::UNDEFINED)
}

fn slice<const IS_SHARED: bool>(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let buffer = require_buffer::<IS_SHARED>(vm, call.this)?;
    let old_length = attached_length(vm, buffer)?;
    let range = relative_range(vm, call, 0, old_length)?;
    let length = range.end - range.start;
    let species =
        species_constructor(vm, buffer)?.unwrap_or_else(|| vm.intrinsic(intrinsics(IS_SHARED).0));
    let result = construct(vm, species, &[index_value(length)])?;
    require_buffer::<IS_SHARED>(vm, result.into())?;
    if attached_length(vm, result)? < length || result == buffer {
        return Err(vm.type_error("The constructor gave no new buffer of that length"));
    }
    let end = range.end.min(attached_length(vm, buffer)?);
    let (source, target) = (buffer.buffer_storage(), result.buffer_storage());
    copy_bytes(
        source.bytes().get(range.start as usize..end as usize).unwrap_or_default(),
        target.bytes(),
    );
    result.note_copied_bytes(vm, buffer);
    Ok(result.into())
}

/// The standard's ArrayBufferCopyAndDetach.
fn transfer(vm: &mut Vm, call: Call, stays_resizable: bool) -> JsResult<Value> {
    let buffer = require_buffer::<PLAIN>(vm, call.this)?;
    let length = optional(call, 0).map(|length| to_index(vm, length)).transpose()?;
    let length = length.unwrap_or(attached_length(vm, buffer)?);
    let max = buffer.max_byte_length().filter(|_| stays_resizable).map(u64::from);
    check_within(vm, length, max)?;
    let prototype = vm.intrinsic(Intrinsic::ArrayBufferPrototype);
    let result = vm.new_array_buffer(length, max, prototype)?;
    copy_bytes(
        &buffer.buffer_storage().bytes()[..length.min(buffer.byte_length().into()) as usize],
        result.buffer_storage().bytes(),
    );
    result.note_copied_bytes(vm, buffer);
    buffer.detach_buffer(vm);
    Ok(result.into())
}

/// `$262.detachArrayBuffer`.
pub fn detach(vm: &mut Vm, call: Call) -> JsResult<Value> {
    require_buffer::<PLAIN>(vm, call.argument(0))?.detach_buffer(vm);
    Ok(Value::NULL)
}

/// Copies from the first byte to the last, as many as both sides have.
pub fn copy_bytes(source: &[Cell<u8>], target: &[Cell<u8>]) {
    source.iter().zip(target).for_each(|(from, to)| to.set(from.get()));
}

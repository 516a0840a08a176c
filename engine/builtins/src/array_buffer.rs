//! `ArrayBuffer`. No buffer can be resized or detached.

use std::cell::Cell;

use birdstrike_base::layout::Class;
use birdstrike_runtime::{Call, Intrinsic, JsResult, NativeSpec, Object, Value, Vm};

use crate::declare::{ClassSpec, getter, method, unsupported};
use crate::operations::{
    construct, get_named, index_value, relative_range, require_class, require_new,
    species_constructor, to_index,
};

pub static CLASS: ClassSpec = ClassSpec::new(
    NativeSpec::new("ArrayBuffer", 1, constructor),
    (Intrinsic::ArrayBuffer, Intrinsic::ArrayBufferPrototype),
)
.statics(&[method("isView", 1, is_view)])
.members(&[
    getter("get byteLength", byte_length),
    getter("get detached", |vm, call| this_buffer(vm, call).map(|_| Value::FALSE)),
    getter("get maxByteLength", byte_length),
    getter("get resizable", |vm, call| this_buffer(vm, call).map(|_| Value::FALSE)),
    method("resize", 1, |vm, call| Err(vm.not_a(call.this, "a resizable buffer"))),
    method("slice", 2, slice),
    unsupported!("ArrayBuffer.prototype", "transfer", 0),
    unsupported!("ArrayBuffer.prototype", "transferToFixedLength", 0),
]);

fn constructor(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let new_target = require_new(vm, call)?;
    let length = to_index(vm, call.argument(0))?;
    let options = call.argument(1);
    if options.as_object().is_some() && !get_named(vm, options, "maxByteLength")?.is_undefined() {
        return Err(vm.unsupported("a resizable ArrayBuffer"));
    }
    let prototype = vm.prototype_from_constructor(new_target, Intrinsic::ArrayBufferPrototype)?;
    vm.new_array_buffer(length, prototype).map(Value::from)
}

fn is_view(_: &mut Vm, call: Call) -> JsResult<Value> {
    let class = call.argument(0).as_object().map(Object::class);
    Ok(matches!(class, Some(Class::TypedArray | Class::DataView)).into())
}

fn this_buffer(vm: &mut Vm, call: Call) -> JsResult<Object> {
    require_class(vm, call.this, Class::ArrayBuffer)
}

fn byte_length(vm: &mut Vm, call: Call) -> JsResult<Value> {
    Ok(this_buffer(vm, call)?.buffer_bytes().1.into())
}

fn slice(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let buffer = this_buffer(vm, call)?;
    let range = relative_range(vm, call, 0, buffer.buffer_bytes().1.into())?;
    let length = range.end - range.start;
    let species =
        species_constructor(vm, buffer)?.unwrap_or_else(|| vm.intrinsic(Intrinsic::ArrayBuffer));
    let result = construct(vm, species, &[index_value(length)])?;
    let result = require_class(vm, result.into(), Class::ArrayBuffer)?;
    if result == buffer || u64::from(result.buffer_bytes().1) < length {
        return Err(vm.type_error("The constructor gave no new buffer of that length"));
    }
    let (source, target) = (buffer.buffer_bytes().0, result.buffer_bytes().0);
    copy_bytes(&source.bytes()[range.start as usize..range.end as usize], target.bytes());
    result.note_copied_bytes(vm, buffer);
    Ok(result.into())
}

/// Copies from the first byte to the last, as many as both sides have.
pub fn copy_bytes(source: &[Cell<u8>], target: &[Cell<u8>]) {
    source.iter().zip(target).for_each(|(from, to)| to.set(from.get()));
}

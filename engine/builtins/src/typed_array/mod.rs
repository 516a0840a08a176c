//! The typed arrays, and the `%TypedArray%` that they all extend.

mod create;
mod encoding;
mod methods;

use birdstrike_base::builtin::Builtin;
use birdstrike_base::layout::{Class, ElementKind};
use birdstrike_runtime::{Call, Intrinsic, IterationKind, JsResult, NativeSpec, Object, Value, Vm};

use crate::array::{callbacks, join, mutate, search};
use crate::declare::{ClassSpec, Intrinsics, Member, getter, hidden, method, species};
use crate::list::{Typed, TypedWithHoles};
use crate::operations::{of_class, require_class};

const TYPED_ARRAY: Intrinsics = (Intrinsic::TypedArray, Intrinsic::TypedArrayPrototype);

pub static CLASS: ClassSpec = ClassSpec::new(
    NativeSpec::new("TypedArray", 0, |vm, _| Err(vm.type_error("TypedArray is abstract"))),
    TYPED_ARRAY,
)
.statics(&[method("from", 1, create::from), method("of", 0, create::of), species()])
.members(MEMBERS);

static MEMBERS: &[Member] = &[
    getter("get buffer", |vm, call| Ok(this_array(vm, call)?.viewed_buffer().0.into())),
    getter("get byteLength", |vm, call| {
        Ok((this_array(vm, call)?.typed_bytes().len() as u32).into())
    }),
    getter("get byteOffset", |vm, call| {
        Ok(this_array(vm, call)?.view_bounds().unwrap_or_default().byte_offset.into())
    }),
    Member::Accessor(
        NativeSpec::new("get length", 0, |vm, call| Ok(this_array(vm, call)?.length().into()))
            .known_as(Builtin::TypedArrayLength),
        None,
    ),
    method("at", 1, search::at::<Typed>),
    method("copyWithin", 2, methods::copy_within),
    method("entries", 0, |vm, call| methods::iterate(vm, call, IterationKind::Entries)),
    method("every", 1, callbacks::every::<Typed>),
    method("fill", 1, methods::fill),
    method("filter", 1, methods::filter),
    method("find", 1, callbacks::find::<Typed>),
    method("findIndex", 1, callbacks::find_index::<Typed>),
    method("findLast", 1, callbacks::find_last::<Typed>),
    method("findLastIndex", 1, callbacks::find_last_index::<Typed>),
    method("forEach", 1, callbacks::for_each::<Typed>),
    method("includes", 1, search::includes::<Typed>),
    method("indexOf", 1, search::index_of::<TypedWithHoles>),
    method("join", 1, join::join::<Typed>),
    method("keys", 0, |vm, call| methods::iterate(vm, call, IterationKind::Keys)),
    method("lastIndexOf", 1, search::last_index_of::<TypedWithHoles>),
    method("map", 1, methods::map),
    method("reduce", 1, callbacks::reduce::<Typed>),
    method("reduceRight", 1, callbacks::reduce_right::<Typed>),
    method("reverse", 0, mutate::reverse::<Typed>),
    method("set", 1, methods::set),
    method("slice", 2, methods::slice),
    method("some", 1, callbacks::some::<Typed>),
    method("sort", 1, methods::sort),
    method("subarray", 2, methods::subarray),
    method("toLocaleString", 0, join::to_locale_string::<Typed>),
    method("toReversed", 0, methods::to_reversed),
    method("toSorted", 1, methods::to_sorted),
    Member::Custom("toString", |vm| hidden(vm.intrinsic(Intrinsic::ArrayToString))),
    method("values", 0, |vm, call| methods::iterate(vm, call, IterationKind::Values)),
    method("with", 2, methods::with),
    Member::Alias("[Symbol.iterator]", "values"),
    getter("get [Symbol.toStringTag]", tag),
];

/// Takes any statics and members that only this kind has after the names.
macro_rules! kind {
    ($kind:ident, $size:literal, $constructor:ident, $prototype:ident) => {
        kind!($kind, $size, $constructor, $prototype, [], [])
    };
    ($kind:ident, $size:literal, $constructor:ident, $prototype:ident, [$($static:expr),*], [$($member:expr),*]) => {
        ClassSpec::new(
            NativeSpec::new(stringify!($constructor), 3, |vm, call| {
                create::constructor(vm, call, ElementKind::$kind)
            }),
            (Intrinsic::$constructor, Intrinsic::$prototype),
        )
        .extends(TYPED_ARRAY)
        .statics(&[Member::Constant("BYTES_PER_ELEMENT", $size as f64), $($static),*])
        .members(&[Member::Constant("BYTES_PER_ELEMENT", $size as f64), $($member),*])
    };
}

/// In the order of [`ElementKind`].
pub static KINDS: [ClassSpec; 12] = [
    kind!(Int8, 1, Int8Array, Int8ArrayPrototype),
    kind!(
        Uint8,
        1,
        Uint8Array,
        Uint8ArrayPrototype,
        [method("fromBase64", 1, encoding::from_base64), method("fromHex", 1, encoding::from_hex)],
        [
            method("setFromBase64", 1, encoding::set_from_base64),
            method("setFromHex", 1, encoding::set_from_hex),
            method("toBase64", 0, encoding::to_base64),
            method("toHex", 0, encoding::to_hex)
        ]
    ),
    kind!(Uint8Clamped, 1, Uint8ClampedArray, Uint8ClampedArrayPrototype),
    kind!(Int16, 2, Int16Array, Int16ArrayPrototype),
    kind!(Uint16, 2, Uint16Array, Uint16ArrayPrototype),
    kind!(Int32, 4, Int32Array, Int32ArrayPrototype),
    kind!(Uint32, 4, Uint32Array, Uint32ArrayPrototype),
    kind!(Float32, 4, Float32Array, Float32ArrayPrototype),
    kind!(Float64, 8, Float64Array, Float64ArrayPrototype),
    kind!(Float16, 2, Float16Array, Float16ArrayPrototype),
    kind!(BigInt64, 8, BigInt64Array, BigInt64ArrayPrototype),
    kind!(BigUint64, 8, BigUint64Array, BigUint64ArrayPrototype),
];

pub fn class_of(kind: ElementKind) -> &'static ClassSpec {
    &KINDS[kind as usize - ElementKind::Int8 as usize]
}

fn tag(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let name =
        of_class(call.this, Class::TypedArray).map(|array| class_of(array.element_kind()).name());
    Ok(name.map_or(Value::UNDEFINED, |name| vm.intern_text(name).into()))
}

fn this_array(vm: &mut Vm, call: Call) -> JsResult<Object> {
    require_class(vm, call.this, Class::TypedArray)
}

//! The properties of the global object.

use birdstrike_runtime::{Attributes, LazyGlobal, Value, Vm};

use crate::declare::new_namespace;
use crate::{console, uri};

pub const fn global(name: &'static str, make: fn(&mut Vm) -> Value) -> LazyGlobal {
    LazyGlobal { name, attributes: Attributes::HIDDEN, make }
}

const fn constant(name: &'static str, make: fn(&mut Vm) -> Value) -> LazyGlobal {
    LazyGlobal { name, attributes: Attributes::NONE, make }
}

macro_rules! intrinsic {
    ($name:expr, $intrinsic:ident) => {
        global($name, |vm| vm.intrinsic(birdstrike_runtime::Intrinsic::$intrinsic).into())
    };
    ($intrinsic:ident) => {
        intrinsic!(stringify!($intrinsic), $intrinsic)
    };
}

/// A global function.
macro_rules! function {
    ($name:literal, $length:literal, $function:expr) => {
        $crate::global::global($name, |vm| {
            use birdstrike_runtime::NativeSpec;
            static SPEC: NativeSpec = NativeSpec::new($name, $length, $function);
            vm.new_native(&SPEC).into()
        })
    };
}
pub(crate) use function;

pub static GLOBALS: &[LazyGlobal] = &[
    constant("undefined", |_| Value::UNDEFINED),
    constant("NaN", |_| f64::NAN.into()),
    constant("Infinity", |_| f64::INFINITY.into()),
    global("globalThis", |vm| vm.global_object().into()),
    global("console", |vm| new_namespace(vm, console::MEMBERS).into()),
    function!("print", 1, console::print),
    function!("decodeURI", 1, |vm, call| uri::decode(vm, call, uri::RESERVED)),
    function!("decodeURIComponent", 1, |vm, call| uri::decode(vm, call, "")),
    function!("encodeURI", 1, |vm, call| uri::encode(vm, call, uri::RESERVED)),
    function!("encodeURIComponent", 1, |vm, call| uri::encode(vm, call, "")),
    function!("escape", 1, uri::escape),
    function!("unescape", 1, uri::unescape),
    intrinsic!("eval", Eval),
    function!("isFinite", 1, |vm, call| Ok(vm.to_number(call.argument(0))?.is_finite().into())),
    function!("isNaN", 1, |vm, call| Ok(vm.to_number(call.argument(0))?.is_nan().into())),
    intrinsic!("parseFloat", ParseFloat),
    intrinsic!("parseInt", ParseInt),
    intrinsic!(AggregateError),
    intrinsic!(Array),
    intrinsic!(ArrayBuffer),
    intrinsic!(AsyncDisposableStack),
    intrinsic!(Atomics),
    intrinsic!(BigInt),
    intrinsic!(BigInt64Array),
    intrinsic!(BigUint64Array),
    intrinsic!(Boolean),
    intrinsic!(DataView),
    intrinsic!(Date),
    intrinsic!(DisposableStack),
    intrinsic!(Error),
    intrinsic!(EvalError),
    intrinsic!(FinalizationRegistry),
    intrinsic!(Float16Array),
    intrinsic!(Float32Array),
    intrinsic!(Float64Array),
    intrinsic!(Function),
    intrinsic!(Int8Array),
    intrinsic!(Int16Array),
    intrinsic!(Int32Array),
    intrinsic!(Iterator),
    intrinsic!("JSON", Json),
    intrinsic!(Map),
    intrinsic!(Math),
    intrinsic!(Number),
    intrinsic!(Object),
    intrinsic!(Promise),
    intrinsic!(Proxy),
    intrinsic!(RangeError),
    intrinsic!(ReferenceError),
    intrinsic!(Reflect),
    intrinsic!(RegExp),
    intrinsic!(Set),
    intrinsic!(SharedArrayBuffer),
    intrinsic!(String),
    intrinsic!(SuppressedError),
    intrinsic!(Symbol),
    intrinsic!(SyntaxError),
    intrinsic!(TypeError),
    intrinsic!(Uint8Array),
    intrinsic!(Uint8ClampedArray),
    intrinsic!(Uint16Array),
    intrinsic!(Uint32Array),
    intrinsic!("URIError", UriError),
    intrinsic!(WeakMap),
    intrinsic!(WeakRef),
    intrinsic!(WeakSet),
];

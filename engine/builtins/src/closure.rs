//! Functions that builtins make at run time, and that capture a few values.

use birdstrike_runtime::heap::Storage;
use birdstrike_runtime::{Call, NativeSpec, Value, Vm};

/// The standard's CreateBuiltinFunction.
pub fn new_closure(vm: &mut Vm, spec: &'static NativeSpec, captures: &[Value]) -> Value {
    let captures = Storage::from_slice(&mut vm.heap, captures);
    vm.new_native_closure(spec, captures.into()).into()
}

/// What [`new_closure`] gave the callee.
pub fn captures<const N: usize>(call: Call) -> [Value; N] {
    let captures = Storage::of(call.callee.native_data()).expect("the function has captures");
    std::array::from_fn(|index| captures.get(index as u32))
}

//! The methods that give an array's iterators, and `%ArrayIteratorPrototype%`.

use birdstrike_runtime::{Call, IterationKind, JsResult, NativeSpec, Value, Vm};

use crate::declare::Member;
use crate::iterator::next;

pub static ITERATOR_MEMBERS: &[Member] =
    &[next!(Vm::step_array_iterator), Member::Tag("Array Iterator")];

/// `arguments` objects have this function too.
pub static VALUES: NativeSpec =
    NativeSpec::new("values", 0, |vm, call| iterator(vm, call, IterationKind::Values));

pub fn iterator(vm: &mut Vm, call: Call, kind: IterationKind) -> JsResult<Value> {
    let object = vm.to_object(call.this)?;
    Ok(vm.new_array_iterator(object, kind).into())
}

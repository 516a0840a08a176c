//! `WeakMap` and `WeakSet`.

use birdstrike_runtime::heap::{Gc, Trace};
use birdstrike_runtime::{
    Call, InternalSlots, Intrinsic, JsResult, NativeSpec, Value, Vm, WeakKey, WeakTable,
};

use super::{MAP, SET, construct};
use crate::declare::{ClassSpec, Member, method};
use crate::operations::require_function;

pub static WEAK_MAP: ClassSpec = ClassSpec::new(
    NativeSpec::new("WeakMap", 0, |vm, call| {
        constructor::<MAP>(vm, call, Intrinsic::WeakMapPrototype)
    }),
    (Intrinsic::WeakMap, Intrinsic::WeakMapPrototype),
)
.members(&[
    method("delete", 1, delete::<MAP>),
    method("get", 1, |vm, call| Ok(find::<MAP>(vm, call)?.unwrap_or(Value::UNDEFINED))),
    method("getOrInsert", 2, |vm, call| get_or_insert(vm, call, |_| Ok(call.argument(1)))),
    method("getOrInsertComputed", 2, get_or_insert_computed),
    method("has", 1, |vm, call| Ok(find::<MAP>(vm, call)?.is_some().into())),
    method("set", 2, |vm, call| insert::<MAP>(vm, call, call.argument(1))),
    Member::Tag("WeakMap"),
]);

pub static WEAK_SET: ClassSpec = ClassSpec::new(
    NativeSpec::new("WeakSet", 0, |vm, call| {
        constructor::<SET>(vm, call, Intrinsic::WeakSetPrototype)
    }),
    (Intrinsic::WeakSet, Intrinsic::WeakSetPrototype),
)
.members(&[
    method("add", 1, |vm, call| insert::<SET>(vm, call, Value::TRUE)),
    method("delete", 1, delete::<SET>),
    method("has", 1, |vm, call| Ok(find::<SET>(vm, call)?.is_some().into())),
    Member::Tag("WeakSet"),
]);

#[derive(Trace)]
struct Weak<const IS_MAP: bool>(Gc<WeakTable>);

impl<const IS_MAP: bool> InternalSlots for Weak<IS_MAP> {
    const NAME: &'static str = if IS_MAP { "WeakMap" } else { "WeakSet" };

    fn observable(&self) -> Vec<Value> {
        vec![self.0.into()]
    }
}

pub(super) fn require_weak_key(vm: &mut Vm, value: Value) -> JsResult<WeakKey> {
    value.as_weak_key().ok_or_else(|| vm.not_a(value, "an object or an unregistered symbol"))
}

fn this_table<const IS_MAP: bool>(vm: &mut Vm, call: Call) -> JsResult<Gc<WeakTable>> {
    Ok(vm.require_slots::<Weak<IS_MAP>>(call.this)?.0)
}

fn constructor<const IS_MAP: bool>(
    vm: &mut Vm,
    call: Call,
    prototype: Intrinsic,
) -> JsResult<Value> {
    construct::<IS_MAP, _>(vm, call, prototype, |vm| Weak::<IS_MAP>(WeakTable::new(vm)))
}

fn find<const IS_MAP: bool>(vm: &mut Vm, call: Call) -> JsResult<Option<Value>> {
    let table = this_table::<IS_MAP>(vm, call)?;
    Ok(call.argument(0).as_weak_key().and_then(|key| table.get(key)))
}

fn insert<const IS_MAP: bool>(vm: &mut Vm, call: Call, value: Value) -> JsResult<Value> {
    let (table, key) = (this_table::<IS_MAP>(vm, call)?, require_weak_key(vm, call.argument(0))?);
    table.insert(vm, key, value);
    Ok(call.this)
}

fn delete<const IS_MAP: bool>(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let table = this_table::<IS_MAP>(vm, call)?;
    Ok(call.argument(0).as_weak_key().is_some_and(|key| table.remove(key)).into())
}

fn get_or_insert(
    vm: &mut Vm,
    call: Call,
    make: impl FnOnce(&mut Vm) -> JsResult<Value>,
) -> JsResult<Value> {
    let (table, key) = (this_table::<MAP>(vm, call)?, require_weak_key(vm, call.argument(0))?);
    table.get(key).map_or_else(|| make(vm).inspect(|&value| table.insert(vm, key, value)), Ok)
}

fn get_or_insert_computed(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let callback = require_function(vm, call.argument(1))?;
    get_or_insert(vm, call, |vm| vm.call(callback, Value::UNDEFINED, &[call.argument(0)]))
}

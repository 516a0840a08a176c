//! `Map`.

use birdstrike_runtime::{Call, Intrinsic, IterationKind, JsResult, NativeSpec, Value, Vm};

use super::{MAP, Table, clear, construct, delete, for_each, has, iterator, size, this_table};
use crate::declare::{ClassSpec, Member, getter, method, species};
use crate::object::for_each_keyed;
use crate::operations::require_function;

pub static CLASS: ClassSpec = ClassSpec::new(
    NativeSpec::new("Map", 0, constructor),
    (Intrinsic::Map, Intrinsic::MapPrototype),
)
.statics(&[method("groupBy", 2, group_by), species()])
.members(&[
    method("clear", 0, clear::<MAP>),
    method("delete", 1, delete::<MAP>),
    method("entries", 0, |vm, call| iterator::create::<MAP>(vm, call, IterationKind::Entries)),
    method("forEach", 1, for_each::<MAP>),
    method("get", 1, get),
    method("getOrInsert", 2, |vm, call| get_or_insert(vm, call, |_, _| Ok(call.argument(1)))),
    method("getOrInsertComputed", 2, get_or_insert_computed),
    method("has", 1, has::<MAP>),
    method("keys", 0, |vm, call| iterator::create::<MAP>(vm, call, IterationKind::Keys)),
    method("set", 2, set),
    getter("get size", size::<MAP>),
    method("values", 0, |vm, call| iterator::create::<MAP>(vm, call, IterationKind::Values)),
    Member::Alias("[Symbol.iterator]", "entries"),
    Member::Tag("Map"),
]);

fn constructor(vm: &mut Vm, call: Call) -> JsResult<Value> {
    construct::<MAP, _>(vm, call, Intrinsic::MapPrototype, |_| Table::<MAP>::default())
}

fn group_by(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let prototype = vm.intrinsic(Intrinsic::MapPrototype);
    let map = vm.new_object_with(prototype, Table::<MAP>::default()).into();
    let groups = vm.require_slots::<Table<MAP>>(map)?;
    for_each_keyed(vm, call, |vm, key, item| {
        match groups.get(vm, key).and_then(Value::as_object) {
            Some(group) => group.push(vm, item),
            None => {
                let group = vm.new_array(&[item]);
                groups.insert(vm, key, group.into())?;
            }
        }
        Ok(())
    })?;
    Ok(map)
}

fn get(vm: &mut Vm, call: Call) -> JsResult<Value> {
    Ok(this_table::<MAP>(vm, call)?.get(vm, call.argument(0)).unwrap_or(Value::UNDEFINED))
}

fn set(vm: &mut Vm, call: Call) -> JsResult<Value> {
    this_table::<MAP>(vm, call)?.insert(vm, call.argument(0), call.argument(1))?;
    Ok(call.this)
}

fn get_or_insert(
    vm: &mut Vm,
    call: Call,
    make: impl FnOnce(&mut Vm, Value) -> JsResult<Value>,
) -> JsResult<Value> {
    let (table, key) = (this_table::<MAP>(vm, call)?, call.argument(0).canonical_key());
    if let Some(value) = table.get(vm, key) {
        return Ok(value);
    }
    let value = make(vm, key)?;
    table.insert(vm, key, value).map(|()| value)
}

fn get_or_insert_computed(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let callback = require_function(vm, call.argument(1))?;
    get_or_insert(vm, call, |vm, key| vm.call(callback, Value::UNDEFINED, &[key]))
}

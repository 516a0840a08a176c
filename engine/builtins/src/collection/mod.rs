//! The keyed collections: what `Map`, `Set` and their weak kin share.

pub mod iterator;
pub mod map;
pub mod set;
mod set_algebra;
pub mod weak;
pub mod weak_ref;

use std::ops::Deref;

use birdstrike_runtime::heap::{Gc, Trace};
use birdstrike_runtime::{Call, InternalSlots, Intrinsic, JsResult, Value, ValueTable, Vm};

use crate::operations::{get_named, require_function, require_new, require_object};

const MAP: bool = true;
const SET: bool = false;

/// The slots of a `Map`, or of a `Set`, which has each member as both key and value.
#[derive(Default, Trace)]
struct Table<const IS_MAP: bool>(ValueTable);

impl<const IS_MAP: bool> Deref for Table<IS_MAP> {
    type Target = ValueTable;

    fn deref(&self) -> &ValueTable {
        &self.0
    }
}

impl<const IS_MAP: bool> InternalSlots for Table<IS_MAP> {
    const NAME: &'static str = if IS_MAP { "Map" } else { "Set" };

    fn observable(&self) -> Vec<Value> {
        self.iter().flat_map(<[Value; 2]>::from).collect()
    }
}

#[inline]
fn this_table<const IS_MAP: bool>(vm: &mut Vm, call: Call) -> JsResult<Gc<Table<IS_MAP>>> {
    vm.require_slots(call.this)
}

/// Makes a collection, and passes what the argument yields to its `set` or `add` method.
fn construct<const IS_MAP: bool, T: InternalSlots>(
    vm: &mut Vm,
    call: Call,
    prototype: Intrinsic,
    new_slots: fn(&mut Vm) -> T,
) -> JsResult<Value> {
    let new_target = require_new(vm, call)?;
    let (prototype, slots) = (vm.prototype_from_constructor(new_target, prototype)?, new_slots(vm));
    let collection = vm.new_object_with(prototype, slots).into();
    if !call.argument(0).is_nullish() {
        let adder = get_named(vm, collection, if IS_MAP { "set" } else { "add" })?;
        require_function(vm, adder)?;
        vm.iterate(call.argument(0), |vm, item| {
            if !IS_MAP {
                return vm.call(adder, collection, &[item]).map(drop);
            }
            let entry = require_object(vm, item)?;
            let arguments = [vm.get_index(entry, 0)?, vm.get_index(entry, 1)?];
            vm.call(adder, collection, &arguments).map(drop)
        })?;
    }
    Ok(collection)
}

fn clear<const IS_MAP: bool>(vm: &mut Vm, call: Call) -> JsResult<Value> {
    this_table::<IS_MAP>(vm, call)?.clear();
    Ok(Value::UNDEFINED)
}

fn delete<const IS_MAP: bool>(vm: &mut Vm, call: Call) -> JsResult<Value> {
    Ok(this_table::<IS_MAP>(vm, call)?.remove(vm, call.argument(0)).into())
}

fn for_each<const IS_MAP: bool>(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (table, callback) =
        (this_table::<IS_MAP>(vm, call)?, require_function(vm, call.argument(0))?);
    for (key, value) in table.iter() {
        vm.call(callback, call.argument(1), &[value, key, call.this])?;
        // A builtin as the callback can go on adding entries.
        vm.step()?;
    }
    Ok(Value::UNDEFINED)
}

fn has<const IS_MAP: bool>(vm: &mut Vm, call: Call) -> JsResult<Value> {
    Ok(this_table::<IS_MAP>(vm, call)?.has(vm, call.argument(0)).into())
}

fn size<const IS_MAP: bool>(vm: &mut Vm, call: Call) -> JsResult<Value> {
    Ok((this_table::<IS_MAP>(vm, call)?.size() as u32).into())
}

//! The interpreter's fast paths, for sites where baseline code needs more than its inline ones.
//! Each gives zero to decline. Like all that compiled code calls, each gets the engine first.

use std::cell::Cell;

use birdstrike_base::feedback::{ElementFeedback, TypeFeedback};
use birdstrike_bytecode::{BinaryOp, CompareOp};

use crate::cache::{PropertyCache, element};
use crate::heap::HeapCell;
use crate::interpreter::operators::{try_binary, try_compare};
use crate::{Value, Vm};

pub extern "C" fn get_property(
    vm: &mut Vm,
    cache: &PropertyCache,
    receiver: Value,
) -> Option<Value> {
    cache.try_load(vm, receiver)
}

pub extern "C" fn set_property(
    vm: &mut Vm,
    cache: &PropertyCache,
    receiver: Value,
    value: Value,
) -> u64 {
    cache.try_store(vm, receiver, value).into()
}

pub extern "C" fn get_element(
    _: &mut Vm,
    seen: &Cell<ElementFeedback>,
    base: Value,
    key: Value,
) -> Option<Value> {
    element::try_load(seen, base, key)
}

pub extern "C" fn set_element(
    _: &mut Vm,
    seen: &Cell<ElementFeedback>,
    base: Value,
    key: Value,
    value: Value,
) -> u64 {
    element::try_store(seen, base, key, value).into()
}

pub extern "C" fn binary(
    _: &mut Vm,
    seen: &Cell<TypeFeedback>,
    op: BinaryOp,
    left: Value,
    right: Value,
) -> Option<Value> {
    try_binary(seen, op, left, right)
}

pub extern "C" fn compare(
    _: &mut Vm,
    seen: &Cell<TypeFeedback>,
    op: CompareOp,
    left: Value,
    right: Value,
) -> Option<Value> {
    try_compare(seen, op, left, right).map(Value::from)
}

/// The slow path of the write barrier.
pub extern "C" fn remember_word(_: &mut Vm, cell: HeapCell, offset: usize) {
    cell.remember_word(offset);
}

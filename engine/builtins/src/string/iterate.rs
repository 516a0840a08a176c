//! Iterating a string's code points.

use std::cell::Cell;

use birdstrike_runtime::heap::Trace;
use birdstrike_runtime::{Call, InternalSlots, Intrinsic, JsResult, JsString, Value, Vm};

use super::this_string;
use crate::declare::Member;
use crate::iterator::next;
use crate::text::next_code_point_index;

pub static ITERATOR_MEMBERS: &[Member] = &[next!(step), Member::Tag("String Iterator")];

#[derive(Trace)]
struct StringIterator {
    string: JsString,
    index: Cell<u32>,
}

impl InternalSlots for StringIterator {
    const NAME: &'static str = "String Iterator";

    fn observable(&self) -> Vec<Value> {
        vec![self.string.into(), self.index.get().into()]
    }
}

pub fn iterator(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let string = this_string(vm, call)?;
    let prototype = vm.intrinsic(Intrinsic::StringIteratorPrototype);
    Ok(vm.new_object_with(prototype, StringIterator { string, index: Cell::new(0) }).into())
}

fn step(vm: &mut Vm, this: Value) -> JsResult<Option<Value>> {
    let iterator = vm.require_slots::<StringIterator>(this)?;
    let (string, start) = (iterator.string, iterator.index.get());
    if start == string.len() {
        return Ok(None);
    }
    let end = next_code_point_index(string.units(vm), start as usize) as u32;
    iterator.index.set(end);
    Ok(Some(vm.substring(string, start, end).into()))
}

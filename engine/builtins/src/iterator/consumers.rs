//! The methods of iterators that run them at once.

use birdstrike_runtime::{Call, IteratorRecord, JsResult, Value, Vm};

use super::lazy::{Visitor, check_count};
use super::this_iterator;
use crate::operations::optional;

/// The first value that `is_wanted` accepts, after which the iterator is closed.
fn search(
    vm: &mut Vm,
    iterator: IteratorRecord,
    mut is_wanted: impl FnMut(&mut Vm, Value) -> JsResult<bool>,
) -> JsResult<Option<Value>> {
    while let Some(value) = iterator.step_value(vm)? {
        if is_wanted(vm, value)? {
            return iterator.close(vm).map(|()| Some(value));
        }
        vm.step()?;
    }
    Ok(None)
}

/// The first value for which the callback gives this answer. `None` is never given.
fn first_answering(vm: &mut Vm, call: Call, answer: Option<bool>) -> JsResult<Option<Value>> {
    let visitor = Visitor::new(vm, call)?;
    search(vm, visitor.iterator, |vm, value| {
        Ok(Some(visitor.call(vm, value)?.is_truthy()) == answer)
    })
}

pub fn every(vm: &mut Vm, call: Call) -> JsResult<Value> {
    Ok(first_answering(vm, call, Some(false))?.is_none().into())
}

pub fn some(vm: &mut Vm, call: Call) -> JsResult<Value> {
    Ok(first_answering(vm, call, Some(true))?.is_some().into())
}

pub fn find(vm: &mut Vm, call: Call) -> JsResult<Value> {
    Ok(first_answering(vm, call, Some(true))?.unwrap_or(Value::UNDEFINED))
}

pub fn for_each(vm: &mut Vm, call: Call) -> JsResult<Value> {
    first_answering(vm, call, None).map(|_| Value::UNDEFINED)
}

pub fn includes(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (iterator, mut to_skip) = this_iterator(vm, call, |vm| {
        let skipped = optional(call, 1).unwrap_or(Value::int(0));
        let count = skipped.as_number().filter(|count| count.trunc() == *count);
        let count = count.ok_or_else(|| vm.not_a(skipped, "an integer"))?;
        check_count(vm, count)
    })?;
    let (wanted, is_nan) = (call.argument(0), |value: Value| value.as_number().map(f64::is_nan));
    let found = search(vm, iterator, |vm, value| {
        to_skip -= 1.0;
        let both_are_nan = [wanted, value].map(is_nan) == [Some(true); 2];
        Ok(to_skip < 0.0 && (both_are_nan || vm.strictly_equal(value, wanted)))
    })?;
    Ok(found.is_some().into())
}

pub fn reduce(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let Visitor { iterator, function, .. } = Visitor::new(vm, call)?;
    let (mut accumulator, mut index) = (call.arguments.get(1).copied(), 0.0);
    iterator.for_each(vm, |vm, value| {
        accumulator = Some(match accumulator {
            Some(sum) => vm.call(function, Value::UNDEFINED, &[sum, value, index.into()])?,
            None => value,
        });
        index += 1.0;
        Ok(())
    })?;
    accumulator.ok_or_else(|| vm.type_error("Reduce of empty iterator with no initial value"))
}

pub fn to_array(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let values = this_iterator(vm, call, |_| Ok(()))?.0.to_list(vm)?;
    Ok(vm.new_array(&values.as_slice()).into())
}

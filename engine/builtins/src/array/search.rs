//! The methods that look for an element.

use birdstrike_runtime::{Call, JsResult, Value, Vm};

use crate::list::{List, Receiver};
use crate::operations::{index_value, relative_element, relative_start};

pub fn at<R: Receiver>(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let list = R::list(vm, call.this)?;
    let index = relative_element(vm.to_integer(call.argument(0))?, list.length);
    index.map_or(Ok(Value::UNDEFINED), |index| list.get(vm, index))
}

/// The indices from the second argument on. An empty list does not convert it.
fn searched_indices(vm: &mut Vm, call: Call, list: List) -> JsResult<std::ops::Range<u64>> {
    let start =
        if list.length == 0 { 0 } else { relative_start(vm, call.argument(1), list.length)? };
    Ok(start..list.length)
}

pub fn includes<R: Receiver>(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (list, wanted) = (R::list(vm, call.this)?, call.argument(0));
    let indices = searched_indices(vm, call, list)?;
    if !wanted.is_undefined() && !wanted.is_nan() && list.is_plain(vm) {
        return Ok((first_equal(vm, list, indices, wanted)? != Value::int(-1)).into());
    }
    for index in indices {
        let value = list.get(vm, index)?;
        if vm.strictly_equal(value, wanted) || (wanted.is_nan() && value.is_nan()) {
            return Ok(Value::TRUE);
        }
    }
    Ok(Value::FALSE)
}

pub fn index_of<R: Receiver>(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let list = R::list(vm, call.this)?;
    let indices = searched_indices(vm, call, list)?;
    first_equal(vm, list, indices, call.argument(0))
}

pub fn last_index_of<R: Receiver>(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let list = R::list(vm, call.this)?;
    let mut end = list.length;
    if list.length > 0 && call.arguments.len() > 1 {
        let last = vm.to_integer(call.argument(1))?;
        let last = if last < 0.0 { last + list.length as f64 } else { last };
        end = end.min((last + 1.0) as u64);
    }
    first_equal(vm, list, (0..end).rev(), call.argument(0))
}

fn first_equal(
    vm: &mut Vm,
    list: List,
    indices: impl Iterator<Item = u64>,
    wanted: Value,
) -> JsResult<Value> {
    // Only numbers, strings and BigInts can be equal without being the same word.
    let is_unique = wanted.as_object().is_some()
        || wanted.as_int().is_some() && list.object.element_kind().is_int32_array();
    if is_unique && list.is_plain(vm) {
        let found = list.object.find_identical(indices, wanted);
        return Ok(found.map_or(Value::int(-1), index_value));
    }
    for index in indices {
        if list.element(vm, index)?.is_some_and(|value| vm.strictly_equal(value, wanted)) {
            return Ok(index_value(index));
        }
    }
    Ok(Value::int(-1))
}

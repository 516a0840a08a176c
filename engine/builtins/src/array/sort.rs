//! Stable sorting, with comparators that may throw or be inconsistent.

use birdstrike_base::touch::TouchKind;
use birdstrike_runtime::{Call, JsResult, JsString, RootedVec, Value, Vm};

use super::create_filled;
use crate::list::{ArrayLike, Receiver};
use crate::operations::{optional, require_function};

pub fn comparator(vm: &mut Vm, call: Call) -> JsResult<Option<Value>> {
    optional(call, 0).map(|function| require_function(vm, function)).transpose()
}

pub fn sort(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let comparator = comparator(vm, call)?;
    let list = ArrayLike::list(vm, call.this)?;
    let items = vm.root(Vec::new());
    for index in 0..list.length {
        list.element(vm, index)?.inspect(|&value| items.push(value));
        vm.check_list_length(items.len())?;
    }
    let mut sorted = sorted(vm, &items, comparator)?.into_iter();
    for index in 0..list.length {
        list.put(vm, index, sorted.next())?;
    }
    Ok(list.object.into())
}

pub fn to_sorted(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let comparator = comparator(vm, call)?;
    let list = ArrayLike::list(vm, call.this)?;
    let result = create_filled(vm, None, list.length)?;
    let items = vm.root(Vec::new());
    for index in 0..list.length {
        items.push(list.get(vm, index)?);
    }
    sorted(vm, &items, comparator)?.into_iter().for_each(|value| result.push(vm, value));
    Ok(result.into())
}

/// The items in the order of the standard's CompareArrayElements. `items` keeps them alive.
pub fn sorted(
    vm: &mut Vm,
    items: &RootedVec<Value>,
    comparator: Option<Value>,
) -> JsResult<Vec<Value>> {
    let mut values: Vec<Value> = items.iter().filter(|value| !value.is_undefined()).collect();
    if values.len() > 1 {
        // Even one call shows which way round an engine passes the two items.
        if comparator.is_some() || values.iter().any(|value| value.as_object().is_some()) {
            vm.touch(TouchKind::ComparatorCalls);
        }
        match comparator {
            Some(comparator) => merge_sort(&mut values, &mut Vec::new(), &mut |left, right| {
                let order = vm.call(comparator, Value::UNDEFINED, &[left, right])?;
                Ok(vm.to_number(order)? > 0.0)
            })?,
            None => values = sorted_as_strings(vm, &values)?,
        }
    }
    values.resize(items.len(), Value::UNDEFINED);
    Ok(values)
}

fn sorted_as_strings(vm: &mut Vm, values: &[Value]) -> JsResult<Vec<Value>> {
    let keys: RootedVec<JsString> = vm.root(Vec::with_capacity(values.len()));
    for &value in values {
        keys.push(vm.to_string(value)?);
    }
    let keys = keys.as_slice();
    let mut pairs: Vec<_> = keys.iter().map(|key| key.units(vm)).zip(values).collect();
    pairs.sort_by(|left, right| left.0.compare(right.0));
    Ok(pairs.into_iter().map(|(_, &value)| value).collect())
}

/// The library's sorts cannot stop early, and may panic on an order that is not total.
fn merge_sort(
    values: &mut [Value],
    buffer: &mut Vec<Value>,
    is_greater: &mut impl FnMut(Value, Value) -> JsResult<bool>,
) -> JsResult<()> {
    const MIN_TESTED_LENGTH: usize = 8;
    if values.len() < 2 {
        return Ok(());
    }
    let middle = values.len() / 2;
    merge_sort(&mut values[..middle], buffer, is_greater)?;
    merge_sort(&mut values[middle..], buffer, is_greater)?;
    // Input that is sorted already, or nearly so, is common.
    if values.len() > MIN_TESTED_LENGTH && !is_greater(values[middle - 1], values[middle])? {
        return Ok(());
    }
    buffer.clear();
    buffer.extend_from_slice(&values[..middle]);
    let (mut right, mut next) = (middle, 0);
    for &left in buffer.iter() {
        while right < values.len() && is_greater(left, values[right])? {
            values[next] = values[right];
            (right, next) = (right + 1, next + 1);
        }
        values[next] = left;
        next += 1;
    }
    Ok(())
}

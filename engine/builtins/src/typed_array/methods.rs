//! The methods in which typed arrays differ from arrays.

use birdstrike_base::layout::Class;
use birdstrike_runtime::{Call, JsResult, Value, Vm};

use super::create::{copy_all, duplicate, species, with_length};
use crate::array::callbacks::Visitor;
use crate::array::{mutate, sort};
use crate::list::{ArrayLike, List, Receiver, Typed};
use crate::operations::{construct, index_value, of_class, relative_element, relative_range};

pub fn fill(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (array, number) = (Typed::list(vm, call.this)?, vm.to_number(call.argument(0))?);
    mutate::fill_with(vm, call, array, number.into())
}

pub fn filter(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let visitor = Visitor::new::<Typed>(vm, call)?;
    // Numbers need no rooting.
    let mut kept = Vec::new();
    visitor.each(vm, |_, _, value, keeps| {
        kept.extend(keeps.is_truthy().then_some(value));
        Ok(())
    })?;
    let species = species(vm, visitor.list.object)?;
    let result = with_length(vm, species, kept.len() as u64)?;
    store_all(vm, result, kept)
}

fn store_all(vm: &mut Vm, array: List, numbers: Vec<Value>) -> JsResult<Value> {
    (0..).zip(numbers).try_for_each(|(index, number)| array.set(vm, index, number))?;
    Ok(array.object.into())
}

pub fn map(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let visitor = Visitor::new::<Typed>(vm, call)?;
    let species = species(vm, visitor.list.object)?;
    let result = with_length(vm, species, visitor.list.length)?;
    visitor.each(vm, |vm, index, _, mapped| result.set(vm, index, mapped))?;
    Ok(result.object.into())
}

pub fn set(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (target, offset) = (Typed::list(vm, call.this)?, vm.to_integer(call.argument(1))?);
    if offset < 0.0 {
        return Err(vm.range_error("The offset is negative"));
    }
    let source = match of_class(call.argument(0), Class::TypedArray) {
        Some(object) => {
            let source = Typed::list(vm, object.into())?;
            let may_overlap = object.viewed_buffer().0 == target.object.viewed_buffer().0;
            if may_overlap { duplicate(vm, source)? } else { source }
        }
        None => ArrayLike::list(vm, call.argument(0))?,
    };
    if offset + source.length as f64 > target.length as f64 {
        return Err(vm.range_error("The source does not fit at that offset"));
    }
    copy_all(vm, source, target, offset as u64)?;
    Ok(Value::UNDEFINED)
}

pub fn slice(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let array = Typed::list(vm, call.this)?;
    let range = relative_range(vm, call, 0, array.length)?;
    let species = species(vm, array.object)?;
    let result = with_length(vm, species, range.end - range.start)?;
    for (from, to) in range.zip(0..) {
        let number = array.get(vm, from)?;
        result.set(vm, to, number)?;
    }
    Ok(result.object.into())
}

pub fn subarray(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let array = Typed::list(vm, call.this)?;
    let range = relative_range(vm, call, 0, array.length)?;
    let (buffer, offset) = array.object.viewed_buffer();
    let offset =
        u64::from(offset) + range.start * u64::from(array.object.element_kind().element_size());
    let species = species(vm, array.object)?;
    let result = construct(
        vm,
        species,
        &[buffer.into(), index_value(offset), index_value(range.end - range.start)],
    )?;
    Ok(Typed::list(vm, result.into())?.object.into())
}

pub fn sort(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (comparator, array) = (sort::comparator(vm, call)?, Typed::list(vm, call.this)?);
    sort_in_place(vm, array, comparator)
}

pub fn to_sorted(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (comparator, array) = (sort::comparator(vm, call)?, Typed::list(vm, call.this)?);
    let copy = duplicate(vm, array)?;
    sort_in_place(vm, copy, comparator)
}

fn sort_in_place(vm: &mut Vm, array: List, comparator: Option<Value>) -> JsResult<Value> {
    vm.reserve(array.length as usize * size_of::<Value>())?;
    let mut numbers: Vec<Value> =
        (0..).map_while(|index| array.object.typed_element(index)).collect();
    if comparator.is_some() {
        let items = vm.root(numbers);
        numbers = sort::sorted(vm, &items, comparator)?;
    } else {
        // The one NaN that values hold is positive, so it comes last.
        let number = |value: &Value| value.as_number().unwrap_or(f64::NAN);
        numbers.sort_unstable_by(|left, right| number(left).total_cmp(&number(right)));
    }
    store_all(vm, array, numbers)
}

pub fn to_reversed(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let array = Typed::list(vm, call.this)?;
    let this = duplicate(vm, array)?.object.into();
    mutate::reverse::<Typed>(vm, Call { this, ..call })
}

pub fn with(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let array = Typed::list(vm, call.this)?;
    let (index, number) = (vm.to_integer(call.argument(0))?, vm.to_number(call.argument(1))?);
    let index =
        relative_element(index, array.length).ok_or_else(|| vm.range_error("Invalid index"))?;
    let copy = duplicate(vm, array)?;
    copy.set(vm, index, number.into())?;
    Ok(copy.object.into())
}

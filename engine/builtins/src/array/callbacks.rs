//! The methods that call a function for each element.

use birdstrike_runtime::{Call, JsResult, Value, Vm};

use super::{create, species, species_create};
use crate::list::{ArrayLike, List, Receiver, define_element, set_length};
use crate::operations::{index_value, require_function};

pub const EMPTY_REDUCE: &str = "Reduce of empty array with no initial value";

/// A list, with the callback and its receiver from the first two arguments.
#[derive(Clone, Copy)]
pub struct Visitor {
    pub list: List,
    function: Value,
    this: Value,
}

impl Visitor {
    pub fn new<R: Receiver>(vm: &mut Vm, call: Call) -> JsResult<Visitor> {
        let list = R::list(vm, call.this)?;
        Ok(Visitor {
            list,
            function: require_function(vm, call.argument(0))?,
            this: call.argument(1),
        })
    }

    #[inline]
    pub fn call(self, vm: &mut Vm, index: u64, value: Value) -> JsResult<Value> {
        vm.call(self.function, self.this, &[value, index_value(index), self.list.object.into()])
    }

    /// Gives `take` the index, the value and the callback's result for each element that exists.
    pub fn each(
        self,
        vm: &mut Vm,
        mut take: impl FnMut(&mut Vm, u64, Value, Value) -> JsResult<()>,
    ) -> JsResult<()> {
        for index in 0..self.list.length {
            if let Some(value) = self.list.element(vm, index)? {
                let result = self.call(vm, index, value)?;
                take(vm, index, value, result)?;
            }
        }
        Ok(())
    }

    /// Whether the callback gives this answer for some element that exists.
    fn ever_answers(self, vm: &mut Vm, answer: bool) -> JsResult<bool> {
        for index in 0..self.list.length {
            if let Some(value) = self.list.element(vm, index)?
                && self.call(vm, index, value)?.is_truthy() == answer
            {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Direction {
    Ascending,
    Descending,
}

impl Direction {
    fn indices(self, length: u64) -> impl Iterator<Item = u64> {
        (0..length)
            .map(move |count| if self == Direction::Ascending { count } else { length - 1 - count })
    }
}

pub fn every<R: Receiver>(vm: &mut Vm, call: Call) -> JsResult<Value> {
    Ok((!Visitor::new::<R>(vm, call)?.ever_answers(vm, false)?).into())
}

pub fn some<R: Receiver>(vm: &mut Vm, call: Call) -> JsResult<Value> {
    Ok(Visitor::new::<R>(vm, call)?.ever_answers(vm, true)?.into())
}

pub fn for_each<R: Receiver>(vm: &mut Vm, call: Call) -> JsResult<Value> {
    Visitor::new::<R>(vm, call)?.each(vm, |_, _, _, _| Ok(()))?;
    Ok(Value::UNDEFINED)
}

pub fn map(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let visitor = Visitor::new::<ArrayLike>(vm, call)?;
    let species = species(vm, visitor.list.object)?;
    let result = create(vm, species, visitor.list.length)?;
    visitor.each(vm, |vm, index, _, mapped| define_element(vm, result, index, mapped))?;
    if species.is_none() {
        set_length(vm, result, visitor.list.length)?;
    }
    Ok(result.into())
}

pub fn filter(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let visitor = Visitor::new::<ArrayLike>(vm, call)?;
    let result = species_create(vm, visitor.list.object, 0)?;
    let mut count = 0;
    visitor.each(vm, |vm, _, value, keeps| {
        if keeps.is_truthy() {
            define_element(vm, result, count, value)?;
            count += 1;
        }
        Ok(())
    })?;
    Ok(result.into())
}

pub fn find<R: Receiver>(vm: &mut Vm, call: Call) -> JsResult<Value> {
    Ok(find_via_predicate::<R>(vm, call, Direction::Ascending)?.1)
}

pub fn find_index<R: Receiver>(vm: &mut Vm, call: Call) -> JsResult<Value> {
    Ok(find_via_predicate::<R>(vm, call, Direction::Ascending)?.0)
}

pub fn find_last<R: Receiver>(vm: &mut Vm, call: Call) -> JsResult<Value> {
    Ok(find_via_predicate::<R>(vm, call, Direction::Descending)?.1)
}

pub fn find_last_index<R: Receiver>(vm: &mut Vm, call: Call) -> JsResult<Value> {
    Ok(find_via_predicate::<R>(vm, call, Direction::Descending)?.0)
}

/// The index and the value of the first match, or -1 and `undefined`.
fn find_via_predicate<R: Receiver>(
    vm: &mut Vm,
    call: Call,
    direction: Direction,
) -> JsResult<(Value, Value)> {
    let visitor = Visitor::new::<R>(vm, call)?;
    for index in direction.indices(visitor.list.length) {
        let value = visitor.list.get(vm, index)?;
        if visitor.call(vm, index, value)?.is_truthy() {
            return Ok((index_value(index), value));
        }
    }
    Ok((Value::int(-1), Value::UNDEFINED))
}

pub fn reduce<R: Receiver>(vm: &mut Vm, call: Call) -> JsResult<Value> {
    fold::<R>(vm, call, Direction::Ascending)
}

pub fn reduce_right<R: Receiver>(vm: &mut Vm, call: Call) -> JsResult<Value> {
    fold::<R>(vm, call, Direction::Descending)
}

fn fold<R: Receiver>(vm: &mut Vm, call: Call, direction: Direction) -> JsResult<Value> {
    let Visitor { list, function, .. } = Visitor::new::<R>(vm, call)?;
    let mut accumulator = call.arguments.get(1).copied();
    for index in direction.indices(list.length) {
        let Some(value) = list.element(vm, index)? else { continue };
        accumulator = Some(match accumulator {
            Some(sum) => vm.call(
                function,
                Value::UNDEFINED,
                &[sum, value, index_value(index), list.object.into()],
            )?,
            None => value,
        });
    }
    accumulator.ok_or_else(|| vm.type_error(EMPTY_REDUCE))
}

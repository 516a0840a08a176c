//! The methods of iterators that give another iterator.

use std::cell::Cell;

use birdstrike_runtime::heap::{Field, RefField, Trace};
use birdstrike_runtime::{Call, IteratorRecord, JsResult, Value, Vm};

use super::helper::{Source, new_helper};
use super::{get_iterator_flattenable, this_iterator};
use crate::operations::{
    MAX_SAFE_INTEGER, index_value, optional, require_function, require_object,
};

/// An iterator, with the callback from the first argument.
#[derive(Trace)]
pub(super) struct Visitor {
    pub iterator: IteratorRecord,
    pub function: Value,
    index: Cell<u64>,
}

impl Visitor {
    pub fn new(vm: &mut Vm, call: Call) -> JsResult<Visitor> {
        let (iterator, function) =
            this_iterator(vm, call, |vm| require_function(vm, call.argument(0)))?;
        Ok(Visitor { iterator, function, index: Cell::new(0) })
    }

    /// Calls the callback with the value and its index, and closes the iterator if that throws.
    pub fn call(&self, vm: &mut Vm, value: Value) -> JsResult<Value> {
        let index = index_value(self.index.replace(self.index.get() + 1));
        let result = vm.call(self.function, Value::UNDEFINED, &[value, index]);
        self.iterator.close_if_abrupt(vm, result)
    }
}

#[derive(Trace)]
struct Map(Visitor);

pub fn map(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let visitor = Visitor::new(vm, call)?;
    new_helper(vm, Map(visitor))
}

impl Source for Map {
    fn step(&self, vm: &mut Vm) -> JsResult<Option<Value>> {
        self.0.iterator.step_value(vm)?.map(|value| self.0.call(vm, value)).transpose()
    }

    fn close(&self, vm: &mut Vm) -> JsResult<()> {
        self.0.iterator.close(vm)
    }
}

#[derive(Trace)]
struct Filter(Visitor);

pub fn filter(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let visitor = Visitor::new(vm, call)?;
    new_helper(vm, Filter(visitor))
}

impl Source for Filter {
    fn step(&self, vm: &mut Vm) -> JsResult<Option<Value>> {
        while let Some(value) = self.0.iterator.step_value(vm)? {
            if self.0.call(vm, value)?.is_truthy() {
                return Ok(Some(value));
            }
            vm.step()?;
        }
        Ok(None)
    }

    fn close(&self, vm: &mut Vm) -> JsResult<()> {
        self.0.iterator.close(vm)
    }
}

#[derive(Trace)]
struct FlatMap {
    outer: Visitor,
    inner: Field<Option<IteratorRecord>>,
}

pub fn flat_map(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let outer = Visitor::new(vm, call)?;
    new_helper(vm, FlatMap { outer, inner: Field::new(None) })
}

impl Source for FlatMap {
    fn step(&self, vm: &mut Vm) -> JsResult<Option<Value>> {
        let outer = self.outer.iterator;
        loop {
            if let Some(inner) = self.inner.get() {
                let value = inner.step_value(vm);
                if let Some(value) = outer.close_if_abrupt(vm, value)? {
                    return Ok(Some(value));
                }
            }
            let Some(value) = outer.step_value(vm)? else { return Ok(None) };
            let mapped = self.outer.call(vm, value)?;
            let inner =
                require_object(vm, mapped).and_then(|_| get_iterator_flattenable(vm, mapped));
            self.inner.set(Some(outer.close_if_abrupt(vm, inner)?));
            vm.step()?;
        }
    }

    fn close(&self, vm: &mut Vm) -> JsResult<()> {
        let closed = self.inner.get().map_or(Ok(()), |inner| inner.close(vm));
        self.outer.iterator.close_if_abrupt(vm, closed)?;
        self.outer.iterator.close(vm)
    }
}

/// Allows a count from zero to 2^53 - 1, or an infinite one.
pub(super) fn check_count(vm: &mut Vm, count: f64) -> JsResult<f64> {
    if count != f64::INFINITY && !(0.0..=MAX_SAFE_INTEGER as f64).contains(&count) {
        return Err(vm.range_error("The count must be between 0 and 2^53 - 1, or Infinity"));
    }
    Ok(count)
}

/// An iterator, and how many values are still to be taken or dropped.
#[derive(Trace)]
struct Counted {
    iterator: IteratorRecord,
    remaining: Cell<f64>,
}

impl Counted {
    fn new(vm: &mut Vm, call: Call) -> JsResult<Counted> {
        let (iterator, count) = this_iterator(vm, call, |vm| {
            let count = vm.to_number(call.argument(0))?;
            check_count(vm, count.trunc())
        })?;
        Ok(Counted { iterator, remaining: Cell::new(count) })
    }

    /// Counts one down, unless none is left.
    fn count_one(&self) -> bool {
        self.remaining.replace((self.remaining.get() - 1.0).max(0.0)) > 0.0
    }
}

#[derive(Trace)]
struct Take(Counted);

pub fn take(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let counted = Counted::new(vm, call)?;
    new_helper(vm, Take(counted))
}

impl Source for Take {
    fn step(&self, vm: &mut Vm) -> JsResult<Option<Value>> {
        if self.0.count_one() {
            self.0.iterator.step_value(vm)
        } else {
            self.close(vm).map(|()| None)
        }
    }

    fn close(&self, vm: &mut Vm) -> JsResult<()> {
        self.0.iterator.close(vm)
    }
}

#[derive(Trace)]
struct Skip(Counted);

pub fn drop(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let counted = Counted::new(vm, call)?;
    new_helper(vm, Skip(counted))
}

impl Source for Skip {
    fn step(&self, vm: &mut Vm) -> JsResult<Option<Value>> {
        while self.0.count_one() {
            if !self.0.iterator.skip(vm)? {
                return Ok(None);
            }
            vm.step()?;
        }
        self.0.iterator.step_value(vm)
    }

    fn close(&self, vm: &mut Vm) -> JsResult<()> {
        self.0.iterator.close(vm)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Trace)]
enum Grouping {
    Chunks,
    FullWindows,
    /// The only window may be short.
    PartialWindows,
}

#[derive(Trace)]
struct Groups {
    /// `None` once it has ended, when there may still be a short group to yield.
    iterator: Field<Option<IteratorRecord>>,
    size: usize,
    grouping: Grouping,
    buffer: RefField<Vec<Value>>,
}

pub fn chunks(vm: &mut Vm, call: Call) -> JsResult<Value> {
    new_groups(vm, call, |_| Ok(Grouping::Chunks))
}

pub fn windows(vm: &mut Vm, call: Call) -> JsResult<Value> {
    new_groups(vm, call, |vm| {
        let Some(undersized) = optional(call, 1) else { return Ok(Grouping::FullWindows) };
        match undersized.as_string().map(|text| text.to_text(vm)).as_deref() {
            Some("only-full") => Ok(Grouping::FullWindows),
            Some("allow-partial") => Ok(Grouping::PartialWindows),
            _ => Err(vm.not_a(undersized, "\"only-full\" or \"allow-partial\"")),
        }
    })
}

fn new_groups(
    vm: &mut Vm,
    call: Call,
    grouping: impl FnOnce(&mut Vm) -> JsResult<Grouping>,
) -> JsResult<Value> {
    let (iterator, (size, grouping)) = this_iterator(vm, call, |vm| {
        let size = call.argument(0).as_number().filter(|size| size.fract() == 0.0);
        let size = size.ok_or_else(|| vm.not_a(call.argument(0), "an integer"))?;
        if !(1.0..=u32::MAX.into()).contains(&size) {
            return Err(vm.range_error("The size must be between 1 and 2^32 - 1"));
        }
        Ok((size as usize, grouping(vm)?))
    })?;
    let (iterator, buffer) = (Field::new(Some(iterator)), RefField::default());
    new_helper(vm, Groups { iterator, size, grouping, buffer })
}

impl Source for Groups {
    fn step(&self, vm: &mut Vm) -> JsResult<Option<Value>> {
        let Some(iterator) = self.iterator.get() else { return Ok(None) };
        while let Some(value) = iterator.step_value(vm)? {
            let mut buffer = self.buffer.borrow_mut();
            if buffer.len() == self.size {
                buffer.remove(0);
            }
            buffer.push(value);
            if buffer.len() == self.size {
                let group = vm.new_array(&buffer);
                if self.grouping == Grouping::Chunks {
                    buffer.clear();
                }
                return Ok(Some(group.into()));
            }
            vm.check_list_length(buffer.len())?;
            std::mem::drop(buffer);
            vm.step()?;
        }
        self.iterator.set(None);
        let rest = self.buffer.take();
        let is_kept =
            self.grouping != Grouping::FullWindows && (1..self.size).contains(&rest.len());
        Ok(is_kept.then(|| vm.new_array(&rest).into()))
    }

    fn close(&self, vm: &mut Vm) -> JsResult<()> {
        self.iterator.get().map_or(Ok(()), |iterator| iterator.close(vm))
    }
}

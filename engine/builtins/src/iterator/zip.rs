//! `Iterator.zip` and `Iterator.zipKeyed`.

use birdstrike_base::layout::Class;
use birdstrike_runtime::heap::{Field, Trace};
use birdstrike_runtime::{
    Call, IteratorRecord, JsResult, Object, PropertyKey, RootedVec, Throw, Value, Vm,
};

use super::get_iterator_flattenable;
use super::helper::{Source, new_helper};
use crate::operations::{get_named, optional, require_object};

#[derive(Clone, Copy, PartialEq, Eq, Trace)]
enum Mode {
    Shortest,
    Longest,
    Strict,
}

#[derive(Trace)]
struct Zip {
    /// Each is `None` once it has ended or thrown.
    iterators: Vec<Field<Option<IteratorRecord>>>,
    mode: Mode,
    padding: Vec<Value>,
    /// For `zipKeyed`.
    keys: Option<Vec<PropertyKey>>,
}

/// The mode and the padding that the second argument gives.
fn options(vm: &mut Vm, call: Call) -> JsResult<(Mode, Option<Object>)> {
    let Some(options) = optional(call, 1) else { return Ok((Mode::Shortest, None)) };
    require_object(vm, options)?;
    let mode = get_named(vm, options, "mode")?;
    match mode.as_string().map(|mode| mode.to_text(vm)).as_deref() {
        None if mode.is_undefined() => Ok((Mode::Shortest, None)),
        Some("shortest") => Ok((Mode::Shortest, None)),
        Some("strict") => Ok((Mode::Strict, None)),
        Some("longest") => match get_named(vm, options, "padding")? {
            Value::UNDEFINED => Ok((Mode::Longest, None)),
            padding => Ok((Mode::Longest, Some(require_object(vm, padding)?))),
        },
        _ => Err(vm.not_a(mode, "\"shortest\", \"longest\" or \"strict\"")),
    }
}

/// The standard's IteratorCloseAll.
fn close_all(
    vm: &mut Vm,
    iterators: impl DoubleEndedIterator<Item = IteratorRecord>,
    completion: JsResult<()>,
) -> JsResult<()> {
    iterators.rev().fold(completion, |completion, iterator| {
        iterator.close_if_abrupt(vm, completion).and_then(|()| iterator.close(vm))
    })
}

/// Runs `open`, which adds iterators to the list, and closes them if it throws.
fn open_all(
    vm: &mut Vm,
    open: impl FnOnce(&mut Vm, &RootedVec<IteratorRecord>) -> JsResult<()>,
) -> JsResult<Vec<Field<Option<IteratorRecord>>>> {
    let iterators = vm.root(Vec::new());
    if let Err(throw) = open(vm, &iterators) {
        close_all(vm, iterators.as_slice().iter().copied(), Err(throw))?;
    }
    Ok(iterators.iter().map(|iterator| Field::new(Some(iterator))).collect())
}

fn open_one(vm: &mut Vm, source: Value) -> JsResult<IteratorRecord> {
    require_object(vm, source)?;
    get_iterator_flattenable(vm, source)
}

pub fn zip(vm: &mut Vm, call: Call) -> JsResult<Value> {
    require_object(vm, call.argument(0))?;
    let ((mode, padding_source), padding) = (options(vm, call)?, vm.root(Vec::new()));
    let input = vm.get_iterator(call.argument(0))?;
    // It is closed after the others, unless it has ended or thrown.
    let mut is_input_open = false;
    let iterators = open_all(vm, |vm, iterators| {
        while let Some(source) = input.step_value(vm)? {
            iterators.push(open_one(vm, source).inspect_err(|_| is_input_open = true)?);
            vm.step()?;
        }
        let Some(source) = padding_source else { return Ok(()) };
        let source = vm.get_iterator(source.into())?;
        while padding.len() < iterators.len() {
            let Some(value) = source.step_value(vm)? else { return Ok(()) };
            padding.push(value);
        }
        source.close(vm)
    });
    let iterators = if is_input_open { input.close_if_abrupt(vm, iterators) } else { iterators }?;
    new_helper(vm, Zip { iterators, mode, padding: padding.iter().collect(), keys: None })
}

pub fn zip_keyed(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let sources = require_object(vm, call.argument(0))?;
    let (mode, padding_source) = options(vm, call)?;
    let (keys, padding) = (vm.root(Vec::new()), vm.root(Vec::new()));
    let iterators = open_all(vm, |vm, iterators| {
        for key in sources.own_keys_to_enumerate(vm)?.iter() {
            if sources.has_enumerable(vm, key)?
                && let source = vm.get(sources.into(), key)?
                && !source.is_undefined()
            {
                keys.push(key);
                iterators.push(open_one(vm, source)?);
            }
        }
        let Some(source) = padding_source else { return Ok(()) };
        keys.iter().try_for_each(|key| vm.get(source.into(), key).map(|value| padding.push(value)))
    })?;
    let (padding, keys) = (padding.iter().collect(), Some(keys.iter().collect()));
    new_helper(vm, Zip { iterators, mode, padding, keys })
}

impl Zip {
    fn open_iterators(&self) -> impl DoubleEndedIterator<Item = IteratorRecord> {
        self.iterators.iter().filter_map(Field::get)
    }

    /// One value from each iterator, or `None` at the end. The caller closes those that stay open.
    fn row(&self, vm: &mut Vm) -> JsResult<Option<RootedVec<Value>>> {
        let row = vm.root(Vec::with_capacity(self.iterators.len()));
        for (index, slot) in self.iterators.iter().enumerate() {
            if let Some(iterator) = slot.take()
                && let Some(value) = iterator.step_value(vm)?
            {
                slot.set(Some(iterator));
                row.push(value);
                continue;
            }
            match self.mode {
                Mode::Longest if self.open_iterators().next().is_some() => {
                    row.push(self.padding.get(index).copied().unwrap_or(Value::UNDEFINED));
                }
                Mode::Longest | Mode::Shortest => return Ok(None),
                Mode::Strict if index == 0 => return self.require_all_ended(vm).map(|()| None),
                Mode::Strict => return Err(different_lengths(vm)),
            }
        }
        Ok((!row.is_empty()).then_some(row))
    }

    fn require_all_ended(&self, vm: &mut Vm) -> JsResult<()> {
        for slot in &self.iterators {
            if let Some(iterator) = slot.take()
                && iterator.skip(vm)?
            {
                slot.set(Some(iterator));
                return Err(different_lengths(vm));
            }
        }
        Ok(())
    }
}

fn different_lengths(vm: &mut Vm) -> Throw {
    vm.type_error("The iterators have different lengths")
}

impl Source for Zip {
    fn step(&self, vm: &mut Vm) -> JsResult<Option<Value>> {
        let row = match self.row(vm) {
            Ok(Some(row)) => row,
            end => return close_all(vm, self.open_iterators(), end.map(drop)).map(|()| None),
        };
        let Some(keys) = &self.keys else { return Ok(Some(vm.new_array(&row.as_slice()).into())) };
        let record = vm.new_object_of(Class::Object, None);
        for (&key, value) in keys.iter().zip(row.iter()) {
            vm.create_data_property(record, key, value)?;
        }
        Ok(Some(record.into()))
    }

    fn close(&self, vm: &mut Vm) -> JsResult<()> {
        close_all(vm, self.open_iterators(), Ok(()))
    }
}

//! Iterators over arrays, typed arrays and array-like objects.

use std::cell::Cell;

use birdstrike_base::layout::Class;

use super::IteratorRecord;
use super::native::step_of;
use crate::heap::{Field, Trace};
use crate::{InternalSlots, Intrinsic, JsResult, Object, Protector, Value, Vm};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Trace)]
pub enum IterationKind {
    Keys,
    Values,
    Entries,
}

#[derive(Trace)]
struct ArrayIterator {
    /// `None` once the iterator has ended.
    iterated: Field<Option<Object>>,
    index: Cell<u64>,
    kind: IterationKind,
}

impl InternalSlots for ArrayIterator {
    const NAME: &'static str = "Array Iterator";

    fn observable(&self) -> Vec<Value> {
        vec![self.iterated.get().into(), (self.index.get() as f64).into()]
    }
}

impl IteratorRecord {
    /// Whether this is the builtin walk over a dense array. That ends by itself, and fast paths skip
    /// it, so it must count no steps.
    pub fn walks_dense_array(self, vm: &Vm) -> bool {
        let iterated = self.iterator.slots::<ArrayIterator>().and_then(|it| it.iterated.get());
        step_of(vm, self.next).is_some()
            && iterated.is_some_and(|it| it.element_kind().is_dense_array() || it.is_frozen_array())
    }
}

impl Vm {
    /// The standard's CreateArrayIterator.
    pub fn new_array_iterator(&mut self, iterated: Object, kind: IterationKind) -> Object {
        self.new_array_iterator_at(iterated, kind, 0)
    }

    /// One that has already taken `index` steps, for a loop that did without it so far.
    pub fn new_array_iterator_at(
        &mut self,
        iterated: Object,
        kind: IterationKind,
        index: u64,
    ) -> Object {
        let prototype = self.intrinsic(Intrinsic::ArrayIteratorPrototype);
        let (iterated, index) = (Field::new(Some(iterated)), Cell::new(index));
        self.new_object_with(prototype, ArrayIterator { iterated, index, kind })
    }

    /// The step of `%ArrayIteratorPrototype%.next`.
    pub fn step_array_iterator(&mut self, this: Value) -> JsResult<Option<Value>> {
        let iterator = self.require_slots::<ArrayIterator>(this)?;
        let (Some(iterated), index) = (iterator.iterated.get(), iterator.index.get()) else {
            return Ok(None);
        };
        let length = match iterated.class() {
            Class::Array => iterated.length().into(),
            Class::TypedArray => {
                self.require_in_bounds(iterated).map(|_| iterated.length().into())?
            }
            _ => self.length_of_array_like(iterated)?,
        };
        if index >= length {
            iterator.iterated.set(None);
            return Ok(None);
        }
        iterator.index.set(index + 1);
        let key = Value::number(index as f64);
        Ok(Some(match iterator.kind {
            IterationKind::Keys => key,
            IterationKind::Values => self.get_index(iterated, index)?,
            IterationKind::Entries => {
                let value = self.get_index(iterated, index)?;
                self.new_array(&[key, value]).into()
            }
        }))
    }

    /// The value as a dense array, if iterating it now would yield its elements, with `undefined`
    /// for holes, and run no program code.
    #[inline]
    pub fn as_plainly_iterable(&mut self, value: Value) -> Option<Object> {
        let array =
            value.as_object().filter(|it| it.is_plain_array(self) || it.is_frozen_array())?;
        self.iterates_by_index(value).then_some(array)
    }

    /// Whether iterating the value comes to reading its `length` and its elements. The answer
    /// decides how many steps are counted, so it must not depend on how the array is stored.
    #[inline]
    pub(crate) fn iterates_by_index(&mut self, value: Value) -> bool {
        let inherits_iterator = |array: Object| {
            array.shape() == self.array_shape()
                || (array.prototype(self) == self.installed_intrinsic(Intrinsic::ArrayPrototype)
                    && array.own_property(self, self.symbols.iterator).is_none())
        };
        value.as_object().filter(|it| it.class() == Class::Array).is_some_and(inherits_iterator)
            && self.protector_watch(Protector::ArrayIteration).is_some()
    }

    /// Like [`Vm::as_plainly_iterable`], for an arguments object. Gives its length too.
    pub(crate) fn as_plain_arguments(&mut self, value: Value) -> Option<(Object, u32)> {
        let object = value.as_object().filter(|it| it.class() == Class::Arguments)?;
        let length =
            object.own_property(self, self.names.length)?.value()?.as_int()?.try_into().ok()?;
        let iterator = object.own_property(self, self.symbols.iterator)?.value()?;
        self.array_shape();
        let is_plain = iterator.as_object() == Some(self.intrinsic(Intrinsic::ArrayValues))
            && (0..length).all(|index| object.dense_element(index).is_some())
            && self.protector_watch(Protector::ArrayIteration).is_some();
        is_plain.then_some((object, length))
    }
}

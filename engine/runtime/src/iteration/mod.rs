//! The iterator protocol, as its consumers use it.

mod array;
mod native;

pub use array::IterationKind;
pub use native::NativeStep;

use birdstrike_base::layout::{Class, ShapeId, Slot};

use crate::heap::Trace;
use crate::{InternalSlots, Intrinsic, JsResult, Object, RootedVec, Throw, Value, Vm};

/// The standard's Iterator Record. Whoever holds one keeps track of `[[Done]]`: an iterator whose
/// step threw or ended is not closed.
#[derive(Clone, Copy, Trace)]
pub struct IteratorRecord {
    pub iterator: Object,
    pub next: Value,
}

/// The slots of the object that lets `for await` read an iterator that is not async.
#[derive(Trace)]
pub struct AsyncFromSyncIterator(pub IteratorRecord);

impl InternalSlots for AsyncFromSyncIterator {
    const NAME: &'static str = "Async-from-Sync Iterator";
}

impl Vm {
    /// The standard's GetIterator, with the kind `sync`.
    pub fn get_iterator(&mut self, iterable: Value) -> JsResult<IteratorRecord> {
        let method = match iterable.is_nullish() {
            true => None,
            false => self.get_method(iterable, self.symbols.iterator)?,
        };
        let method = method.ok_or_else(|| self.not_a(iterable, "iterable"))?;
        self.get_iterator_from_method(iterable, method)
    }

    pub fn new_async_from_sync_iterator(
        &mut self,
        iterator: IteratorRecord,
    ) -> JsResult<IteratorRecord> {
        let prototype = self.intrinsic(Intrinsic::AsyncFromSyncIteratorPrototype);
        let wrapper = self.new_object_with(prototype, AsyncFromSyncIterator(iterator));
        self.get_iterator_direct(wrapper)
    }

    pub fn get_iterator_from_method(
        &mut self,
        iterable: Value,
        method: Value,
    ) -> JsResult<IteratorRecord> {
        let iterator = self.call(method, iterable, &[])?;
        let iterator = iterator.as_object().ok_or_else(|| self.not_a(iterator, "an iterator"))?;
        self.get_iterator_direct(iterator)
    }

    pub fn get_iterator_direct(&mut self, iterator: Object) -> JsResult<IteratorRecord> {
        Ok(IteratorRecord { iterator, next: self.get(iterator.into(), self.names.next)? })
    }

    /// The standard's CreateIteratorResultObject.
    #[inline]
    pub fn new_iterator_result(&mut self, value: Value, done: bool) -> Object {
        if self.realm.common_shapes.iterator_result == ShapeId::NONE {
            self.realm.common_shapes.iterator_result =
                self.literal_shape(&[self.names.value, self.names.done]);
        }
        Object::allocate_as(
            self,
            Class::Object,
            self.realm.common_shapes.iterator_result,
            &[value, done.into()],
        )
    }

    /// What an iterator's method returned, which must be an object.
    pub fn require_iterator_result(&mut self, result: Value) -> JsResult<Object> {
        result.as_object().ok_or_else(|| self.not_a(result, "an iterator result object"))
    }

    /// The value of an iterator's result, unless it says `done`.
    pub fn iterator_result_value(&mut self, result: Value) -> JsResult<Option<Value>> {
        let object = self.require_iterator_result(result)?;
        if object.shape() == self.realm.common_shapes.iterator_result {
            let field = |index| object.slot(Slot::Inline(Class::Object.inline_slot(index) as u16));
            return Ok((!field(1).is_truthy()).then(|| field(0)));
        }
        let is_done = self.get(result, self.names.done)?.is_truthy();
        (!is_done).then(|| self.get(result, self.names.value)).transpose()
    }

    /// Visits all that an iterable yields, and closes its iterator if `visit` throws.
    pub fn iterate(
        &mut self,
        iterable: Value,
        visit: impl FnMut(&mut Vm, Value) -> JsResult<()>,
    ) -> JsResult<()> {
        self.get_iterator(iterable)?.for_each(self, visit)
    }

    /// The standard's IteratorToList, of the iterable's iterator.
    pub fn iterable_to_list(&mut self, iterable: Value) -> JsResult<RootedVec<Value>> {
        let Some(array) = self.as_plainly_iterable(iterable) else {
            return self.get_iterator(iterable)?.to_list(self);
        };
        let element = |index| array.dense_element(index).unwrap_or(Value::UNDEFINED);
        Ok(self.root((0..array.length()).map(element).collect()))
    }
}

impl IteratorRecord {
    /// The standard's IteratorStepValue.
    #[inline]
    pub fn step_value(self, vm: &mut Vm) -> JsResult<Option<Value>> {
        if let Some(step) = native::step_of(vm, self.next) {
            return step(vm, self.iterator.into());
        }
        let result = vm.call(self.next, self.iterator.into(), &[])?;
        vm.iterator_result_value(result)
    }

    /// The standard's IteratorStep, which does not read the value. Tells whether there was one.
    pub fn skip(self, vm: &mut Vm) -> JsResult<bool> {
        let result = vm.call(self.next, self.iterator.into(), &[])?;
        vm.require_iterator_result(result)?;
        Ok(!vm.get(result, vm.names.done)?.is_truthy())
    }

    /// The standard's IteratorClose, after any completion but a throw.
    pub fn close(self, vm: &mut Vm) -> JsResult<()> {
        if let Some(method) = vm.get_method(self.iterator.into(), vm.names.r#return)? {
            let result = vm.call(method, self.iterator.into(), &[])?;
            vm.require_iterator_result(result)?;
        }
        Ok(())
    }

    /// The standard's IteratorClose while an exception is pending, which wins over a new one.
    pub fn close_after_throw(self, vm: &mut Vm, _: Throw) -> Throw {
        let site = vm.thrown.site;
        let Ok(exception) = vm.catch() else { return Throw };
        if self.close(vm).is_err() && vm.catch().is_err() {
            return Throw;
        }
        let throw = vm.throw(exception);
        vm.thrown.site = site;
        throw
    }

    /// The standard's IfAbruptCloseIterator.
    #[inline]
    pub fn close_if_abrupt<T>(self, vm: &mut Vm, result: JsResult<T>) -> JsResult<T> {
        result.map_err(|throw| self.close_after_throw(vm, throw))
    }

    /// Visits all that is left, and closes the iterator if `visit` throws. Each value counts a
    /// step, since a builtin iterator can be practically endless.
    pub fn for_each(
        self,
        vm: &mut Vm,
        mut visit: impl FnMut(&mut Vm, Value) -> JsResult<()>,
    ) -> JsResult<()> {
        while let Some(value) = self.step_value(vm)? {
            let result = visit(vm, value);
            self.close_if_abrupt(vm, result)?;
            if !self.walks_dense_array(vm) {
                vm.step()?;
            }
        }
        Ok(())
    }

    /// The standard's IteratorToList.
    pub fn to_list(self, vm: &mut Vm) -> JsResult<RootedVec<Value>> {
        let list = vm.root(Vec::new());
        self.for_each(vm, |vm, value| {
            list.push(value);
            vm.check_list_length(list.len())
        })?;
        Ok(list)
    }
}

/// The most values that a builtin gathers in a list: as many as a dense array holds.
const MAX_LIST_LENGTH: usize = 1 << 27;

impl Vm {
    /// Refuses to gather more values than a dense array or the memory cap would hold.
    #[inline]
    pub fn check_list_length(&mut self, length: usize) -> JsResult<()> {
        if length > MAX_LIST_LENGTH {
            return Err(self.size_limit_error("Too many values"));
        }
        self.reserve(length * size_of::<Value>())
    }
}

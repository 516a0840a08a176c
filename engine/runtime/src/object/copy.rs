//! Copying records and packed arrays in one step, when no program code can notice.

use birdstrike_base::layout::{Class, ElementKind, Slot};

use super::create::MAX_LITERAL_CAPACITY;
use super::elements::MAX_DENSE_LENGTH;
use crate::heap::Storage;
use crate::{JsResult, Object, PropertyKey, Value, Vm};

impl Object {
    /// Whether the object has nothing but properties such as a literal defines.
    #[inline]
    pub fn is_record(self, vm: &Vm) -> bool {
        let shape = &vm.shapes[self.shape()];
        self.class() == Class::Object
            && self.element_kind() == ElementKind::Plain
            && self.capacity() == 0
            && shape.is_shared()
            && shape.extensible
            && shape.inline_capacity <= MAX_LITERAL_CAPACITY
            && shape.has_only_default_names
    }

    /// The keys of a record, and its values, in order. It must not change meanwhile.
    #[inline]
    pub fn for_each_field(self, vm: &mut Vm, mut visit: impl FnMut(&mut Vm, PropertyKey, Value)) {
        for position in 0..vm.shapes[self.shape()].slot_count {
            let entry = vm.shapes[self.shape()].entry_at(position);
            visit(vm, entry.key, self.slot(entry.slot));
        }
    }

    /// Visits each key of a record that is still enumerable when its turn comes. `visit` may run
    /// program code.
    #[inline]
    pub fn for_each_record_key(
        self,
        vm: &mut Vm,
        mut visit: impl FnMut(&mut Vm, PropertyKey) -> JsResult<()>,
    ) -> JsResult<()> {
        // A shape's id is no root, but an object of that shape on the stack is.
        let keeper = self.copy_record(vm);
        for position in 0..vm.shapes[keeper.shape()].slot_count {
            let key = vm.shapes[keeper.shape()].entry_at(position).key;
            if self.shape() == keeper.shape() || self.has_enumerable(vm, key)? {
                visit(vm, key)?;
            }
        }
        Ok(())
    }

    /// An object of the same shape, with the same values.
    pub(crate) fn copy_record(self, vm: &mut Vm) -> Object {
        let shape = &vm.shapes[self.shape()];
        let mut values = [Value::UNDEFINED; MAX_LITERAL_CAPACITY as usize];
        let values = &mut values[..shape.slot_count.min(shape.inline_capacity) as usize];
        for (index, value) in (0..).zip(&mut *values) {
            *value = self.slot(Slot::Inline(Class::Object.inline_slot(index) as u16));
        }
        let copy = Object::allocate_as(vm, Class::Object, self.shape(), values);
        let overflow = self.overflow();
        if let count @ 1.. = overflow.capacity() {
            copy.set_overflow(overflow.copied(&mut vm.heap, 0..count, count, Value::UNDEFINED));
        }
        copy
    }

    /// Appends the elements of another array, unless that may have holes or either is not dense.
    pub fn try_append_packed(self, vm: &mut Vm, source: Object) -> bool {
        let (own, other) = (self.element_kind(), source.element_kind());
        let (start, capacity) = (self.length(), self.capacity());
        let end = start.saturating_add(source.length());
        if !own.is_dense_array()
            || !other.is_dense_array()
            || other.is_holey()
            || end > MAX_DENSE_LENGTH
        {
            return false;
        }
        // An odd capacity fills its cell, and one more element often follows.
        let grown = ((end + 1).max(capacity + capacity / 2) | 1).min(MAX_DENSE_LENGTH);
        self.reshape_dense(vm, own.join(other), if end <= capacity { capacity } else { grown });
        match (Storage::of(self.elements()), Storage::of(source.elements())) {
            (Some(to), Some(from)) => to.copy_from(start, from, end - start),
            _ => (start..end).for_each(|at| {
                self.write_dense(at, source.dense_element(at - start).expect("the array is packed"))
            }),
        }
        self.set_length(end);
        true
    }
}

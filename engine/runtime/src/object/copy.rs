//! The copies that `...` makes in one step, when no program code can notice.

use birdstrike_base::layout::{Class, ElementKind, Slot};

use super::create::MAX_LITERAL_CAPACITY;
use super::elements::MAX_DENSE_LENGTH;
use crate::heap::Storage;
use crate::{Object, Value, Vm};

impl Object {
    /// Whether the object has nothing but properties such as a literal defines.
    pub(crate) fn is_record(self, vm: &Vm) -> bool {
        let shape = &vm.shapes[self.shape()];
        self.class() == Class::Object
            && self.element_kind() == ElementKind::Plain
            && self.capacity() == 0
            && shape.is_shared()
            && shape.extensible
            && shape.inline_capacity <= MAX_LITERAL_CAPACITY
            && shape.has_only_default_names()
    }

    /// An object of the same shape, with the same values.
    pub(crate) fn copy_record(self, vm: &mut Vm) -> Object {
        let shape = &vm.shapes[self.shape()];
        let mut values = [Value::UNDEFINED; MAX_LITERAL_CAPACITY as usize];
        let values = &mut values[..shape.slot_count.min(shape.inline_capacity) as usize];
        for (index, value) in (0..).zip(&mut *values) {
            *value = self.slot(Slot::Inline(Class::Object.inline_slot(index) as u16));
        }
        let copy = Object::allocate(vm, self.shape(), values);
        let overflow = self.overflow();
        if overflow.capacity() > 0 {
            copy.set_overflow(Storage::new(
                &mut vm.heap,
                overflow.capacity(),
                overflow.iter(),
                Value::UNDEFINED,
            ));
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
            (Some(to), Some(from)) => (start..end).for_each(|at| to.set(at, from.get(at - start))),
            _ => (start..end).for_each(|at| {
                self.write_dense(at, source.dense_element(at - start).expect("the array is packed"))
            }),
        }
        self.set_length(end);
        true
    }
}

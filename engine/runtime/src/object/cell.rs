//! The object cell and its fields.

#![allow(unsafe_code)]

use birdstrike_base::layout::object::{ARRAY_SITE, ELEMENTS, INTERNAL, LENGTH, OVERFLOW};
use birdstrike_base::layout::{Class, ElementKind, ShapeId, Slot, header, header_word, storage};

use crate::heap::{Bytes, HeapCell, Storage, Trace, Tracer};
use crate::shape::Shape;
use crate::{Value, Vm};

/// A JavaScript object. `==` compares identity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Trace)]
#[repr(transparent)]
pub struct Object(HeapCell);

/// A primitive type of which every bit pattern is a value.
pub(crate) trait Number: Copy {}

impl Number for u8 {}
impl Number for u16 {}
impl Number for u32 {}
impl Number for f32 {}
impl Number for f64 {}

impl Object {
    #[inline]
    pub(crate) fn of(cell: HeapCell) -> Option<Object> {
        (cell.class() >= Class::FIRST_OBJECT).then_some(Object(cell))
    }

    /// An object with no elements, whose inline slots start with `values` and whose other
    /// fields are `undefined`. The caller fills any overflowing properties.
    pub(crate) fn allocate(vm: &mut Vm, id: ShapeId, values: &[Value]) -> Object {
        Object::allocate_as(vm, vm.shapes[id].class, id, values)
    }

    /// Likewise, for a caller that knows the shape's class. That leaves no loop.
    #[inline(always)]
    pub(crate) fn allocate_as(vm: &mut Vm, class: Class, id: ShapeId, values: &[Value]) -> Object {
        let shape = &vm.shapes[id];
        assert!(shape.class == class);
        assert!(shape.slot_count.min(shape.inline_capacity) as usize == values.len());
        // SAFETY: every field is written. The collector skips the slots that the shape does not use.
        unsafe {
            let cell = vm.heap.allocate(
                class.inline_slot(shape.inline_capacity) as usize,
                header_word(id.0, class, ElementKind::Plain),
            );
            cell.fill(OVERFLOW as usize, vm.empty_storage.into());
            cell.fill(ELEMENTS as usize, vm.empty_storage.into());
            for index in 0..class.internal_words() {
                cell.fill((INTERNAL + 8 * index) as usize, Value::UNDEFINED);
            }
            for (index, &value) in (0..).zip(values) {
                cell.fill(class.inline_slot(index) as usize, value);
            }
            Object(cell)
        }
    }

    #[inline]
    pub fn cell(self) -> HeapCell {
        self.0
    }

    #[inline]
    pub fn class(self) -> Class {
        self.0.class()
    }

    #[inline]
    pub fn shape(self) -> ShapeId {
        self.0.shape()
    }

    #[inline]
    pub fn element_kind(self) -> ElementKind {
        self.0.element_kind()
    }

    #[inline]
    pub fn is_callable(self) -> bool {
        self.class() >= Class::FIRST_FUNCTION
    }

    /// The caller sees to it that the slots which the shape uses are filled before the next poll.
    #[inline]
    pub(crate) fn set_shape(self, shape: ShapeId) {
        // SAFETY: this is an object, and the rest is up to the caller.
        unsafe { self.0.store_shape(shape) }
    }

    /// The value in a slot that the object's shape names.
    #[inline]
    pub(crate) fn slot(self, slot: Slot) -> Value {
        match slot {
            // SAFETY: shapes name only slots inside their objects.
            Slot::Inline(offset) => unsafe { self.0.read(offset.into()) },
            Slot::Overflow(index) => self.overflow().get(index),
        }
    }

    #[inline]
    pub(crate) fn set_slot(self, slot: Slot, value: Value) {
        match slot {
            // SAFETY: shapes name only slots inside their objects.
            Slot::Inline(offset) => unsafe { self.0.store(offset.into(), value) },
            Slot::Overflow(index) => self.overflow().set(index, value),
        }
    }

    #[inline]
    pub(crate) fn overflow(self) -> Storage {
        // SAFETY: every object has this field.
        unsafe { self.0.read(OVERFLOW) }
    }

    pub(crate) fn set_overflow(self, overflow: Storage) {
        // SAFETY: every object has this field.
        unsafe { self.0.store(OVERFLOW as usize, overflow.into()) }
    }

    /// The cell that holds the elements, of the type that the element kind implies.
    #[inline]
    pub(crate) fn elements(self) -> Value {
        assert!(!self.element_kind().is_typed());
        // SAFETY: in all but typed arrays this field is a value.
        unsafe { self.0.read(ELEMENTS) }
    }

    /// Changes the elements and their kind together.
    #[inline]
    pub(crate) fn set_elements(self, kind: ElementKind, elements: Value) {
        assert!(!kind.is_typed() && self.class() != Class::TypedArray);
        // SAFETY: in all but typed arrays this field is a value.
        unsafe {
            self.0.write(header::ELEMENT_KIND, kind);
            self.0.store(ELEMENTS as usize, elements);
        }
    }

    /// Points a typed array at the part of its buffer that compiled code will access unchecked.
    pub(crate) fn set_typed_elements(
        self,
        kind: ElementKind,
        bytes: Bytes,
        byte_offset: u32,
        length: u32,
    ) {
        let end = byte_offset as usize + length as usize * kind.element_size() as usize;
        assert!(kind.is_typed() && self.class() == Class::TypedArray && end <= bytes.bytes().len());
        assert!(byte_offset.is_multiple_of(kind.element_size()));
        let first = Value::from(bytes).bits() + u64::from(storage::DATA) + u64::from(byte_offset);
        // SAFETY: a typed array has these fields, and they describe memory inside the buffer.
        unsafe {
            self.0.write(header::ELEMENT_KIND, kind);
            self.0.write(ELEMENTS, first);
            self.0.write(LENGTH, u64::from(length));
        }
    }

    /// The bytes of a typed array's elements.
    #[inline]
    pub fn typed_bytes(&self) -> &[std::cell::Cell<u8>] {
        assert!(self.element_kind().is_typed());
        let size = self.length() as usize * self.element_kind().element_size() as usize;
        // SAFETY: `set_typed_elements` checked this range, and a pointer into it keeps it alive.
        unsafe { std::slice::from_raw_parts(self.0.read(ELEMENTS), size) }
    }

    /// An element of a typed array whose elements are `T`s, unless the index is out of bounds.
    #[inline(always)]
    pub(crate) fn typed_cell<T: Number>(&self, index: u32) -> Option<&std::cell::Cell<T>> {
        let kind = self.element_kind();
        assert!(kind.is_typed() && kind.element_size() as usize == size_of::<T>());
        // SAFETY: as in `typed_bytes`. A view's offset is a multiple of its element size, and any
        // bits are a `T`.
        unsafe {
            (index < self.0.read(LENGTH))
                .then(|| &*self.0.read::<*const std::cell::Cell<T>>(ELEMENTS).add(index as usize))
        }
    }

    /// The length of an array or a typed array.
    #[inline]
    pub fn length(self) -> u32 {
        assert!(matches!(self.class(), Class::Array | Class::TypedArray));
        // SAFETY: these classes have this field.
        unsafe { self.0.read(LENGTH) }
    }

    /// A dense array's storage must have room for the new length.
    #[inline]
    pub(crate) fn set_length(self, length: u32) {
        assert!(self.class() == Class::Array);
        // SAFETY: arrays have this field.
        unsafe { self.0.write(LENGTH, length) }
    }

    pub(crate) fn array_site(self) -> u32 {
        assert!(self.class() == Class::Array);
        // SAFETY: arrays have this field.
        unsafe { self.0.read(ARRAY_SITE) }
    }

    #[inline]
    pub(crate) fn set_array_site(self, site: u32) {
        assert!(self.class() == Class::Array);
        // SAFETY: arrays have this field.
        unsafe { self.0.write(ARRAY_SITE, site) }
    }

    /// The internal fields that hold values. The first of some classes holds something else.
    #[inline]
    fn value_fields(self) -> std::ops::Range<u32> {
        let first_is_raw = matches!(
            self.class(),
            Class::Array | Class::TypedArray | Class::NativeFunction | Class::CallableProxy
        );
        u32::from(first_is_raw)..self.class().internal_words()
    }

    /// An internal field, such as a wrapper's primitive or a date's time.
    #[inline]
    pub fn internal(self, index: u32) -> Value {
        assert!(self.value_fields().contains(&index));
        // SAFETY: the field exists and holds a value.
        unsafe { self.0.read(INTERNAL + 8 * index) }
    }

    #[inline]
    pub fn set_internal(self, index: u32, value: Value) {
        assert!(self.value_fields().contains(&index));
        // SAFETY: the field exists and holds a value.
        unsafe { self.0.store((INTERNAL + 8 * index) as usize, value) }
    }

    #[inline]
    pub(crate) fn trace_fields(self, shape: &Shape, tracer: &mut Tracer) {
        self.shape().trace(tracer);
        tracer.storage(self.overflow().into());
        if self.class() != Class::TypedArray {
            tracer.storage(self.elements());
        }
        self.value_fields().for_each(|index| self.internal(index).trace(tracer));
        for index in 0..shape.slot_count.min(shape.inline_capacity) {
            self.slot(Slot::Inline(self.class().inline_slot(index) as u16)).trace(tracer);
        }
    }
}

impl From<Object> for Value {
    #[inline]
    fn from(object: Object) -> Value {
        object.0.into()
    }
}

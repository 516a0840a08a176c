//! The storage of properties whose keys are array indices.

use std::cell::Cell;
use std::collections::BTreeMap;

use birdstrike_base::layout::{Class, ElementKind};
use birdstrike_base::tags::DOUBLE_HOLE;

use crate::heap::{Bytes, Gc, RefField, Storage, Trace};
use crate::{Attributes, JsResult, Object, Property, Unpacked, Value, Vm};

/// A store further than this beyond the storage makes the elements sparse.
const MAX_GAP: u32 = 1024;
pub(super) const MAX_DENSE_LENGTH: u32 = 1 << 27;
/// Sparse elements become dense again once they fill one in so many of their places.
const MAX_PLACES_PER_ELEMENT: usize = 8;
const SPARSE_ENTRY_FOOTPRINT: usize = 40;

#[derive(Default, Trace)]
#[trace(owns = self.0.borrow().len() * SPARSE_ENTRY_FOOTPRINT)]
pub(crate) struct SparseElements(pub(super) RefField<BTreeMap<u32, Property>>);

/// The narrowest kind of array that can hold the value, which may be a hole.
#[inline]
pub(super) fn kind_for(value: Value) -> ElementKind {
    match value {
        _ if value.as_int().is_some() => ElementKind::PackedInt32,
        _ if value.is_number() => ElementKind::PackedDouble,
        Value::HOLE => ElementKind::HoleyInt32,
        _ => ElementKind::PackedAny,
    }
}

#[inline]
pub(super) fn double_bits(value: Value) -> u64 {
    value.as_number().map_or(DOUBLE_HOLE, f64::to_bits)
}

/// What a storage grows to, to hold this index. An odd capacity fills its cell.
#[inline]
fn capacity_beyond(index: u32) -> u32 {
    ((index + index / 2 + if index < 5 { 4 } else { 8 }) | 1).min(MAX_DENSE_LENGTH)
}

/// A storage for dense elements of this kind.
#[inline]
pub(super) fn dense_storage(
    vm: &mut Vm,
    kind: ElementKind,
    capacity: u32,
    values: impl Iterator<Item = Value>,
) -> Value {
    if kind.is_double_array() {
        Bytes::new(&mut vm.heap, capacity, values.map(double_bits), DOUBLE_HOLE).into()
    } else if capacity == 0 {
        vm.empty_storage.into()
    } else {
        Storage::new(&mut vm.heap, capacity, values, Value::HOLE).into()
    }
}

impl Object {
    #[inline]
    pub(crate) fn is_dense(self) -> bool {
        self.element_kind() < ElementKind::Sparse
    }

    /// How many elements the dense storage has room for.
    #[inline]
    pub(super) fn capacity(self) -> u32 {
        let elements = self.elements();
        Storage::of(elements).map_or_else(
            || Bytes::of(elements).map_or(0, |bytes| bytes.words().len() as u32),
            Storage::capacity,
        )
    }

    /// An element that is in dense storage. `None` says nothing about other places.
    #[inline]
    pub fn dense_element(self, index: u32) -> Option<Value> {
        let kind = self.element_kind();
        if kind <= ElementKind::HoleyAny || kind == ElementKind::Frozen {
            let storage = Storage::of(self.elements())?;
            (index < storage.capacity())
                .then(|| storage.get(index))
                .filter(|value| !value.is_hole())
        } else if kind.is_double_array() {
            let bits = Bytes::of(self.elements())?.words().get(index as usize)?.get();
            (bits != DOUBLE_HOLE).then(|| Value::number(f64::from_bits(bits)))
        } else {
            None
        }
    }

    /// Writes dense storage that has the room and the kind for the value, which may be a hole.
    #[inline]
    pub(super) fn write_dense(self, index: u32, value: Value) {
        let elements = self.elements();
        match Bytes::of(elements) {
            Some(doubles) => doubles.words()[index as usize].set(double_bits(value)),
            None => Storage::of(elements).expect("the elements are dense").set(index, value),
        }
    }

    /// Overwrites a dense element, if it exists and the element kind allows the value.
    #[inline]
    pub fn try_overwrite_element(self, index: u32, value: Value) -> bool {
        let kind = self.element_kind();
        let fits = if kind.is_int32_array() {
            value.as_int().is_some()
        } else {
            !kind.is_double_array() || value.is_number()
        };
        let can_write = fits && self.is_dense() && self.dense_element(index).is_some();
        if can_write {
            self.write_dense(index, value);
        }
        can_write
    }

    /// Sets or adds a dense element, widening and growing the storage as needed. Fails if the
    /// elements are sparse, or would have to be.
    #[inline]
    pub fn try_put_dense(self, vm: &mut Vm, index: u32, value: Value) -> bool {
        self.try_append_boxed(vm, index, value) || self.try_put_reshaping(vm, index, value)
    }

    /// The usual case: an array of boxed values gets one more, which its kind allows.
    #[inline(always)]
    fn try_append_boxed(self, vm: &mut Vm, index: u32, value: Value) -> bool {
        let fits = match self.element_kind() {
            ElementKind::PackedInt32 | ElementKind::HoleyInt32 => value.as_int().is_some(),
            ElementKind::PackedAny | ElementKind::HoleyAny => !value.is_hole(),
            _ => false,
        };
        if !fits || index != self.length() || index == MAX_DENSE_LENGTH {
            return false;
        }
        let mut storage = Storage::of(self.elements()).expect("the elements are boxed");
        if index == storage.capacity() {
            storage = self.grow_boxed(vm, storage);
        }
        storage.set(index, value);
        self.set_length(index + 1);
        true
    }

    #[inline(never)]
    fn grow_boxed(self, vm: &mut Vm, full: Storage) -> Storage {
        let grown = match full.capacity() {
            // Constant sizes leave no loop and no call.
            0 => Storage::new(&mut vm.heap, capacity_beyond(0), [], Value::HOLE),
            count => full.copied(&mut vm.heap, 0..count, capacity_beyond(count), Value::HOLE),
        };
        self.set_elements(self.element_kind(), grown.into());
        grown
    }

    fn try_put_reshaping(self, vm: &mut Vm, index: u32, value: Value) -> bool {
        let capacity = if self.is_dense() { self.capacity() } else { return false };
        if index >= MAX_DENSE_LENGTH || index >= capacity + MAX_GAP {
            return false;
        }
        let mut kind = self.element_kind();
        if kind != ElementKind::Plain {
            kind = kind.join(kind_for(value));
            kind = if index > self.length() { kind.to_holey() } else { kind };
        }
        self.reshape_dense(
            vm,
            kind,
            if index < capacity { capacity } else { capacity_beyond(index) },
        );
        if kind != ElementKind::Plain && index >= self.length() {
            self.set_length(index + 1);
        }
        self.write_dense(index, value);
        true
    }

    /// Replaces `removed` elements of a dense array, from `start` on, by `items`, which may include
    /// holes. Fails if the array would be too long to stay dense.
    pub fn try_splice(self, vm: &mut Vm, start: u32, removed: u32, items: &[Value]) -> bool {
        let (old_length, capacity) = (self.length(), self.capacity());
        assert!(self.element_kind().is_dense_array() && start + removed <= old_length);
        if (old_length - removed) as usize + items.len() > MAX_DENSE_LENGTH as usize {
            return false;
        }
        let (from, to) = (start + removed, start + items.len() as u32);
        let (count, length) = (old_length - from, to + (old_length - from));
        let kind = items.iter().fold(self.element_kind(), |kind, &item| kind.join(kind_for(item)));
        let grown = length.max(capacity + capacity / 2).min(MAX_DENSE_LENGTH);
        self.reshape_dense(vm, kind, if length <= capacity { capacity } else { grown });
        if let Some(storage) = Storage::of(self.elements()) {
            storage.copy_within(from, to, count);
        } else if let Some(doubles) = Bytes::of(self.elements()) {
            let words = doubles.words();
            let pairs = words[to as usize..].iter().zip(&words[from as usize..old_length as usize]);
            let copy = |(to, from): (&Cell<u64>, &Cell<u64>)| to.set(from.get());
            if to <= from { pairs.for_each(copy) } else { pairs.rev().for_each(copy) }
        }
        (start..).zip(items).for_each(|(index, &item)| self.write_dense(index, item));
        (length..old_length).for_each(|index| self.write_dense(index, Value::HOLE));
        self.set_length(length);
        true
    }

    /// Makes a dense array's elements at least as wide as `kind`.
    pub fn widen_elements(self, vm: &mut Vm, kind: ElementKind) {
        self.reshape_dense(vm, self.element_kind().join(kind), self.capacity());
    }

    /// Gives dense elements a wider kind, another capacity, or both.
    #[inline]
    pub(super) fn reshape_dense(self, vm: &mut Vm, kind: ElementKind, capacity: u32) {
        let old_kind = self.element_kind();
        if capacity != self.capacity() || kind.is_double_array() != old_kind.is_double_array() {
            self.set_elements(kind, self.copy_dense(vm, kind, capacity));
        }
        if kind != old_kind {
            self.set_elements(kind, self.elements());
            vm.note_wider_array(self);
        }
    }

    pub(super) fn copy_dense(self, vm: &mut Vm, kind: ElementKind, capacity: u32) -> Value {
        match Storage::of(self.elements()) {
            Some(boxed) if !kind.is_double_array() && capacity > 0 => {
                boxed.copied(&mut vm.heap, 0..boxed.capacity(), capacity, Value::HOLE).into()
            }
            Some(boxed) => dense_storage(vm, kind, capacity, boxed.iter()),
            None => {
                let element = |index| self.dense_element(index).unwrap_or(Value::HOLE);
                dense_storage(vm, kind, capacity, (0..self.capacity()).map(element))
            }
        }
    }

    pub(super) fn sparse(self) -> Option<Gc<SparseElements>> {
        (self.element_kind() == ElementKind::Sparse).then(|| Gc::of(self.elements()))?
    }

    pub(crate) fn make_sparse(self, vm: &mut Vm) -> Gc<SparseElements> {
        self.sparse().unwrap_or_else(|| {
            let entry = |index| {
                Some((index, Property::data(self.dense_element(index)?, self.element_attributes())))
            };
            // For the few elements of an arguments object, `collect` takes several times as long.
            let mut map = BTreeMap::new();
            map.extend((0..self.capacity()).filter_map(entry));
            vm.heap.account(map.len() * SPARSE_ENTRY_FOOTPRINT);
            let sparse = Gc::new(&mut vm.heap, SparseElements(RefField::new(map)));
            self.set_elements(ElementKind::Sparse, sparse.into());
            sparse
        })
    }

    pub(super) fn own_element(self, vm: &mut Vm, index: u32) -> Option<Property> {
        if let Some(sparse) = self.sparse() {
            let stored = sparse.0.borrow().get(&index).copied();
            return stored.map(|property| self.read_mapped(property)).or_else(|| {
                let string = self.wrapped_string().filter(|string| index < string.len())?;
                Some(Property::data(
                    vm.substring(string, index, index + 1).into(),
                    Attributes::ENUMERABLE,
                ))
            });
        }
        let is_typed = self.element_kind().is_typed();
        let value =
            if is_typed { self.typed_element(vm, index) } else { self.dense_element(index) };
        value.map(|value| Property::data(value, self.element_attributes()))
    }

    /// Those of all elements that are not sparse.
    fn element_attributes(self) -> Attributes {
        if self.element_kind() == ElementKind::Frozen {
            Attributes::ENUMERABLE
        } else {
            Attributes::DEFAULT
        }
    }

    /// Sets or adds an element of any object but a typed array, with no checks.
    pub(super) fn put_element(self, vm: &mut Vm, index: u32, property: Property) {
        if property.attributes == Attributes::DEFAULT
            && self.try_put_dense(vm, index, property.stored)
        {
            return;
        }
        let sparse = self.make_sparse(vm);
        let current = sparse.0.borrow().get(&index).copied();
        sparse.0.borrow_mut().insert(index, self.write_mapped(current, property));
        if current.is_none() {
            vm.heap.account(SPARSE_ENTRY_FOOTPRINT);
        }
        if self.class() == Class::Array && index >= self.length() {
            self.set_length(index + 1);
        }
        if self.is_prototype() {
            vm.note_prototype_element();
        } else if current.is_none() && sparse.0.borrow().len().is_power_of_two() {
            self.try_make_dense(vm, &sparse.0.borrow());
        }
    }

    /// Goes back to dense storage, if only their gaps had made the elements sparse and those have
    /// filled up, as they do in an array that is filled from its end.
    fn try_make_dense(self, vm: &mut Vm, elements: &BTreeMap<u32, Property>) {
        let (length, mut kind) = match self.class() {
            Class::Array if self.length_property().is_writable() => {
                (self.length(), ElementKind::HoleyInt32)
            }
            Class::Object => {
                (elements.last_key_value().map_or(0, |(last, _)| last + 1), ElementKind::Plain)
            }
            _ => return,
        };
        if !(MAX_GAP..=MAX_DENSE_LENGTH).contains(&length)
            || length as usize > MAX_PLACES_PER_ELEMENT * elements.len()
            || !vm.shapes[self.shape()].extensible
            || elements.values().any(|element| element.attributes != Attributes::DEFAULT)
        {
            return;
        }
        if kind != ElementKind::Plain {
            kind = elements.values().fold(kind, |kind, it| kind.join(kind_for(it.stored)));
        }
        self.set_elements(kind, dense_storage(vm, kind, length, std::iter::empty()));
        elements.iter().for_each(|(&index, element)| self.write_dense(index, element.stored));
    }

    /// Refuses one more element if the object has as many as a dense array holds.
    pub(super) fn check_room_for_element(self, vm: &mut Vm) -> JsResult<()> {
        let is_full = match self.sparse() {
            Some(sparse) => sparse.0.borrow().len() >= MAX_DENSE_LENGTH as usize,
            None => (0..MAX_DENSE_LENGTH).rev().all(|index| self.dense_element(index).is_some()),
        };
        if is_full {
            return Err(vm.size_limit_error("Too many elements"));
        }
        Ok(())
    }

    /// Removes an element that is configurable.
    pub(super) fn remove_element(self, vm: &mut Vm, index: u32) {
        if let Some(sparse) = self.sparse() {
            sparse.0.borrow_mut().remove(&index);
        } else {
            self.reshape_dense(vm, self.element_kind().to_holey(), self.capacity());
            self.write_dense(index, Value::HOLE);
        }
    }

    /// The indices of all own elements, in order.
    pub(crate) fn element_indices(self) -> Vec<u32> {
        if let Some(sparse) = self.sparse() {
            let characters = 0..self.wrapped_string().map_or(0, |string| string.len());
            characters.chain(sparse.0.borrow().keys().copied()).collect()
        } else if self.is_dense() {
            let end = if self.class() == Class::Array { self.length() } else { self.capacity() };
            (0..end).filter(|&index| self.dense_element(index).is_some()).collect()
        } else {
            (0..self.length()).collect()
        }
    }

    pub(crate) fn wrapped_string(self) -> Option<crate::JsString> {
        (self.class() == Class::StringWrapper).then(|| self.internal(0).as_string())?
    }
}

impl Vm {
    /// An object around any primitive but `undefined` and `null`.
    pub fn new_wrapper(&mut self, primitive: Value, prototype: Object) -> Object {
        let class = match primitive.unpack() {
            Unpacked::Number(_) => Class::NumberWrapper,
            Unpacked::Boolean(_) => Class::BooleanWrapper,
            Unpacked::Symbol(_) => Class::SymbolWrapper,
            Unpacked::BigInt(_) => Class::BigIntWrapper,
            _ => Class::StringWrapper,
        };
        let wrapper = self.new_object_of(class, Some(prototype));
        wrapper.set_internal(0, primitive);
        if class == Class::StringWrapper {
            // No fast path may take a missing element for an absent one.
            wrapper.make_sparse(self);
        }
        wrapper
    }
}

//! The storage of properties whose keys are not array indices.

use birdstrike_base::layout::{Class, Slot, overflow_capacity};

use crate::globals::GlobalCell;
use crate::heap::Gc;
use crate::shape::Entry;
use crate::{Attributes, Object, Property, PropertyKey, Value, Vm};

/// An object that gets more properties by computed keys is probably a dictionary, and gets a shape
/// of its own.
pub(crate) const MAX_SHARED_PROPERTIES: u32 = 64;

impl Object {
    /// Makes the lazy property with this key, or all of them.
    #[inline]
    pub(crate) fn make_lazy_properties(self, vm: &mut Vm, key: Option<PropertyKey>) {
        if !vm.shapes[self.shape()].has_lazy_properties {
            return;
        }
        if self.class() < Class::FIRST_FUNCTION {
            vm.in_realm(vm.realm_of_global(self), |vm| vm.install_lazy_globals(key));
        } else if key.is_none_or(|key| vm.is_lazy_function_key(key)) {
            self.make_function_properties(vm);
        }
    }

    /// Functions must have all their lazy properties before they change, to keep the key order.
    #[inline]
    fn prepare_change(self, vm: &mut Vm) {
        if self.is_callable() {
            self.make_lazy_properties(vm, None);
        }
    }

    #[inline(always)]
    pub(crate) fn find_named(self, vm: &mut Vm, key: PropertyKey) -> Option<Entry> {
        if vm.shapes[self.shape()].has_lazy_properties {
            self.make_if_missing(vm, key);
        }
        vm.shapes[self.shape()].find(key)
    }

    #[inline(never)]
    fn make_if_missing(self, vm: &mut Vm, key: PropertyKey) {
        if vm.shapes[self.shape()].find(key).is_none() {
            self.make_lazy_properties(vm, Some(key));
        }
    }

    /// Where an own property is, if loads and stores need nothing but its slot.
    #[inline(always)]
    pub(crate) fn plain_slot(self, vm: &Vm, key: PropertyKey) -> Option<Slot> {
        let shape = &vm.shapes[self.shape()];
        let entry = shape.find(key).filter(|entry| entry.attributes == Attributes::DEFAULT)?;
        (!shape.is_watched()).then_some(entry.slot)
    }

    /// Whether this is a *record*: an ordinary object whose shared shape lists all its properties.
    #[inline]
    pub(crate) fn has_shared_keys(self, vm: &Vm) -> bool {
        self.class() == Class::Object
            && self.elements() == vm.empty_storage.into()
            && vm.shapes[self.shape()].is_shared()
    }

    #[inline]
    pub(crate) fn global_cell(self, entry: Entry) -> Option<Gc<GlobalCell>> {
        entry.attributes.has(Attributes::INDIRECT).then(|| Gc::of(self.slot(entry.slot)))?
    }

    #[inline(always)]
    pub(crate) fn read_named(self, entry: Entry) -> Property {
        let stored =
            self.global_cell(entry).map_or_else(|| self.slot(entry.slot), |cell| cell.value());
        Property { stored, attributes: entry.attributes }
    }

    /// Adds a property that the object does not have. Nothing checks that it is extensible.
    pub fn add_named(self, vm: &mut Vm, key: PropertyKey, mut property: Property) {
        debug_assert!(key.as_index().is_none());
        self.prepare_change(vm);
        if self.is_global() {
            property = GlobalCell::wrap(vm, property);
        }
        let shape = &vm.shapes[self.shape()];
        let slot = if shape.is_shared() && shape.slot_count < MAX_SHARED_PROPERTIES {
            let next = vm.shapes.transition(&mut vm.heap, self.shape(), key, property.attributes);
            self.set_shape(next);
            vm.shapes[next].last_slot()
        } else {
            if shape.is_shared() {
                self.set_shape(vm.shapes.detach(&mut vm.heap, self.shape()));
            }
            self.break_watch(vm, "a property was added");
            vm.heap.account(crate::shape::Shapes::ENTRY_FOOTPRINT);
            vm.shapes[self.shape()].append(key, property.attributes)
        };
        self.fill_new_slot(vm, slot, property.stored);
    }

    #[inline]
    pub(crate) fn fill_new_slot(self, vm: &mut Vm, slot: Slot, value: Value) {
        if let Slot::Overflow(index) = slot
            && index >= self.overflow().capacity()
        {
            let (old, capacity) = (self.overflow(), overflow_capacity(index + 1));
            self.set_overflow(old.copied(
                &mut vm.heap,
                0..old.capacity(),
                capacity,
                Value::UNDEFINED,
            ));
        }
        self.set_slot(slot, value);
    }

    /// Changes the value, the attributes or both of a property that the object has.
    pub(crate) fn replace_named(self, vm: &mut Vm, entry: Entry, mut property: Property) {
        let keeps_attributes = entry.attributes.visible() == property.attributes.visible()
            && !entry.attributes.with(property.attributes).has(Attributes::ERROR_TEXT);
        if keeps_attributes {
            return self.write_named(vm, entry, property.stored);
        }
        property.attributes = property.attributes.without(Attributes::INDIRECT);
        if let Some(cell) = self.global_cell(entry) {
            cell.retire(vm);
            property = GlobalCell::wrap(vm, property);
        }
        self.detach_shape(vm, "a property was redefined");
        vm.shapes[self.shape()].set_attributes(entry.key, property.attributes);
        self.set_slot(entry.slot, property.stored);
    }

    fn write_named(self, vm: &mut Vm, entry: Entry, value: Value) {
        if let Some(cell) = self.global_cell(entry) {
            return cell.assign(vm, value);
        }
        if let Some(watched) = vm.shapes[self.shape()].watched()
            && !entry.attributes.has(Attributes::VARIABLE)
        {
            // One assignment before anything relies on the value is likely set-up, as of
            // `F.prototype`. Any other makes the property a variable.
            let is_variable = entry.attributes.has(Attributes::REASSIGNED)
                || (watched.watch.is_some() && self.slot(entry.slot) != value);
            let mark = if is_variable { Attributes::VARIABLE } else { Attributes::REASSIGNED };
            if !entry.attributes.has(Attributes::ACCESSOR) {
                vm.shapes[self.shape()].set_attributes(entry.key, entry.attributes.with(mark));
            }
            if is_variable {
                self.break_watch(vm, "a constant property was assigned");
            }
        }
        self.set_slot(entry.slot, value);
    }

    pub(crate) fn remove_named(self, vm: &mut Vm, entry: Entry) {
        if let Some(cell) = self.global_cell(entry) {
            cell.retire(vm);
        }
        self.detach_shape(vm, "a property was deleted");
        vm.shapes[self.shape()].remove(entry.key);
        self.set_slot(entry.slot, Value::UNDEFINED);
    }

    /// Gives the object a shape that nothing relies on, so that it can change in any way.
    pub(crate) fn detach_shape(self, vm: &mut Vm, reason: &'static str) {
        self.prepare_change(vm);
        self.break_watch(vm, reason);
        self.set_shape(vm.shapes.detach(&mut vm.heap, self.shape()));
    }
}

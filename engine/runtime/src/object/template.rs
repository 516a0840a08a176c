//! Objects that a builtin makes again and again with the same properties, in one step.

use birdstrike_base::layout::{Class, ElementKind, ShapeId, Slot};

use super::elements::dense_storage;
use crate::heap::Trace;
use crate::{Attributes, Object, PropertyKey, Value, Vm};

/// A shape whose properties are all inline.
#[derive(Clone, Copy, Trace)]
pub struct Template(ShapeId);

impl Template {
    /// The keys must differ, and be no indices.
    pub fn new(
        vm: &mut Vm,
        class: Class,
        prototype: Object,
        keys: &[PropertyKey],
        attributes: Attributes,
    ) -> Template {
        assert!(!keys.is_empty());
        let root = vm.root_shape(Some(prototype), class, keys.len() as u32);
        let add = |shape, &key| vm.shapes.transition(&mut vm.heap, shape, key, attributes);
        Template(keys.iter().fold(root, add))
    }

    /// Takes a value for each key.
    #[inline]
    pub fn instantiate(self, vm: &mut Vm, values: &[Value]) -> Object {
        assert!(matches!(vm.shapes[self.0].class, Class::Object | Class::Slotted));
        Object::allocate(vm, self.0, values)
    }

    /// Likewise for a template of arrays, with elements that are no holes.
    #[inline]
    pub fn instantiate_array(self, vm: &mut Vm, values: &[Value], elements: &[Value]) -> Object {
        let (array, length) =
            (Object::allocate_as(vm, Class::Array, self.0, values), elements.len() as u32);
        let storage = dense_storage(vm, ElementKind::PackedAny, length, elements.iter().copied());
        array.set_elements(ElementKind::PackedAny, storage);
        array.set_length(length);
        array.set_array_site(crate::ArraySite::NONE.0);
        array
    }

    /// The first property, if the object still has just what the template gave it.
    #[inline]
    pub fn first_value(self, object: Object) -> Option<Value> {
        self.first_slot(object).map(|slot| object.slot(slot))
    }

    /// Sets it, and tells whether it could. The template's attributes must allow that.
    #[inline]
    pub fn set_first_value(self, object: Object, value: Value) -> bool {
        self.first_slot(object).map(|slot| object.set_slot(slot, value)).is_some()
    }

    #[inline]
    fn first_slot(self, object: Object) -> Option<Slot> {
        (object.shape() == self.0).then(|| Slot::Inline(object.class().inline_slot(0) as u16))
    }
}

//! Changes to a whole record or array that leave its shape shared, so that its like stay monomorphic.

use birdstrike_base::layout::{Class, ElementKind, flags};

use super::named::MAX_SHARED_PROPERTIES;
use crate::{Attributes, Object, Vm};

impl Object {
    /// Replaces the prototype of an extensible record. Tells whether this is one.
    pub(super) fn try_share_prototype(self, vm: &mut Vm, prototype: Option<Object>) -> bool {
        self.try_reshape(vm, prototype, true, Attributes::NONE)
    }

    /// Ends a record's extensibility, and takes these attributes from all its properties. Tells
    /// whether this is a record.
    pub fn try_restrict(self, vm: &mut Vm, forbidden: Attributes) -> bool {
        let is_done = self.try_reshape(vm, self.prototype(vm), false, forbidden);
        if is_done {
            self.make_sparse(vm);
        }
        is_done
    }

    /// Freezes the elements and the length of an array, and leaves them where fast paths can read them,
    /// unless one is missing. Tells whether that has frozen the whole object.
    pub fn try_freeze_array(self, vm: &mut Vm) -> bool {
        // Steps depend on the element kind, so that must not depend on the shape or on feedback.
        let kind = self.element_kind();
        if !kind.is_dense_array() || (0..self.length()).any(|it| self.dense_element(it).is_none()) {
            return false;
        }
        let boxed = match kind.is_double_array() {
            true => self.copy_dense(vm, ElementKind::PackedAny, self.length()),
            false => self.elements(),
        };
        self.set_elements(ElementKind::Frozen, boxed);
        self.cell().set_flag(flags::ARRAY_LENGTH_READ_ONLY);
        let old = &vm.shapes[self.shape()];
        let is_bare = old.is_shared() && old.slot_count == 0;
        if is_bare {
            self.set_shape(vm.root_shape_with(
                old.prototype,
                Class::Array,
                old.inline_capacity,
                false,
            ));
        }
        is_bare
    }

    /// Adding the same keys to a root of the same size gives them the same slots.
    fn try_reshape(
        self,
        vm: &mut Vm,
        prototype: Option<Object>,
        extensible: bool,
        forbidden: Attributes,
    ) -> bool {
        let old = &vm.shapes[self.shape()];
        if !self.has_shared_keys(vm) || old.slot_count > MAX_SHARED_PROPERTIES {
            return false;
        }
        let (entries, capacity) = (old.entries(), old.inline_capacity);
        let mut shape = vm.root_shape_with(prototype, self.class(), capacity, extensible);
        assert_eq!(vm.shapes[shape].inline_capacity, capacity);
        for entry in entries {
            let lost = if entry.key.is_private() { Attributes::NONE } else { forbidden };
            let attributes = entry.attributes.without(lost);
            shape = vm.shapes.transition(&mut vm.heap, shape, entry.key, attributes);
        }
        self.set_shape(shape);
        true
    }
}

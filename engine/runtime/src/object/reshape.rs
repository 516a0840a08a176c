//! Changes to a whole record that leave its shape shared, so that its like stay monomorphic.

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

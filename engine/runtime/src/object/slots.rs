//! Ordinary objects whose internal slots are a Rust value: maps, promises, iterators and the like.

use birdstrike_base::layout::Class;

use crate::heap::{Gc, Trace};
use crate::{JsResult, Object, Value, Vm};

/// The internal slots of a kind of object. They are shared, so what changes is in a `Cell` or a
/// `RefCell`. A collection reads them: hold no mutable borrow across a call into JavaScript.
pub trait InternalSlots: Trace + 'static {
    /// What messages call such an object.
    const NAME: &'static str;

    /// The state that a program could observe, for the digest that compares tiers.
    fn observable(&self) -> Vec<Value> {
        Vec::new()
    }
}

impl Vm {
    pub fn new_object_with<T: InternalSlots>(&mut self, prototype: Object, slots: T) -> Object {
        let object = self.new_object_of(Class::Slotted, Some(prototype));
        object.set_internal(0, Gc::new_slots(&mut self.heap, slots).into());
        object
    }

    /// The standard's RequireInternalSlot.
    #[inline]
    pub fn require_slots<T: InternalSlots>(&mut self, value: Value) -> JsResult<Gc<T>> {
        value.slots().ok_or_else(|| self.not_a(value, &format!("an instance of {}", T::NAME)))
    }
}

impl Object {
    /// The internal slots, if they are of this type.
    #[inline]
    pub fn slots<T: InternalSlots>(self) -> Option<Gc<T>> {
        (self.class() == Class::Slotted).then(|| Gc::of_slots(self.internal(0)))?
    }

    /// The name of the object's internal slots, or else of its class.
    pub fn class_name(self) -> String {
        let slots =
            (self.class() == Class::Slotted).then(|| self.internal(0).as_cell()?.slots_name());
        slots.flatten().map_or_else(|| format!("{:?}", self.class()), str::to_owned)
    }
}

impl Value {
    #[inline]
    pub fn slots<T: InternalSlots>(self) -> Option<Gc<T>> {
        self.as_object()?.slots()
    }
}

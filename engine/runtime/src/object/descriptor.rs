//! Properties and property descriptors.

use birdstrike_base::layout::storage::{GETTER, SETTER};

use crate::heap::{Storage, Trace};
use crate::{Attributes, Value, Vm};

/// An own property.
#[derive(Clone, Copy, Debug, Trace)]
pub struct Property {
    /// For an accessor, a storage of getter and setter, which never changes.
    pub(crate) stored: Value,
    pub attributes: Attributes,
}

impl Property {
    pub fn data(value: Value, attributes: Attributes) -> Property {
        Property { stored: value, attributes }
    }

    /// Either function may be `undefined`.
    pub fn accessor(vm: &mut Vm, getter: Value, setter: Value, attributes: Attributes) -> Property {
        let stored = Storage::from_slice(&mut vm.heap, &[getter, setter]).into();
        Property {
            stored,
            attributes: attributes.without(Attributes::WRITABLE).with(Attributes::ACCESSOR),
        }
    }

    /// The value, unless this is an accessor.
    pub fn value(self) -> Option<Value> {
        (!self.attributes.has(Attributes::ACCESSOR)).then_some(self.stored)
    }

    /// The getter and the setter, if this is an accessor.
    pub fn accessors(self) -> Option<(Value, Value)> {
        let pair =
            Storage::of(self.stored).filter(|_| self.attributes.has(Attributes::ACCESSOR))?;
        Some((pair.get(GETTER), pair.get(SETTER)))
    }

    pub fn is_writable(self) -> bool {
        self.attributes.has(Attributes::WRITABLE)
    }

    pub fn is_enumerable(self) -> bool {
        self.attributes.has(Attributes::ENUMERABLE)
    }

    pub fn is_configurable(self) -> bool {
        self.attributes.has(Attributes::CONFIGURABLE)
    }
}

/// The standard's Property Descriptor. It has either `get` and `set`, or `value` and `writable`.
#[derive(Clone, Copy, Debug, Default, Trace)]
pub struct Descriptor {
    pub value: Option<Value>,
    pub writable: Option<bool>,
    pub get: Option<Value>,
    pub set: Option<Value>,
    pub enumerable: Option<bool>,
    pub configurable: Option<bool>,
}

impl Descriptor {
    pub fn data(value: Value, attributes: Attributes) -> Descriptor {
        Descriptor {
            value: Some(value),
            writable: Some(attributes.has(Attributes::WRITABLE)),
            enumerable: Some(attributes.has(Attributes::ENUMERABLE)),
            configurable: Some(attributes.has(Attributes::CONFIGURABLE)),
            ..Descriptor::default()
        }
    }

    pub fn is_accessor(&self) -> bool {
        self.get.is_some() || self.set.is_some()
    }

    pub fn is_data(&self) -> bool {
        self.value.is_some() || self.writable.is_some()
    }

    /// The standard's IsCompatiblePropertyDescriptor, for a property that exists.
    pub(crate) fn may_replace(&self, vm: &mut Vm, current: Property) -> bool {
        if current.is_configurable() {
            return true;
        }
        if self.configurable == Some(true) || self.enumerable == Some(!current.is_enumerable()) {
            return false;
        }
        let mut keeps = |new: Option<Value>, old| new.is_none_or(|new| vm.same_value(new, old));
        match current.accessors() {
            Some((getter, setter)) => {
                !self.is_data() && keeps(self.get, getter) && keeps(self.set, setter)
            }
            None if self.is_accessor() => false,
            None => {
                current.is_writable()
                    || (self.writable != Some(true) && keeps(self.value, current.stored))
            }
        }
    }

    /// The property that results from applying this descriptor to `current`.
    pub(crate) fn apply_to(&self, vm: &mut Vm, current: Option<Property>) -> Property {
        let current = current.unwrap_or(Property::data(Value::UNDEFINED, Attributes::NONE));
        let attributes = Attributes::NONE
            .with_if(Attributes::ENUMERABLE, self.enumerable.unwrap_or(current.is_enumerable()))
            .with_if(
                Attributes::CONFIGURABLE,
                self.configurable.unwrap_or(current.is_configurable()),
            );
        if self.is_accessor() || (!self.is_data() && current.accessors().is_some()) {
            let (getter, setter) =
                current.accessors().unwrap_or((Value::UNDEFINED, Value::UNDEFINED));
            return Property::accessor(
                vm,
                self.get.unwrap_or(getter),
                self.set.unwrap_or(setter),
                attributes,
            );
        }
        let attributes = attributes
            .with_if(Attributes::WRITABLE, self.writable.unwrap_or(current.is_writable()))
            .with_if(
                Attributes::ERROR_TEXT,
                self.value.is_none() && current.attributes.has(Attributes::ERROR_TEXT),
            );
        Property::data(self.value.or(current.value()).unwrap_or(Value::UNDEFINED), attributes)
    }
}

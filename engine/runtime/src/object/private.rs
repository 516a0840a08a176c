//! Private elements: named properties whose keys are private symbols.
//!
//! They are always own, proxies and frozen objects can have them, and no list of keys shows them.
//! [`Vm::get`] and [`Vm::set`] with such a key are the standard's PrivateGet and PrivateSet, so
//! that they share the inline caches.

use birdstrike_base::touch::TouchKind;

use crate::{JsResult, Object, Property, PropertyKey, Value, Vm};

impl Object {
    /// The standard's PrivateElementFind.
    pub fn private_element(self, vm: &mut Vm, key: PropertyKey) -> Option<Property> {
        vm.shapes[self.shape()].find(key).map(|entry| self.read_named(entry))
    }
}

impl Vm {
    /// The standard's PrivateFieldAdd and PrivateMethodOrAccessorAdd. A method is a data property
    /// that is not writable.
    pub fn add_private(
        &mut self,
        object: Object,
        key: PropertyKey,
        property: Property,
    ) -> JsResult<()> {
        if object.private_element(self, key).is_some() {
            return Err(self.type_error(&format!("Cannot initialize {} twice", key.to_text())));
        }
        // The standard allows this, and a proposal that some engines already follow does not.
        if !self.shapes[object.shape()].extensible {
            self.touch(TouchKind::LatePrivateElement);
        }
        object.add_named(self, key, property);
        Ok(())
    }

    fn require_private(&mut self, base: Value, key: PropertyKey) -> JsResult<(Object, Property)> {
        let found =
            base.as_object().and_then(|object| Some((object, object.private_element(self, key)?)));
        found.ok_or_else(|| self.not_a(base, &format!("an object that has {}", key.to_text())))
    }

    pub(crate) fn get_private(&mut self, base: Value, key: PropertyKey) -> JsResult<Value> {
        let (_, property) = self.require_private(base, key)?;
        match property.accessors() {
            None => Ok(property.stored),
            Some((Value::UNDEFINED, _)) => {
                Err(self.type_error(&format!("{} has no getter", key.to_text())))
            }
            Some((getter, _)) => self.call(getter, base, &[]),
        }
    }

    pub(crate) fn set_private(
        &mut self,
        base: Value,
        key: PropertyKey,
        value: Value,
    ) -> JsResult<()> {
        let (object, property) = self.require_private(base, key)?;
        match property.accessors() {
            None if property.is_writable() => {
                object.put(self, key, Property::data(value, property.attributes.visible()));
                Ok(())
            }
            Some((_, setter)) if !setter.is_undefined() => {
                self.call(setter, base, &[value]).map(drop)
            }
            _ => Err(self.type_error(&format!("Cannot assign to {}", key.to_text()))),
        }
    }
}

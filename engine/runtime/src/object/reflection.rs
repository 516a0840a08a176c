//! Property descriptors as the objects that programs see.

use crate::{Attributes, Descriptor, JsResult, Object, Property, Value, Vm};

impl Descriptor {
    /// The standard's ToPropertyDescriptor.
    pub fn from_object(vm: &mut Vm, fields: Value) -> JsResult<Descriptor> {
        let object = fields.as_object().ok_or_else(|| vm.not_a(fields, "an object"))?;
        let field = |vm: &mut Vm, key| {
            object.has_property(vm, key)?.then(|| vm.get(fields, key)).transpose()
        };
        let accessor = |vm: &mut Vm, key| match field(vm, key)? {
            Some(value) if !value.is_undefined() && value.as_function().is_none() => {
                Err(vm.not_a(value, "a function"))
            }
            other => Ok(other),
        };
        let descriptor = Descriptor {
            enumerable: field(vm, vm.names.enumerable)?.map(Value::is_truthy),
            configurable: field(vm, vm.names.configurable)?.map(Value::is_truthy),
            value: field(vm, vm.names.value)?,
            writable: field(vm, vm.names.writable)?.map(Value::is_truthy),
            get: accessor(vm, vm.names.get)?,
            set: accessor(vm, vm.names.set)?,
        };
        if descriptor.is_accessor() && descriptor.is_data() {
            return Err(
                vm.type_error("A property cannot have both accessors and a value or 'writable'")
            );
        }
        Ok(descriptor)
    }

    /// The standard's FromPropertyDescriptor.
    pub fn to_object(self, vm: &mut Vm) -> Object {
        let names = &vm.names;
        let fields = [
            (names.value, self.value),
            (names.writable, self.writable.map(Value::from)),
            (names.get, self.get),
            (names.set, self.set),
            (names.enumerable, self.enumerable.map(Value::from)),
            (names.configurable, self.configurable.map(Value::from)),
        ];
        let object = vm.new_object();
        for (key, value) in fields {
            if let Some(value) = value {
                object.add_named(vm, key, Property::data(value, Attributes::DEFAULT));
            }
        }
        object
    }
}

impl From<Property> for Descriptor {
    fn from(property: Property) -> Descriptor {
        let data = Descriptor::data(property.stored, property.attributes);
        property.accessors().map_or(data, |(get, set)| Descriptor {
            value: None,
            writable: None,
            get: Some(get),
            set: Some(set),
            ..data
        })
    }
}

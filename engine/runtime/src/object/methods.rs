//! The standard's internal methods of objects, with no caching.

use birdstrike_base::layout::Class;
use birdstrike_base::touch::TouchKind;

use crate::{
    Attributes, Descriptor, JsResult, Object, Property, PropertyKey, RootedVec, Value, Vm,
};

impl Object {
    pub fn get_prototype_of(self, vm: &mut Vm) -> JsResult<Option<Object>> {
        if let Some(proxy) = self.as_proxy() {
            return proxy.get_prototype_of(vm);
        }
        Ok(self.prototype(vm))
    }

    pub fn set_prototype_of(self, vm: &mut Vm, prototype: Option<Object>) -> JsResult<bool> {
        if let Some(proxy) = self.as_proxy() {
            return proxy.set_prototype_of(vm, prototype);
        }
        if prototype == self.prototype(vm) {
            return Ok(true);
        }
        let makes_cycle =
            std::iter::successors(prototype, |link| link.prototype(vm)).any(|link| link == self);
        if makes_cycle || !self.is_extensible(vm)? || vm.is_object_prototype(self) {
            return Ok(false);
        }
        self.replace_prototype(vm, prototype);
        Ok(true)
    }

    pub fn is_extensible(self, vm: &mut Vm) -> JsResult<bool> {
        if let Some(proxy) = self.as_proxy() {
            return proxy.is_extensible(vm);
        }
        Ok(vm.shapes[self.shape()].extensible)
    }

    pub fn prevent_extensions(self, vm: &mut Vm) -> JsResult<bool> {
        if let Some(proxy) = self.as_proxy() {
            return proxy.prevent_extensions(vm);
        }
        if self.class() == Class::TypedArray && !self.has_fixed_length() {
            return Ok(false);
        }
        if self.is_extensible(vm)? && !self.try_restrict(vm, Attributes::NONE) {
            self.make_lazy_properties(vm, None);
            if self.is_dense() {
                self.make_sparse(vm);
            }
            self.detach_shape(vm, "an object stopped being extensible");
            vm.shapes[self.shape()].extensible = false;
        }
        Ok(true)
    }

    /// The own property, with no touch noted.
    #[inline(always)]
    pub(crate) fn own_property(self, vm: &mut Vm, key: PropertyKey) -> Option<Property> {
        if let Some(index) = key.as_index() {
            return self.own_element(vm, index);
        }
        if key == vm.names.length {
            if self.class() == Class::Array {
                return Some(self.length_property());
            }
            if let Some(string) = self.wrapped_string() {
                return Some(Property::data(string.len().into(), Attributes::NONE));
            }
        }
        self.find_named(vm, key).map(|entry| self.read_named(entry))
    }

    pub fn get_own_property(self, vm: &mut Vm, key: PropertyKey) -> JsResult<Option<Property>> {
        if let Some(proxy) = self.as_proxy() {
            return proxy.get_own_property(vm, key);
        }
        Ok(self.own_property(vm, key).inspect(|property| vm.note_read(*property)))
    }

    /// The nearest property on the prototype chain, and the object that has it. It does not look
    /// into or beyond a proxy.
    pub(crate) fn find_property(self, vm: &mut Vm, key: PropertyKey) -> Option<(Object, Property)> {
        let (holder, property) = self.look_up(vm, key);
        Some((holder, property?))
    }

    /// The object at which a search along the shapes' prototypes ends, and its property.
    #[inline]
    fn look_up(self, vm: &mut Vm, key: PropertyKey) -> (Object, Option<Property>) {
        let mut holder = self;
        loop {
            let property = holder.own_property(vm, key);
            match holder.prototype(vm) {
                Some(next) if property.is_none() && !holder.owns_numeric_key(key) => holder = next,
                _ => return (holder, property),
            }
        }
    }

    pub fn has_property(self, vm: &mut Vm, key: PropertyKey) -> JsResult<bool> {
        if key.is_private() {
            return Ok(self.private_element(vm, key).is_some());
        }
        match self.look_up(vm, key) {
            (_, Some(_)) => Ok(true),
            (last, None) => last.as_proxy().map_or(Ok(false), |proxy| proxy.has_property(vm, key)),
        }
    }

    pub fn get_with_receiver(
        self,
        vm: &mut Vm,
        key: PropertyKey,
        receiver: Value,
    ) -> JsResult<Value> {
        let (last, property) = self.look_up(vm, key);
        let Some(property) = property else {
            return last
                .as_proxy()
                .map_or(Ok(Value::UNDEFINED), |proxy| proxy.get(vm, key, receiver));
        };
        vm.note_read(property);
        match property.accessors() {
            None => Ok(property.stored),
            Some((Value::UNDEFINED, _)) => Ok(Value::UNDEFINED),
            Some((getter, _)) => vm.call(getter, receiver, &[]),
        }
    }

    /// The standard's `[[Set]]`, which tells whether it was allowed.
    pub fn set_with_receiver(
        self,
        vm: &mut Vm,
        key: PropertyKey,
        value: Value,
        receiver: Value,
    ) -> JsResult<bool> {
        let mut holder = self;
        let found = loop {
            if let Some(proxy) = holder.as_proxy() {
                return proxy.set(vm, key, value, receiver);
            }
            if holder.owns_numeric_key(key) && receiver == holder.into() {
                let numeric = vm.to_element(holder.element_kind(), value)?;
                key.as_index().map(|index| holder.set_typed_element(vm, index, numeric));
                return Ok(true);
            }
            match (holder.own_property(vm, key), holder.prototype(vm)) {
                (None, _) if holder.owns_numeric_key(key) => return Ok(true),
                (None, Some(prototype)) => holder = prototype,
                (found, _) => break found,
            }
        };
        match found.map(|property| (property.accessors(), property.is_writable())) {
            Some((Some((_, Value::UNDEFINED)), _) | (None, false)) => return Ok(false),
            Some((Some((_, setter)), _)) => {
                return vm.call(setter, receiver, &[value]).map(|_| true);
            }
            _ => {}
        }
        let Some(receiver) = receiver.as_object() else { return Ok(false) };
        // The search has begun at this object, and found that it lacks the key.
        if (receiver == self && self.class() == Class::Object && key.as_index().is_none())
            && (found.is_none() || holder != self)
            && vm.shapes[self.shape()].extensible
        {
            self.add_named(vm, key, Property::data(value, Attributes::DEFAULT));
            return Ok(true);
        }
        let descriptor = match receiver.own_attributes(vm, key)? {
            Some(existing) if !existing.has(Attributes::WRITABLE) => return Ok(false),
            Some(_) => Descriptor { value: Some(value), ..Descriptor::default() },
            None => Descriptor::data(value, Attributes::DEFAULT),
        };
        receiver.define_own_property(vm, key, descriptor)
    }

    pub fn define_own_property(
        self,
        vm: &mut Vm,
        key: PropertyKey,
        descriptor: Descriptor,
    ) -> JsResult<bool> {
        if let Some(proxy) = self.as_proxy() {
            return proxy.define_own_property(vm, key, descriptor);
        }
        let is_array = self.class() == Class::Array;
        if is_array && key == vm.names.length {
            return self.define_length(vm, descriptor);
        }
        if self.owns_numeric_key(key) {
            return self.define_typed_element(vm, key, descriptor);
        }
        let current = self.own_property(vm, key);
        let is_allowed = match (current, key.as_index()) {
            (Some(current), _) => descriptor.may_replace(vm, current),
            (None, Some(index))
                if is_array && index >= self.length() && !self.length_property().is_writable() =>
            {
                false
            }
            (None, _) => self.is_extensible(vm)?,
        };
        // This covers a string wrapper's own properties, which have no storage.
        let cannot_change =
            current.is_some_and(|current| !current.is_configurable() && !current.is_writable());
        if is_allowed && !cannot_change {
            if current.is_none() && key.as_index().is_some() {
                self.check_room_for_element(vm)?;
            }
            let property = descriptor.apply_to(vm, current);
            self.put(vm, key, property);
        }
        Ok(is_allowed)
    }

    fn define_typed_element(
        self,
        vm: &mut Vm,
        key: PropertyKey,
        descriptor: Descriptor,
    ) -> JsResult<bool> {
        let Some(index) = key.as_index().filter(|&index| index < self.length()) else {
            return Ok(false);
        };
        let flags = [descriptor.configurable, descriptor.enumerable, descriptor.writable];
        if descriptor.is_accessor() || flags.contains(&Some(false)) {
            return Ok(false);
        }
        if let Some(value) = descriptor.value {
            let numeric = vm.to_element(self.element_kind(), value)?;
            self.set_typed_element(vm, index, numeric);
        }
        Ok(true)
    }

    /// Assigns to an own property of a dictionary, or to a sparse element, if it is plain data.
    #[inline]
    pub(crate) fn try_overwrite(self, vm: &Vm, key: PropertyKey, value: Value) -> bool {
        let Some(index) = key.as_index() else {
            return self.plain_slot(vm, key).map(|slot| self.set_slot(slot, value)).is_some();
        };
        let Some(sparse) = self.sparse() else { return false };
        let mut elements = sparse.0.borrow_mut();
        let plain = elements.get_mut(&index).filter(|it| it.attributes == Attributes::DEFAULT);
        plain.map(|property| property.stored = value).is_some()
    }

    /// Adds or replaces an ordinary own property, with no checks.
    pub fn put(self, vm: &mut Vm, key: PropertyKey, property: Property) {
        match key.as_index() {
            Some(index) => self.put_element(vm, index, property),
            None => match self.find_named(vm, key) {
                Some(entry) => self.replace_named(vm, entry, property),
                None => self.add_named(vm, key, property),
            },
        }
    }

    pub fn delete(self, vm: &mut Vm, key: PropertyKey) -> JsResult<bool> {
        if let Some(proxy) = self.as_proxy() {
            return proxy.delete(vm, key);
        }
        let Some(property) = self.own_property(vm, key) else { return Ok(true) };
        if !property.is_configurable() || self.owns_numeric_key(key) {
            return Ok(false);
        }
        if let Some(index) = key.as_index() {
            self.remove_element(vm, index);
        } else if let Some(entry) = self.find_named(vm, key) {
            self.remove_named(vm, entry);
        }
        Ok(true)
    }

    /// The own keys in the standard's order, with no touch noted.
    pub(crate) fn keys(self, vm: &mut Vm) -> Vec<PropertyKey> {
        self.make_lazy_properties(vm, None);
        let mut keys: Vec<_> = self.element_indices().into_iter().map(PropertyKey::index).collect();
        keys.extend(
            matches!(self.class(), Class::Array | Class::StringWrapper).then_some(vm.names.length),
        );
        let entries = vm.shapes[self.shape()].entries();
        let named = entries.iter().map(|entry| entry.key);
        keys.extend(named.clone().filter(|key| !key.is_symbol()));
        keys.extend(named.filter(|key| key.is_symbol() && !key.is_private()));
        keys
    }

    /// The standard's `[[OwnPropertyKeys]]`.
    pub fn own_keys(self, vm: &mut Vm) -> JsResult<RootedVec<PropertyKey>> {
        // Engines give functions and errors own properties of their choosing.
        if self.is_builtin()
            || (self.is_callable() && !self.is_proxy())
            || matches!(self.class(), Class::Error | Class::Arguments)
        {
            vm.touch(TouchKind::BuiltinKeyOrder);
        }
        self.own_keys_in_any_order(vm)
    }

    /// The own keys for a caller that will keep only the enumerable ones. Their order is
    /// specified in every object but the global one.
    pub fn own_keys_to_enumerate(self, vm: &mut Vm) -> JsResult<RootedVec<PropertyKey>> {
        if self.is_global() { self.own_keys(vm) } else { self.own_keys_in_any_order(vm) }
    }

    /// The own keys for a caller that treats all alike, so that their order cannot show.
    pub fn own_keys_in_any_order(self, vm: &mut Vm) -> JsResult<RootedVec<PropertyKey>> {
        if let Some(proxy) = self.as_proxy() {
            return proxy.own_keys(vm);
        }
        self.check_key_count(vm)?;
        let keys = self.keys(vm);
        Ok(vm.root(keys))
    }

    /// The attributes of an own property. Its value is not read, so this is no touch.
    pub fn own_attributes(self, vm: &mut Vm, key: PropertyKey) -> JsResult<Option<Attributes>> {
        let property = match self.as_proxy() {
            Some(proxy) => proxy.get_own_property(vm, key)?,
            None => self.own_property(vm, key),
        };
        Ok(property.map(|property| property.attributes))
    }

    /// The standard's HasOwnProperty.
    #[inline]
    pub fn has_own_property(self, vm: &mut Vm, key: PropertyKey) -> JsResult<bool> {
        let shape = &vm.shapes[self.shape()];
        if self.class() == Class::Object && !shape.has_lazy_properties && key.as_index().is_none() {
            return Ok(shape.find(key).is_some());
        }
        Ok(self.own_attributes(vm, key)?.is_some())
    }

    /// Whether the object has an enumerable own property with this key.
    pub fn has_enumerable(self, vm: &mut Vm, key: PropertyKey) -> JsResult<bool> {
        Ok(self.own_attributes(vm, key)?.is_some_and(|own| own.has(Attributes::ENUMERABLE)))
    }
}

impl Vm {
    #[inline]
    fn note_read(&mut self, property: Property) {
        if property.attributes.has(Attributes::ERROR_TEXT) {
            self.touch(TouchKind::ErrorText);
        }
    }
}

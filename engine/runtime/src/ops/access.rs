//! Property access on any value, and the standard's operations that are built on it.

use birdstrike_base::builtin::Builtin;
use birdstrike_base::layout::Class;

use crate::{Attributes, Descriptor, JsResult, Object, PropertyKey, Throw, Value, Vm};

/// The most arguments that `apply` passes.
const MAX_APPLIED_ARGUMENTS: u64 = 1 << 20;

impl Vm {
    pub(crate) fn nullish_base_error(&mut self, base: Value, key: &str, verb: &str) -> Throw {
        let message = format!("Cannot {verb} property '{key}' of {}", self.describe(base));
        self.type_error(&message)
    }

    /// The object at which a lookup on `base` starts.
    fn lookup_start(&mut self, base: Value, key: PropertyKey, verb: &str) -> JsResult<Object> {
        let start = base.as_object().or_else(|| self.prototype_of_shape(base.receiver_shape()?));
        start.ok_or_else(|| self.nullish_base_error(base, &key.to_text(), verb))
    }

    /// The own property of a primitive string.
    fn string_property(&mut self, base: Value, key: PropertyKey) -> Option<Value> {
        let string = base.as_string()?;
        match key.as_index() {
            Some(index) => {
                (index < string.len()).then(|| self.substring(string, index, index + 1).into())
            }
            None => (key == self.names.length).then(|| string.len().into()),
        }
    }

    pub(crate) fn get_uncached(&mut self, base: Value, key: PropertyKey) -> JsResult<Value> {
        match self.string_property(base, key) {
            Some(value) => Ok(value),
            None if key.is_private() => self.get_private(base, key),
            None => self.lookup_start(base, key, "read")?.get_with_receiver(self, key, base),
        }
    }

    pub(crate) fn set_uncached(
        &mut self,
        base: Value,
        key: PropertyKey,
        value: Value,
        strict: bool,
    ) -> JsResult<()> {
        if key.is_private() {
            return self.set_private(base, key, value);
        }
        let is_allowed = self.string_property(base, key).is_none()
            && self.lookup_start(base, key, "set")?.set_with_receiver(self, key, value, base)?;
        if !is_allowed && strict {
            let message =
                format!("Cannot set property '{}' of {}", key.to_text(), self.describe(base));
            return Err(self.type_error(&message));
        }
        Ok(())
    }

    /// The standard's GetMethod.
    pub fn get_method(&mut self, base: Value, key: PropertyKey) -> JsResult<Option<Value>> {
        match self.get(base, key)? {
            method if method.is_nullish() => Ok(None),
            method if method.as_function().is_some() => Ok(Some(method)),
            other => Err(self.not_a(other, "a function")),
        }
    }

    /// The key of an index up to 2^53.
    #[inline]
    pub fn index_key(&mut self, index: u64) -> PropertyKey {
        self.number_key(index as f64)
    }

    /// `object[index]`.
    #[inline]
    pub fn get_index(&mut self, object: Object, index: u64) -> JsResult<Value> {
        if let Some(value) = u32::try_from(index).ok().and_then(|index| object.dense_element(index))
        {
            return Ok(value);
        }
        let key = self.index_key(index);
        self.get(object.into(), key)
    }

    /// `object[index] = value`, as strict code does it.
    #[inline]
    pub fn set_index(&mut self, object: Object, index: u64, value: Value) -> JsResult<()> {
        if let Ok(index) = u32::try_from(index)
            && (object.try_overwrite_element(index, value)
                || (self.watches.no_prototype_elements.holds()
                    && object.try_put_dense(self, index, value)))
        {
            return Ok(());
        }
        let key = self.index_key(index);
        self.set(object.into(), key, value, true)
    }

    /// The standard's DefinePropertyOrThrow.
    pub fn define_or_throw(
        &mut self,
        object: Object,
        key: PropertyKey,
        descriptor: Descriptor,
    ) -> JsResult<()> {
        if object.define_own_property(self, key, descriptor)? {
            return Ok(());
        }
        Err(self.type_error(&format!("Cannot define property '{}'", key.to_text())))
    }

    /// The standard's CreateDataPropertyOrThrow.
    pub fn create_data_property(
        &mut self,
        object: Object,
        key: PropertyKey,
        value: Value,
    ) -> JsResult<()> {
        if key.as_index().is_some_and(|index| object.try_put_dense(self, index, value)) {
            return Ok(());
        }
        self.define_or_throw(object, key, Descriptor::data(value, Attributes::DEFAULT))
    }

    /// The standard's DeletePropertyOrThrow.
    pub fn delete_or_throw(&mut self, object: Object, key: PropertyKey) -> JsResult<()> {
        if object.delete(self, key)? {
            return Ok(());
        }
        Err(self.type_error(&format!("Cannot delete property '{}'", key.to_text())))
    }

    /// The standard's LengthOfArrayLike.
    #[inline]
    pub fn length_of_array_like(&mut self, object: Object) -> JsResult<u64> {
        if object.class() == Class::Array {
            return Ok(object.length().into());
        }
        let length = self.get(object.into(), self.names.length)?;
        self.to_length(length)
    }

    /// The standard's CreateListFromArrayLike, for the time of a call.
    #[inline]
    pub fn with_arguments(
        &mut self,
        list: Value,
        call: impl FnOnce(&mut Vm, &[Value]) -> JsResult<Value>,
    ) -> JsResult<Value> {
        let Some(object) = list.as_object() else {
            return Err(self.not_a(list, "a list of arguments"));
        };
        let length = self.length_of_array_like(object)?;
        if length > MAX_APPLIED_ARGUMENTS {
            return Err(self.size_limit_error("Too many arguments"));
        }
        self.with_values(length as usize, |vm, index| vm.get_index(object, index as u64), call)
    }

    /// Gathers values by their indices, and keeps them alive while `work` runs.
    #[inline]
    pub(crate) fn with_values(
        &mut self,
        count: usize,
        value_at: impl Fn(&mut Vm, usize) -> JsResult<Value>,
        work: impl FnOnce(&mut Vm, &[Value]) -> JsResult<Value>,
    ) -> JsResult<Value> {
        let mut on_stack = [Value::UNDEFINED; 8];
        if let Some(values) = on_stack.get_mut(..count) {
            for (index, value) in values.iter_mut().enumerate() {
                *value = value_at(self, index)?;
            }
            return work(self, values);
        }
        let values = self.root(Vec::with_capacity(count));
        for index in 0..count {
            values.push(value_at(self, index)?);
        }
        work(self, &values.as_slice())
    }

    /// The `instanceof` operator.
    pub fn instance_of(&mut self, value: Value, constructor: Value) -> JsResult<bool> {
        let Some(object) = constructor.as_object() else {
            return Err(self.not_a(constructor, "callable"));
        };
        match self.get_of_constructor(object, self.symbols.has_instance)? {
            method if !method.is_nullish() && !self.is_standard_has_instance(method) => {
                self.call(method, constructor, &[value]).map(Value::is_truthy)
            }
            method if method.is_nullish() && !object.is_callable() => {
                Err(self.not_a(constructor, "callable"))
            }
            _ => self.ordinary_has_instance(constructor, value),
        }
    }

    /// Whether the value is `Function.prototype[Symbol.hasInstance]`.
    pub fn is_standard_has_instance(&self, method: Value) -> bool {
        method.as_object().and_then(|method| self.builtin_of(method))
            == Some(Builtin::FunctionHasInstance)
    }

    /// The standard's OrdinaryHasInstance.
    pub fn ordinary_has_instance(&mut self, constructor: Value, value: Value) -> JsResult<bool> {
        let Some(function) = constructor.as_function() else { return Ok(false) };
        if let Some(target) = function.bound_target() {
            self.check_stack()?;
            return self.instance_of(value, target.into());
        }
        let Some(object) = value.as_object() else { return Ok(false) };
        let prototype = self.get_of_constructor(function, self.names.prototype)?;
        let Some(prototype) = prototype.as_object() else {
            return Err(self.not_a(prototype, "a prototype object"));
        };
        object.inherits_from(self, prototype)
    }
}

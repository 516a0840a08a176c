//! Names that are properties of an object: that of a `with`, or that of the variables of an `eval`.

use crate::{JsResult, Object, PropertyKey, Value, Vm};

impl Vm {
    /// The standard's HasBinding, for a `with`.
    pub(super) fn with_has(&mut self, object: Object, name: PropertyKey) -> JsResult<bool> {
        if !object.has_property(self, name)? {
            return Ok(false);
        }
        let unscopables = self.get(object.into(), self.symbols.unscopables)?;
        Ok(unscopables.as_object().is_none() || !self.get(unscopables, name)?.is_truthy())
    }

    /// Whether the object still has a name that was found in it. Strict code throws if not.
    fn still_has(&mut self, object: Object, name: PropertyKey, strict: bool) -> JsResult<bool> {
        match object.has_property(self, name)? {
            false if strict => Err(self.not_defined_error(name)),
            has => Ok(has),
        }
    }

    pub(super) fn get_binding(
        &mut self,
        object: Object,
        name: PropertyKey,
        strict: bool,
    ) -> JsResult<Value> {
        match self.still_has(object, name, strict)? {
            true => self.get(object.into(), name),
            false => Ok(Value::UNDEFINED),
        }
    }

    pub(super) fn set_binding(
        &mut self,
        object: Object,
        name: PropertyKey,
        value: Value,
        strict: bool,
    ) -> JsResult<()> {
        self.still_has(object, name, strict)?;
        self.set(object.into(), name, value, strict)
    }
}

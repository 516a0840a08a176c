//! Classes: linking them, and the accesses to their fields and through `super`.

use std::cell::Cell;

use birdstrike_base::feedback::MAX_POLYMORPHISM;
use birdstrike_base::layout::{Class, ShapeId};
use birdstrike_bytecode::FieldOp;

use crate::cache::{Access, CacheEntry, Handler};
use crate::heap::{Field, Trace};
use crate::{Attributes, Intrinsic, JsResult, Object, Property, PropertyKey, Value, Vm};

/// The inline cache of one `Field` instruction. Each evaluation of a class has its own private
/// names and homes, so the cache is for the latest key or home that came.
#[derive(Default, Trace)]
pub struct FieldCache {
    pub key: Field<Option<Value>>,
    /// For `super`.
    pub home: Field<Option<Object>>,
    /// Some access was not like the others, or like none that an entry can describe.
    pub is_generic: Cell<bool>,
    pub entries: [Field<Option<CacheEntry>>; MAX_POLYMORPHISM],
}

impl FieldCache {
    /// The whole meaning of the instruction.
    #[inline]
    pub fn access(
        &self,
        vm: &mut Vm,
        op: FieldOp,
        [base, key, value]: [Value; 3],
    ) -> JsResult<Value> {
        let Some(object) = base.as_object().filter(|_| self.key.get() == Some(key)) else {
            return self.miss(vm, op, base, key, value);
        };
        let entry = self.entries.iter().map_while(Field::get).find(|it| it.shape == object.shape());
        match (op, entry.map(|entry| entry.handler)) {
            (FieldOp::GetPrivate, Some(Handler::Own(slot))) => return Ok(object.slot(slot)),
            (_, Some(Handler::Own(slot))) => object.set_slot(slot, value),
            (_, Some(Handler::Transition { shape, slot })) => {
                object.set_shape(shape);
                object.fill_new_slot(vm, slot, value);
            }
            _ => return self.miss(vm, op, base, key, value),
        }
        Ok(value)
    }

    #[inline(never)]
    fn miss(
        &self,
        vm: &mut Vm,
        op: FieldOp,
        base: Value,
        key: Value,
        value: Value,
    ) -> JsResult<Value> {
        if self.key.replace(Some(key)).is_some_and(|known| known != key) {
            self.is_generic.set(true);
            self.entries.iter().for_each(|entry| entry.set(None));
        }
        let Some(object) = base.as_object() else { return Err(vm.not_a(base, "an object")) };
        if op == FieldOp::GetSuperclass {
            return Ok(object.prototype(vm).into());
        }
        if op == FieldOp::GetSuper {
            if self.home.replace(Some(object)).is_some_and(|known| known != object) {
                self.is_generic.set(true);
            }
            let base = object.get_prototype_of(vm)?;
            return vm.get_through_super(base.into(), key, value);
        }
        let (name, shape) = (vm.to_property_key(key)?, object.shape());
        let result = match op {
            FieldOp::GetPrivate => vm.get_private(base, name)?,
            FieldOp::SetPrivate => vm.set_private(base, name, value).map(|()| value)?,
            _ if name.is_private() => {
                vm.add_private(object, name, Property::data(value, Attributes::WRITABLE))?;
                value
            }
            _ => vm.create_data_property(object, name, value).map(|()| value)?,
        };
        // A proxy's trap may have run this instruction for another key.
        let free = self.entries.iter().find(|it| it.get().is_none() && self.key.get() == Some(key));
        let Some(entry) = free.filter(|_| !self.is_generic.get() || name.is_private()) else {
            self.is_generic.set(true);
            return Ok(result);
        };
        let handler = match op {
            FieldOp::GetPrivate => own_slot(vm, Access::Load, object, name),
            FieldOp::SetPrivate => own_slot(vm, Access::Store, object, name),
            _ => definition(vm, shape, object, name),
        };
        let shape = if op == FieldOp::Define { shape } else { object.shape() };
        match handler {
            Some(handler) => entry.set(Some(CacheEntry { shape, handler, watch: None })),
            // The first store to a watched object only makes its property a variable.
            None if op == FieldOp::SetPrivate => {}
            None => self.is_generic.set(true),
        }
        Ok(result)
    }
}

fn own_slot(vm: &mut Vm, access: Access, object: Object, key: PropertyKey) -> Option<Handler> {
    let handler = vm.resolve(access, object.shape(), key)?.handler;
    matches!(handler, Handler::Own(_)).then_some(handler)
}

/// What has just defined the key on the object, if it would do so for any object of that shape.
fn definition(vm: &Vm, from: ShapeId, object: Object, key: PropertyKey) -> Option<Handler> {
    let (before, after) = (&vm.shapes[from], &vm.shapes[object.shape()]);
    let is_plain = before.is_shared() && after.is_shared() && !before.has_lazy_properties;
    let entry = after.find(key).filter(|_| is_plain)?;
    match before.find(key) {
        None => Some(Handler::Transition { shape: object.shape(), slot: entry.slot }),
        Some(_) => (from == object.shape()).then_some(Handler::Own(entry.slot)),
    }
}

impl Vm {
    /// Gives the prototype of a new class.
    pub(super) fn create_class(
        &mut self,
        constructor: Object,
        superclass: Option<Value>,
    ) -> JsResult<Object> {
        let parent = match superclass {
            None => Some(self.intrinsic(Intrinsic::ObjectPrototype)),
            Some(Value::NULL) => None,
            Some(value) => {
                let Some(superclass) = value.as_object().filter(|it| it.is_constructor()) else {
                    return Err(self.not_a(value, "a constructor or null"));
                };
                let parent = self.get(value, self.names.prototype)?;
                if parent.as_object().is_none() && parent != Value::NULL {
                    return Err(self.not_a(parent, "a prototype object or null"));
                }
                constructor.replace_prototype(self, Some(superclass));
                parent.as_object()
            }
        };
        let prototype = self.new_object_of(Class::Object, parent);
        prototype.become_prototype(self);
        prototype.add_named(
            self,
            self.names.constructor,
            Property::data(constructor.into(), Attributes::HIDDEN),
        );
        constructor.add_named(
            self,
            self.names.prototype,
            Property::data(prototype.into(), Attributes::NONE),
        );
        constructor.become_watched(self);
        Ok(prototype)
    }

    fn super_base(&mut self, base: Value) -> JsResult<Object> {
        base.as_object().ok_or_else(|| self.type_error("'super' is null"))
    }

    pub(super) fn get_through_super(
        &mut self,
        base: Value,
        key: Value,
        this: Value,
    ) -> JsResult<Value> {
        let (base, key) = (self.super_base(base)?, self.to_property_key(key)?);
        base.get_with_receiver(self, key, this)
    }

    pub(super) fn set_through_super(
        &mut self,
        [base, key, this, value]: [Value; 4],
        strict: bool,
    ) -> JsResult<()> {
        let (base, key) = (self.super_base(base)?, self.to_property_key(key)?);
        if !base.set_with_receiver(self, key, value, this)? && strict {
            return Err(
                self.type_error(&format!("Cannot set property '{}' of 'super'", key.to_text()))
            );
        }
        Ok(())
    }
}

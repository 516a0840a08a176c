//! The internal methods of proxies that concern one property.

use super::{Proxy, Trap};
use crate::{Descriptor, JsResult, Object, Property, PropertyKey, Value, Vm};

impl Proxy {
    pub(crate) fn get_own_property(
        self,
        vm: &mut Vm,
        key: PropertyKey,
    ) -> JsResult<Option<Property>> {
        let (target, trap) = self.trap(vm, "getOwnPropertyDescriptor")?;
        let Some(trap) = trap else { return target.get_own_property(vm, key) };
        let name = key.to_value(vm);
        let result = trap.call(vm, &[target.into(), name])?;
        if result.is_undefined() {
            return check_absent(vm, trap, target, key).map(|()| None);
        }
        if result.as_object().is_none() {
            return Err(vm.not_a(result, "an object or undefined"));
        }
        let (actual, is_extensible) =
            (target.get_own_property(vm, key)?, target.is_extensible(vm)?);
        let claimed = Descriptor::from_object(vm, result)?.apply_to(vm, None);
        check_compatible(vm, trap, claimed.into(), actual, is_extensible)?;
        Ok(Some(claimed))
    }

    pub(crate) fn define_own_property(
        self,
        vm: &mut Vm,
        key: PropertyKey,
        descriptor: Descriptor,
    ) -> JsResult<bool> {
        let (target, trap) = self.trap(vm, "defineProperty")?;
        let Some(trap) = trap else { return target.define_own_property(vm, key, descriptor) };
        let arguments = [target.into(), key.to_value(vm), descriptor.to_object(vm).into()];
        if !trap.asks(vm, &arguments)? {
            return Ok(false);
        }
        let (actual, is_extensible) =
            (target.get_own_property(vm, key)?, target.is_extensible(vm)?);
        check_compatible(vm, trap, descriptor, actual, is_extensible).map(|()| true)
    }

    pub(crate) fn has_property(self, vm: &mut Vm, key: PropertyKey) -> JsResult<bool> {
        let (target, trap) = self.trap(vm, "has")?;
        let Some(trap) = trap else { return keep_frame(target.has_property(vm, key)) };
        let name = key.to_value(vm);
        let has = trap.asks(vm, &[target.into(), name])?;
        if !has {
            check_absent(vm, trap, target, key)?;
        }
        Ok(has)
    }

    pub(crate) fn get(self, vm: &mut Vm, key: PropertyKey, receiver: Value) -> JsResult<Value> {
        let (target, trap) = self.trap(vm, "get")?;
        let Some(trap) = trap else {
            return keep_frame(target.get_with_receiver(vm, key, receiver));
        };
        let name = key.to_value(vm);
        let value = trap.call(vm, &[target.into(), name, receiver])?;
        let holds =
            frozen_property(vm, target, key)?.is_none_or(|frozen| match frozen.accessors() {
                Some((getter, _)) => !getter.is_undefined() || value.is_undefined(),
                None => vm.same_value(value, frozen.stored),
            });
        trap.require(vm, holds).map(|()| value)
    }

    pub(crate) fn set(
        self,
        vm: &mut Vm,
        key: PropertyKey,
        value: Value,
        receiver: Value,
    ) -> JsResult<bool> {
        let (target, trap) = self.trap(vm, "set")?;
        let Some(trap) = trap else {
            return keep_frame(target.set_with_receiver(vm, key, value, receiver));
        };
        let name = key.to_value(vm);
        if !trap.asks(vm, &[target.into(), name, value, receiver])? {
            return Ok(false);
        }
        let holds =
            frozen_property(vm, target, key)?.is_none_or(|frozen| match frozen.accessors() {
                Some((_, setter)) => !setter.is_undefined(),
                None => vm.same_value(value, frozen.stored),
            });
        trap.require(vm, holds).map(|()| true)
    }

    pub(crate) fn delete(self, vm: &mut Vm, key: PropertyKey) -> JsResult<bool> {
        let (target, trap) = self.trap(vm, "deleteProperty")?;
        let Some(trap) = trap else { return target.delete(vm, key) };
        let name = key.to_value(vm);
        let is_deleted = trap.asks(vm, &[target.into(), name])?;
        if is_deleted {
            check_absent(vm, trap, target, key)?;
        }
        Ok(is_deleted)
    }
}

/// A target can inherit from its own proxy. As a tail call, that circle would never use up the stack.
fn keep_frame<T>(result: T) -> T {
    std::hint::black_box(result)
}

/// The target's own property, if it can never change.
fn frozen_property(vm: &mut Vm, target: Object, key: PropertyKey) -> JsResult<Option<Property>> {
    let property = target.get_own_property(vm, key)?;
    Ok(property.filter(|property| !property.is_configurable() && !property.is_writable()))
}

/// A trap may deny a property only if the target could lose it and gain it again.
fn check_absent(vm: &mut Vm, trap: Trap, target: Object, key: PropertyKey) -> JsResult<()> {
    let holds = match target.get_own_property(vm, key)? {
        Some(property) => property.is_configurable() && target.is_extensible(vm)?,
        None => true,
    };
    trap.require(vm, holds)
}

/// A trap may claim only what the target could become, and call final only what is so there.
fn check_compatible(
    vm: &mut Vm,
    trap: Trap,
    claimed: Descriptor,
    actual: Option<Property>,
    is_extensible: bool,
) -> JsResult<()> {
    let claims_fixed = claimed.configurable == Some(false);
    let holds = match actual {
        None => is_extensible && !claims_fixed,
        Some(actual) if actual.is_configurable() => !claims_fixed,
        Some(actual) => {
            claimed.may_replace(vm, actual)
                && !(actual.is_writable() && claimed.writable == Some(false))
        }
    };
    trap.require(vm, holds)
}

//! The state of a `for-in` loop: the keys as they were at its start.

use std::cell::Cell;

use birdstrike_base::touch::TouchKind;
use rustc_hash::FxHashSet;

use crate::heap::{Gc, Trace, Tracer};
use crate::{Attributes, JsResult, Object, PropertyKey, Value, Vm};

pub(super) struct ForIn {
    object: Option<Object>,
    keys: Vec<PropertyKey>,
    /// Whether a proxy was on the prototype chain.
    has_traps: bool,
    next: Cell<usize>,
}

impl Trace for ForIn {
    fn trace(&self, tracer: &mut Tracer) {
        self.object.trace(tracer);
        self.keys.trace(tracer);
    }
}

impl ForIn {
    pub(super) fn start(vm: &mut Vm, value: Value) -> JsResult<Value> {
        let object = if value.is_nullish() { None } else { Some(vm.to_object(value)?) };
        object.map_or(Ok(()), |object| object.check_key_count(vm))?;
        if object.is_some_and(Object::is_global) {
            vm.touch(TouchKind::BuiltinKeyOrder);
        }
        let has_traps =
            std::iter::successors(object, |link| link.prototype(vm)).any(Object::is_proxy);
        let keys =
            if has_traps { keys_through_traps(vm, object)? } else { enumerable_keys(vm, object) };
        vm.heap.account(size_of_val(keys.as_slice()));
        Ok(Gc::new(&mut vm.heap, ForIn { object, keys, has_traps, next: Cell::new(0) }).into())
    }

    pub(super) fn next(&self, vm: &mut Vm) -> JsResult<Value> {
        while let Some((&key, object)) = self.keys.get(self.next.get()).zip(self.object) {
            self.next.set(self.next.get() + 1);
            if self.has_traps {
                return Ok(key.to_string(vm).into());
            }
            let found = object.find_property(vm, key);
            if found.is_none_or(|(_, property)| !property.is_enumerable()) {
                vm.touch(TouchKind::ChangingForIn);
            }
            if found.is_some() {
                return Ok(key.to_string(vm).into());
            }
        }
        // Another engine may have visited keys that were added on the way.
        if !self.has_traps
            && !vm.has_touched(TouchKind::ChangingForIn)
            && enumerable_keys(vm, self.object) != self.keys
        {
            vm.touch(TouchKind::ChangingForIn);
        }
        Ok(Value::UNDEFINED)
    }
}

/// The keys on the prototype chain whose nearest property is enumerable.
fn enumerable_keys(vm: &mut Vm, object: Option<Object>) -> Vec<PropertyKey> {
    let mut keys = Vec::new();
    let mut link = object;
    while let Some((holder, object)) = link.zip(object) {
        for key in holder.enumerable_keys(vm) {
            if holder == object
                || object.find_property(vm, key).is_some_and(|(nearest, _)| nearest == holder)
            {
                keys.push(key);
            }
        }
        link = holder.prototype(vm);
    }
    keys
}

/// Likewise, by the internal methods. The standard leaves open which traps run, and when.
fn keys_through_traps(vm: &mut Vm, mut link: Option<Object>) -> JsResult<Vec<PropertyKey>> {
    vm.touch(TouchKind::ForInOverProxy);
    let (met, mut seen) = (vm.root(Vec::new()), FxHashSet::default());
    let (mut keys, mut proxies) = (Vec::new(), 0);
    while let Some(holder) = link {
        for key in holder.own_keys_in_any_order(vm)?.iter().filter(|key| !key.is_symbol()) {
            if let Some(own) = holder.own_attributes(vm, key)?
                && seen.insert(key)
            {
                met.push(key);
                keys.extend(own.has(Attributes::ENUMERABLE).then_some(key));
            }
        }
        link = holder.next_in_chain(vm, &mut proxies)?;
    }
    Ok(keys)
}

impl Object {
    fn enumerable_keys(self, vm: &mut Vm) -> Vec<PropertyKey> {
        let mut keys: Vec<_> = self.element_indices().into_iter().map(PropertyKey::index).collect();
        keys.retain(|&key| {
            self.own_property(vm, key).is_some_and(|property| property.is_enumerable())
        });
        // Lazy properties are not enumerable.
        keys.extend(vm.shapes[self.shape()].enumerable_keys());
        keys
    }
}

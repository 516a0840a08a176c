//! The state of a `for-in` loop: the keys as they were at its start.
//!
//! Records of one shape share their list of keys. While a record and its prototypes stay as they
//! are, its loop need not look for each key again.

use std::cell::Cell;

use birdstrike_base::faults::Fault;
use birdstrike_base::layout::ShapeId;
use birdstrike_base::touch::TouchKind;
use rustc_hash::FxHashSet;

use crate::heap::{Gc, Trace};
use crate::{Attributes, JsResult, Object, PropertyKey, Value, Vm, Watch};

#[derive(Trace)]
pub(super) struct ForIn {
    object: Option<Object>,
    enumeration: Gc<Enumeration>,
    /// Whether a proxy was on the prototype chain.
    has_traps: bool,
    next: Cell<usize>,
}

#[derive(Trace)]
pub(crate) struct Enumeration {
    keys: Vec<PropertyKey>,
    /// That of the records which have these keys, or none.
    shape: ShapeId,
    /// Covers their prototypes.
    watch: Option<Gc<Watch>>,
}

impl Enumeration {
    fn new(vm: &mut Vm, keys: Vec<PropertyKey>, record: Option<Object>) -> Gc<Enumeration> {
        vm.heap.account(size_of_val(keys.as_slice()));
        let shape = record.map_or(ShapeId::NONE, Object::shape);
        let prototype = record.and_then(|record| record.prototype(vm));
        let watch = prototype.map(|prototype| vm.chain_watch(prototype.shape()));
        Gc::new(&mut vm.heap, Enumeration { keys, shape, watch })
    }

    fn of(vm: &mut Vm, object: Option<Object>) -> Gc<Enumeration> {
        let record = object.filter(|&object| may_share_keys(vm, object));
        let known = record.and_then(|record| vm.shapes[record.shape()].enumeration);
        known.filter(|known| known.is_current(vm, record)).unwrap_or_else(|| {
            let keys = enumerable_keys(vm, object);
            let enumeration = Enumeration::new(vm, keys, record);
            record.inspect(|record| vm.shapes[record.shape()].enumeration = Some(enumeration));
            enumeration
        })
    }

    /// Whether the object is known to have just these keys.
    #[inline]
    fn is_current(&self, vm: &Vm, object: Option<Object>) -> bool {
        object.is_some_and(|object| object.shape() == self.shape && may_share_keys(vm, object))
            && (self.watch.is_none_or(|watch| watch.holds())
                || vm.options.planted(Fault::ForInMissesPrototypeChange))
    }
}

#[inline]
fn may_share_keys(vm: &Vm, object: Object) -> bool {
    vm.options.use_ic && object.has_shared_keys(vm) && vm.watches.no_prototype_elements.holds()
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
        let enumeration = if has_traps {
            let keys = keys_through_traps(vm, object)?;
            Enumeration::new(vm, keys, None)
        } else {
            Enumeration::of(vm, object)
        };
        let state = ForIn { object, enumeration, has_traps, next: Cell::new(0) };
        Ok(Gc::new(&mut vm.heap, state).into())
    }

    pub(super) fn next(&self, vm: &mut Vm) -> JsResult<Value> {
        let keys = &self.enumeration.keys;
        let needs_no_check = self.has_traps || self.enumeration.is_current(vm, self.object);
        while let Some((&key, object)) = keys.get(self.next.get()).zip(self.object) {
            self.next.set(self.next.get() + 1);
            if needs_no_check {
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
        if !needs_no_check
            && !vm.has_touched(TouchKind::ChangingForIn)
            && enumerable_keys(vm, self.object) != *keys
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

//! What a named access does for one shape: working it out, and doing it.

use birdstrike_base::faults::Fault;
use birdstrike_base::layout::storage::{GETTER, SETTER};
use birdstrike_base::layout::{Class, ShapeId, Slot};

use crate::heap::{Gc, Storage, Trace};
use crate::{Attributes, Intrinsic, JsResult, Object, PropertyKey, Value, Vm, Watch};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    Load,
    Store,
}

#[derive(Clone, Copy, Debug, PartialEq, Trace)]
pub enum Handler {
    /// The receiver has the value in this slot.
    Own(Slot),
    /// The receiver has a getter and a setter in this slot.
    OwnAccessor(Slot),
    /// A prototype has the value, and the watch covers it. `undefined` just if none has the property.
    Constant(Value),
    /// A prototype has the value, and it may change or is `undefined`.
    Inherited {
        holder: Object,
        slot: Slot,
    },
    /// A prototype has this getter or setter.
    InheritedAccessor(Object),
    /// The store adds the property.
    Transition {
        shape: ShapeId,
        slot: Slot,
    },
    ArrayLength,
    StringLength,
}

#[derive(Clone, Copy, Trace)]
pub struct CacheEntry {
    pub shape: ShapeId,
    pub handler: Handler,
    /// What the handler assumes of the prototype chain.
    pub watch: Option<Gc<Watch>>,
}

impl CacheEntry {
    pub(super) const EMPTY: CacheEntry =
        CacheEntry { shape: ShapeId::NONE, handler: Handler::ArrayLength, watch: None };

    #[inline]
    pub(super) fn serves(&self, shape: ShapeId) -> bool {
        self.shape == shape && self.watch.is_none_or(|watch| watch.holds())
    }
}

impl Value {
    /// The shape by which caches know this receiver. `undefined` and `null` have none.
    #[inline]
    pub fn receiver_shape(self) -> Option<ShapeId> {
        match self.as_cell() {
            Some(cell) => Some(cell.shape()),
            None if self.is_number() => Some(ShapeId::NUMBER),
            None => self.as_boolean().map(|_| ShapeId::BOOLEAN),
        }
    }
}

impl Handler {
    /// Loads, unless that would run a getter.
    #[inline(always)]
    pub(super) fn try_load(self, receiver: Value) -> Option<Value> {
        match self {
            Handler::Own(slot) => Some(receiver.as_object()?.slot(slot)),
            Handler::Constant(value) => Some(value),
            Handler::Inherited { holder, slot } => Some(holder.slot(slot)),
            Handler::ArrayLength => Some(receiver.as_object()?.length().into()),
            Handler::StringLength => Some(receiver.as_string()?.len().into()),
            _ => None,
        }
    }

    /// Stores, unless that would run a setter.
    #[inline(always)]
    pub(super) fn try_store(self, vm: &mut Vm, receiver: Object, value: Value) -> bool {
        match self {
            Handler::Own(slot) => receiver.set_slot(slot, value),
            Handler::Transition { shape, slot } => {
                receiver.set_shape(shape);
                receiver.fill_new_slot(vm, slot, value);
            }
            _ => return false,
        }
        true
    }

    /// The getter or setter to call, if there is one.
    pub(super) fn accessor(self, access: Access, receiver: Value) -> Option<Object> {
        match self {
            Handler::InheritedAccessor(function) => Some(function),
            Handler::OwnAccessor(slot) => {
                let pair = Storage::of(receiver.as_object()?.slot(slot))?;
                pair.get(if access == Access::Load { GETTER } else { SETTER }).as_object()
            }
            _ => None,
        }
    }

    #[inline]
    pub(super) fn load(self, vm: &mut Vm, receiver: Value) -> JsResult<Value> {
        match self.try_load(receiver) {
            Some(value) => Ok(value),
            None => self
                .accessor(Access::Load, receiver)
                .map_or(Ok(Value::UNDEFINED), |getter| vm.call(getter.into(), receiver, &[])),
        }
    }

    /// Tells whether the store was allowed.
    #[inline]
    pub(super) fn store(self, vm: &mut Vm, receiver: Object, value: Value) -> JsResult<bool> {
        if self.try_store(vm, receiver, value) {
            return Ok(true);
        }
        let Some(setter) = self.accessor(Access::Store, receiver.into()) else { return Ok(false) };
        vm.call(setter.into(), receiver.into(), &[value]).map(|_| true)
    }
}

/// Names that are written in the source make a record, however many they are, and not a dictionary.
const MAX_CACHED_TRANSITIONS: u32 = 1000;

/// Properties that must be seen by the runtime on every access.
const UNCACHEABLE: Attributes = Attributes::INDIRECT.with(Attributes::ERROR_TEXT);

impl Vm {
    /// What the access does for every receiver of this shape, if that is always the same. This
    /// runs no program code.
    pub fn resolve(
        &mut self,
        access: Access,
        shape: ShapeId,
        key: PropertyKey,
    ) -> Option<CacheEntry> {
        let own = |handler| Some(CacheEntry { shape, handler, watch: None });
        if access == Access::Load && key == self.names.length {
            match self.shapes[shape].class {
                Class::Array => return own(Handler::ArrayLength),
                _ if shape == ShapeId::STRING => return own(Handler::StringLength),
                _ => {}
            }
        }
        if !self.options.use_ic || self.shapes[shape].is_retired() || self.hides_key(shape, key) {
            return None;
        }
        self.shapes.note_cached(shape);
        if let Some(entry) = self.shapes[shape].find(key) {
            let is_free =
                !self.shapes[shape].is_watched() || entry.attributes.has(Attributes::VARIABLE);
            return match entry.attributes {
                attributes if attributes.has(UNCACHEABLE) => None,
                // A private accessor without a getter throws.
                attributes if attributes.has(Attributes::ACCESSOR) => {
                    own(Handler::OwnAccessor(entry.slot)).filter(|_| !key.is_private())
                }
                attributes
                    if access == Access::Store
                        && !(is_free
                            && (attributes.has(Attributes::WRITABLE)
                                || self.options.planted(Fault::StoreCacheIgnoresReadOnly))) =>
                {
                    None
                }
                _ => own(Handler::Own(entry.slot)),
            };
        }
        if key.is_private() {
            return None;
        }
        let prototype = self.prototype_of_shape(shape);
        // A unique shape may gain the key in place, which only its watch would tell.
        let watched = if self.shapes[shape].is_shared() {
            prototype.map(|prototype| prototype.shape())
        } else {
            Some(self.shapes[shape].is_watched().then_some(shape)?)
        };
        let handler = match self.resolve_on_chain(access, prototype, key)? {
            Handler::Constant(_) | Handler::Inherited { .. } if access == Access::Store => {
                self.transition_handler(shape, key)?
            }
            handler => handler,
        };
        let is_absent = handler == Handler::Constant(Value::UNDEFINED);
        let watched = watched
            .filter(|_| !(is_absent && self.options.planted(Fault::CachedAbsenceIsPermanent)));
        Some(CacheEntry { shape, handler, watch: watched.map(|watched| self.chain_watch(watched)) })
    }

    /// What a load from this very object gives while the watch holds, if the object is watched.
    pub fn resolve_on_watched(
        &mut self,
        object: Object,
        key: PropertyKey,
    ) -> Option<(Handler, Gc<Watch>)> {
        if !self.shapes[object.shape()].is_watched() {
            return None;
        }
        let handler = self.resolve_on_chain(Access::Load, Some(object), key)?;
        Some((handler, self.chain_watch(object.shape())))
    }

    pub fn prototype_of_shape(&mut self, shape: ShapeId) -> Option<Object> {
        let intrinsic = match shape {
            ShapeId::STRING => Intrinsic::StringPrototype,
            ShapeId::NUMBER => Intrinsic::NumberPrototype,
            ShapeId::BOOLEAN => Intrinsic::BooleanPrototype,
            ShapeId::SYMBOL => Intrinsic::SymbolPrototype,
            ShapeId::BIGINT => Intrinsic::BigIntPrototype,
            _ => return self.shapes[shape].prototype,
        };
        Some(self.intrinsic(intrinsic))
    }

    /// Whether objects of this shape may have the key although the shape does not list it.
    fn hides_key(&self, shape: ShapeId, key: PropertyKey) -> bool {
        let shape = &self.shapes[shape];
        match shape.class {
            Class::Array | Class::StringWrapper | Class::String => key == self.names.length,
            Class::TypedArray => key.is_numeric(),
            Class::Proxy | Class::CallableProxy => !key.is_private(),
            Class::Closure | Class::NativeFunction => {
                shape.has_lazy_properties && self.is_lazy_function_key(key)
            }
            _ => shape.has_lazy_properties && !key.is_symbol(),
        }
    }

    /// Searches a chain of watched objects. For a store, a data handler means that nothing forbids it.
    fn resolve_on_chain(
        &mut self,
        access: Access,
        first: Option<Object>,
        key: PropertyKey,
    ) -> Option<Handler> {
        for holder in std::iter::successors(first, |holder| holder.prototype(self)) {
            if self.hides_key(holder.shape(), key) {
                return None;
            }
            let Some(entry) = self.shapes[holder.shape()].find(key) else { continue };
            let property = holder.read_named(entry);
            return match property.accessors() {
                _ if entry.attributes.has(UNCACHEABLE) => None,
                Some((getter, setter)) => if access == Access::Load { getter } else { setter }
                    .as_object()
                    .map(Handler::InheritedAccessor),
                None if access == Access::Store && !property.is_writable() => None,
                None if entry.attributes.has(Attributes::VARIABLE)
                    || property.stored.is_undefined() =>
                {
                    Some(Handler::Inherited { holder, slot: entry.slot })
                }
                None => Some(Handler::Constant(property.stored)),
            };
        }
        Some(Handler::Constant(Value::UNDEFINED))
    }

    fn transition_handler(&mut self, from: ShapeId, key: PropertyKey) -> Option<Handler> {
        let shape = &self.shapes[from];
        let can_add = shape.is_shared()
            && shape.extensible
            && !shape.has_lazy_properties
            && from >= ShapeId::FIRST_OBJECT;
        if !can_add || shape.slot_count >= MAX_CACHED_TRANSITIONS {
            return None;
        }
        let shape = self.shapes.transition(&mut self.heap, from, key, Attributes::DEFAULT);
        Some(Handler::Transition { shape, slot: self.shapes[shape].find(key)?.slot })
    }
}

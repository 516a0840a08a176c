//! The inline cache of one named access: uninitialized, monomorphic, polymorphic, megamorphic.

use std::cell::Cell;

use birdstrike_base::events::signal;
use birdstrike_base::faults::Fault;
use birdstrike_base::feedback::MAX_POLYMORPHISM;
use birdstrike_base::layout::{ShapeId, Slot};

use super::{Access, CacheEntry, Handler};
use crate::heap::{Field, OnceField, Trace};
use crate::{JsResult, Object, PropertyKey, Value, Vm};

#[derive(Trace)]
#[repr(C)]
pub struct PropertyCache {
    /// A shape that has the property as plain data at `inline_offset`: the fastest case.
    pub inline_shape: Field<ShapeId>,
    pub inline_offset: Cell<u16>,
    pub has_run: Cell<bool>,
    /// More shapes came than the entries hold. The rest go through the shared cache.
    pub is_megamorphic: Cell<bool>,
    pub key: PropertyKey,
    /// The latest getter or setter that was a receiver's own.
    pub own_accessor: Field<Option<Object>>,
    first: Field<CacheEntry>,
    others: OnceField<Box<[Field<CacheEntry>; MAX_POLYMORPHISM - 1]>>,
}

impl PropertyCache {
    pub(crate) fn new(key: PropertyKey) -> PropertyCache {
        PropertyCache {
            inline_shape: Field::new(ShapeId::NONE),
            inline_offset: Cell::new(0),
            has_run: Cell::new(false),
            is_megamorphic: Cell::new(false),
            key,
            own_accessor: Field::new(None),
            first: Field::new(CacheEntry::EMPTY),
            others: OnceField::default(),
        }
    }

    fn entries(&self) -> impl Iterator<Item = &Field<CacheEntry>> {
        std::iter::once(&self.first)
            .chain(self.others.get().into_iter().flat_map(|others| others.iter()))
    }

    /// Forgets all shapes, as a cache may at any time.
    pub(super) fn flush(&self) {
        self.entries().for_each(|entry| entry.set(CacheEntry::EMPTY));
        self.inline_shape.set(ShapeId::NONE);
    }

    /// The shapes that the cache holds, in the order in which they came.
    pub fn shapes(&self) -> impl Iterator<Item = ShapeId> {
        self.entries().map(|entry| entry.get().shape).filter(|&shape| shape != ShapeId::NONE)
    }

    /// The entries that still hold.
    pub fn valid_entries(&self) -> impl Iterator<Item = CacheEntry> {
        let entries = self.entries().map(Field::get);
        entries.filter(|entry| entry.shape != ShapeId::NONE && entry.serves(entry.shape))
    }

    pub fn state_name(&self) -> &'static str {
        match self.shapes().count() {
            _ if self.is_megamorphic.get() => "megamorphic",
            0 if self.has_run.get() => "uncacheable",
            0 => "uninitialized",
            1 => "monomorphic",
            _ => "polymorphic",
        }
    }

    #[inline(always)]
    fn find(&self, shape: ShapeId) -> Option<Handler> {
        if self.first.get().serves(shape) {
            return Some(self.first.get().handler);
        }
        self.others
            .get()?
            .iter()
            .find(|entry| entry.get().serves(shape))
            .map(|entry| entry.get().handler)
    }

    /// Loads, if the cache knows how and no getter has to run.
    #[inline(always)]
    pub(crate) fn try_load(&self, vm: &mut Vm, receiver: Value) -> Option<Value> {
        let shape = receiver.as_cell()?.shape();
        if shape == self.inline_shape.get() {
            Some(receiver.as_object()?.slot(Slot::Inline(self.inline_offset.get())))
        } else if self.is_megamorphic.get() {
            vm.try_load_shared(receiver, shape, self.key)
        } else {
            self.find(shape)?.try_load(receiver)
        }
    }

    /// Stores, if the cache knows how and no setter has to run.
    #[inline(always)]
    pub(crate) fn try_store(&self, vm: &mut Vm, receiver: Value, value: Value) -> bool {
        let Some(object) = receiver.as_object() else { return false };
        if object.shape() == self.inline_shape.get() {
            object.set_slot(Slot::Inline(self.inline_offset.get()), value);
            return true;
        }
        if self.is_megamorphic.get() {
            return vm.try_store_shared(object, self.key, value);
        }
        self.find(object.shape()).is_some_and(|handler| handler.try_store(vm, object, value))
    }

    #[inline]
    pub fn load(&self, vm: &mut Vm, receiver: Value) -> JsResult<Value> {
        self.try_load(vm, receiver).map_or_else(|| self.load_slowly(vm, receiver), Ok)
    }

    #[inline(never)]
    fn load_slowly(&self, vm: &mut Vm, receiver: Value) -> JsResult<Value> {
        match self.handler(vm, Access::Load, receiver) {
            Some(handler @ (Handler::OwnAccessor(_) | Handler::InheritedAccessor(_)))
                if vm.options.planted(Fault::CacheIsFilledAfterGetter) =>
            {
                let (value, first) = (handler.load(vm, receiver), self.first.get());
                let shape = receiver.receiver_shape().filter(|_| first.handler == handler);
                self.first.set(CacheEntry { shape: shape.unwrap_or(first.shape), ..first });
                value
            }
            Some(handler) => handler.load(vm, receiver),
            None => vm.get(receiver, self.key),
        }
    }

    #[inline]
    pub fn store(&self, vm: &mut Vm, receiver: Value, value: Value, strict: bool) -> JsResult<()> {
        if self.try_store(vm, receiver, value) {
            Ok(())
        } else {
            self.store_slowly(vm, receiver, value, strict)
        }
    }

    #[inline(never)]
    fn store_slowly(
        &self,
        vm: &mut Vm,
        receiver: Value,
        value: Value,
        strict: bool,
    ) -> JsResult<()> {
        if let Some((handler, object)) =
            self.handler(vm, Access::Store, receiver).zip(receiver.as_object())
            && handler.store(vm, object, value)?
        {
            return Ok(());
        }
        vm.set(receiver, self.key, value, strict)
    }

    /// Finds the handler before the access runs, since a getter or setter may change the receiver.
    #[inline]
    fn handler(&self, vm: &mut Vm, access: Access, receiver: Value) -> Option<Handler> {
        if self.is_megamorphic.get() {
            return vm.shared_handler(access, receiver.receiver_shape()?, self.key);
        }
        receiver
            .receiver_shape()
            .and_then(|shape| self.find(shape))
            .or_else(|| self.miss(vm, access, receiver))
    }

    fn miss(&self, vm: &mut Vm, access: Access, receiver: Value) -> Option<Handler> {
        let old_state = self.state_name();
        self.has_run.set(true);
        vm.stress_receiver(receiver);
        receiver
            .as_function()
            .inspect(|function| function.make_lazy_properties(vm, Some(self.key)));
        let entry = vm.resolve(access, receiver.receiver_shape()?, self.key)?;
        if let Handler::OwnAccessor(_) = entry.handler {
            self.own_accessor.set(entry.handler.accessor(access, receiver));
        }
        if self.first.get().shape != ShapeId::NONE {
            vm.events.shape_changes += 1;
            self.others.get_or_init(|| Box::new([CacheEntry::EMPTY; _].map(Field::new)));
        }
        let is_stale = |shape| shape == ShapeId::NONE || vm.shapes[shape].is_retired();
        let place = self.entries().find(|old| old.get().shape == entry.shape);
        let size = vm.shape_stress.as_ref().map_or(MAX_POLYMORPHISM, |stress| stress.cache_size);
        match place.or_else(|| self.entries().take(size).find(|old| is_stale(old.get().shape))) {
            Some(place) => place.set(entry),
            None => self.is_megamorphic.set(true),
        }
        if let Handler::Own(Slot::Inline(offset)) = entry.handler {
            self.inline_shape.set(entry.shape);
            self.inline_offset.set(offset);
        }
        let kind = (vm.shapes[entry.shape].class as u8, std::mem::discriminant(&entry.handler));
        vm.events.signals.insert(signal((access as u8, old_state, self.state_name(), kind)));
        if vm.options.trace_ic {
            self.trace_change(vm, access, old_state, entry.shape);
        }
        Some(entry.handler)
    }

    fn trace_change(&self, vm: &mut Vm, access: Access, old_state: &str, shape: ShapeId) {
        let place = vm.running_site().map_or(String::new(), |site| {
            format!(" in {} at line {}", site.function.display_name(), site.position().line)
        });
        let (key, state, shape) = (self.key.to_text(), self.state_name(), vm.describe_shape(shape));
        vm.trace(&format!("[{access:?}IC .{key}{place}: {old_state} -> {state}, {shape}]"));
    }
}

impl Vm {
    /// A shape's class and its first keys, such as `Array{}` or `{x, y}`.
    pub fn describe_shape(&self, id: ShapeId) -> String {
        const MAX_SHOWN: usize = 4;
        let shape = &self.shapes[id];
        let mut keys: Vec<_> =
            shape.entries().iter().take(MAX_SHOWN + 1).map(|entry| entry.key.to_text()).collect();
        if let Some(excess) = keys.get_mut(MAX_SHOWN) {
            *excess = "...".to_owned();
        }
        match (id, shape.class) {
            (ShapeId::STRING, _) => "string".to_owned(),
            (ShapeId::NUMBER, _) => "number".to_owned(),
            (ShapeId::BOOLEAN, _) => "boolean".to_owned(),
            (ShapeId::SYMBOL, _) => "symbol".to_owned(),
            (ShapeId::BIGINT, _) => "bigint".to_owned(),
            _ if shape.is_retired() => "<retired>".to_owned(),
            (_, birdstrike_base::layout::Class::Object) => format!("{{{}}}", keys.join(", ")),
            (_, class) => format!("{class:?}{{{}}}", keys.join(", ")),
        }
    }
}

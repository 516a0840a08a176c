//! The cache that all megamorphic sites and all accesses with computed names share.

use birdstrike_base::layout::{ShapeId, Slot};

use super::{Access, CacheEntry, Handler};
use crate::{JsResult, Object, PropertyKey, Value, Vm};

const ENTRIES: usize = 1024;

#[derive(Clone, Copy)]
struct Line {
    key: Option<PropertyKey>,
    access: Access,
    entry: CacheEntry,
}

/// Direct-mapped. It keeps nothing alive, so each collection clears it.
#[derive(Default)]
pub struct MegamorphicCache {
    /// Empty until first needed.
    lines: Vec<Line>,
}

impl MegamorphicCache {
    pub(crate) fn clear(&mut self) {
        self.lines.clear();
    }

    #[inline]
    fn position(access: Access, shape: ShapeId, key: PropertyKey) -> usize {
        (key.stable_hash() as usize + shape.0 as usize + access as usize * (ENTRIES / 2 + 1))
            % ENTRIES
    }

    #[inline]
    fn find(&self, access: Access, shape: ShapeId, key: PropertyKey) -> Option<&Handler> {
        let line = self.lines.get(Self::position(access, shape, key))?;
        (line.key == Some(key) && line.access == access && line.entry.serves(shape))
            .then_some(&line.entry.handler)
    }

    /// Loads an own inline property, if the cache knows where it is.
    #[inline]
    pub fn try_load(&self, receiver: Value, key: PropertyKey) -> Option<Value> {
        let object = receiver.as_object()?;
        match *self.find(Access::Load, object.shape(), key)? {
            Handler::Own(slot @ Slot::Inline(_)) => Some(object.slot(slot)),
            handler => handler.try_load(receiver),
        }
    }
}

impl Vm {
    #[inline]
    pub(super) fn shared_handler(
        &mut self,
        access: Access,
        shape: ShapeId,
        key: PropertyKey,
    ) -> Option<Handler> {
        self.megamorphic_cache
            .find(access, shape, key)
            .copied()
            .or_else(|| self.fill_shared_cache(access, shape, key))
    }

    fn fill_shared_cache(
        &mut self,
        access: Access,
        shape: ShapeId,
        key: PropertyKey,
    ) -> Option<Handler> {
        let entry = self.resolve(access, shape, key)?;
        let lines = &mut self.megamorphic_cache.lines;
        lines.resize(ENTRIES, Line { key: None, access, entry: CacheEntry::EMPTY });
        lines[MegamorphicCache::position(access, shape, key)] =
            Line { key: Some(key), access, entry };
        Some(entry.handler)
    }

    /// Whether the shared cache is worth asking. Filling it costs more than one lookup in a
    /// dictionary, and would give that a new shape at each deletion.
    fn is_worth_caching(&self, object: Object, key: PropertyKey) -> bool {
        key.as_index().is_none() && self.shapes[object.shape()].is_shared()
    }

    /// The standard's GetV: `base[key]`.
    pub fn get(&mut self, base: Value, key: PropertyKey) -> JsResult<Value> {
        if let Some(object) = base.as_object()
            && self.is_worth_caching(object, key)
            && let Some(handler) = self.shared_handler(Access::Load, object.shape(), key)
        {
            return handler.load(self, base);
        }
        self.get_uncached(base, key)
    }

    /// `base[key] = value`. If that is not allowed, it throws when `strict`.
    pub fn set(
        &mut self,
        base: Value,
        key: PropertyKey,
        value: Value,
        strict: bool,
    ) -> JsResult<()> {
        if let Some(object) = base.as_object()
            && self.is_worth_caching(object, key)
            && let Some(handler) = self.shared_handler(Access::Store, object.shape(), key)
            && handler.store(self, object, value)?
        {
            return Ok(());
        }
        self.set_uncached(base, key, value, strict)
    }
}

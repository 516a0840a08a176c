//! The cache that all megamorphic sites and all accesses with computed names share.
//!
//! It is direct-mapped, and has two tables. Loads of an own inline property or of a constant go in
//! the first, which is simple enough for compiled code to probe inline. All else goes in the second.

use birdstrike_base::layout::probe::{self, ENTRIES};
use birdstrike_base::layout::{ShapeId, Slot};

use super::{Access, CacheEntry, Handler};
use crate::object::MAX_SHARED_PROPERTIES;
use crate::{JsResult, Object, PropertyKey, Value, Vm};

#[derive(Clone, Copy)]
#[repr(C, align(32))]
struct Probe {
    key: Option<PropertyKey>,
    shape: ShapeId,
    /// Of the inline slot, or zero if the result is `constant`.
    offset: u32,
    constant: Value,
}

const _: () = {
    use std::mem::offset_of;
    assert!(
        size_of::<Probe>() == probe::SIZE as usize && offset_of!(Probe, key) == probe::KEY as usize
    );
    assert!(
        offset_of!(Probe, shape) == probe::SHAPE as usize
            && offset_of!(Probe, offset) == probe::OFFSET as usize
    );
    assert!(offset_of!(Probe, constant) == probe::CONSTANT as usize);
};

const EMPTY_PROBE: Probe =
    Probe { key: None, shape: ShapeId::NONE, offset: 0, constant: Value::UNDEFINED };

#[derive(Clone, Copy)]
struct Line {
    key: Option<PropertyKey>,
    access: Access,
    entry: CacheEntry,
}

/// It keeps nothing alive, so each collection clears it. Both tables are empty until first needed.
#[derive(Default)]
pub struct MegamorphicCache {
    /// Never moves once it is filled.
    probes: Vec<Probe>,
    /// Whether a probe relies on a watch. Probes test none, so any that breaks must clear them.
    probes_rely_on_watches: bool,
    lines: Vec<Line>,
}

impl MegamorphicCache {
    pub(crate) fn clear(&mut self) {
        self.probes.fill(EMPTY_PROBE);
        self.lines.clear();
    }

    pub(crate) fn note_broken_watch(&mut self) {
        if std::mem::take(&mut self.probes_rely_on_watches) {
            self.probes.fill(EMPTY_PROBE);
        }
    }

    /// The address of the first table, for compiled code.
    pub fn probe_table(&mut self) -> usize {
        self.probes.resize(ENTRIES as usize, EMPTY_PROBE);
        self.probes.as_mut_ptr().expose_provenance()
    }

    #[inline]
    fn position(access: Access, shape: ShapeId, key: PropertyKey) -> usize {
        (key.stable_hash().wrapping_add(shape.0).wrapping_add(access as u32 * (ENTRIES / 2))
            % ENTRIES) as usize
    }

    #[inline]
    fn find(&self, access: Access, shape: ShapeId, key: PropertyKey) -> Option<Handler> {
        let position = Self::position(access, shape, key);
        if let Some(probe) = self.probes.get(position).filter(|probe| {
            access == Access::Load && probe.shape == shape && probe.key == Some(key)
        }) {
            return Some(if probe.offset == 0 {
                Handler::Constant(probe.constant)
            } else {
                Handler::Own(Slot::Inline(probe.offset as u16))
            });
        }
        let line = self.lines.get(position)?;
        (line.key == Some(key) && line.access == access && line.entry.serves(shape))
            .then_some(line.entry.handler)
    }

    #[inline]
    fn insert(&mut self, access: Access, key: PropertyKey, entry: CacheEntry) {
        let (position, key, shape) =
            (Self::position(access, entry.shape, key), Some(key), entry.shape);
        let probe = match (access, entry.handler) {
            (Access::Load, Handler::Own(Slot::Inline(offset))) => {
                Probe { key, shape, offset: offset.into(), ..EMPTY_PROBE }
            }
            (Access::Load, Handler::Constant(constant)) => {
                Probe { key, shape, offset: 0, constant }
            }
            _ => {
                self.lines
                    .resize(ENTRIES as usize, Line { key: None, access, entry: CacheEntry::EMPTY });
                self.lines[position] = Line { key, access, entry };
                return;
            }
        };
        if self.probes.is_empty() {
            self.probe_table();
        }
        self.probes[position] = probe;
        self.probes_rely_on_watches |= entry.watch.is_some();
    }
}

impl Vm {
    /// Loads what the first table has, or else an own inline property, which it then has. A site
    /// that overflows the cache comes here on every run, so this skips all that other loads need.
    #[inline(always)]
    pub(super) fn try_load_own(&mut self, receiver: Value, key: PropertyKey) -> Option<Value> {
        let object = receiver.as_object()?;
        let (shape, cache) = (object.shape(), &mut self.megamorphic_cache);
        let probe = cache.probes.get_mut(MegamorphicCache::position(Access::Load, shape, key))?;
        if probe.shape != shape || probe.key != Some(key) {
            let offset = self.shapes[shape].plain_inline_offset(key)?;
            *probe = Probe { key: Some(key), shape, offset: offset.into(), ..EMPTY_PROBE };
        }
        Some(if probe.offset == 0 {
            probe.constant
        } else {
            object.slot(Slot::Inline(probe.offset as u16))
        })
    }

    #[inline]
    pub(super) fn shared_handler(
        &mut self,
        access: Access,
        shape: ShapeId,
        key: PropertyKey,
    ) -> Option<Handler> {
        self.megamorphic_cache.find(access, shape, key).or_else(|| {
            let entry = self.resolve(access, shape, key)?;
            self.megamorphic_cache.insert(access, key, entry);
            Some(entry.handler)
        })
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
            && self.shapes[object.shape()].slot_count < MAX_SHARED_PROPERTIES
            && let Some(handler) = self.shared_handler(Access::Store, object.shape(), key)
            && handler.store(self, object, value)?
        {
            return Ok(());
        }
        self.set_uncached(base, key, value, strict)
    }
}

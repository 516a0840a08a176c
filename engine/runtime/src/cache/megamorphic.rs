//! The cache that all megamorphic sites and all accesses with computed names share.
//!
//! It is direct-mapped, and has two tables. Loads of an own data property or of a constant go in
//! the first, which is simple enough for compiled code to probe inline. All else goes in the second,
//! which grows with the program's needs.

use birdstrike_base::layout::probe::{self, ENTRIES};
use birdstrike_base::layout::{ShapeId, Slot, storage};

use super::{Access, CacheEntry, Handler};
use crate::heap::{Trace, Tracer};
use crate::object::MAX_SHARED_PROPERTIES;
use crate::{JsResult, Object, PropertyKey, Value, Vm};

#[derive(Clone, Copy)]
#[repr(C, align(32))]
struct Probe {
    key: Option<PropertyKey>,
    shape: ShapeId,
    /// As [`probe::OFFSET`] has it.
    offset: u32,
    constant: Value,
    is_new: bool,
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

impl Probe {
    fn offset_of(slot: Slot) -> u32 {
        match slot {
            Slot::Inline(offset) => offset.into(),
            Slot::Overflow(index) => storage::word(index) | probe::IN_OVERFLOW,
        }
    }

    #[inline(always)]
    fn slot(&self) -> Option<Slot> {
        match self.offset {
            0 => None,
            offset if offset & probe::IN_OVERFLOW == 0 => Some(Slot::Inline(offset as u16)),
            offset => Some(Slot::Overflow((offset - storage::DATA) / 8)),
        }
    }
}

const MIN_LINES: usize = 256;
const MAX_LINES: usize = 16 << 10;
const EMPTY_LINE: Line =
    Line { key: None, access: Access::Load, entry: CacheEntry::EMPTY, is_new: false };
const EMPTY_PROBE: Probe =
    Probe { key: None, shape: ShapeId::NONE, offset: 0, constant: Value::UNDEFINED, is_new: false };

#[derive(Clone, Copy)]
struct Line {
    key: Option<PropertyKey>,
    access: Access,
    entry: CacheEntry,
    is_new: bool,
}

/// A full collection clears it, and a young one takes its *new* entries, those since the last
/// collection, for roots. Both tables are empty until first needed.
#[derive(Default)]
pub struct MegamorphicCache {
    /// Never moves once it is filled.
    probes: Vec<Probe>,
    /// Whether a probe relies on a watch. Probes test none, so any that breaks must clear them.
    probes_rely_on_watches: bool,
    /// A power of two of them.
    lines: Vec<Line>,
    /// How many lines were filled since they were last emptied.
    filled_lines: usize,
    /// The positions of the new entries.
    new_probes: Vec<usize>,
    new_lines: Vec<usize>,
}

impl MegamorphicCache {
    pub(crate) fn clear(&mut self) {
        self.clear_probes();
        if std::mem::take(&mut self.filled_lines) > 0 {
            self.lines.fill(EMPTY_LINE);
            self.new_lines.clear();
        }
    }

    fn clear_probes(&mut self) {
        self.probes.fill(EMPTY_PROBE);
        self.new_probes.clear();
    }

    pub(crate) fn trace_new_entries(&mut self, tracer: &mut Tracer) {
        for position in self.new_probes.drain(..) {
            let Probe { key, shape, constant, is_new, .. } = &mut self.probes[position];
            ((*key, *shape), *constant).trace(tracer);
            *is_new = false;
        }
        for position in self.new_lines.drain(..) {
            let Line { key, entry, is_new, .. } = &mut self.lines[position];
            (*key, *entry).trace(tracer);
            *is_new = false;
        }
    }

    #[inline]
    fn set_probe(&mut self, shape: ShapeId, key: PropertyKey, offset: u32, constant: Value) {
        if self.probes.is_empty() {
            self.probe_table();
        }
        let position = Self::probe_position(shape, key);
        let probe = Probe { key: Some(key), shape, offset, constant, is_new: true };
        if !std::mem::replace(&mut self.probes[position], probe).is_new {
            self.new_probes.push(position);
        }
    }

    pub(crate) fn note_broken_watch(&mut self) {
        if std::mem::take(&mut self.probes_rely_on_watches) {
            self.clear_probes();
        }
    }

    /// The address of the first table, for compiled code.
    pub fn probe_table(&mut self) -> usize {
        self.probes.resize(ENTRIES as usize, EMPTY_PROBE);
        self.probes.as_mut_ptr().expose_provenance()
    }

    #[inline]
    fn probe_position(shape: ShapeId, key: PropertyKey) -> usize {
        (key.stable_hash().wrapping_add(shape.0) % ENTRIES) as usize
    }

    #[inline]
    fn line_position(&self, access: Access, shape: ShapeId, key: PropertyKey) -> usize {
        let hash = key.stable_hash().wrapping_add(2 * shape.0 + access as u32);
        hash as usize & self.lines.len().wrapping_sub(1)
    }

    fn insert_line(&mut self, access: Access, key: PropertyKey, entry: CacheEntry) {
        if self.filled_lines >= self.lines.len() && self.lines.len() < MAX_LINES {
            (self.lines, self.filled_lines) =
                (vec![EMPTY_LINE; MIN_LINES.max(4 * self.lines.len())], 0);
            self.new_lines.clear();
        }
        let position = self.line_position(access, entry.shape, key);
        let line = Line { key: Some(key), access, entry, is_new: true };
        if !std::mem::replace(&mut self.lines[position], line).is_new {
            self.new_lines.push(position);
        }
        self.filled_lines += 1;
    }

    #[inline(always)]
    fn probe(&self, shape: ShapeId, key: PropertyKey) -> Option<&Probe> {
        let probe = self.probes.get(Self::probe_position(shape, key))?;
        (probe.shape == shape && probe.key == Some(key)).then_some(probe)
    }

    /// Loads what the first table knows.
    #[inline(always)]
    fn try_load(&self, receiver: Value, key: PropertyKey) -> Option<Value> {
        let probe = self.probe(receiver.as_cell()?.shape(), key)?;
        probe.slot().map_or(Some(probe.constant), |slot| Some(receiver.as_object()?.slot(slot)))
    }

    #[inline(always)]
    fn find(&self, access: Access, shape: ShapeId, key: PropertyKey) -> Option<Handler> {
        if access == Access::Load
            && let Some(probe) = self.probe(shape, key)
        {
            return Some(probe.slot().map_or(Handler::Constant(probe.constant), Handler::Own));
        }
        let line = self.lines.get(self.line_position(access, shape, key))?;
        (line.key == Some(key) && line.access == access && line.entry.serves(shape))
            .then_some(line.entry.handler)
    }

    #[inline]
    fn insert(&mut self, access: Access, key: PropertyKey, entry: CacheEntry) {
        let (offset, constant) = match (access, entry.handler) {
            (Access::Load, Handler::Own(slot)) => (Probe::offset_of(slot), Value::UNDEFINED),
            (Access::Load, Handler::Constant(constant)) => (0, constant),
            _ => return self.insert_line(access, key, entry),
        };
        self.set_probe(entry.shape, key, offset, constant);
        self.probes_rely_on_watches |= entry.watch.is_some();
    }
}

impl Vm {
    /// Loads what the cache knows, or else an own data property, which it then knows. A site that
    /// overflows the cache comes here on every run, so this skips all that other loads need.
    #[inline(never)]
    pub(super) fn try_load_shared(
        &mut self,
        receiver: Value,
        shape: ShapeId,
        key: PropertyKey,
    ) -> Option<Value> {
        let cache = &mut self.megamorphic_cache;
        if let Some(handler) = cache.find(Access::Load, shape, key) {
            return handler.try_load(receiver);
        }
        let slot = self.shapes[shape].plain_slot(key)?;
        cache.set_probe(shape, key, Probe::offset_of(slot), Value::UNDEFINED);
        Some(receiver.as_object()?.slot(slot))
    }

    /// Stores, if the cache knows how and no setter has to run.
    #[inline]
    pub(super) fn try_store_shared(
        &mut self,
        object: Object,
        key: PropertyKey,
        value: Value,
    ) -> bool {
        let handler = self.megamorphic_cache.find(Access::Store, object.shape(), key);
        handler.is_some_and(|handler| handler.try_store(self, object, value))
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
    #[inline]
    fn is_worth_caching(&self, object: Object, key: PropertyKey) -> bool {
        key.as_index().is_none() && self.shapes[object.shape()].is_shared()
    }

    /// The standard's GetV: `base[key]`.
    pub fn get(&mut self, base: Value, key: PropertyKey) -> JsResult<Value> {
        self.megamorphic_cache.try_load(base, key).map_or_else(|| self.get_unprobed(base, key), Ok)
    }

    #[inline(never)]
    fn get_unprobed(&mut self, base: Value, key: PropertyKey) -> JsResult<Value> {
        if let Some(object) = base.as_object()
            && self.is_worth_caching(object, key)
            && let Some(handler) = self.shared_handler(Access::Load, object.shape(), key)
        {
            return handler.load(self, base);
        }
        if let Some(object) = base.as_object()
            && key.as_index().is_none()
            && let Some(slot) = object.plain_slot(self, key)
        {
            return Ok(object.slot(slot));
        }
        self.get_uncached(base, key)
    }

    /// `key in object`.
    #[inline]
    pub(crate) fn has(&mut self, object: Object, key: PropertyKey) -> JsResult<bool> {
        let shape = object.shape();
        if let Some(probe) = self.megamorphic_cache.probe(shape, key) {
            return Ok(probe.offset != 0 || !probe.constant.is_undefined());
        }
        match self
            .is_worth_caching(object, key)
            .then(|| self.shared_handler(Access::Load, shape, key))
        {
            Some(Some(handler)) => Ok(handler != Handler::Constant(Value::UNDEFINED)),
            _ => object.has_property(self, key),
        }
    }

    /// Like [`Vm::get`], for what `new` and `instanceof` read each time. It caches the properties of
    /// watched objects too, as constructors are.
    #[inline]
    pub(crate) fn get_of_constructor(
        &mut self,
        constructor: Object,
        key: PropertyKey,
    ) -> JsResult<Value> {
        if let Some(value) = self.megamorphic_cache.try_load(constructor.into(), key) {
            return Ok(value);
        }
        let shape = constructor.shape();
        if self.shapes[shape].is_watched()
            && let Some(handler) = self.shared_handler(Access::Load, shape, key)
        {
            return handler.load(self, constructor.into());
        }
        self.get_unprobed(constructor.into(), key)
    }

    /// `base[key] = value`. If that is not allowed, it throws when `strict`.
    pub fn set(
        &mut self,
        base: Value,
        key: PropertyKey,
        value: Value,
        strict: bool,
    ) -> JsResult<()> {
        if base.as_object().is_some_and(|object| self.try_store_shared(object, key, value)) {
            return Ok(());
        }
        self.set_unprobed(base, key, value, strict)
    }

    #[inline(never)]
    fn set_unprobed(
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
        if base.as_object().is_some_and(|object| object.try_overwrite(self, key, value)) {
            return Ok(());
        }
        self.set_uncached(base, key, value, strict)
    }
}

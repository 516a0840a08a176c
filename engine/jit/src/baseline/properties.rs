//! The fast paths of named properties.
//!
//! What a site's cache holds now is compiled in. An entry stays right for as long as its watch
//! holds, whatever becomes of the cache. Other shapes go to the cache itself.

use std::mem::offset_of;

use birdstrike_base::faults::Fault;
use birdstrike_base::layout::{MANAGED_VALUE, ShapeId, Slot, storage};
use birdstrike_bytecode::{PropertySlot, Register};
use birdstrike_optimizer::block::Value;
use birdstrike_optimizer::ir::{Condition, Field, Memory, TypeTest};
use birdstrike_runtime::cache::{CacheEntry, Handler, PropertyCache};
use birdstrike_runtime::{Watch, fast_paths};

use super::compiler::Compiler;

impl Compiler<'_> {
    pub(super) fn get_property(&mut self, dst: Register, object: Register, slot: PropertySlot) {
        let cache = &self.function.feedback.properties[slot.index()];
        let is_simple = |handler| {
            use Handler::*;
            matches!(handler, Own(_) | Constant(_) | ArrayLength | StringLength)
        };
        let load = |it: &mut Self, receiver, handler| {
            let value = it.load_by_handler(receiver, handler);
            it.finish_with(dst, value);
        };
        if self.access_by_entries(cache, object, is_simple, load) {
            return;
        }
        let receiver = self.get(object);
        let value = if cache.has_run.get() {
            let arguments = [self.address(cache), receiver];
            self.call_fast_path(fast_paths::get_property as _, &arguments)
        } else {
            let slot = self.inline_slot(cache, receiver);
            self.load(Memory::Tagged, slot, 0)
        };
        self.finish_with(dst, value);
    }

    pub(super) fn set_property(&mut self, object: Register, src: Register, slot: PropertySlot) {
        let cache = &self.function.feedback.properties[slot.index()];
        let is_simple = |handler| {
            matches!(handler, Handler::Own(_) | Handler::Transition { slot: Slot::Inline(_), .. })
        };
        let store = |it: &mut Self, receiver, handler| {
            let (Handler::Own(slot) | Handler::Transition { slot, .. }) = handler else {
                unreachable!("{handler:?} is not simple")
            };
            let (holder, offset) = it.locate(receiver, slot);
            it.store_in_cell([holder; 2], offset, src);
            if let Handler::Transition { shape, .. } = handler {
                // An old shape needs no barrier.
                it.vm.shapes.tenure(shape);
                let shape = it.asm.int32(shape.0.into());
                it.asm.store_field(receiver, Field::SHAPE, shape);
            }
            it.finish();
        };
        if self.access_by_entries(cache, object, is_simple, store) {
            return;
        }
        let receiver = self.get(object);
        if cache.has_run.get() {
            let arguments = [self.address(cache), receiver, self.get(src)];
            self.call_fast_path(fast_paths::set_property as _, &arguments);
        } else {
            let slot = self.inline_slot(cache, receiver);
            self.store_in_cell([receiver, slot], 0, src);
        }
        self.finish();
    }

    /// Emits `access` for each simple entry, and tells whether that has ended the instruction. If
    /// not, the site has seen more than these, or nothing, and the code goes on where none applies.
    fn access_by_entries(
        &mut self,
        cache: &PropertyCache,
        object: Register,
        is_simple: impl Fn(Handler) -> bool,
        access: impl Fn(&mut Self, Value, Handler),
    ) -> bool {
        // Numbers and booleans have no header to tell their shape.
        let is_inlined = |entry: &CacheEntry| {
            is_simple(entry.handler) && ![ShapeId::NUMBER, ShapeId::BOOLEAN].contains(&entry.shape)
        };
        let entries = Vec::from_iter(cache.valid_entries().filter(is_inlined));
        if entries.is_empty() || cache.is_megamorphic.get() {
            return false;
        }
        let is_complete = entries.len() == cache.shapes().count();
        let try_each = |it: &mut Self| {
            let receiver = it.get(object);
            let shape = it.shape_of(receiver);
            for (index, entry) in entries.iter().enumerate() {
                let path = |it: &mut Self| {
                    it.guard_that(shape, Condition::Equal, u64::from(entry.shape.0));
                    it.guard_watch(entry);
                    access(it, receiver, entry.handler);
                };
                if index + 1 == entries.len() { path(it) } else { it.attempt(path) }
            }
        };
        if is_complete {
            try_each(self)
        } else {
            self.attempt(try_each)
        }
        self.embedded.entries.extend(entries);
        is_complete
    }

    /// Guards that the receiver is a cell.
    fn shape_of(&mut self, receiver: Value) -> Value {
        self.guard_type(TypeTest::Cell, receiver);
        self.asm.load_field(receiver, Field::SHAPE)
    }

    fn guard_watch(&mut self, entry: &CacheEntry) {
        if let Some(watch) = entry.watch
            && !self.vm.options.planted(Fault::BaselineIgnoresPrototypeChange)
        {
            let watch = self.asm.word(watch.cell().address() as u64);
            let is_broken = self.load(Memory::Uint8, watch, MANAGED_VALUE + Watch::BROKEN_OFFSET);
            self.guard_that(is_broken, Condition::Equal, 0i64);
        }
    }

    fn load_by_handler(&mut self, receiver: Value, handler: Handler) -> Value {
        let field = match handler {
            Handler::Own(slot) => {
                let (holder, offset) = self.locate(receiver, slot);
                return self.load(Memory::Tagged, holder, offset);
            }
            Handler::Constant(value) => return self.asm.word(value.bits()),
            Handler::ArrayLength => Field::LENGTH,
            Handler::StringLength => Field::STRING_LENGTH,
            _ => unreachable!("{handler:?} is not simple"),
        };
        let length = self.asm.load_field(receiver, field);
        self.guard_that(length, Condition::UnsignedLessOrEqual, i64::from(i32::MAX));
        self.asm.box_int32(length)
    }

    /// The cell that has a slot, and the slot's offset in it.
    fn locate(&mut self, receiver: Value, slot: Slot) -> (Value, u32) {
        match slot {
            Slot::Inline(offset) => (receiver, offset.into()),
            Slot::Overflow(index) => {
                (self.asm.load_field(receiver, Field::OVERFLOW), storage::word(index))
            }
        }
    }

    /// Guards that the receiver has the cache's inline shape, and gives the address of the slot.
    fn inline_slot(&mut self, cache: &PropertyCache, receiver: Value) -> Value {
        let (cache, shape) = (self.address(cache), self.shape_of(receiver));
        let cached =
            self.load(Memory::Word32, cache, offset_of!(PropertyCache, inline_shape) as u32);
        self.guard_that(shape, Condition::Equal, cached);
        let offset =
            self.load(Memory::Uint16, cache, offset_of!(PropertyCache, inline_offset) as u32);
        self.asm.indexed(receiver, offset, 1)
    }
}

//! The fast paths of named properties.
//!
//! What a site's cache holds now is compiled in. An entry stays right for as long as its watch
//! holds, whatever becomes of the cache. Other shapes go to the cache itself.

use std::mem::offset_of;

use birdstrike_base::faults::Fault;
use birdstrike_base::layout::{MANAGED_VALUE, ShapeId, Slot, header, object, storage, string};
use birdstrike_bytecode::{PropertySlot, Register};
use birdstrike_runtime::cache::{CacheEntry, Handler, PropertyCache};
use birdstrike_runtime::{Watch, fast_paths};
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I8, I32, I64};
use cranelift_codegen::ir::{InstBuilder, Value};

use super::assembler::{Assembler, MEMORY};

impl Assembler<'_, '_> {
    pub(super) fn get_property(&mut self, dst: Register, object: Register, slot: PropertySlot) {
        let cache = &self.function.feedback.properties[slot.index()];
        let is_simple = |handler| {
            use Handler::*;
            matches!(handler, Own(_) | Constant(_) | ArrayLength | StringLength)
        };
        let load = |it: &mut Self, receiver, handler| {
            let value = it.load_by_handler(receiver, handler);
            it.give(dst, value);
        };
        if self.access_by_entries(cache, object, is_simple, load) {
            return;
        }
        let receiver = self.get(object);
        let value = if cache.has_run.get() {
            let arguments = [self.address(cache), self.vm_address(), receiver];
            self.call_fast_path(fast_paths::get_property as _, &arguments)
        } else {
            let slot = self.inline_slot(cache, receiver);
            self.load(I64, slot, 0)
        };
        self.give(dst, value);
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
            it.store_in_cell(holder, offset, src);
            if let Handler::Transition { shape, .. } = handler {
                let shape = it.int(shape.0);
                it.store(receiver, header::SHAPE, shape);
            }
            it.finish();
        };
        if self.access_by_entries(cache, object, is_simple, store) {
            return;
        }
        let receiver = self.get(object);
        if cache.has_run.get() {
            let arguments = [self.address(cache), self.vm_address(), receiver, self.get(src)];
            self.call_fast_path(fast_paths::set_property as _, &arguments);
        } else {
            let slot = self.inline_slot(cache, receiver);
            self.store_in_cell(slot, 0, src);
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
        let receiver = self.get(object);
        let header = self.header(receiver);
        let shape = self.load(I32, header, header::SHAPE);
        let is_complete = entries.len() == cache.shapes().count();
        for (index, entry) in entries.iter().enumerate() {
            let path = |it: &mut Self| {
                it.guard_that(shape, IntCC::Equal, entry.shape.0.into());
                it.guard_watch(entry);
                access(it, receiver, entry.handler);
            };
            if is_complete && index + 1 == entries.len() { path(self) } else { self.attempt(path) }
        }
        self.embedded.entries.extend(entries);
        is_complete
    }

    fn guard_watch(&mut self, entry: &CacheEntry) {
        if let Some(watch) = entry.watch
            && !self.vm.options.planted(Fault::BaselineIgnoresPrototypeChange)
        {
            let watch = self.word(watch.cell().address() as u64);
            let is_broken = self.load(I8, watch, MANAGED_VALUE + Watch::BROKEN_OFFSET);
            self.guard_that(is_broken, IntCC::Equal, 0);
        }
    }

    fn load_by_handler(&mut self, receiver: Value, handler: Handler) -> Value {
        let field = match handler {
            Handler::Own(slot) => {
                let (holder, offset) = self.locate(receiver, slot);
                return self.load(I64, holder, offset);
            }
            Handler::Constant(value) => return self.word(value.bits()),
            Handler::ArrayLength => object::LENGTH,
            Handler::StringLength => string::LENGTH,
            _ => unreachable!("{handler:?} is not simple"),
        };
        let length = self.load(I32, receiver, field);
        self.guard_that(length, IntCC::SignedGreaterThanOrEqual, 0);
        self.box_int(length)
    }

    /// The cell that has a slot, and the slot's offset in it.
    fn locate(&mut self, receiver: Value, slot: Slot) -> (Value, u32) {
        match slot {
            Slot::Inline(offset) => (receiver, offset.into()),
            Slot::Overflow(index) => {
                (self.load(I64, receiver, object::OVERFLOW), storage::word(index))
            }
        }
    }

    /// Guards that the receiver has the cache's inline shape, and gives the address of the slot.
    fn inline_slot(&mut self, cache: &PropertyCache, receiver: Value) -> Value {
        let (cache, header) = (self.address(cache), self.header(receiver));
        let shape = self.load(I32, header, header::SHAPE);
        let cached = self.load(I32, cache, offset_of!(PropertyCache, inline_shape) as u32);
        let is_cached = self.builder.ins().icmp(IntCC::Equal, shape, cached);
        self.guard(is_cached);
        let field = offset_of!(PropertyCache, inline_offset) as i32;
        let offset = self.builder.ins().uload16(I64, MEMORY, cache, field);
        self.builder.ins().iadd(receiver, offset)
    }
}

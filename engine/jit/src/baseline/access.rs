//! The fast paths of contexts, globals, properties and elements.

use std::mem::offset_of;

use birdstrike_base::feedback::{ElementFeedback, KindSet};
use birdstrike_base::layout::{ElementKind, MANAGED_VALUE, ShapeId, header, object, storage};
use birdstrike_base::tags;
use birdstrike_bytecode::{ElementSlot, GlobalSlot, Operand, PropertySlot, Register};
use birdstrike_runtime::GlobalCell;
use birdstrike_runtime::cache::PropertyCache;
use birdstrike_runtime::heap::Gc;
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{F64, I32, I64};
use cranelift_codegen::ir::{InstBuilder, MemFlagsData, Value};

use super::assembler::{Assembler, MEMORY};

/// The two ways in which dense elements are stored.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Elements {
    Boxed,
    Doubles,
}

impl Elements {
    fn kinds(self) -> KindSet {
        match self {
            Elements::Boxed => kinds_where(|kind| kind <= ElementKind::HoleyAny),
            Elements::Doubles => kinds_where(ElementKind::is_double_array),
        }
    }
}

fn kinds_where(holds: impl Fn(ElementKind) -> bool) -> KindSet {
    ElementKind::ALL.into_iter().filter(|&kind| holds(kind)).collect()
}

/// Whether the inline slot has been all that the site needs.
fn is_simple(cache: &PropertyCache) -> bool {
    !cache.has_run.get()
        || (cache.inline_shape.get() != ShapeId::NONE && cache.shapes().count() == 1)
}

impl Assembler<'_, '_> {
    /// Every store of a value into the heap. The address may point into the cell.
    pub(super) fn store_in_cell(&mut self, address: Value, offset: u32, src: Register) {
        let value = self.get(src);
        self.store(address, offset, value);
    }

    /// The context that holds a slot, and the slot's offset in it.
    pub(super) fn context_slot(
        &mut self,
        context: Register,
        depth: u16,
        index: u32,
    ) -> (Value, u32) {
        let innermost = self.get(context);
        let parent = storage::word(storage::CONTEXT_PARENT);
        let context = (0..depth).fold(innermost, |context, _| self.load(I64, context, parent));
        (context, storage::word(storage::CONTEXT_SLOTS + index))
    }

    fn global_cell(&mut self, cell: Gc<GlobalCell>) -> Value {
        self.globals.push(cell);
        self.word(cell.cell().address() as u64)
    }

    /// Guards that the cell is initialized and still stands for its name, and gives its value.
    fn global_value(&mut self, cell: Value) -> Value {
        let value = self.load(I64, cell, MANAGED_VALUE);
        self.guard_that(value, IntCC::NotEqual, tags::HOLE);
        value
    }

    pub(super) fn load_global(&mut self, dst: Register, slot: GlobalSlot) {
        let cached = &self.function.feedback.globals[slot.index()].cell;
        let cell = match cached.get() {
            Some(cell) => self.global_cell(cell),
            None => {
                let cached = self.address(cached.as_ptr());
                let cell = self.load(I64, cached, 0);
                self.guard(cell);
                cell
            }
        };
        let value = self.global_value(cell);
        self.give(dst, value);
    }

    /// A cell that is a variable stays one until it is retired.
    pub(super) fn store_global(&mut self, src: Register, slot: GlobalSlot) {
        let cached = self.function.feedback.globals[slot.index()].cell.get();
        let Some(cell) = cached.filter(|cell| cell.is_variable()) else { return self.decline() };
        let cell = self.global_cell(cell);
        self.global_value(cell);
        self.store_in_cell(cell, MANAGED_VALUE, src);
        self.finish();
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

    pub(super) fn get_property(&mut self, dst: Register, object: Register, slot: PropertySlot) {
        let (cache, receiver) =
            (&self.function.feedback.properties[slot.index()], self.get(object));
        let value = if is_simple(cache) {
            let slot = self.inline_slot(cache, receiver);
            self.load(I64, slot, 0)
        } else {
            let helper = self.address(PropertyCache::load_for_baseline as *const ());
            let cache = self.address(cache);
            let value = self.call(helper, &[cache, receiver]);
            self.guard(value);
            value
        };
        self.give(dst, value);
    }

    pub(super) fn set_property(&mut self, object: Register, src: Register, slot: PropertySlot) {
        let (cache, receiver) =
            (&self.function.feedback.properties[slot.index()], self.get(object));
        if is_simple(cache) {
            let slot = self.inline_slot(cache, receiver);
            self.store_in_cell(slot, 0, src);
        } else {
            let helper = self.address(PropertyCache::store_for_baseline as *const ());
            let arguments = [self.address(cache), self.vm_address(), receiver, self.get(src)];
            let is_stored = self.call(helper, &arguments);
            self.guard(is_stored);
        }
        self.finish();
    }

    /// Emits `access` for each way of storing elements that the site is likely to meet.
    fn for_likely_elements(&mut self, slot: ElementSlot, access: impl Fn(&mut Self, Elements)) {
        let feedback = self.function.feedback.elements[slot.index()].get();
        let has_seen = |elements: Elements| feedback.kinds().0 & elements.kinds().0 != 0;
        let is_new = feedback == ElementFeedback::default();
        self.either(
            (is_new || has_seen(Elements::Boxed), &|it| access(it, Elements::Boxed)),
            (has_seen(Elements::Doubles), &|it| access(it, Elements::Doubles)),
        );
    }

    /// Guards that the object has one of the `allowed` kinds, which the slot has seen, and that the
    /// element exists. Gives the element's address, less [`storage::DATA`], and its bits.
    fn find_element(
        &mut self,
        elements: Elements,
        allowed: Value,
        [object, key]: [Register; 2],
        slot: ElementSlot,
    ) -> (Value, Value) {
        let object = self.get(object);
        let kind = self.header_byte(object, header::ELEMENT_KIND);
        let feedback = self.address(self.function.feedback.elements[slot.index()].as_ptr());
        let seen = self.load(I32, feedback, 0);
        let kinds = self.builder.ins().band(seen, allowed);
        let kinds = self.builder.ins().ushr(kinds, kind);
        let is_known = self.mask(kinds, 1);
        self.guard(is_known);

        let cell = self.load(I64, object, object::ELEMENTS);
        let (holder, field, hole) = match elements {
            Elements::Boxed => (cell, storage::CAPACITY, tags::HOLE),
            Elements::Doubles => (object, object::LENGTH, tags::DOUBLE_HOLE),
        };
        let limit = self.builder.ins().uload32(MEMORY, holder, field as i32);
        // Any key but an int32 keeps some of its top bits, and so is out of bounds.
        let (key, tag) = (self.get(key), self.word(tags::INT32));
        let index = self.builder.ins().bxor(key, tag);
        let is_inside = self.builder.ins().icmp(IntCC::UnsignedLessThan, index, limit);
        self.guard(is_inside);
        let shift = self.int(size_of::<u64>().ilog2());
        let offset = self.builder.ins().ishl(index, shift);
        let address = self.builder.ins().iadd(cell, offset);
        let bits = self.load(I64, address, storage::DATA);
        self.guard_that(bits, IntCC::NotEqual, hole);
        (address, bits)
    }

    pub(super) fn get_element(
        &mut self,
        dst: Register,
        object: Register,
        key: Register,
        slot: ElementSlot,
    ) {
        self.for_likely_elements(slot, |it, elements| {
            let allowed = it.int(elements.kinds().0);
            let (_, mut value) = it.find_element(elements, allowed, [object, key], slot);
            if elements == Elements::Doubles {
                let number = it.builder.ins().bitcast(F64, MemFlagsData::new(), value);
                value = it.box_number(number);
            }
            it.give(dst, value);
        });
    }

    pub(super) fn set_element(
        &mut self,
        object: Register,
        key: Register,
        src: Register,
        slot: ElementSlot,
    ) {
        self.for_likely_elements(slot, |it, elements| {
            let all = it.int(elements.kinds().0);
            if elements == Elements::Doubles {
                let (address, _) = it.find_element(elements, all, [object, key], slot);
                let number = it.unbox_number(Operand::Register(src));
                it.store(address, storage::DATA, number);
            } else {
                let wide = it.int(elements.kinds().0 & !kinds_where(ElementKind::is_int32_array).0);
                let value = it.get(src);
                let is_int = it.is_int(value);
                let allowed = it.builder.ins().select(is_int, all, wide);
                let (address, _) = it.find_element(elements, allowed, [object, key], slot);
                it.store_in_cell(address, storage::DATA, src);
            }
            it.finish();
        });
    }
}

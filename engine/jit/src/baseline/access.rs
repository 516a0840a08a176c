//! The fast paths of contexts, globals and elements.

use birdstrike_base::feedback::{ElementFeedback, KindSet};
use birdstrike_base::layout::{ElementKind, MANAGED_VALUE, header, object, storage};
use birdstrike_base::tags;
use birdstrike_bytecode::{ElementSlot, GlobalSlot, Operand, Register};
use birdstrike_runtime::heap::Gc;
use birdstrike_runtime::{GlobalCell, fast_paths};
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
        self.embedded.globals.push(cell);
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

    /// Emits `access` for each way of storing dense elements that the site is likely to meet, and
    /// `access_typed`, with the address of the feedback, if it has met a typed array.
    fn for_likely_elements(
        &mut self,
        slot: ElementSlot,
        access: impl Fn(&mut Self, Elements),
        access_typed: impl Fn(&mut Self, Value),
    ) {
        let site = &self.function.feedback.elements[slot.index()];
        let has_seen = |kinds: KindSet| site.get().kinds().0 & kinds.0 != 0;
        let is_new = site.get() == ElementFeedback::default();
        self.first_of(&[
            (is_new || has_seen(Elements::Boxed.kinds()), &|it| access(it, Elements::Boxed)),
            (has_seen(Elements::Doubles.kinds()), &|it| access(it, Elements::Doubles)),
            (has_seen(kinds_where(ElementKind::is_typed)), &|it| {
                let feedback = it.address(site.as_ptr());
                access_typed(it, feedback)
            }),
        ]);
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
        let dense = |it: &mut Self, elements: Elements| {
            let allowed = it.int(elements.kinds().0);
            let (_, mut value) = it.find_element(elements, allowed, [object, key], slot);
            if elements == Elements::Doubles {
                let number = it.builder.ins().bitcast(F64, MemFlagsData::new(), value);
                value = it.box_number(number);
            }
            it.give(dst, value);
        };
        self.for_likely_elements(slot, dense, |it, feedback| {
            let arguments = [feedback, it.get(object), it.get(key)];
            let value = it.call_fast_path(fast_paths::get_element as _, &arguments);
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
        let dense = |it: &mut Self, elements: Elements| {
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
        };
        self.for_likely_elements(slot, dense, |it, feedback| {
            let arguments = [feedback, it.get(object), it.get(key), it.get(src)];
            it.call_fast_path(fast_paths::set_element as _, &arguments);
            it.finish();
        });
    }
}

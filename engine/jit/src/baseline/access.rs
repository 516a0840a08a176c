//! The fast paths of contexts, globals and elements.

use birdstrike_base::feedback::{ElementFeedback, KindSet};
use birdstrike_base::layout::{ElementKind, MANAGED_VALUE, storage};
use birdstrike_base::tags;
use birdstrike_bytecode::{ElementSlot, GlobalSlot, Operand, Register};
use birdstrike_optimizer::block::Value;
use birdstrike_optimizer::ir::{
    Condition, Conversion, Field, IntOp, MachineOp, Memory, NativeCall, Rep, TypeTest,
};
use birdstrike_runtime::heap::Gc;
use birdstrike_runtime::{GlobalCell, fast_paths};

use super::compiler::Compiler;
use crate::codegen::address_of;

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

impl Compiler<'_> {
    /// Every store of a value into the heap. It goes to `address`, plus `offset`, which lies in `cell`.
    pub(super) fn store_in_cell(
        &mut self,
        [cell, address]: [Value; 2],
        offset: u32,
        src: Register,
    ) {
        let value = self.get(src);
        self.store(Memory::Tagged, address, offset, value);
        self.asm.write_barrier(cell, value, |asm| {
            let distance = asm.int(IntOp::Subtract, address, cell);
            let offset = asm.int(IntOp::Add, distance, u64::from(offset));
            let function = asm.word(address_of(fast_paths::remember_word as *const ()) as u64);
            let call = NativeCall { result: Rep::None, is_cold: true, ..NativeCall::PLAIN };
            asm.instruction(MachineOp::CallNative(call), &[function, cell, offset], None);
        });
    }

    /// The context that holds a slot, and the slot's offset in it.
    pub(super) fn context_slot(
        &mut self,
        context: Register,
        depth: u16,
        index: u32,
    ) -> (Value, u32) {
        let innermost = self.get(context);
        let parent = |context, _| self.asm.load_field(context, Field::CONTEXT_PARENT);
        let context = (0..depth).fold(innermost, parent);
        (context, storage::word(storage::CONTEXT_SLOTS + index))
    }

    fn global_cell(&mut self, cell: Gc<GlobalCell>) -> Value {
        self.embedded.globals.push(cell);
        self.asm.word(cell.cell().address() as u64)
    }

    /// Guards that the cell is initialized and still stands for its name, and gives its value.
    fn global_value(&mut self, cell: Value) -> Value {
        let value = self.asm.load_field(cell, Field::GLOBAL_VALUE);
        self.guard_type(TypeTest::NotHole, value);
        value
    }

    pub(super) fn load_global(&mut self, dst: Register, slot: GlobalSlot) {
        let cached = &self.function.feedback.globals[slot.index()].cell;
        let cell = match cached.get() {
            Some(cell) => self.global_cell(cell),
            None => {
                let cached = self.address(cached.as_ptr());
                let cell = self.load(Memory::Word64, cached, 0);
                self.guard_that(cell, Condition::NotEqual, 0i64);
                cell
            }
        };
        let value = self.global_value(cell);
        self.finish_with(dst, value);
    }

    /// A cell that is a variable stays one until it is retired.
    pub(super) fn store_global(&mut self, src: Register, slot: GlobalSlot) {
        let cached = self.function.feedback.globals[slot.index()].cell.get();
        let Some(cell) = cached.filter(|cell| cell.is_variable()) else { return self.decline() };
        let cell = self.global_cell(cell);
        self.global_value(cell);
        self.store_in_cell([cell; 2], MANAGED_VALUE, src);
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
    /// element exists. Gives the storage with the element's address, less [`storage::DATA`], and its bits.
    fn find_element(
        &mut self,
        elements: Elements,
        allowed: Value,
        [object, key]: [Register; 2],
        slot: ElementSlot,
    ) -> ([Value; 2], Value) {
        let object = self.get(object);
        self.guard_type(TypeTest::Cell, object);
        let kind = self.asm.load_field(object, Field::ELEMENT_KIND);
        let feedback = self.address(self.function.feedback.elements[slot.index()].as_ptr());
        let seen = self.load(Memory::Word32, feedback, 0);
        let kinds = self.asm.int(IntOp::And, seen, allowed);
        let kinds = self.asm.int(IntOp::ShiftRightUnsigned, kinds, kind);
        self.guard_bits(kinds, 1);

        let cell = self.asm.load_field(object, Field::ELEMENTS);
        let (limit, hole) = match elements {
            Elements::Boxed => (self.asm.load_field(cell, Field::CAPACITY), tags::HOLE),
            Elements::Doubles => (self.asm.load_field(object, Field::LENGTH), tags::DOUBLE_HOLE),
        };
        let key = self.get(key);
        self.guard_type(TypeTest::Int32, key);
        let index = self.asm.convert(Conversion::Word64ToWord32, key);
        self.guard_that(index, Condition::UnsignedLess, limit);
        let address = self.asm.indexed(cell, index, size_of::<u64>() as u32);
        let bits = self.load(Memory::Word64, address, storage::DATA);
        self.guard_that(bits, Condition::NotEqual, hole);
        ([cell, address], bits)
    }

    pub(super) fn get_element(
        &mut self,
        dst: Register,
        object: Register,
        key: Register,
        slot: ElementSlot,
    ) {
        let dense = |it: &mut Self, elements: Elements| {
            let allowed = it.asm.int32(elements.kinds().0.into());
            let (_, mut value) = it.find_element(elements, allowed, [object, key], slot);
            if elements == Elements::Doubles {
                let number = it.asm.convert(Conversion::BitsToFloat64, value);
                value = it.box_number(number);
            }
            it.finish_with(dst, value);
        };
        self.for_likely_elements(slot, dense, |it, feedback| {
            let arguments = [feedback, it.get(object), it.get(key)];
            let value = it.call_fast_path(fast_paths::get_element as _, &arguments);
            it.finish_with(dst, value);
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
            let all = it.asm.int32(elements.kinds().0.into());
            if elements == Elements::Doubles {
                let ([_, address], _) = it.find_element(elements, all, [object, key], slot);
                let number = it.unbox_number(Operand::Register(src));
                it.store(Memory::Float64, address, storage::DATA, number);
            } else {
                let wide = elements.kinds().0 & !kinds_where(ElementKind::is_int32_array).0;
                let (wide, value) = (it.asm.int32(wide.into()), it.get(src));
                let is_int = it.asm.test(TypeTest::Int32, value);
                let allowed = it.asm.select(is_int, all, wide);
                let (place, _) = it.find_element(elements, allowed, [object, key], slot);
                it.store_in_cell(place, storage::DATA, src);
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

//! Collects the instructions, constants and feedback slots of one function.
//!
//! It drops code that control cannot reach, so every instruction of a function is reachable.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::{
    ArraySlot, CallSlot, Constant, ConstantIndex, ElementSlot, FieldSlot, FunctionCode, GlobalSlot,
    Handler, Instruction, ObjectSlot, Offset, OuterScope, Predicate, PropertySlot, Register,
    SlotLayout, TypeSlot, WellKnown,
};

/// The target of forward jumps.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Label(usize);

/// A string as oxc gives it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Text<'a> {
    pub encoded: &'a str,
    /// If set, U+FFFD and four hex digits stand for one code unit.
    pub has_lone_surrogates: bool,
}

impl<'a> From<&'a str> for Text<'a> {
    fn from(encoded: &'a str) -> Self {
        Text { encoded, has_lone_surrogates: false }
    }
}

impl Text<'_> {
    pub fn code_units(self) -> Box<[u16]> {
        if self.encoded.is_ascii() {
            return self.encoded.bytes().map(u16::from).collect();
        }
        if !self.has_lone_surrogates {
            return self.encoded.encode_utf16().collect();
        }
        let mut pieces = self.encoded.split('\u{fffd}');
        let mut units: Vec<u16> = pieces.next().unwrap_or_default().encode_utf16().collect();
        for piece in pieces {
            let (digits, rest) = piece.split_at(4);
            units.push(u16::from_str_radix(digits, 16).expect("oxc writes four hex digits"));
            units.extend(rest.encode_utf16());
        }
        units.into()
    }

    /// Whether this is surely no index, as a key.
    pub fn is_name(self) -> bool {
        !self.encoded.starts_with(|c: char| c.is_ascii_digit() || c == '-')
    }
}

#[derive(Default)]
pub(super) struct Builder<'a> {
    pub instructions: Vec<Instruction>,
    pub positions: Vec<u32>,
    pub constants: Vec<Constant>,
    pub functions: Vec<Rc<FunctionCode>>,
    pub eval_scopes: Vec<Rc<OuterScope>>,
    pub handlers: Vec<Handler>,
    pub slots: SlotLayout,
    /// The source position of the instructions to come.
    pub position: u32,
    strings: FxHashMap<Text<'a>, ConstantIndex>,
    numbers: FxHashMap<u64, ConstantIndex>,
    /// For each label, the jumps that wait for it.
    labels: Vec<SmallVec<[Offset; 4]>>,
    is_dead: bool,
    /// Where the latest loop or `try` range starts.
    region_start: Option<Offset>,
    /// The instructions that can throw and have no handler yet.
    unhandled: Vec<Offset>,
}

impl<'a> Builder<'a> {
    pub fn here(&self) -> Offset {
        Offset(self.instructions.len() as u32)
    }

    pub fn is_reachable(&self) -> bool {
        !self.is_dead
    }

    pub fn emit(&mut self, instruction: Instruction) {
        if self.is_dead {
            return;
        }
        if instruction.can_throw() {
            self.unhandled.push(self.here());
        }
        self.instructions.push(instruction);
        self.positions.push(self.position);
        self.is_dead = !instruction.falls_through();
    }

    pub fn copy(&mut self, dst: Register, src: Register) {
        if dst != src {
            self.emit(Instruction::Move { dst, src });
        }
    }

    pub fn label(&mut self) -> Label {
        self.labels.push(SmallVec::new());
        Label(self.labels.len() - 1)
    }

    /// Emits the jump that `make` builds from a stand-in for the label's offset.
    pub fn jump_with(&mut self, label: Label, make: impl FnOnce(Offset) -> Instruction) {
        if !self.is_dead {
            let here = self.here();
            self.labels[label.0].push(here);
            self.emit(make(here));
        }
    }

    pub fn jump(&mut self, label: Label) {
        self.jump_with(label, |target| Instruction::Jump { target });
    }

    pub fn jump_if(&mut self, src: Register, predicate: Predicate, expected: bool, label: Label) {
        self.jump_with(label, |target| Instruction::JumpIfTest {
            predicate,
            src,
            expected,
            target,
        });
    }

    pub fn jump_if_object(&mut self, src: Register, label: Label) {
        self.jump_if(src, Predicate::Object, true, label);
    }

    /// Puts the label here, after all jumps to it.
    pub fn bind(&mut self, label: Label) {
        let here = self.here();
        for jump in std::mem::take(&mut self.labels[label.0]) {
            *self.instructions[jump.index()].jump_target_mut().expect("a jump") = here;
            self.is_dead = false;
        }
    }

    /// Gives the header of a new loop, which is never the start of an enclosing loop or `try`.
    pub fn start_loop(&mut self) -> Offset {
        if self.region_start == Some(self.here()) {
            let next = self.label();
            self.jump(next);
            self.bind(next);
        }
        self.start_region()
    }

    pub fn start_region(&mut self) -> Offset {
        *self.region_start.insert(self.here())
    }

    pub fn may_throw_since(&self, start: Offset) -> bool {
        self.unhandled.last() >= Some(&start)
    }

    /// Starts the code that handles what the instructions from `start` up to here throw.
    pub fn start_handler(&mut self, start: Offset, exception: Register) {
        self.unhandled.truncate(self.unhandled.partition_point(|&offset| offset < start));
        self.handlers.push(Handler { range: start..self.here(), target: self.here(), exception });
        self.is_dead = false;
    }

    pub fn string(&mut self, text: impl Into<Text<'a>>) -> ConstantIndex {
        let text = text.into();
        *self.strings.entry(text).or_insert_with(|| {
            ConstantIndex(push(&mut self.constants, Constant::String(text.code_units())))
        })
    }

    pub fn load_string(&mut self, dst: Register, text: impl Into<Text<'a>>) {
        let constant = self.string(text);
        self.emit(Instruction::LoadConstant { dst, constant });
    }

    pub fn load_constant(&mut self, dst: Register, constant: Constant) {
        let constant = ConstantIndex(push(&mut self.constants, constant));
        self.emit(Instruction::LoadConstant { dst, constant });
    }

    pub fn load_int(&mut self, dst: Register, value: i32) {
        self.emit(Instruction::LoadInt { dst, value });
    }

    pub fn load_boolean(&mut self, dst: Register, value: bool) {
        self.emit(Instruction::LoadBoolean { value, dst });
    }

    pub fn load_undefined(&mut self, dst: Register) {
        self.emit(Instruction::LoadUndefined { dst });
    }

    pub fn get_property(&mut self, dst: Register, object: Register, name: &'a str) {
        let slot = self.property_slot(name);
        self.emit(Instruction::GetProperty { dst, object, slot });
    }

    pub fn get_well_known(&mut self, dst: Register, object: Register, symbol: WellKnown) {
        if !self.is_dead {
            let key = ConstantIndex(push(&mut self.constants, Constant::Symbol(symbol)));
            let slot = PropertySlot(push(&mut self.slots.properties, key));
            self.emit(Instruction::GetProperty { dst, object, slot });
        }
    }

    pub fn load_number(&mut self, dst: Register, number: f64) {
        if let Some(value) = exact_int(number) {
            return self.emit(Instruction::LoadInt { dst, value });
        }
        let constant = *self
            .numbers
            .entry(number.to_bits())
            .or_insert_with(|| ConstantIndex(push(&mut self.constants, Constant::Number(number))));
        self.emit(Instruction::LoadConstant { dst, constant });
    }

    pub fn type_slot(&mut self) -> TypeSlot {
        TypeSlot(count(&mut self.slots.types, self.is_dead))
    }

    pub fn element_slot(&mut self) -> ElementSlot {
        ElementSlot(count(&mut self.slots.elements, self.is_dead))
    }

    pub fn call_slot(&mut self) -> CallSlot {
        CallSlot(count(&mut self.slots.calls, self.is_dead))
    }

    pub fn field_slot(&mut self) -> FieldSlot {
        FieldSlot(count(&mut self.slots.fields, self.is_dead))
    }

    pub fn array_slot(&mut self) -> ArraySlot {
        ArraySlot(count(&mut self.slots.arrays, self.is_dead))
    }

    pub fn property_slot(&mut self, name: impl Into<Text<'a>>) -> PropertySlot {
        let name = self.string(name);
        PropertySlot(if self.is_dead { 0 } else { push(&mut self.slots.properties, name) })
    }

    pub fn global_slot(&mut self, name: &'a str) -> GlobalSlot {
        let name = self.string(name);
        GlobalSlot(if self.is_dead { 0 } else { push(&mut self.slots.globals, name) })
    }

    pub fn object_slot(&mut self, keys: Vec<ConstantIndex>) -> ObjectSlot {
        ObjectSlot(if self.is_dead { 0 } else { push(&mut self.slots.objects, keys.into()) })
    }
}

/// The number as an integer, if that loses nothing, not even the sign of zero.
pub(super) fn exact_int(number: f64) -> Option<i32> {
    let int = number as i32;
    (f64::from(int).to_bits() == number.to_bits()).then_some(int)
}

pub(super) fn push<T>(table: &mut Vec<T>, entry: T) -> u32 {
    table.push(entry);
    table.len() as u32 - 1
}

fn count(counter: &mut u32, is_dead: bool) -> u32 {
    std::mem::replace(counter, *counter + u32::from(!is_dead))
}

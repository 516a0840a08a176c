//! Boxing, unboxing and type tests, as [`birdstrike_base::tags`] defines them.

use birdstrike_base::layout::{Class, header, object, string};
use birdstrike_base::tags;

use super::super::Value;
use super::super::assembler::Assembler;
use crate::ir::{
    Condition, Conversion, External, IntOp, MachineOp, Memory, Regions, SimplifiedOp, TypeTest,
    UnaryFloatOp,
};

pub(super) fn lower(asm: &mut Assembler, op: SimplifiedOp, inputs: &[Value]) -> Value {
    use SimplifiedOp::*;
    let value = inputs[0];
    match op {
        Is(test) => asm.test(test, value),
        HasThrown => asm.equal(value, tags::EXCEPTION),
        Identical => asm.equal(value, inputs[1]),
        IdenticalOrNullish => {
            // Setting this bit makes `null` into `undefined`, and no cell into another.
            let [left, right] =
                [value, inputs[1]].map(|operand| asm.int(IntOp::Or, operand, tags::UNDEFINED_BIT));
            asm.equal(left, right)
        }
        Not => asm.int(IntOp::Xor, value, 1i64),
        IsShape(shapes) => {
            asm.is_one_of(value, &shapes.iter().map(|shape| shape.0).collect::<Vec<_>>())
        }
        IsElementKind(kinds) => {
            asm.is_one_of(value, &kinds.iter().map(|kind| kind as u32).collect::<Vec<_>>())
        }
        IsDoubleHole => {
            let bits = asm.convert(Conversion::Float64ToBits, value);
            asm.equal(bits, tags::DOUBLE_HOLE)
        }
        HoleToUndefined => {
            let (is_hole, undefined) = (asm.equal(value, tags::HOLE), asm.word(tags::UNDEFINED));
            asm.select(is_hole, undefined, value)
        }
        SharedOf => {
            let is_cell = asm.test(TypeTest::Cell, value);
            let not_callable = asm.constant(MachineOp::External(External::NotCallable));
            let of_cell = |asm: &mut Assembler| {
                let is_function = asm.test_cell(TypeTest::Function, value);
                asm.usually(
                    is_function,
                    |asm| asm.load(Memory::Tagged, value, object::SHARED, Regions::NONE),
                    |_| not_callable,
                )
            };
            asm.usually(is_cell, of_cell, |_| not_callable)
        }
        ToBoolean => asm.is_truthy(value),
        Word32ToBit => asm.compare(Condition::NotEqual, value, 0i64),
        Float64ToBit => asm.is_truthy_double(value),
        Int32ToTagged => asm.box_int32(value),
        Uint32ToTagged => {
            let is_small = asm.compare(Condition::UnsignedLessOrEqual, value, i64::from(i32::MAX));
            let as_double = |asm: &mut Assembler| {
                let double = asm.convert(Conversion::Uint32ToFloat64, value);
                asm.box_double(double)
            };
            asm.choose(is_small, |asm| asm.box_int32(value), as_double)
        }
        Float64ToTagged(false) => asm.box_double(value),
        Float64ToTagged(true) => asm.box_number(value),
        BitToTagged => asm.box_bit(value),
        Word64ToBigInt(sign) => asm.box_word(sign, value),
        TaggedToInt32 => asm.convert(Conversion::Word64ToWord32, value),
        TaggedToFloat64 => asm.unbox_number(value),
        OddballToNumber => {
            let is_number = asm.test(TypeTest::Number, value);
            asm.usually(
                is_number,
                |asm| asm.unbox_number(value),
                |asm| asm.oddball_to_number(value),
            )
        }
        TruncateTagged => {
            let is_int32 = asm.test(TypeTest::Int32, value);
            let otherwise = |asm: &mut Assembler| {
                let is_number = asm.test(TypeTest::Number, value);
                let double = asm.usually(
                    is_number,
                    |asm| asm.unbox_double(value),
                    |asm| asm.oddball_to_number(value),
                );
                asm.truncate(double)
            };
            asm.usually(is_int32, |asm| asm.convert(Conversion::Word64ToWord32, value), otherwise)
        }
        other => unreachable!("{other:?} has nothing to do with tags"),
    }
}

impl Assembler {
    pub fn test(&mut self, test: TypeTest, value: Value) -> Value {
        let mut either = |first, second| {
            let (first, second) = (self.test(first, value), self.test(second, value));
            self.int(IntOp::Or, first, second)
        };
        match test {
            TypeTest::NumberOrBoolean => either(TypeTest::Number, TypeTest::Boolean),
            TypeTest::Int32 => self.at_least_unsigned(value, tags::INT32),
            TypeTest::Number => self.has_bits(value, tags::INT32, true),
            TypeTest::NumberOrOddball => self.has_bits(value, tags::NOT_CELL, true),
            TypeTest::Cell => self.has_bits(value, tags::NOT_CELL, false),
            TypeTest::Undefined => self.equal(value, tags::UNDEFINED),
            TypeTest::Null => self.equal(value, tags::NULL),
            TypeTest::Hole => self.equal(value, tags::HOLE),
            TypeTest::NotHole => self.compare(Condition::NotEqual, value, tags::HOLE),
            TypeTest::Nullish | TypeTest::Boolean => {
                let (bit, expected) = if test == TypeTest::Nullish {
                    (tags::UNDEFINED_BIT, tags::UNDEFINED)
                } else {
                    (1, tags::TRUE)
                };
                let with_bit = self.int(IntOp::Or, value, bit);
                self.equal(with_bit, expected)
            }
            _ => {
                let is_cell = self.test(TypeTest::Cell, value);
                let of_other = |asm: &mut Assembler| match test {
                    TypeTest::TypeofObject => asm.test(TypeTest::Null, value),
                    TypeTest::ObjectOrNullish => asm.test(TypeTest::Nullish, value),
                    TypeTest::ObjectOrOddball => asm.has_bits(value, tags::INT32, false),
                    _ => asm.bit(false),
                };
                self.choose(is_cell, |asm| asm.test_cell(test, value), of_other)
            }
        }
    }

    /// Tests a 32-bit value against distinct members, in as few instructions as their spread allows.
    fn is_one_of(&mut self, value: Value, members: &[u32]) -> Value {
        let first = members.iter().copied().min().expect("sets are not empty");
        let span = members.iter().map(|member| member - first + 1).max().unwrap_or(1);
        if members.len() == 1 || span >= u64::BITS {
            let matches: Vec<_> =
                members.iter().map(|&member| self.equal(value, u64::from(member))).collect();
            return matches
                .into_iter()
                .reduce(|a, b| self.int(IntOp::Or, a, b))
                .expect("sets are not empty");
        }
        let (position, span_value) =
            (self.int(IntOp::Subtract, value, u64::from(first)), self.int32(span.into()));
        let is_in_span = self.compare(Condition::UnsignedLess, position, span_value);
        if span as usize == members.len() {
            return is_in_span;
        }
        let clamped = self.select(is_in_span, position, span_value);
        let (set, count) = (
            self.word(members.iter().fold(0, |set, member| set | 1 << (member - first))),
            self.convert(Conversion::Uint32ToWord64, clamped),
        );
        let shifted = self.int(IntOp::ShiftRightUnsigned, set, count);
        self.has_bits(shifted, 1, true)
    }

    /// Tests a value that is known to be a cell.
    pub fn test_cell(&mut self, test: TypeTest, cell: Value) -> Value {
        let class = self.load(Memory::Uint8, cell, header::CLASS, Regions::NONE);
        match test {
            TypeTest::String => self.equal(class, Class::String as i64),
            TypeTest::BigInt => self.equal(class, Class::BigInt as i64),
            TypeTest::Array => self.equal(class, Class::Array as i64),
            TypeTest::Function => self.at_least_unsigned(class, Class::FIRST_FUNCTION as i64),
            TypeTest::TypeofObject => {
                let position = self.int(IntOp::Subtract, class, Class::FIRST_OBJECT as i64);
                self.compare(
                    Condition::UnsignedLess,
                    position,
                    Class::FIRST_FUNCTION as i64 - Class::FIRST_OBJECT as i64,
                )
            }
            _ => self.at_least_unsigned(class, Class::FIRST_OBJECT as i64),
        }
    }

    /// Tests a cell that a program can hold.
    pub(super) fn is_string_or_bigint(&mut self, cell: Value) -> Value {
        let class = self.load(Memory::Uint8, cell, header::CLASS, Regions::NONE);
        self.compare(Condition::UnsignedLess, class, Class::Symbol as i64)
    }

    pub fn is_truthy(&mut self, value: Value) -> Value {
        let of_cell = |asm: &mut Assembler| {
            let has_length = |asm: &mut Assembler| {
                let length = asm.load(Memory::Word32, value, string::LENGTH, Regions::NONE);
                asm.compare(Condition::NotEqual, length, 0i64)
            };
            let is_nonzero = |asm: &mut Assembler| {
                let [low, high] = asm.bigint_words(value);
                let either = asm.int(IntOp::Or, low, high);
                asm.compare(Condition::NotEqual, either, 0i64)
            };
            let may_be_empty = asm.is_string_or_bigint(value);
            let has_content = |asm: &mut Assembler| {
                let is_string = asm.test_cell(TypeTest::String, value);
                asm.usually(is_string, has_length, is_nonzero)
            };
            asm.choose(may_be_empty, has_content, |asm| asm.bit(true))
        };
        let of_number = |asm: &mut Assembler| {
            let number = asm.unbox_number(value);
            asm.is_truthy_double(number)
        };
        let is_oddball = self.compare(Condition::UnsignedLessOrEqual, value, tags::HOLE);
        let of_other = |asm: &mut Assembler| {
            let is_number = asm.test(TypeTest::Number, value);
            asm.choose(is_number, of_number, of_cell)
        };
        self.choose(is_oddball, |asm| asm.equal(value, tags::TRUE), of_other)
    }

    fn is_truthy_double(&mut self, value: Value) -> Value {
        let (zero, magnitude) = (self.double(0.0), self.unary_float(UnaryFloatOp::Abs, value));
        self.float_compare(Condition::Less, zero, magnitude)
    }

    pub fn box_int32(&mut self, value: Value) -> Value {
        let word = self.convert(Conversion::Uint32ToWord64, value);
        self.int(IntOp::Or, word, tags::INT32)
    }

    pub(super) fn box_double(&mut self, value: Value) -> Value {
        let bits = self.convert(Conversion::Float64ToBits, value);
        self.int(IntOp::Add, bits, tags::DOUBLE_OFFSET)
    }

    /// Boxes a whole number as an int32 if it fits, as the runtime does.
    pub fn box_number(&mut self, value: Value) -> Value {
        let (int, is_exact) = self.try_int32(value);
        let (as_int32, as_double) = (self.box_int32(int), self.box_double(value));
        self.select(is_exact, as_int32, as_double)
    }

    pub fn box_bit(&mut self, value: Value) -> Value {
        let word32 = self.convert(Conversion::BitToWord32, value);
        let word64 = self.convert(Conversion::Uint32ToWord64, word32);
        self.int(IntOp::Or, word64, tags::FALSE)
    }

    fn unbox_double(&mut self, value: Value) -> Value {
        let bits = self.int(IntOp::Subtract, value, tags::DOUBLE_OFFSET);
        self.convert(Conversion::BitsToFloat64, bits)
    }

    pub fn unbox_number(&mut self, value: Value) -> Value {
        let is_double = self.compare(Condition::UnsignedLess, value, tags::INT32);
        let from_int32 = |asm: &mut Assembler| {
            let int = asm.convert(Conversion::Word64ToWord32, value);
            asm.convert(Conversion::Int32ToFloat64, int)
        };
        self.choose(is_double, |asm| asm.unbox_double(value), from_int32)
    }

    fn oddball_to_number(&mut self, value: Value) -> Value {
        let [zero, one, nan] =
            [0.0, 1.0, f64::NAN].map(|constant: f64| self.word(constant.to_bits()));
        let (is_true, is_undefined) =
            (self.equal(value, tags::TRUE), self.equal(value, tags::UNDEFINED));
        let defined = self.select(is_true, one, zero);
        let bits = self.select(is_undefined, nan, defined);
        self.convert(Conversion::BitsToFloat64, bits)
    }
}

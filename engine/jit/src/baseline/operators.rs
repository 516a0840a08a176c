//! The fast paths of arithmetic, comparisons and tests.

use birdstrike_base::faults::Fault;
use birdstrike_base::feedback::TypeFeedback;
use birdstrike_base::layout::Class;
use birdstrike_base::tags;
use birdstrike_bytecode::{BinaryOp, CompareOp, Operand, Predicate, Register, TypeSlot, UnaryOp};
use birdstrike_runtime::fast_paths;
use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::types::{I8, I32};
use cranelift_codegen::ir::{InstBuilder, Value};

use super::assembler::Assembler;

impl Assembler<'_, '_> {
    /// Feedback only widens, so what it has seen now needs no test when the code runs.
    fn has_seen(&self, slot: TypeSlot, kind: TypeFeedback) -> bool {
        kind.is_within(self.function.feedback.types[slot.index()].get())
    }

    fn expects_ints(&self, slot: TypeSlot) -> bool {
        self.has_seen(slot, TypeFeedback::INT32)
            || self.function.feedback.types[slot.index()].get() == TypeFeedback::NONE
    }

    /// Guards that both operands are int32 and that this is no news to the slot, and gives them.
    fn unbox_ints(&mut self, lhs: Register, rhs: Operand, slot: TypeSlot) -> (Value, Value) {
        if !self.has_seen(slot, TypeFeedback::INT32) {
            let feedback = self.address(self.function.feedback.types[slot.index()].as_ptr());
            let feedback = self.load(I8, feedback, 0);
            let has_seen = self.mask(feedback, TypeFeedback::INT32.0.into());
            self.guard(has_seen);
        }
        let left = self.get(lhs);
        let (common_bits, right) = match rhs {
            Operand::Int(int) => (left, self.int(i32::from(int) as u32)),
            Operand::Register(_) => {
                let right = self.operand(rhs);
                (self.builder.ins().band(left, right), self.builder.ins().ireduce(I32, right))
            }
        };
        let are_ints = self.is_int(common_bits);
        self.guard(are_ints);
        (self.builder.ins().ireduce(I32, left), right)
    }

    pub(super) fn binary(
        &mut self,
        op: BinaryOp,
        dst: Register,
        lhs: Register,
        rhs: Operand,
        slot: TypeSlot,
    ) {
        use BinaryOp::*;
        let on_ints = |it: &mut Self| {
            let (left, right) = it.unbox_ints(lhs, rhs, slot);
            let result = it.on_int32(op, left, right);
            it.give_int(dst, result);
        };
        let on_doubles = |it: &mut Self| {
            let (left, right) = (it.unbox_number(Operand::Register(lhs)), it.unbox_number(rhs));
            let result = match op {
                Add => it.builder.ins().fadd(left, right),
                Subtract => it.builder.ins().fsub(left, right),
                Multiply => it.builder.ins().fmul(left, right),
                _ => it.builder.ins().fdiv(left, right),
            };
            let result = it.box_number(result);
            it.give(dst, result);
        };
        let in_runtime = |it: &mut Self| {
            let result = it.call_operator(fast_paths::binary as _, op as u8, lhs, rhs, slot);
            it.give(dst, result);
        };
        let is_arithmetic = matches!(op, Add | Subtract | Multiply | Divide);
        let has_doubles = self.has_seen(slot, TypeFeedback::DOUBLE);
        let has_left_int32 = has_doubles || self.has_seen(slot, TypeFeedback::DOUBLE_RESULT);
        self.first_of(&[
            (self.expects_ints(slot) && !matches!(op, Divide | Exponentiate), &on_ints),
            (has_doubles && is_arithmetic, &on_doubles),
            (has_left_int32 && !(has_doubles && is_arithmetic), &in_runtime),
        ]);
    }

    fn call_operator(
        &mut self,
        function: *const (),
        op: u8,
        lhs: Register,
        rhs: Operand,
        slot: TypeSlot,
    ) -> Value {
        let feedback = self.address(self.function.feedback.types[slot.index()].as_ptr());
        let arguments = [feedback, self.word(op.into()), self.get(lhs), self.operand(rhs)];
        self.call_fast_path(function, &arguments)
    }

    /// As [`BinaryOp::on_int32`], with a guard wherever that gives nothing.
    fn on_int32(&mut self, op: BinaryOp, left: Value, right: Value) -> Value {
        let ins = self.builder.ins();
        let (result, overflows) = match op {
            BinaryOp::Add => ins.sadd_overflow(left, right),
            BinaryOp::Subtract => ins.ssub_overflow(left, right),
            BinaryOp::Multiply => {
                let (product, overflows) = ins.smul_overflow(left, right);
                // A zero with a negative factor is -0.
                let signs = self.builder.ins().bor(left, right);
                let zero = self.int(0);
                let signs = self.builder.ins().select(product, zero, signs);
                if !self.vm.options.planted(Fault::BaselineMultiplySkipsMinusZero) {
                    self.guard_that(signs, IntCC::SignedGreaterThanOrEqual, 0);
                }
                (product, overflows)
            }
            BinaryOp::Remainder => {
                self.guard_that(left, IntCC::SignedGreaterThanOrEqual, 0);
                self.guard_that(right, IntCC::SignedGreaterThan, 0);
                return self.builder.ins().urem(left, right);
            }
            BinaryOp::ShiftRightUnsigned => {
                let result = ins.ushr(left, right);
                if !self.vm.options.planted(Fault::BaselineUnsignedShiftIsSigned) {
                    self.guard_that(result, IntCC::SignedGreaterThanOrEqual, 0);
                }
                return result;
            }
            BinaryOp::BitAnd => return ins.band(left, right),
            BinaryOp::BitOr => return ins.bor(left, right),
            BinaryOp::BitXor => return ins.bxor(left, right),
            BinaryOp::ShiftLeft => return ins.ishl(left, right),
            BinaryOp::ShiftRight => return ins.sshr(left, right),
            BinaryOp::Divide | BinaryOp::Exponentiate => unreachable!("{op:?} has no int32 path"),
        };
        self.guard_that(overflows, IntCC::Equal, 0);
        result
    }

    fn give_int(&mut self, dst: Register, int: Value) {
        let value = self.box_int(int);
        self.give(dst, value);
    }

    pub(super) fn unary(&mut self, op: UnaryOp, dst: Register, src: Register, slot: TypeSlot) {
        // On numbers, each is a binary operator with a constant.
        let (op, constant) = match op {
            UnaryOp::Increment => (BinaryOp::Add, 1),
            UnaryOp::Decrement => (BinaryOp::Subtract, 1),
            UnaryOp::ToNumber | UnaryOp::ToNumeric => (BinaryOp::Subtract, 0),
            UnaryOp::BitNot => (BinaryOp::BitXor, -1),
            UnaryOp::Negate => (BinaryOp::Multiply, -1),
        };
        self.binary(op, dst, src, Operand::Int(constant), slot);
    }

    /// `finish` gets whether the comparison holds, and ends the instruction.
    pub(super) fn compare(
        &mut self,
        op: CompareOp,
        lhs: Register,
        rhs: Operand,
        slot: TypeSlot,
        finish: impl Fn(&mut Self, Value),
    ) {
        use CompareOp::*;
        let (for_ints, for_doubles) = match op {
            Equal | StrictEqual => (IntCC::Equal, FloatCC::Equal),
            NotEqual | StrictNotEqual => (IntCC::NotEqual, FloatCC::NotEqual),
            Less => (IntCC::SignedLessThan, FloatCC::LessThan),
            LessOrEqual => (IntCC::SignedLessThanOrEqual, FloatCC::LessThanOrEqual),
            Greater => (IntCC::SignedGreaterThan, FloatCC::GreaterThan),
            GreaterOrEqual => (IntCC::SignedGreaterThanOrEqual, FloatCC::GreaterThanOrEqual),
        };
        let on_ints = |it: &mut Self| {
            let (left, right) = it.unbox_ints(lhs, rhs, slot);
            let holds = it.builder.ins().icmp(for_ints, left, right);
            finish(it, holds);
        };
        let on_doubles = |it: &mut Self| {
            let (left, right) = (it.unbox_number(Operand::Register(lhs)), it.unbox_number(rhs));
            let holds = it.builder.ins().fcmp(for_doubles, left, right);
            finish(it, holds);
        };
        let in_runtime = |it: &mut Self| {
            let result = it.call_operator(fast_paths::compare as _, op as u8, lhs, rhs, slot);
            let holds = it.is(result, IntCC::Equal, tags::TRUE);
            finish(it, holds);
        };
        let seen = self.function.feedback.types[slot.index()].get();
        let is_equality = matches!(op, Equal | StrictEqual | NotEqual | StrictNotEqual);
        self.first_of(&[
            (self.expects_ints(slot), &on_ints),
            (self.has_seen(slot, TypeFeedback::DOUBLE), &on_doubles),
            (is_equality && !seen.is_within(TypeFeedback::NUMBER), &in_runtime),
        ]);
    }

    pub(super) fn test(&mut self, predicate: Predicate, src: Register) -> Value {
        let value = self.get(src);
        let is_masked = |it: &mut Self, ignored: u64, bits| {
            let masked = it.mask(value, !ignored);
            it.is(masked, IntCC::Equal, bits)
        };
        let has_class = |it: &mut Self, condition, class: Class| {
            let actual = it.class(value);
            it.is(actual, condition, class as u64)
        };
        match predicate {
            Predicate::Truthy => self.is_truthy(value),
            Predicate::Undefined => self.is(value, IntCC::Equal, tags::UNDEFINED),
            Predicate::Null => self.is(value, IntCC::Equal, tags::NULL),
            Predicate::Nullish => is_masked(self, tags::UNDEFINED_BIT, tags::NULL),
            Predicate::Boolean => is_masked(self, tags::TRUE ^ tags::FALSE, tags::FALSE),
            Predicate::Number => self.is_number(value),
            Predicate::String => has_class(self, IntCC::Equal, Class::String),
            Predicate::Function => {
                has_class(self, IntCC::UnsignedGreaterThanOrEqual, Class::FIRST_FUNCTION)
            }
            Predicate::Object => {
                has_class(self, IntCC::UnsignedGreaterThanOrEqual, Class::FIRST_OBJECT)
            }
            Predicate::TypeofObject => {
                let is_object =
                    has_class(self, IntCC::UnsignedGreaterThanOrEqual, Class::FIRST_OBJECT);
                let is_no_function =
                    has_class(self, IntCC::UnsignedLessThan, Class::FIRST_FUNCTION);
                let is_plain = self.builder.ins().band(is_object, is_no_function);
                let is_null = self.is(value, IntCC::Equal, tags::NULL);
                self.builder.ins().bor(is_plain, is_null)
            }
        }
    }

    /// Leaves strings, BigInts and doubles to the runtime.
    fn is_truthy(&mut self, value: Value) -> Value {
        let class = self.class(value);
        self.guard_that(class, IntCC::NotEqual, Class::String as u64);
        self.guard_that(class, IntCC::NotEqual, Class::BigInt as u64);
        let offset = self.word(tags::DOUBLE_OFFSET);
        let double_bits = self.builder.ins().isub(value, offset);
        let after_doubles = tags::INT32 - tags::DOUBLE_OFFSET;
        self.guard_that(double_bits, IntCC::UnsignedGreaterThanOrEqual, after_doubles);
        let is_reference = self.is(class, IntCC::UnsignedGreaterThanOrEqual, Class::Symbol as u64);
        let is_true = self.is(value, IntCC::Equal, tags::TRUE);
        let is_nonzero_int = self.is(value, IntCC::UnsignedGreaterThan, tags::INT32);
        let is_truthy_primitive = self.builder.ins().bor(is_true, is_nonzero_int);
        self.builder.ins().bor(is_reference, is_truthy_primitive)
    }
}

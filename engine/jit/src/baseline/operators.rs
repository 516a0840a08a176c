//! The fast paths of arithmetic, comparisons and tests.

use birdstrike_base::faults::Fault;
use birdstrike_base::feedback::TypeFeedback;
use birdstrike_base::tags;
use birdstrike_bytecode::{BinaryOp, CompareOp, Operand, Predicate, Register, TypeSlot, UnaryOp};
use birdstrike_optimizer::block::{CheckedArithmetic, Value};
use birdstrike_optimizer::ir::{Condition, Conversion, FloatOp, IntOp, Memory, TypeTest};
use birdstrike_runtime::fast_paths;

use super::compiler::Compiler;

impl Compiler<'_> {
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
            let feedback = self.load(Memory::Uint16, feedback, 0);
            self.guard_bits(feedback, TypeFeedback::INT32.0.into());
        }
        let left = self.get(lhs);
        let right = match rhs {
            Operand::Int(int) => {
                self.guard_type(TypeTest::Int32, left);
                self.asm.int32(int.into())
            }
            Operand::Register(right) => {
                let right = self.get(right);
                let common_bits = self.asm.int(IntOp::And, left, right);
                self.guard_type(TypeTest::Int32, common_bits);
                self.asm.convert(Conversion::Word64ToWord32, right)
            }
        };
        (self.asm.convert(Conversion::Word64ToWord32, left), right)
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
            let result = it.asm.box_int32(result);
            it.finish_with(dst, result);
        };
        let on_doubles = |it: &mut Self| {
            let (left, right) = (it.unbox_number(Operand::Register(lhs)), it.unbox_number(rhs));
            let op = match op {
                Add => FloatOp::Add,
                Subtract => FloatOp::Subtract,
                Multiply => FloatOp::Multiply,
                _ => FloatOp::Divide,
            };
            let result = it.asm.float(op, left, right);
            let result = it.box_number(result);
            it.finish_with(dst, result);
        };
        let in_runtime = |it: &mut Self| {
            let result = it.call_operator(fast_paths::binary as _, op as u8, lhs, rhs, slot);
            it.finish_with(dst, result);
        };
        let is_arithmetic = matches!(op, Add | Subtract | Multiply | Divide);
        let has_doubles = self.has_seen(slot, TypeFeedback::DOUBLE);
        let has_left_int32 = has_doubles || self.has_seen(slot, TypeFeedback::DOUBLE_RESULT);
        // Checked arithmetic that fails leaves the code, past the other fast paths.
        let would_leave = matches!(op, Add | Subtract | Multiply | Remainder)
            && self.has_seen(slot, TypeFeedback::DOUBLE_RESULT);
        let wants_ints = self.expects_ints(slot) && !matches!(op, Divide | Exponentiate);
        self.first_of(&[
            (wants_ints && !would_leave, &on_ints),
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
        let arguments = [feedback, self.asm.word(op.into()), self.get(lhs), self.operand(rhs)];
        self.call_fast_path(function, &arguments)
    }

    /// As [`BinaryOp::on_int32`], with a guard wherever that gives nothing.
    fn on_int32(&mut self, op: BinaryOp, left: Value, right: Value) -> Value {
        let planted = |fault| self.vm.options.planted(fault);
        let op = match op {
            BinaryOp::BitAnd => IntOp::And,
            BinaryOp::BitOr => IntOp::Or,
            BinaryOp::BitXor => IntOp::Xor,
            BinaryOp::ShiftLeft => IntOp::ShiftLeft,
            BinaryOp::ShiftRight => IntOp::ShiftRight,
            BinaryOp::ShiftRightUnsigned => IntOp::ShiftRightUnsigned,
            _ => {
                let may_be_minus_zero = op == BinaryOp::Remainder
                    || (op == BinaryOp::Multiply
                        && !planted(Fault::BaselineMultiplySkipsMinusZero));
                return self.checked_int32(op, may_be_minus_zero, left, right);
            }
        };
        let may_be_too_large =
            op == IntOp::ShiftRightUnsigned && !planted(Fault::BaselineUnsignedShiftIsSigned);
        let result = self.asm.int(op, left, right);
        if may_be_too_large {
            self.guard_that(result, Condition::UnsignedLessOrEqual, i64::from(i32::MAX));
        }
        result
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
        let ordered = |left, right| match op {
            Equal | StrictEqual => (Condition::Equal, left, right),
            NotEqual | StrictNotEqual => (Condition::NotEqual, left, right),
            Less => (Condition::Less, left, right),
            LessOrEqual => (Condition::LessOrEqual, left, right),
            Greater => (Condition::Less, right, left),
            GreaterOrEqual => (Condition::LessOrEqual, right, left),
        };
        let on_ints = |it: &mut Self| {
            let (left, right) = it.unbox_ints(lhs, rhs, slot);
            let (condition, first, second) = ordered(left, right);
            let holds = it.asm.compare(condition, first, second);
            finish(it, holds);
        };
        let on_doubles = |it: &mut Self| {
            let (left, right) = (it.unbox_number(Operand::Register(lhs)), it.unbox_number(rhs));
            let (condition, first, second) = ordered(left, right);
            let holds = it.asm.float_compare(condition, first, second);
            finish(it, holds);
        };
        let in_runtime = |it: &mut Self| {
            let result = it.call_operator(fast_paths::compare as _, op as u8, lhs, rhs, slot);
            let holds = it.asm.equal(result, tags::TRUE);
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
        match TypeTest::of_predicate(predicate) {
            Some(test) => self.asm.test(test, value),
            None => self.asm.is_truthy(value),
        }
    }
}

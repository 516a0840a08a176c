//! The operators on BigInts, and on the words that hold them.

use birdstrike_base::layout::{Class, ElementKind, ShapeId, bigint, header_word, small_size_class};
use birdstrike_bytecode::BinaryOp;

use super::super::Value;
use super::super::assembler::Assembler;
use super::Lowering;
use crate::ir::{
    Condition, Conversion, FloatOp, Helper, IntOp, MachineOp, Memory, NodeId, Reason, Regions,
    Sign, SimplifiedOp,
};

fn int_op(op: BinaryOp, sign: Sign) -> IntOp {
    let by_sign = |signed, unsigned| if sign == Sign::Signed { signed } else { unsigned };
    match op {
        BinaryOp::Add => IntOp::Add,
        BinaryOp::Subtract => IntOp::Subtract,
        BinaryOp::Multiply => IntOp::Multiply,
        BinaryOp::Divide => by_sign(IntOp::Divide, IntOp::DivideUnsigned),
        BinaryOp::Remainder => by_sign(IntOp::Remainder, IntOp::RemainderUnsigned),
        BinaryOp::BitAnd => IntOp::And,
        BinaryOp::BitOr => IntOp::Or,
        BinaryOp::BitXor => IntOp::Xor,
        BinaryOp::ShiftLeft => IntOp::ShiftLeft,
        BinaryOp::ShiftRight => by_sign(IntOp::ShiftRight, IntOp::ShiftRightUnsigned),
        BinaryOp::Exponentiate | BinaryOp::ShiftRightUnsigned => {
            unreachable!("{op:?} has no words")
        }
    }
}

impl Lowering<'_> {
    pub(super) fn lower_bigint(
        &mut self,
        node: NodeId,
        op: SimplifiedOp,
        inputs: &[Value],
    ) -> Value {
        use SimplifiedOp::*;
        let asm = &mut self.asm;
        match (op, inputs) {
            (BigIntFits(sign), &[cell]) => {
                let [low, high] = asm.bigint_words(cell);
                let extension = asm.high_word(sign, low);
                asm.equal(high, extension)
            }
            (BigIntIsSmall, &[cell]) => {
                let high = asm.load(Memory::Word64, cell, bigint::HIGH, Regions::NONE);
                asm.compare(Condition::NotEqual, high, bigint::LARGE)
            }
            (BigIntToWord64, &[cell]) => asm.load(Memory::Word64, cell, bigint::LOW, Regions::NONE),
            (BigIntBinary(op), &[left, right]) => {
                let op = asm.int32(op as i64);
                asm.call_for_value(Helper::BigIntBinary, &[op, left, right])
            }
            (WrappingWord64(op), &[left, right]) => asm.int(int_op(op, Sign::Signed), left, right),
            (CheckedWord64(op, sign), &[left, right]) => {
                self.checked_word(node, op, sign, [left, right])
            }
            (Word64Compare(condition, sign), &[left, right]) => {
                let condition = match (condition, sign) {
                    (Condition::Less, Sign::Unsigned) => Condition::UnsignedLess,
                    (Condition::LessOrEqual, Sign::Unsigned) => Condition::UnsignedLessOrEqual,
                    _ => condition,
                };
                asm.compare(condition, left, right)
            }
            (Int32ToWord64, &[int]) => {
                let word = asm.convert(Conversion::Uint32ToWord64, int);
                let raised = asm.int(IntOp::ShiftLeft, word, 32i64);
                asm.int(IntOp::ShiftRight, raised, 32i64)
            }
            (Word64ToNumber(sign), &[word]) => {
                // Both halves are exact, so only their sum rounds.
                let raised = asm.int(IntOp::ShiftRightUnsigned, word, 32i64);
                let [high, low] =
                    [raised, word].map(|it| asm.convert(Conversion::Word64ToWord32, it));
                let of_high = match sign {
                    Sign::Signed => Conversion::Int32ToFloat64,
                    Sign::Unsigned => Conversion::Uint32ToFloat64,
                };
                let (high, low) =
                    (asm.convert(of_high, high), asm.convert(Conversion::Uint32ToFloat64, low));
                let scale = asm.double(2f64.powi(32));
                let high = asm.float(FloatOp::Multiply, high, scale);
                asm.float(FloatOp::Add, high, low)
            }
            (other, _) => unreachable!("{other:?} has nothing to do with BigInts"),
        }
    }

    fn checked_word(
        &mut self,
        node: NodeId,
        op: BinaryOp,
        sign: Sign,
        [left, right]: [Value; 2],
    ) -> Value {
        use BinaryOp::*;
        let asm = &mut self.asm;
        let is_refused = match op {
            Divide | Remainder => Some(asm.cannot_divide(sign, left, right)),
            ShiftLeft | ShiftRight => Some(asm.at_least_unsigned(right, 64i64)),
            _ => None,
        };
        is_refused.inspect(|&it| self.fail_if(node, it, true, Reason::BigIntTooLarge));
        let asm = &mut self.asm;
        let result = asm.int(int_op(op, sign), left, right);
        let overflows = match (op, sign) {
            (Add, Sign::Unsigned) => asm.compare(Condition::UnsignedLess, result, left),
            (Subtract, Sign::Unsigned) => asm.compare(Condition::UnsignedLess, left, right),
            (Add | Subtract, Sign::Signed) => {
                // A sum overflows if its sign is that of neither term.
                let (sum, term) = if op == Add { (result, left) } else { (left, result) };
                let [first, second] = [term, right].map(|it| asm.int(IntOp::Xor, sum, it));
                let both = asm.int(IntOp::And, first, second);
                asm.compare(Condition::Less, both, 0i64)
            }
            (Multiply, _) => asm.product_overflows(sign, [left, right], result),
            (ShiftLeft, _) => {
                let back = asm.int(int_op(ShiftRight, sign), result, right);
                asm.compare(Condition::NotEqual, back, left)
            }
            _ => return result,
        };
        self.fail_if(node, overflows, true, Reason::BigIntTooLarge);
        result
    }
}

impl Assembler {
    pub(super) fn bigint_words(&mut self, cell: Value) -> [Value; 2] {
        [bigint::LOW, bigint::HIGH].map(|at| self.load(Memory::Word64, cell, at, Regions::NONE))
    }

    fn high_word(&mut self, sign: Sign, low: Value) -> Value {
        match sign {
            Sign::Signed => self.int(IntOp::ShiftRight, low, 63i64),
            Sign::Unsigned => self.word(0),
        }
    }

    pub(super) fn box_word(&mut self, sign: Sign, low: Value) -> Value {
        let header = self.word(header_word(ShapeId::BIGINT.0, Class::BigInt, ElementKind::Sparse));
        let high = self.high_word(sign, low);
        let cell = self.op(MachineOp::BumpAllocate(small_size_class(bigint::SIZE), 1), &[]);
        for (offset, word) in [(0, header), (bigint::LOW, low), (bigint::HIGH, high)] {
            self.store(Memory::Word64, cell, offset, Regions::NONE, word);
        }
        cell
    }

    fn cannot_divide(&mut self, sign: Sign, dividend: Value, divisor: Value) -> Value {
        let is_zero = self.equal(divisor, 0i64);
        if sign == Sign::Unsigned {
            return is_zero;
        }
        let (is_least, negates) = (self.equal(dividend, i64::MIN), self.equal(divisor, -1i64));
        let overflows = self.int(IntOp::And, is_least, negates);
        self.int(IntOp::Or, is_zero, overflows)
    }

    /// Factors of 32 bits cannot overflow. For others, a division has to give the factor back.
    fn product_overflows(
        &mut self,
        sign: Sign,
        [left, right]: [Value; 2],
        product: Value,
    ) -> Value {
        let [first, second] = [left, right]
            .map(|it| if sign == Sign::Signed { self.int(IntOp::Add, it, 1i64 << 31) } else { it });
        let either = self.int(IntOp::Or, first, second);
        let are_short = self.compare(Condition::UnsignedLessOrEqual, either, u64::from(u32::MAX));
        let by_division = |asm: &mut Assembler| {
            let is_refused = asm.cannot_divide(sign, product, right);
            let divide = |asm: &mut Assembler| {
                let quotient = asm.int(int_op(BinaryOp::Divide, sign), product, right);
                asm.compare(Condition::NotEqual, quotient, left)
            };
            asm.choose(is_refused, |asm| asm.compare(Condition::NotEqual, right, 0i64), divide)
        };
        self.choose(are_short, |asm| asm.bit(false), by_division)
    }
}

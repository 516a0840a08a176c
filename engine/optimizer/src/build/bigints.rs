//! Operators on BigInts, in machine words.
//!
//! Where operands and result have all fitted one word, the operator is done on words and checked.
//! Hashes do not fit: they multiply to 128 bits, and then drop the high half. There the full result is
//! built as well, but what drops its high half computes the low one anew, so nothing needs the full one:
//!
//! ```text
//! BigInt.asUintN(64, a * b)    =>  v2 = BigIntBinary[Multiply] v0, v1        (unused)
//!                                  v3 = BigIntToWord64 v0
//!                                  v4 = BigIntToWord64 v1
//!                                  v5 = WrappingWord64[Multiply] v3, v4
//!                                  v6 = Word64ToBigInt[Unsigned] v5
//! ```

use birdstrike_base::feedback::TypeFeedback;
use birdstrike_bytecode::{BinaryOp, CompareOp, TypeSlot, UnaryOp};

use super::Builder;
use crate::ir::SimplifiedOp::*;
use crate::ir::{MachineOp, NodeId, Reason, Sign, Simplified, TypeTest, Width};
use crate::lowering::lower_comparison;
use crate::rules::Rule;

/// So many operators on small BigInts cannot give one that is too large.
const MAX_DEPTH: u32 = 6;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Guess {
    Word(Sign),
    /// One operand of an `&` fits an unsigned word.
    Mask,
    /// Each operand has the small form of 128 bits, or is the result of a few such operators.
    Small,
}

const WORDS: [Guess; 2] = [Guess::Word(Sign::Unsigned), Guess::Word(Sign::Signed)];

impl Builder<'_> {
    /// The first of the guesses that covers the feedback and has not failed here.
    fn guess_bigints(&mut self, slot: TypeSlot, guesses: &[Guess]) -> Option<Guess> {
        let seen = self.broker.type_feedback(self.function(), slot);
        let covers = |guess: &Guess| {
            seen.is_within(match guess {
                Guess::Word(Sign::Unsigned) => TypeFeedback::UINT64,
                Guess::Word(Sign::Signed) => TypeFeedback::INT64,
                Guess::Mask | Guess::Small => TypeFeedback::WIDE_BIGINT,
            })
        };
        if !TypeFeedback::BIGINT.is_within(seen) {
            return None;
        }
        let guess =
            guesses.iter().copied().filter(covers).find(|&it| self.may_guess(("BigInt", it)));
        guess.filter(|_| self.allows(Rule::SpeculateBigInt))
    }

    fn word(&mut self, bits: i64) -> NodeId {
        self.graph.leaf(MachineOp::IntConstant(Width::Word64, bits))
    }

    /// Deoptimizes unless the value is a BigInt that a word holds, and gives that word.
    fn checked_word(&mut self, value: NodeId, sign: Sign) -> NodeId {
        let integer = self.check(TypeTest::BigInt, value);
        let fits = self.emit(BigIntFits(sign), &[integer]);
        self.deoptimize_unless(fits, Reason::BigIntTooLarge);
        self.emit(BigIntToWord64, &[integer])
    }

    /// Deoptimizes unless the value is a BigInt, and gives it modulo 2^64.
    fn low_word(&mut self, value: NodeId) -> NodeId {
        match self.graph.op(value) {
            Simplified(BigIntBinary(op)) if self.allows(Rule::TruncateBigInt) => {
                let words = self.graph.operands::<2>(value).map(|it| self.low_word(it));
                self.emit(WrappingWord64(op), &words)
            }
            _ => {
                let integer = self.check(TypeTest::BigInt, value);
                self.emit(BigIntToWord64, &[integer])
            }
        }
    }

    /// How many unchecked operators lie between small BigInts and this value.
    fn depth(&self, value: NodeId) -> u32 {
        let Simplified(BigIntBinary(_)) = self.graph.op(value) else { return 0 };
        1 + self.graph.values(value).iter().map(|&it| self.depth(it)).max().unwrap_or(0)
    }

    fn bounded(&mut self, value: NodeId) -> NodeId {
        if (1..MAX_DEPTH).contains(&self.depth(value)) {
            return value;
        }
        let integer = self.check(TypeTest::BigInt, value);
        let is_small = self.emit(BigIntIsSmall, &[integer]);
        self.deoptimize_unless(is_small, Reason::BigIntTooLarge);
        integer
    }

    /// Each of these builds nothing and gives `None` unless it guesses BigInts.
    pub(super) fn bigint_binary(
        &mut self,
        op: BinaryOp,
        operands: [NodeId; 2],
        slot: TypeSlot,
    ) -> Option<NodeId> {
        use BinaryOp::*;
        let constant = self.graph.as_cell(operands[1]).and_then(|it| self.broker.small_bigint(it));
        let wider: &[Guess] = match op {
            BitAnd => &[Guess::Mask, Guess::Small],
            Add | Subtract | Multiply | BitOr | BitXor => &[Guess::Small],
            ShiftLeft if constant.is_some_and(|it| (0..64).contains(&it)) => &[Guess::Small],
            ShiftLeft | ShiftRight | Divide | Remainder => &[],
            Exponentiate | ShiftRightUnsigned => return None,
        };
        Some(match self.guess_bigints(slot, &[&WORDS, wider].concat())? {
            Guess::Word(sign) => {
                let words = operands.map(|it| self.checked_word(it, sign));
                let is_bitwise = matches!(op, BitAnd | BitOr | BitXor);
                let word = self.emit(
                    if is_bitwise { WrappingWord64(op) } else { CheckedWord64(op, sign) },
                    &words,
                );
                self.emit(Word64ToBigInt(sign), &[word])
            }
            Guess::Mask => {
                let [value, mask] =
                    if self.depth(operands[1]) > 0 { [operands[1], operands[0]] } else { operands };
                let words = [self.low_word(value), self.checked_word(mask, Sign::Unsigned)];
                let word = self.emit(WrappingWord64(BitAnd), &words);
                self.emit(Word64ToBigInt(Sign::Unsigned), &[word])
            }
            Guess::Small => {
                let operands = operands.map(|it| self.bounded(it));
                self.emit(BigIntBinary(op), &operands)
            }
        })
    }

    pub(super) fn bigint_unary(
        &mut self,
        op: UnaryOp,
        operand: NodeId,
        slot: TypeSlot,
    ) -> Option<NodeId> {
        let guesses = if op == UnaryOp::ToNumber { &[] } else { &WORDS[..] };
        let Guess::Word(sign) = self.guess_bigints(slot, guesses)? else { return None };
        let (mut word, zero, one) = (self.checked_word(operand, sign), self.word(0), self.word(1));
        let subtract = CheckedWord64(BinaryOp::Subtract, sign);
        if matches!(op, UnaryOp::Negate | UnaryOp::BitNot) {
            word = self.emit(subtract, &[zero, word]);
        }
        match op {
            UnaryOp::Increment => {
                word = self.emit(CheckedWord64(BinaryOp::Add, sign), &[word, one])
            }
            UnaryOp::Decrement | UnaryOp::BitNot => word = self.emit(subtract, &[word, one]),
            _ => {}
        }
        Some(self.emit(Word64ToBigInt(sign), &[word]))
    }

    pub(super) fn bigint_compare(
        &mut self,
        op: CompareOp,
        operands: [NodeId; 2],
        slot: TypeSlot,
    ) -> Option<NodeId> {
        let Guess::Word(sign) = self.guess_bigints(slot, &WORDS)? else { return None };
        let words = operands.map(|it| self.checked_word(it, sign));
        let (condition, ordered, is_negated) = lower_comparison(op, words);
        let holds = self.emit(Word64Compare(condition, sign), &ordered);
        Some(if is_negated { self.emit(Not, &[holds]) } else { holds })
    }

    /// `BigInt(value)`, for an int32.
    pub(super) fn int32_to_bigint(&mut self, value: NodeId) -> NodeId {
        let int = self.check(TypeTest::Int32, value);
        let word = self.emit(Int32ToWord64, &[int]);
        self.emit(Word64ToBigInt(Sign::Signed), &[word])
    }

    /// `BigInt.asIntN` or `asUintN`, for 1 to 64 bits.
    pub(super) fn wrap_bigint(&mut self, value: NodeId, bits: u32, sign: Sign) -> NodeId {
        let mut word = self.low_word(value);
        let (mask, top) = ((u64::MAX >> (64 - bits)) as i64, 1 << (bits - 1));
        let steps = [(BinaryOp::BitAnd, mask), (BinaryOp::BitXor, top), (BinaryOp::Subtract, top)];
        let count = if bits == 64 {
            0
        } else if sign == Sign::Signed {
            steps.len()
        } else {
            1
        };
        for &(op, constant) in &steps[..count] {
            let constant = self.word(constant);
            word = self.emit(WrappingWord64(op), &[word, constant]);
        }
        self.emit(Word64ToBigInt(sign), &[word])
    }
}

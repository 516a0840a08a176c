//! Arithmetic and comparisons, specialized for the types that their feedback has seen.
//!
//! Int32 arithmetic is the exact operation on numbers, followed by a check that its result is an
//! int32. So removing an overflow check is removing a type check like any other.

use birdstrike_base::feedback::TypeFeedback;
use birdstrike_base::layout::string;
use birdstrike_base::number::as_int32;
use birdstrike_bytecode::{
    BinaryOp, CallSlot, CompareOp, Offset, Operand, Register, TypeSlot, UnaryOp,
};

use super::{Builder, Flow};
use crate::ir::{
    Condition, Field, JsOp, NodeId, Reason, Relation, Simplified, SimplifiedOp, TypeTest,
};
use crate::lowering::{is_bitwise, lower_comparison, unary_as_binary};
use crate::rules::Rule;

/// What the operands of an operator are taken to be.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Guess {
    /// The result too.
    Int32,
    Int32Operands,
    Number,
    NumberOrBoolean,
    NumberOrOddball,
    String,
    Object,
    ObjectOrNullish,
    ObjectOrOddball,
}

impl Guess {
    const ARITHMETIC: &[Guess] =
        &[Guess::Int32, Guess::Int32Operands, Guess::Number, Guess::NumberOrOddball];

    fn row(self) -> (TypeFeedback, TypeTest, Rule) {
        use TypeFeedback as Seen;
        match self {
            Guess::Int32 => (Seen::INT32, TypeTest::Int32, Rule::SpeculateInt32),
            Guess::Int32Operands => (Seen::INT32_OPERANDS, TypeTest::Int32, Rule::SpeculateInt32),
            Guess::Number => (Seen::NUMBER, TypeTest::Number, Rule::SpeculateNumber),
            Guess::NumberOrBoolean => {
                (Seen::NUMBER.with(Seen::BOOLEAN), TypeTest::NumberOrBoolean, Rule::SpeculateNumber)
            }
            Guess::NumberOrOddball => {
                (Seen::NUMBER_OR_ODDBALL, TypeTest::NumberOrOddball, Rule::SpeculateNumber)
            }
            Guess::String => (Seen::STRING, TypeTest::String, Rule::SpeculateString),
            Guess::Object => (Seen::OBJECT, TypeTest::Object, Rule::SpeculateReference),
            Guess::ObjectOrNullish => (
                Seen::OBJECT.with(Seen::NULLISH),
                TypeTest::ObjectOrNullish,
                Rule::SpeculateReference,
            ),
            Guess::ObjectOrOddball => (
                Seen::OBJECT.with(Seen::ODDBALL),
                TypeTest::ObjectOrOddball,
                Rule::SpeculateReference,
            ),
        }
    }
}

impl Builder<'_> {
    /// The first of the guesses that covers the feedback and has not failed here.
    fn choose(&mut self, slot: TypeSlot, guesses: &[Guess]) -> Flow<Option<Guess>> {
        let seen = self.broker.type_feedback(self.function(), slot);
        self.cut_if_unreached(seen != TypeFeedback::NONE)?;
        let mut candidates = guesses
            .iter()
            .copied()
            .filter(|guess| seen != TypeFeedback::NONE && seen.is_within(guess.row().0));
        Ok(candidates
            .find(|&guess| self.may_guess(guess))
            .filter(|guess| self.allows(guess.row().2)))
    }

    fn checked(&mut self, guess: Guess, value: NodeId) -> NodeId {
        let checked = self.check(guess.row().1, value);
        match guess {
            Guess::NumberOrBoolean | Guess::NumberOrOddball => {
                self.emit(SimplifiedOp::OddballToNumber, &[checked])
            }
            _ => checked,
        }
    }

    pub(super) fn binary(
        &mut self,
        op: BinaryOp,
        left: NodeId,
        right: NodeId,
        slot: TypeSlot,
    ) -> Flow<NodeId> {
        if let Some(result) = self.bigint_binary(op, [left, right], slot) {
            return Ok(result);
        }
        let with_strings = [Guess::ARITHMETIC, &[Guess::String]].concat();
        Ok(
            match self
                .choose(slot, if op == BinaryOp::Add { &with_strings } else { Guess::ARITHMETIC })?
            {
                Some(Guess::String) => self.concat(left, right),
                Some(guess) => self.arithmetic(guess, op, left, right),
                None => self.emit_call(JsOp::Binary(op), &[left, right]),
            },
        )
    }

    pub(super) fn unary(&mut self, op: UnaryOp, operand: NodeId, slot: TypeSlot) -> Flow<NodeId> {
        if let Some(result) = self.bigint_unary(op, operand, slot) {
            return Ok(result);
        }
        Ok(match (self.choose(slot, Guess::ARITHMETIC)?, unary_as_binary(op)) {
            (Some(guess), Some((op, constant))) => {
                let constant = self.graph.number(constant);
                self.arithmetic(guess, op, operand, constant)
            }
            (Some(guess), None) => self.checked(guess, operand),
            (None, _) => self.emit_call(JsOp::Unary(op), &[operand]),
        })
    }

    fn arithmetic(&mut self, guess: Guess, op: BinaryOp, left: NodeId, right: NodeId) -> NodeId {
        let operands = [left, right].map(|operand| {
            let may_bypass = is_bitwise(op) && self.sequence.is_none();
            let unchecked = if may_bypass { self.unchecked_sum(operand, 0) } else { None };
            unchecked.unwrap_or_else(|| self.checked(guess, operand))
        });
        let result = self.emit(SimplifiedOp::Number(op), &operands);
        let is_always_int32 = is_bitwise(op) && op != BinaryOp::ShiftRightUnsigned;
        if guess == Guess::Int32 && !is_always_int32 {
            self.check(TypeTest::Int32, result)
        } else {
            result
        }
    }

    /// If the value is a checked int32 sum or small product: the same without the checks, which has the same
    /// low bits even where they would fail.
    fn unchecked_sum(&mut self, value: NodeId, depth: u32) -> Option<NodeId> {
        const MAX_DEPTH: u32 = 4;
        // A sum of such products is still exact as a double, so it can be done in 32 bits.
        const MAX_PRODUCT_BITS: u32 = 48;
        if depth > MAX_DEPTH || self.graph.op(value) != SimplifiedOp::Check(TypeTest::Int32) {
            return None;
        }
        let sum = self.graph.value(value, 0);
        match self.graph.op(sum) {
            Simplified(SimplifiedOp::Check(TypeTest::Int32)) => self.unchecked_sum(sum, depth),
            op @ Simplified(SimplifiedOp::Number(BinaryOp::Add | BinaryOp::Subtract))
                if self.allows(Rule::BypassOverflowCheck) =>
            {
                let terms = self
                    .graph
                    .operands::<2>(sum)
                    .map(|term| self.unchecked_sum(term, depth + 1).unwrap_or(term));
                Some(self.emit(op, &terms))
            }
            op @ Simplified(SimplifiedOp::Number(BinaryOp::Multiply))
                if let factors = self.graph.operands::<2>(sum)
                    && self.bits(factors[0]) + self.bits(factors[1]) <= MAX_PRODUCT_BITS
                    && self.allows(Rule::BypassOverflowCheck) =>
            {
                Some(self.emit(op, &factors))
            }
            _ => None,
        }
    }

    /// How many bits the magnitude of an int32 has at most, by its spelling. It only decides what is fast.
    fn bits(&self, int32: NodeId) -> u32 {
        let node = self.graph.unrefined(int32);
        let constant = |node| self.graph.as_number(self.graph.unrefined(node)).and_then(as_int32);
        match (self.graph.op(node), self.graph.values(node).get(1).and_then(|&it| constant(it))) {
            (Simplified(SimplifiedOp::Number(BinaryOp::BitAnd)), Some(mask)) => {
                32 - mask.leading_zeros()
            }
            (
                Simplified(SimplifiedOp::Number(
                    BinaryOp::ShiftRight | BinaryOp::ShiftRightUnsigned,
                )),
                Some(count),
            ) => 32 - (count & 31) as u32,
            _ => constant(node).map_or(32, |it| 32 - it.unsigned_abs().leading_zeros()),
        }
    }

    fn concat(&mut self, left: NodeId, right: NodeId) -> NodeId {
        let strings = [left, right].map(|operand| self.check(TypeTest::String, operand));
        let lengths = strings.map(|string| self.load(string, Field::STRING_LENGTH));
        let (length, limit) = (
            self.emit(SimplifiedOp::Number(BinaryOp::Add), &lengths),
            self.graph.number(string::MAX_LENGTH),
        );
        let fits = self.emit(SimplifiedOp::NumberCompare(Condition::LessOrEqual), &[length, limit]);
        self.deoptimize_unless(fits, Reason::StringTooLong);
        self.emit(SimplifiedOp::StringConcat, &strings)
    }

    pub(super) fn compare(
        &mut self,
        op: CompareOp,
        left: NodeId,
        right: NodeId,
        slot: TypeSlot,
    ) -> Flow<NodeId> {
        Ok(self.compare_checked(op, left, right, slot)?.0)
    }

    /// Also gives the checked operands, if they are int32.
    fn compare_checked(
        &mut self,
        op: CompareOp,
        left: NodeId,
        right: NodeId,
        slot: TypeSlot,
    ) -> Flow<(NodeId, Option<[NodeId; 2]>)> {
        use Guess::*;
        if let Some(holds) = self.bigint_compare(op, [left, right], slot) {
            return Ok((holds, None));
        }
        let is_strict = matches!(op, CompareOp::StrictEqual | CompareOp::StrictNotEqual);
        let guesses: &[Guess] = match op {
            _ if is_strict => &[Int32, Number, String, ObjectOrOddball],
            CompareOp::Equal | CompareOp::NotEqual => {
                &[Int32, Number, NumberOrBoolean, String, Object, ObjectOrNullish]
            }
            _ => &[Int32, Number, NumberOrOddball, String],
        };
        let guess = self.choose(slot, guesses)?;
        let operands = match guess {
            // An object or an oddball is strictly equal only to itself, whatever the other is.
            Some(ObjectOrOddball) => [left, self.checked(ObjectOrOddball, right)],
            Some(guess) => [left, right].map(|operand| self.checked(guess, operand)),
            None if is_strict && self.allows(Rule::LowerComparison) => [left, right],
            None => return Ok((self.emit_call(JsOp::Compare(op), &[left, right]), None)),
        };
        let (condition, ordered, is_negated) = lower_comparison(op, operands);
        let comparison = match guess {
            Some(Int32 | Int32Operands | Number | NumberOrBoolean | NumberOrOddball) => {
                Simplified(SimplifiedOp::NumberCompare(condition))
            }
            Some(String) if condition != Condition::Equal => {
                Simplified(SimplifiedOp::StringCompare(condition))
            }
            Some(String) | None => Simplified(SimplifiedOp::StrictEqual),
            Some(Object | ObjectOrOddball) => Simplified(SimplifiedOp::Identical),
            Some(ObjectOrNullish) => Simplified(SimplifiedOp::IdenticalOrNullish),
        };
        let holds = self.emit(comparison, &ordered);
        Ok((
            if is_negated { self.emit(SimplifiedOp::Not, &[holds]) } else { holds },
            (guess == Some(Int32)).then_some(operands),
        ))
    }

    pub(super) fn jump_if_compare(
        &mut self,
        op: CompareOp,
        lhs: Register,
        rhs: Operand,
        slot: TypeSlot,
        expected: bool,
        target: Offset,
    ) -> Flow<()> {
        let right = self.operand(rhs);
        let (holds, int32_operands) = self.compare_checked(op, self.get(lhs), right, slot)?;
        self.jump_if(holds, expected, target)?;
        if let Some([left, right]) = int32_operands
            && let Some((forwards, backwards)) = relations(op, !expected)
        {
            self.bound_counter(lhs, forwards, [left, right], target);
            if let Operand::Register(rhs) = rhs {
                self.bound_counter(rhs, backwards, [right, left], target);
            }
        }
        Ok(())
    }

    /// If the comparison keeps control in a loop that changes the register, tells the typer.
    fn bound_counter(
        &mut self,
        register: Register,
        relation: Relation,
        operands: [NodeId; 2],
        exit: Offset,
    ) {
        let frame = self.frame();
        let Some(&end) = frame.loop_ends.last().filter(|&&end| exit > end) else { return };
        let is_counter = frame
            .view
            .analysis
            .loops()
            .iter()
            .any(|body| body.end == end && body.assigned.contains(register));
        if is_counter && self.sequence.is_none() && self.allows(Rule::BoundInductionVariable) {
            let bounded = self.emit(SimplifiedOp::Bound(relation), &operands);
            self.set(register, bounded);
        }
    }

    /// Pins the constructor down, so that typed lowering can turn the operator into a walk.
    pub(super) fn instance_of(
        &mut self,
        value: NodeId,
        mut constructor: NodeId,
        slot: CallSlot,
    ) -> Flow<NodeId> {
        let feedback = self.broker.call_feedback(self.function(), slot);
        self.cut_if_unreached(feedback.count > 0)?;
        if let [target] = feedback.targets[..]
            && !target.has_siblings
            && self.graph.as_constant(constructor).is_none()
            && self.may_guess(())
            && self.allows(Rule::SpeculateCallTarget)
        {
            constructor = self.check_identity(constructor, target.callee);
        }
        Ok(self.emit_call(JsOp::InstanceOf, &[value, constructor]))
    }
}

/// How the left operand stands to the right, and the right to the left, given the outcome.
fn relations(op: CompareOp, holds: bool) -> Option<(Relation, Relation)> {
    use Relation::*;
    match (op, holds) {
        (CompareOp::Less, true) | (CompareOp::GreaterOrEqual, false) => Some((Below, Above)),
        (CompareOp::LessOrEqual, true) | (CompareOp::Greater, false) => Some((AtMost, AtLeast)),
        (CompareOp::Greater, true) | (CompareOp::LessOrEqual, false) => Some((Above, Below)),
        (CompareOp::GreaterOrEqual, true) | (CompareOp::Less, false) => Some((AtLeast, AtMost)),
        _ => None,
    }
}

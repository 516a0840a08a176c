//! Builtins that become operators. They are known by the callee's identity, however it was reached.

use birdstrike_base::builtin::Builtin;
use birdstrike_base::faults::Fault;
use birdstrike_base::feedback::KindSet;
use birdstrike_base::layout::ElementKind;
use birdstrike_base::number::{MathFunction, as_int32};
use birdstrike_bytecode::BinaryOp;

use super::calls::Invocation;
use super::elements::{Case, group_kinds};
use super::{Builder, Flow};
use crate::broker::{CallFeedback, CallTarget};
use crate::ir::{
    Condition, Constant, Elements, Field, NodeId, Op, Reason, Sign, Simplified, SimplifiedOp,
    TypeTest,
};
use crate::rules::Rule;

impl Builder<'_> {
    /// Builds nothing and gives `None` if the builtin is to be called after all.
    pub(super) fn inline_builtin(
        &mut self,
        builtin: Builtin,
        invocation: Invocation<'_>,
        feedback: &CallFeedback,
    ) -> Option<Flow<NodeId>> {
        let Invocation { this, arguments, .. } = invocation;
        // An accessor's checks belong to the guess of its property access.
        let may_guess = builtin == Builtin::TypedArrayLength || self.may_guess_call(feedback);
        let mut guesses = |rule| {
            may_guess
                && self.gate.allows_on(rule, self.graph.current_origin, (builtin, arguments.len()))
        };
        Some(Ok(match (builtin, arguments) {
            (Builtin::Math(function), &[argument, ..]) if guesses(Rule::InlineMath) => {
                self.on_numbers(SimplifiedOp::NumberMath(function), [argument])
            }
            (Builtin::MathImul, &[left, right, ..]) if guesses(Rule::InlineMath) => {
                self.on_numbers(SimplifiedOp::NumberImul, [left, right])
            }
            (Builtin::MathPow, &[base, exponent, ..]) if guesses(Rule::InlineMath) => {
                self.on_numbers(SimplifiedOp::Number(BinaryOp::Exponentiate), [base, exponent])
            }
            (Builtin::MathMin | Builtin::MathMax, &[first, ref rest @ ..])
                if guesses(Rule::InlineMath) =>
            {
                let op = if builtin == Builtin::MathMin {
                    Simplified(SimplifiedOp::NumberMin)
                } else {
                    Simplified(SimplifiedOp::NumberMax)
                };
                if rest.is_empty() && self.options.planted(Fault::MinOfOneSkipsConversion) {
                    return Some(Ok(first));
                }
                let first = self.check(TypeTest::Number, first);
                let count = if rest.len() > 1 && self.options.planted(Fault::BuiltinDropsArguments)
                {
                    1
                } else {
                    rest.len()
                };
                rest.iter().take(count).fold(first, |best, &next| self.on_numbers(op, [best, next]))
            }
            (Builtin::ArrayIsArray, &[value, ..]) if guesses(Rule::InlineTypeTest) => {
                self.emit(SimplifiedOp::Is(TypeTest::Array), &[value])
            }
            (Builtin::ObjectIs, &[left, right, ..]) if guesses(Rule::InlineTypeTest) => {
                self.emit(SimplifiedOp::SameValue, &[left, right])
            }
            (Builtin::NumberIsNaN, &[value, ..]) if guesses(Rule::InlineTypeTest) => {
                let nan = self.graph.number(f64::NAN);
                self.emit(SimplifiedOp::SameValue, &[value, nan])
            }
            (Builtin::NumberIsFinite | Builtin::NumberIsInteger, &[value, ..])
                if guesses(Rule::InlineMath) =>
            {
                // The difference is NaN for an infinity.
                let whole = match builtin {
                    Builtin::NumberIsFinite => value,
                    _ => self.on_numbers(SimplifiedOp::NumberMath(MathFunction::Trunc), [value]),
                };
                let rest =
                    self.on_numbers(SimplifiedOp::Number(BinaryOp::Subtract), [value, whole]);
                let zero = self.graph.number(0);
                self.emit(SimplifiedOp::NumberCompare(Condition::Equal), &[rest, zero])
            }
            (Builtin::StringCharCodeAt, &[index, ..]) if guesses(Rule::InlineStringBuiltin) => {
                self.code_unit_at(this, index)
            }
            (Builtin::StringCharAt, &[index, ..]) if guesses(Rule::InlineStringBuiltin) => {
                let unit = self.code_unit_at(this, index);
                self.emit(SimplifiedOp::StringFromCodeUnit, &[unit])
            }
            (Builtin::StringFromCharCode, &[code]) if guesses(Rule::InlineStringBuiltin) => {
                let mask = self.graph.number(u16::MAX);
                let unit = self.on_numbers(SimplifiedOp::Number(BinaryOp::BitAnd), [code, mask]);
                self.emit(SimplifiedOp::StringFromCodeUnit, &[unit])
            }
            (Builtin::BigIntConstructor, &[value, ..]) if guesses(Rule::InlineConversion) => {
                self.int32_to_bigint(value)
            }
            (Builtin::BigIntWrap { is_signed }, &[bits, value, ..])
                if let Some(bits @ 1..=64) = self.graph.as_number(bits).and_then(as_int32)
                    && guesses(Rule::InlineConversion) =>
            {
                let sign = if is_signed { Sign::Signed } else { Sign::Unsigned };
                self.wrap_bigint(value, bits as u32, sign)
            }
            (Builtin::NumberConstructor, &[value, ..])
                if let Simplified(SimplifiedOp::Word64ToBigInt(sign)) = self.graph.op(value)
                    && guesses(Rule::InlineConversion) =>
            {
                self.emit(SimplifiedOp::Word64ToNumber(sign), &[self.graph.value(value, 0)])
            }
            (Builtin::BooleanConstructor, &[value, ..]) if guesses(Rule::InlineConversion) => {
                self.emit(SimplifiedOp::ToBoolean, &[value])
            }
            (Builtin::ArrayIsPlain, &[array]) if may_guess => return self.is_plain_array(array),
            (Builtin::TypedArrayLength, _) => return self.typed_array_length(this),
            (Builtin::ArrayPush, &[value]) if may_guess => {
                let cases = self.array_cases(feedback.receiver_kinds, true)?;
                return Some(self.dispatch_on_kind(this, &cases, |builder, array, case| {
                    Ok(builder.push(array, value, case))
                }));
            }
            (Builtin::ArrayPop, _) if may_guess => {
                let cases = self.array_cases(feedback.receiver_kinds, false)?;
                return Some(self.dispatch_on_kind(this, &cases, |builder, array, case| {
                    builder.pop(array, case.widest)
                }));
            }
            (Builtin::FunctionCall, _) if self.allows(Rule::InlineCall) => {
                return Some(self.call_applied(
                    invocation,
                    arguments.get(1..).unwrap_or_default(),
                    feedback,
                ));
            }
            (Builtin::FunctionApply, _) => {
                let list =
                    arguments.get(1).map_or(Some(Vec::new()), |&list| self.known_list(list))?;
                return self
                    .allows(Rule::InlineApply)
                    .then(|| self.call_applied(invocation, &list, feedback));
            }
            _ => return None,
        }))
    }

    fn on_numbers<const N: usize>(&mut self, op: impl Into<Op>, operands: [NodeId; N]) -> NodeId {
        let numbers = operands.map(|operand| self.check(TypeTest::Number, operand));
        self.emit(op, &numbers)
    }

    fn code_unit_at(&mut self, string: NodeId, index: NodeId) -> NodeId {
        let (string, index) =
            (self.check(TypeTest::String, string), self.check(TypeTest::Int32, index));
        let length = self.load(string, Field::STRING_LENGTH);
        let index = self.emit(SimplifiedOp::CheckBounds, &[index, length]);
        self.emit(SimplifiedOp::StringCodeUnit, &[string, index])
    }

    fn typed_array_length(&mut self, receiver: NodeId) -> Option<Flow<NodeId>> {
        (!self.broker.has_failed(self.graph.current_origin)
            && self.allows(Rule::InlineArrayBuiltin))
        .then(|| {
            let array = self.check(TypeTest::Cell, receiver);
            let kind = self.load(array, Field::ELEMENT_KIND);
            let is_typed = self.emit(
                SimplifiedOp::IsElementKind(
                    ElementKind::ALL.into_iter().filter(|kind| kind.is_typed()).collect(),
                ),
                &[kind],
            );
            self.deoptimize_unless(is_typed, Reason::WrongElementKind);
            Ok(self.load(array, Field::TYPED_LENGTH))
        })
    }

    fn array_cases(&mut self, kinds: KindSet, is_store: bool) -> Option<Vec<Case>> {
        group_kinds(kinds, is_store).filter(|_| {
            kinds.iter().all(ElementKind::is_dense_array)
                && self.broker.assume_no_prototype_elements()
                && self.allows(Rule::InlineArrayBuiltin)
        })
    }

    fn push(&mut self, array: NodeId, value: NodeId, case: Case) -> NodeId {
        let length = self.dense_length(array);
        self.store_dense(array, length, value, case, true);
        self.dense_length(array)
    }

    fn pop(&mut self, array: NodeId, kind: ElementKind) -> Flow<NodeId> {
        let (length, zero, one) =
            (self.dense_length(array), self.graph.number(0), self.graph.number(1));
        let is_empty = self.emit(SimplifiedOp::NumberCompare(Condition::Equal), &[length, zero]);
        let take_last = |builder: &mut Self| {
            let index = builder.emit(SimplifiedOp::Number(BinaryOp::Subtract), &[length, one]);
            let last = builder.load_element(array, index, kind, true)?;
            let storage = builder.load(array, Field::ELEMENTS);
            let hole = builder.graph.leaf(if kind.is_double_array() {
                Simplified(SimplifiedOp::DoubleHole)
            } else {
                Op::Constant(Constant::Hole)
            });
            builder.emit(
                SimplifiedOp::StoreElement(Elements(kind.to_holey())),
                &[storage, index, hole],
            );
            builder.store(array, Field::LENGTH, index);
            Ok(last)
        };
        self.if_else(is_empty, |builder| Ok(builder.undefined()), take_last)
    }

    /// Only a sparse array can be too long for an int32.
    fn dense_length(&mut self, array: NodeId) -> NodeId {
        let length = self.load(array, Field::LENGTH);
        self.emit(SimplifiedOp::Refine(TypeTest::Int32), &[length])
    }

    /// The arguments that `apply` would take from this value, if they are known.
    fn known_list(&self, list: NodeId) -> Option<Vec<NodeId>> {
        match self.graph.as_constant(list) {
            Some(Constant::Undefined | Constant::Null) => Some(Vec::new()),
            _ => self.known_elements(list),
        }
    }

    /// The elements of an array or an arguments object that is still as this graph has made it.
    pub(super) fn known_elements(&self, list: NodeId) -> Option<Vec<NodeId>> {
        match &self.latest_array {
            Some((array, initialized, elements))
                if (*array, *initialized) == (list, self.state.effect) =>
            {
                Some(elements.clone())
            }
            _ => self.untouched_arguments(list),
        }
    }

    /// Calls the receiver of `call` or `apply`.
    fn call_applied(
        &mut self,
        outer: Invocation<'_>,
        arguments: &[NodeId],
        feedback: &CallFeedback,
    ) -> Flow<NodeId> {
        let this = outer.arguments.first().copied().unwrap_or_else(|| self.undefined());
        let target = feedback.applied.map(|callee| CallTarget { callee, has_siblings: false });
        // Without `applied`, a chain such as `call.call(...)` comes to an end.
        let inner_feedback = CallFeedback { applied: None, ..feedback.clone() };
        let callee = match feedback.applied {
            Some(seen) if self.options.planted(Fault::AppliedFunctionIsUnguarded) => {
                self.graph.cell(seen)
            }
            _ => outer.this,
        };
        self.call(
            callee,
            target.as_slice(),
            Invocation { this, arguments, ..outer },
            &inner_feedback,
        )
    }
}

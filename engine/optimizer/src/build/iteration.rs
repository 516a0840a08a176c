//! Iterating and spreading arrays, on the assumption that nothing has tampered with their iterator.

use birdstrike_base::faults::Fault;
use birdstrike_bytecode::{CallSlot, Invocation as Form, RuntimeFunction, UnaryOp};

use super::calls::{Invocation, Purpose};
use super::elements::group_kinds;
use super::{Builder, Flow};
use crate::broker::{CallFeedback, StandardLayout};
use crate::ir::{
    Condition, Constant, Field, Js, JsOp, NodeId, Op, Reason, ShapeSet, Simplified, SimplifiedOp,
    TypeTest,
};
use crate::rules::Rule;

/// The longest array whose elements become the arguments of a direct call.
const MAX_EXPANDED: u32 = 8;

impl Builder<'_> {
    fn has_array_shape(&mut self, cell: NodeId) -> NodeId {
        let standard = self.broker.standard_layout(StandardLayout::Array).shape;
        let shape = self.load(cell, Field::SHAPE);
        self.emit(SimplifiedOp::IsShape(ShapeSet::new(&[standard])), &[shape])
    }

    pub(super) fn iterates_by_index(&mut self, value: NodeId) -> Option<Flow<NodeId>> {
        let applies =
            self.broker.assume_plain_array_iteration() && self.allows(Rule::IterateByIndex);
        applies.then(|| {
            let is_array = self.emit(SimplifiedOp::Is(TypeTest::Array), &[value]);
            self.if_else(
                is_array,
                |it| it.array_iterates_by_index(value),
                |it| Ok(it.graph.boolean(false)),
            )
        })
    }

    /// Guesses that the array has the standard prototype, and no named property.
    fn array_iterates_by_index(&mut self, value: NodeId) -> Flow<NodeId> {
        let array = self.emit(SimplifiedOp::Refine(TypeTest::Array), &[value]);
        let is_standard = self.has_array_shape(array);
        if self.may_guess(()) {
            self.deoptimize_unless(is_standard, Reason::WrongShape);
            return Ok(self.graph.boolean(true));
        }
        let ask = Js(JsOp::CallRuntime(RuntimeFunction::IteratesByIndex));
        self.if_else(
            is_standard,
            |it| Ok(it.graph.boolean(true)),
            |it| Ok(it.emit_call(ask, &[array])),
        )
    }

    /// An array that was read by index has nothing to close.
    pub(super) fn close_iterator(
        &mut self,
        function: RuntimeFunction,
        iterator: NodeId,
        index: NodeId,
    ) -> Option<Flow<NodeId>> {
        let applies = self.graph.as_constant(index) != Some(Constant::Undefined)
            && self.broker.assume_plain_array_iteration();
        (applies && self.allows(Rule::SkipIteratorClose)).then(|| {
            if self.is_counting(index, 0) {
                return Ok(self.undefined());
            }
            let has_iterator = self.emit(SimplifiedOp::Is(TypeTest::Undefined), &[index]);
            let close =
                |it: &mut Self| Ok(it.emit_call(JsOp::CallRuntime(function), &[iterator, index]));
            self.if_else(has_iterator, close, |builder| Ok(builder.undefined()))
        })
    }

    /// Whether the index of an iteration is surely a number. One that starts so stays so, which
    /// covers the back edges that are not built yet.
    fn is_counting(&self, index: NodeId, depth: u32) -> bool {
        const MAX_DEPTH: u32 = 6;
        let index = self.graph.unrefined(index);
        match self.graph.op(index) {
            Op::Constant(Constant::Number(_))
            | Simplified(SimplifiedOp::Number(_))
            | Js(JsOp::Unary(UnaryOp::Increment)) => true,
            Op::Phi(_) if depth < MAX_DEPTH => {
                self.graph.values(index).iter().all(|&input| self.is_counting(input, depth + 1))
            }
            _ => false,
        }
    }

    pub(super) fn invoke(
        &mut self,
        form: Form,
        slot: CallSlot,
        [mut callee, mut receiver]: [NodeId; 2],
        operands: &[NodeId],
    ) -> Flow<NodeId> {
        let (feedback, frequency) = self.feedback_at(slot)?;
        let arguments = match operands.split_last().filter(|_| form != Form::Construct) {
            None => Some(operands.to_vec()),
            Some((&last, leading)) => {
                self.expand(form, last, &feedback).transpose()?.map(|it| [leading, &it].concat())
            }
        };
        if let Some(arguments) = &arguments {
            if !form.constructs() {
                let invocation =
                    Invocation { this: receiver, arguments, purpose: Purpose::Call, frequency };
                return self.call(callee, &feedback.targets, invocation, &feedback);
            }
            let guessed = self.guess_constructor(callee, &feedback);
            receiver = if receiver == callee {
                guessed
            } else {
                self.guess_new_target(receiver, &feedback)
            };
            callee = guessed;
            if let Some(result) =
                self.construct_known([callee, receiver], arguments, &feedback, frequency)
            {
                return result;
            }
        }
        Ok(self.emit_call(JsOp::Invoke(form), &[&[callee, receiver], operands].concat()))
    }

    /// The elements of an array that is spread, if they are known or their number can be guessed.
    fn expand(
        &mut self,
        form: Form,
        array: NodeId,
        feedback: &CallFeedback,
    ) -> Option<Flow<Vec<NodeId>>> {
        // Otherwise the interpreter runs the iterator, and counts its steps.
        let is_plain = |builder: &mut Self| {
            !form.iterates()
                || (builder.broker.assume_plain_array_iteration()
                    && builder.broker.assume_no_prototype_elements())
        };
        if let Some(elements) = self.known_elements(array) {
            return (is_plain(self) && self.allows(Rule::ExpandSpread)).then_some(Ok(elements));
        }
        let (length, kinds) = feedback.spread.filter(|spread| spread.0 <= MAX_EXPANDED)?;
        let cases = group_kinds(kinds, false)?;
        (self.may_guess((length, kinds)) && is_plain(self) && self.allows(Rule::ExpandSpread)).then(
            || {
                let array = self.check(TypeTest::Cell, array);
                let is_standard = self.has_array_shape(array);
                self.deoptimize_unless(is_standard, Reason::WrongShape);
                let (actual, expected) =
                    (self.load(array, Field::LENGTH), self.graph.number(length));
                let fits = match self.options.planted(Fault::SpreadDropsExtraElements) {
                    true => self.emit(
                        SimplifiedOp::NumberCompare(Condition::LessOrEqual),
                        &[expected, actual],
                    ),
                    false => self
                        .emit(SimplifiedOp::NumberCompare(Condition::Equal), &[actual, expected]),
                };
                self.deoptimize_unless(fits, Reason::OutOfBounds);
                let element = |index| {
                    let index = self.graph.number(index);
                    self.dispatch_on_kind(array, &cases, |it, array, case| {
                        it.load_element(array, index, case.widest, false)
                    })
                };
                (0..length).map(element).collect()
            },
        )
    }
}

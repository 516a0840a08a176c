//! `forEach` and its kin. For a usual array, each runs a loop in JavaScript that belongs to its
//! callback, and which is inlined like any function.

use birdstrike_base::layout::ElementKind;

use super::calls::Invocation;
use super::{Builder, Flow};
use crate::broker::{CallFeedback, Callee, StandardLayout};
use crate::ir::{Constant, Field, HeapRef, NodeId, Reason, ShapeSet, SimplifiedOp, TypeTest};
use crate::rules::Rule;

impl Builder<'_> {
    /// Builds nothing and gives `None` unless it is known which loop the method would run.
    pub(super) fn call_array_loop(
        &mut self,
        method: HeapRef,
        max_arguments: u8,
        invocation: Invocation<'_>,
        feedback: &CallFeedback,
    ) -> Option<Flow<NodeId>> {
        let (&callback, rest) = invocation.arguments.split_first()?;
        if rest.len() >= usize::from(max_arguments) || !self.may_guess_call(feedback) {
            return None;
        }
        let function = self.known_function(callback)?;
        let copy = self.broker.array_loop(method, function)?;
        self.allows(Rule::CallArrayLoop).then(|| {
            let usual = self.broker.standard_layout(StandardLayout::Array).shape;
            let this = self.check(TypeTest::Cell, invocation.this);
            let shape = self.load(this, Field::SHAPE);
            let is_usual = self.emit(SimplifiedOp::IsShape(ShapeSet::new(&[usual])), &[shape]);
            self.deoptimize_unless(is_usual, Reason::WrongShape);
            let has_second = self.graph.constant(Constant::Boolean(!rest.is_empty()));
            let arguments = &[&[callback, has_second], rest].concat();
            self.call_constant(copy, Invocation { this, arguments, ..invocation }, feedback)
        })
    }

    /// The function of a closure that is a constant, or that the graph allocates.
    fn known_function(&mut self, closure: NodeId) -> Option<HeapRef> {
        let closure = self.graph.unrefined(closure);
        match self.graph.as_cell(closure).and_then(|constant| self.broker.callee(constant)) {
            Some(Callee::Closure { function }) => Some(function),
            _ => self.closures.get(&closure).copied(),
        }
    }

    /// The test with which those loops choose their short way. They ask only of arrays.
    pub(super) fn is_plain_array(&mut self, array: NodeId) -> Option<Flow<NodeId>> {
        (self.broker.assume_no_prototype_elements() && self.allows(Rule::InlineArrayBuiltin)).then(
            || {
                let array = self.check(TypeTest::Cell, array);
                let kind = self.load(array, Field::ELEMENT_KIND);
                let dense =
                    ElementKind::ALL.into_iter().filter(|kind| kind.is_dense_array()).collect();
                Ok(self.emit(SimplifiedOp::IsElementKind(dense), &[kind]))
            },
        )
    }
}

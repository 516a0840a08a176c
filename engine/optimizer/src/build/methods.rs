//! Calls of a method that differs from shape to shape.
//!
//! Loading it branches on the receiver's shape. If the call branches on the same tests, each inlined
//! body knows its receiver's shape, and jump threading can make one dispatch of the two.

use birdstrike_base::layout::ShapeId;
use smallvec::SmallVec;

use super::calls::Invocation;
use super::properties::Case;
use super::{Builder, Flow};
use crate::broker::{CallFeedback, PropertyAccess};
use crate::ir::{Constant, HeapRef, NodeId, ShapeSet, SimplifiedOp};

type Shapes = SmallVec<[ShapeId; 4]>;

/// What decides the value of a load that gives one of a few constants.
#[derive(Clone)]
pub(super) struct MethodChoice {
    receiver: NodeId,
    /// As it was at the load, which has checked that one of the cases applies.
    shape: NodeId,
    cases: Vec<(Shapes, HeapRef)>,
    calls_before: usize,
}

impl Builder<'_> {
    /// `value` is what a dispatch on the receiver's shape has given.
    pub(super) fn note_method_choice(
        &mut self,
        value: NodeId,
        [receiver, shape]: [NodeId; 2],
        cases: &[Case],
    ) {
        let method = |case: &Case| match case.access {
            PropertyAccess::Constant(Constant::Cell(method)) => Some((case.shapes.clone(), method)),
            _ => None,
        };
        if cases.len() > 1
            && let Some(cases) = cases.iter().map(method).collect()
        {
            let choice = MethodChoice { receiver, shape, cases, calls_before: self.call_count };
            self.method_choices.insert(value, choice);
        }
    }

    pub(super) fn call_by_shape(
        &mut self,
        MethodChoice { receiver, shape, cases, calls_before }: MethodChoice,
        invocation: Invocation<'_>,
        feedback: &CallFeedback,
    ) -> Flow<NodeId> {
        let invocation =
            Invocation { frequency: invocation.frequency / cases.len() as f64, ..invocation };
        // An argument may have changed the receiver: by a call, or by a store, which leaves a hint.
        let is_unchanged = calls_before == self.call_count && self.shape_hint(receiver).is_none();
        let applies = |builder: &mut Self, (shapes, _): &(Shapes, HeapRef)| {
            builder.emit(SimplifiedOp::IsShape(ShapeSet::new(shapes)), &[shape])
        };
        self.dispatch(&cases, None, applies, |builder, (shapes, method)| {
            if let (&[only], true) = (&shapes[..], is_unchanged) {
                builder.hint_shape(receiver, only);
            }
            builder.call_constant(*method, invocation, feedback)
        })
    }
}

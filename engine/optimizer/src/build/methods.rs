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

/// What decides the value of a load that gives one of a few constants.
#[derive(Clone)]
pub(super) struct MethodChoice {
    receiver: NodeId,
    /// As it was at the load, which has checked that one of the cases applies.
    shape: NodeId,
    cases: Vec<(SmallVec<[ShapeId; 4]>, HeapRef)>,
}

impl MethodChoice {
    pub(super) fn of(receiver: NodeId, shape: NodeId, cases: &[Case]) -> Option<MethodChoice> {
        let method = |case: &Case| match case.access {
            PropertyAccess::Constant(Constant::Cell(method)) if cases.len() > 1 => {
                Some((case.shapes.clone(), method))
            }
            _ => None,
        };
        Some(MethodChoice {
            receiver,
            shape,
            cases: cases.iter().map(method).collect::<Option<_>>()?,
        })
    }
}

impl Builder<'_> {
    pub(super) fn call_by_shape(
        &mut self,
        MethodChoice { receiver, shape, cases }: MethodChoice,
        invocation: Invocation<'_>,
        feedback: &CallFeedback,
    ) -> Flow<NodeId> {
        let invocation =
            Invocation { frequency: invocation.frequency / cases.len() as f64, ..invocation };
        let (origin, mut arms) = (self.graph.current_origin, Vec::new());
        self.checkpoint();
        for (index, (shapes, method)) in cases.iter().enumerate() {
            let next = (index + 1 < cases.len()).then(|| {
                let applies = self.emit(SimplifiedOp::IsShape(ShapeSet::new(shapes)), &[shape]);
                self.branch(applies)
            });
            // An argument may have changed the receiver, and left a newer hint.
            if let (&[only], None) = (&shapes[..], self.shape_hint(receiver)) {
                self.hint_shape(receiver, only);
            }
            let result = self.call_constant(*method, invocation, feedback);
            arms.extend(result.map(|value| (self.state.clone(), value)));
            self.graph.current_origin = origin;
            if let Some(next) = next {
                self.state = next;
            }
        }
        self.merge_values(arms)
    }
}

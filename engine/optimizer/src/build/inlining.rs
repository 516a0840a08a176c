//! Building a callee's body in place of its call.
//!
//! A call of `half = x => x / 2`, once the callee is known:
//!
//! ```text
//! v2 = JsCall half, undefined, v0    =>  v1 = Check[Number] v0
//!                                        v2 = NumberDivide v1, 2
//! ```

use super::calls::{Invocation, Purpose};
use super::{Builder, Flow, Frame};
use crate::broker::FunctionView;
use crate::ir::{HeapRef, NodeId, Op};
use crate::rules::Rule;
use birdstrike_base::faults::Fault;
use birdstrike_base::options::Tier;
use birdstrike_bytecode::FunctionKind;

const MAX_DEPTH: usize = 8;
/// Rarer calls are not worth their code.
const MIN_FREQUENCY: f64 = 0.1;

impl Builder<'_> {
    pub(super) fn decide_to_inline(
        &mut self,
        function: HeapRef,
        invocation: Invocation<'_>,
    ) -> Option<FunctionView> {
        if self.frames.len() > MAX_DEPTH || self.graph.size() > self.budget.nodes {
            return None;
        }
        let view = self.broker.function(function);
        let size = view.code.instructions.len();
        let frequency = self.frame().frequency * invocation.frequency;
        let nesting = self.frames.iter().filter(|frame| frame.function == function).count();
        // A small function may be inlined into itself once: closures of one wrapper call each other.
        let is_worth_it = view.optimized_size <= self.budget.optimized_function
            && if size <= self.budget.small_function {
                nesting <= 1 && frequency >= self.budget.small_frequency
            } else {
                nesting == 0
                    && size <= self.budget.inlined_function
                    && self.copied_instructions + size <= self.budget.total
                    && frequency >= MIN_FREQUENCY
            };
        let rule = match invocation.purpose {
            Purpose::Call => Rule::InlineFunction,
            Purpose::Accessor => Rule::InlineAccessor,
            Purpose::Construct { .. } => Rule::InlineConstructor,
        };
        // Only a loop of the compiled function itself can move up from the middle tier.
        let may_loop = self.request.tier == Tier::Optimizing || view.analysis.loops().is_empty();
        // A call of a coroutine runs only its entry.
        (view.may_inline
            && view.code.coroutine.is_none()
            && view.invocations > 0
            && may_loop
            && is_worth_it
            && self.allows(rule))
        .then_some(view)
    }

    pub(super) fn inline(
        &mut self,
        function: HeapRef,
        view: FunctionView,
        [callee, new_target]: [NodeId; 2],
        invocation: Invocation<'_>,
    ) -> Flow<NodeId> {
        let (code, origin) = (view.code.clone(), self.graph.current_origin);
        if code.instructions.len() > self.budget.small_function {
            self.copied_instructions += code.instructions.len();
        }
        let constructs = matches!(invocation.purpose, Purpose::Construct { .. })
            && !self.options.planted(Fault::ConstructorResumesAsCall);
        let outer_state = self.state_after_call(constructs.then_some(invocation.this), false);
        let registers = vec![self.undefined(); code.register_count.into()];
        self.frame_mut().suspended_registers =
            std::mem::replace(&mut self.state.registers, registers);
        self.frames.push(Frame::new(
            function,
            view,
            Some(outer_state),
            self.frame().frequency * invocation.frequency,
        ));

        self.count_step();
        let is_for_subclass =
            constructs && new_target != callee && code.kind != FunctionKind::DerivedConstructor;
        let new_target = if is_for_subclass && self.options.planted(Fault::InlinedNewTargetIsCallee)
        {
            callee
        } else {
            new_target
        };
        self.bind_parameters(callee, invocation.this, new_target, invocation.arguments);
        if let Some(register) = code.arguments {
            let elements = match invocation.arguments.split_at_checked(code.parameter_count.into())
            {
                Some((named, [_, ..]))
                    if self.options.planted(Fault::InlinedArgumentsLackExtras) =>
                {
                    named
                }
                _ => invocation.arguments,
            };
            let object = self.create_inlined_arguments(callee, elements);
            self.set(register, object);
            self.note_arguments(object, invocation.arguments);
        }
        if let Some(register) = code.rest {
            let rest = invocation.arguments.get(code.parameter_count.into()..).unwrap_or_default();
            let array = self.create_inlined_rest(callee, invocation.arguments, rest);
            self.set(register, array);
            self.note_arguments(array, rest);
        }
        self.build_body();

        let returns = self.frames.pop().expect("the callee's frame was pushed").returns;
        self.graph.current_origin = origin;
        let result = self.merge_values(returns);
        self.state.registers = std::mem::take(&mut self.frame_mut().suspended_registers);
        result
    }

    fn note_arguments(&mut self, object: NodeId, elements: &[NodeId]) {
        let initialized = self.state.effect;
        self.frame_mut().arguments.push((object, initialized, elements.to_vec()));
    }

    /// The elements of the current function's arguments object or rest array, if this is one of
    /// them and nothing can have changed it.
    pub(super) fn untouched_arguments(&self, value: NodeId) -> Option<Vec<NodeId>> {
        let (object, initialized, elements) =
            self.frame().arguments.iter().find(|it| it.0 == value)?;
        let touches = |node| {
            self.graph.values(node).contains(object)
                && !matches!(self.graph.op(node), Op::FrameState(_))
        };
        // In a loop, a use that is not built yet could run first.
        let is_untouched =
            self.frame().loop_ends.is_empty() && !self.graph.nodes_after(*initialized).any(touches);
        is_untouched.then(|| elements.clone())
    }
}

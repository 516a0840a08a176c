//! Calls and `new`: from what is known or guessed of the callee to a direct call or an inlined body.

use birdstrike_base::builtin::Builtin;
use birdstrike_base::faults::Fault;
use birdstrike_bytecode::{CallSlot, FunctionKind};

use super::{Builder, Flow};
use crate::broker::{CallFeedback, CallTarget, Callee};
use crate::ir::{
    Constant, Field, HeapRef, JsOp, Machine, MachineOp, NodeId, Reason, SimplifiedOp, TypeTest,
};
use crate::rules::Rule;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    Call,
    Accessor,
    /// `this` is the new object, or `undefined` for a derived constructor.
    Construct {
        new_target: NodeId,
    },
}

/// All of a call but its callee.
#[derive(Clone, Copy)]
pub(super) struct Invocation<'a> {
    pub this: NodeId,
    pub arguments: &'a [NodeId],
    pub purpose: Purpose,
    /// About how often the call runs for each run of its function.
    pub frequency: f64,
}

impl Builder<'_> {
    pub(super) fn feedback_at(&mut self, slot: CallSlot) -> Flow<(CallFeedback, f64)> {
        let feedback = self.broker.call_feedback(self.function(), slot);
        self.cut_if_unreached(feedback.count > 0)?;
        let frequency = f64::from(feedback.count) / f64::from(self.frame().view.invocations.max(1));
        Ok((feedback, frequency))
    }

    /// Whether checks may be made for a call, on its target or on an inlined builtin's arguments.
    pub(super) fn may_guess_call(&mut self, feedback: &CallFeedback) -> bool {
        let siblings: Vec<_> = feedback.targets.iter().map(|target| target.has_siblings).collect();
        self.may_guess((
            siblings,
            feedback.applied.is_some(),
            feedback.receiver_kinds,
            feedback.array_site.map(|site| site.kind),
        ))
    }

    pub(super) fn call_at(
        &mut self,
        slot: CallSlot,
        callee: NodeId,
        this: NodeId,
        arguments: &[NodeId],
    ) -> Flow<NodeId> {
        let (feedback, frequency) = self.feedback_at(slot)?;
        self.call(
            callee,
            &feedback.targets,
            Invocation { this, arguments, purpose: Purpose::Call, frequency },
            &feedback,
        )
    }

    /// `targets` is what the callee has been so far.
    pub(super) fn call(
        &mut self,
        callee: NodeId,
        targets: &[CallTarget],
        invocation: Invocation<'_>,
        feedback: &CallFeedback,
    ) -> Flow<NodeId> {
        let value = self.graph.unrefined(callee);
        if let Some(constant) = self.graph.as_cell(value) {
            self.call_constant(constant, invocation, feedback)
        } else if let Some(&function) = self.closures.get(&value) {
            self.call_closure(callee, function, invocation)
        } else if let Some(choice) = self.method_choices.get(&value).cloned()
            && self.allows(Rule::DispatchCallOnShape)
        {
            self.call_by_shape(choice, invocation, feedback)
        } else if !targets.is_empty()
            && self.may_guess_call(feedback)
            && self.allows(Rule::SpeculateCallTarget)
        {
            self.call_targets(callee, targets, invocation, feedback)
        } else {
            Ok(self.call_unknown(callee, invocation))
        }
    }

    fn call_unknown(&mut self, callee: NodeId, invocation: Invocation<'_>) -> NodeId {
        self.emit_call(JsOp::Call, &[&[callee, invocation.this], invocation.arguments].concat())
    }

    /// Deoptimizes unless the callee is one of the targets.
    pub(super) fn call_targets(
        &mut self,
        callee: NodeId,
        targets: &[CallTarget],
        invocation: Invocation<'_>,
        feedback: &CallFeedback,
    ) -> Flow<NodeId> {
        let shared_function = |target: &CallTarget| match self.broker.callee(target.callee) {
            Some(Callee::Closure { function }) if target.has_siblings => {
                (target.callee, Some(function))
            }
            _ => (target.callee, None),
        };
        let cases: Vec<_> = targets.iter().map(shared_function).collect();
        let applies = |builder: &mut Self, &(target, function): &(HeapRef, Option<HeapRef>)| {
            let actual = function.map_or(callee, |_| {
                let checked = builder.check(TypeTest::Function, callee);
                builder.load(checked, Field::SHARED)
            });
            let expected = builder.graph.cell(function.unwrap_or(target));
            builder.emit(SimplifiedOp::Identical, &[actual, expected])
        };
        let invocation =
            Invocation { frequency: invocation.frequency / cases.len() as f64, ..invocation };
        self.dispatch(
            &cases,
            Some(Reason::WrongCallTarget),
            applies,
            |builder, &(target, function)| match function {
                Some(_) if builder.options.planted(Fault::SiblingClosureTakenAsSame) => {
                    builder.call_constant(target, invocation, feedback)
                }
                Some(function) => builder.call_closure(callee, function, invocation),
                None => builder.call_constant(target, invocation, feedback),
            },
        )
    }

    pub(super) fn call_constant(
        &mut self,
        callee: HeapRef,
        invocation: Invocation<'_>,
        feedback: &CallFeedback,
    ) -> Flow<NodeId> {
        let node = self.graph.cell(callee);
        match self.broker.callee(callee) {
            Some(Callee::Closure { function }) => self.call_closure(node, function, invocation),
            Some(Callee::Native(Some(Builtin::ArrayLoop(most))))
                if let Some(result) = self.call_array_loop(callee, most, invocation, feedback) =>
            {
                result
            }
            Some(Callee::Native(Some(builtin)))
                if let Some(result) = self.inline_builtin(builtin, invocation, feedback) =>
            {
                result
            }
            Some(Callee::Bound { target, this, arguments }) if self.allows(Rule::InlineBound) => {
                let this = self.graph.constant(this);
                let bound = arguments.into_iter().map(|argument| self.graph.constant(argument));
                let arguments = &Vec::from_iter(bound.chain(invocation.arguments.iter().copied()));
                self.call_constant(target, Invocation { this, arguments, ..invocation }, feedback)
            }
            _ => Ok(self.call_unknown(node, invocation)),
        }
    }

    /// Calls a closure whose function is known.
    fn call_closure(
        &mut self,
        callee: NodeId,
        function: HeapRef,
        invocation: Invocation<'_>,
    ) -> Flow<NodeId> {
        let (receiver, new_target) = match invocation.purpose {
            Purpose::Construct { new_target } => (Some(invocation.this), new_target),
            _ => (None, self.undefined()),
        };
        if let Some(view) = self.decide_to_inline(function, invocation) {
            return self.inline(function, view, [callee, new_target], invocation);
        }
        let head = [self.graph.cell(function), callee, invocation.this, new_target];
        Ok(self.emit_call_for(
            receiver,
            Machine(MachineOp::CallEntry),
            &[&head, invocation.arguments].concat(),
        ))
    }

    /// Deoptimizes unless the value is this very object, and returns that as a constant.
    pub(super) fn check_identity(&mut self, value: NodeId, expected: HeapRef) -> NodeId {
        let expected = self.graph.cell(expected);
        let is_expected = self.emit(SimplifiedOp::Identical, &[value, expected]);
        self.deoptimize_unless(is_expected, Reason::WrongCallTarget);
        expected
    }

    pub(super) fn construct_at(
        &mut self,
        slot: CallSlot,
        callee: NodeId,
        arguments: &[NodeId],
    ) -> Flow<NodeId> {
        let (feedback, frequency) = self.feedback_at(slot)?;
        let callee = self.guess_constructor(callee, &feedback);
        self.construct_known([callee, callee], arguments, &feedback, frequency).unwrap_or_else(
            || Ok(self.emit_call(JsOp::Construct, &[&[callee], arguments].concat())),
        )
    }

    pub(super) fn guess_constructor(&mut self, callee: NodeId, feedback: &CallFeedback) -> NodeId {
        if let [CallTarget { callee: target, has_siblings: false }] = feedback.targets[..]
            && self.graph.as_constant(callee).is_none()
            && self.may_guess_call(feedback)
            && self.allows(Rule::SpeculateCallTarget)
        {
            return self.check_identity(callee, target);
        }
        callee
    }

    /// Builds nothing and gives `None` if too little is known of the constructor.
    pub(super) fn construct_known(
        &mut self,
        [callee, new_target]: [NodeId; 2],
        arguments: &[NodeId],
        feedback: &CallFeedback,
        frequency: f64,
    ) -> Option<Flow<NodeId>> {
        let purpose = Purpose::Construct { new_target };
        let function = match self.broker.callee(self.graph.as_cell(callee)?)? {
            Callee::Closure { function } => function,
            Callee::Native(Some(Builtin::ArrayConstructor)) if callee == new_target => {
                let site = feedback.array_site.filter(|_| arguments.is_empty())?;
                return self
                    .allows(Rule::InlineArrayBuiltin)
                    .then(|| Ok(self.allocate_array(site, &[])));
            }
            Callee::Native(_) | Callee::Bound { .. } => return None,
        };
        let code = self.broker.function(function).code;
        if code.kind == FunctionKind::DerivedConstructor {
            return self.allows(Rule::CallDerivedConstructor).then(|| {
                let invocation =
                    Invocation { this: self.undefined(), arguments, purpose, frequency };
                let result = self.call_closure(callee, function, invocation)?;
                Ok(self.emit(SimplifiedOp::Refine(TypeTest::Object), &[result]))
            });
        }
        let new_target = self.graph.as_cell(new_target).filter(|_| code.is_constructor())?;
        let prototype = self.broker.prototype_property(new_target)?;
        self.allows(Rule::AllocateInline).then(|| {
            let this = self.create_instance(prototype);
            let result = self.call_closure(
                callee,
                function,
                Invocation { this, arguments, purpose, frequency },
            )?;
            if self.graph.as_constant(result) == Some(Constant::Undefined) {
                return Ok(this);
            }
            let is_object = self.emit(SimplifiedOp::Is(TypeTest::Object), &[result]);
            self.if_else(
                is_object,
                |builder| Ok(builder.emit(SimplifiedOp::Refine(TypeTest::Object), &[result])),
                |_| Ok(this),
            )
        })
    }
}

//! Calls and `new`: from what is known or guessed of the callee to a direct call or an inlined body.

use birdstrike_base::builtin::Builtin;
use birdstrike_base::faults::Fault;
use birdstrike_bytecode::{CallSlot, FunctionKind};

use super::{Builder, Flow};
use crate::broker::{CallFeedback, CallTarget, Callee};
use crate::gate::Rule;
use crate::ir::{Constant, Field, HeapRef, NodeId, Op, Reason, TypeTest};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    Call,
    Accessor,
    /// `this` is the new object.
    Construct,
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
    fn feedback_at(&mut self, slot: CallSlot) -> Flow<(CallFeedback, f64)> {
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
        self.emit_call(Op::JsCall, &[&[callee, invocation.this], invocation.arguments].concat())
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
            builder.emit(Op::Identical, &[actual, expected])
        };
        let invocation =
            Invocation { frequency: invocation.frequency / cases.len() as f64, ..invocation };
        self.dispatch(&cases, Reason::WrongCallTarget, applies, |builder, &(target, function)| {
            match function {
                Some(_) if builder.options.planted(Fault::SiblingClosureTakenAsSame) => {
                    builder.call_constant(target, invocation, feedback)
                }
                Some(function) => builder.call_closure(callee, function, invocation),
                None => builder.call_constant(target, invocation, feedback),
            }
        })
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
            Some(Callee::Native(Some(builtin)))
                if let Some(result) = self.inline_builtin(builtin, invocation, feedback) =>
            {
                result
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
        let receiver = (invocation.purpose == Purpose::Construct).then_some(invocation.this);
        let new_target = if receiver.is_some() { callee } else { self.undefined() };
        if let Some(view) = self.decide_to_inline(function, invocation) {
            return self.inline(function, view, [callee, new_target], invocation);
        }
        let head = [self.graph.cell(function), callee, invocation.this, new_target];
        Ok(self.emit_call_for(receiver, Op::CallEntry, &[&head, invocation.arguments].concat()))
    }

    /// Deoptimizes unless the value is this very object, and returns that as a constant.
    pub(super) fn check_identity(&mut self, value: NodeId, expected: HeapRef) -> NodeId {
        let expected = self.graph.cell(expected);
        let is_expected = self.emit(Op::Identical, &[value, expected]);
        self.deoptimize_unless(is_expected, Reason::WrongCallTarget);
        expected
    }

    pub(super) fn construct_at(
        &mut self,
        slot: CallSlot,
        mut callee: NodeId,
        arguments: &[NodeId],
    ) -> Flow<NodeId> {
        let (feedback, frequency) = self.feedback_at(slot)?;
        if let [CallTarget { callee: target, has_siblings: false }] = feedback.targets[..]
            && self.graph.as_constant(callee).is_none()
            && self.may_guess_call(&feedback)
            && self.allows(Rule::SpeculateCallTarget)
        {
            callee = self.check_identity(callee, target);
        }
        let constructor = self.graph.as_cell(callee);
        match constructor.and_then(|constructor| self.broker.callee(constructor)).zip(constructor) {
            Some((Callee::Closure { function }, constructor))
                if self.broker.function(function).code.kind == FunctionKind::Normal
                    && let Some(prototype) = self.broker.prototype_property(constructor)
                    && self.allows(Rule::AllocateInline) =>
            {
                let this = self.create_instance(prototype);
                let result = self.call_closure(
                    callee,
                    function,
                    Invocation { this, arguments, purpose: Purpose::Construct, frequency },
                )?;
                if self.graph.as_constant(result) == Some(Constant::Undefined) {
                    return Ok(this);
                }
                let is_object = self.emit(Op::Is(TypeTest::Object), &[result]);
                self.if_else(
                    is_object,
                    |builder| Ok(builder.emit(Op::Refine(TypeTest::Object), &[result])),
                    |_| Ok(this),
                )
            }
            Some((Callee::Native(Some(Builtin::ArrayConstructor)), _))
                if let Some(site) = feedback.array_site
                    && arguments.is_empty()
                    && self.allows(Rule::InlineArrayBuiltin) =>
            {
                Ok(self.allocate_array(site, &[]))
            }
            _ => Ok(self.emit_call(Op::JsConstruct, &[&[callee], arguments].concat())),
        }
    }
}

//! Fields, private names and `super`.

use birdstrike_base::faults::Fault;
use birdstrike_bytecode::{FieldOp, FieldSlot};
use smallvec::smallvec;

use super::properties::{Case, can_grow_inline};
use super::{Builder, Flow};
use crate::broker::{CallFeedback, FieldFeedback, FieldSite, PropertyAccess};
use crate::ir::{HeapRef, JsOp, NodeId, Reason, SimplifiedOp};
use crate::rules::Rule;

impl Builder<'_> {
    pub(super) fn access_field(
        &mut self,
        op: FieldOp,
        operands: [NodeId; 3],
        slot: FieldSlot,
    ) -> Flow<NodeId> {
        let feedback = self.broker.field_feedback(self.function(), slot);
        self.cut_if_unreached(!matches!(feedback, FieldFeedback::None))?;
        let specialized = match feedback {
            _ if op == FieldOp::GetSuperclass => self.superclass(operands[0], feedback).map(Ok),
            FieldFeedback::Uniform(site) if op == FieldOp::GetSuper => {
                self.load_super(&site, operands)
            }
            FieldFeedback::Uniform(site) => self.access_own(op, &site, operands),
            _ => None,
        };
        specialized.unwrap_or_else(|| Ok(self.emit_call(JsOp::Field(op), &operands)))
    }

    fn access_own(
        &mut self,
        op: FieldOp,
        site: &FieldSite,
        [object, key, value]: [NodeId; 3],
    ) -> Option<Flow<NodeId>> {
        let mut cases: Vec<Case> = Vec::new();
        let hint =
            self.shape_hint(object).filter(|&hint| site.accesses.iter().any(|it| it.0 == hint));
        let hint = hint.filter(|_| site.accesses.len() > 1 && self.may_guess("hint"));
        for &(shape, access) in
            site.accesses.iter().filter(|it| hint.is_none_or(|hint| it.0 == hint))
        {
            match cases.iter_mut().find(|case| case.access == access) {
                Some(case) => case.shapes.push(shape),
                None => cases.push(Case { shapes: smallvec![shape], access }),
            }
        }
        if !cases.iter().all(|case| can_grow_inline(case.access)) {
            return None;
        }
        let may_guess =
            hint.is_some() || (!cases.is_empty() && self.may_guess(&site.property.shapes));
        (may_guess && self.allows(Rule::SpeculateField)).then(|| {
            let reason = if op == FieldOp::Define { Reason::WrongKey } else { Reason::WrongClass };
            self.check_same(key, site.key, reason);
            self.dispatch_on_shape(object, &cases, |builder, object, access| match op {
                FieldOp::GetPrivate => builder.load_property(object, access, &site.property),
                _ => builder.store_property(object, access, &site.property, value),
            })
        })
    }

    fn load_super(
        &mut self,
        site: &FieldSite,
        [home, key, this]: [NodeId; 3],
    ) -> Option<Flow<NodeId>> {
        let seen = site.home.filter(|_| self.may_guess(()))?;
        let base = self.broker.prototype_of(seen)?;
        let access = self.broker.resolve_load_from(base, site.property.name)?;
        self.allows(Rule::EmbedSuperProperty).then(|| {
            self.check_same(home, seen, Reason::WrongClass);
            self.check_same(key, site.key, Reason::WrongKey);
            let is_getter = matches!(access, PropertyAccess::InheritedAccessor(_));
            let this = if is_getter && self.options.planted(Fault::SuperGetterGetsPrototype) {
                self.graph.cell(base)
            } else {
                this
            };
            self.load_property(this, access, &site.property)
        })
    }

    /// Deoptimizes unless a key, a home or a constructor is the one that the feedback has seen.
    fn check_same(&mut self, value: NodeId, expected: HeapRef, reason: Reason) {
        let expected = self.graph.cell(expected);
        if value != expected {
            let is_expected = self.emit(SimplifiedOp::Identical, &[value, expected]);
            self.deoptimize_unless(is_expected, reason);
        }
    }

    fn superclass(&mut self, constructor: NodeId, feedback: FieldFeedback) -> Option<NodeId> {
        let seen = match (self.graph.as_cell(constructor), feedback) {
            (Some(constant), _) => constant,
            (None, FieldFeedback::Constructor(seen)) if self.may_guess(()) => seen,
            _ => return None,
        };
        let superclass = self.broker.prototype_of(seen)?;
        self.allows(Rule::EmbedSuperclass).then(|| {
            self.check_same(constructor, seen, Reason::WrongClass);
            self.graph.cell(superclass)
        })
    }

    pub(super) fn guess_new_target(
        &mut self,
        new_target: NodeId,
        feedback: &CallFeedback,
    ) -> NodeId {
        if let Some(seen) = feedback.applied
            && self.graph.as_constant(new_target).is_none()
            && self.may_guess_call(feedback)
            && self.allows(Rule::SpeculateNewTarget)
        {
            self.check_same(new_target, seen, Reason::WrongClass);
            return self.graph.cell(seen);
        }
        new_target
    }
}

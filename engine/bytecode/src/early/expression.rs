//! Operators, assignments and object literals.

use oxc_ast::ast::*;
use oxc_ast_visit::{Visit, walk};

use super::Checker;
use crate::parse::assigned_call;
use crate::scope::{object_method, sets_prototype};

impl<'a> Checker<'a, '_> {
    pub(super) fn expression(&mut self, expression: &Expression<'a>) {
        match expression {
            Expression::AwaitExpression(it) => self.suspend(it.span, "await"),
            Expression::YieldExpression(it) => self.suspend(it.span, "yield"),
            Expression::UnaryExpression(it) if it.operator.is_delete() => self.delete(it),
            Expression::LogicalExpression(it) => self.logical(it),
            Expression::ObjectExpression(it) => self.object(it),
            Expression::UpdateExpression(it) => return self.target_or_call(&it.argument),
            Expression::AssignmentExpression(it) if !it.operator.is_logical() => {
                if let Some(target) = it.left.as_simple_assignment_target() {
                    self.target_or_call(target);
                    return self.visit_expression(&it.right);
                }
            }
            _ => {}
        }
        walk::walk_expression(self, expression);
    }

    /// Visits a target in one of the places where Annex B allows a call.
    pub(super) fn target_or_call(&mut self, target: &SimpleAssignmentTarget<'a>) {
        match assigned_call(target) {
            Some(Expression::CallExpression(call))
                if !self.is_strict && !call.callee.is_super() =>
            {
                self.visit_call_expression(call)
            }
            _ => self.visit_simple_assignment_target(target),
        }
    }

    fn delete(&mut self, it: &UnaryExpression<'a>) {
        let is_private = match it.argument.without_parentheses() {
            Expression::Identifier(_) if self.is_strict => {
                return self.fail(it.span, "Strict code cannot delete a variable");
            }
            Expression::ChainExpression(chain) => {
                matches!(chain.expression, ChainElement::PrivateFieldExpression(_))
            }
            other => matches!(other, Expression::PrivateFieldExpression(_)),
        };
        if is_private {
            self.fail(it.span, "A private member cannot be deleted");
        }
    }

    /// oxc misses this where an operand starts with a parenthesis.
    fn logical(&mut self, it: &LogicalExpression<'a>) {
        let is_other_kind = |operand: &Expression<'_>| {
            matches!(operand, Expression::LogicalExpression(inner)
                if inner.operator.is_coalesce() != it.operator.is_coalesce())
        };
        if is_other_kind(&it.left) || is_other_kind(&it.right) {
            self.fail(it.span, "'??' needs parentheses to be mixed with '&&' or '||'");
        }
    }

    fn object(&mut self, it: &ObjectExpression<'a>) {
        let mut has_prototype = false;
        for property in it.properties.iter().filter_map(ObjectPropertyKind::as_property) {
            if sets_prototype(property) && std::mem::replace(&mut has_prototype, true) {
                self.fail(property.span, "An object literal can set '__proto__' only once");
            }
            if property.kind == PropertyKind::Get {
                object_method(property).into_iter().for_each(|getter| self.getter(getter));
            }
        }
    }
}

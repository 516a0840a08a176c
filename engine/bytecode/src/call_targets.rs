//! Annex B lets sloppy code assign to a call, as in `f() = 1`, which throws only when it runs.
//!
//! oxc refuses that. So where it does, the call is masked by a name of the same length, parsed on
//! its own, and put back into the tree as a member access without a name.

use oxc_allocator::{Allocator, TakeIn};
use oxc_ast::ast::*;
use oxc_ast_visit::{VisitMut, walk_mut};
use oxc_span::{GetSpan, GetSpanMut, Span};

use crate::stack;

/// Each costs another parse of the source.
pub(crate) const MAX_CALL_TARGETS: usize = 64;

/// The call, if this member access stands for one that is assigned to.
pub(crate) fn assigned_call<'n, 'a>(
    target: &'n SimpleAssignmentTarget<'a>,
) -> Option<&'n Expression<'a>> {
    let SimpleAssignmentTarget::StaticMemberExpression(it) = target else { return None };
    (it.span == it.object.span()).then_some(&it.object)
}

/// The text of a statement `call.x`, with the call where `span` has it.
pub(crate) fn isolate(text: &str, span: Span) -> String {
    format!("{}({}.x)", " ".repeat((span.start as usize).saturating_sub(1)), span.source_text(text))
}

/// The target in a program that [`isolate`] wrote, if it is a plain call.
pub(crate) fn take_target<'a>(
    allocator: &'a Allocator,
    program: &mut Program<'a>,
    span: Span,
) -> Option<SimpleAssignmentTarget<'a>> {
    let Statement::ExpressionStatement(statement) = program.body.first_mut()? else { return None };
    match statement.expression.without_parentheses_mut().take_in(&allocator) {
        Expression::StaticMemberExpression(mut member) if matches!(&member.object, Expression::CallExpression(it) if !it.callee.is_super()) =>
        {
            (member.span, *member.object.span_mut()) = (span, span);
            Some(SimpleAssignmentTarget::StaticMemberExpression(member))
        }
        _ => None,
    }
}

/// Puts the targets in place of their masks, and leaves those that stand where a call may not.
pub(crate) struct Unmask<'a>(pub Vec<SimpleAssignmentTarget<'a>>);

impl<'a> Unmask<'a> {
    fn restore(&mut self, mask: Option<&mut SimpleAssignmentTarget<'a>>) {
        if let Some(mask) = mask
            && let Some(index) = self.0.iter().position(|target| target.span() == mask.span())
        {
            *mask = self.0.swap_remove(index);
        }
    }
}

impl<'a> VisitMut<'a> for Unmask<'a> {
    fn visit_expression(&mut self, it: &mut Expression<'a>) {
        match it {
            Expression::UpdateExpression(it) => self.restore(Some(&mut it.argument)),
            Expression::AssignmentExpression(it) if !it.operator.is_logical() => {
                self.restore(it.left.as_simple_assignment_target_mut())
            }
            _ => {}
        }
        stack::for_level(|| walk_mut::walk_expression(self, it));
    }

    fn visit_statement(&mut self, it: &mut Statement<'a>) {
        stack::for_level(|| walk_mut::walk_statement(self, it));
    }

    fn visit_for_statement_left(&mut self, it: &mut ForStatementLeft<'a>) {
        self.restore(it.as_simple_assignment_target_mut());
        walk_mut::walk_for_statement_left(self, it);
    }
}

//! Replaces an expression by one of its parts.

use birdstrike_syntax::change::Change;
use birdstrike_syntax::tree::{Tree, is_literal, operands, returned_by};
use oxc_ast::AstKind;
use oxc_ast::ast::Expression;
use oxc_span::{GetSpan, Span};

use super::Pass;

pub struct Hoist;

impl Pass for Hoist {
    fn changes(&self, tree: &Tree, _: &[String]) -> Vec<Change> {
        let mut changes = Vec::new();
        for value in tree.values().into_iter().filter(|value| !is_literal(value)) {
            changes.extend(parts(value).iter().map(|part| Change::rewrap(value, "(", part, ")")));
            changes.extend(plain_assignment(value));
            changes.extend(without_test(tree, value));
        }
        // A callee is no value, but one that is chosen at run time has parts all the same.
        let is_method = |callee: &Expression| match callee {
            Expression::ComputedMemberExpression(it) => {
                !matches!(it.object, Expression::ArrayExpression(_))
            }
            other => other.is_member_expression(),
        };
        let calls = tree.kinds().filter_map(AstKind::as_call_expression);
        for call in calls.filter(|call| !is_method(&call.callee)) {
            changes.extend(
                parts(&call.callee).iter().map(|part| Change::rewrap(&call.callee, "(", part, ")")),
            );
        }
        changes
    }
}

fn parts(value: &Expression) -> Vec<Span> {
    let mut parts = Vec::new();
    match value {
        Expression::CallExpression(call) => {
            parts.extend(returned_by(&call.callee));
            parts.extend(
                call.callee
                    .as_member_expression()
                    .map(|member| member.object())
                    .filter(|object| !is_namespace(object)),
            );
        }
        Expression::ObjectExpression(object) => {
            parts.extend(
                object
                    .properties
                    .iter()
                    .filter_map(|property| Some(&property.as_property()?.value)),
            );
        }
        Expression::StaticMemberExpression(member) => match &member.object {
            Expression::ObjectExpression(_) => return self::parts(&member.object),
            object if is_namespace(object) => return Vec::new(),
            _ => {}
        },
        Expression::ComputedMemberExpression(member)
            if matches!(member.object, Expression::ArrayExpression(_)) =>
        {
            parts.extend(operands(AstKind::from_expression(&member.object)));
        }
        _ => {}
    }
    parts.extend(
        operands(AstKind::from_expression(value))
            .into_iter()
            .map(|operand| returned_by(operand).unwrap_or(operand)),
    );
    parts.into_iter().map(GetSpan::span).collect()
}

/// `Math`, `Object` and the like, which never stand in for a result.
fn is_namespace(value: &Expression) -> bool {
    matches!(value, Expression::Identifier(id) if id.name.starts_with(char::is_uppercase))
}

fn plain_assignment(value: &Expression) -> Option<Change> {
    let Expression::AssignmentExpression(assignment) = value else { return None };
    let right = assignment.right.span();
    let after_target = Span::new(assignment.left.span().end, assignment.span.end);
    (!assignment.operator.is_assign()).then(|| Change::rewrap(&after_target, " = (", &right, ")"))
}

/// Turns `(v = f()) === 0 ? 0 : g(v)` into `g(f())`.
fn without_test(tree: &Tree, value: &Expression) -> Option<Change> {
    let Expression::ConditionalExpression(choice) = value else { return None };
    let Expression::BinaryExpression(test) = &choice.test else { return None };
    let Expression::AssignmentExpression(assignment) = test.left.without_parentheses() else {
        return None;
    };
    let (name, stored) = (tree.text(&assignment.left), tree.text(&assignment.right));
    let reads = tree.kinds().filter_map(AstKind::as_identifier_reference);
    let reads =
        reads.filter(|it| it.name == name && choice.alternate.span().contains_inclusive(it.span));
    let inlined =
        reads.fold(Change::default(), |change, read| change.and(read, format!("({stored})")));
    let alternate = inlined.applied_within(tree.source, choice.alternate.span());
    Some(Change::replace(value, format!("({alternate})")))
}

//! The parts of a program that may have to go, for it to do without one touch.

use oxc_ast::AstKind;
use oxc_ast::ast::Expression;
use oxc_span::{GetSpan, Span};

use super::{Node, with_tree};

/// A part of a program that another can take the place of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Site {
    Expression(Span),
    Statement(Span),
}

/// How many expressions and statements around one place are worth a try.
const MAX_EXPRESSIONS: usize = 3;
const MAX_STATEMENTS: usize = 2;

/// The sites around the byte at `offset`, innermost first.
pub(crate) fn around(source: &str, offset: u32) -> Vec<Site> {
    let sites = with_tree(source, |tree| {
        let contains = |span: Span| span.start <= offset && offset <= span.end;
        let sites = tree.nodes().rev().filter(|node| contains(node.kind.span())).filter_map(site);
        let (expressions, statements): (Vec<_>, Vec<_>) =
            sites.partition(|site| matches!(site, Site::Expression(_)));
        let expressions = expressions.into_iter().take(MAX_EXPRESSIONS);
        expressions.chain(statements.into_iter().take(MAX_STATEMENTS)).collect()
    });
    sites.unwrap_or_default()
}

/// For a touch in code that is not in the program's text, be it the host's or that of a string: the
/// calls that surely run such code, and then the script's statements.
pub(crate) fn for_unplaced_touch(source: &str) -> Vec<Site> {
    let runs_other_code = |callee: &Expression<'_>| match callee {
        Expression::StaticMemberExpression(it) => it.object.is_specific_id("console"),
        _ => callee.is_specific_id("eval"),
    };
    let sites = with_tree(source, |tree| {
        let calls = tree.nodes().filter_map(|node| node.kind.as_call_expression());
        let calls = calls.filter(|call| runs_other_code(&call.callee));
        let is_outermost =
            |node: &Node<'_, '_>| node.parent().is_some_and(|it| it.parent().is_none());
        let statements = tree.nodes().filter(is_outermost).filter_map(site);
        calls.map(|it| Site::Expression(it.span)).chain(statements).collect()
    });
    sites.unwrap_or_default()
}

fn site(node: Node<'_, '_>) -> Option<Site> {
    use AstKind::*;
    let span = node.kind.span();
    match node.kind {
        StaticMemberExpression(_) | ComputedMemberExpression(_) => {
            let is_reference = match node.parent()?.kind {
                CallExpression(call) => call.callee.span() == span,
                AssignmentExpression(assignment) => assignment.left.span() == span,
                parent => matches!(parent, UpdateExpression(_)),
            };
            (!is_reference).then_some(Site::Expression(span))
        }
        CallExpression(_)
        | NewExpression(_)
        | BinaryExpression(_)
        | AssignmentExpression(_)
        | TemplateLiteral(_) => Some(Site::Expression(span)),
        ExpressionStatement(_)
        | IfStatement(_)
        | ForInStatement(_)
        | TryStatement(_)
        | ReturnStatement(_) => Some(Site::Statement(span)),
        VariableDeclaration(_) => {
            let is_in_head = matches!(
                node.parent()?.kind,
                ForStatement(_) | ForInStatement(_) | ForOfStatement(_)
            );
            (!is_in_head).then_some(Site::Statement(span))
        }
        _ => None,
    }
}

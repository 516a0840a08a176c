//! The expressions that can be wrapped in another without a change to the code around them.

use std::collections::BTreeSet;

use oxc_ast::AstKind;
use oxc_ast::ast::Expression;
use oxc_semantic::AstNode;
use oxc_span::{GetSpan, Span};

use crate::change::Change;
use crate::edits::Edits;
use crate::tree::{Tree, operands};

/// An expression of which only the value counts.
#[derive(Clone, Copy)]
pub struct Site<'t, 'a> {
    pub value: &'a Expression<'a>,
    /// The node that takes the value.
    pub user: &'t AstNode<'a>,
    /// Whether it means the same inside an arrow function.
    pub is_movable: bool,
    starts_statement: bool,
}

impl Site<'_, '_> {
    /// Puts `before` and `after` around the expression. Together they have to make an expression.
    pub fn wrapped(&self, before: &str, after: &str) -> Change {
        let (before, after) = self.parenthesized(before, after);
        Change::wrap(self.value, before, &after)
    }

    /// The same, among edits that nest.
    pub fn wrap(&self, edits: &mut Edits, before: &str, after: &str) {
        let (before, after) = self.parenthesized(before, after);
        edits.wrap(self.value.span(), before, &after);
    }

    fn parenthesized(&self, before: &str, after: &str) -> (String, String) {
        // A parenthesis would continue a line before it that has no semicolon.
        let start = if self.starts_statement { "0, " } else { "" };
        let is_list = matches!(self.value, Expression::SequenceExpression(_));
        let (open, close) = if is_list { ("(", ")") } else { ("", "") };
        (format!("{start}({before}{open}"), format!("{close}{after})"))
    }
}

/// All sites, each before those inside it. Those under `with` are left out, since its object would
/// hear of each name that a wrapper uses.
pub fn all<'t, 'a>(tree: &'t Tree<'a>) -> Vec<Site<'t, 'a>> {
    let (nodes, pinned) = (tree.semantic.nodes(), pinned(tree));
    let bodies_of_with = tree.kinds().filter_map(|it| Some(it.as_with_statement()?.body.span()));
    let bodies_of_with = Vec::from_iter(bodies_of_with);
    let mut sites = Vec::new();
    for user in nodes.iter() {
        for value in operands(user.kind()).into_iter().chain(plain_callee(user.kind())) {
            let span = value.span();
            let starting_here = || {
                let around = [user.kind()].into_iter().chain(nodes.ancestor_kinds(user.id()));
                around.take_while(|it| it.span().start == span.start)
            };
            // Parentheses would cut an optional chain in two.
            let is_link = !value.is_identifier_reference()
                && tree.text(value).contains("?.")
                && starting_here().any(|it| matches!(it, AstKind::ChainExpression(_)));
            // Such a function gets its name from its place.
            if is_link
                || value.is_anonymous_function_definition()
                || bodies_of_with.iter().any(|body| body.contains_inclusive(span))
            {
                continue;
            }
            let starts_statement = starting_here()
                .take_while(|it| !it.is_function_like())
                .any(|it| matches!(it, AstKind::ExpressionStatement(_)));
            sites.push(Site { value, user, is_movable: !pinned.contains(&span), starts_statement });
        }
    }
    sites
}

fn plain_callee(kind: AstKind<'_>) -> Option<&Expression<'_>> {
    let callee = &kind.as_call_expression()?.callee;
    (callee.get_identifier_reference()?.name != "eval").then_some(callee)
}

/// The nodes that suspend their function, or may declare a variable in it.
fn pinned(tree: &Tree) -> BTreeSet<Span> {
    let (nodes, mut pinned) = (tree.semantic.nodes(), BTreeSet::new());
    for node in nodes.iter() {
        let pins = match node.kind() {
            AstKind::AwaitExpression(_) | AstKind::YieldExpression(_) => true,
            AstKind::CallExpression(call) => call.callee.is_specific_id("eval"),
            _ => false,
        };
        if pins {
            let around = nodes.ancestor_kinds(node.id()).take_while(|it| !it.is_function_like());
            pinned.extend(around.map(|it| it.span()).chain([node.span()]));
        }
    }
    pinned
}

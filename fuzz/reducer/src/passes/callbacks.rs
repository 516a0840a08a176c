//! Runs code on the spot that a builtin would have run: a callback, a trap or the text of an `eval`.

use birdstrike_syntax::change::Change;
use birdstrike_syntax::tree::Tree;
use oxc_ast::AstKind;
use oxc_ast::ast::{CallExpression, Expression, FormalParameters};
use oxc_span::{GetSpan, Span};

use super::Pass;

pub struct Callbacks;

impl Pass for Callbacks {
    fn changes(&self, tree: &Tree, _: &[String]) -> Vec<Change> {
        let change = |kind| match kind {
            AstKind::CallExpression(call) => evaluated_text(call),
            AstKind::Function(it) => {
                instead_of_its_statement(tree, kind, &it.params, it.body.as_ref()?.span)
            }
            AstKind::ArrowFunctionExpression(it) => {
                instead_of_its_statement(tree, kind, &it.params, it.body.span())
            }
            _ => None,
        };
        tree.kinds().filter_map(change).collect()
    }
}

fn evaluated_text(call: &CallExpression) -> Option<Change> {
    let text = match call.arguments.first()?.as_expression()? {
        Expression::StringLiteral(text) if call.callee.is_specific_id("eval") => text.value,
        _ => return None,
    };
    let is_expression = !text.contains(';');
    Some(Change::replace(call, if is_expression { format!("({text})") } else { text.to_string() }))
}

/// `a.forEach(x => { body })` becomes `{ var x = 0; body }`.
fn instead_of_its_statement(
    tree: &Tree,
    function: AstKind,
    parameters: &FormalParameters,
    body: Span,
) -> Option<Change> {
    let mut ancestors = tree.semantic.nodes().ancestor_kinds(function.node_id());
    let statement = ancestors.find(|kind| kind.is_statement() || kind.as_function_body().is_some());
    let statement = statement?.as_expression_statement()?;
    let names = parameters.items.iter().flat_map(|it| it.pattern.get_binding_identifiers());
    let used = names.filter(|name| tree.references(name.symbol_id()).next().is_some());
    let declarations: String = used.map(|name| format!("var {} = 0;", name.name)).collect();
    Some(Change::rewrap(statement, format!("{{ {declarations}"), &body, "}"))
}

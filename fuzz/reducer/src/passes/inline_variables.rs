//! Replaces the uses of a variable by its initializer, and deletes it.

use birdstrike_syntax::change::Change;
use birdstrike_syntax::tree::Tree;
use oxc_ast::AstKind;
use oxc_ast::ast::VariableDeclaration;
use oxc_semantic::AstNode;
use oxc_span::{GetSpan, Span};

use super::Pass;
use super::elements::with_comma;

/// Copying a longer text to several places never makes a program smaller.
pub const MAX_COPIED_LENGTH: usize = 60;

pub struct InlineVariables;

impl Pass for InlineVariables {
    fn changes(&self, tree: &Tree, _: &[String]) -> Vec<Change> {
        let declarations = tree.kinds().filter_map(AstKind::as_variable_declaration);
        declarations
            .flat_map(|it| (0..it.declarations.len()).filter_map(|index| inlined(tree, it, index)))
            .collect()
    }
}

/// Puts an expression where an identifier stands.
pub fn substitute(tree: &Tree, reference: &AstNode, value: &str) -> Change {
    match tree.parent(reference.id()) {
        AstKind::ObjectProperty(it) if it.shorthand => {
            Change::replace(reference, format!("{}: ({value})", tree.text(reference)))
        }
        _ => Change::replace(reference, format!("({value})")),
    }
}

fn inlined(tree: &Tree, declaration: &VariableDeclaration, index: usize) -> Option<Change> {
    let declarators = &declaration.declarations;
    let symbol = declarators[index].id.get_binding_identifier()?.symbol_id();
    let value = declarators[index].init.as_ref().map_or("undefined", |value| tree.text(value));
    if value.len() > MAX_COPIED_LENGTH && tree.references(symbol).count() > 1 {
        return None;
    }
    let mut change = Change::delete(&match index {
        0 if declarators.len() == 1 => declaration.span,
        0 => with_comma(declarators, 0),
        _ => Span::new(declarators[index - 1].span.end, declarators[index].span.end),
    });
    for reference in tree.references(symbol) {
        change = change.join(match tree.parent(reference.id()) {
            // An assignment to it becomes the value assigned.
            AstKind::AssignmentExpression(it) if it.left.span() == reference.span() => {
                match it.operator.to_binary_operator() {
                    Some(operator) => Change::rewrap(
                        it,
                        format!("(({value}) {} (", operator.as_str()),
                        &it.right,
                        "))",
                    ),
                    None => Change::rewrap(it, "(", &it.right, ")"),
                }
            }
            AstKind::UpdateExpression(it) => Change::replace(it, format!("({value})")),
            _ => substitute(tree, reference, value),
        });
    }
    Some(change)
}

//! Replaces a short array by a variable for each element, which other passes can then inline.

use birdstrike_syntax::change::Change;
use birdstrike_syntax::tree::Tree;
use oxc_ast::AstKind;
use oxc_ast::ast::{Expression, VariableDeclarator};
use oxc_semantic::AstNode;
use oxc_span::{GetSpan, Span};

use super::Pass;

const MAX_ELEMENTS: usize = 6;

pub struct SplitArrays;

impl Pass for SplitArrays {
    fn changes(&self, tree: &Tree, _: &[String]) -> Vec<Change> {
        tree.kinds().filter_map(|kind| split(tree, kind.as_variable_declarator()?)).collect()
    }
}

/// What an expression takes from the array.
enum Part {
    Element(usize),
    From(usize),
    Length,
}

fn split(tree: &Tree, declarator: &VariableDeclarator) -> Option<Change> {
    let Some(Expression::ArrayExpression(array)) = &declarator.init else { return None };
    let variable = declarator.id.get_binding_identifier()?;
    let uses = Vec::from_iter(tree.references(variable.symbol_id()).map(|it| part(tree, it)));
    let ends = uses.iter().map(|it| if let Part::Element(index) = it.1 { index + 1 } else { 0 });
    let count = ends.fold(array.elements.len(), usize::max);
    if !(1..=MAX_ELEMENTS).contains(&count) {
        return None;
    }
    let name = |index| format!("{}_{index}", variable.name);
    let declared = (0..count).map(|index| match array.elements.get(index) {
        Some(value) if value.is_expression() => format!("{} = {}", name(index), tree.text(value)),
        _ => name(index),
    });
    let mut change = Change::replace(declarator, Vec::from_iter(declared).join(", "));
    for (span, part) in uses {
        let text = match part {
            Part::Element(index) => name(index),
            Part::From(start) => {
                format!("[{}]", Vec::from_iter((start..count).map(name)).join(", "))
            }
            Part::Length => count.to_string(),
        };
        change = change.and(&span, text);
    }
    Some(change)
}

fn part(tree: &Tree, reference: &AstNode) -> (Span, Part) {
    let index = |value: &Expression| match value {
        Expression::NumericLiteral(it) => Some((it.value as usize).min(MAX_ELEMENTS)),
        _ => None,
    };
    let part = match tree.parent(reference.id()) {
        AstKind::ComputedMemberExpression(it) => {
            index(&it.expression).map(|index| (it.span, Part::Element(index)))
        }
        AstKind::StaticMemberExpression(it) => {
            match (it.property.name.as_str(), tree.parent(it.node_id.get())) {
                ("length", _) => Some((it.span, Part::Length)),
                ("slice" | "splice", AstKind::CallExpression(call)) => {
                    let start = call.arguments.first().and_then(|it| index(it.as_expression()?));
                    start.map(|start| (call.span, Part::From(start)))
                }
                _ => None,
            }
        }
        _ => None,
    };
    part.unwrap_or((reference.span(), Part::From(0)))
}

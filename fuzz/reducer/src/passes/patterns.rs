//! Replaces destructuring by one of the bindings or assignments that it makes.

use birdstrike_syntax::change::Change;
use birdstrike_syntax::tree::Tree;
use oxc_ast::AstKind;
use oxc_ast::ast::Expression;
use oxc_span::{GetSpan, Span};

use super::Pass;

pub struct Patterns;

impl Pass for Patterns {
    fn changes(&self, tree: &Tree, _: &[String]) -> Vec<Change> {
        tree.kinds().flat_map(|kind| simpler(tree, kind)).collect()
    }
}

fn simpler(tree: &Tree, kind: AstKind) -> Vec<Change> {
    let keep = |part: Span| Change::rewrap(&kind, "", &part, "");
    match kind {
        AstKind::AssignmentPattern(it) => vec![keep(it.left.span())],
        AstKind::AssignmentTargetWithDefault(it) => vec![keep(it.binding.span())],
        AstKind::AssignmentTargetPropertyIdentifier(it) if it.init.is_some() => {
            vec![keep(it.binding.span)]
        }
        AstKind::BindingRestElement(it) => vec![Change::delete(it), keep(it.argument.span())],
        AstKind::AssignmentTargetRest(it) => vec![Change::delete(it), keep(it.target.span())],
        AstKind::ArrayPattern(it) => by_index(tree, kind, &it.elements),
        AstKind::ArrayAssignmentTarget(it) => by_index(tree, kind, &it.elements),
        AstKind::ObjectPattern(it) => Vec::from_iter(it.properties.iter().map(|property| {
            let key = tree.text(&property.key);
            let access = if property.computed { format!("[{key}]") } else { format!(".{key}") };
            alone(tree, kind, property.value.span(), &access)
        })),
        _ => Vec::new(),
    }
}

fn by_index(tree: &Tree, pattern: AstKind, elements: &[Option<impl GetSpan>]) -> Vec<Change> {
    let present = elements.iter().enumerate().filter_map(|(i, it)| Some((i, it.as_ref()?.span())));
    let changes = present.flat_map(|(index, target)| {
        [alone(tree, pattern, target, &format!("[{index}]")), Change::delete(&target)]
    });
    changes.collect()
}

/// Puts `target` in the place of the whole pattern, and gives it its part of the value.
fn alone(tree: &Tree, pattern: AstKind, target: Span, access: &str) -> Change {
    let value: Option<&Expression> = match tree.parent(pattern.node_id()) {
        AstKind::VariableDeclarator(it) => it.init.as_ref(),
        AstKind::AssignmentExpression(it) => Some(&it.right),
        _ => None,
    };
    let change = Change::rewrap(&pattern, "", &target, "");
    match value {
        Some(value) => change.and(value, format!("({}){access}", tree.text(value))),
        None => change,
    }
}

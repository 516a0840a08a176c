//! Drops array elements, properties, arguments and declarators.

use birdstrike_syntax::change::Change;
use birdstrike_syntax::tree::Tree;
use oxc_ast::AstKind;
use oxc_span::{GetSpan, Span};

use super::Pass;

pub struct Elements;

impl Pass for Elements {
    fn changes(&self, tree: &Tree, _: &[String]) -> Vec<Change> {
        let mut kinds: Vec<_> = tree.kinds().collect();
        kinds.sort_by_key(|kind| std::cmp::Reverse(kind.span().end));
        kinds.into_iter().flat_map(removals).collect()
    }
}

/// An item of a list that allows a trailing comma, with the comma after it.
pub fn with_comma(items: &[impl GetSpan], index: usize) -> Span {
    let item = items[index].span();
    items.get(index + 1).map_or(item, |next| Span::new(item.start, next.span().start.max(item.end)))
}

fn each(items: &[impl GetSpan]) -> Vec<Change> {
    (0..items.len()).rev().map(|index| Change::delete(&with_comma(items, index))).collect()
}

/// For a list that must not be empty or end in a comma.
fn each_but_all(items: &[impl GetSpan]) -> Vec<Change> {
    let later =
        items.windows(2).rev().map(|pair| Span::new(pair[0].span().end, pair[1].span().end));
    later
        .chain((items.len() > 1).then(|| with_comma(items, 0)))
        .map(|span| Change::delete(&span))
        .collect()
}

fn removals(kind: AstKind) -> Vec<Change> {
    match kind {
        AstKind::ArrayExpression(it) => each(&it.elements),
        AstKind::ObjectExpression(it) => each(&it.properties),
        AstKind::ObjectPattern(it) => each(&it.properties),
        AstKind::ObjectAssignmentTarget(it) => each(&it.properties),
        AstKind::CallExpression(it) => each(&it.arguments),
        AstKind::NewExpression(it) => each(&it.arguments),
        AstKind::VariableDeclaration(it) => each_but_all(&it.declarations),
        AstKind::SequenceExpression(it) => each_but_all(&it.expressions),
        _ => Vec::new(),
    }
}

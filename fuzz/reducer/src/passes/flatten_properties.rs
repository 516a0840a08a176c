//! Turns a property that is assigned by its path, such as `app.shapes.Circle = ...`, into a variable.

use birdstrike_syntax::change::Change;
use birdstrike_syntax::tree::Tree;
use oxc_ast::AstKind;
use oxc_ast::ast::{Expression, Statement};
use oxc_span::{GetSpan, Span};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Pass;

/// Longer member expressions are computations rather than paths.
const MAX_PATH_LENGTH: u32 = 100;

pub struct FlattenProperties;

impl Pass for FlattenProperties {
    fn changes(&self, tree: &Tree, _: &[String]) -> Vec<Change> {
        let mut uses = FxHashMap::<&str, Vec<Span>>::default();
        for member in tree
            .kinds()
            .filter_map(AstKind::as_static_member_expression)
            .filter(|it| it.span.size() <= MAX_PATH_LENGTH)
        {
            uses.entry(tree.text(member)).or_default().push(member.span);
        }
        let mut names: FxHashSet<String> =
            tree.semantic.scoping().symbol_names().map(String::from).collect();
        let mut changes = Vec::new();
        for statement in &tree.semantic.nodes().program().body {
            if let Statement::ExpressionStatement(statement) = statement
                && let Expression::AssignmentExpression(assignment) = &statement.expression
                && let Some(key) = assignment
                    .left
                    .as_member_expression()
                    .and_then(|member| member.static_property_name())
                && key != "prototype"
                && let Some(spans) = uses.remove(tree.text(&assignment.left))
            {
                let mut name = key.to_owned();
                while !names.insert(name.clone()) {
                    name.push('_');
                }
                let text = |span| {
                    if span == assignment.left.span() {
                        format!("var {name}")
                    } else {
                        name.clone()
                    }
                };
                changes.push(
                    spans
                        .into_iter()
                        .fold(Change::default(), |change, span| change.and(&span, text(span))),
                );
            }
        }
        changes
    }
}

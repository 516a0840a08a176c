//! Replaces an expression, or a whole call, by a value that it had in the reference run.

use birdstrike_syntax::change::Change;
use birdstrike_syntax::tree::{Tree, is_literal};
use oxc_ast::AstKind;
use oxc_ast::ast::Expression;
use oxc_span::{GetSpan, Span};
use rustc_hash::FxHashSet;

use super::Pass;
use crate::probe;

pub struct ObservedValues;

/// The expressions that are worth replacing.
pub fn sites(tree: &Tree) -> Vec<Span> {
    let mut skipped = FxHashSet::default();
    for kind in tree.kinds() {
        match kind {
            AstKind::ExpressionStatement(it) => skipped.extend([it.expression.span()]),
            // A constant in place of the counter would make the loop endless.
            AstKind::ForStatement(it) => {
                if let Some(Expression::BinaryExpression(test)) = &it.test {
                    skipped.insert(test.left.span());
                }
            }
            // A probe around a link of an optional chain would end its short circuit.
            AstKind::ChainExpression(it) => {
                let mut link = it.expression.as_member_expression();
                while let Some(member) = link {
                    skipped.insert(member.object().span());
                    link = member.object().as_member_expression();
                }
            }
            AstKind::StaticMemberExpression(it) if it.object.is_identifier_reference() => {
                skipped.extend([it.object.span()])
            }
            _ => {}
        }
    }
    let values =
        tree.values().into_iter().filter(|value| !is_literal(value) && !value.is_function());
    values.map(GetSpan::span).filter(|span| !skipped.contains(span)).collect()
}

impl Pass for ObservedValues {
    fn probe(&self, tree: &Tree) -> Option<String> {
        Some(probe::around_expressions(tree, &sites(tree)))
    }

    fn changes(&self, tree: &Tree, probe_output: &[String]) -> Vec<Change> {
        let observed = probe::read(probe_output);
        let mut changes = Vec::new();
        for (site, span) in sites(tree).iter().enumerate() {
            let literals = observed.get(&site).into_iter().flatten();
            changes.extend(literals.map(|literal| Change::replace(span, format!("({literal})"))));
        }
        changes
    }
}

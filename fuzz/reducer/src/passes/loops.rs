//! Replaces a loop by one iteration, or cuts its count.

use birdstrike_syntax::change::Change;
use birdstrike_syntax::tree::Tree;
use oxc_ast::AstKind;
use oxc_ast::ast::{Expression, ForStatementLeft};
use oxc_span::GetSpan;

use super::Pass;

pub struct Loops;

impl Pass for Loops {
    fn changes(&self, tree: &Tree, _: &[String]) -> Vec<Change> {
        tree.kinds().flat_map(|kind| shortened(tree, kind)).collect()
    }
}

fn shortened(tree: &Tree, kind: AstKind) -> Vec<Change> {
    let once = |setup: &str, body| Change::rewrap(&kind, format!("{{ {setup}"), body, "}");
    let once_with = |left: &ForStatementLeft, value: &str, body| {
        once(&format!("{} = {value};", tree.text(left)), body)
    };
    match kind {
        AstKind::ForStatement(it) => {
            let setup =
                it.init.as_ref().map_or(String::new(), |init| format!("{};", tree.text(init)));
            [once(&setup, &it.body)]
                .into_iter()
                .chain(it.test.iter().flat_map(lower_limits))
                .collect()
        }
        AstKind::WhileStatement(it) => {
            [once("", &it.body)].into_iter().chain(lower_limits(&it.test)).collect()
        }
        AstKind::DoWhileStatement(it) => {
            [once("", &it.body)].into_iter().chain(lower_limits(&it.test)).collect()
        }
        AstKind::ForInStatement(it) => vec![once_with(
            &it.left,
            &format!("Object.keys({})[0]", tree.text(&it.right)),
            &it.body,
        )],
        AstKind::ForOfStatement(it) => match &it.right {
            Expression::ArrayExpression(array) => array
                .elements
                .iter()
                .take(8)
                .map(|element| once_with(&it.left, tree.text(element), &it.body))
                .collect(),
            other => vec![once_with(&it.left, &format!("({})[0]", tree.text(other)), &it.body)],
        },
        _ => Vec::new(),
    }
}

fn lower_limits(test: &Expression) -> Vec<Change> {
    match test {
        Expression::LogicalExpression(both) => {
            [&both.left, &both.right].map(|side| Change::rewrap(test, "(", side, ")")).into()
        }
        Expression::BinaryExpression(comparison) => {
            let limits = match &comparison.right {
                Expression::NumericLiteral(limit) => {
                    let limit = limit.value as u64;
                    vec![2, limit / 16, limit / 2, limit - limit.div_ceil(8)]
                }
                _ => vec![2, 8],
            };
            limits
                .into_iter()
                .filter(|&limit| limit > 1)
                .map(|limit| Change::replace(&comparison.right.span(), limit.to_string()))
                .collect()
        }
        _ => Vec::new(),
    }
}

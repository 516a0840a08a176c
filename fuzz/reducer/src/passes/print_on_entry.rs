//! Prints in place of what a function does, and nowhere else. If the failure is in when or how often
//! that function is called, the code that keeps a log of the calls can then go.

use birdstrike_syntax::change::Change;
use birdstrike_syntax::tree::Tree;
use oxc_ast::AstKind;
use oxc_ast::ast::{Expression, ExpressionStatement};
use oxc_span::GetSpan;

use super::Pass;

/// In a longer program nearly every try would fail.
const MAX_STATEMENTS: usize = 20;

pub struct PrintOnEntry;

impl Pass for PrintOnEntry {
    fn changes(&self, tree: &Tree, _: &[String]) -> Vec<Change> {
        let statements = tree.kinds().filter_map(AstKind::as_expression_statement);
        let (prints, others): (Vec<_>, Vec<_>) = statements.partition(|it| is_print(it));
        if prints.is_empty() || prints.len() + others.len() > MAX_STATEMENTS {
            return Vec::new();
        }
        let is_in_a_function =
            |node| tree.semantic.nodes().ancestor_kinds(node).any(AstKind::is_function_like);
        // The arguments of a print may be what calls the function.
        let silence = |change: Change, print: &&ExpressionStatement| match &print.expression {
            Expression::CallExpression(call) if !call.arguments.is_empty() => {
                change.and(&call.callee.span(), "")
            }
            _ => change.and(*print, ";"),
        };
        let pushes = tree.kinds().filter_map(AstKind::as_call_expression);
        let pushes = pushes.filter(|it| it.callee_name() == Some("push"));
        let effects = others.iter().map(|it| (it.node_id.get(), it.expression.span()));
        let effects = effects.chain(pushes.map(|it| (it.node_id.get(), it.span)));
        effects
            .filter(|&(node, _)| is_in_a_function(node))
            .map(|(_, span)| prints.iter().fold(Change::replace(&span, "print(0)"), silence))
            .collect()
    }
}

fn is_print(statement: &ExpressionStatement) -> bool {
    matches!(&statement.expression, Expression::CallExpression(it) if it.callee.is_specific_id("print"))
}

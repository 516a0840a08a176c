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
        let is_in_a_function = |statement: &&ExpressionStatement| {
            let mut ancestors = tree.semantic.nodes().ancestor_kinds(statement.node_id.get());
            ancestors.any(AstKind::is_function_like)
        };
        // The arguments of a print may be what calls the function.
        let silence = |change: Change, print: &&ExpressionStatement| match &print.expression {
            Expression::CallExpression(call) if !call.arguments.is_empty() => {
                change.and(&call.callee.span(), "")
            }
            _ => change.and(*print, ";"),
        };
        let print_instead = |statement| Change::replace(statement, "print(0);");
        let effects = others.into_iter().filter(is_in_a_function);
        effects.map(|effect| prints.iter().fold(print_instead(effect), silence)).collect()
    }
}

fn is_print(statement: &ExpressionStatement) -> bool {
    matches!(&statement.expression, Expression::CallExpression(it) if it.callee.is_specific_id("print"))
}

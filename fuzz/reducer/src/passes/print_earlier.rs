//! Prints a value where it is computed, and deletes the rest of its block. The code that only
//! carried a wrong value to the output can then go.

use birdstrike_syntax::change::Change;
use birdstrike_syntax::tree::{Tree, is_literal};
use oxc_ast::ast::{Expression, Statement};
use oxc_span::GetSpan;

use super::Pass;
use super::print_directly::PRINTS;

pub struct PrintEarlier;

impl Pass for PrintEarlier {
    fn changes(&self, tree: &Tree, _: &[String]) -> Vec<Change> {
        let mut changes = Vec::new();
        for (_, list) in tree.statement_lists() {
            for statement in list {
                let Some(value) =
                    computed(statement).filter(|value| !is_literal(value) && !value.is_function())
                else {
                    continue;
                };
                let rest = statement.span().merge(list[list.len() - 1].span());
                changes.extend(PRINTS[..2].iter().map(|(before, after)| {
                    Change::rewrap(&rest, *before, value, &format!("{after};"))
                }));
            }
        }
        changes
    }
}

fn computed<'s, 'a>(statement: &'s Statement<'a>) -> Option<&'s Expression<'a>> {
    match statement {
        Statement::VariableDeclaration(it) => it.declarations.last()?.init.as_ref(),
        Statement::IfStatement(it) => Some(&it.test),
        Statement::ExpressionStatement(it) => match &it.expression {
            Expression::AssignmentExpression(assignment) => Some(&assignment.right),
            _ => None,
        },
        _ => None,
    }
}

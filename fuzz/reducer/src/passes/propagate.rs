//! Moves an assignment's value into the next statement that reads its target.

use birdstrike_syntax::change::Change;
use birdstrike_syntax::tree::Tree;
use oxc_ast::ast::{Expression, Statement};
use oxc_span::{GetSpan, Span};

use super::Pass;

/// How many statements ahead to look for the read.
const REACH: usize = 4;

pub struct Propagate;

impl Pass for Propagate {
    fn changes(&self, tree: &Tree, _: &[String]) -> Vec<Change> {
        let mut values: Vec<_> = tree.values().into_iter().map(GetSpan::span).collect();
        values.sort_by_key(|value| value.start);
        let lists = tree.statement_lists().into_iter();
        lists
            .flat_map(|(_, list)| {
                (0..list.len()).rev().filter_map(|index| propagated(tree, &values, &list[index..]))
            })
            .collect()
    }
}

fn propagated(tree: &Tree, values: &[Span], statements: &[Statement]) -> Option<Change> {
    let Statement::ExpressionStatement(statement) = &statements[0] else { return None };
    let Expression::AssignmentExpression(assignment) = &statement.expression else { return None };
    let (target, right) = (tree.text(&assignment.left), tree.text(&assignment.right));
    let start = values.partition_point(|value| value.start < statement.span.end);
    statements.iter().skip(1).take(REACH).find_map(|reader| {
        let inside = values[start..].iter().take_while(|value| value.start < reader.span().end);
        // Comparing texts lets a property or an element be the target too.
        let mut reads = inside.filter(|value| tree.text(*value) == target).peekable();
        reads.peek()?;
        let value = match assignment.operator.to_binary_operator() {
            Some(operator) => format!("({target} {} ({right}))", operator.as_str()),
            None => format!("({right})"),
        };
        Some(reads.fold(Change::delete(&statement.span), |change, read| change.and(read, &value)))
    })
}

//! Replaces a call that reports a value, such as `check(() => f(1))`, by a bare `print(f(1))` or
//! by just `f(1)`. The harness behind the call can then go.

use birdstrike_syntax::change::Change;
use birdstrike_syntax::tree::{Tree, is_literal, returned_by};
use oxc_ast::AstKind;
use oxc_ast::ast::Expression;
use oxc_span::GetSpan;

use super::Pass;

/// The texts around a value that print it. `print` alone shows -0 as 0, and "1" as 1, and hides what
/// an object holds and where a match is.
pub const PRINTS: [(&str, &str); 5] = [
    ("print((", "))"),
    ("print(Object.is((", "), -0))"),
    ("print(typeof (", "))"),
    ("print(JSON.stringify((", ")))"),
    ("print((", ").index)"),
];

const MAX_INNER_VALUES: usize = 4;

pub struct PrintDirectly;

impl Pass for PrintDirectly {
    fn changes(&self, tree: &Tree, _: &[String]) -> Vec<Change> {
        let mut changes = Vec::new();
        for statement in tree.kinds().filter_map(AstKind::as_expression_statement) {
            let Expression::CallExpression(call) = &statement.expression else { continue };
            let Some(argument) =
                call.arguments.first().and_then(|argument| argument.as_expression())
            else {
                continue;
            };
            let value = returned_by(argument).unwrap_or(argument);
            // `print((v = f()) ? 0 : 1 / v)` is what a helper that tells -0 from 0 comes down to.
            if let Expression::ConditionalExpression(choice) = value
                && let Expression::AssignmentExpression(test) = choice.test.without_parentheses()
            {
                changes.push(Change::rewrap(&call.span(), "print(1 / (", &test.right, "))"));
            }
            let values =
                if call.callee.is_specific_id("print") { inner_values(value) } else { vec![value] };
            for value in values.into_iter().filter(|value| !is_literal(value)) {
                let forms = [("(", ")")].into_iter().chain(PRINTS);
                changes.extend(
                    forms.map(|(before, after)| Change::rewrap(&call.span(), before, value, after)),
                );
            }
        }
        changes
    }
}

/// A printed value, and the calls inside the calls that may only be formatting them.
fn inner_values<'a>(printed: &'a Expression<'a>) -> Vec<&'a Expression<'a>> {
    let mut values = vec![printed];
    for index in 0..MAX_INNER_VALUES {
        if let Some(Expression::CallExpression(call)) = values.get(index) {
            let receiver = call.callee.as_member_expression().map(|member| member.object());
            let parts = receiver
                .into_iter()
                .chain(call.arguments.iter().filter_map(|argument| argument.as_expression()));
            values.extend(parts.filter(|part| part.is_call_expression()));
        }
    }
    values.truncate(MAX_INNER_VALUES);
    values
}

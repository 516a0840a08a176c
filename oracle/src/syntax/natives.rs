//! Spells V8's `%Natives()` as plain JavaScript, so that every engine runs the same text.
//!
//! | Written | Becomes | Which is |
//! | --- | --- | --- |
//! | `%OptimizeOsr()` | `0..$$OptimizeOsr()` | The native in our engine, and nothing in others |
//! | `x = %_IsArray(a)` | `x = 0..$native("IsArray", true)(a)` | Looked up in `host/natives.js` |
//! | `assertTrue(%HasFastProperties(o));` | Calls that do nothing | An assertion about V8, and not about the program |
//! | `eval(text)` | `eval(0..$source(text))` | The same change, made when the text is known |

use std::collections::HashSet;

use oxc_ast::AstKind;
use oxc_ast::ast::{Argument, Expression, UnaryOperator};
use oxc_span::{GetSpan, Span};

use super::{Edits, Node, Tree};

/// The natives that steer our tiers, and have no result.
pub(crate) const STEERING: [&str; 8] = [
    "OptimizeMaglevOnNextCall",
    "CompileBaseline",
    "DeoptimizeFunction",
    "DeoptimizeNow",
    "NeverOptimizeFunction",
    "OptimizeFunctionOnNextCall",
    "OptimizeOsr",
    "PrepareFunctionForOptimization",
];

/// Whether the text may have a native, or a string that starts one. A remainder by a capitalized
/// call looks the same.
pub(crate) fn may_be_in(source: &str) -> bool {
    // Formatters take the `%` for an operator, and put a space or a line end after it.
    source.split('%').skip(1).any(|rest| {
        let name = rest.trim_start();
        let after_name = name.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '_');
        rest.starts_with(['"', '\'', '`', '$'])
            || name.starts_with(|c: char| c.is_ascii_uppercase() || c == '_')
                && after_name.trim_start().starts_with('(')
    })
}

/// Whether a string of the program looks like code with a native.
pub(crate) fn may_be_in_strings(tree: &Tree<'_>) -> bool {
    tree.nodes().any(|node| match node.kind {
        AstKind::StringLiteral(_) | AstKind::TemplateLiteral(_) => {
            may_be_in(node.kind.span().source_text(tree.program.source_text))
        }
        _ => false,
    })
}

pub(crate) fn respell(tree: &Tree<'_>, edits: &mut Edits) {
    let mut dropped = HashSet::new();
    for node in tree.nodes() {
        let AstKind::V8IntrinsicExpression(call) = node.kind else { continue };
        let name = match call.name.name.trim_start_matches('_') {
            "OptimizeMaglevOnNextCall" => "OptimizeFunctionOnNextCall",
            name => name,
        };
        let assertion = assertion_on(node).filter(|_| tells_of_representation(name));
        if let Some(callee) = assertion.filter(|&callee| dropped.insert(callee.start)) {
            edits.replace(callee, " 0..$native(\"IgnoreAssertion\", false)");
        }
        let name = if assertion.is_some() { "IgnoreAssertion" } else { name };
        let spelling =
            if STEERING.contains(&name) && !call.arguments.iter().any(Argument::is_spread) {
                format!(" 0..$${name}")
            } else {
                format!(" 0..$native({}, {})", serde_json::Value::from(name), is_used(node))
            };
        let span = Span::new(call.span.start, call.name.span.end);
        let line_ends =
            span.source_text(tree.program.source_text).matches('\n').collect::<String>();
        edits.replace(span, spelling + &line_ends);
    }
}

/// Whether a native only tells how V8 holds or compiles something, which no other engine can.
fn tells_of_representation(name: &str) -> bool {
    name.starts_with("Has") && (name.ends_with("Elements") || name.ends_with("Properties"))
        || name.ends_with("Protector")
        || ["HaveSameMap", "GetDeoptCount"].contains(&name)
}

/// The callee, if the native is the argument of a statement such as `assertTrue(%Native())`.
fn assertion_on(native: Node<'_, '_>) -> Option<Span> {
    let mut around =
        native.ancestors().skip_while(|it| matches!(it.kind, AstKind::UnaryExpression(_)));
    let callee = around.next()?.kind.as_call_expression()?.callee.get_identifier_reference()?;
    let is_statement = matches!(around.next()?.kind, AstKind::ExpressionStatement(_));
    (is_statement && callee.name.starts_with("assert")).then_some(callee.span)
}

/// Lets the host respell the code that `eval` and `Function` are given.
pub(crate) fn respell_at_run_time(tree: &Tree<'_>, edits: &mut Edits) {
    for node in tree.nodes() {
        let (callee, arguments) = match node.kind {
            AstKind::CallExpression(it) => (&it.callee, &it.arguments),
            AstKind::NewExpression(it) => (&it.callee, &it.arguments),
            _ => continue,
        };
        if matches!(last_name(callee), Some("eval" | "Function")) {
            for argument in arguments.iter().filter(|argument| !argument.is_spread()) {
                edits.wrap(argument.span(), "0..$source(", ")");
            }
        }
    }
}

/// The `eval` of `eval`, `globalThis.eval` and `(0, eval)`.
fn last_name<'a>(callee: &'a Expression<'a>) -> Option<&'a str> {
    match callee.without_parentheses() {
        Expression::Identifier(it) => Some(&it.name),
        Expression::StaticMemberExpression(it) => Some(&it.property.name),
        Expression::SequenceExpression(it) => last_name(it.expressions.last()?),
        _ => None,
    }
}

fn is_used(expression: Node<'_, '_>) -> bool {
    let Some(parent) = expression.parent() else { return false };
    match parent.kind {
        AstKind::ExpressionStatement(_) => false,
        AstKind::UnaryExpression(it) => it.operator != UnaryOperator::Void,
        AstKind::ParenthesizedExpression(_) => is_used(parent),
        AstKind::SequenceExpression(it) => {
            it.span.end == expression.kind.span().end && is_used(parent)
        }
        _ => true,
    }
}

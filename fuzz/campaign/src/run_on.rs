//! Lets the mutant of a test run on after a failed assertion.
//!
//! A mutation changes what a test computes, so its first assertion mostly throws, and nothing after
//! that would be compared. So `assertEquals(2, f(1));` becomes
//!
//! ```js
//! try { assertEquals(2, f(1)); } catch (thrown$) { print("7 threw", ...); }
//! ```

use birdstrike_generator::internal::prelude_end;
use birdstrike_syntax::equivalents::fits_in_a_block;
use birdstrike_syntax::tree::{Tree, with_tree};
use oxc_ast::AstKind;
use oxc_ast::ast::{Expression, Statement};
use oxc_span::{GetSpan, Span};

/// Only the name of a standard error is specified. A harness's own error tells the values.
const SHOWN: &str =
    "thrown$ instanceof Error ? thrown$.name : thrown$ && thrown$.message || typeof thrown$";

/// Guards each statement of the top level, and each assertion in any other list of statements.
pub(crate) fn guard_statements(source: String) -> String {
    let Ok(spans) = with_tree(&source, statements_to_guard) else { return source };
    let (mut insertions, start) = (Vec::new(), prelude_end(&source));
    for span in spans.into_iter().filter(|span| span.start >= start) {
        let handler =
            format!(" }} catch (thrown$) {{ print(\"{} threw\", {SHOWN}); }}", span.start);
        // Where one statement ends and the next begins, the end comes first.
        insertions.extend([(span.start, 1, "try { ".to_owned()), (span.end, 0, handler)]);
    }
    insertions.sort();
    let (mut guarded, mut copied) = (String::new(), 0);
    for (offset, _, text) in insertions {
        guarded += &source[copied..offset as usize];
        guarded += &text;
        copied = offset as usize;
    }
    guarded + &source[copied..]
}

fn statements_to_guard(tree: &Tree) -> Vec<Span> {
    let top_level = tree.semantic.nodes().program().body.iter().filter(|it| needs_a_guard(it));
    let mut spans: Vec<Span> = top_level.map(GetSpan::span).collect();
    for node in tree.semantic.nodes().iter() {
        let statements = match (node.kind(), tree.parent(node.id())) {
            // It is guarded already, or the test wants to see it throw.
            (AstKind::BlockStatement(_), AstKind::TryStatement(_)) => continue,
            (AstKind::BlockStatement(it), _) => &it.body,
            (AstKind::FunctionBody(it), _) => &it.statements,
            _ => continue,
        };
        // The body of `() => assert(x)` is a statement in the tree, but has no braces in the text.
        let is_braced = node.span().start < statements.first().map_or(0, |it| it.span().start);
        let assertions = statements.iter().filter(|it| is_braced && is_assertion(tree, it));
        spans.extend(assertions.map(GetSpan::span));
    }
    spans
}

fn needs_a_guard(statement: &Statement) -> bool {
    match statement {
        Statement::TryStatement(it) => {
            !it.handler.as_ref().and_then(|handler| handler.param.as_ref()).is_some_and(|caught| {
                caught.pattern.get_identifier_name().is_some_and(|name| name == "thrown$")
            })
        }
        Statement::EmptyStatement(_) => false,
        other => fits_in_a_block(other),
    }
}

/// A call such as `assertTrue(x)`, `assert.sameValue(x, y)` or `verifyProperty(o, "x")`.
fn is_assertion(tree: &Tree, statement: &Statement) -> bool {
    let Statement::ExpressionStatement(statement) = statement else { return false };
    let Expression::CallExpression(call) = &statement.expression else { return false };
    let callee = tree.text(&call.callee);
    ["assert", "verify", "expect", "should"].iter().any(|start| callee.starts_with(start))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn guards(source: &str) -> usize {
        let guarded = guard_statements(source.to_owned());
        assert!(with_tree(&guarded, |_| ()).is_ok(), "{guarded}");
        assert_eq!(guard_statements(guarded.clone()), guarded);
        guarded.matches("catch (thrown$)").count()
    }

    #[test]
    fn a_guarded_program_parses_and_is_not_guarded_twice() {
        for (source, count) in [
            ("'use strict'; let a; class A {} function f() { g() }", 0),
            ("f();g()\nvar a = 1 // A remark.", 3),
            ("(function () { assertTrue(1); f(); assert.same(1, 2) })()", 3),
            ("const f = () => assertTrue(1), g = () => (assertTrue(1));", 0),
            ("for (;;) {assert(1)}", 2),
            ("function f() { try { assert(1) } catch (e) {} }", 0),
            ("import 'a'; export var b; export default 1; f()", 1),
        ] {
            assert_eq!(guards(source), count, "{source}");
        }
    }
}

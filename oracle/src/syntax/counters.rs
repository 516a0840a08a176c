//! Statement counters: a program that prints a mark at each statement, call and branch it reaches.
//!
//! Engines' line numbers are not comparable, so this is how two runs that throw are shown to throw
//! from the same place.
//!
//! ```js
//! if (x) check(f(x));
//! 0..$mark("[reached 1:1]");if (x) {0..$mark("[reached 1:8]");check((0..$mark("[reached 1:14]"), f(x)));}
//! ```
//!
//! The host's functions lie on `Number.prototype`, where no declaration or `with` can see them.

use oxc_ast::AstKind;
use oxc_ast::ast::Statement;
use oxc_span::GetSpan;

use super::{Edits, Node, Tree};

const MARK: &str = "[reached ";

pub(crate) fn is_mark(line: &str) -> bool {
    line.starts_with(MARK)
}

pub(crate) fn add(tree: &Tree<'_>, edits: &mut Edits) {
    let line_ends = tree.program.source_text.match_indices('\n').map(|(at, _)| at as u32 + 1);
    let line_starts = Vec::from_iter([0].into_iter().chain(line_ends));
    let mark = |offset: u32| {
        let line = line_starts.partition_point(|&start| start <= offset);
        format!("0..$mark(\"{MARK}{line}:{}]\")", offset - line_starts[line - 1] + 1)
    };
    for node in tree.nodes() {
        for statement in listed_statements(node.kind).iter().filter(|it| is_counted(it)) {
            edits.insert(statement.span().start, mark(statement.span().start) + ";");
        }
        for body in lone_statements(node.kind).into_iter().flatten().filter(|it| is_counted(it)) {
            edits.wrap(body.span(), format!("{{{};", mark(body.span().start)), "}");
        }
        let operands = match node.kind {
            AstKind::CallExpression(it) if needs_its_own_mark(node) => [Some(it.span), None],
            AstKind::ConditionalExpression(it) => {
                [Some(it.consequent.span()), Some(it.alternate.span())]
            }
            AstKind::LogicalExpression(it) => [Some(it.right.span()), None],
            _ => [None, None],
        };
        for span in operands.into_iter().flatten() {
            edits.wrap(span, format!("({}, ", mark(span.start)), ")");
        }
    }
}

fn listed_statements<'a>(kind: AstKind<'a>) -> &'a [Statement<'a>] {
    match kind {
        AstKind::Program(it) => &it.body,
        AstKind::FunctionBody(it) => &it.statements,
        AstKind::BlockStatement(it) => &it.body,
        AstKind::StaticBlock(it) => &it.body,
        AstKind::SwitchCase(it) => &it.consequent,
        _ => &[],
    }
}

/// Those that need braces before anything can join them.
fn lone_statements<'a>(kind: AstKind<'a>) -> [Option<&'a Statement<'a>>; 2] {
    let body = match kind {
        AstKind::IfStatement(it) => return [Some(&it.consequent), it.alternate.as_ref()],
        AstKind::ForStatement(it) => &it.body,
        AstKind::ForInStatement(it) => &it.body,
        AstKind::ForOfStatement(it) => &it.body,
        AstKind::WhileStatement(it) => &it.body,
        AstKind::DoWhileStatement(it) => &it.body,
        AstKind::WithStatement(it) => &it.body,
        _ => return [None, None],
    };
    [Some(body), None]
}

fn is_counted(statement: &Statement<'_>) -> bool {
    use Statement::*;
    !matches!(statement, BlockStatement(_) | EmptyStatement(_) | FunctionDeclaration(_))
}

/// Parentheses would cut an optional chain in two.
fn needs_its_own_mark(call: Node<'_, '_>) -> bool {
    let mut starting_here =
        call.ancestors().take_while(|it| it.kind.span().start == call.kind.span().start);
    !matches!(call.parent().map(|it| it.kind), Some(AstKind::ExpressionStatement(_)))
        && !starting_here.any(|it| matches!(it.kind, AstKind::ChainExpression(_)))
}

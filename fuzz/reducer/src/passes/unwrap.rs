//! Replaces a statement by one of its parts, and drops the parts that are optional.

use birdstrike_syntax::change::Change;
use birdstrike_syntax::tree::Tree;
use oxc_ast::AstKind;
use oxc_ast::ast::{BlockStatement, Expression, Statement, SwitchStatement, TryStatement};
use oxc_span::{GetSpan, Span};

use super::Pass;

pub struct Unwrap;

impl Pass for Unwrap {
    fn changes(&self, tree: &Tree, _: &[String]) -> Vec<Change> {
        tree.kinds().flat_map(|kind| unwrapped(tree, kind)).collect()
    }
}

fn contents(block: &BlockStatement) -> Span {
    block.span.shrink(1)
}

fn unwrapped(tree: &Tree, kind: AstKind) -> Vec<Change> {
    let keep = |part: Span| Change::rewrap(&kind, "", &part, "");
    let evaluate = |value: Span| Change::rewrap(&kind, "(", &value, ");");
    match kind {
        AstKind::BlockStatement(block) => match tree.parent(block.node_id.get()) {
            AstKind::TryStatement(_) | AstKind::CatchClause(_) => Vec::new(),
            _ => vec![keep(contents(block))],
        },
        AstKind::IfStatement(it) => {
            let mut changes = vec![keep(it.consequent.span())];
            if let Some(alternate) = &it.alternate {
                changes.push(keep(alternate.span()));
                changes.push(Change::delete(&Span::new(it.consequent.span().end, it.span.end)));
            }
            changes.push(evaluate(it.test.span()));
            if matches!(it.test, Expression::AssignmentExpression(_)) {
                let store = format!("({});", tree.text(&it.test));
                changes.push(Change::rewrap(&kind, store, &it.consequent, ""));
            }
            changes
        }
        AstKind::TryStatement(it) => parts_of_try(it),
        AstKind::SwitchStatement(it) => {
            cases(it).map(keep).chain([evaluate(it.discriminant.span())]).collect()
        }
        AstKind::LabeledStatement(it) => vec![keep(it.body.span())],
        AstKind::WithStatement(it) => vec![keep(it.body.span())],
        AstKind::ThrowStatement(it) => vec![evaluate(it.argument.span())],
        AstKind::ReturnStatement(it) => {
            it.argument.iter().map(|value| evaluate(value.span())).collect()
        }
        AstKind::VariableDeclaration(it) => match &it.declarations[..] {
            [only] => only.init.iter().map(|value| evaluate(value.span())).collect(),
            _ => Vec::new(),
        },
        AstKind::ExportDeclaration(it) => vec![keep(it.declaration.span())],
        AstKind::ExportDefaultDeclaration(it) => vec![keep(it.declaration.span())],
        _ => Vec::new(),
    }
}

fn parts_of_try(statement: &TryStatement) -> Vec<Change> {
    let handler = statement.handler.as_deref();
    let blocks = [
        Some(&*statement.block),
        handler.map(|handler| &*handler.body),
        statement.finalizer.as_deref(),
    ];
    let mut changes: Vec<_> = blocks
        .iter()
        .flatten()
        .map(|block| Change::rewrap(statement, "", &contents(block), ""))
        .collect();
    if let (Some(handler), Some(_)) = (handler, &statement.finalizer) {
        changes.push(Change::delete(handler));
        changes.push(Change::delete(&Span::new(handler.span.end, statement.span.end)));
    }
    changes
}

/// The statements of each case, without a final `break`.
fn cases<'s>(switch: &'s SwitchStatement) -> impl Iterator<Item = Span> + 's {
    switch.cases.iter().filter_map(|case| {
        let last = case
            .consequent
            .iter()
            .rfind(|statement| !matches!(statement, Statement::BreakStatement(_)))?;
        Some(case.consequent[0].span().merge(last.span()))
    })
}

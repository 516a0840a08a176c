//! Turns a construct into its plainer relative: drops `async`, `*`, `static`, `?.`, `#` and the like.

use birdstrike_syntax::change::Change;
use birdstrike_syntax::tree::{Tree, sole_result};
use oxc_ast::AstKind;
use oxc_ast::ast::{Class, Expression, Function, VariableDeclarationKind};
use oxc_span::{GetSpan, Span};

use super::Pass;

pub struct Modifiers;

impl Pass for Modifiers {
    fn changes(&self, tree: &Tree, _: &[String]) -> Vec<Change> {
        let each = tree.kinds().flat_map(|kind| plainer(tree, kind));
        each.chain(public_names(tree)).collect()
    }
}

/// Deletes the first `word` that `node` has before `end`.
fn without(tree: &Tree, node: Span, end: u32, word: &str) -> Option<Change> {
    let offset = Span::new(node.start, end).source_text(tree.source).find(word)?;
    Some(Change::replace(&Span::sized(node.start + offset as u32, word.len() as u32), " "))
}

fn plainer(tree: &Tree, kind: AstKind) -> Vec<Change> {
    let drop = |word, before: Span| without(tree, kind.span(), before.start, word);
    let change = match kind {
        AstKind::Function(it) => return plain_function(tree, it),
        AstKind::Class(it) => base_class(tree, it),
        AstKind::ArrowFunctionExpression(it) if it.r#async => drop("async", it.params.span),
        AstKind::MethodDefinition(it) if it.r#static => drop("static", it.key.span()),
        AstKind::PropertyDefinition(it) if it.r#static => drop("static", it.key.span()),
        AstKind::ForOfStatement(it) if it.r#await => drop("await", it.left.span()),
        AstKind::YieldExpression(it) if it.delegate => {
            it.argument.as_ref().and_then(|argument| drop("*", argument.span()))
        }
        AstKind::VariableDeclaration(it) => match it.kind {
            VariableDeclarationKind::AwaitUsing => drop("await", it.declarations[0].span),
            VariableDeclarationKind::Using => {
                Some(Change::replace(&Span::sized(it.span.start, "using".len() as u32), "const"))
            }
            _ => None,
        },
        AstKind::StaticMemberExpression(it) if it.optional => {
            without(tree, Span::empty(it.object.span().end), it.property.span.start, "?")
        }
        AstKind::ComputedMemberExpression(it) if it.optional => {
            without(tree, Span::empty(it.object.span().end), it.expression.span().start, "?.")
        }
        AstKind::CallExpression(it) if it.optional => {
            without(tree, Span::empty(it.callee.span().end), it.span.end, "?.")
        }
        AstKind::ObjectProperty(it) if it.kind.is_accessor() || it.method => {
            let Expression::FunctionExpression(function) = &it.value else { return Vec::new() };
            let result = function.body.as_deref().and_then(sole_result).filter(|_| !it.computed);
            result
                .map(|result| Change::rewrap(it, format!("{}: (", tree.text(&it.key)), result, ")"))
        }
        AstKind::SpreadElement(it) => Some(match &it.argument {
            list @ (Expression::ArrayExpression(_) | Expression::ObjectExpression(_)) => {
                Change::rewrap(it, "", &list.span().shrink(1), "")
            }
            other => Change::rewrap(it, "(", other, ")"),
        }),
        AstKind::TaggedTemplateExpression(it) => Some(Change::replace(&it.quasi, "()")),
        AstKind::CatchClause(it) if it.param.is_some() => {
            Some(Change::rewrap(it, "catch ", &it.body.span, ""))
        }
        _ => None,
    };
    change.into_iter().collect()
}

/// A coroutine becomes a function, in which `await x` and `yield x` are `x`.
fn plain_function(tree: &Tree, function: &Function) -> Vec<Change> {
    let head = match tree.parent(function.node_id.get()) {
        method @ AstKind::MethodDefinition(_) => method.span(),
        AstKind::ObjectProperty(it) if it.method => it.span,
        _ => function.span,
    };
    let words = [(function.r#async, "async", "await"), (function.generator, "*", "yield")];
    let plain = |(_, modifier, operator): (_, _, &str)| {
        let uses = tree.kinds().filter(|kind| {
            matches!(kind, AstKind::AwaitExpression(_) | AstKind::YieldExpression(_))
                && function.span.contains_inclusive(kind.span())
                && tree.text(kind).starts_with(operator)
        });
        let change = without(tree, head, function.params.span.start, modifier)?;
        Some(uses.fold(change, |change, it| {
            change.and(&Span::sized(it.span().start, operator.len() as u32), "")
        }))
    };
    words.into_iter().filter(|word| word.0).filter_map(plain).collect()
}

/// Drops `extends`, and with it the calls of `super` that would be errors.
fn base_class(tree: &Tree, class: &Class) -> Option<Change> {
    class.heritage_expression()?;
    let head = format!("class {}", class.id.as_ref().map_or("", |id| tree.text(id)));
    let calls = tree.kinds().filter_map(AstKind::as_call_expression);
    let calls =
        calls.filter(|it| it.callee.is_super() && class.body.span.contains_inclusive(it.span));
    let change = Change::rewrap(class, head, &class.body.span, "");
    Some(calls.fold(change, |change, call| change.and(call, "0")))
}

fn public_names(tree: &Tree) -> Option<Change> {
    let names = tree.kinds().filter_map(AstKind::as_private_identifier);
    names.map(|name| Change::delete(&Span::sized(name.span.start, 1))).reduce(Change::join)
}

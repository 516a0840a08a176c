//! Inlines a method that is called in one place. A call is matched to a method by name alone.

use birdstrike_syntax::change::Change;
use birdstrike_syntax::tree::{Tree, sole_result};
use oxc_ast::AstKind;
use oxc_ast::ast::{CallExpression, Expression, Function};
use oxc_span::Span;
use rustc_hash::FxHashMap;

use super::Pass;
use super::elements::with_comma;
use super::inline_functions::{inline_body, inline_result};

pub struct InlineMethods;

struct Method<'a> {
    name: &'a str,
    function: &'a Function<'a>,
    /// What to delete once it is inlined.
    definition: Span,
}

impl Pass for InlineMethods {
    fn changes(&self, tree: &Tree, _: &[String]) -> Vec<Change> {
        let mut calls = FxHashMap::<&str, Vec<&CallExpression>>::default();
        for call in tree.kinds().filter_map(AstKind::as_call_expression) {
            if let Expression::StaticMemberExpression(member) = &call.callee {
                calls.entry(member.property.name.as_str()).or_default().push(call);
            }
        }
        let inlined = |method: Method| {
            let [call] = calls.get(method.name)?[..] else { return None };
            let (parameters, body) = (&method.function.params, method.function.body.as_ref()?);
            let change = match sole_result(body) {
                Some(result) => inline_result(tree, call, parameters, result),
                None => inline_body(tree, call, parameters, body)?,
            };
            Some(change.and(&method.definition, ""))
        };
        tree.kinds().flat_map(|kind| methods(tree, kind)).filter_map(inlined).collect()
    }
}

fn methods<'a>(tree: &Tree<'a>, kind: AstKind<'a>) -> Vec<Method<'a>> {
    let method = |name, value: &'a Expression<'a>, definition| match value {
        Expression::FunctionExpression(function) => Some(Method { name, function, definition }),
        _ => None,
    };
    match kind {
        AstKind::ObjectExpression(object) => {
            let properties = object
                .properties
                .iter()
                .enumerate()
                .filter_map(|(index, it)| Some((index, it.as_property()?)));
            properties
                .filter_map(|(index, it)| {
                    method(tree.text(&it.key), &it.value, with_comma(&object.properties, index))
                })
                .collect()
        }
        AstKind::MethodDefinition(it) => {
            vec![Method { name: tree.text(&it.key), function: &it.value, definition: it.span }]
        }
        AstKind::ExpressionStatement(statement) => {
            let Expression::AssignmentExpression(assignment) = &statement.expression else {
                return Vec::new();
            };
            let name = assignment
                .left
                .as_member_expression()
                .and_then(|member| member.static_property_name());
            name.and_then(|name| method(name, &assignment.right, statement.span))
                .into_iter()
                .collect()
        }
        _ => Vec::new(),
    }
}

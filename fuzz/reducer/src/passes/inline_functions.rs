//! Replaces calls by the body of their function.

use birdstrike_syntax::change::Change;
use birdstrike_syntax::tree::{NamedFunction, Tree};
use oxc_ast::AstKind;
use oxc_ast::ast::{CallExpression, Expression, FormalParameters, FunctionBody, Statement};
use oxc_span::{GetSpan, Span};

use super::Pass;
use super::inline_variables::{MAX_COPIED_LENGTH, substitute};

pub struct InlineFunctions;

impl Pass for InlineFunctions {
    fn changes(&self, tree: &Tree, _: &[String]) -> Vec<Change> {
        let named = tree
            .named_functions()
            .into_iter()
            .filter_map(|function| inline_everywhere(tree, &function));
        let immediate = tree.kinds().filter_map(AstKind::as_call_expression).filter_map(|call| {
            match &call.callee {
                Expression::FunctionExpression(it) => {
                    inline_body(tree, call, &it.params, it.body.as_ref()?)
                }
                Expression::ArrowFunctionExpression(it) => match it.get_expression() {
                    Some(result) => Some(inline_result(tree, call, &it.params, result)),
                    None => inline_body(tree, call, &it.params, it.get_function_body()?),
                },
                _ => None,
            }
        });
        let plainer = [direct_call, applied_method, mapped_method, method_call];
        let calls = tree.kinds().filter_map(AstKind::as_call_expression);
        named
            .chain(immediate)
            .chain(calls.flat_map(|call| plainer.map(|rewrite| rewrite(tree, call))).flatten())
            .collect()
    }
}

/// Inlines every call and deletes the function, which is what makes the program smaller.
fn inline_everywhere(tree: &Tree, function: &NamedFunction) -> Option<Change> {
    let calls = tree.calls(function.symbol);
    let code = function.result.map(GetSpan::span).or(function.body.map(GetSpan::span))?;
    if calls.is_empty() || (calls.len() > 1 && code.size() as usize > MAX_COPIED_LENGTH) {
        return None;
    }
    let declaration = tree.semantic.symbol_declaration(function.symbol);
    let mut change = match tree.parent(declaration.id()) {
        AstKind::VariableDeclaration(statement) => Change::delete(statement),
        _ => Change::delete(declaration),
    };
    for call in calls {
        change = change.join(match function.result {
            Some(result) => inline_result(tree, call, function.parameters, result),
            None => inline_body(tree, call, function.parameters, function.body?)?,
        });
    }
    Some(change)
}

fn argument<'a>(tree: &Tree<'a>, call: &CallExpression, index: usize) -> &'a str {
    call.arguments.get(index).map_or("undefined", |argument| tree.text(argument))
}

/// In a method call, replaces each `this` in `code` by the receiver.
fn receiver_for_this(tree: &Tree, call: &CallExpression, code: Span) -> Change {
    let Some(member) = call.callee.as_member_expression() else { return Change::default() };
    let uses = tree
        .kinds()
        .filter_map(AstKind::as_this_expression)
        .filter(|this| code.contains_inclusive(this.span));
    uses.fold(Change::default(), |change, this| {
        change.and(this, format!("({})", tree.text(member.object())))
    })
}

pub fn inline_result(
    tree: &Tree,
    call: &CallExpression,
    parameters: &FormalParameters,
    result: &Expression,
) -> Change {
    let mut substitution = receiver_for_this(tree, call, result.span());
    for (index, parameter) in parameters.items.iter().enumerate() {
        let symbol = parameter.pattern.get_binding_identifier().map(|id| id.symbol_id());
        for reference in symbol.into_iter().flat_map(|symbol| tree.references(symbol)) {
            substitution =
                substitution.join(substitute(tree, reference, argument(tree, call, index)));
        }
    }
    Change::replace(call, format!("({})", substitution.applied_within(tree.source, result.span())))
}

/// Puts the body before the statement that calls it, and its final `return`'s value in the call's place.
pub fn inline_body(
    tree: &Tree,
    call: &CallExpression,
    parameters: &FormalParameters,
    body: &FunctionBody,
) -> Option<Change> {
    let mut ancestors = tree.semantic.nodes().ancestor_kinds(call.node_id.get());
    let caller = ancestors
        .find(|kind| kind.is_statement() || matches!(kind, AstKind::VariableDeclaration(_)))?
        .span();
    // A statement for each parameter would soon outweigh the function.
    let bindings = Vec::from_iter(parameters.items.iter().enumerate().map(|(index, parameter)| {
        format!("{} = ({})", tree.text(&parameter.pattern), argument(tree, call, index))
    }));
    let mut code =
        if bindings.is_empty() { String::new() } else { format!("var {};", bindings.join(", ")) };
    let receiver = receiver_for_this(tree, call, body.span);
    let text = |span| receiver.applied_within(tree.source, span);
    let mut result = "undefined".to_owned();
    for statement in &body.statements {
        match statement {
            Statement::ReturnStatement(it) => {
                result = it.argument.as_ref().map_or(result, |value| text(value.span()));
                break;
            }
            _ => code += &text(statement.span()),
        }
    }
    let before = Span::new(caller.start, call.span.start).source_text(tree.source);
    let after = Span::new(call.span.end, caller.end).source_text(tree.source);
    let rest = if before.is_empty() && after == ";" && result == "undefined" {
        String::new()
    } else {
        format!("{before}({result}){after}")
    };
    Some(Change::replace(&caller, code + &rest))
}

/// Turns `f.call(receiver, a)` and `f.apply(receiver, [a])` into `f(a)`.
fn direct_call(tree: &Tree, call: &CallExpression) -> Option<Change> {
    let Expression::StaticMemberExpression(member) = &call.callee else { return None };
    let (callee, arguments) =
        match (tree.text(&member.object), member.property.name.as_str(), &call.arguments[..]) {
            ("Reflect", "apply", [callee, _, list]) => {
                (tree.text(callee), elements(list.as_expression()?)?)
            }
            (callee, "apply", [_, list]) => (callee, elements(list.as_expression()?)?),
            (callee, "call", [_, first, ..]) => {
                (callee, Span::new(first.span().start, call.span.end - 1))
            }
            _ => return None,
        };
    Some(Change::rewrap(call, format!("({callee})("), &arguments, ")"))
}

/// Turns `Reflect.apply(Array.prototype.join, a, [b])` into `a.join(b)`.
fn applied_method(tree: &Tree, call: &CallExpression) -> Option<Change> {
    let [method, receiver, list] = &call.arguments[..] else { return None };
    let method = method.as_member_expression()?;
    let key = Span::new(method.object().span().end, method.span().end);
    let callee = format!("({}){}(", tree.text(receiver), tree.text(&key));
    let arguments = elements(list.as_expression()?)?;
    (tree.text(&call.callee) == "Reflect.apply")
        .then(|| Change::rewrap(call, callee, &arguments, ")"))
}

/// Turns `[a].map(RegExp.prototype.exec, b)` into `b.exec(a)`.
fn mapped_method(tree: &Tree, call: &CallExpression) -> Option<Change> {
    let (list, [method, receiver]) = (call.callee.as_member_expression()?, &call.arguments[..])
    else {
        return None;
    };
    let method = method.as_member_expression()?.static_property_name()?;
    let callee = format!("({}).{method}(", tree.text(receiver));
    Some(Change::rewrap(call, callee, &elements(list.object())?, ")"))
}

/// Turns `uncurry(Array.prototype.splice)(a, 0)` into `a.splice(0)`, whatever stands for `uncurry`.
fn method_call(tree: &Tree, call: &CallExpression) -> Option<Change> {
    let Expression::CallExpression(uncurried) = &call.callee else { return None };
    let method = uncurried.arguments.first()?.as_member_expression()?.static_property_name()?;
    let (receiver, rest) = call.arguments.split_first()?;
    let rest = Vec::from_iter(rest.iter().map(|argument| tree.text(argument))).join(", ");
    Some(Change::replace(call, format!("({}).{method}({rest})", tree.text(receiver))))
}

fn elements(list: &Expression) -> Option<Span> {
    matches!(list, Expression::ArrayExpression(_)).then(|| list.span().shrink(1))
}

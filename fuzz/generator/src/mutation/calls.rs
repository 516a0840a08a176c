//! Mutations of how the script calls its functions: hot, with edge cases, and with churn between.

use birdstrike_syntax::ast::{Expr, Function, Stmt, name, number, record};
use birdstrike_syntax::change::Change;
use oxc_ast::AstKind;
use oxc_ast::ast::CallExpression;
use oxc_semantic::{AstNode, SymbolId};
use oxc_span::GetSpan;

use super::statements::{declare_visible, enclosed};
use super::survey::Survey;
use crate::generator::{Assumption, Generator};
use crate::grammar::Edge;
use crate::input::Input;
use crate::subject::Subject;
use crate::types::Ty;

/// A call of one of the program's own functions from its top level.
fn script_call<'t, 'a>(
    g: &mut Generator,
    survey: &Survey<'t, 'a>,
) -> Option<(&'t AstNode<'a>, &'a CallExpression<'a>)> {
    survey.pick(g, |node| {
        let AstKind::CallExpression(call) = node.kind() else { return None };
        let symbol = survey.symbol(call.callee.get_identifier_reference()?)?;
        let is_own = survey.tree.semantic.scoping().symbol_span(symbol).start >= survey.start;
        let is_own = is_own || matches!(survey.tree.text(&call.callee), "$each" | "$vary");
        (is_own && survey.outermost_function(node).is_none()).then_some((node, call))
    })
}

/// Gives one call edge cases, or a value of a new type.
pub fn other_arguments(g: &mut Generator, survey: &Survey, _: &str) -> Option<Change> {
    let (_, call) = script_call(g, survey)?;
    let is_argument = |node: &AstNode| match survey.tree.parent(node.id()) {
        AstKind::ArrayExpression(list) => call.arguments.iter().any(|it| it.span() == list.span),
        parent => parent.span() == call.span,
    };
    let old =
        survey.pick(g, |node| node.kind().as_numeric_literal().filter(|_| is_argument(node)))?;
    let ty = if old.value.fract() == 0.0 { Ty::Int } else { Ty::Num };
    let edge = g.pick(&[Edge::Mild, Edge::Extreme, Edge::Extreme, Edge::Boundary]);
    let widens = !g.recipe.without_widening && g.percent(15);
    Some(Change::replace(old, g.constant(if widens { Ty::Any } else { ty }, edge).to_string()))
}

/// Takes it that the functions rely on each object in scope, under the keys that their text has.
fn assume_visible(g: &mut Generator, survey: &Survey, site: &AstNode) {
    declare_visible(g, survey, site);
    for holder in survey.visible(site) {
        let member = survey.pick(g, |node| {
            node.kind().as_static_member_expression().filter(|_| survey.is_in_subject(node))
        });
        let (object, key) = member
            .map_or(("", "a"), |it| (survey.tree.text(&it.object), it.property.name.as_str()));
        g.assume(match holder.ty {
            _ if object == "Math" => Assumption::Builtin(name(object), key.into()),
            Ty::Arr => Assumption::Elements(name(holder.name), Ty::Arr),
            Ty::Obj if key != "length" => Assumption::Property(name(holder.name), key.into()),
            _ => Assumption::Global(holder.name.to_owned()),
        });
    }
}

/// Changes an object, an array or a builtin just before a call.
pub fn churn_between(g: &mut Generator, survey: &Survey, _: &str) -> Option<Change> {
    let (node, _) = script_call(g, survey).filter(|_| !g.recipe.without_churn)?;
    let mut around = survey.tree.semantic.nodes().ancestors(node.id());
    let statement = around.find(|&node| survey.is_in_list(node))?;
    assume_visible(g, survey, statement);
    let change = g.change(None)?;
    Some(Change::insert(statement.span().start, enclosed(g, |g| g.emit(change))))
}

/// What a parameter can be given, going by how the function uses it. `None` if any value of its
/// type will do.
fn fixed_values(g: &mut Generator, survey: &Survey, symbol: SymbolId, ty: Ty) -> Option<Vec<Expr>> {
    match ty {
        // It bounds a loop or a recursion.
        Ty::Int if survey.steers(symbol) => Some([3, 2, 0, 1, 6].map(number).into()),
        Ty::Obj => {
            let members = survey
                .tree
                .references(symbol)
                .filter_map(|node| survey.tree.parent(node.id()).as_static_member_expression());
            let keys = Vec::from_iter(members.map(|it| it.property.name.as_str()).take(8));
            let object = |edge| record(keys.iter().map(|&key| (key, g.constant(Ty::Int, edge))));
            Some([Edge::Tame, Edge::Tame, Edge::Extreme].map(object).into())
        }
        _ => None,
    }
}

/// Ends the program by warming up one of its global functions, and then surprising it.
pub fn hot(g: &mut Generator, survey: &Survey, _: &str) -> Option<Change> {
    let (tree, scoping) = (survey.tree, survey.tree.semantic.scoping());
    let is_outermost = |node: &&AstNode| {
        survey.is_in_list(node) && matches!(tree.parent(node.id()), AstKind::Program(_))
    };
    let last = survey.nodes().filter(is_outermost).last()?;
    let mut functions = tree.named_functions();
    functions.retain(|it| {
        scoping.symbol_scope_id(it.symbol) == scoping.root_scope_id()
            && scoping.symbol_span(it.symbol).start >= survey.start
    });
    if functions.is_empty() {
        return None;
    }
    let function = &functions[g.below(functions.len())];
    assume_visible(g, survey, last);
    let symbols = [0, 1, 2].map(|position| {
        Some(function.parameters.items.get(position)?.pattern.get_binding_identifier()?.symbol_id())
    });
    let inputs = symbols.map(|symbol| {
        let ty = symbol.and_then(|symbol| survey.type_of(symbol)).unwrap_or(Ty::Int);
        match symbol.and_then(|symbol| fixed_values(g, survey, symbol, ty)) {
            Some(values) => Input::fixed(values),
            None if ty == Ty::Int && g.percent(30) => g.input(Ty::Num),
            None => g.input(ty),
        }
    });
    let id = scoping.symbol_name(function.symbol);
    let is_constructed = |node: &AstNode| matches!(tree.parent(node.id()), AstKind::NewExpression(it) if it.callee.span() == node.span());
    let mut subject =
        Subject { name: id.to_owned(), inputs, is_read: symbols.map(|it| it.is_some()), cost: 100 };
    let text = enclosed(g, |g| {
        if tree.references(function.symbol).any(is_constructed) {
            let construction = name(id).construct(["x", "y", "z"].map(name));
            subject.name = g.fresh_name("$new");
            g.emit(Stmt::declare(
                "var",
                name(&subject.name),
                Function::new(&["x", "y", "z"], vec![Stmt::Return(construction)]).into(),
            ));
        }
        g.drive(&subject);
    });
    Some(Change::insert(last.span().start, format!("\n{text}")))
}

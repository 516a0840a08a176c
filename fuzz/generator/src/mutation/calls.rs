//! Mutations of how the script calls its functions: hot, with edge cases, and with churn between.

use oxc_ast::AstKind;
use oxc_ast::ast::CallExpression;
use oxc_semantic::{AstNode, SymbolId};
use oxc_span::GetSpan;

use super::statements::declare_world;
use super::survey::Survey;
use super::{Edit, harness};
use crate::builder::{Builder, Role};
use crate::expr::{Expr, Ty};
use crate::literals::{self, boundary, extreme, mild, number, tame, wider};
use crate::{churn, themes, world};

/// A call of one of the program's own functions from its top level.
fn script_call<'t, 'a>(
    b: &mut Builder,
    survey: &Survey<'t, 'a>,
) -> Option<(&'t AstNode<'a>, &'a CallExpression<'a>)> {
    let harness_end = harness::end(survey.tree.source);
    survey.pick(b, |node| {
        let AstKind::CallExpression(call) = node.kind() else { return None };
        let symbol = survey.symbol(call.callee.get_identifier_reference()?)?;
        let is_own = survey.tree.semantic.scoping().symbol_span(symbol).start >= harness_end;
        (is_own && survey.outermost_function(node).is_none()).then_some((node, call))
    })
}

/// Gives one call edge cases, or a value of a new type.
pub fn other_arguments(b: &mut Builder, survey: &Survey, _: &str) -> Option<Edit> {
    let (_, call) = script_call(b, survey)?;
    declare_world(b, survey);
    let arguments = call.arguments.iter().map(|argument| {
        let text = survey.tree.text(argument);
        let is_number = text.parse::<f64>().is_ok() && !survey.is_frozen(argument);
        let ty = if text.parse::<i32>().is_ok() && text != "-0" { Ty::Int } else { Ty::Num };
        match b.choose.below(8) {
            0 if is_number => wider(b, ty).bare,
            1..=5 if is_number => b.choose.pick(&[mild, extreme, extreme, boundary])(b, ty).bare,
            _ => text.to_owned(),
        }
    });
    let text =
        format!("{}({})", survey.tree.text(&call.callee), arguments.collect::<Vec<_>>().join(", "));
    Some(Edit { span: call.span, text })
}

/// Changes an object, an array or a builtin just before a call.
pub fn churn_between(b: &mut Builder, survey: &Survey, _: &str) -> Option<Edit> {
    let (node, _) = script_call(b, survey)?;
    let mut around = survey.tree.semantic.nodes().ancestors(node.id());
    let statement = around.find(|&node| survey.is_in_list(node))?;
    declare_world(b, survey);
    let change = change(b, survey, statement)?;
    let text = format!("try {{ {change} }} catch (e) {{}}\n");
    Some(Edit::insert(statement.span().start, harness::adapt(survey.tree.source, &text)))
}

fn change(b: &mut Builder, survey: &Survey, site: &AstNode) -> Option<String> {
    (!b.features.recipe.without_churn).then_some(())?;
    let mut holders = survey.visible(site);
    holders.retain(|it| matches!(it.ty, Ty::Object | Ty::Array) && it.name != "actions");
    let (path, key) = survey.pick(b, |node| {
        let AstKind::StaticMemberExpression(it) = node.kind() else { return None };
        let is_method = matches!(survey.tree.parent(node.id()), AstKind::CallExpression(call) if call.callee.span() == it.span);
        let (path, key) = (survey.tree.text(it), it.property.name.as_str());
        let is_data = !is_method && !matches!(key, "length" | "prototype" | "name");
        (survey.is_in_subject(node) && (is_data || path.starts_with("Math.") && is_method)).then_some((path, key))
    }).unwrap_or(("", "a"));
    if path.starts_with("Math.") {
        return Some(format!("Math.{key} = {};", churn::replacement(b)));
    }
    let holder = b.choose.pick_if_any(&holders)?;
    b.declare_global(holder.name, holder.ty, Role::Constant);
    if b.choose.percent(60)
        && let Some(change) = themes::change(b)
    {
        return Some(change);
    }
    Some(match holder.ty {
        Ty::Array => churn::elements(b, holder.name),
        _ if b.choose.percent(30) => {
            churn::property(b, &format!("Object.getPrototypeOf({})", holder.name), key)
        }
        _ => churn::property(b, holder.name, key),
    })
}

/// What to pass for one parameter.
enum Argument {
    /// Source text, such as what the program itself passes.
    Fixed(String),
    Scalar(Ty),
    /// It bounds a loop or a recursion.
    Small,
}

impl Argument {
    fn for_parameter(
        b: &mut Builder,
        survey: &Survey,
        site: &AstNode,
        symbol: Option<SymbolId>,
    ) -> Self {
        let ty = symbol.and_then(|symbol| survey.type_of(symbol)).unwrap_or(Ty::Int);
        let mut globals = survey.visible(site);
        globals.retain(|it| it.ty == ty);
        match ty {
            Ty::Int if symbol.is_some_and(|symbol| survey.steers(symbol)) => Argument::Small,
            Ty::Int => Argument::Scalar(b.number_type()),
            Ty::Str => Argument::Scalar(ty),
            Ty::Function => Argument::Fixed("(x, y) => x - 1".to_owned()),
            _ if !globals.is_empty() && b.choose.percent(70) => {
                Argument::Fixed(b.choose.pick(&globals).name.to_owned())
            }
            Ty::Array => Argument::Fixed(literals::array(b).bare),
            _ => {
                let keys = symbol.into_iter().flat_map(|symbol| survey.tree.references(symbol));
                let fields = keys.filter_map(|node| match survey.tree.parent(node.id()) {
                    AstKind::StaticMemberExpression(it) => {
                        Some(format!("{}: {}", it.property.name, tame(b, Ty::Int)))
                    }
                    _ => None,
                });
                Argument::Fixed(format!("{{ {} }}", fields.take(8).collect::<Vec<_>>().join(", ")))
            }
        }
    }

    fn draw(&self, b: &mut Builder, values: fn(&mut Builder, Ty) -> Expr) -> String {
        match self {
            Argument::Fixed(text) => text.clone(),
            Argument::Scalar(ty) => values(b, *ty).bare,
            Argument::Small => number(b.choose.between(0, 6)).bare,
        }
    }
}

/// Ends the program by warming up one of its global functions, and then surprising it.
pub fn hot(b: &mut Builder, survey: &Survey, _: &str) -> Option<Edit> {
    let (tree, scoping) = (survey.tree, survey.tree.semantic.scoping());
    let last = survey
        .nodes()
        .filter(|node| {
            survey.is_in_list(node) && matches!(tree.parent(node.id()), AstKind::Program(_))
        })
        .last()?;
    let mut functions = tree.named_functions();
    functions.retain(|it| {
        scoping.symbol_scope_id(it.symbol) == scoping.root_scope_id()
            && scoping.symbol_span(it.symbol).start >= harness::end(tree.source)
    });
    (!functions.is_empty()).then_some(())?;
    let function = &functions[b.choose.below(functions.len())];
    declare_world(b, survey);
    let symbols = function
        .parameters
        .items
        .iter()
        .map(|it| Some(it.pattern.get_binding_identifier()?.symbol_id()));
    let parameters: Vec<_> =
        symbols.map(|it| Argument::for_parameter(b, survey, last, it)).collect();
    let name = scoping.symbol_name(function.symbol);
    let is_constructed = |node: &AstNode| matches!(tree.parent(node.id()), AstKind::NewExpression(it) if it.callee.span() == node.span());
    let callee = match tree.references(function.symbol).any(is_constructed) {
        true => format!("Object.values(new {name}(#))"),
        false => format!("{name}(#)"),
    };

    let report = harness::adapt(tree.source, "report(");
    let call = |b: &mut Builder, values| {
        let arguments: Vec<_> = parameters.iter().map(|it| it.draw(b, values)).collect();
        emit!(b, "{report}{});", callee.replace('#', &arguments.join(", ")));
    };
    b.write("\ntry {");
    for values in [tame, tame, tame, mild] {
        call(b, values);
    }
    if b.choose.percent(50)
        && let Some(change) = change(b, survey, last)
    {
        b.write(&harness::adapt(tree.source, &change));
    }
    for values in [tame, extreme, boundary, wider] {
        call(b, values);
    }
    b.write(&harness::adapt(tree.source, world::HANDLER));
    Some(Edit::insert(last.span().start, b.written().to_owned()))
}

//! What a reduced program is made of, in the words of the table of jurors' faults.

use std::collections::BTreeSet;

use oxc_ast::AstKind;
use oxc_ast::ast::{ClassElement, VariableDeclarationKind};
use oxc_span::GetSpan;

use super::{Node, Tree, with_tree};

/// The type of each node, such as `Class`, each name of a property or a global, and the facts that
/// [`facts`] tells.
pub(crate) fn features(source: &str) -> BTreeSet<String> {
    let features = with_tree(source, |tree| {
        let mut all = BTreeSet::new();
        for node in tree.nodes() {
            all.insert(format!("{:?}", node.kind.ty()));
            all.extend(facts(tree, node).into_iter().flatten().map(str::to_owned));
        }
        all
    });
    features.unwrap_or_default()
}

fn facts<'a>(tree: &Tree<'a>, node: Node<'_, 'a>) -> [Option<&'a str>; 2] {
    let mut facts = [None, None];
    match node.kind {
        AstKind::Directive(it) if it.is_use_strict() => facts[0] = Some("strict code"),
        AstKind::Class(_) => facts[0] = Some("strict code"),
        AstKind::Program(it) if it.source_type.is_module() => facts[0] = Some("strict code"),
        AstKind::ThisExpression(_) => facts[0] = Some("the global object"),
        AstKind::BigIntLiteral(_) => facts[0] = Some("a BigInt"),
        AstKind::BinaryExpression(it) if it.operator.is_compare() => facts[0] = Some("an ordering"),
        AstKind::IdentifierName(it) => facts[0] = Some(it.name.as_str()),
        AstKind::IdentifierReference(it) => {
            facts[0] = match (it.name.as_str(), is_written(node)) {
                ("globalThis", _) => Some("the global object"),
                ("BigInt", _) => Some("a BigInt"),
                (name, false) => Some(name),
                (name, true) => Some(match declaration(tree, name) {
                    None => "a write to an undeclared name",
                    Some(VariableDeclarationKind::Const) => "a write to a const",
                    Some(_) => "a write to a variable",
                }),
            }
        }
        _ => {}
    }
    if is_in_class_head(node) {
        facts[1] = Some("code in a class's key or heritage");
    }
    facts
}

/// A reduced program has few names, and those are distinct, so scopes need not be told apart.
fn declaration(tree: &Tree<'_>, name: &str) -> Option<VariableDeclarationKind> {
    let is_it = |node: &Node<'_, '_>| matches!(node.kind, AstKind::BindingIdentifier(it) if it.name == name);
    let binding = tree.nodes().find(is_it)?;
    let mut around = binding.ancestors().take_while(|it| !it.kind.is_function_like());
    let kind = around.find_map(|it| Some(it.kind.as_variable_declaration()?.kind));
    Some(kind.unwrap_or(VariableDeclarationKind::Var))
}

fn is_written(reference: Node<'_, '_>) -> bool {
    let span = reference.kind.span();
    match reference.parent().map(|parent| parent.kind) {
        Some(AstKind::AssignmentExpression(it)) => it.left.span() == span,
        Some(AstKind::ForInStatement(it)) => it.left.span() == span,
        Some(AstKind::ForOfStatement(it)) => it.left.span() == span,
        Some(AstKind::AssignmentTargetWithDefault(it)) => it.binding.span() == span,
        Some(AstKind::AssignmentTargetPropertyIdentifier(it)) => it.binding.span == span,
        Some(AstKind::AssignmentTargetPropertyProperty(it)) => it.binding.span() == span,
        Some(AstKind::UpdateExpression(_) | AstKind::ArrayAssignmentTarget(_)) => true,
        Some(AstKind::AssignmentTargetRest(_)) => true,
        _ => false,
    }
}

fn is_in_class_head(node: Node<'_, '_>) -> bool {
    let span = node.kind.span();
    node.ancestors().filter_map(|it| it.kind.as_class()).any(|class| {
        let computed = class.body.body.iter().filter(|element| element.computed());
        let keys = computed.filter_map(ClassElement::property_key).map(GetSpan::span);
        let is_heritage = span.end <= class.body.span.start
            && !matches!(node.kind, AstKind::BindingIdentifier(_));
        is_heritage || keys.into_iter().any(|key| key.contains_inclusive(span))
    })
}

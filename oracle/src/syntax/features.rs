//! What a reduced program is made of, in the words of the table of jurors' faults.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use birdstrike_engine::specifier;
use oxc_ast::AstKind;
use oxc_ast::ast::{ClassElement, Expression, VariableDeclaration};
use oxc_span::GetSpan;

use super::{Node, with_tree};

/// The type of each node, such as `Class`, each name of a property or a variable, and the phrases
/// in this file. Code in a string counts too, since `eval` or `import` may be given it.
pub(crate) fn features(source: &str) -> BTreeSet<String> {
    let mut survey = Survey { texts: vec![source.to_owned()], ..Survey::default() };
    let mut is_string = false;
    while let Some(text) = survey.texts.pop() {
        let parsed = with_tree(&text, |tree| tree.nodes().for_each(|node| survey.note(node)));
        if parsed.is_none() && text.split_once("new ").is_some_and(|it| it.1.contains("?.")) {
            survey.features.insert("a syntax error with ?. after new".to_owned());
        }
        let mut lookbehinds = ["(?<=", "(?<!"].into_iter().filter_map(|it| text.split_once(it));
        if lookbehinds.any(|it| it.1.contains("\\q{")) {
            survey.features.insert("a class of strings after a lookbehind opens".to_owned());
        }
        if !std::mem::replace(&mut is_string, true) {
            survey.hoisted.clear();
        }
    }
    if survey.bindings.values().any(|kinds| kinds.len() == 3) {
        survey.features.insert("one name for a block's function, a var and a let".to_owned());
    }
    // A reduced program has few names, and those are distinct, so scopes need not be told apart.
    let writes = survey.written.iter().map(|name| match name {
        _ if survey.constants.contains(name) => "a write to a const",
        _ if survey.own_names.contains(name) => "a write to a sloppy function expression's name",
        _ if survey.declared.contains(name) => "a write to a variable",
        _ => "a write to an undeclared name",
    });
    let implicit = BTreeSet::from(["arguments".to_owned()]);
    let clashes = [
        (&implicit, "a declaration in a string, with the name arguments"),
        (&survey.caught, "a declaration in a string, with the name of a catch parameter"),
        (&survey.beside_defaults, "a declaration in a string, with the name of a parameter"),
    ];
    let clashes = clashes.into_iter().filter(|it| !it.0.is_disjoint(&survey.hoisted));
    writes.chain(clashes.map(|it| it.1)).map(str::to_owned).chain(survey.features).collect()
}

#[derive(Default)]
struct Survey {
    features: BTreeSet<String>,
    declared: BTreeSet<String>,
    constants: BTreeSet<String>,
    bindings: BTreeMap<String, BTreeSet<Binding>>,
    written: BTreeSet<String>,
    /// The names of function expressions in sloppy code.
    own_names: BTreeSet<String>,
    /// The vars and functions that strings declare.
    hoisted: BTreeSet<String>,
    caught: BTreeSet<String>,
    /// The parameters of functions that have a default.
    beside_defaults: BTreeSet<String>,
    /// Strings that are still to be read as code. Each is shorter than the text that held it.
    texts: Vec<String>,
}

impl Survey {
    fn note(&mut self, node: Node<'_, '_>) {
        self.features.insert(format!("{:?}", node.kind.ty()));
        self.features.extend(phrase(node.kind).map(str::to_owned));
        if is_in_class_head(node) {
            self.features.insert("code in a class's key or heritage".to_owned());
        }
        match node.kind {
            AstKind::YieldExpression(it) if it.delegate => {
                let function = node.ancestors().find_map(|it| it.kind.as_function());
                if function.is_some_and(|it| it.r#async) {
                    self.features.insert("yield* in an async generator".to_owned());
                }
            }
            // Each calls the `return` method of the loop's iterator.
            AstKind::BreakStatement(_)
            | AstKind::ReturnStatement(_)
            | AstKind::ThrowStatement(_) => {
                let mut around = node.ancestors().take_while(|it| !it.kind.is_function_like());
                let Some(innermost) = around.find_map(|it| it.kind.as_for_of_statement()) else {
                    return;
                };
                self.features.insert("return".to_owned());
                let exit = match node.kind {
                    AstKind::ThrowStatement(_) => Some("a throw in a for-await"),
                    AstKind::BreakStatement(it) if it.label.is_some() => {
                        Some("a labelled break in a for-await")
                    }
                    _ => None,
                };
                self.features.extend(exit.filter(|_| innermost.r#await).map(str::to_owned));
            }
            AstKind::Function(it) => {
                let name = it.name().map(|it| it.to_string());
                if it.is_expression() && !is_strict(node) {
                    self.own_names.extend(name.clone());
                }
                self.hoisted.extend(name);
            }
            AstKind::CatchParameter(it) => {
                self.caught.extend(it.pattern.get_identifier_name().map(|it| it.to_string()))
            }
            AstKind::BindingIdentifier(it) => {
                let mut around = node.ancestors().take_while(|it| !it.kind.is_function_like());
                let declaration = around.find_map(|it| it.kind.as_variable_declaration());
                if declaration.is_some_and(|it| it.kind.is_var()) {
                    self.hoisted.insert(it.name.to_string());
                }
                let mut around = node.ancestors().take_while(|it| !it.kind.is_function_like());
                let parameters = around.find_map(|it| it.kind.as_formal_parameters());
                if parameters.is_some_and(|all| all.items.iter().any(|it| it.initializer.is_some()))
                {
                    self.beside_defaults.insert(it.name.to_string());
                }
                let kinds = self.bindings.entry(it.name.to_string()).or_default();
                kinds.extend(Binding::of(node, declaration));
                let is_const = declaration.is_some_and(|it| it.kind.is_const());
                (if is_const { &mut self.constants } else { &mut self.declared })
                    .insert(it.name.to_string());
            }
            AstKind::IdentifierReference(it) if is_written(node) => {
                self.written.insert(it.name.to_string());
            }
            AstKind::StringLiteral(it) => {
                let module = specifier::inline_text(Path::new(it.value.as_str()));
                self.texts.push(module.unwrap_or_else(|| it.value.to_string()));
            }
            AstKind::CallExpression(it) => {
                self.note_strings(it.arguments.iter().filter_map(|it| it.as_expression()))
            }
            AstKind::NewExpression(it) => {
                self.note_strings(it.arguments.iter().filter_map(|it| it.as_expression()))
            }
            _ => {}
        }
    }

    fn note_strings<'e, 'a: 'e>(&mut self, arguments: impl Iterator<Item = &'e Expression<'a>>) {
        let composed = arguments.filter(|it| !it.is_string_literal());
        self.texts.extend(composed.filter_map(constant_text));
    }
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Binding {
    FunctionInBlock,
    Var,
    Lexical,
}

impl Binding {
    fn of(name: Node<'_, '_>, declaration: Option<&VariableDeclaration<'_>>) -> Option<Binding> {
        let parent = name.parent()?;
        Some(match (parent.kind, parent.parent()?.kind) {
            (AstKind::Function(_), AstKind::FunctionBody(_) | AstKind::Program(_)) => Binding::Var,
            (AstKind::Function(it), _) if it.is_declaration() => Binding::FunctionInBlock,
            (AstKind::Class(_), _) => Binding::Lexical,
            _ if declaration?.kind.is_var() => Binding::Var,
            _ => Binding::Lexical,
        })
    }
}

fn constant_text(expression: &Expression<'_>) -> Option<String> {
    match expression.without_parentheses() {
        Expression::StringLiteral(it) => Some(it.value.to_string()),
        Expression::TemplateLiteral(it) => Some(it.single_quasi()?.to_string()),
        Expression::BinaryExpression(it) => {
            Some(constant_text(&it.left)? + &constant_text(&it.right)?)
        }
        _ => None,
    }
}

fn phrase(kind: AstKind<'_>) -> Option<&str> {
    Some(match kind {
        AstKind::Directive(it) if it.is_use_strict() => "strict code",
        AstKind::Program(it) if it.source_type.is_module() => "strict code",
        AstKind::Class(_) => "strict code",
        AstKind::ThisExpression(_) => "the global object",
        AstKind::BindingIdentifier(it) if it.name == "async" => "a binding named async",
        AstKind::VariableDeclaration(it) if it.kind.is_using() => "a using declaration",
        AstKind::BigIntLiteral(_) => "a BigInt",
        AstKind::BinaryExpression(it) if it.operator.is_compare() => "an ordering",
        AstKind::IdentifierName(it) => it.name.as_str(),
        AstKind::IdentifierReference(it) => match it.name.as_str() {
            "globalThis" => "the global object",
            "BigInt" => "a BigInt",
            name => name,
        },
        _ => return None,
    })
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

fn is_strict(node: Node<'_, '_>) -> bool {
    std::iter::once(node).chain(node.ancestors()).any(|it| match it.kind {
        AstKind::Class(_) => true,
        AstKind::Function(it) => it.has_use_strict_directive(),
        AstKind::ArrowFunctionExpression(it) => it.has_use_strict_directive(),
        AstKind::Program(it) => it.has_use_strict_directive() || it.source_type.is_module(),
        _ => false,
    })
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

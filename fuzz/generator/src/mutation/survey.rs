//! What mutations need to know of a program: what they may change, and which names they can use.

use std::collections::BTreeSet;

use birdstrike_syntax::sites::{self, Site};
use birdstrike_syntax::tree::{Tree, is_literal};
use oxc_ast::AstKind;
use oxc_ast::ast::{BinaryOperator, Expression, Function, IdentifierReference, Statement};
use oxc_semantic::{AstNode, SymbolFlags, SymbolId};
use oxc_span::{GetSpan, Span};

use super::harness;
use super::profile::Profile;
use crate::generator::Generator;
use crate::prelude;
use crate::types::Ty;

/// Methods whose arguments are sizes, or whose results are open for most arguments.
const DELICATE_METHODS: &[&str] = &[
    "repeat",
    "padStart",
    "padEnd",
    "from",
    "pow",
    "toString",
    "toFixed",
    "fromCharCode",
    "asIntN",
    "asUintN",
];

pub struct Survey<'t, 'a> {
    pub tree: &'t Tree<'a>,
    /// The operands in the program's functions that may differ from call to call.
    pub sites: Vec<Site<'t, 'a>>,
    pub profile: Profile,
    /// Where the prelude ends.
    pub start: u32,
    is_generated: bool,
    /// For each byte, whether it never runs, or helps to decide how long the program runs or how
    /// large it grows.
    is_frozen: Vec<bool>,
    /// The variables that such code reads.
    steering: BTreeSet<SymbolId>,
}

/// A variable in scope.
#[derive(Clone)]
pub struct Visible<'t> {
    pub name: &'t str,
    /// What the run saw, or else a guess from its initializer and its uses.
    pub ty: Ty,
    pub is_assignable: bool,
}

impl<'t, 'a> Survey<'t, 'a> {
    pub fn new(tree: &'t Tree<'a>) -> Self {
        let is_frozen = vec![false; tree.source.len() + 1];
        let (sites, profile, steering) = Default::default();
        let (start, is_generated) = (harness::end(tree.source), harness::is_generated(tree.source));
        let mut survey = Survey { tree, sites, profile, start, is_generated, is_frozen, steering };
        survey.sites = sites::all(tree).into_iter().filter(|it| survey.may_vary(it)).collect();
        survey.freeze(Span::new(0, start));
        for node in survey.nodes() {
            if let Some(span) = survey.steering_part(node) {
                survey.freeze(span);
            }
        }
        // Each pass follows values one assignment or call further back.
        for _ in 0..2 {
            survey.freeze_sources();
        }
        survey
    }

    fn may_vary(&self, site: &Site) -> bool {
        let is_builtin = |it: &IdentifierReference| {
            self.symbol(it).is_none() && it.name.starts_with(char::is_uppercase)
        };
        site.value.span().start > self.start
            && !is_literal(site.value)
            && !site.value.get_identifier_reference().is_some_and(is_builtin)
            && !self.tree.text(site.value).starts_with('$')
            && self
                .outermost_function(site.user)
                .is_some_and(|it| !it.as_function().is_some_and(is_helper))
    }

    /// From now on, no statement is changed that the run did not reach.
    pub fn learn(&mut self, profile: Profile) {
        for node in self.nodes() {
            let is_of_a_function = self.is_in_list(node) && self.outermost_function(node).is_some();
            if is_of_a_function && profile.is_dead(node.span()) {
                self.freeze(node.span());
            }
        }
        self.profile = profile;
    }

    pub fn nodes(&self) -> impl Iterator<Item = &'t AstNode<'a>> + use<'t, 'a> {
        self.tree.semantic.nodes().iter()
    }

    pub fn symbol(&self, reference: &IdentifierReference) -> Option<SymbolId> {
        self.tree.semantic.scoping().get_reference(reference.reference_id()).symbol_id()
    }

    fn freeze(&mut self, span: Span) {
        self.is_frozen[span.start as usize..span.end as usize].fill(true);
    }

    pub fn is_frozen(&self, node: &impl GetSpan) -> bool {
        self.is_frozen[node.span().start as usize]
    }

    fn steering_part(&self, node: &AstNode<'a>) -> Option<Span> {
        let before = |whole: Span, body: Span| Span::new(whole.start, body.start);
        let names_length = |part: Span| part.source_text(self.tree.source).contains(".length");
        match node.kind() {
            AstKind::ForStatement(it) => Some(before(it.span, it.body.span())),
            // An iterator's `next` decides when its loop ends.
            AstKind::ObjectProperty(it) if it.key.is_specific_static_name("next") => Some(it.span),
            AstKind::ObjectProperty(it) if it.key.is_specific_static_name("length") => {
                Some(it.span)
            }
            AstKind::WhileStatement(it) => Some(it.test.span()),
            AstKind::DoWhileStatement(it) => Some(it.test.span()),
            AstKind::IfStatement(it) if matches!(it.consequent, Statement::BreakStatement(_)) => {
                Some(it.test.span())
            }
            AstKind::IfStatement(it) => Some(it.test.span()).filter(|&test| names_length(test)),
            AstKind::ConditionalExpression(it) => {
                Some(it.test.span()).filter(|&test| names_length(test))
            }
            AstKind::BinaryExpression(it) if it.operator == BinaryOperator::Exponential => {
                Some(it.span)
            }
            AstKind::AssignmentExpression(it) if names_length(it.left.span()) => Some(it.span),
            AstKind::ComputedMemberExpression(it) => match self.tree.parent(node.id()) {
                AstKind::AssignmentExpression(store) if store.left.span() != it.span => None,
                AstKind::AssignmentExpression(_) | AstKind::UpdateExpression(_) => {
                    Some(it.expression.span())
                }
                _ => None,
            },
            AstKind::NewExpression(it) if self.tree.text(&it.callee).contains("Array") => {
                let takes_elements = self.tree.text(it).contains("([");
                (!takes_elements).then_some(it.span)
            }
            AstKind::CallExpression(it) => {
                let name = self.tree.text(&it.callee).rsplit('.').next()?;
                let is_delicate =
                    name == "Array" || name.starts_with("pow_") || DELICATE_METHODS.contains(&name);
                is_delicate.then(|| Span::new(it.callee.span().end, it.span.end))
            }
            AstKind::Function(it) if is_helper(it) => Some(it.span),
            AstKind::Function(it) => {
                let mut uses = self.tree.references(it.id.as_ref()?.symbol_id());
                uses.any(|call| it.span.contains_inclusive(call.span())).then_some(it.span)
            }
            _ => None,
        }
    }

    /// Freezes what gives frozen code its numbers.
    fn freeze_sources(&mut self) {
        let tree = self.tree;
        for node in self.nodes() {
            let AstKind::IdentifierReference(reference) = node.kind() else { continue };
            let is_harmless = match tree.parent(node.id()) {
                AstKind::BinaryExpression(it) => {
                    it.operator == BinaryOperator::BitwiseAnd && it.right.is_number_literal()
                }
                AstKind::StaticMemberExpression(_) => true,
                _ => false,
            };
            if self.is_frozen(reference) && !is_harmless {
                self.steering.extend(self.symbol(reference));
            }
        }
        for symbol in self.steering.clone() {
            if let AstKind::VariableDeclarator(it) = tree.semantic.symbol_declaration(symbol).kind()
                && it.init.as_ref().is_some_and(|init| !init.is_function())
            {
                self.freeze(it.span);
            }
            for node in tree.references(symbol) {
                match tree.parent(node.id()) {
                    AstKind::AssignmentExpression(it) if it.left.span() == node.span() => {
                        self.freeze(it.span)
                    }
                    AstKind::UpdateExpression(it) => self.freeze(it.span),
                    _ => {}
                }
            }
        }
        for function in tree.named_functions() {
            for (position, parameter) in function.parameters.items.iter().enumerate() {
                let name = parameter.pattern.get_binding_identifier();
                if name.is_some_and(|name| self.steers(name.symbol_id())) {
                    for call in tree.calls(function.symbol) {
                        call.arguments.get(position).inspect(|it| self.freeze(it.span()));
                    }
                }
            }
        }
    }

    pub fn steers(&self, symbol: SymbolId) -> bool {
        self.steering.contains(&symbol)
    }

    /// One of the nodes that may be changed and that `accept` makes something of.
    pub fn pick<T: Clone>(
        &self,
        g: &mut Generator,
        accept: impl Fn(&'t AstNode<'a>) -> Option<T>,
    ) -> Option<T> {
        let open = self.nodes().filter(|node| !self.is_frozen(&node.span()));
        g.choose.pick_if_any(&open.filter_map(accept).collect::<Vec<_>>())
    }

    /// Whether the node is a statement that another can be put in front of.
    pub fn is_in_list(&self, node: &AstNode) -> bool {
        !matches!(node.kind(), AstKind::Program(_) | AstKind::Directive(_) | AstKind::Hashbang(_))
            && matches!(
                self.tree.parent(node.id()),
                AstKind::Program(_) | AstKind::FunctionBody(_) | AstKind::BlockStatement(_)
            )
    }

    /// The outermost function around the node.
    pub fn outermost_function(&self, node: &AstNode) -> Option<AstKind<'a>> {
        let ancestors = self.tree.semantic.nodes().ancestor_kinds(node.id());
        ancestors.filter(|kind| kind.is_function_like()).last()
    }

    /// Whether the node is in a function that is worth changing. Of a generated program's, only the
    /// subjects can take any statement without a cycle of calls.
    pub fn is_in_subject(&self, node: &AstNode) -> bool {
        match self.outermost_function(node) {
            Some(AstKind::Function(it)) if self.is_generated => {
                it.id.as_ref().is_some_and(|id| id.name.starts_with('f'))
            }
            other => other.is_some() && !self.is_generated,
        }
    }

    /// The variables that are declared before the node and can be named there.
    pub fn visible(&self, node: &AstNode) -> Vec<Visible<'t>> {
        let (semantic, scoping) = (&self.tree.semantic, self.tree.semantic.scoping());
        let scopes = scoping.scope_ancestors(node.scope_id());
        let mut symbols: Vec<_> = scopes.flat_map(|it| scoping.iter_bindings_in(it)).collect();
        symbols.sort_unstable();
        symbols.retain(|&symbol| {
            (self.start + 1..=node.span().start)
                .contains(&semantic.symbol_declaration(symbol).span().end)
                && scoping.find_binding(node.scope_id(), scoping.symbol_ident(symbol))
                    == Some(symbol)
        });
        let describe = |symbol| {
            let is_constant = scoping.symbol_flags(symbol).contains(SymbolFlags::ConstVariable);
            Some(Visible {
                name: scoping.symbol_name(symbol),
                ty: self.type_of(symbol)?,
                is_assignable: !is_constant && !self.steers(symbol),
            })
        };
        symbols.into_iter().filter_map(describe).collect()
    }

    /// What the run saw, or else a guess. `Ty::Obj` is any object here, and `Ty::Int` any number.
    pub fn type_of(&self, symbol: SymbolId) -> Option<Ty> {
        if let Some(facts) = self.tree.references(symbol).find_map(|it| self.profile.at(it)) {
            return facts.values[0].ty();
        }
        let declared = match self.tree.semantic.symbol_declaration(symbol).kind() {
            AstKind::Function(_) => Some(Ty::Func),
            AstKind::VariableDeclarator(it) if it.id.is_binding_identifier() => {
                it.init.as_ref().and_then(|init| self.type_of_value(init))
            }
            _ => None,
        };
        let by_use = |node: &AstNode| match self.tree.parent(node.id()) {
            AstKind::CallExpression(it) if it.callee.span() == node.span() => Some(Ty::Func),
            AstKind::ComputedMemberExpression(it) if it.object.span() == node.span() => {
                Some(Ty::Arr)
            }
            AstKind::StaticMemberExpression(it) => Some(match it.property.name.as_str() {
                "length" | "push" | "pop" => Ty::Arr,
                "charAt" | "charCodeAt" | "substring" => Ty::Str,
                "call" | "apply" | "prototype" => Ty::Func,
                _ => Ty::Obj,
            }),
            AstKind::BinaryExpression(it)
                if is_numeric(it.operator) || it.operator.is_compare() =>
            {
                Some(Ty::Int)
            }
            AstKind::UpdateExpression(_) => Some(Ty::Int),
            _ => None,
        };
        declared.or_else(|| self.tree.references(symbol).find_map(by_use))
    }

    fn type_of_value(&self, value: &Expression) -> Option<Ty> {
        Some(match value {
            Expression::NumericLiteral(_) => Ty::Int,
            Expression::UnaryExpression(it) if it.operator.is_arithmetic() => Ty::Int,
            Expression::BinaryExpression(it) if is_numeric(it.operator) => Ty::Int,
            Expression::StringLiteral(_) | Expression::TemplateLiteral(_) => Ty::Str,
            Expression::ArrayExpression(_) => Ty::Arr,
            Expression::NewExpression(it) if self.tree.text(&it.callee).ends_with("Array") => {
                Ty::Arr
            }
            Expression::ObjectExpression(_) | Expression::NewExpression(_) => Ty::Obj,
            _ if value.is_function() => Ty::Func,
            _ => return None,
        })
    }
}

fn is_helper(function: &Function) -> bool {
    function.id.as_ref().is_some_and(|id| prelude::HELPERS.contains(&id.name.as_str()))
}

pub fn is_numeric(operator: BinaryOperator) -> bool {
    operator.is_arithmetic() || operator.is_bitwise()
}

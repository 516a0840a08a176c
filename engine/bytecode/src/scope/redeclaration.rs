//! Which declarations may share a name.
//!
//! In one scope, a `let`, a `const`, a class or an import shares its name with nothing. Neither
//! does a function in a block or at the top of a module; at any other top level it is like a `var`.
//! A `var` counts as declared in each block that it rises through. Annex B makes two exceptions:
//! plain functions may repeat each other in a sloppy block, and a `var` may repeat a `catch`
//! parameter that is just a name.

use oxc_ast::ast::{
    BlockStatement, Class, Function, MethodDefinitionKind, PropertyKey, Statement,
    VariableDeclaration,
};
use oxc_span::Span;
use rustc_hash::{FxHashMap, FxHashSet};

use super::hoist::Hoisted;
use super::resolve::Resolver;
use super::*;
use crate::FunctionKind;

impl<'a> Resolver<'a> {
    pub(super) fn redeclared(&mut self, name: Name<'_>) {
        self.fail(name.span.start, format!("Identifier '{}' has already been declared", name.text));
    }

    /// Like `declare_in`, for a name that the scope must not have yet. A scope's parameters,
    /// variables and functions are declared before these.
    pub(super) fn declare_unique(
        &mut self,
        name: Name<'a>,
        kind: BindingKind,
        initialized: Span,
    ) -> BindingId {
        if self.own_binding(name.text).is_some() {
            self.redeclared(name);
        }
        self.declare_in(name.text, kind, initialized)
    }

    pub(super) fn declare_block_function(&mut self, function: &Function<'a>) {
        let name = function_name(function);
        let is_repeatable =
            !(self.out.scope(self.current).strict || function.r#async || function.generator);
        if let Some(earlier) = self.own_binding(name.text)
            && !(is_repeatable && self.out.binding(earlier).is_repeatable)
        {
            self.redeclared(name);
        }
        let id = self.declare(name.text, BindingKind::Let);
        self.out.bindings[id.0].is_repeatable = is_repeatable;
    }

    /// Checks a `var` against the blocks around it.
    pub(super) fn check_vars(&mut self, declaration: &VariableDeclaration<'a>) {
        let function = self.out.scope(self.current).function;
        for name in declared_names(declaration) {
            let is_in_block = |binding: &&Binding<'_>| {
                let scope = self.out.scope(binding.scope);
                scope.kind == ScopeKind::Block && scope.function == function
            };
            let namesakes = self.namesakes(name.text).map(|id| self.out.binding(id));
            if namesakes.take_while(is_in_block).any(|it| it.kind != BindingKind::Caught) {
                self.redeclared(name);
            }
        }
    }

    /// Checks the declarations of a script, a module or a sloppy `eval`, of which not all become
    /// bindings that `declare_unique` would see.
    pub(super) fn check_top_level(&mut self, statements: &[Statement<'a>], goal: Goal<'_>) {
        let mut taken = FxHashSet::from_iter(Hoisted::from(statements).vars);
        for name in statements.iter().filter_map(declared_function).map(function_name) {
            if !taken.insert(name.text) && matches!(goal, Goal::Module) {
                self.redeclared(name);
            }
        }
        for name in lexical_names(statements) {
            if !taken.insert(name.text) {
                self.redeclared(name);
            }
        }
    }

    /// Only a sloppy `function` with nothing but names for parameters may repeat one.
    pub(super) fn check_parameters(&mut self, function: FunctionSyntax<'_, 'a>) {
        let is_sloppy = !self.out.scope(self.current).strict;
        if is_sloppy && function.kind == FunctionKind::Normal && function.has_simple_parameters() {
            return;
        }
        let mut taken = FxHashSet::default();
        if let Some(name) = function.parameter_names().find(|name| !taken.insert(name.text)) {
            self.redeclared(name);
        }
    }

    /// Checks a body that will get a scope of its own against the function's parameters.
    pub(super) fn check_body(&mut self, statements: &[Statement<'a>]) {
        for name in lexical_names(statements) {
            let parameter = self.parameter(name.text).map(|id| self.out.binding(id).kind);
            if parameter.is_some_and(|kind| kind != BindingKind::Arguments) {
                self.redeclared(name);
            }
        }
    }

    /// Checks the block of a `catch` against its parameter, whose scope is the current one.
    pub(super) fn check_catch_body(&mut self, body: &BlockStatement<'a>) {
        let functions = body.body.iter().filter_map(declared_function).map(function_name);
        for name in lexical_names(&body.body).chain(functions) {
            if self.own_binding(name.text).is_some() {
                self.redeclared(name);
            }
        }
    }

    /// Only a getter and a setter may share a private name, and both or neither must be static.
    pub(super) fn check_private_names(&mut self, class: &Class<'a>) {
        let mut partners = FxHashMap::default();
        for element in &class.body.body {
            let Some(PropertyKey::PrivateIdentifier(key)) = element.property_key() else {
                continue;
            };
            let (kind, is_static) = (element.method_definition_kind(), element.r#static());
            let partner = match kind {
                Some(MethodDefinitionKind::Get) => Some((MethodDefinitionKind::Set, is_static)),
                Some(MethodDefinitionKind::Set) => Some((MethodDefinitionKind::Get, is_static)),
                _ => None,
            };
            match partners.get_mut(key.name.as_str()) {
                None => _ = partners.insert(key.name.as_str(), partner),
                Some(expected) => {
                    if partner.is_none() || expected.take() != kind.map(|kind| (kind, is_static)) {
                        self.redeclared(self.private_name(key));
                    }
                }
            }
        }
    }
}

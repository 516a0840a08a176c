//! Opens scopes and fills them with their bindings.

use oxc_ast::ast::{
    BindingPattern, Program, Statement, VariableDeclaration, VariableDeclarationKind,
};
use oxc_span::{GetSpan, Span};
use rustc_hash::FxHashSet;

use super::hoist::Hoisted;
use super::resolve::Resolver;
use super::*;
use crate::{FunctionKind, GlobalKind};

/// What a method takes from its class or its object literal.
#[derive(Clone, Copy, Default)]
pub(super) struct Owner {
    pub home: Option<BindingId>,
    /// For a constructor.
    pub fields: Option<BindingId>,
}

impl<'a> Resolver<'a> {
    pub(super) fn open(&mut self, span: Span, kind: ScopeKind) {
        let id = ScopeId(self.out.scopes.len());
        let outer = self.out.scopes.get(self.current.0);
        let scope = Scope {
            kind,
            parent: outer.map(|_| self.current),
            function: match (kind, outer) {
                (ScopeKind::Body | ScopeKind::Block | ScopeKind::With, Some(outer)) => {
                    outer.function
                }
                _ => id,
            },
            bindings: Vec::new(),
            context_size: 0,
            context_depth: 0,
            strict: outer.is_some_and(|outer| outer.strict),
            maps_arguments: false,
            only_parameters: false,
            object: None,
            nearest_object: None,
            start: span.start,
        };
        self.out.scopes.push(scope);
        self.out.by_start.insert((span.start, kind), id);
        self.current = id;
    }

    pub(super) fn close(&mut self) {
        let scope = &self.out.scopes[self.current.0];
        for &binding in &scope.bindings {
            let name = self.out.bindings[binding.0].name;
            match self.shadowed[binding.0] {
                Some(outer) => self.visible.insert(name, outer),
                None => self.visible.remove(name),
            };
        }
        self.current = scope.parent.unwrap_or(self.current);
    }

    pub(super) fn own_binding(&self, name: &str) -> Option<BindingId> {
        self.visible.get(name).copied().filter(|&id| self.out.binding(id).scope == self.current)
    }

    /// Gives the current scope a binding, unless it has one of that name.
    pub(super) fn declare(&mut self, name: &'a str, kind: BindingKind) -> BindingId {
        if let Some(existing) = self.own_binding(name) {
            return existing;
        }
        let id = self.add_binding(self.current, name, kind);
        self.shadowed[id.0] = self.visible.insert(name, id);
        id
    }

    /// Gives a scope a binding that no name leads to.
    pub(super) fn add_hidden(&mut self, scope: ScopeId) -> BindingId {
        self.add_binding(scope, "", BindingKind::Hidden)
    }

    fn add_binding(&mut self, scope: ScopeId, name: &'a str, kind: BindingKind) -> BindingId {
        let id = BindingId(self.out.bindings.len());
        self.out.bindings.push(Binding {
            name,
            kind,
            scope,
            initialized: Span::new(0, u32::MAX),
            is_used: false,
            starts_as_hole: false,
            slot: None,
            cell: None,
            assignments: Vec::new(),
            escapes: false,
            is_repeatable: false,
            copies: None,
        });
        self.out.scopes[scope.0].bindings.push(id);
        self.shadowed.push(None);
        id
    }

    /// Declares a binding that is initialized in this span, and only there for sure.
    pub(super) fn declare_in(&mut self, name: &'a str, kind: BindingKind, span: Span) -> BindingId {
        let id = self.declare(name, kind);
        self.out.bindings[id.0].initialized = span;
        id
    }

    /// Declares a `let`, `const` or `using`. Control passes it on the way to any code in `region`
    /// that comes later in the source.
    pub(super) fn declare_lexical(&mut self, declaration: &VariableDeclaration<'a>, region: Span) {
        let is_let = declaration.kind == VariableDeclarationKind::Let;
        let kind = if is_let { BindingKind::Let } else { BindingKind::Const };
        for declarator in &declaration.declarations {
            // Nothing can call the function between its creation and the initialization.
            let is_direct = declarator.id.is_binding_identifier() && !declaration.kind.is_using();
            let start = match &declarator.init {
                Some(init) if is_direct && init.is_function() => init.span().start,
                _ => declarator.span.end,
            };
            for name in bound_names(&declarator.id) {
                self.declare_unique(name, kind, Span::new(start.max(region.start), region.end));
            }
        }
    }

    /// Declares what the statements declare directly, but for `var`. Control enters them only at
    /// the first.
    pub(super) fn declare_block(&mut self, statements: &[Statement<'a>], region: Span) {
        for function in statements.iter().filter_map(declared_function) {
            self.declare_block_function(function);
        }
        self.declare_lexicals(statements, region);
    }

    fn declare_lexicals(&mut self, statements: &[Statement<'a>], region: Span) {
        for statement in statements {
            match Declared::by(statement).filter(Declared::is_lexical) {
                Some(Declared::Variables(declaration)) => self.declare_lexical(declaration, region),
                Some(other) => {
                    let after = Span::new(statement.span().end, region.end);
                    self.declare_unique(other.names()[0], BindingKind::Let, after);
                }
                None => {}
            }
        }
    }

    /// Opens the function's scope, with all that its parameters can see.
    pub(super) fn declare_parameters(&mut self, function: FunctionSyntax<'_, 'a>, owner: Owner) {
        self.open(function.span, ScopeKind::Function);
        let has_expressions = function.has_parameter_expressions();
        let scope = &mut self.out.scopes[self.current.0];
        scope.strict |= function.says_strict;
        scope.only_parameters = has_expressions;
        self.check_parameters(function);
        let from = |end| Span::new(if has_expressions { end } else { 0 }, u32::MAX);
        for (index, parameter) in function.parameters.iter().enumerate().rev() {
            let kind = match parameter.pattern {
                BindingPattern::BindingIdentifier(_) => BindingKind::Parameter(index),
                _ => BindingKind::PartOfParameter,
            };
            for name in bound_names(&parameter.pattern) {
                self.declare_in(name.text, kind, from(parameter.span.end));
            }
        }
        for name in function.rest.into_iter().flat_map(bound_names) {
            self.declare_in(
                name.text,
                BindingKind::PartOfParameter,
                from(function.body_span.start),
            );
        }
        if function.kind != FunctionKind::Arrow {
            self.declare_receiver(function.kind, owner);
            if matches!(function.ending, Ending::Fields { .. }) {
                self.declare("arguments", BindingKind::Forbidden);
            } else if has_expressions
                || !lexical_names(function.statements).any(|it| it.text == "arguments")
            {
                self.declare("arguments", BindingKind::Arguments);
            }
        }
        if !has_expressions {
            self.declare_body(function.statements, function.body_span);
        }
        if let Some(name) = function.own_name {
            self.declare(name, BindingKind::Callee);
        }
    }

    /// Declares `this`, `new.target` and what `super` needs.
    fn declare_receiver(&mut self, kind: FunctionKind, owner: Owner) {
        self.declare("new.target", BindingKind::NewTarget);
        if kind == FunctionKind::DerivedConstructor {
            self.declare_in("this", BindingKind::DerivedThis, Span::empty(0));
            self.declare(implicit::CONSTRUCTOR, BindingKind::Callee);
        } else {
            self.declare("this", BindingKind::This);
            self.declare_copy(implicit::CONSTRUCTOR, None);
        }
        self.declare_copy(implicit::HOME, owner.home);
        self.declare_copy(implicit::FIELDS, owner.fields);
    }

    /// Makes the name stand for the value of `source`, or for nothing.
    fn declare_copy(&mut self, name: &'a str, source: Option<BindingId>) {
        if source.is_some() {
            let id = self.declare(name, BindingKind::Copy);
            self.out.bindings[id.0].copies = source;
        } else if self.lookup(name).is_some() {
            self.declare(name, BindingKind::Forbidden);
        }
    }

    /// Declares the variables and functions of a function's body, a module or a strict `eval`.
    pub(super) fn declare_body(&mut self, statements: &[Statement<'a>], region: Span) {
        let hoisted = Hoisted::from(statements);
        for name in hoisted.vars {
            let parameter = self.parameter(name).filter(|_| self.own_binding(name).is_none());
            let id = self.declare(name, BindingKind::Var);
            if let Some(parameter) = parameter {
                self.out.bindings[id.0].copies = Some(parameter);
                self.out.bindings[parameter.0].is_used = true;
            }
        }
        if !self.out.scope(self.current).strict {
            for (name, start) in hoisted.block_functions {
                if self.parameter(name).is_none() {
                    let id = self.declare(name, BindingKind::Var);
                    self.out.function_vars.insert(start, VarTarget::Binding(id));
                }
            }
        }
        for function in statements.iter().filter_map(declared_function) {
            self.declare(function_name(function).text, BindingKind::Var);
        }
        self.declare_lexicals(statements, region);
    }

    /// The parameter of the current function that has this name, or its arguments object.
    pub(super) fn parameter(&self, name: &str) -> Option<BindingId> {
        let mut id = *self.visible.get(name)?;
        id = self.out.binding(id).copies.unwrap_or(id);
        let binding = self.out.binding(id);
        let is_parameter = matches!(
            binding.kind,
            BindingKind::Parameter(_) | BindingKind::PartOfParameter | BindingKind::Arguments
        );
        (is_parameter && binding.scope == self.out.scope(self.current).function).then_some(id)
    }

    /// Opens the outermost scope, and gives what the program shares with others instead.
    pub(super) fn declare_program(&mut self, program: &Program<'a>, goal: Goal<'a>) -> Interface {
        if let Goal::Eval(Some(outer)) = goal {
            self.reopen(outer);
        }
        self.open(program.span, ScopeKind::Program);
        let strict = program.has_use_strict_directive() || goal.is_strict();
        self.out.scopes[self.current.0].strict = strict;
        if !matches!(goal, Goal::Eval(Some(_))) {
            self.declare("this", BindingKind::This);
        }
        let (statements, mut interface) = (&program.body, Interface::default());
        match goal {
            Goal::Module => {
                self.check_top_level(statements, goal);
                self.declare_body(statements, program.span);
                interface.module = self.declare_module(statements);
            }
            Goal::Eval(_) if strict => self.declare_body(statements, program.span),
            Goal::Eval(_) => {
                self.check_top_level(statements, goal);
                self.declare_outer_vars(statements, &mut interface.globals);
                self.declare_lexicals(statements, program.span);
            }
            Goal::Script => {
                self.check_top_level(statements, goal);
                for declared in
                    statements.iter().filter_map(Declared::by).filter(Declared::is_lexical)
                {
                    let is_const =
                        matches!(declared, Declared::Variables(it) if it.kind.is_const());
                    let kind = if is_const { GlobalKind::Const } else { GlobalKind::Let };
                    let names = declared.names().into_iter();
                    interface.globals.extend(names.map(|name| (name.text.to_owned(), kind)));
                }
                self.declare_outer_vars(statements, &mut interface.globals);
                self.out.declared_globals.extend(interface.globals.iter().map(|it| it.0.clone()));
            }
        }
        interface
    }

    /// Declares the variables and functions of a script or a sloppy `eval`, which outlive it.
    fn declare_outer_vars(
        &mut self,
        statements: &[Statement<'a>],
        globals: &mut Vec<(String, GlobalKind)>,
    ) {
        // Of several functions with one name, the last decides the order.
        let mut seen = FxHashSet::default();
        let functions: Vec<_> = statements.iter().filter_map(declared_function).collect();
        let mut names: Vec<_> = functions.iter().rev().map(|it| function_name(it).text).collect();
        names.retain(|&name| seen.insert(name));
        let Hoisted { mut vars, block_functions } = Hoisted::from(statements);
        vars.retain(|&name| seen.insert(name));

        let mut added = Vec::new();
        let is_sloppy = !self.out.scope(self.current).strict;
        for (name, start) in block_functions.into_iter().filter(|_| is_sloppy) {
            if let Some(target) = self.outer_var(name) {
                self.out.function_vars.insert(start, target);
                added.extend(seen.insert(name).then_some((name, GlobalKind::BlockFunctionVar)));
            }
        }
        for function in functions {
            let target = self.outer_var(function_name(function).text);
            self.out.function_vars.extend(target.map(|target| (function.span.start, target)));
        }
        added.extend(names.into_iter().rev().map(|name| (name, GlobalKind::Function)));
        added.extend(vars.into_iter().map(|name| (name, GlobalKind::Var)));
        for (name, kind) in added {
            match self.outer_var(name) {
                Some(VarTarget::Global) => globals.push((name.to_owned(), kind)),
                Some(VarTarget::Object(object)) => self.out.added_variables.push((object, name)),
                Some(VarTarget::Binding(_)) => {}
                None => self.redeclared(Name { text: name, span: Span::empty(0) }),
            }
        }
    }
}

//! Opens scopes and fills them with their bindings.

use oxc_ast::ast::{Program, Statement, VariableDeclaration};
use oxc_span::{GetSpan, Span};
use rustc_hash::FxHashSet;

use super::hoist::{Hoisted, declared_names, lexical_declaration};
use super::resolve::Resolver;
use super::{
    Binding, BindingId, BindingKind, FunctionSyntax, Goal, Scope, ScopeId, ScopeKind, bound_name,
    declared_function, function_name,
};
use crate::GlobalKind;

impl<'a> Resolver<'a> {
    pub(super) fn open(&mut self, span: Span, kind: ScopeKind) {
        let id = ScopeId(self.out.scopes.len());
        let outer = self.out.scopes.get(self.current.0);
        let scope = Scope {
            parent: outer.map(|_| self.current),
            function: match (kind, outer) {
                (ScopeKind::Body | ScopeKind::Block, Some(outer)) => outer.function,
                _ => id,
            },
            bindings: Vec::new(),
            context_size: 0,
            context_depth: 0,
            strict: outer.is_some_and(|outer| outer.strict),
            maps_arguments: false,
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
        let id = BindingId(self.out.bindings.len());
        self.out.bindings.push(Binding {
            name,
            kind,
            scope: self.current,
            initialized: Span::new(0, u32::MAX),
            is_used: false,
            starts_as_hole: false,
            slot: None,
            assignments: Vec::new(),
            escapes: false,
            copies: None,
        });
        self.out.scopes[self.current.0].bindings.push(id);
        self.shadowed.push(self.visible.insert(name, id));
        id
    }

    /// Declares a `let` or `const`. Control passes it on the way to any code in `region` that
    /// comes later in the source.
    pub(super) fn declare_lexical(&mut self, declaration: &VariableDeclaration<'a>, region: Span) {
        let kind = if declaration.kind.is_const() { BindingKind::Const } else { BindingKind::Let };
        for declarator in &declaration.declarations {
            let id = self.declare(bound_name(&declarator.id).name.as_str(), kind);
            let start = match &declarator.init {
                // Nothing can call the function between its creation and the initialization.
                Some(init) if init.is_function() => init.span().start,
                _ => declarator.span.end,
            };
            self.out.bindings[id.0].initialized = Span::new(start.max(region.start), region.end);
        }
    }

    /// Declares what the statements declare directly. Control enters them only at the first.
    pub(super) fn declare_block(&mut self, statements: &[Statement<'a>], region: Span) {
        for statement in statements {
            if let Some(declaration) = lexical_declaration(statement) {
                self.declare_lexical(declaration, region);
            } else if let Some(function) = declared_function(statement) {
                self.declare(function_name(function).name.as_str(), BindingKind::Let);
            }
        }
    }

    /// Opens the function's scope, with all that default parameters can see.
    pub(super) fn declare_parameters(&mut self, function: FunctionSyntax<'_, 'a>) {
        self.open(function.span, ScopeKind::Function);
        self.out.scopes[self.current.0].strict |= function.says_strict;
        let has_defaults = function.has_defaults();
        for (index, parameter) in function.parameters.items.iter().enumerate().rev() {
            let name = bound_name(&parameter.pattern).name.as_str();
            let id = self.declare(name, BindingKind::Parameter(index));
            if has_defaults {
                self.out.bindings[id.0].initialized.start = parameter.span.end;
            }
        }
        if !function.is_arrow {
            self.declare("this", BindingKind::This);
            self.declare("new.target", BindingKind::NewTarget);
            let mut lexicals =
                function.statements.iter().filter_map(lexical_declaration).flat_map(declared_names);
            if has_defaults || !lexicals.any(|name| name == "arguments") {
                self.declare("arguments", BindingKind::Arguments);
            }
        }
        if !has_defaults {
            self.declare_body(function.statements, function.body_span);
        }
        if let Some(name) = function.own_name {
            self.declare(name, BindingKind::Callee);
        }
    }

    /// Declares the variables and functions of a function's body, or of a strict `eval`.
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
                    self.out.block_function_vars.insert(start, Some(id));
                }
            }
        }
        for function in statements.iter().filter_map(declared_function) {
            self.declare(function_name(function).name.as_str(), BindingKind::Var);
        }
        self.declare_block(statements, region);
    }

    /// The parameter of the current function that has this name, or its arguments object.
    fn parameter(&self, name: &str) -> Option<BindingId> {
        let mut id = *self.visible.get(name)?;
        id = self.out.binding(id).copies.unwrap_or(id);
        let binding = self.out.binding(id);
        let is_parameter =
            matches!(binding.kind, BindingKind::Parameter(_) | BindingKind::Arguments);
        (is_parameter && binding.scope == self.out.scope(self.current).function).then_some(id)
    }

    /// Opens the outermost scope, and gives the declarations that are global instead.
    pub(super) fn declare_program(
        &mut self,
        program: &Program<'a>,
        goal: Goal,
    ) -> Vec<(String, GlobalKind)> {
        self.open(program.span, ScopeKind::Script);
        let strict = program.has_use_strict_directive();
        self.out.scopes[self.current.0].strict = strict;
        self.declare("this", BindingKind::This);
        if goal == Goal::Eval && strict {
            self.declare_body(&program.body, program.span);
            return Vec::new();
        }

        let mut globals = Vec::new();
        for declaration in program.body.iter().filter_map(lexical_declaration) {
            let kind =
                if declaration.kind.is_const() { GlobalKind::Const } else { GlobalKind::Let };
            match goal {
                Goal::Script => {
                    globals.extend(declared_names(declaration).map(|name| (name, kind)))
                }
                Goal::Eval => self.declare_lexical(declaration, program.span),
            }
        }

        // Of several functions with one name, the last decides the order.
        let mut seen = FxHashSet::default();
        let functions = program.body.iter().rev().filter_map(declared_function);
        let mut functions: Vec<_> = functions.map(|it| function_name(it).name.as_str()).collect();
        functions.retain(|&name| seen.insert(name));
        let Hoisted { mut vars, block_functions } = Hoisted::from(&program.body);
        vars.retain(|&name| seen.insert(name));
        if !strict {
            for (name, start) in block_functions {
                self.out.block_function_vars.insert(start, None);
                if seen.insert(name) {
                    globals.push((name, GlobalKind::BlockFunctionVar));
                }
            }
        }
        globals.extend(functions.into_iter().rev().map(|name| (name, GlobalKind::Function)));
        globals.extend(vars.into_iter().map(|name| (name, GlobalKind::Var)));
        globals.into_iter().map(|(name, kind)| (name.to_owned(), kind)).collect()
    }
}

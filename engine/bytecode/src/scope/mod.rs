//! Scope analysis: which binding each name means, which bindings closures capture, and which
//! accesses may come before initialization.
//!
//! The results are side tables keyed by source position. `this`, `new.target` and `arguments` are
//! bindings like any other, so arrows capture them with no further machinery.

mod declare;
mod hoist;
mod resolve;

use oxc_ast::ast::{ArrowFunctionExpression, Expression, FormalParameters, Function, Statement};
use oxc_span::{GetSpan, Span};
use rustc_hash::FxHashMap;

use crate::FunctionKind;
use crate::survey::refused;
pub(crate) use hoist::{bound_name, declared_function, function_name};
pub(crate) use resolve::analyze;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Goal {
    Script,
    Eval,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct ScopeId(pub usize);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct BindingId(pub usize);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum ScopeKind {
    Script,
    /// The parameters of a function, and unless it has a `Body` scope, its declarations.
    Function,
    /// The declarations of a function with default parameters, which must not see them.
    Body,
    /// A block, a `switch`, the head of a loop, or the parameter of a `catch`.
    Block,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum BindingKind {
    /// A `var`, or a function declared at the top of a function.
    Var,
    /// A `let`, a `catch` parameter, or a function declared in a block.
    Let,
    Const,
    /// The index is that of the last parameter with the name.
    Parameter(usize),
    Arguments,
    /// The name of a function expression, inside itself.
    Callee,
    This,
    NewTarget,
}

pub(crate) struct Binding<'a> {
    pub name: &'a str,
    pub kind: BindingKind,
    pub scope: ScopeId,
    /// The part of the scope that control reaches only through the initialization.
    initialized: Span,
    pub is_used: bool,
    /// Whether some access may come before the initialization.
    pub starts_as_hole: bool,
    /// The place in the scope's context, if a closure or the arguments object shares the binding.
    pub slot: Option<u32>,
    /// Where the binding is assigned, in rising order.
    assignments: Vec<u32>,
    /// Whether it has any use but reading `name.length` and `name[key]`.
    escapes: bool,
    /// For a `var` in a `Body` scope, the parameter of the same name, whose value it starts with.
    pub copies: Option<BindingId>,
}

impl Binding<'_> {
    pub fn is_assigned_in(&self, span: Span) -> bool {
        let first = self.assignments.partition_point(|&position| position < span.start);
        self.assignments.get(first).is_some_and(|&position| position < span.end)
    }
}

pub(crate) struct Scope {
    pub parent: Option<ScopeId>,
    /// The `Function` or `Script` scope of the code that this scope is part of.
    pub function: ScopeId,
    pub bindings: Vec<BindingId>,
    /// The scope has a context unless this is 0.
    pub context_size: u32,
    /// How many contexts the chain has inside this scope.
    pub context_depth: u16,
    pub strict: bool,
    pub maps_arguments: bool,
    start: u32,
}

/// What a name means at one place. Globals have none.
#[derive(Clone, Copy)]
pub(crate) struct Reference {
    pub binding: BindingId,
    pub may_be_hole: bool,
}

#[derive(Default)]
pub(crate) struct Scopes<'a> {
    pub scopes: Vec<Scope>,
    pub bindings: Vec<Binding<'a>>,
    by_start: FxHashMap<(u32, ScopeKind), ScopeId>,
    references: FxHashMap<u32, Reference>,
    block_function_vars: FxHashMap<u32, Option<BindingId>>,
}

impl<'a> Scopes<'a> {
    pub fn scope(&self, id: ScopeId) -> &Scope {
        &self.scopes[id.0]
    }

    pub fn binding(&self, id: BindingId) -> &Binding<'a> {
        &self.bindings[id.0]
    }

    /// The scope that the node at `span` opens.
    pub fn opened_by(&self, span: Span, kind: ScopeKind) -> ScopeId {
        self.by_start[&(span.start, kind)]
    }

    /// Resolves the identifier, `this` or `new.target` at `span`.
    pub fn reference(&self, span: Span) -> Option<Reference> {
        self.references.get(&span.start).copied()
    }

    /// The `var` to which Annex B copies a function in a block, if there is one: a local binding,
    /// or else a global.
    pub fn block_function_var(&self, function: &Function<'_>) -> Option<Option<BindingId>> {
        self.block_function_vars.get(&function.span.start).copied()
    }
}

/// What functions, methods and arrows have in common.
#[derive(Clone, Copy)]
pub(crate) struct FunctionSyntax<'n, 'a> {
    pub span: Span,
    /// What `toString` gives.
    pub text: Span,
    pub is_arrow: bool,
    pub says_strict: bool,
    /// The name of a function expression.
    pub own_name: Option<&'a str>,
    pub parameters: &'n FormalParameters<'a>,
    pub body_span: Span,
    pub statements: &'n [Statement<'a>],
    /// The body of an arrow without braces.
    pub result: Option<&'n Expression<'a>>,
}

impl<'n, 'a> FunctionSyntax<'n, 'a> {
    pub fn of_function(function: &'n Function<'a>) -> Self {
        let Some(body) = &function.body else { refused() };
        let own_name = function.id.as_ref().filter(|_| function.is_expression());
        FunctionSyntax {
            span: function.span,
            text: function.span,
            is_arrow: false,
            says_strict: function.has_use_strict_directive(),
            own_name: own_name.map(|id| id.name.as_str()),
            parameters: &function.params,
            body_span: body.span,
            statements: &body.statements,
            result: None,
        }
    }

    pub fn of_arrow(arrow: &'n ArrowFunctionExpression<'a>) -> Self {
        FunctionSyntax {
            span: arrow.span,
            text: arrow.span,
            is_arrow: true,
            says_strict: arrow.has_use_strict_directive(),
            own_name: None,
            parameters: &arrow.params,
            body_span: arrow.body.span(),
            statements: arrow.get_function_body().map_or(&[], |body| &body.statements),
            result: arrow.get_expression(),
        }
    }

    /// The kind, unless the function is a method.
    pub fn kind(&self) -> FunctionKind {
        if self.is_arrow { FunctionKind::Arrow } else { FunctionKind::Normal }
    }

    pub fn has_defaults(&self) -> bool {
        self.parameters.items.iter().any(|parameter| parameter.initializer.is_some())
    }
}

//! Scope analysis: which binding each name means, which bindings closures capture, and which
//! accesses may come before initialization. It also finds the early errors that depend on scopes:
//! redeclarations, and uses of `super`, `new.target`, `arguments` or a private name where there is
//! none.
//!
//! The results are side tables keyed by source position. `this`, `new.target`, `arguments`, `super`
//! and private names are bindings like any other, so arrows and `eval` see them with no further
//! machinery.

mod class;
mod declare;
mod eval;
mod hoist;
mod module;
mod redeclaration;
mod resolve;
mod syntax;
mod visit;

use std::rc::Rc;

use oxc_ast::ast::Function;
use oxc_span::Span;
use rustc_hash::{FxHashMap, FxHashSet};

pub(crate) use crate::outer_scope::{BindingKind, ScopeKind};
use crate::{GlobalKind, Linkage, OuterScope};
pub(crate) use resolve::analyze;
pub(crate) use syntax::*;

/// The names of bindings that no program can spell.
pub(crate) mod implicit {
    /// The object whose prototype `super.x` reads.
    pub const HOME: &str = "super";
    /// The constructor whose prototype `super()` calls.
    pub const CONSTRUCTOR: &str = "super()";
    /// The function that gives an instance its fields.
    pub const FIELDS: &str = "class fields";
    pub const STATIC_HOME: &str = "static super";
    /// The name of a class, inside itself.
    pub const CLASS: &str = "class";
    /// The computed key of a field.
    pub const KEY: &str = "field key";
    pub const DEFAULT_EXPORT: &str = "*default*";
}

#[derive(Clone, Copy)]
pub(crate) enum Goal<'a> {
    Script,
    Module,
    /// A direct `eval` has a scope around it.
    Eval(Option<&'a Rc<OuterScope>>),
}

impl Goal<'_> {
    /// Whether the code is strict even without a directive.
    pub fn is_strict(self) -> bool {
        match self {
            Goal::Module => true,
            Goal::Eval(Some(outer)) => outer.is_strict(),
            Goal::Script | Goal::Eval(None) => false,
        }
    }
}

/// What a program shares with others.
#[derive(Default)]
pub(crate) struct Interface {
    pub globals: Vec<(String, GlobalKind)>,
    pub module: Linkage,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct ScopeId(pub usize);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct BindingId(pub usize);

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
    /// The place of its cell in the module's context, if it is imported or exported.
    pub cell: Option<u32>,
    /// Where the binding is assigned, in rising order.
    assignments: Vec<u32>,
    /// Whether it has any use but reading `name.length` and `name[key]`.
    escapes: bool,
    /// Whether it is a plain function in a sloppy block, which Annex B lets another one repeat.
    is_repeatable: bool,
    /// The binding whose value it starts with. For a `var` in a `Body` scope, that is the parameter
    /// of the same name.
    pub copies: Option<BindingId>,
}

impl Binding<'_> {
    pub fn is_in_register(&self) -> bool {
        self.slot.is_none() && self.cell.is_none()
    }

    pub fn is_assigned_in(&self, span: Span) -> bool {
        let first = self.assignments.partition_point(|&position| position < span.start);
        self.assignments.get(first).is_some_and(|&position| position < span.end)
    }
}

pub(crate) struct Scope {
    pub kind: ScopeKind,
    pub parent: Option<ScopeId>,
    /// The `Function` or `Program` scope of the code that this scope is part of.
    pub function: ScopeId,
    pub bindings: Vec<BindingId>,
    /// The scope has a context unless this is 0.
    pub context_size: u32,
    /// How many contexts the chain has inside this scope.
    pub context_depth: u16,
    pub strict: bool,
    pub maps_arguments: bool,
    /// Whether this is a `Function` scope whose declarations are in a `Body` scope.
    only_parameters: bool,
    /// Holds the object of a `with`, or the variables that `eval` adds to a function.
    pub object: Option<BindingId>,
    /// The innermost scope that has an object: this one, or one around it.
    pub nearest_object: Option<ScopeId>,
    start: u32,
}

/// What a name means at one place. Globals have none.
#[derive(Clone, Copy)]
pub(crate) struct Reference {
    pub binding: BindingId,
    pub may_be_hole: bool,
}

/// Where the `var` of a function declaration is.
#[derive(Clone, Copy)]
pub(crate) enum VarTarget {
    Global,
    Binding(BindingId),
    /// In the object that this binding holds.
    Object(BindingId),
}

#[derive(Default)]
pub(crate) struct Scopes<'a> {
    pub scopes: Vec<Scope>,
    pub bindings: Vec<Binding<'a>>,
    by_start: FxHashMap<(u32, ScopeKind), ScopeId>,
    references: FxHashMap<u32, Reference>,
    implicit: FxHashMap<(u32, &'static str), Reference>,
    function_vars: FxHashMap<u32, VarTarget>,
    eval_scopes: FxHashMap<u32, Rc<OuterScope>>,
    /// The variables that this `eval` adds to a function, each with the binding of their object.
    pub added_variables: Vec<(BindingId, &'a str)>,
    /// The globals that this script declares, and which so exist while it runs.
    pub declared_globals: FxHashSet<String>,
    /// Whether this module has an `await` outside its functions.
    pub awaits: bool,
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

    /// A binding that the node at `span` uses or declares without naming it.
    pub fn implicit(&self, span: Span, name: &'static str) -> Option<Reference> {
        self.implicit.get(&(span.start, name)).copied()
    }

    /// For a function in a block: the `var` to which Annex B copies it, if any. For one that a
    /// script or a sloppy `eval` declares: where it goes.
    pub fn function_var(&self, function: &Function<'_>) -> Option<VarTarget> {
        self.function_vars.get(&function.span.start).copied()
    }

    /// What the call at `span` can see, if it may be a direct `eval`.
    pub fn eval_scope(&self, span: Span) -> Option<&Rc<OuterScope>> {
        self.eval_scopes.get(&span.end)
    }

    /// The scopes whose objects may have a name that is used in `scope`, innermost first. Otherwise
    /// the name means `binding`, or a global.
    pub fn objects_before(
        &self,
        scope: ScopeId,
        binding: Option<BindingId>,
    ) -> impl Iterator<Item = &Scope> {
        // The name of a function expression lies outside the function's variables.
        let outermost = binding.map(|id| self.binding(id)).map_or(0, |binding| {
            binding.scope.0 + usize::from(binding.kind != BindingKind::Callee)
        });
        let outwards = |&id: &ScopeId| self.scope(self.scope(id).parent?).nearest_object;
        std::iter::successors(self.scope(scope).nearest_object, outwards)
            .take_while(move |id| id.0 >= outermost)
            .map(|id| self.scope(id))
    }

    fn outwards(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(scope), |&id| self.scope(id).parent)
    }
}

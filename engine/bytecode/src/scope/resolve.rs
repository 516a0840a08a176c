//! Ties a use of a name to its binding, and notes what that asks of the binding.

use oxc_allocator::Allocator;
use oxc_ast::ast::Program;
use oxc_ast_visit::Visit;
use oxc_span::Span;
use rustc_hash::FxHashMap;

use super::declare::Owner;
use super::*;
use crate::FunctionKind;

/// The position and the message of an early error.
type EarlyError = (u32, String);

/// Gives the program's scopes, and what it shares with other programs.
pub(crate) fn analyze<'a>(
    program: &Program<'a>,
    goal: Goal<'a>,
    allocator: &'a Allocator,
) -> Result<(Scopes<'a>, Interface), EarlyError> {
    let mut resolver = Resolver {
        out: Scopes::default(),
        allocator,
        current: ScopeId(0),
        visible: FxHashMap::default(),
        shadowed: Vec::new(),
        closures: Vec::new(),
        evals: Vec::new(),
        error: None,
    };
    resolver.out.references.reserve(program.span.end as usize / 32);
    let interface = resolver.declare_program(program, goal);
    resolver.visit_statements(&program.body);

    let Resolver { mut out, evals, error, .. } = resolver;
    for index in 0..out.scopes.len() {
        let parent = out.scopes[index].parent.map(|parent| out.scope(parent));
        let (depth, object) = parent.map_or((0, None), |it| (it.context_depth, it.nearest_object));
        let scope = &mut out.scopes[index];
        scope.context_depth = depth + u16::from(scope.context_size > 0);
        scope.nearest_object = scope.object.map(|_| ScopeId(index)).or(object);
    }
    out.describe_evals(&evals);
    error.map_or(Ok((out, interface)), Err)
}

pub(super) struct Resolver<'a> {
    pub out: Scopes<'a>,
    pub allocator: &'a Allocator,
    pub current: ScopeId,
    /// The innermost binding of each name.
    pub visible: FxHashMap<&'a str, BindingId>,
    /// For each binding, the one that it hides.
    pub shadowed: Vec<Option<BindingId>>,
    /// The scope of each open function, and the position at which its closure is created.
    pub closures: Vec<(ScopeId, u32)>,
    /// The end and the scope of each call that may be a direct `eval`.
    pub evals: Vec<(u32, ScopeId)>,
    error: Option<EarlyError>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Access {
    Read,
    /// A read of `name.length` or `name[key]`.
    Peek,
    Assign,
    Initialize,
}

impl<'a> Resolver<'a> {
    pub(super) fn fail(&mut self, position: u32, message: impl Into<String>) {
        self.error.get_or_insert_with(|| (position, message.into()));
    }

    pub(super) fn lookup(&self, name: &str) -> Option<BindingId> {
        let id = *self.visible.get(name)?;
        (self.out.binding(id).kind != BindingKind::Forbidden).then_some(id)
    }

    /// The bindings of a name in the open scopes, innermost first.
    pub(super) fn namesakes(&self, name: &str) -> impl Iterator<Item = BindingId> + use<'_, 'a> {
        std::iter::successors(self.visible.get(name).copied(), |id| self.shadowed[id.0])
    }

    pub(super) fn resolve(&mut self, name: Name<'_>, access: Access) {
        let Some(&id) = self.visible.get(name.text) else { return };
        if self.out.binding(id).kind == BindingKind::Forbidden {
            return self.fail(name.span.start, format!("'{}' is not allowed here", name.text));
        }
        let reference = self.use_binding(id, name.span.start, access);
        self.out.references.insert(name.span.start, reference);
    }

    /// Like `resolve`, for a name that cannot be a global.
    pub(super) fn resolve_local(&mut self, name: Name<'_>) {
        if self.lookup(name.text).is_none() {
            self.fail(name.span.start, format!("'{}' is not defined here", name.text));
        }
        self.resolve(name, Access::Read);
    }

    /// Resolves a name that the node at `span` implies, and tells whether it has a binding.
    pub(super) fn resolve_implicit(&mut self, name: &'static str, span: Span) -> bool {
        let Some(id) = self.lookup(name) else { return false };
        let reference = self.use_binding(id, span.start, Access::Read);
        self.out.implicit.insert((span.start, name), reference);
        true
    }

    pub(super) fn use_binding(
        &mut self,
        id: BindingId,
        position: u32,
        access: Access,
    ) -> Reference {
        let Binding { scope: home, kind, copies, .. } = *self.out.binding(id);
        if let (BindingKind::Copy, Some(source)) = (kind, copies) {
            self.move_to_context(source);
        }
        // An access in a closure happens no sooner than the closure's creation.
        let first_inside = self.closures.partition_point(|(scope, _)| scope.0 <= home.0);
        let earliest = match self.closures.get(first_inside) {
            Some(&(_, created_at)) => {
                self.move_to_context(id);
                created_at
            }
            None => position,
        };
        let binding = &mut self.out.bindings[id.0];
        let is_initialized =
            (binding.initialized.start..binding.initialized.end).contains(&earliest);
        let may_be_hole = access != Access::Initialize && !is_initialized;
        binding.is_used = true;
        binding.starts_as_hole |= may_be_hole;
        binding.escapes |= access != Access::Peek;
        if access == Access::Assign {
            binding.assignments.push(position);
        }
        Reference { binding: id, may_be_hole }
    }

    pub(super) fn move_to_context(&mut self, id: BindingId) {
        let binding = &mut self.out.bindings[id.0];
        if binding.is_in_register() {
            let size = &mut self.out.scopes[binding.scope.0].context_size;
            binding.slot = Some(*size);
            *size += 1;
        }
    }

    pub(super) fn function(
        &mut self,
        function: FunctionSyntax<'_, 'a>,
        created_at: u32,
        owner: Owner,
    ) {
        self.declare_parameters(function, owner);
        self.closures.push((self.current, created_at));
        match function.kind {
            FunctionKind::BaseConstructor => {
                _ = self.resolve_implicit(implicit::FIELDS, function.span)
            }
            FunctionKind::DerivedConstructor => _ = self.resolve_implicit("this", function.span),
            _ => {}
        }
        for parameter in function.parameters {
            self.pattern(&parameter.pattern, Access::Initialize);
            parameter.initializer.iter().for_each(|default| self.visit_expression(default));
        }
        function.rest.into_iter().for_each(|rest| self.pattern(rest, Access::Initialize));
        let has_body_scope = function.has_parameter_expressions();
        if has_body_scope {
            self.check_body(function.statements);
            self.open(function.body_span, ScopeKind::Body);
            self.declare_body(function.statements, function.body_span);
        }
        function.statements.iter().for_each(|statement| self.visit_statement(statement));
        match function.ending {
            Ending::Nothing => {}
            Ending::Result(result) => self.visit_expression(result),
            Ending::Fields { class, is_static } => self.fields(class, is_static),
            Ending::Forward => self.super_call(function.span),
        }
        if has_body_scope {
            self.close();
        } else if function.has_simple_parameters() {
            self.map_arguments();
        }
        self.closures.pop();
        self.close();
    }

    /// Aliases the parameters with the arguments object, if the function could tell.
    fn map_arguments(&mut self) {
        let Some(arguments) = self.own_binding("arguments") else { return };
        let (scope, arguments) = (self.out.scope(self.current), self.out.binding(arguments));
        if scope.strict || arguments.kind != BindingKind::Arguments || !arguments.is_used {
            return;
        }
        let mut parameters = scope.bindings.clone();
        parameters.retain(|&id| matches!(self.out.binding(id).kind, BindingKind::Parameter(_)));
        let is_assigned = |&id: &BindingId| !self.out.binding(id).assignments.is_empty();
        if arguments.escapes || parameters.iter().any(is_assigned) {
            self.out.scopes[self.current.0].maps_arguments = !parameters.is_empty();
            parameters.into_iter().for_each(|id| self.move_to_context(id));
        }
    }
}

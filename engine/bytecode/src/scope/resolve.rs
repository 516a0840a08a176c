//! Walks a program in source order, and ties each use of a name to its binding.

use oxc_ast::ast::*;
use oxc_ast_visit::{Visit, walk};
use oxc_span::{GetSpan, Span};
use oxc_syntax::scope::ScopeFlags;
use rustc_hash::FxHashMap;

use super::{
    BindingId, BindingKind, FunctionSyntax, Goal, Reference, ScopeId, ScopeKind, Scopes,
    bound_name, function_name,
};
use crate::GlobalKind;

/// Gives the program's scopes, and the globals that it declares.
pub(crate) fn analyze<'a>(
    program: &Program<'a>,
    goal: Goal,
) -> (Scopes<'a>, Vec<(String, GlobalKind)>) {
    let mut resolver = Resolver {
        out: Scopes::default(),
        current: ScopeId(0),
        visible: FxHashMap::default(),
        shadowed: Vec::new(),
        closures: Vec::new(),
    };
    let globals = resolver.declare_program(program, goal);
    resolver.visit_statements(&program.body);

    let mut out = resolver.out;
    for index in 0..out.scopes.len() {
        let scope = &out.scopes[index];
        let outer = scope.parent.map_or(0, |parent| out.scope(parent).context_depth);
        out.scopes[index].context_depth = outer + u16::from(scope.context_size > 0);
    }
    (out, globals)
}

pub(super) struct Resolver<'a> {
    pub out: Scopes<'a>,
    pub current: ScopeId,
    /// The innermost binding of each name.
    pub visible: FxHashMap<&'a str, BindingId>,
    /// For each binding, the one that it hides.
    pub shadowed: Vec<Option<BindingId>>,
    /// The scope of each open function, and the position at which its closure is created.
    closures: Vec<(ScopeId, u32)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Access {
    Read,
    /// A read of `name.length` or `name[key]`.
    Peek,
    Assign,
    Initialize,
}

impl<'a> Resolver<'a> {
    fn resolve(&mut self, name: &str, span: Span, access: Access) {
        let Some(&id) = self.visible.get(name) else { return };
        let home = self.out.binding(id).scope;
        // An access in a closure happens no sooner than the closure's creation.
        let first_inside = self.closures.partition_point(|(scope, _)| scope.0 <= home.0);
        let earliest = match self.closures.get(first_inside) {
            Some(&(_, created_at)) => {
                self.move_to_context(id);
                created_at
            }
            None => span.start,
        };
        let binding = &mut self.out.bindings[id.0];
        let is_initialized =
            (binding.initialized.start..binding.initialized.end).contains(&earliest);
        let may_be_hole = access != Access::Initialize && !is_initialized;
        binding.is_used = true;
        binding.starts_as_hole |= may_be_hole;
        binding.escapes |= access != Access::Peek;
        if access == Access::Assign {
            binding.assignments.push(span.start);
        }
        self.out.references.insert(span.start, Reference { binding: id, may_be_hole });
    }

    fn move_to_context(&mut self, id: BindingId) {
        let binding = &mut self.out.bindings[id.0];
        if binding.slot.is_none() {
            let size = &mut self.out.scopes[binding.scope.0].context_size;
            binding.slot = Some(*size);
            *size += 1;
        }
    }

    fn function(&mut self, function: FunctionSyntax<'_, 'a>, created_at: u32) {
        self.declare_parameters(function);
        self.closures.push((self.current, created_at));
        for parameter in &function.parameters.items {
            let name = bound_name(&parameter.pattern);
            self.resolve(&name.name, name.span, Access::Initialize);
            if let Some(default) = &parameter.initializer {
                self.visit_expression(default);
            }
        }
        let has_defaults = function.has_defaults();
        if has_defaults {
            self.open(function.body_span, ScopeKind::Body);
            self.declare_body(function.statements, function.body_span);
        }
        function.statements.iter().for_each(|statement| self.visit_statement(statement));
        function.result.into_iter().for_each(|result| self.visit_expression(result));
        if has_defaults {
            self.close();
        } else {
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

    fn block(&mut self, span: Span, statements: &[Statement<'a>]) {
        self.open(span, ScopeKind::Block);
        self.declare_block(statements, span);
        statements.iter().for_each(|statement| self.visit_statement(statement));
        self.close();
    }

    fn for_each(
        &mut self,
        span: Span,
        left: &ForStatementLeft<'a>,
        right: &Expression<'a>,
        body: &Statement<'a>,
    ) {
        self.open(span, ScopeKind::Block);
        if let ForStatementLeft::VariableDeclaration(declaration) = left {
            if declaration.kind.is_var() {
                let name = bound_name(&declaration.declarations[0].id);
                self.resolve(&name.name, name.span, Access::Assign);
            } else {
                self.declare_lexical(declaration, body.span());
            }
        }
        self.visit_for_statement_left(left);
        self.visit_expression(right);
        self.visit_statement(body);
        self.close();
    }

    /// Visits a callee or the operand of `delete`, where `a[k]` does more with `a` than read it.
    fn visit_reference(&mut self, expression: &Expression<'a>) {
        walk::walk_expression(self, expression.without_parentheses());
    }
}

impl<'a> Visit<'a> for Resolver<'a> {
    fn visit_identifier_reference(&mut self, it: &IdentifierReference<'a>) {
        self.resolve(&it.name, it.span, Access::Read);
    }

    fn visit_this_expression(&mut self, it: &ThisExpression) {
        self.resolve("this", it.span, Access::Read);
    }

    fn visit_new_target(&mut self, it: &NewTarget) {
        self.resolve("new.target", it.span, Access::Read);
    }

    fn visit_simple_assignment_target(&mut self, it: &SimpleAssignmentTarget<'a>) {
        match it {
            SimpleAssignmentTarget::AssignmentTargetIdentifier(name) => {
                self.resolve(&name.name, name.span, Access::Assign)
            }
            _ => walk::walk_simple_assignment_target(self, it),
        }
    }

    fn visit_expression(&mut self, it: &Expression<'a>) {
        let (object, key) = match it {
            Expression::ComputedMemberExpression(it) => (&it.object, Some(&it.expression)),
            Expression::StaticMemberExpression(it) if it.property.name == "length" => {
                (&it.object, None)
            }
            _ => return walk::walk_expression(self, it),
        };
        match object {
            Expression::Identifier(name) => self.resolve(&name.name, name.span, Access::Peek),
            _ => self.visit_expression(object),
        }
        key.into_iter().for_each(|key| self.visit_expression(key));
    }

    fn visit_call_expression(&mut self, it: &CallExpression<'a>) {
        self.visit_reference(&it.callee);
        self.visit_arguments(&it.arguments);
    }

    fn visit_unary_expression(&mut self, it: &UnaryExpression<'a>) {
        match it.operator {
            UnaryOperator::Delete => self.visit_reference(&it.argument),
            _ => self.visit_expression(&it.argument),
        }
    }

    fn visit_variable_declaration(&mut self, it: &VariableDeclaration<'a>) {
        for declarator in &it.declarations {
            let name = bound_name(&declarator.id);
            if !it.kind.is_var() {
                self.resolve(&name.name, name.span, Access::Initialize);
            } else if declarator.init.is_some() {
                self.resolve(&name.name, name.span, Access::Assign);
            }
            declarator.init.iter().for_each(|init| self.visit_expression(init));
        }
    }

    fn visit_function(&mut self, it: &Function<'a>, _: ScopeFlags) {
        let mut created_at = it.span.start;
        if it.is_declaration() {
            let name = function_name(it);
            self.resolve(&name.name, name.span, Access::Assign);
            created_at = self.out.scope(self.current).start;
        }
        self.function(FunctionSyntax::of_function(it), created_at);
    }

    fn visit_arrow_function_expression(&mut self, it: &ArrowFunctionExpression<'a>) {
        self.function(FunctionSyntax::of_arrow(it), it.span.start);
    }

    fn visit_block_statement(&mut self, it: &BlockStatement<'a>) {
        self.block(it.span, &it.body);
    }

    fn visit_if_statement(&mut self, it: &IfStatement<'a>) {
        self.visit_expression(&it.test);
        for branch in std::iter::once(&it.consequent).chain(&it.alternate) {
            match branch {
                Statement::FunctionDeclaration(it) => {
                    self.block(it.span, std::slice::from_ref(branch))
                }
                _ => self.visit_statement(branch),
            }
        }
    }

    fn visit_for_statement(&mut self, it: &ForStatement<'a>) {
        self.open(it.span, ScopeKind::Block);
        if let Some(ForStatementInit::VariableDeclaration(declaration)) = &it.init
            && !declaration.kind.is_var()
        {
            self.declare_lexical(declaration, it.span);
        }
        walk::walk_for_statement(self, it);
        self.close();
    }

    fn visit_for_in_statement(&mut self, it: &ForInStatement<'a>) {
        self.for_each(it.span, &it.left, &it.right, &it.body);
    }

    fn visit_for_of_statement(&mut self, it: &ForOfStatement<'a>) {
        self.for_each(it.span, &it.left, &it.right, &it.body);
    }

    fn visit_switch_statement(&mut self, it: &SwitchStatement<'a>) {
        self.visit_expression(&it.discriminant);
        self.open(it.span, ScopeKind::Block);
        for case in &it.cases {
            self.declare_block(&case.consequent, case.span);
        }
        self.visit_switch_cases(&it.cases);
        self.close();
    }

    fn visit_catch_clause(&mut self, it: &CatchClause<'a>) {
        self.open(it.span, ScopeKind::Block);
        if let Some(parameter) = &it.param {
            let name = bound_name(&parameter.pattern);
            self.declare(name.name.as_str(), BindingKind::Let);
            self.resolve(&name.name, name.span, Access::Initialize);
        }
        self.visit_block_statement(&it.body);
        self.close();
    }
}

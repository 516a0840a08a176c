//! The walk over a program, which opens its scopes and resolves its names.

use oxc_ast::ast::*;
use oxc_ast_visit::{Visit, walk};
use oxc_span::{GetSpan, Span};
use oxc_syntax::scope::ScopeFlags;

use super::declare::Owner;
use super::resolve::{Access, Resolver};
use super::{BindingKind, FunctionSyntax, Name, ScopeKind, bound_names, function_name, implicit};

impl<'a> Resolver<'a> {
    pub(super) fn pattern(&mut self, pattern: &BindingPattern<'a>, access: Access) {
        let rest = match pattern {
            BindingPattern::BindingIdentifier(it) => return self.resolve((&**it).into(), access),
            BindingPattern::AssignmentPattern(it) => {
                self.pattern(&it.left, access);
                return self.visit_expression(&it.right);
            }
            BindingPattern::ArrayPattern(it) => {
                it.elements.iter().flatten().for_each(|element| self.pattern(element, access));
                &it.rest
            }
            BindingPattern::ObjectPattern(it) => {
                for property in &it.properties {
                    self.visit_property_key(&property.key);
                    self.pattern(&property.value, access);
                }
                &it.rest
            }
        };
        rest.iter().for_each(|rest| self.pattern(&rest.argument, access));
    }

    fn note_await(&mut self, awaits: bool) {
        self.out.awaits |= awaits && self.closures.is_empty();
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
        match left {
            ForStatementLeft::VariableDeclaration(declaration) if declaration.kind.is_var() => {
                self.check_vars(declaration);
                let declarator = &declaration.declarations[0];
                self.pattern(&declarator.id, Access::Assign);
                declarator.init.iter().for_each(|init| self.visit_expression(init));
            }
            ForStatementLeft::VariableDeclaration(declaration) => {
                self.declare_lexical(declaration, body.span());
                self.visit_variable_declaration(declaration);
            }
            _ => self.visit_for_statement_left(left),
        }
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
        self.resolve(it.into(), Access::Read);
    }

    fn visit_this_expression(&mut self, it: &ThisExpression) {
        self.resolve_local(Name { text: "this", span: it.span });
    }

    fn visit_new_target(&mut self, it: &NewTarget) {
        self.resolve_local(Name { text: "new.target", span: it.span });
    }

    fn visit_import_meta(&mut self, it: &ImportMeta) {
        self.resolve_local(Name { text: "import.meta", span: it.span });
    }

    fn visit_private_identifier(&mut self, it: &PrivateIdentifier<'a>) {
        self.resolve_local(self.private_name(it));
    }

    fn visit_super(&mut self, it: &Super) {
        self.resolve_local(Name { text: implicit::HOME, span: it.span });
        self.resolve_implicit("this", it.span);
    }

    fn visit_class(&mut self, it: &Class<'a>) {
        self.class(it);
    }

    fn visit_object_expression(&mut self, it: &ObjectExpression<'a>) {
        self.object(it);
    }

    fn visit_await_expression(&mut self, it: &AwaitExpression<'a>) {
        self.note_await(true);
        self.visit_expression(&it.argument);
    }

    fn visit_export_named_declaration(&mut self, _: &ExportNamedDeclaration<'a>) {}

    fn visit_export_from_declaration(&mut self, _: &ExportFromDeclaration<'a>) {}

    fn visit_export_default_declaration(&mut self, it: &ExportDefaultDeclaration<'a>) {
        if it.declaration.is_expression() {
            self.resolve(Name::of_declaration(None, it.span), Access::Initialize);
        }
        self.visit_export_default_declaration_kind(&it.declaration);
    }

    fn visit_assignment_target_property_identifier(
        &mut self,
        it: &AssignmentTargetPropertyIdentifier<'a>,
    ) {
        self.resolve((&it.binding).into(), Access::Assign);
        it.init.iter().for_each(|default| self.visit_expression(default));
    }

    fn visit_simple_assignment_target(&mut self, it: &SimpleAssignmentTarget<'a>) {
        match it {
            SimpleAssignmentTarget::AssignmentTargetIdentifier(name) => {
                self.resolve((&**name).into(), Access::Assign)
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
            Expression::Identifier(name) => self.resolve((&**name).into(), Access::Peek),
            _ => self.visit_expression(object),
        }
        key.into_iter().for_each(|key| self.visit_expression(key));
    }

    fn visit_call_expression(&mut self, it: &CallExpression<'a>) {
        match &it.callee {
            Expression::Super(callee) => self.super_call(callee.span),
            callee => self.visit_reference(callee),
        }
        if !it.optional && it.callee.without_parentheses().is_specific_id("eval") {
            self.expose_to_eval(it.span);
        }
        self.visit_arguments(&it.arguments);
    }

    fn visit_tagged_template_expression(&mut self, it: &TaggedTemplateExpression<'a>) {
        self.visit_reference(&it.tag);
        self.visit_template_literal(&it.quasi);
    }

    fn visit_unary_expression(&mut self, it: &UnaryExpression<'a>) {
        match it.operator {
            UnaryOperator::Delete => self.visit_reference(&it.argument),
            _ => self.visit_expression(&it.argument),
        }
    }

    fn visit_variable_declaration(&mut self, it: &VariableDeclaration<'a>) {
        self.note_await(it.kind.is_await());
        if it.kind.is_var() {
            self.check_vars(it);
        }
        for declarator in &it.declarations {
            if !it.kind.is_var() {
                self.pattern(&declarator.id, Access::Initialize);
            } else if declarator.init.is_some() {
                self.pattern(&declarator.id, Access::Assign);
            }
            declarator.init.iter().for_each(|init| self.visit_expression(init));
        }
    }

    fn visit_function(&mut self, it: &Function<'a>, _: ScopeFlags) {
        let mut created_at = it.span.start;
        if it.is_declaration() {
            let name = function_name(it);
            if self.own_binding(name.text).is_some() {
                self.resolve(name, Access::Assign);
            }
            created_at = self.out.scope(self.current).start;
        }
        self.function(FunctionSyntax::of_function(it), created_at, Owner::default());
    }

    fn visit_arrow_function_expression(&mut self, it: &ArrowFunctionExpression<'a>) {
        self.function(FunctionSyntax::of_arrow(it), it.span.start, Owner::default());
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
        self.note_await(it.r#await);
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

    fn visit_with_statement(&mut self, it: &WithStatement<'a>) {
        self.visit_expression(&it.object);
        self.open(it.span, ScopeKind::With);
        self.add_object(self.current);
        self.visit_statement(&it.body);
        self.close();
    }

    fn visit_catch_clause(&mut self, it: &CatchClause<'a>) {
        self.open(it.span, ScopeKind::Block);
        if let Some(CatchParameter { pattern, .. }) = &it.param {
            let is_name = pattern.is_binding_identifier();
            let kind = if is_name { BindingKind::Caught } else { BindingKind::Let };
            for name in bound_names(pattern) {
                self.declare_unique(name, kind, it.body.span);
            }
            self.check_catch_body(&it.body);
            self.pattern(pattern, Access::Initialize);
        }
        self.visit_block_statement(&it.body);
        self.close();
    }
}

//! The early errors that need no scopes, but for those that oxc's parser finds.
//!
//! One walk keeps what the standard's rules ask about the code around a node: its strictness, the
//! kind of its function, and the statements that a jump may target.

mod class;
mod expression;
mod lexical;
mod statement;

use std::mem;

use oxc_ast::ast::*;
use oxc_ast_visit::{Visit, walk};
use oxc_span::GetSpan;
use oxc_syntax::scope::ScopeFlags;
use rustc_hash::FxHashMap;

use crate::CompileErrorKind::Syntax;
use crate::parse::assigned_call;
use crate::scope::{FunctionSyntax, Goal};
use crate::{CompileError, Source};

pub(crate) fn check(
    program: &Program<'_>,
    goal: Goal<'_>,
    source: &Source,
) -> Result<(), CompileError> {
    let mut checker = Checker {
        source,
        is_module: matches!(goal, Goal::Module),
        is_strict: goal.is_strict() || program.has_use_strict_directive(),
        context: Context::default(),
        error: None,
    };
    checker.visit_directives(&program.directives);
    program.body.iter().for_each(|statement| checker.top_level_statement(statement));
    checker.error.map_or(Ok(()), Err)
}

struct Checker<'a, 's> {
    source: &'s Source,
    is_module: bool,
    is_strict: bool,
    context: Context<'a>,
    error: Option<CompileError>,
}

/// What starts afresh in each function, field initializer and static block.
#[derive(Default)]
struct Context<'a> {
    /// Names the place, if it is one where code cannot `await` or `yield`.
    cannot_suspend_in: Option<&'static str>,
    /// The labels around the node, and whether each is that of a loop.
    labels: FxHashMap<&'a str, bool>,
    loops: usize,
    switches: usize,
}

impl<'a> Checker<'a, '_> {
    fn fail(&mut self, span: Span, message: impl Into<String>) {
        self.error.get_or_insert_with(|| Syntax.at(self.source, span.start, message));
    }

    fn in_context(
        &mut self,
        cannot_suspend_in: Option<&'static str>,
        visit: impl FnOnce(&mut Self),
    ) {
        let inner = Context { cannot_suspend_in, ..Context::default() };
        let outer = mem::replace(&mut self.context, inner);
        visit(self);
        self.context = outer;
    }

    /// A function's directive also makes its name and its parameters strict.
    fn function(
        &mut self,
        syntax: FunctionSyntax<'_, 'a>,
        visit_head: impl FnOnce(&mut Self),
        visit_body: impl FnOnce(&mut Self),
    ) {
        if syntax.says_strict && !syntax.has_simple_parameters() {
            let message = "A function with defaults, patterns or a rest cannot say 'use strict'";
            self.fail(syntax.body_span, message);
        }
        let was_strict = self.is_strict;
        self.is_strict |= syntax.says_strict;
        self.in_context(Some("parameters"), visit_head);
        self.in_context(None, visit_body);
        self.is_strict = was_strict;
    }

    fn suspend(&mut self, span: Span, keyword: &str) {
        if let Some(place) = self.context.cannot_suspend_in {
            self.fail(span, format!("'{keyword}' is not allowed in {place}"));
        }
    }
}

impl<'a> Visit<'a> for Checker<'a, '_> {
    fn visit_statement(&mut self, it: &Statement<'a>) {
        self.statement(it);
    }

    fn visit_variable_declaration(&mut self, it: &VariableDeclaration<'a>) {
        self.variable_declaration(it);
        walk::walk_variable_declaration(self, it);
    }

    fn visit_function(&mut self, it: &Function<'a>, _: ScopeFlags) {
        let visit_head = |this: &mut Self| {
            it.id.iter().for_each(|id| this.visit_binding_identifier(id));
            this.visit_formal_parameters(&it.params);
        };
        let visit_body =
            |this: &mut Self| it.body.iter().for_each(|it| this.visit_function_body(it));
        self.function(FunctionSyntax::of_function(it), visit_head, visit_body);
    }

    fn visit_arrow_function_expression(&mut self, it: &ArrowFunctionExpression<'a>) {
        self.function(
            FunctionSyntax::of_arrow(it),
            |this| this.visit_formal_parameters(&it.params),
            |this| this.visit_arrow_function_body(&it.body),
        );
    }

    fn visit_class(&mut self, it: &Class<'a>) {
        self.class(it);
    }

    fn visit_expression(&mut self, it: &Expression<'a>) {
        self.expression(it);
    }

    fn visit_for_statement_left(&mut self, it: &ForStatementLeft<'a>) {
        match it.as_simple_assignment_target() {
            Some(target) => self.target_or_call(target),
            None => walk::walk_for_statement_left(self, it),
        }
    }

    fn visit_simple_assignment_target(&mut self, it: &SimpleAssignmentTarget<'a>) {
        if let SimpleAssignmentTarget::AssignmentTargetIdentifier(name) = it {
            self.assigned_name((&**name).into());
        } else if assigned_call(it).is_some() {
            self.fail(it.span(), "Cannot assign to this expression");
        }
        walk::walk_simple_assignment_target(self, it);
    }

    fn visit_assignment_target_property_identifier(
        &mut self,
        it: &AssignmentTargetPropertyIdentifier<'a>,
    ) {
        self.assigned_name((&it.binding).into());
        walk::walk_assignment_target_property_identifier(self, it);
    }

    fn visit_binding_identifier(&mut self, it: &BindingIdentifier<'a>) {
        self.identifier(&it.name, it.span);
        self.assigned_name(it.into());
    }

    fn visit_identifier_reference(&mut self, it: &IdentifierReference<'a>) {
        self.identifier(&it.name, it.span);
    }

    fn visit_label_identifier(&mut self, it: &LabelIdentifier<'a>) {
        self.identifier(&it.name, it.span);
    }

    fn visit_numeric_literal(&mut self, it: &NumericLiteral<'a>) {
        self.number(it.span);
    }

    fn visit_string_literal(&mut self, it: &StringLiteral<'a>) {
        self.string(it.span);
    }

    fn visit_reg_exp_literal(&mut self, it: &RegExpLiteral<'a>) {
        self.regular_expression(it);
    }
}

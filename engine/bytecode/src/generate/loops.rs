//! Loops. Each is a header, a test, the body, an update and one `JumpLoop`.

use oxc_ast::ast::{
    DoWhileStatement, Expression, ForInStatement, ForOfStatement, ForStatement, ForStatementInit,
    ForStatementLeft, Statement, VariableDeclarationKind, WhileStatement,
};
use oxc_span::{GetSpan, Span};

use super::Generator;
use super::builder::Label;
use super::control::Target;
use super::pattern::Pattern;
use crate::{Instruction, Predicate, Register, RuntimeFunction};

/// What the parts of a loop jump to.
#[derive(Clone, Copy)]
struct Jumps<'l, 'a> {
    labels: &'l [&'a str],
    end: Label,
}

impl<'a> Generator<'a> {
    fn repeat(
        &mut self,
        span: Span,
        labels: &[&'a str],
        iteration: impl FnOnce(&mut Self, Jumps<'_, 'a>),
    ) {
        let end = self.code.label();
        let header = self.code.start_loop();
        iteration(self, Jumps { labels, end });
        self.code.position = span.start;
        self.code.emit(Instruction::JumpLoop { header });
        self.code.bind(end);
    }

    fn loop_body(&mut self, body: &'a Statement<'a>, jumps: Jumps<'_, 'a>) {
        let next = self.code.label();
        self.in_target(Target::iteration(jumps.labels, Some(jumps.end), Some(next)), |this| {
            this.statement(body)
        });
        self.code.bind(next);
    }

    pub(super) fn while_loop(&mut self, it: &'a WhileStatement<'a>, labels: &[&'a str]) {
        self.repeat(it.span, labels, |this, jumps| {
            this.branch(&it.test, false, jumps.end);
            this.loop_body(&it.body, jumps);
        });
    }

    pub(super) fn do_while_loop(&mut self, it: &'a DoWhileStatement<'a>, labels: &[&'a str]) {
        self.repeat(it.span, labels, |this, jumps| {
            this.loop_body(&it.body, jumps);
            this.branch(&it.test, false, jumps.end);
        });
    }

    pub(super) fn for_loop(&mut self, it: &'a ForStatement<'a>, labels: &[&'a str]) {
        let head = match &it.init {
            Some(ForStatementInit::VariableDeclaration(declaration)) => Some(&**declaration),
            _ => None,
        };
        let run = |this: &mut Self| {
            let captures = |this: &Self| this.code.functions.len() + this.code.eval_scopes.len();
            let captures_before = captures(this);
            let mut is_let = false;
            match &it.init {
                Some(ForStatementInit::VariableDeclaration(declaration)) => {
                    is_let = declaration.kind == VariableDeclarationKind::Let;
                    this.variable_declaration(declaration);
                }
                Some(init) => this.effect(init.to_expression()),
                None => {}
            }
            // Closures in the head keep the bindings from before the first iteration.
            if is_let && captures(this) > captures_before {
                this.renew_context();
            }
            this.repeat(it.span, labels, |this, jumps| {
                if let Some(test) = &it.test {
                    this.branch(test, false, jumps.end);
                }
                this.loop_body(&it.body, jumps);
                if is_let {
                    this.renew_context();
                }
                if let Some(update) = &it.update {
                    this.effect(update);
                }
            });
        };
        self.in_scope(it.span, |this| this.with_resources(head, run));
    }

    /// Parts the current scope's bindings from the closures that have captured them so far.
    fn renew_context(&mut self) {
        let (context, size) = (self.context(), self.scopes.scope(self.scope).context_size);
        if size > 0 {
            self.code.emit(Instruction::CloneContext { dst: context, src: context, size });
        }
    }

    pub(super) fn for_in_loop(&mut self, it: &'a ForInStatement<'a>, labels: &[&'a str]) {
        let mark = self.mark();
        self.push_subject(it.span, &it.left, &it.right);
        let state = self.call_runtime(RuntimeFunction::ForInStart, mark, None);
        self.repeat(it.span, labels, |this, jumps| {
            let mark = this.mark();
            this.push_copy(state);
            let key = this.call_runtime(RuntimeFunction::ForInNext, mark, None);
            this.code.jump_if(key, Predicate::Undefined, true, jumps.end);
            this.in_scope(it.span, |this| {
                this.assign_loop_variable(&it.left, key);
                this.loop_body(&it.body, jumps);
            });
        });
    }

    pub(super) fn for_of_loop(&mut self, it: &'a ForOfStatement<'a>, labels: &[&'a str]) {
        let subject = self.push_subject(it.span, &it.left, &it.right);
        let iteration = self.start_iteration(subject, it.r#await);
        let head = match &it.left {
            ForStatementLeft::VariableDeclaration(declaration) => Some(&**declaration),
            _ => None,
        };
        self.repeat(it.span, labels, |this, jumps| {
            let next = this.code.label();
            this.step(iteration, Some(subject), jumps.end);
            let body = |this: &mut Self| {
                this.assign_loop_variable(&it.left, subject);
                this.statement(&it.body);
            };
            // Every way out but `continue` closes the iterator.
            let guarded = |this: &mut Self| {
                this.in_target(Target::iteration(labels, None, Some(next)), |this| {
                    this.in_scope(it.span, |this| this.with_resources(head, body))
                });
                this.code.jump(next);
            };
            this.in_target(Target::iteration(labels, Some(jumps.end), None), |this| {
                this.with_cleanup(guarded, |this, is_throwing| {
                    this.code.position = it.span.start;
                    this.close_iteration(iteration, is_throwing)
                })
            });
            this.code.bind(next);
        });
    }

    /// Evaluates what a `for-in` or `for-of` goes through.
    fn push_subject(
        &mut self,
        span: Span,
        left: &'a ForStatementLeft<'a>,
        right: &'a Expression<'a>,
    ) -> Register {
        let subject = self.temporary();
        // Annex B allows `for (var x = 1 in o)`.
        if let ForStatementLeft::VariableDeclaration(declaration) = left
            && declaration.kind.is_var()
        {
            self.variable_declaration(declaration);
        }
        // The expression sees the loop's own bindings, which are never initialized for it.
        self.in_scope(span, |this| this.expression_into(right, subject));
        self.code.position = right.span().start;
        subject
    }

    fn assign_loop_variable(&mut self, left: &'a ForStatementLeft<'a>, value: Register) {
        let ForStatementLeft::VariableDeclaration(declaration) = left else {
            return self.assign_pattern(Pattern::Assigned(left.to_assignment_target()), value);
        };
        let declarator = &declaration.declarations[0];
        if declaration.kind.is_using() {
            self.add_resource(declarator, value);
        }
        self.assign_pattern(Pattern::of_declaration(declaration, &declarator.id), value);
    }
}

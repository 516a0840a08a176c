//! Loops. Each is a header, a test, the body, an update and one `JumpLoop`.

use oxc_ast::ast::{
    DoWhileStatement, Expression, ForInStatement, ForOfStatement, ForStatement, ForStatementInit,
    ForStatementLeft, Statement, VariableDeclarationKind, WhileStatement,
};
use oxc_span::{GetSpan, Span};

use super::assignment::Place;
use super::builder::Label;
use super::control::Target;
use super::{Destination, Generator};
use crate::scope::bound_name;
use crate::survey::refused;
use crate::{CompareOp, Instruction, Operand, Predicate, Register, RuntimeFunction, UnaryOp};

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
        self.in_target(Target::iteration(jumps.labels, jumps.end, next), |this| {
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
        self.in_scope(it.span, |this| {
            let closures_before = this.code.functions.len();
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
            if is_let && this.code.functions.len() > closures_before {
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
        });
    }

    /// Parts the current scope's bindings from the closures that have captured them so far.
    fn renew_context(&mut self) {
        let (context, size) = (self.context(), self.scopes.scope(self.scope).context_size);
        if size > 0 {
            self.code.emit(Instruction::CloneContext { dst: context, src: context, size });
        }
    }

    pub(super) fn for_in_loop(&mut self, it: &'a ForInStatement<'a>, labels: &[&'a str]) {
        let state = self.start_for_each(it.span, &it.left, &it.right, RuntimeFunction::ForInStart);
        self.repeat(it.span, labels, |this, jumps| {
            let mark = this.mark();
            this.push_copy(state);
            let key = this.call_runtime(RuntimeFunction::ForInNext, mark, None);
            this.code.jump_if(key, Predicate::Undefined, true, jumps.end);
            this.in_scope(it.span, |this| {
                this.assign_loop_variable(&it.left, |_, _| key);
                this.loop_body(&it.body, jumps);
            });
        });
    }

    pub(super) fn for_of_loop(&mut self, it: &'a ForOfStatement<'a>, labels: &[&'a str]) {
        let object = self.start_for_each(it.span, &it.left, &it.right, RuntimeFunction::ForOfStart);
        let index = self.temporary();
        self.code.emit(Instruction::LoadInt { dst: index, value: 0 });
        self.repeat(it.span, labels, |this, jumps| {
            let mark = this.mark();
            let length = this.load(Place::Property { object, name: "length".into() }, mark, None);
            this.jump_on_compare(
                CompareOp::Less,
                index,
                Operand::Register(length),
                false,
                jumps.end,
            );
            this.release(mark);
            this.in_scope(it.span, |this| {
                this.assign_loop_variable(&it.left, |this, dst| {
                    this.load(Place::Element { object, key: index }, this.mark(), dst)
                });
                this.loop_body(&it.body, jumps);
            });
            this.unary_into(UnaryOp::Increment, index, index);
        });
    }

    /// Evaluates what a `for-in` or `for-of` goes through, and gives what `start` makes of it.
    fn start_for_each(
        &mut self,
        span: Span,
        left: &'a ForStatementLeft<'a>,
        right: &'a Expression<'a>,
        start: RuntimeFunction,
    ) -> Register {
        let mark = self.mark();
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
        self.call_runtime(start, mark, None)
    }

    fn assign_loop_variable(
        &mut self,
        left: &'a ForStatementLeft<'a>,
        value: impl FnOnce(&mut Self, Destination) -> Register,
    ) {
        let mark = self.mark();
        if let ForStatementLeft::VariableDeclaration(declaration) = left {
            let id = bound_name(&declaration.declarations[0].id);
            if !declaration.kind.is_var() {
                return self.bind_name(id, value);
            }
            let variable = self.variable(id.name.as_str(), id.span);
            let src = value(self, self.assignable_register(variable));
            self.store_variable(variable, src);
        } else {
            let target = left.as_simple_assignment_target().unwrap_or_else(|| refused());
            let src = value(self, None);
            let place = self.place(target, target.span().end);
            self.store(place, src);
        }
        self.release(mark);
    }
}

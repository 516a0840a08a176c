//! `break`, `continue`, `return` and `try`.
//!
//! A `finally` block is compiled once. Every way into it first sets a token that says how to go on
//! afterwards, and the value to return or throw. The token is 0 for going on normally.

use oxc_ast::ast::{BlockStatement, CatchClause, Statement, TryStatement};

use super::Generator;
use super::builder::Label;
use super::pattern::Pattern;
use super::registers::Role;
use crate::{CompareOp, Instruction, Offset, Operand, Predicate, Register};

pub(super) enum Enclosing<'a> {
    Target(Target<'a>),
    Finally(Finally),
}

/// A statement that `break` or `continue` can name.
pub(super) struct Target<'a> {
    labels: Vec<&'a str>,
    takes_bare_jumps: bool,
    on_break: Option<Label>,
    on_continue: Option<Label>,
}

impl<'a> Target<'a> {
    pub fn labeled(labels: &[&'a str], on_break: Label) -> Self {
        Target {
            labels: labels.to_vec(),
            takes_bare_jumps: false,
            on_break: Some(on_break),
            on_continue: None,
        }
    }

    pub fn switch(on_break: Label) -> Self {
        Target { takes_bare_jumps: true, ..Target::labeled(&[], on_break) }
    }

    pub fn iteration(
        labels: &[&'a str],
        on_break: Option<Label>,
        on_continue: Option<Label>,
    ) -> Self {
        Target { labels: labels.to_vec(), takes_bare_jumps: true, on_break, on_continue }
    }
}

pub(super) struct Finally {
    entry: Label,
    pub token: Register,
    pub value: Register,
    /// The exits that pass through the block. The token of each is its index plus 1.
    exits: Vec<Exit>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Exit {
    Return,
    Throw,
    /// To a label of the enclosing statement at index `depth`.
    Jump {
        depth: usize,
        label: Label,
    },
}

impl<'a> Generator<'a> {
    pub(super) fn in_target(&mut self, target: Target<'a>, body: impl FnOnce(&mut Self)) {
        self.frame.enclosing.push(Enclosing::Target(target));
        body(self);
        self.frame.enclosing.pop();
    }

    /// Where the statement goes, if it is a `break` or `continue`.
    pub(super) fn jump_exit(&self, statement: &Statement<'a>) -> Option<Exit> {
        let (name, is_break) = match statement {
            Statement::BreakStatement(it) => (&it.label, true),
            Statement::ContinueStatement(it) => (&it.label, false),
            _ => return None,
        };
        self.frame.enclosing.iter().enumerate().rev().find_map(|(depth, enclosing)| {
            let Enclosing::Target(target) = enclosing else { return None };
            let label = if is_break { target.on_break } else { target.on_continue }?;
            let is_meant = name.as_ref().map_or(target.takes_bare_jumps, |name| {
                target.labels.contains(&name.name.as_str())
            });
            is_meant.then_some(Exit::Jump { depth, label })
        })
    }

    /// The label that the statement jumps to, if it does nothing else.
    pub(super) fn plain_jump(&self, statement: &Statement<'a>) -> Option<Label> {
        let statement = match statement {
            Statement::BlockStatement(block) if block.body.len() == 1 => &block.body[0],
            _ => statement,
        };
        let Exit::Jump { depth, label } = self.jump_exit(statement)? else { return None };
        let crossed = &self.frame.enclosing[depth..];
        crossed.iter().all(|it| matches!(it, Enclosing::Target(_))).then_some(label)
    }

    /// Takes the exit, or enters the first `finally` block on the way to it.
    pub(super) fn leave(&mut self, exit: Exit, value: Option<Register>) {
        if !self.code.is_reachable() {
            return;
        }
        let depth = if let Exit::Jump { depth, .. } = exit { depth } else { 0 };
        let finally = self.frame.enclosing[depth..].iter_mut().rev().find_map(|it| match it {
            Enclosing::Finally(finally) => Some(finally),
            Enclosing::Target(_) => None,
        });
        match (exit, finally) {
            // A handler leads to the `finally` block, unless a `catch` comes first.
            (Exit::Throw, _) => {
                let src = value.expect("an exception");
                self.code.emit(Instruction::Throw { src });
            }
            (_, Some(finally)) => {
                let token = finally.token_for(exit);
                match value {
                    Some(value) => self.code.copy(finally.value, value),
                    None => self.code.emit(Instruction::LoadUndefined { dst: finally.value }),
                }
                self.code.emit(Instruction::LoadInt { dst: finally.token, value: token });
                self.code.jump(finally.entry);
            }
            (Exit::Jump { label, .. }, None) => self.code.jump(label),
            (Exit::Return, None) => {
                let src = value.unwrap_or_else(|| self.undefined(None));
                match self.frame.epilogue {
                    Some((epilogue, result)) => {
                        self.code.copy(result, src);
                        self.code.jump(epilogue);
                    }
                    None => self.code.emit(Instruction::Return { src }),
                }
            }
        }
    }

    pub(super) fn try_statement(&mut self, it: &'a TryStatement<'a>) {
        let guarded = |this: &mut Self| match &it.handler {
            Some(clause) => this.try_catch(&it.block, clause),
            None => this.block(&it.block),
        };
        match &it.finalizer {
            Some(finalizer) => self.try_finally(guarded, |this, _| {
                // The block's own completion value counts only if it breaks out.
                let saved = this.frame.completion.map(|it| (it, this.push_copy(it)));
                this.clear_completion();
                this.block(finalizer);
                if let Some((completion, saved)) = saved {
                    this.code.copy(completion, saved);
                }
            }),
            None => guarded(self),
        }
    }

    fn try_catch(&mut self, block: &'a BlockStatement<'a>, clause: &'a CatchClause<'a>) {
        let start = self.code.start_region();
        self.block(block);
        if !self.code.may_throw_since(start) {
            return;
        }
        let (end, mark) = (self.code.label(), self.mark());
        self.code.jump(end);
        let exception = self.temporary();
        self.code.start_handler(start, exception);
        self.code.position = clause.span.start;
        self.clear_completion();
        self.in_scope(clause.span, |this| {
            if let Some(parameter) = &clause.param {
                this.assign_pattern(Pattern::Declared(&parameter.pattern), exception);
            }
            this.block(&clause.body);
        });
        self.release(mark);
        self.code.bind(end);
    }

    /// Runs code whose exits lead to the `Finally` that this gives, with the start of that code.
    fn guard(&mut self, guarded: impl FnOnce(&mut Self)) -> (Finally, Offset) {
        let (token, value) = (self.allocate(Role::Reserved), self.allocate(Role::Reserved));
        let entry = self.code.label();
        self.frame.enclosing.push(Enclosing::Finally(Finally {
            entry,
            token,
            value,
            exits: Vec::new(),
        }));
        let start = self.code.start_region();
        guarded(self);
        let Some(Enclosing::Finally(finally)) = self.frame.enclosing.pop() else {
            unreachable!("statements pop what they push")
        };
        (finally, start)
    }

    pub(super) fn try_finally(
        &mut self,
        guarded: impl FnOnce(&mut Self),
        finalizer: impl FnOnce(&mut Self, &mut Finally),
    ) {
        let (mut finally, start) = self.guard(guarded);
        let Finally { entry, token, value, .. } = finally;
        let completes_normally = self.code.is_reachable();
        self.code.emit(Instruction::LoadUndefined { dst: value });
        self.code.emit(Instruction::LoadInt { dst: token, value: 0 });
        if self.code.may_throw_since(start) {
            self.code.jump(entry);
            self.code.start_handler(start, value);
            self.code
                .emit(Instruction::LoadInt { dst: token, value: finally.token_for(Exit::Throw) });
        }
        self.code.bind(entry);
        finalizer(self, &mut finally);
        self.resume(&finally, completes_normally);
    }

    /// Like `try_finally`, but exceptions get their own copy of the cleanup, which is told so.
    pub(super) fn with_cleanup(
        &mut self,
        guarded: impl FnOnce(&mut Self),
        cleanup: impl Fn(&mut Self, bool),
    ) {
        let (finally, start) = self.guard(guarded);
        let completes_normally = self.code.is_reachable();
        if !finally.exits.is_empty() {
            self.code.load_undefined(finally.value);
            self.code.load_int(finally.token, 0);
        }
        if self.code.may_throw_since(start) {
            self.code.jump(finally.entry);
            self.code.start_handler(start, finally.value);
            cleanup(self, true);
            self.code.emit(Instruction::Throw { src: finally.value });
        }
        self.code.bind(finally.entry);
        cleanup(self, false);
        self.resume(&finally, completes_normally);
    }

    /// Goes on, after a `finally` block, as its token says.
    fn resume(&mut self, finally: &Finally, completes_normally: bool) {
        let end = self.code.label();
        if completes_normally && !finally.exits.is_empty() {
            self.code.jump_if(finally.token, Predicate::Truthy, false, end);
        }
        for (token, &exit) in (1..).zip(&finally.exits) {
            let next = self.code.label();
            if token < finally.exits.len() {
                // The limit on nesting keeps the number of exits small.
                let token = Operand::Int(token as i16);
                self.jump_on_compare(CompareOp::StrictEqual, finally.token, token, false, next);
            }
            self.leave(exit, Some(finally.value));
            self.code.bind(next);
        }
        self.code.bind(end);
    }
}

impl Finally {
    pub fn token_for(&mut self, exit: Exit) -> i32 {
        let index = self.exits.iter().position(|&known| known == exit).unwrap_or_else(|| {
            self.exits.push(exit);
            self.exits.len() - 1
        });
        index as i32 + 1
    }
}

//! `await` and `yield`. They only mark where to suspend; [`crate::coroutine`] does the rest.

use oxc_ast::ast::{AwaitExpression, Expression, YieldExpression};

use super::builder::Label;
use super::control::Exit;
use super::{Destination, Generator};
use crate::coroutine::{MAX_SUSPENSIONS, RECEIVED, SIGNAL, Signal, Suspension};
use crate::{CompareOp, CoroutineKind, Instruction, Operand, Predicate, Register};

impl<'a> Generator<'a> {
    /// Ends the first run of the function, which gives its generator or promise.
    pub(super) fn suspend_at_start(&mut self) {
        let mark = self.mark();
        let nothing = self.undefined(None);
        self.mark_suspension(None, nothing);
        self.release(mark);
    }

    fn mark_suspension(&mut self, signal: Option<Signal>, src: Register) {
        if self.frame.suspensions.len() == MAX_SUSPENSIONS {
            self.refuse("a function has more than 32767 places to suspend at");
        }
        if self.code.is_reachable() {
            self.frame.suspensions.push(Suspension { offset: self.code.here(), signal });
            self.code.emit(Instruction::Move { dst: src, src });
        }
    }

    /// Gives the runtime a value, and takes the signal and the value that it resumes with.
    fn suspend(&mut self, reason: Signal, src: Register, [signal, received]: [Register; 2]) {
        self.mark_suspension(Some(reason), src);
        for (dst, index) in [(signal, SIGNAL), (received, RECEIVED)] {
            self.code.emit(Instruction::LoadContext {
                dst,
                context: Register::CONTEXT,
                depth: 0,
                index,
            });
        }
    }

    fn jump_if_next(&mut self, signal: Register, label: Label) {
        const { assert!(Signal::Next as i32 == 0) };
        self.code.jump_if(signal, Predicate::Truthy, false, label);
    }

    fn jump_if_signal(&mut self, signal: Register, value: Signal, expected: bool, label: Label) {
        self.jump_on_compare(
            CompareOp::StrictEqual,
            signal,
            Operand::Int(value as i16),
            expected,
            label,
        );
    }

    pub(super) fn is_async_generator(&self) -> bool {
        self.frame.coroutine == Some(CoroutineKind::AsyncGenerator)
    }

    /// `dst` must be a temporary.
    pub(super) fn await_into(&mut self, dst: Register, src: Register) {
        let (mark, fulfilled) = (self.mark(), self.code.label());
        let signal = self.temporary();
        self.suspend(Signal::Await, src, [signal, dst]);
        self.jump_if_next(signal, fulfilled);
        self.code.emit(Instruction::Throw { src: dst });
        self.code.bind(fulfilled);
        self.release(mark);
    }

    pub(super) fn await_expression(
        &mut self,
        it: &'a AwaitExpression<'a>,
        dst: Destination,
    ) -> Register {
        let mark = self.mark();
        let value = self.scratch(dst);
        self.expression_into(&it.argument, value);
        self.code.position = it.span.start;
        self.await_into(value, value);
        self.deliver(mark, dst, value)
    }

    pub(super) fn yield_expression(
        &mut self,
        it: &'a YieldExpression<'a>,
        dst: Destination,
    ) -> Register {
        let mark = self.mark();
        let value = self.scratch(dst);
        let signal = self.temporary();
        match &it.argument {
            Some(argument) if it.delegate => self.delegate(argument, [signal, value]),
            argument => {
                match argument {
                    Some(argument) => self.expression_into(argument, value),
                    None => self.code.load_undefined(value),
                }
                self.code.position = it.span.start;
                self.yield_value(signal, value);
            }
        }
        self.deliver(mark, dst, value)
    }

    fn yield_value(&mut self, signal: Register, value: Register) {
        let (returning, end) = (self.code.label(), self.code.label());
        if self.is_async_generator() {
            self.await_into(value, value);
        }
        self.suspend(Signal::Yield, value, [signal, value]);
        self.jump_if_next(signal, end);
        self.jump_if_signal(signal, Signal::Return, true, returning);
        self.code.emit(Instruction::Throw { src: value });
        self.code.bind(returning);
        self.return_value(value);
        self.code.bind(end);
    }

    /// `return value`, which an async generator awaits first.
    pub(super) fn return_value(&mut self, mut value: Register) {
        if self.is_async_generator() {
            let awaited = self.temporary();
            self.await_into(awaited, std::mem::replace(&mut value, awaited));
        }
        self.leave(Exit::Return, Some(value));
    }

    /// `yield* iterable`, which leaves its result in `value`.
    fn delegate(&mut self, iterable: &'a Expression<'a>, [signal, value]: [Register; 2]) {
        let is_async = self.is_async_generator();
        self.expression_into(iterable, value);
        let iteration = self.get_iterator(value, is_async);
        let (method, result) = (self.temporary(), self.temporary());
        self.code.load_int(signal, Signal::Next as i32);
        self.code.load_undefined(value);
        let [returning, call, again, ended, end] = [(); 5].map(|()| self.code.label());

        let header = self.code.start_loop();
        self.code.copy(method, iteration.next);
        self.jump_if_next(signal, call);
        self.jump_if_signal(signal, Signal::Return, true, returning);
        self.code.get_property(method, iteration.iterator, "throw");
        self.code.jump_if(method, Predicate::Nullish, false, call);
        self.close_iteration(iteration, false);
        self.throw_type_error("The iterator has no 'throw' method");
        self.code.bind(returning);
        self.code.get_property(method, iteration.iterator, "return");
        self.code.jump_if(method, Predicate::Nullish, false, call);
        self.return_value(value);

        self.code.bind(call);
        self.call_iterator(iteration, method, &[value], result);
        self.code.get_property(method, result, "done");
        self.code.jump_if(method, Predicate::Truthy, true, ended);
        if is_async {
            self.code.get_property(value, result, "value");
            self.suspend(Signal::Yield, value, [signal, value]);
            self.jump_if_signal(signal, Signal::Return, false, again);
            self.suspend(Signal::Await, value, [signal, value]);
            self.jump_if_signal(signal, Signal::Throw, true, again);
            self.code.load_int(signal, Signal::Return as i32);
        } else {
            self.suspend(Signal::Delegate, result, [signal, value]);
        }
        self.code.bind(again);
        self.code.emit(Instruction::JumpLoop { header });

        self.code.bind(ended);
        self.code.get_property(value, result, "value");
        self.jump_if_signal(signal, Signal::Return, false, end);
        self.leave(Exit::Return, Some(value));
        self.code.bind(end);
    }
}

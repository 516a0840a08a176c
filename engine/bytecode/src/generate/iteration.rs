//! The iterator protocol.
//!
//! An array whose iterator nothing has tampered with is read by index, with no iterator object.
//! Both ways are in the bytecode, and the optimizer cuts the one that has never run.

use super::Generator;
use super::builder::Label;
use super::place::Place;
use crate::{
    CompareOp, Instruction, Operand, Predicate, Register, RuntimeFunction, UnaryOp, WellKnown,
};

/// The registers of a running iteration.
#[derive(Clone, Copy)]
pub(super) struct Iteration {
    pub iterator: Register,
    pub next: Register,
    /// Holds a number if `iterator` is an array that is read by index, and otherwise `undefined`.
    index: Option<Register>,
    is_async: bool,
}

impl<'a> Generator<'a> {
    /// The standard's GetIterator, for code that only steps and closes it.
    pub(super) fn start_iteration(&mut self, iterable: Register, is_async: bool) -> Iteration {
        if is_async {
            return self.get_iterator(iterable, true);
        }
        let (index, iterator, next) =
            (self.temporary(), self.push_copy(iterable), self.temporary());
        let end = self.code.label();
        self.runtime(RuntimeFunction::IteratesByIndex, &[iterator], Some(next));
        self.code.load_int(index, 0);
        self.code.jump_if(next, Predicate::Truthy, true, end);
        self.code.load_undefined(index);
        self.open_sync(iterator, next);
        self.code.bind(end);
        Iteration { iterator, next, index: Some(index), is_async }
    }

    /// The standard's GetIterator.
    pub(super) fn get_iterator(&mut self, iterable: Register, is_async: bool) -> Iteration {
        let (iterator, next) = (self.push_copy(iterable), self.temporary());
        let (wrap, end) = (self.code.label(), self.code.label());
        if is_async {
            self.code.get_well_known(next, iterator, WellKnown::AsyncIterator);
            self.code.jump_if(next, Predicate::Nullish, true, wrap);
            self.open(iterator, next);
            self.code.jump(end);
        }
        self.code.bind(wrap);
        self.open_sync(iterator, next);
        if is_async {
            self.runtime(
                RuntimeFunction::CreateAsyncFromSyncIterator,
                &[iterator, next],
                Some(iterator),
            );
            self.code.get_property(next, iterator, "next");
        }
        self.code.bind(end);
        Iteration { iterator, next, index: None, is_async }
    }

    fn open_sync(&mut self, subject: Register, method: Register) {
        let found = self.code.label();
        self.code.load_undefined(method);
        self.code.jump_if(subject, Predicate::Nullish, true, found);
        self.code.get_well_known(method, subject, WellKnown::Iterator);
        self.code.bind(found);
        self.open(subject, method);
    }

    /// Replaces an iterable and its method by an iterator and its `next`.
    fn open(&mut self, subject: Register, method: Register) {
        self.require(subject, "iterable", |code, fine| {
            code.jump_if(method, Predicate::Function, true, fine)
        });
        self.call_method(subject, method, subject, &[]);
        self.require_object(subject, "an iterator");
        self.code.get_property(method, subject, "next");
    }

    pub(super) fn require_object(&mut self, value: Register, what: &'a str) {
        self.require(value, what, |code, fine| code.jump_if_object(value, fine));
    }

    pub(super) fn call_method(
        &mut self,
        dst: Register,
        callee: Register,
        this: Register,
        arguments: &[Register],
    ) {
        let mark = self.push_copies(arguments);
        let (arguments, slot) = (self.list_since(mark), self.code.call_slot());
        self.produce(mark, Some(dst), |dst| Instruction::CallMethod {
            dst,
            callee,
            this,
            arguments,
            slot,
        });
    }

    /// Calls a method of the iterator, and leaves the object that it gives in `result`.
    pub(super) fn call_iterator(
        &mut self,
        iteration: Iteration,
        method: Register,
        arguments: &[Register],
        result: Register,
    ) {
        self.call_method(result, method, iteration.iterator, arguments);
        if iteration.is_async {
            self.await_into(result, result);
        }
        self.require_object(result, "an iterator result");
    }

    /// Writes the next value to `dst`, if one is wanted, or else jumps to `ended`.
    pub(super) fn step(&mut self, iteration: Iteration, dst: Option<Register>, ended: Label) {
        let (mark, end) = (self.mark(), self.code.label());
        let (result, is_done) = (self.temporary(), self.temporary());
        let by_index = self.code.label();
        if let Some(index) = iteration.index {
            self.code.jump_if(index, Predicate::Undefined, false, by_index);
        }
        self.call_iterator(iteration, iteration.next, &[], result);
        self.code.get_property(is_done, result, "done");
        self.code.jump_if(is_done, Predicate::Truthy, true, ended);
        dst.inspect(|&dst| self.code.get_property(dst, result, "value"));
        if let Some(index) = iteration.index {
            self.code.jump(end);
            self.code.bind(by_index);
            let object = iteration.iterator;
            self.code.get_property(result, object, "length");
            self.jump_on_compare(CompareOp::Less, index, Operand::Register(result), false, ended);
            self.load(Place::Element { object, key: index }, self.mark(), dst.or(Some(result)));
            self.unary_into(UnaryOp::Increment, index, index);
        }
        self.code.bind(end);
        self.release(mark);
    }

    /// The standard's IteratorClose or AsyncIteratorClose.
    pub(super) fn close_iteration(&mut self, iteration: Iteration, is_throwing: bool) {
        if let Some(index) = iteration.index {
            let close = match is_throwing {
                true => RuntimeFunction::CloseIteratorQuietly,
                false => RuntimeFunction::CloseIterator,
            };
            return self.perform(close, &[iteration.iterator, index]);
        }
        let (mark, end) = (self.mark(), self.code.label());
        let (method, start) = (self.temporary(), self.code.start_region());
        self.code.get_property(method, iteration.iterator, "return");
        self.code.jump_if(method, Predicate::Nullish, true, end);
        self.call_iterator(iteration, method, &[], method);
        if is_throwing && self.code.may_throw_since(start) {
            self.code.jump(end);
            self.code.start_handler(start, method);
        }
        self.code.bind(end);
        self.release(mark);
    }
}

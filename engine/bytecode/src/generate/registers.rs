//! The stack of registers.

use oxc_span::Span;

use super::builder::{Builder, Label};
use super::literal::Literal;
use super::{Destination, Generator};
use crate::CompileErrorKind::TooLarge;
use crate::scope::BindingId;
use crate::{Instruction, Register, RegisterList, RuntimeFunction};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    /// Only the expression that it was given to can see it.
    Temporary,
    Variable(BindingId),
    /// Long-lived, but never assigned by name.
    Reserved,
}

/// A height of the register stack.
#[derive(Clone, Copy)]
pub(super) struct Mark(usize);

impl<'a> Generator<'a> {
    pub(super) fn allocate(&mut self, role: Role) -> Register {
        let index = self.frame.registers.len();
        self.frame.registers.push(role);
        match u16::try_from(index + 1) {
            Ok(count) => self.frame.register_count = self.frame.register_count.max(count),
            Err(_) => self.refuse(
                "a function needs more than 65535 registers for its variables and arguments",
            ),
        }
        Register(index as u16)
    }

    /// Notes that the source is past a limit.
    pub(super) fn refuse(&mut self, message: &str) {
        self.error.get_or_insert_with(|| TooLarge.at(self.source, self.code.position, message));
    }

    pub(super) fn temporary(&mut self) -> Register {
        self.allocate(Role::Temporary)
    }

    pub(super) fn mark(&self) -> Mark {
        Mark(self.frame.registers.len())
    }

    pub(super) fn release(&mut self, mark: Mark) {
        self.frame.registers.truncate(mark.0);
    }

    /// The registers allocated since the mark.
    pub(super) fn list_since(&self, mark: Mark) -> RegisterList {
        RegisterList {
            first: Register(mark.0 as u16),
            count: (self.frame.registers.len() - mark.0) as u16,
        }
    }

    pub(super) fn target(&mut self, dst: Destination) -> Register {
        dst.unwrap_or_else(|| self.temporary())
    }

    /// A register that an expression may write before it is done: its destination, if possible.
    pub(super) fn scratch(&mut self, dst: Destination) -> Register {
        let dst = dst.filter(|dst| self.frame.registers[dst.index()] == Role::Temporary);
        self.target(dst)
    }

    /// Keeps the value in `register` safe while the code in `span` runs.
    pub(super) fn hold(&mut self, register: Register, span: Span) -> Register {
        match self.frame.registers[register.index()] {
            Role::Variable(binding) if self.scopes.binding(binding).is_assigned_in(span) => {
                self.push_copy(register)
            }
            _ => register,
        }
    }

    pub(super) fn push_copy(&mut self, src: Register) -> Register {
        let dst = self.temporary();
        self.code.copy(dst, src);
        dst
    }

    /// Ends an expression with one instruction, whose operands lie above the mark.
    pub(super) fn produce(
        &mut self,
        mark: Mark,
        dst: Destination,
        make: impl FnOnce(Register) -> Instruction,
    ) -> Register {
        self.release(mark);
        let dst = self.target(dst);
        self.code.emit(make(dst));
        dst
    }

    /// Ends an expression whose value is already in `result`.
    pub(super) fn deliver(&mut self, mark: Mark, dst: Destination, result: Register) -> Register {
        let Some(dst) = dst else {
            self.release(Mark(mark.0.max(result.index() + 1)));
            return result;
        };
        self.code.copy(dst, result);
        self.release(mark);
        dst
    }

    /// Calls the runtime with the registers above the mark, and releases them.
    pub(super) fn call_runtime(
        &mut self,
        function: RuntimeFunction,
        mark: Mark,
        dst: Destination,
    ) -> Register {
        let arguments = self.list_since(mark);
        self.produce(mark, dst, |dst| Instruction::CallRuntime { function, dst, arguments })
    }

    /// Like `call_runtime`, for a function whose result is of no use.
    pub(super) fn run_runtime(&mut self, function: RuntimeFunction, mark: Mark) {
        self.call_runtime(function, mark, None);
        self.release(mark);
    }

    /// Calls the runtime with copies of these registers.
    pub(super) fn runtime(
        &mut self,
        function: RuntimeFunction,
        arguments: &[Register],
        dst: Destination,
    ) -> Register {
        let mark = self.push_copies(arguments);
        self.call_runtime(function, mark, dst)
    }

    /// Like `runtime`, for a function whose result is of no use.
    pub(super) fn perform(&mut self, function: RuntimeFunction, arguments: &[Register]) {
        let mark = self.push_copies(arguments);
        self.run_runtime(function, mark);
    }

    /// Starts an argument list.
    pub(super) fn push_copies(&mut self, registers: &[Register]) -> Mark {
        let mark = self.mark();
        for &register in registers {
            self.push_copy(register);
        }
        mark
    }

    pub(super) fn push_int(&mut self, value: i32) {
        let dst = self.temporary();
        self.code.load_int(dst, value);
    }

    pub(super) fn push_strictness(&mut self) {
        self.load_literal(Literal::Boolean(self.scopes.scope(self.scope).strict), None);
    }

    pub(super) fn throw_type_error(&mut self, message: &'a str) {
        let mark = self.push_name(message);
        self.run_runtime(RuntimeFunction::ThrowTypeError, mark);
    }

    pub(super) fn throw_reference_error(&mut self, message: &'a str) {
        let mark = self.push_name(message);
        self.run_runtime(RuntimeFunction::ThrowReferenceError, mark);
    }

    /// Throws the TypeError "value is not what", unless `test` jumps to the label that it gets.
    pub(super) fn require(
        &mut self,
        value: Register,
        what: &'a str,
        test: impl FnOnce(&mut Builder<'a>, Label),
    ) {
        let fine = self.code.label();
        test(&mut self.code, fine);
        let mark = self.push_copies(&[value]);
        self.push_name(what);
        self.run_runtime(RuntimeFunction::ThrowIsNot, mark);
        self.code.bind(fine);
    }
}

//! The entry of a function: its receiver, its parameters and its arguments object.

use oxc_ast::ast::BindingPattern;
use oxc_span::{GetSpan, Span};

use super::Generator;
use super::pattern::Pattern;
use super::registers::Role;
use crate::scope::{BindingId, BindingKind, FunctionSyntax, ScopeId, ScopeKind};
use crate::{Instruction, Register, RuntimeFunction};

/// The registers of the arguments object and the rest array, for a function that needs them.
#[derive(Clone, Copy)]
pub(super) struct Extras {
    pub arguments: Option<Register>,
    pub rest: Option<Register>,
}

impl<'a> Generator<'a> {
    /// Lays out the registers that the entry fills, and opens the function's scope.
    pub(super) fn enter_function(
        &mut self,
        id: ScopeId,
        parameter_count: usize,
        has_rest: bool,
    ) -> Extras {
        for _ in 0..Register::FIRST_PARAMETER.index() + parameter_count {
            self.allocate(Role::Reserved);
        }
        self.frame.captured_context = Some(self.keep(Register::CONTEXT));
        let scope = self.scopes.scope(id);
        let mut arguments = None;
        let mut captured = Vec::new();
        for &id in &scope.bindings {
            let binding = self.scopes.binding(id);
            let register = match binding.kind {
                BindingKind::Parameter(index) => {
                    let register = parameter_register(index);
                    self.frame.registers[register.index()] = Role::Variable(id);
                    self.assigned.bindings[id.0] = register;
                    continue;
                }
                _ if !binding.is_used => continue,
                BindingKind::Arguments => *arguments.insert(self.allocate(Role::Variable(id))),
                BindingKind::Callee => self.keep(Register::CALLEE),
                BindingKind::NewTarget => self.keep(Register::NEW_TARGET),
                BindingKind::This => {
                    if !scope.strict && scope.kind != ScopeKind::Program {
                        self.code.emit(Instruction::CoerceThis);
                    }
                    self.keep(Register::THIS)
                }
                _ => continue,
            };
            self.assigned.bindings[id.0] = register;
            if binding.slot.is_some() {
                captured.push((id, register));
            }
        }
        let rest = has_rest.then(|| self.allocate(Role::Reserved));
        self.enter_scope(id);
        for (id, register) in captured {
            self.initialize(id, register);
        }
        for &id in &scope.bindings {
            let binding = self.scopes.binding(id);
            if binding.kind == BindingKind::Copy && binding.is_used {
                self.initialize_copy(id);
            }
        }
        Extras { arguments, rest }
    }

    /// A register that keeps what the first entry put in this one, which a resumption replaces.
    fn keep(&mut self, register: Register) -> Register {
        if self.frame.coroutine.is_none() {
            return register;
        }
        let copy = self.allocate(Role::Reserved);
        self.code.copy(copy, register);
        copy
    }

    fn initialize_copy(&mut self, id: BindingId) {
        let mark = self.mark();
        let value = self.load_binding(self.scopes.binding(id).copies.expect("the binding copies"));
        self.initialize(id, value);
        self.release(mark);
    }

    pub(super) fn bind_parameters(
        &mut self,
        syntax: FunctionSyntax<'a, 'a>,
        Extras { arguments, rest }: Extras,
    ) {
        let (mark, scope) = (self.mark(), self.scopes.scope(self.scope));
        if let Some(arguments) =
            arguments.filter(|_| !scope.strict && !syntax.has_simple_parameters())
        {
            self.perform(RuntimeFunction::RestrictCallee, &[arguments]);
        }
        for (index, parameter) in syntax.parameters.iter().enumerate() {
            let (pattern, register) =
                (Pattern::Declared(&parameter.pattern), parameter_register(index));
            self.apply_default(register, parameter.initializer.as_deref(), pattern.function_name());
            if !matches!(parameter.pattern, BindingPattern::BindingIdentifier(_)) {
                self.assign_pattern(pattern, register);
            } else if let Some(binding) = self.parameter_binding(syntax, index) {
                self.initialize(binding, register);
            }
        }
        if let Some((pattern, array)) = syntax.rest.zip(rest) {
            self.assign_pattern(Pattern::Declared(pattern), array);
        }
        self.release(mark);
        if let Some(arguments) = arguments.filter(|_| scope.maps_arguments) {
            self.map_arguments(syntax, arguments);
        }
        if syntax.has_parameter_expressions() {
            self.enter_body(syntax.body_span);
        }
    }

    /// The binding of a parameter that is a name, unless a later one has that name too.
    fn parameter_binding(&self, syntax: FunctionSyntax<'a, 'a>, index: usize) -> Option<BindingId> {
        let id = self.scopes.reference(syntax.parameters[index].pattern.span())?.binding;
        (self.scopes.binding(id).kind == BindingKind::Parameter(index)).then_some(id)
    }

    fn map_arguments(&mut self, syntax: FunctionSyntax<'a, 'a>, arguments: Register) {
        let mark = self.push_copies(&[arguments, self.context()]);
        for index in 0..syntax.parameters.len() {
            let slot =
                self.parameter_binding(syntax, index).and_then(|id| self.scopes.binding(id).slot);
            self.push_int(slot.map_or(-1, |slot| slot as i32));
        }
        self.run_runtime(RuntimeFunction::MapArguments, mark);
    }

    fn enter_body(&mut self, span: Span) {
        let scope = self.scopes.opened_by(span, ScopeKind::Body);
        self.enter_scope(scope);
        for &id in &self.scopes.scope(scope).bindings {
            let binding = self.scopes.binding(id);
            if binding.copies.is_some() {
                self.initialize_copy(id);
            } else if binding.kind == BindingKind::Var && binding.slot.is_none() {
                // The defaults may have used the register as a temporary.
                self.initialize_with(id, |dst| Instruction::LoadUndefined { dst });
            }
        }
    }
}

fn parameter_register(index: usize) -> Register {
    Register((Register::FIRST_PARAMETER.index() + index) as u16)
}

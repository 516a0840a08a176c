//! Scripts and functions: their entry code, and their closures.

use std::mem;
use std::rc::Rc;

use oxc_ast::ast::{Program, Statement};
use oxc_span::Span;

use super::builder::{Builder, push};
use super::literal::string_text;
use super::registers::Role;
use super::variable::Variable;
use super::{Destination, Frame, Generator};
use crate::scope::{
    BindingKind, FunctionSyntax, ScopeId, ScopeKind, Scopes, bound_name, declared_function,
    function_name,
};
use crate::{
    CompileError, FunctionCode, FunctionIndex, FunctionKind, Instruction, Predicate, Register,
    RuntimeFunction, Source,
};

pub(crate) fn script<'a>(
    program: &'a Program<'a>,
    scopes: &'a Scopes<'a>,
    source: &'a Rc<Source>,
) -> Result<Rc<FunctionCode>, CompileError> {
    let scope = scopes.opened_by(program.span, ScopeKind::Script);
    let mut generator = Generator {
        source,
        scopes,
        binding_registers: vec![Register::CALLEE; scopes.bindings.len()],
        context_registers: vec![Register::CONTEXT; scopes.scopes.len()],
        scope,
        code: Builder::default(),
        frame: Frame::default(),
        error: None,
    };
    generator.enter_function(scope, 0, FunctionKind::Script);
    generator.script_body(program);
    let code = generator.finish(FunctionKind::Script, Span::new(0, source.text.len() as u32));
    generator.error.map_or_else(|| Ok(Rc::new(code)), Err)
}

impl<'a> Generator<'a> {
    fn script_body(&mut self, program: &'a Program<'a>) {
        let completion = self.allocate(Role::Reserved);
        self.hoist_functions(&program.body);
        // An expression statement at the top level overrides the value of all that precedes it.
        let last =
            program.body.iter().rposition(|it| matches!(it, Statement::ExpressionStatement(_)));
        let (overridden, deciding) = program.body.split_at(last.unwrap_or(0));
        if last.is_none() {
            match program.directives.last() {
                Some(directive) => {
                    self.code.load_string(completion, string_text(&directive.expression))
                }
                None => self.code.emit(Instruction::LoadUndefined { dst: completion }),
            }
        }
        self.statements(overridden);
        self.frame.completion = Some(completion);
        self.statements(deciding);
        self.code.emit(Instruction::Return { src: completion });
    }

    /// Compiles a function, and creates its closure.
    pub(super) fn closure(
        &mut self,
        syntax: FunctionSyntax<'a, 'a>,
        kind: FunctionKind,
        name: String,
        dst: Destination,
    ) -> Register {
        if !self.code.is_reachable() {
            return self.target(dst);
        }
        let outer = (mem::take(&mut self.code), mem::take(&mut self.frame), self.scope);
        let code = self.function(syntax, kind, name);
        (self.code, self.frame, self.scope) = outer;

        let function = FunctionIndex(push(&mut self.code.functions, code));
        let context = self.context();
        self.produce(self.mark(), dst, |dst| Instruction::CreateClosure { dst, context, function })
    }

    /// Creates the functions that the statements declare, on entry to their scope.
    pub(super) fn hoist_functions(&mut self, statements: &'a [Statement<'a>]) {
        for function in statements.iter().filter_map(declared_function) {
            let id = function_name(function);
            let create = |this: &mut Self, dst| {
                let syntax = FunctionSyntax::of_function(function);
                this.closure(syntax, FunctionKind::Normal, id.name.to_string(), dst)
            };
            self.code.position = function.span.start;
            if self.scopes.reference(id.span).is_some() {
                self.bind_name(id, create);
            } else {
                let mark = self.push_name(id.name.as_str());
                create(self, None);
                self.run_runtime(RuntimeFunction::DeclareGlobalFunction, mark);
            }
        }
    }

    fn function(
        &mut self,
        syntax: FunctionSyntax<'a, 'a>,
        kind: FunctionKind,
        name: String,
    ) -> Rc<FunctionCode> {
        self.code.position = syntax.span.start;
        let parameters = &syntax.parameters.items;
        let scope = self.scopes.opened_by(syntax.span, ScopeKind::Function);
        let arguments = self.enter_function(scope, parameters.len(), kind);
        let is_sloppy = !self.scopes.scope(scope).strict;
        if let Some(arguments) = arguments.filter(|_| is_sloppy && syntax.has_defaults()) {
            let mark = self.mark();
            self.push_copy(arguments);
            self.run_runtime(RuntimeFunction::RestrictCallee, mark);
        }
        self.bind_parameters(syntax);
        if let Some(arguments) = arguments.filter(|_| self.scopes.scope(scope).maps_arguments) {
            self.map_arguments(syntax, arguments);
        }
        if syntax.has_defaults() {
            self.enter_body(syntax.body_span);
        }
        self.hoist_functions(syntax.statements);
        self.statements(syntax.statements);

        self.code.position = syntax.span.end - 1;
        let src = match syntax.result {
            Some(result) => self.value(result),
            None => self.undefined(None),
        };
        self.code.emit(Instruction::Return { src });
        Rc::new(FunctionCode {
            name,
            length: parameters.iter().take_while(|it| it.initializer.is_none()).count() as u16,
            parameter_count: parameters.len() as u16,
            arguments,
            ..self.finish(kind, syntax.text)
        })
    }

    /// Lays out the registers that the entry fills, and opens the function's scope. Gives the
    /// register of the arguments object, if one is needed.
    fn enter_function(
        &mut self,
        id: ScopeId,
        parameter_count: usize,
        kind: FunctionKind,
    ) -> Option<Register> {
        for _ in 0..Register::FIRST_PARAMETER.index() + parameter_count {
            self.allocate(Role::Reserved);
        }
        let scope = self.scopes.scope(id);
        let mut arguments = None;
        let mut captured = Vec::new();
        for &id in &scope.bindings {
            let binding = self.scopes.binding(id);
            let register = match binding.kind {
                BindingKind::Parameter(index) => {
                    let register = parameter_register(index);
                    self.frame.registers[register.index()] = Role::Variable(id);
                    self.binding_registers[id.0] = register;
                    continue;
                }
                _ if !binding.is_used => continue,
                BindingKind::Var | BindingKind::Let | BindingKind::Const => continue,
                BindingKind::Arguments => *arguments.insert(self.allocate(Role::Variable(id))),
                BindingKind::Callee => Register::CALLEE,
                BindingKind::NewTarget => Register::NEW_TARGET,
                BindingKind::This => {
                    if !scope.strict && kind != FunctionKind::Script {
                        self.code.emit(Instruction::CoerceThis);
                    }
                    Register::THIS
                }
            };
            self.binding_registers[id.0] = register;
            if binding.slot.is_some() {
                captured.push((id, register));
            }
        }
        self.enter_scope(id);
        for (id, register) in captured {
            self.initialize(id, register);
        }
        arguments
    }

    fn bind_parameters(&mut self, syntax: FunctionSyntax<'a, 'a>) {
        for (index, parameter) in syntax.parameters.items.iter().enumerate() {
            let (id, register) = (bound_name(&parameter.pattern), parameter_register(index));
            if let Some(default) = &parameter.initializer {
                let given = self.code.label();
                self.code.jump_if(register, Predicate::Undefined, false, given);
                self.named_expression(default, id.name.as_str().into(), Some(register));
                self.code.bind(given);
            }
            if let Some(reference) = self.scopes.reference(id.span)
                && self.scopes.binding(reference.binding).kind == BindingKind::Parameter(index)
            {
                self.initialize(reference.binding, register);
            }
        }
    }

    fn map_arguments(&mut self, syntax: FunctionSyntax<'a, 'a>, arguments: Register) {
        let mark = self.mark();
        self.push_copy(arguments);
        self.push_copy(self.context());
        for (index, parameter) in syntax.parameters.items.iter().enumerate() {
            let slot = self
                .scopes
                .reference(bound_name(&parameter.pattern).span)
                .map(|reference| self.scopes.binding(reference.binding))
                .filter(|binding| binding.kind == BindingKind::Parameter(index))
                .and_then(|binding| binding.slot);
            let dst = self.temporary();
            self.code
                .emit(Instruction::LoadInt { dst, value: slot.map_or(-1, |slot| slot as i32) });
        }
        self.run_runtime(RuntimeFunction::MapArguments, mark);
    }

    fn enter_body(&mut self, span: Span) {
        let scope = self.scopes.opened_by(span, ScopeKind::Body);
        self.enter_scope(scope);
        for &id in &self.scopes.scope(scope).bindings {
            let binding = self.scopes.binding(id);
            if let Some(parameter) = binding.copies {
                let mark = self.mark();
                let value = self.load_variable(Variable::initialized(parameter), None);
                self.initialize(id, value);
                self.release(mark);
            } else if binding.kind == BindingKind::Var && binding.slot.is_none() {
                // The defaults may have used the register as a temporary.
                self.initialize_with(id, |dst| Instruction::LoadUndefined { dst });
            }
        }
    }

    /// Takes the generated code, as a function without a name or parameters.
    fn finish(&mut self, kind: FunctionKind, span: Span) -> FunctionCode {
        let code = mem::take(&mut self.code);
        FunctionCode {
            name: String::new(),
            kind,
            strict: self.scopes.scope(self.scope).strict,
            length: 0,
            parameter_count: 0,
            register_count: self.frame.register_count,
            arguments: None,
            instructions: code.instructions.into(),
            constants: code.constants.into(),
            functions: code.functions.into(),
            handlers: code.handlers.into(),
            slots: code.slots,
            source: self.source.clone(),
            span: span.start..span.end,
            positions: code.positions.into(),
        }
    }
}

fn parameter_register(index: usize) -> Register {
    Register((Register::FIRST_PARAMETER.index() + index) as u16)
}

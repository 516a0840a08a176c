//! Programs and functions: their bodies, and their closures.

use std::mem;
use std::rc::Rc;

use oxc_ast::ast::{Program, Statement};
use oxc_span::Span;

use super::builder::{Builder, push};
use super::call::Arguments;
use super::control::Exit;
use super::literal::string_text;
use super::registers::Role;
use super::{Destination, Frame, Generator};
use crate::coroutine::{EXTRA_REGISTERS, insert_suspensions};
use crate::scope::{
    Ending, FunctionSyntax, ScopeKind, Scopes, VarTarget, declared_function, function_name,
};
use crate::{
    CompileError, CoroutineKind, FunctionCode, FunctionIndex, FunctionKind, Instruction, Predicate,
    Register, RuntimeFunction, Source,
};

pub(crate) fn program<'a>(
    program: &'a Program<'a>,
    scopes: &'a Scopes<'a>,
    source: &'a Rc<Source>,
    options: crate::CompileOptions,
) -> Result<Rc<FunctionCode>, CompileError> {
    let scope = scopes.opened_by(program.span, ScopeKind::Program);
    let is_module = program.source_type.is_module();
    let coroutine = if scopes.awaits { CoroutineKind::Async } else { CoroutineKind::Generator };
    let mut generator = Generator {
        source,
        options,
        scopes,
        binding_registers: vec![Register::CALLEE; scopes.bindings.len()],
        context_registers: vec![Register::CONTEXT; scopes.scopes.len()],
        scope,
        code: Builder::default(),
        frame: Frame { coroutine: is_module.then_some(coroutine), ..Frame::default() },
        error: None,
    };
    generator.enter_function(scope, 0, false);
    let kind = if is_module {
        generator.module_body(&program.body);
        FunctionKind::Module
    } else {
        generator.script_body(program);
        FunctionKind::Script
    };
    let code = generator.finish(kind, Span::new(0, source.text.len() as u32));
    let code = generator.verified(code);
    generator.error.map_or(Ok(code), Err)
}

impl<'a> Generator<'a> {
    fn module_body(&mut self, statements: &'a [Statement<'a>]) {
        self.hoist_functions(statements);
        self.suspend_at_start();
        self.disposing_statements(statements);
        self.leave(Exit::Return, None);
    }

    fn script_body(&mut self, program: &'a Program<'a>) {
        let completion = self.allocate(Role::Reserved);
        for &(object, name) in &self.scopes.added_variables {
            let mark = self.mark();
            self.load_binding(object);
            self.push_name(name);
            self.run_runtime(RuntimeFunction::DeclareVariable, mark);
        }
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
        name: String,
        dst: Destination,
    ) -> Register {
        if !self.code.is_reachable() {
            return self.target(dst);
        }
        let outer = (mem::take(&mut self.code), mem::take(&mut self.frame), self.scope);
        let code = self.function(syntax, name);
        (self.code, self.frame, self.scope) = outer;

        let function = FunctionIndex(push(&mut self.code.functions, code));
        let context = self.context();
        self.produce(self.mark(), dst, |dst| Instruction::CreateClosure { dst, context, function })
    }

    /// Creates the functions that the statements declare, on entry to their scope.
    pub(super) fn hoist_functions(&mut self, statements: &'a [Statement<'a>]) {
        for function in statements.iter().filter_map(declared_function) {
            let (name, mark) = (function_name(function), self.mark());
            let create = |this: &mut Self, dst| {
                this.closure(FunctionSyntax::of_function(function), name.for_function().into(), dst)
            };
            self.code.position = function.span.start;
            match self.scopes.function_var(function) {
                _ if self.scopes.reference(name.span).is_some() => self.bind_name(name, create),
                Some(VarTarget::Global) | None => {
                    self.push_name(name.text);
                    create(self, None);
                    self.run_runtime(RuntimeFunction::DeclareGlobalFunction, mark);
                }
                Some(var) => {
                    let closure = create(self, None);
                    self.store_function(var, name.text, closure);
                }
            }
            self.release(mark);
        }
    }

    /// Assigns a function to a `var`, whatever other bindings are in the way.
    pub(super) fn store_function(&mut self, var: VarTarget, name: &'a str, function: Register) {
        let mark = self.mark();
        let store = match var {
            VarTarget::Binding(binding) => return self.initialize(binding, function),
            VarTarget::Global => RuntimeFunction::StoreBlockFunction,
            VarTarget::Object(object) => {
                self.load_binding(object);
                RuntimeFunction::SetBinding
            }
        };
        self.push_name(name);
        self.push_copy(function);
        if store == RuntimeFunction::SetBinding {
            self.push_strictness();
        }
        self.run_runtime(store, mark);
    }

    fn function(&mut self, syntax: FunctionSyntax<'a, 'a>, name: String) -> Rc<FunctionCode> {
        self.code.position = syntax.span.start;
        self.frame.coroutine = syntax.coroutine;
        let scope = self.scopes.opened_by(syntax.span, ScopeKind::Function);
        let has_rest = syntax.rest.is_some() || matches!(syntax.ending, Ending::Forward);
        let extras = self.enter_function(scope, syntax.parameters.len(), has_rest);
        self.enter_constructor(syntax);
        // An error in its parameters rejects an async function's promise. A generator throws it.
        let is_async_function = syntax.coroutine == Some(CoroutineKind::Async);
        if is_async_function {
            self.suspend_at_start();
        }
        self.bind_parameters(syntax, extras);
        self.hoist_functions(syntax.statements);
        if syntax.coroutine.is_some() && !is_async_function {
            self.suspend_at_start();
        }
        self.disposing_statements(syntax.statements);

        self.code.position = syntax.span.end - 1;
        let mut result = None;
        match (syntax.ending, extras.rest) {
            (Ending::Result(expression), _) => result = Some(self.value(expression)),
            (Ending::Fields { class, is_static }, _) => self.define_fields(class, is_static),
            (Ending::Forward, Some(rest)) => {
                let forward = |this: &mut Self| {
                    let mark = this.push_copies(&[rest]);
                    Arguments::List(this.list_since(mark))
                };
                self.super_call(syntax.span, forward, None);
            }
            _ => {}
        }
        let result = result.unwrap_or_else(|| self.undefined(None));
        self.leave(Exit::Return, Some(result));
        if let Some((epilogue, result)) = self.frame.epilogue {
            self.code.bind(epilogue);
            self.finish_derived_constructor(syntax.span, result);
        }
        let code = FunctionCode {
            name,
            length: syntax.parameters.iter().take_while(|it| it.initializer.is_none()).count()
                as u16,
            parameter_count: syntax.parameters.len() as u16,
            arguments: extras.arguments,
            rest: extras.rest,
            ..self.finish(syntax.kind, syntax.text)
        };
        self.verified(code)
    }

    /// The only way to share a function, and so to run it.
    fn verified(&self, code: FunctionCode) -> Rc<FunctionCode> {
        if self.error.is_none()
            && let Err(problem) = crate::verify::verify(&code)
        {
            panic!("the bytecode of `{}` {problem}", code.name);
        }
        Rc::new(code)
    }

    fn enter_constructor(&mut self, syntax: FunctionSyntax<'a, 'a>) {
        let is_derived = syntax.kind == FunctionKind::DerivedConstructor;
        if !is_derived && syntax.kind != FunctionKind::BaseConstructor {
            return;
        }
        let constructs = self.code.label();
        self.code.jump_if(Register::NEW_TARGET, Predicate::Undefined, false, constructs);
        self.throw_type_error("A class constructor cannot be called without 'new'");
        self.code.bind(constructs);
        if is_derived {
            self.frame.epilogue = Some((self.code.label(), self.allocate(Role::Reserved)));
        } else {
            self.initialize_instance(syntax.span, Register::THIS);
        }
    }

    /// Takes the generated code, as a function without a name or parameters.
    fn finish(&mut self, kind: FunctionKind, span: Span) -> FunctionCode {
        if self.frame.coroutine.is_some() {
            while self.frame.registers.len() < usize::from(self.frame.register_count) {
                self.allocate(Role::Reserved);
            }
            (0..EXTRA_REGISTERS).for_each(|_| _ = self.allocate(Role::Reserved));
        }
        let code = mem::take(&mut self.code);
        let mut code = FunctionCode {
            name: String::new(),
            kind,
            coroutine: self.frame.coroutine,
            strict: self.scopes.scope(self.scope).strict,
            length: 0,
            parameter_count: 0,
            register_count: self.frame.register_count,
            arguments: None,
            rest: None,
            instructions: code.instructions.into(),
            constants: code.constants.into(),
            functions: code.functions.into(),
            eval_scopes: code.eval_scopes.into(),
            handlers: code.handlers.into(),
            slots: code.slots,
            source: self.source.clone(),
            span: span.start..span.end,
            positions: code.positions.into(),
        };
        if code.coroutine.is_some() && self.error.is_none() {
            insert_suspensions(&mut code, &self.frame.suspensions);
        }
        code
    }
}

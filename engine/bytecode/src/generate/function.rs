//! Programs and functions: their bodies, and their closures.

use std::cell::{Cell, OnceCell};
use std::mem;
use std::rc::Rc;

use oxc_ast::ast::{Program, Statement};

use super::builder::push;
use super::call::Arguments;
use super::control::Exit;
use super::literal::string_text;
use super::parameters::Extras;
use super::registers::Role;
use super::{Destination, Generator};
use crate::coroutine::{EXTRA_REGISTERS, insert_suspensions};
use crate::scope::{
    Ending, FunctionSyntax, ScopeKind, VarTarget, declared_function, function_name,
};
use crate::{
    Body, CompileError, CoroutineKind, FunctionCode, FunctionIndex, FunctionKind, Instruction,
    Predicate, Register, RuntimeFunction,
};

/// No function so short needs all the registers that there are, or holds too long a BigInt.
const MAX_DEFERRED_BYTES: usize = 8 << 10;
/// The tree of a shorter source takes more memory than all of its bytecode.
const MIN_DEFERRING_SOURCE: usize = 2 << 10;

impl<'a> Generator<'a> {
    pub fn program(&mut self, program: &'a Program<'a>) -> Result<Rc<FunctionCode>, CompileError> {
        self.scope = self.scopes.opened_by(program.span, ScopeKind::Program);
        let is_module = program.source_type.is_module();
        let coroutine =
            if self.scopes.awaits { CoroutineKind::Async } else { CoroutineKind::Generator };
        self.frame.coroutine = is_module.then_some(coroutine);
        self.enter_function(self.scope, 0, false);
        if is_module {
            self.module_body(&program.body)
        } else {
            self.script_body(program)
        }
        let code = FunctionCode {
            name: String::new(),
            kind: if is_module { FunctionKind::Module } else { FunctionKind::Script },
            coroutine: self.frame.coroutine,
            strict: self.scopes.scope(self.scope).strict,
            length: 0,
            parameter_count: 0,
            source: self.source.clone(),
            span: 0..self.source.text.len() as u32,
            body: self.finish(0, Extras { arguments: None, rest: None }).into(),
            deferred: Cell::new(None),
        };
        self.error.take().map_or(Ok(Rc::new(code)), Err)
    }

    pub fn deferred_function(&mut self, index: usize) -> Body {
        let body = self.function(self.deferred[index]);
        assert!(self.error.is_none(), "a short function passes no limit");
        body
    }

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

    /// Compiles a function or defers that, and creates its closure.
    pub(super) fn closure(
        &mut self,
        syntax: FunctionSyntax<'a, 'a>,
        name: String,
        dst: Destination,
    ) -> Register {
        if !self.code.is_reachable() {
            return self.target(dst);
        }
        let scope = self.scopes.opened_by(syntax.span, ScopeKind::Function);
        let code = FunctionCode {
            name,
            kind: syntax.kind,
            coroutine: syntax.coroutine,
            strict: self.scopes.scope(scope).strict,
            length: syntax.parameters.iter().take_while(|it| it.initializer.is_none()).count()
                as u16,
            parameter_count: syntax.parameters.len() as u16,
            source: self.source.clone(),
            span: syntax.text.start..syntax.text.end,
            body: OnceCell::new(),
            deferred: Cell::new(None),
        };
        if self.options.may_defer
            && syntax.source_length() <= MAX_DEFERRED_BYTES
            && self.source.text.len() >= MIN_DEFERRING_SOURCE
        {
            let (tree, index) = (self.tree.clone(), push(&mut self.deferred, syntax) as usize);
            code.deferred.set(Some(Box::new(move || tree.generate_deferred(index))));
        } else {
            let outer = (mem::take(&mut self.code), mem::take(&mut self.frame), self.scope);
            code.body.get_or_init(|| self.function(syntax));
            (self.code, self.frame, self.scope) = outer;
        }

        let function = FunctionIndex(push(&mut self.code.functions, Rc::new(code)));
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

    fn function(&mut self, syntax: FunctionSyntax<'a, 'a>) -> Body {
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
        self.finish(syntax.parameters.len() as u16, extras)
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

    /// Takes the generated code, and verifies it.
    fn finish(&mut self, parameter_count: u16, extras: Extras) -> Body {
        if self.frame.coroutine.is_some() {
            while self.frame.registers.len() < usize::from(self.frame.register_count) {
                self.allocate(Role::Reserved);
            }
            (0..EXTRA_REGISTERS).for_each(|_| _ = self.allocate(Role::Reserved));
        }
        let code = mem::take(&mut self.code);
        let mut body = Body {
            register_count: self.frame.register_count,
            arguments: extras.arguments,
            rest: extras.rest,
            instructions: code.instructions.into(),
            constants: code.constants.into(),
            functions: code.functions.into(),
            eval_scopes: code.eval_scopes.into(),
            handlers: code.handlers.into(),
            slots: code.slots,
            positions: code.positions.into(),
        };
        if self.error.is_none() {
            if self.frame.coroutine.is_some() {
                insert_suspensions(&mut body, &self.frame.suspensions);
            }
            if let Err(problem) = crate::verify::verify(&body, parameter_count) {
                panic!("the bytecode that ends at byte {} {problem}", code.position);
            }
        }
        body
    }
}

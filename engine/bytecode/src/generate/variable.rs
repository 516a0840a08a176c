//! Scopes, and access to the bindings in them.

use oxc_span::Span;

use super::registers::{Mark, Role};
use super::{Destination, Generator};
use crate::scope::BindingKind::{Caught, Const, DerivedThis, Let, PartOfParameter, Var};
use crate::scope::{BindingId, BindingKind, Name, Reference, ScopeId, ScopeKind};
use crate::{Instruction, Register, RuntimeFunction};

/// A name at one place in the source.
#[derive(Clone, Copy)]
pub(super) enum Variable<'a> {
    Local(Reference),
    Global(&'a str),
}

impl Variable<'_> {
    /// A binding that is known to be initialized.
    pub fn initialized(binding: BindingId) -> Self {
        Variable::Local(Reference { binding, may_be_hole: false })
    }
}

enum Location {
    Register(Register),
    Context { context: Register, depth: u16, index: u32 },
}

impl<'a> Generator<'a> {
    /// Runs `body` in the scope that the node at `span` opens.
    pub(super) fn in_scope(&mut self, span: Span, body: impl FnOnce(&mut Self)) {
        self.in_scope_of_kind(span, ScopeKind::Block, body);
    }

    pub(super) fn in_scope_of_kind(
        &mut self,
        span: Span,
        kind: ScopeKind,
        body: impl FnOnce(&mut Self),
    ) {
        let (outer, mark) = (self.scope, self.mark());
        self.enter_scope(self.scopes.opened_by(span, kind));
        body(self);
        self.scope = outer;
        self.release(mark);
    }

    /// Makes the scope's context, and gives a register to each other binding that has none.
    pub(super) fn enter_scope(&mut self, id: ScopeId) {
        let scope = self.scopes.scope(id);
        let mut context =
            if scope.function == id { self.captured_context() } else { self.context() };
        if scope.context_size > 0 {
            let parent = std::mem::replace(&mut context, self.allocate(Role::Reserved));
            self.code.emit(Instruction::CreateContext {
                dst: context,
                parent,
                size: scope.context_size,
            });
        }
        self.scope = id;
        self.assigned.contexts[id.0] = context;

        for &id in &scope.bindings {
            let binding = self.scopes.binding(id);
            let is_declared = match binding.kind {
                Var | Let | Const | Caught | PartOfParameter | DerivedThis => true,
                kind => kind == BindingKind::Copy && binding.is_used,
            };
            if binding.is_in_register() && (is_declared || binding.starts_as_hole) {
                self.assigned.bindings[id.0] = self.allocate(Role::Variable(id));
            }
        }
        for &id in &scope.bindings {
            let binding = self.scopes.binding(id);
            if binding.starts_as_hole && binding.kind != BindingKind::Import {
                self.initialize_with(id, |dst| Instruction::LoadHole { dst });
            } else if binding.kind == Var && binding.cell.is_some() {
                self.initialize_with(id, |dst| Instruction::LoadUndefined { dst });
            }
        }
        if let Some(object) = scope.object.filter(|_| scope.kind != ScopeKind::With) {
            let mark = self.mark();
            let variables = self.call_runtime(RuntimeFunction::CreateVariables, mark, None);
            self.initialize(object, variables);
            self.release(mark);
        }
    }

    fn captured_context(&self) -> Register {
        self.frame.captured_context.unwrap_or(Register::CONTEXT)
    }

    /// The innermost context.
    pub(super) fn context(&self) -> Register {
        self.assigned.contexts[self.scope.0]
    }

    /// What the name means, unless a `with` or an `eval` has it.
    pub(super) fn variable(&self, name: Name<'a>) -> Variable<'a> {
        self.scopes.reference(name.span).map_or(Variable::Global(name.text), Variable::Local)
    }

    /// Reads `this` or the like, which the node at `span` names.
    pub(super) fn load_local(&mut self, span: Span, dst: Destination) -> Register {
        self.load_variable(
            Variable::Local(self.scopes.reference(span).expect("a local binding")),
            dst,
        )
    }

    /// Reads a binding that the node at `span` implies.
    pub(super) fn load_implicit(&mut self, span: Span, name: &'static str) -> Register {
        let reference = self.scopes.implicit(span, name).expect("the node uses the binding");
        self.load_variable(Variable::Local(reference), None)
    }

    pub(super) fn load_binding(&mut self, id: BindingId) -> Register {
        self.load_variable(Variable::initialized(id), None)
    }

    /// For a module's binding, this loads the cell into a temporary.
    fn locate(&mut self, id: BindingId) -> Location {
        let binding = self.scopes.binding(id);
        if let Some(index) = binding.cell {
            let (context, depth) = (self.context(), self.scopes.scope(self.scope).context_depth);
            let dst = self.temporary();
            self.code.emit(Instruction::LoadInternal { dst, context, depth, index });
            return Location::Context { context: dst, depth: 0, index: 0 };
        }
        let Some(index) = binding.slot else {
            return Location::Register(self.assigned.bindings[id.0]);
        };
        let home = self.scopes.scope(binding.scope);
        let function = self.scopes.scope(self.scope).function;
        if home.function == function {
            return Location::Context {
                context: self.assigned.contexts[binding.scope.0],
                depth: 0,
                index,
            };
        }
        let outer = self.scopes.scope(function).parent.expect("a closure lies in a scope");
        let depth = self.scopes.scope(outer).context_depth - home.context_depth;
        Location::Context { context: self.captured_context(), depth, index }
    }

    /// The variable's register, if an assignment is no more than a write to it.
    pub(super) fn assignable_register(&self, variable: Variable<'a>) -> Option<Register> {
        let Variable::Local(Reference { binding: id, may_be_hole: false }) = variable else {
            return None;
        };
        let is_constant = matches!(self.scopes.binding(id).kind, Const | BindingKind::Callee);
        self.own_register(id).filter(|_| !is_constant)
    }

    fn own_register(&self, id: BindingId) -> Option<Register> {
        self.scopes.binding(id).is_in_register().then(|| self.assigned.bindings[id.0])
    }

    pub(super) fn load_variable(&mut self, variable: Variable<'a>, dst: Destination) -> Register {
        let mark = self.mark();
        let reference = match variable {
            Variable::Local(reference) => reference,
            Variable::Global(name) => {
                let slot = self.code.global_slot(name);
                return self.produce(mark, dst, |dst| Instruction::LoadGlobal {
                    in_typeof: false,
                    dst,
                    slot,
                });
            }
        };
        let binding = self.scopes.binding(reference.binding);
        let never_changes = matches!(
            binding.kind,
            BindingKind::This | BindingKind::NewTarget | BindingKind::Callee
        );
        let src = match self.locate(reference.binding) {
            Location::Register(register) => register,
            _ if never_changes && binding.scope == self.scopes.scope(self.scope).function => {
                self.assigned.bindings[reference.binding.0]
            }
            Location::Context { context, depth, index } => {
                let dst = if reference.may_be_hole { self.scratch(dst) } else { self.target(dst) };
                self.code.emit(Instruction::LoadContext { dst, context, depth, index });
                dst
            }
        };
        if reference.may_be_hole {
            let name = self.code.string(binding.name);
            self.code.emit(Instruction::ThrowIfHole { src, name });
        }
        self.deliver(mark, dst, src)
    }

    pub(super) fn store_variable(&mut self, variable: Variable<'a>, src: Register) {
        let reference = match variable {
            Variable::Local(reference) => reference,
            Variable::Global(name) if self.is_stricter_than_function() => {
                let mark = self.push_name(name);
                self.push_copy(src);
                return self.run_runtime(RuntimeFunction::SetGlobalStrictly, mark);
            }
            Variable::Global(name) => {
                let slot = self.code.global_slot(name);
                return self.code.emit(Instruction::StoreGlobal { src, slot });
            }
        };
        let mark = self.mark();
        if reference.may_be_hole {
            self.load_variable(variable, None);
            self.release(mark);
        }
        let binding = self.scopes.binding(reference.binding);
        match binding.kind {
            BindingKind::Callee if !self.scopes.scope(self.scope).strict => {}
            BindingKind::Callee | BindingKind::Import | Const => {
                self.push_name(binding.name);
                self.run_runtime(RuntimeFunction::ThrowConstAssignment, mark);
            }
            _ => self.initialize(reference.binding, src),
        }
    }

    /// Writes a binding, with no checks.
    pub(super) fn initialize(&mut self, id: BindingId, src: Register) {
        let mark = self.mark();
        match self.locate(id) {
            Location::Register(dst) => self.code.copy(dst, src),
            Location::Context { context, depth, index } => {
                self.code.emit(Instruction::StoreContext { context, src, depth, index })
            }
        }
        self.release(mark);
    }

    pub(super) fn initialize_with(
        &mut self,
        id: BindingId,
        make: impl FnOnce(Register) -> Instruction,
    ) {
        let mark = self.mark();
        let value = self.produce(mark, self.own_register(id), make);
        self.initialize(id, value);
        self.release(mark);
    }

    /// Runs the declaration of a `let`, a `const` or a class.
    pub(super) fn declare_lexical(
        &mut self,
        name: Name<'a>,
        value: impl FnOnce(&mut Self, Destination) -> Register,
    ) {
        let Some(Reference { binding, .. }) = self.scopes.reference(name.span) else {
            let mark = self.push_name(name.text);
            let dst = self.temporary();
            value(self, Some(dst));
            return self.run_runtime(RuntimeFunction::InitializeGlobalLexical, mark);
        };
        match self.own_register(binding) {
            // No code can see the binding before this, so until then its register is a temporary.
            Some(register) if !self.scopes.binding(binding).starts_as_hole => {
                self.frame.registers[register.index()] = Role::Temporary;
                value(self, Some(register));
                self.frame.registers[register.index()] = Role::Variable(binding);
            }
            register => {
                let mark = self.mark();
                let src = value(self, register);
                self.initialize(binding, src);
                self.release(mark);
            }
        }
    }

    /// Initializes a local binding with what `value` computes, if possible in place.
    pub(super) fn bind_name(
        &mut self,
        name: Name<'a>,
        value: impl FnOnce(&mut Self, Destination) -> Register,
    ) {
        let binding = self.scopes.reference(name.span).expect("a local binding").binding;
        let mark = self.mark();
        let src = value(self, self.own_register(binding));
        self.initialize(binding, src);
        self.release(mark);
    }

    /// Starts an argument list with a string.
    pub(super) fn push_name(&mut self, name: &'a str) -> Mark {
        let mark = self.mark();
        let dst = self.temporary();
        self.code.load_string(dst, name);
        mark
    }
}

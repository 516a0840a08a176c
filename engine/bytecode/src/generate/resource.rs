//! `using` and `await using`. A scope knows its resources statically, so they live in registers.

use oxc_ast::ast::{Statement, VariableDeclaration, VariableDeclarator};

use super::Generator;
use super::control::{Exit, Finally};
use super::registers::Role;
use crate::scope::Declared;
use crate::{CompareOp, Operand, Predicate, Register, RuntimeFunction};

#[derive(Clone, Copy)]
pub(super) struct Resource {
    /// Where its declarator starts.
    position: u32,
    value: Register,
    /// Holds `undefined` if there is nothing to do, and `null` if there is only to await.
    method: Register,
    is_async: bool,
}

impl<'a> Generator<'a> {
    /// Runs the statements of a scope, and disposes of what they have declared with `using`.
    pub(super) fn disposing_statements(&mut self, statements: &'a [Statement<'a>]) {
        let declarations = statements.iter().filter_map(|it| match Declared::by(it)? {
            Declared::Variables(declaration) => Some(declaration),
            _ => None,
        });
        self.with_resources(declarations, |this| this.statements(statements));
    }

    pub(super) fn with_resources(
        &mut self,
        declarations: impl IntoIterator<Item = &'a VariableDeclaration<'a>>,
        body: impl FnOnce(&mut Self),
    ) {
        let first = self.frame.resources.len();
        for declaration in declarations.into_iter().filter(|it| it.kind.is_using()) {
            for declarator in &declaration.declarations {
                let [value, method] = [(); 2].map(|()| self.allocate(Role::Reserved));
                [value, method].into_iter().for_each(|dst| self.code.load_undefined(dst));
                let (position, is_async) = (declarator.span.start, declaration.kind.is_await());
                self.frame.resources.push(Resource { position, value, method, is_async });
            }
        }
        if self.frame.resources.len() == first {
            return body(self);
        }
        self.try_finally(body, |this, finally| {
            let resources = this.frame.resources.split_off(first);
            this.dispose(&resources, finally);
        });
    }

    /// The standard's AddDisposableResource.
    pub(super) fn add_resource(&mut self, declarator: &VariableDeclarator<'a>, src: Register) {
        let is_declared = |it: &&Resource| it.position == declarator.span.start;
        let resource = *self.frame.resources.iter().rfind(is_declared).expect("the scope is open");
        self.code.copy(resource.value, src);
        let mark = self.push_copies(&[src]);
        let is_async = self.temporary();
        self.code.load_boolean(is_async, resource.is_async);
        self.call_runtime(RuntimeFunction::GetDisposeMethod, mark, Some(resource.method));
    }

    /// The standard's DisposeResources.
    fn dispose(&mut self, resources: &[Resource], finally: &mut Finally) {
        let throwing = finally.token_for(Exit::Throw);
        let [needs_await, has_awaited, result] = [(); 3].map(|()| self.temporary());
        let may_await = resources.iter().any(|resource| resource.is_async);
        let await_if_needed = |this: &mut Self| {
            let skip = this.code.label();
            this.code.jump_if(needs_await, Predicate::Truthy, false, skip);
            this.code.jump_if(has_awaited, Predicate::Truthy, true, skip);
            this.code.load_undefined(result);
            this.await_into(result, result);
            this.code.load_boolean(needs_await, false);
            this.code.bind(skip);
        };
        if may_await {
            [needs_await, has_awaited]
                .into_iter()
                .for_each(|dst| self.code.load_boolean(dst, false));
        }
        for &Resource { value, method, is_async, .. } in resources.iter().rev() {
            let [call, first_error, next] = [(); 3].map(|()| self.code.label());
            self.code.jump_if(method, Predicate::Undefined, true, next);
            if is_async {
                self.code.jump_if(method, Predicate::Null, false, call);
                self.code.load_boolean(needs_await, true);
                self.code.jump(next);
            } else if may_await {
                await_if_needed(self);
            }
            self.code.bind(call);
            let start = self.code.start_region();
            self.call_method(result, method, value, &[]);
            if is_async {
                self.code.load_boolean(has_awaited, true);
                self.await_into(result, result);
            }
            self.code.jump(next);
            if self.code.may_throw_since(start) {
                self.code.start_handler(start, result);
            }
            let token = Operand::Int(throwing as i16);
            self.jump_on_compare(CompareOp::StrictEqual, finally.token, token, false, first_error);
            self.runtime(
                RuntimeFunction::CreateSuppressedError,
                &[result, finally.value],
                Some(result),
            );
            self.code.bind(first_error);
            self.code.copy(finally.value, result);
            self.code.load_int(finally.token, throwing);
            self.code.bind(next);
        }
        if may_await {
            await_if_needed(self);
        }
    }
}

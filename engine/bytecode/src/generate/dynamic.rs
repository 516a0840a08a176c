//! Names that only a run can resolve: inside `with`, and where `eval` may have added a variable.

use oxc_ast::ast::{CallExpression, WithStatement};

use super::builder::push;
use super::place::Place;
use super::{Destination, Generator};
use crate::scope::{Name, Scope, ScopeKind};
use crate::{Predicate, Register, RuntimeFunction};

impl<'a> Generator<'a> {
    pub(super) fn with_statement(&mut self, it: &'a WithStatement<'a>) {
        let mark = self.mark();
        self.push_value(&it.object);
        let object = self.call_runtime(RuntimeFunction::ToObject, mark, None);
        self.in_scope_of_kind(it.span, ScopeKind::With, |this| {
            this.initialize(this.scopes.scope(this.scope).object.expect("a `with`"), object);
            this.statement(&it.body);
        });
    }

    fn objects_before(&self, name: Name<'a>) -> impl Iterator<Item = &'a Scope> + use<'a> {
        self.scopes
            .objects_before(self.scope, self.scopes.reference(name.span).map(|it| it.binding))
    }

    pub(super) fn is_dynamic(&self, name: Name<'a>) -> bool {
        self.scopes.scope(self.scope).nearest_object.is_some()
            && self.objects_before(name).next().is_some()
    }

    /// Resolves a name. If a `with` has it, that object also goes to `receiver`.
    pub(super) fn name_place(&mut self, name: Name<'a>, receiver: Option<Register>) -> Place<'a> {
        let variable = self.variable(name);
        if !self.is_dynamic(name) {
            return Place::Variable(variable);
        }
        let (holder, found) = (self.temporary(), self.code.label());
        for scope in self.objects_before(name) {
            let mark = self.mark();
            let object = self.load_binding(scope.object.expect("the scope has an object"));
            self.deliver(mark, Some(holder), object);
            self.push_copy(holder);
            self.push_name(name.text);
            let is_with = scope.kind == ScopeKind::With;
            let find = if is_with {
                RuntimeFunction::FindInWith
            } else {
                RuntimeFunction::FindInVariables
            };
            self.call_runtime(find, mark, Some(holder));
            match receiver {
                Some(receiver) if is_with => self.code.copy(receiver, holder),
                Some(receiver) => self.code.load_undefined(receiver),
                None => {}
            }
            self.code.jump_if(holder, Predicate::Undefined, false, found);
        }
        self.code.bind(found);
        Place::Dynamic { holder, name: name.text, variable }
    }

    /// Calls `function` with the holder, the name, `value` and the strictness if there is a holder,
    /// and otherwise runs the code for the static binding. Either may write `result`.
    pub(super) fn if_held(
        &mut self,
        (holder, name): (Register, &'a str),
        (function, value): (RuntimeFunction, Option<Register>),
        result: Destination,
        otherwise: impl FnOnce(&mut Self),
    ) {
        let (unheld, end) = (self.code.label(), self.code.label());
        self.code.jump_if(holder, Predicate::Undefined, true, unheld);
        let mark = self.push_copies(&[holder]);
        self.push_name(name);
        self.push_copies(value.as_slice());
        self.push_strictness();
        self.call_runtime(function, mark, result);
        self.release(mark);
        self.code.jump(end);
        self.code.bind(unheld);
        otherwise(self);
        self.release(mark);
        self.code.bind(end);
    }

    /// Ends a call of something named `eval`, if that is what this is.
    pub(super) fn eval_call(
        &mut self,
        it: &'a CallExpression<'a>,
        (callee, this): (Register, Option<Register>),
    ) -> Option<Register> {
        let scope = self.scopes.eval_scope(it.span)?.clone();
        let mark = self.push_copies(&[callee]);
        this.map(|this| self.push_copy(this)).unwrap_or_else(|| self.undefined(None));
        self.push_copy(self.context());
        let index = push(&mut self.code.eval_scopes, scope);
        self.push_int(index as i32);
        self.push_argument_array(&it.arguments);
        self.code.position = it.span.start;
        Some(self.call_runtime(RuntimeFunction::CallEval, mark, None))
    }
}

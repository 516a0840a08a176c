//! Calls, `new`, and optional chains.

use oxc_ast::ast::{
    Argument, CallExpression, ChainElement, ChainExpression, Expression, NewExpression,
    V8IntrinsicExpression,
};
use oxc_span::GetSpan;

use super::literal::Literal;
use super::{Destination, Generator};
use crate::survey::refused;
use crate::{Instruction, Native, Predicate, Register, RegisterList, RuntimeFunction};

impl<'a> Generator<'a> {
    pub(super) fn call(&mut self, it: &'a CallExpression<'a>, dst: Destination) -> Register {
        let mark = self.mark();
        let (callee, this) = self.callee(&it.callee, it.span.end);
        self.exit_chain_if(it.optional, callee);
        let arguments = self.arguments(&it.arguments);
        self.code.position = it.callee.span().end;
        let slot = self.code.call_slot();
        self.produce(mark, dst, |dst| match this {
            Some(this) => Instruction::CallMethod { dst, callee, this, arguments, slot },
            None => Instruction::Call { dst, callee, arguments, slot },
        })
    }

    /// Gives the function and its receiver, which stay put up to position `until`.
    fn callee(&mut self, callee: &'a Expression<'a>, until: u32) -> (Register, Option<Register>) {
        let callee = callee.without_parentheses();
        if let Some(member) = callee.as_member_expression() {
            let (this, place) = self.member_place(member, until);
            return (self.load(place, self.mark(), None), Some(this));
        }
        // `(a?.b)()` still passes `a`.
        if let Expression::ChainExpression(chain) = callee
            && let Some(member) = chain.expression.as_member_expression()
        {
            let (function, receiver) = (self.temporary(), self.temporary());
            self.with_chain_exit(&[function, receiver], Literal::Undefined, |this| {
                let mark = this.mark();
                let (object, place) = this.member_place(member, chain.span.end);
                this.code.copy(receiver, object);
                this.load(place, mark, Some(function));
            });
            return (function, Some(receiver));
        }
        (self.held_value(callee, until), None)
    }

    fn arguments(&mut self, arguments: &'a [Argument<'a>]) -> RegisterList {
        let mark = self.mark();
        for argument in arguments {
            self.push_value(argument.as_expression().unwrap_or_else(|| refused()));
        }
        self.list_since(mark)
    }

    pub(super) fn construct(&mut self, it: &'a NewExpression<'a>, dst: Destination) -> Register {
        let mark = self.mark();
        let callee = self.held_value(&it.callee, it.span.end);
        let arguments = self.arguments(&it.arguments);
        self.code.position = it.callee.span().end;
        let slot = self.code.call_slot();
        self.produce(mark, dst, |dst| Instruction::Construct { dst, callee, arguments, slot })
    }

    pub(super) fn native_call(
        &mut self,
        it: &'a V8IntrinsicExpression<'a>,
        dst: Destination,
    ) -> Register {
        let native = Native::from_name(&it.name.name).unwrap_or_else(|| refused());
        let mark = self.mark();
        self.arguments(&it.arguments);
        self.code.position = it.span.start;
        self.call_runtime(RuntimeFunction::Native(native), mark, dst)
    }

    pub(super) fn optional_chain(
        &mut self,
        it: &'a ChainExpression<'a>,
        dst: Destination,
    ) -> Register {
        let dst = self.target(dst);
        self.with_chain_exit(&[dst], Literal::Undefined, |this| {
            match &it.expression {
                ChainElement::CallExpression(call) => this.call(call, Some(dst)),
                other => this
                    .member(other.as_member_expression().unwrap_or_else(|| refused()), Some(dst)),
            };
        });
        dst
    }

    /// Runs a chain. If it is cut short, the `results` get `fallback` instead.
    pub(super) fn with_chain_exit(
        &mut self,
        results: &[Register],
        fallback: Literal<'a>,
        chain: impl FnOnce(&mut Self),
    ) {
        let (exit, end) = (self.code.label(), self.code.label());
        let outer = self.frame.chain_exit.replace(exit);
        chain(self);
        self.frame.chain_exit = outer;
        self.code.jump(end);
        self.code.bind(exit);
        for &result in results {
            self.load_literal(fallback, Some(result));
        }
        self.code.bind(end);
    }

    pub(super) fn exit_chain_if(&mut self, is_optional: bool, value: Register) {
        if is_optional {
            let exit = self.frame.chain_exit.expect("`?.` lies in a chain");
            self.code.jump_if(value, Predicate::Nullish, true, exit);
        }
    }
}

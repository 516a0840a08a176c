//! Calls, `new`, and optional chains.

use oxc_ast::ast::*;
use oxc_span::{GetSpan, Span};

use super::literal::{Item, Literal, template_constant};
use super::registers::Mark;
use super::{Destination, Generator};
use crate::scope::Name;
use crate::survey::refused;
use crate::{Instruction, Invocation, Native, Predicate, Register, RegisterList, RuntimeFunction};

/// How the registers of a call hold its arguments.
#[derive(Clone, Copy)]
pub(super) enum Arguments {
    Plain(RegisterList),
    /// The last is an iterable.
    Spread(RegisterList),
    /// All are in one array.
    List(RegisterList),
}

impl<'a> Generator<'a> {
    pub(super) fn call(&mut self, it: &'a CallExpression<'a>, dst: Destination) -> Register {
        if let Expression::Super(callee) = &it.callee {
            return self.super_call(callee.span, |this| this.arguments(&it.arguments), dst);
        }
        if let Some(native) = portable_native(it).filter(|_| self.options.portable_natives) {
            return self.call_native(native, &it.arguments, it.span, dst);
        }
        let mark = self.mark();
        let callee = self.callee(&it.callee, it.span.end);
        if let Some(result) = self.eval_call(it, callee) {
            return self.deliver(mark, dst, result);
        }
        self.exit_chain_if(it.optional, callee.0);
        let arguments = self.arguments(&it.arguments);
        self.finish_call(callee, arguments, it.callee.span(), mark, dst)
    }

    fn finish_call(
        &mut self,
        (callee, this): (Register, Option<Register>),
        arguments: Arguments,
        callee_span: Span,
        mark: Mark,
        dst: Destination,
    ) -> Register {
        self.code.position = callee_span.end;
        let slot = self.code.call_slot();
        let (form, arguments) = match arguments {
            Arguments::Spread(arguments) => (Invocation::CallSpread, arguments),
            Arguments::List(arguments) => (Invocation::CallList, arguments),
            Arguments::Plain(arguments) => {
                return self.produce(mark, dst, |dst| match this {
                    Some(this) => Instruction::CallMethod { dst, callee, this, arguments, slot },
                    None => Instruction::Call { dst, callee, arguments, slot },
                });
            }
        };
        let receiver = this.unwrap_or_else(|| self.undefined(None));
        self.produce(mark, dst, |dst| Instruction::Invoke {
            form,
            dst,
            callee,
            receiver,
            arguments,
            slot,
        })
    }

    pub(super) fn tagged_template(
        &mut self,
        it: &'a TaggedTemplateExpression<'a>,
        dst: Destination,
    ) -> Register {
        let mark = self.mark();
        let callee = self.callee(&it.tag, it.span.end);
        let (first, template) = (self.mark(), self.temporary());
        self.code.load_constant(template, template_constant(&it.quasi, self.source));
        it.quasi.expressions.iter().for_each(|part| _ = self.push_value(part));
        self.finish_call(callee, Arguments::Plain(self.list_since(first)), it.tag.span(), mark, dst)
    }

    pub(super) fn import_call(
        &mut self,
        it: &'a ImportExpression<'a>,
        dst: Destination,
    ) -> Register {
        let mark = self.mark();
        self.push_value(&it.source);
        match &it.options {
            Some(options) => self.push_value(options),
            None => self.undefined(None),
        };
        self.code.position = it.span.start;
        self.call_runtime(RuntimeFunction::Import, mark, dst)
    }

    /// Gives the function and its receiver, which stay put up to position `until`.
    fn callee(&mut self, callee: &'a Expression<'a>, until: u32) -> (Register, Option<Register>) {
        let callee = callee.without_parentheses();
        if let Some(member) = callee.as_member_expression() {
            let (this, place) = self.member_place(member, until);
            return (self.load(place, self.mark(), None), Some(this));
        }
        if let Expression::Identifier(it) = callee
            && self.is_dynamic(Name::from(&**it))
        {
            let this = self.temporary();
            let place = self.name_place(Name::from(&**it), Some(this));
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

    fn arguments(&mut self, arguments: &'a [Argument<'a>]) -> Arguments {
        let mark = self.mark();
        if arguments.iter().rev().skip(1).any(Argument::is_spread) {
            self.push_argument_array(arguments);
            return Arguments::List(self.list_since(mark));
        }
        for argument in arguments {
            self.push_value(match argument {
                Argument::SpreadElement(it) => &it.argument,
                other => other.to_expression(),
            });
        }
        let spreads = arguments.last().is_some_and(Argument::is_spread);
        (if spreads { Arguments::Spread } else { Arguments::Plain })(self.list_since(mark))
    }

    pub(super) fn push_argument_array(&mut self, arguments: &'a [Argument<'a>]) {
        let items = arguments.iter().map(|argument| match argument {
            Argument::SpreadElement(it) => Item::Spread(&it.argument),
            other => Item::Value(other.to_expression()),
        });
        let dst = self.temporary();
        self.array_of(&items.collect::<Vec<_>>(), Some(dst));
    }

    pub(super) fn construct(&mut self, it: &'a NewExpression<'a>, dst: Destination) -> Register {
        let mark = self.mark();
        let callee = self.held_value(&it.callee, it.span.end);
        let arguments = self.arguments(&it.arguments);
        self.code.position = it.callee.span().end;
        self.finish_construction([callee, callee], arguments, mark, dst)
    }

    pub(super) fn finish_construction(
        &mut self,
        [callee, new_target]: [Register; 2],
        arguments: Arguments,
        mark: Mark,
        dst: Destination,
    ) -> Register {
        let (receiver, slot) = (new_target, self.code.call_slot());
        self.produce(mark, dst, |dst| {
            let (form, arguments) = match arguments {
                Arguments::Plain(arguments) if callee == new_target => {
                    return Instruction::Construct { dst, callee, arguments, slot };
                }
                Arguments::Plain(arguments) => (Invocation::Construct, arguments),
                Arguments::Spread(arguments) => (Invocation::ConstructSpread, arguments),
                Arguments::List(arguments) => (Invocation::ConstructList, arguments),
            };
            Instruction::Invoke { form, dst, callee, receiver, arguments, slot }
        })
    }

    pub(super) fn native_call(
        &mut self,
        it: &'a V8IntrinsicExpression<'a>,
        dst: Destination,
    ) -> Register {
        let native = Native::from_name(&it.name.name).unwrap_or_else(|| refused());
        self.call_native(native, &it.arguments, it.span, dst)
    }

    fn call_native(
        &mut self,
        native: Native,
        arguments: &'a [Argument<'a>],
        span: Span,
        dst: Destination,
    ) -> Register {
        let mark = self.mark();
        if !matches!(self.arguments(arguments), Arguments::Plain(_)) {
            self.throw_type_error("A native takes no spread argument");
        }
        self.code.position = span.start;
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

/// The native that `0..$$Name(...)` stands for.
fn portable_native(call: &CallExpression<'_>) -> Option<Native> {
    let Expression::StaticMemberExpression(callee) = &call.callee else { return None };
    let name = callee.property.name.strip_prefix("$$")?;
    Native::from_name(name).filter(|_| callee.object.is_number_0())
}

//! Variables and properties as places to read and write.

use oxc_ast::ast::{Expression, MemberExpression, SimpleAssignmentTarget};
use oxc_span::{GetSpan, Span};

use super::builder::Text;
use super::literal::Literal;
use super::registers::Mark;
use super::variable::Variable;
use super::{Destination, Generator};
use crate::parse::assigned_call;
use crate::scope::{BindingId, Name, implicit};
use crate::survey::refused;
use crate::{FieldOp, Instruction, Predicate, Register, RuntimeFunction};

#[derive(Clone, Copy)]
pub(super) enum Place<'a> {
    Variable(Variable<'a>),
    /// A property of the holder, or if that is `undefined`, the variable.
    Dynamic {
        holder: Register,
        name: &'a str,
        variable: Variable<'a>,
    },
    /// A binding that a store initializes.
    Declaration(Name<'a>),
    Property {
        object: Register,
        name: Text<'a>,
    },
    Element {
        object: Register,
        key: Register,
    },
    Private {
        object: Register,
        name: BindingId,
    },
    /// `super[key]`, to read.
    Super {
        home: Register,
        key: Register,
        this: Register,
    },
    /// `super[key]`, to assign. The base is the home's prototype.
    SuperTarget {
        base: Register,
        key: Register,
        this: Register,
    },
}

impl<'a> Generator<'a> {
    /// Evaluates the parts of a target. They stay put while the code up to position `until` runs.
    pub(super) fn place(
        &mut self,
        target: &'a SimpleAssignmentTarget<'a>,
        until: u32,
    ) -> Place<'a> {
        if let SimpleAssignmentTarget::AssignmentTargetIdentifier(it) = target {
            self.code.position = it.span.start;
            return self.name_place((&**it).into(), None);
        }
        if let Some(call) = assigned_call(target) {
            let object = self.value(call);
            self.throw_reference_error("Cannot assign to a call");
            return Place::Element { object, key: object };
        }
        let member = target.as_member_expression().unwrap_or_else(|| refused());
        match self.member_place(member, until).1 {
            Place::Super { home, key, this } => {
                let base = self.runtime(RuntimeFunction::GetPrototype, &[home], None);
                Place::SuperTarget { base, key, this }
            }
            place => place,
        }
    }

    /// Like `place`, for reading. Also gives the receiver for a call.
    pub(super) fn member_place(
        &mut self,
        member: &'a MemberExpression<'a>,
        until: u32,
    ) -> (Register, Place<'a>) {
        if let Expression::Super(it) = member.object() {
            return self.super_place(it.span, member, until);
        }
        let object = self.held_value(member.object(), until);
        self.exit_chain_if(member.optional(), object);
        let (place, span) = match member {
            MemberExpression::StaticMemberExpression(it) => (
                Place::Property { object, name: it.property.name.as_str().into() },
                it.property.span,
            ),
            MemberExpression::ComputedMemberExpression(it) => {
                let place = match self.literal(&it.expression) {
                    Some(Literal::String(name)) if name.is_name() => {
                        Place::Property { object, name }
                    }
                    _ => Place::Element { object, key: self.held_value(&it.expression, until) },
                };
                (place, it.expression.span())
            }
            MemberExpression::PrivateFieldExpression(it) => {
                (Place::Private { object, name: self.private_name(&it.field) }, it.field.span)
            }
        };
        self.code.position = span.start;
        (object, place)
    }

    fn super_place(
        &mut self,
        span: Span,
        member: &'a MemberExpression<'a>,
        until: u32,
    ) -> (Register, Place<'a>) {
        let this = self.load_implicit(span, "this");
        let key = match member {
            MemberExpression::ComputedMemberExpression(it) => {
                self.held_value(&it.expression, until)
            }
            MemberExpression::StaticMemberExpression(it) => {
                self.load_literal(Literal::String(it.property.name.as_str().into()), None)
            }
            MemberExpression::PrivateFieldExpression(_) => refused(),
        };
        let home = self.load_variable(self.variable(Name { text: implicit::HOME, span }), None);
        (this, Place::Super { home, key, this })
    }

    /// A place that will be both read and written, so that its key must be converted beforehand.
    pub(super) fn place_to_modify(
        &mut self,
        target: &'a SimpleAssignmentTarget<'a>,
        until: u32,
    ) -> Place<'a> {
        let mut place = self.place(target, until);
        let (
            Place::Element { object, key } | Place::SuperTarget { base: object, key, .. },
            SimpleAssignmentTarget::ComputedMemberExpression(it),
        ) = (&mut place, target)
        else {
            return place;
        };
        if self.is_primitive(&it.expression) {
            return place;
        }
        let converted = self.scratch(Some(*key));
        self.code.copy(converted, std::mem::replace(key, converted));
        let done = self.code.label();
        self.code.jump_if(converted, Predicate::Number, true, done);
        self.code.jump_if(converted, Predicate::String, true, done);
        // Then the read throws, and the key must not have been converted.
        self.code.jump_if(*object, Predicate::Nullish, true, done);
        self.runtime(RuntimeFunction::ToPropertyKey, &[converted], Some(converted));
        self.code.bind(done);
        place
    }

    fn is_primitive(&self, expression: &'a Expression<'a>) -> bool {
        self.literal(expression).is_some()
            || matches!(
                expression.without_parentheses(),
                Expression::BinaryExpression(_)
                    | Expression::UnaryExpression(_)
                    | Expression::UpdateExpression(_)
                    | Expression::TemplateLiteral(_)
            )
    }

    /// Reads a place, and releases the registers above the mark.
    pub(super) fn load(&mut self, place: Place<'a>, mark: Mark, dst: Destination) -> Register {
        match place {
            Place::Variable(variable) => self.load_variable(variable, dst),
            Place::Dynamic { holder, name, variable } => {
                let result = self.temporary();
                self.if_held(
                    (holder, name),
                    (RuntimeFunction::GetBinding, None),
                    Some(result),
                    |this| {
                        this.load_variable(variable, Some(result));
                    },
                );
                self.deliver(mark, dst, result)
            }
            Place::Declaration(_) => unreachable!("a declaration is only written"),
            Place::Private { object, name } => self.load_private(object, name, mark, dst),
            Place::Super { home, key, this } => {
                self.field(FieldOp::GetSuper, [home, key, this], mark, dst)
            }
            Place::SuperTarget { base, key, this } => {
                let value =
                    self.runtime(RuntimeFunction::GetWithReceiver, &[base, key, this], None);
                self.deliver(mark, dst, value)
            }
            Place::Property { object, name } => {
                let slot = self.code.property_slot(name);
                self.produce(mark, dst, |dst| Instruction::GetProperty { dst, object, slot })
            }
            Place::Element { object, key } => {
                let slot = self.code.element_slot();
                self.produce(mark, dst, |dst| Instruction::GetElement { dst, object, key, slot })
            }
        }
    }

    pub(super) fn store(&mut self, place: Place<'a>, src: Register) {
        match place {
            Place::Variable(variable) => self.store_variable(variable, src),
            Place::Dynamic { holder, name, variable } => self.if_held(
                (holder, name),
                (RuntimeFunction::SetBinding, Some(src)),
                None,
                |this| this.store_variable(variable, src),
            ),
            Place::Declaration(name) => {
                self.declare_lexical(name, |this, dst| this.deliver(this.mark(), dst, src))
            }
            Place::Private { object, name } => self.store_private(object, name, src),
            Place::Super { .. } => unreachable!("`place` takes the base"),
            Place::SuperTarget { base, key, this } => {
                let mark = self.push_copies(&[base, key, this, src]);
                self.push_strictness();
                self.run_runtime(RuntimeFunction::SetWithReceiver, mark);
            }
            Place::Property { object, name } if self.is_stricter_than_function() => {
                let mark = self.push_copies(&[object]);
                self.load_literal(Literal::String(name), None);
                self.push_copy(src);
                self.run_runtime(RuntimeFunction::SetStrictly, mark);
            }
            Place::Element { object, key } if self.is_stricter_than_function() => {
                self.perform(RuntimeFunction::SetStrictly, &[object, key, src])
            }
            Place::Property { object, name } => {
                let slot = self.code.property_slot(name);
                self.code.emit(Instruction::SetProperty { object, src, slot });
            }
            Place::Element { object, key } => {
                let slot = self.code.element_slot();
                self.code.emit(Instruction::SetElement { object, key, src, slot });
            }
        }
    }

    /// A class's heritage and computed keys are strict code. The instructions that store cannot
    /// serve there, since they take their strictness from the function.
    pub(super) fn is_stricter_than_function(&self) -> bool {
        let scope = self.scopes.scope(self.scope);
        scope.strict && !self.scopes.scope(scope.function).strict
    }

    /// Ends an expression with a `Field` of an object, a key and a value.
    pub(super) fn field(
        &mut self,
        op: FieldOp,
        [object, key, src]: [Register; 3],
        mark: Mark,
        dst: Destination,
    ) -> Register {
        let slot = self.code.field_slot();
        self.produce(mark, dst, |dst| Instruction::Field { op, dst, object, key, src, slot })
    }

    /// The register in which to compute the place's new value, if that is all a store takes.
    pub(super) fn in_place(&self, place: Place<'a>) -> Destination {
        let Place::Variable(variable) = place else { return None };
        self.assignable_register(variable)
    }

    pub(super) fn member(
        &mut self,
        member: &'a MemberExpression<'a>,
        dst: Destination,
    ) -> Register {
        let mark = self.mark();
        let (_, place) = self.member_place(member, member.span().end);
        self.load(place, mark, dst)
    }
}

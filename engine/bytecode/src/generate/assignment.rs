//! Variables and properties as places to read and write: members, assignments and updates.

use oxc_ast::ast::{
    AssignmentExpression, Expression, MemberExpression, SimpleAssignmentTarget, UpdateExpression,
    UpdateOperator,
};
use oxc_span::GetSpan;

use super::builder::Text;
use super::literal::Literal;
use super::operator::binary_op;
use super::registers::Mark;
use super::variable::Variable;
use super::{Destination, Generator};
use crate::survey::refused;
use crate::{Instruction, Predicate, Register, RuntimeFunction, UnaryOp};

#[derive(Clone, Copy)]
pub(super) enum Place<'a> {
    Variable(Variable<'a>),
    Property { object: Register, name: Text<'a> },
    Element { object: Register, key: Register },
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
            return Place::Variable(self.variable(it.name.as_str(), it.span));
        }
        self.member_place(target.as_member_expression().unwrap_or_else(|| refused()), until).1
    }

    /// Like `place`, and also gives the object.
    pub(super) fn member_place(
        &mut self,
        member: &'a MemberExpression<'a>,
        until: u32,
    ) -> (Register, Place<'a>) {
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
            MemberExpression::PrivateFieldExpression(_) => refused(),
        };
        self.code.position = span.start;
        (object, place)
    }

    /// A place that will be both read and written, so that its key must be converted beforehand.
    fn place_to_modify(&mut self, target: &'a SimpleAssignmentTarget<'a>, until: u32) -> Place<'a> {
        let place = self.place(target, until);
        let (Place::Element { object, key }, SimpleAssignmentTarget::ComputedMemberExpression(it)) =
            (place, target)
        else {
            return place;
        };
        if self.is_primitive(&it.expression) {
            return place;
        }
        let converted = self.scratch(Some(key));
        self.code.copy(converted, key);
        let done = self.code.label();
        self.code.jump_if(converted, Predicate::Number, true, done);
        self.code.jump_if(converted, Predicate::String, true, done);
        // Then the read throws, and the key must not have been converted.
        self.code.jump_if(object, Predicate::Nullish, true, done);
        let mark = self.mark();
        self.push_copy(converted);
        self.call_runtime(RuntimeFunction::ToPropertyKey, mark, Some(converted));
        self.code.bind(done);
        Place::Element { object, key: converted }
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

    /// The register in which to compute the place's new value, if that is all a store takes.
    fn in_place(&self, place: Place<'a>) -> Destination {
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

    pub(super) fn assignment(
        &mut self,
        it: &'a AssignmentExpression<'a>,
        dst: Destination,
    ) -> Register {
        let mark = self.mark();
        let target = it.left.as_simple_assignment_target().unwrap_or_else(|| refused());
        let result =
            if let Some(operator) = it.operator.to_binary_operator() {
                let place = self.place_to_modify(target, it.span.end);
                let operands = self.mark();
                let lhs = self.load(place, operands, None);
                let lhs = self.hold(lhs, it.right.span());
                let rhs = self.operand(&it.right);
                self.code.position = it.span.start;
                let (op, slot) = (binary_op(operator), self.code.type_slot());
                let result = self.produce(operands, self.in_place(place), |dst| {
                    Instruction::Binary { op, dst, lhs, rhs, slot }
                });
                self.store(place, result);
                result
            } else if let Some(operator) = it.operator.to_logical_operator() {
                let place = self.place_to_modify(target, it.span.end);
                let result = self.target(self.in_place(place));
                self.load(place, self.mark(), Some(result));
                let end = self.code.label();
                self.short_circuit(operator, result, end);
                self.assign(it, place, Some(result));
                self.code.bind(end);
                result
            } else {
                let place = self.place(target, it.span.end);
                self.assign(it, place, self.in_place(place))
            };
        self.deliver(mark, dst, result)
    }

    /// Evaluates the right-hand side, and stores it.
    fn assign(
        &mut self,
        it: &'a AssignmentExpression<'a>,
        place: Place<'a>,
        dst: Destination,
    ) -> Register {
        // A name in parentheses does not name a function.
        let name = match it.left.as_simple_assignment_target() {
            Some(SimpleAssignmentTarget::AssignmentTargetIdentifier(id))
                if id.span.start == it.span.start =>
            {
                id.name.as_str()
            }
            _ => "",
        };
        let value = self.named_expression(&it.right, name.into(), dst);
        self.code.position = it.span.start;
        self.store(place, value);
        value
    }

    pub(super) fn update(
        &mut self,
        it: &'a UpdateExpression<'a>,
        gives_old_value: bool,
        dst: Destination,
    ) -> Register {
        let op = match it.operator {
            UpdateOperator::Increment => UnaryOp::Increment,
            UpdateOperator::Decrement => UnaryOp::Decrement,
        };
        let mark = self.mark();
        let place = self.place_to_modify(&it.argument, it.span.end);
        let mut old = self.load(place, self.mark(), None);
        if gives_old_value {
            let numeric = self.scratch(dst);
            self.unary_into(UnaryOp::ToNumeric, numeric, old);
            old = numeric;
        }
        let new = self.target(self.in_place(place));
        self.unary_into(op, new, old);
        self.store(place, new);
        self.deliver(mark, dst, if gives_old_value { old } else { new })
    }
}

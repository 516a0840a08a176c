//! Assignments and updates.

use oxc_ast::ast::{
    AssignmentExpression, SimpleAssignmentTarget, UpdateExpression, UpdateOperator,
};
use oxc_span::GetSpan;

use super::operator::binary_op;
use super::pattern::Pattern;
use super::place::Place;
use super::variable::Variable;
use super::{Destination, Generator};
use crate::{Instruction, Predicate, Register, RuntimeFunction, UnaryOp};

impl<'a> Generator<'a> {
    pub(super) fn assignment(
        &mut self,
        it: &'a AssignmentExpression<'a>,
        dst: Destination,
    ) -> Register {
        let mark = self.mark();
        let Some(target) = it.left.as_simple_assignment_target() else {
            let value = self.push_value(&it.right);
            self.assign_pattern(Pattern::Assigned(&it.left), value);
            return self.deliver(mark, dst, value);
        };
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
        let resolution = self.resolve_global_first(it, place);
        let value = self.named_expression(&it.right, name, dst);
        self.code.position = it.span.start;
        if let Some((name, existed)) = resolution {
            let fine = self.code.label();
            self.code.jump_if(existed, Predicate::Truthy, true, fine);
            let mark = self.push_name(name);
            self.run_runtime(RuntimeFunction::ThrowNotDefined, mark);
            self.code.bind(fine);
        }
        self.store(place, value);
        value
    }

    /// Strict code cannot assign to a global that only the right-hand side creates. Where that could
    /// be, gives its name and a register that tells whether it exists now.
    fn resolve_global_first(
        &mut self,
        it: &'a AssignmentExpression<'a>,
        place: Place<'a>,
    ) -> Option<(&'a str, Register)> {
        let Place::Variable(Variable::Global(name)) = place else { return None };
        let may_be_created = self.scopes.scope(self.scope).strict
            && it.operator.is_assign()
            && !self.scopes.declared_globals.contains(name)
            && self.literal(&it.right).is_none();
        may_be_created.then(|| {
            let mark = self.push_name(name);
            (name, self.call_runtime(RuntimeFunction::HasGlobal, mark, None))
        })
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

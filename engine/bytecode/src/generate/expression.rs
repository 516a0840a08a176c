//! The ways to evaluate an expression, and the dispatch on its kind.

use oxc_ast::ast::{
    ConditionalExpression, Expression, LogicalExpression, LogicalOperator, UnaryOperator,
};
use oxc_span::{GetSpan, Span};

use super::builder::{Label, exact_int};
use super::literal::Literal;
use super::{Destination, Generator};
use crate::scope::FunctionSyntax;
use crate::survey::refused;
use crate::{Constant, Instruction, Operand, Predicate, Register};

impl<'a> Generator<'a> {
    pub(super) fn expression(
        &mut self,
        expression: &'a Expression<'a>,
        dst: Destination,
    ) -> Register {
        let expression = expression.without_parentheses();
        self.code.position = expression.span().start;
        if let Some(literal) = self.literal(expression) {
            return self.load_literal(literal, dst);
        }
        match expression {
            Expression::Identifier(it) => {
                let mark = self.mark();
                let place = self.name_place((&**it).into(), None);
                self.load(place, mark, dst)
            }
            Expression::ThisExpression(_)
            | Expression::NewTarget(_)
            | Expression::ImportMeta(_) => self.load_local(expression.span(), dst),
            Expression::FunctionExpression(_)
            | Expression::ArrowFunctionExpression(_)
            | Expression::ClassExpression(_) => self.named_expression(expression, "", dst),
            Expression::BigIntLiteral(it) => {
                if it.value.len() > 300_000 {
                    self.refuse("a BigInt literal has more than 300000 digits");
                }
                let dst = self.target(dst);
                self.code.load_constant(dst, Constant::BigInt(it.value.as_str().into()));
                dst
            }
            Expression::RegExpLiteral(it) => self.regular_expression(it, dst),
            Expression::TaggedTemplateExpression(it) => self.tagged_template(it, dst),
            Expression::PrivateInExpression(it) => self.private_in(it, dst),
            Expression::AwaitExpression(it) => self.await_expression(it, dst),
            Expression::YieldExpression(it) => self.yield_expression(it, dst),
            Expression::ImportExpression(it) => self.import_call(it, dst),
            Expression::TemplateLiteral(it) => self.template(it, dst),
            Expression::ArrayExpression(it) => self.array(it, dst),
            Expression::ObjectExpression(it) => self.object(it, dst),
            Expression::UnaryExpression(it) => self.unary(it, dst),
            Expression::BinaryExpression(it) => self.binary(it, dst),
            Expression::LogicalExpression(it) => self.logical(it, dst),
            Expression::ConditionalExpression(it) => self.conditional(it, dst),
            Expression::AssignmentExpression(it) => self.assignment(it, dst),
            Expression::UpdateExpression(it) => self.update(it, !it.prefix, dst),
            Expression::CallExpression(it) => self.call(it, dst),
            Expression::NewExpression(it) => self.construct(it, dst),
            Expression::V8IntrinsicExpression(it) => self.native_call(it, dst),
            Expression::ChainExpression(it) => self.optional_chain(it, dst),
            Expression::SequenceExpression(it) => {
                let (last, others) = it.expressions.split_last().unwrap_or_else(|| refused());
                others.iter().for_each(|other| self.effect(other));
                self.expression(last, dst)
            }
            _ => self.member(expression.as_member_expression().unwrap_or_else(|| refused()), dst),
        }
    }

    pub(super) fn value(&mut self, expression: &'a Expression<'a>) -> Register {
        self.expression(expression, None)
    }

    pub(super) fn expression_into(&mut self, expression: &'a Expression<'a>, dst: Register) {
        self.expression(expression, Some(dst));
    }

    /// A value that stays put while the code up to position `until` runs.
    pub(super) fn held_value(&mut self, expression: &'a Expression<'a>, until: u32) -> Register {
        let value = self.value(expression);
        self.hold(value, Span::new(expression.span().end, until))
    }

    /// Adds a value to the list on top of the register stack.
    pub(super) fn push_value(&mut self, expression: &'a Expression<'a>) -> Register {
        let dst = self.temporary();
        self.expression(expression, Some(dst))
    }

    pub(super) fn operand(&mut self, expression: &'a Expression<'a>) -> Operand {
        match self.small_int(expression) {
            Some(int) => Operand::Int(int),
            None => Operand::Register(self.value(expression)),
        }
    }

    pub(super) fn small_int(&self, expression: &'a Expression<'a>) -> Option<i16> {
        let Literal::Number(number) = self.literal(expression)? else { return None };
        exact_int(number)?.try_into().ok()
    }

    /// Evaluates an expression which, if it is an anonymous function, takes `name`.
    pub(super) fn named_expression(
        &mut self,
        expression: &'a Expression<'a>,
        name: &'a str,
        dst: Destination,
    ) -> Register {
        let syntax = match expression.without_parentheses() {
            Expression::FunctionExpression(it) => FunctionSyntax::of_function(it),
            Expression::ArrowFunctionExpression(it) => FunctionSyntax::of_arrow(it),
            Expression::ClassExpression(it) => {
                let name = it.id.as_ref().map_or(name, |id| id.name.as_str());
                return self.class(it, name, None, dst);
            }
            other => return self.expression(other, dst),
        };
        self.closure(syntax, syntax.own_name.unwrap_or(name).into(), dst)
    }

    /// Evaluates an expression whose value is not needed.
    pub(super) fn effect(&mut self, expression: &'a Expression<'a>) {
        let mark = self.mark();
        match expression.without_parentheses() {
            Expression::UpdateExpression(it) => {
                self.update(it, false, None);
            }
            Expression::SequenceExpression(it) => {
                it.expressions.iter().for_each(|part| self.effect(part))
            }
            Expression::UnaryExpression(it) if it.operator == UnaryOperator::Void => {
                self.effect(&it.argument)
            }
            Expression::LogicalExpression(it) if it.operator != LogicalOperator::Coalesce => {
                let end = self.code.label();
                self.branch(&it.left, it.operator == LogicalOperator::Or, end);
                self.effect(&it.right);
                self.code.bind(end);
            }
            other if self.literal(other).is_some() => {}
            other => {
                self.value(other);
            }
        }
        self.release(mark);
    }

    pub(super) fn undefined(&mut self, dst: Destination) -> Register {
        self.produce(self.mark(), dst, |dst| Instruction::LoadUndefined { dst })
    }

    fn conditional(&mut self, it: &'a ConditionalExpression<'a>, dst: Destination) -> Register {
        let (otherwise, end) = (self.code.label(), self.code.label());
        self.branch(&it.test, false, otherwise);
        let dst = self.target(dst);
        self.expression_into(&it.consequent, dst);
        self.code.jump(end);
        self.code.bind(otherwise);
        self.expression_into(&it.alternate, dst);
        self.code.bind(end);
        dst
    }

    fn logical(&mut self, it: &'a LogicalExpression<'a>, dst: Destination) -> Register {
        let (mark, end) = (self.mark(), self.code.label());
        let result = self.scratch(dst);
        self.logical_terms(it, result, end);
        self.code.bind(end);
        self.deliver(mark, dst, result)
    }

    /// All terms of `a || b || c` leave by the same label.
    fn logical_terms(&mut self, it: &'a LogicalExpression<'a>, result: Register, end: Label) {
        match it.left.without_parentheses() {
            Expression::LogicalExpression(left) if left.operator == it.operator => {
                self.logical_terms(left, result, end)
            }
            left => self.expression_into(left, result),
        }
        self.short_circuit(it.operator, result, end);
        self.expression_into(&it.right, result);
    }

    /// Jumps if `left` is the result of the operator.
    pub(super) fn short_circuit(&mut self, operator: LogicalOperator, left: Register, end: Label) {
        match operator {
            LogicalOperator::And => self.code.jump_if(left, Predicate::Truthy, false, end),
            LogicalOperator::Or => self.code.jump_if(left, Predicate::Truthy, true, end),
            LogicalOperator::Coalesce => self.code.jump_if(left, Predicate::Nullish, false, end),
        }
    }
}

//! Unary and binary operators.

use oxc_ast::ast::{
    BinaryExpression, BinaryOperator, Expression, MemberExpression, UnaryExpression, UnaryOperator,
};
use oxc_span::GetSpan;

use super::condition::compare_op;
use super::literal::Literal;
use super::place::Place;
use super::variable::Variable;
use super::{Destination, Generator};
use crate::scope::Name;
use crate::survey::refused;
use crate::{BinaryOp, Instruction, Operand, Predicate, Register, RuntimeFunction, UnaryOp};

impl<'a> Generator<'a> {
    pub(super) fn unary(&mut self, it: &'a UnaryExpression<'a>, dst: Destination) -> Register {
        let mark = self.mark();
        let op = match it.operator {
            UnaryOperator::UnaryPlus => UnaryOp::ToNumber,
            UnaryOperator::UnaryNegation => UnaryOp::Negate,
            UnaryOperator::BitwiseNot => UnaryOp::BitNot,
            UnaryOperator::Delete => return self.delete(&it.argument, dst),
            UnaryOperator::Void => {
                self.effect(&it.argument);
                return self.undefined(dst);
            }
            UnaryOperator::Typeof => {
                let src = self.typeof_operand(&it.argument);
                return self.produce(mark, dst, |dst| Instruction::TypeOf { dst, src });
            }
            UnaryOperator::LogicalNot => {
                let (src, expected) = match it.argument.without_parentheses() {
                    Expression::UnaryExpression(inner) if inner.operator.is_not() => {
                        (self.value(&inner.argument), true)
                    }
                    argument => (self.value(argument), false),
                };
                let predicate = Predicate::Truthy;
                return self.produce(mark, dst, |dst| Instruction::Test {
                    predicate,
                    dst,
                    src,
                    expected,
                });
            }
        };
        let src = self.value(&it.argument);
        self.code.position = it.span.start;
        let slot = self.code.type_slot();
        self.produce(mark, dst, |dst| Instruction::Unary { op, dst, src, slot })
    }

    pub(super) fn unary_into(&mut self, op: UnaryOp, dst: Register, src: Register) {
        let slot = self.code.type_slot();
        self.code.emit(Instruction::Unary { op, dst, src, slot });
    }

    /// Like `value`, but a missing global is `undefined`.
    pub(super) fn typeof_operand(&mut self, operand: &'a Expression<'a>) -> Register {
        let Expression::Identifier(it) = operand.without_parentheses() else {
            return self.value(operand);
        };
        let (name, mark) = (Name::from(&**it), self.mark());
        if let Variable::Local(_) = self.variable(name) {
            return self.value(operand);
        }
        self.code.position = it.span.start;
        let load_global = |this: &mut Self, dst| {
            let slot = this.code.global_slot(name.text);
            this.produce(this.mark(), dst, |dst| Instruction::LoadGlobal {
                in_typeof: true,
                dst,
                slot,
            })
        };
        let Place::Dynamic { holder, .. } = self.name_place(name, None) else {
            return load_global(self, None);
        };
        self.if_held(
            (holder, name.text),
            (RuntimeFunction::GetBinding, None),
            Some(holder),
            |this| {
                load_global(this, Some(holder));
            },
        );
        self.deliver(mark, None, holder)
    }

    fn delete_name(&mut self, name: Name<'a>, dst: Destination) -> Register {
        let mark = self.mark();
        let delete_variable = |this: &mut Self, dst| match this.variable(name) {
            Variable::Local(_) => this.load_literal(Literal::Boolean(false), dst),
            Variable::Global(name) => {
                let mark = this.push_name(name);
                this.call_runtime(RuntimeFunction::DeleteGlobal, mark, dst)
            }
        };
        let Place::Dynamic { holder, .. } = self.name_place(name, None) else {
            return delete_variable(self, dst);
        };
        self.if_held(
            (holder, name.text),
            (RuntimeFunction::DeleteProperty, None),
            Some(holder),
            |this| {
                delete_variable(this, Some(holder));
            },
        );
        self.deliver(mark, dst, holder)
    }

    fn delete(&mut self, operand: &'a Expression<'a>, dst: Destination) -> Register {
        let operand = operand.without_parentheses();
        if let Some(member) = operand.as_member_expression() {
            return self.delete_member(member, dst);
        }
        match operand {
            Expression::ChainExpression(chain) if chain.expression.is_member_expression() => {
                let dst = self.target(dst);
                self.with_chain_exit(&[dst], Literal::Boolean(true), |this| {
                    this.delete_member(chain.expression.to_member_expression(), Some(dst));
                });
                dst
            }
            Expression::Identifier(it) => self.delete_name((&**it).into(), dst),
            _ => {
                self.effect(operand);
                self.load_literal(Literal::Boolean(true), dst)
            }
        }
    }

    fn delete_member(&mut self, member: &'a MemberExpression<'a>, dst: Destination) -> Register {
        let mark = self.mark();
        if member.object().is_super() {
            self.member_place(member, member.span().end);
            self.release(mark);
            self.throw_reference_error("Cannot delete a property of 'super'");
            return self.undefined(dst);
        }
        let object = self.push_value(member.object());
        self.exit_chain_if(member.optional(), object);
        match member {
            MemberExpression::StaticMemberExpression(it) => {
                self.push_name(it.property.name.as_str());
            }
            MemberExpression::ComputedMemberExpression(it) => {
                self.push_value(&it.expression);
            }
            MemberExpression::PrivateFieldExpression(_) => refused(),
        }
        self.push_strictness();
        self.call_runtime(RuntimeFunction::DeleteProperty, mark, dst)
    }

    pub(super) fn binary(&mut self, it: &'a BinaryExpression<'a>, dst: Destination) -> Register {
        let mark = self.mark();
        if let Some((src, predicate, expected)) = self.predicate_test(it) {
            return self.produce(mark, dst, |dst| Instruction::Test {
                predicate,
                dst,
                src,
                expected,
            });
        }
        if let Some(op) = compare_op(it.operator) {
            let (lhs, rhs) = self.operands(it);
            let slot = self.code.type_slot();
            return self.produce(mark, dst, |dst| Instruction::Compare { op, dst, lhs, rhs, slot });
        }
        match it.operator {
            BinaryOperator::In => {
                self.push_value(&it.left);
                self.push_value(&it.right);
                self.call_runtime(RuntimeFunction::HasProperty, mark, dst)
            }
            BinaryOperator::Instanceof => {
                let object = self.held_value(&it.left, it.span.end);
                let constructor = self.value(&it.right);
                let slot = self.code.call_slot();
                self.produce(mark, dst, |dst| Instruction::InstanceOf {
                    dst,
                    object,
                    constructor,
                    slot,
                })
            }
            operator => {
                let op = binary_op(operator);
                let commutes = matches!(
                    op,
                    BinaryOp::Multiply | BinaryOp::BitAnd | BinaryOp::BitOr | BinaryOp::BitXor
                );
                let (lhs, rhs) = match self.small_int(&it.left) {
                    Some(int) if commutes => (self.value(&it.right), Operand::Int(int)),
                    _ => self.operands(it),
                };
                let slot = self.code.type_slot();
                self.produce(mark, dst, |dst| Instruction::Binary { op, dst, lhs, rhs, slot })
            }
        }
    }

    pub(super) fn operands(&mut self, it: &'a BinaryExpression<'a>) -> (Register, Operand) {
        let operands = (self.held_value(&it.left, it.span.end), self.operand(&it.right));
        self.code.position = it.left.span().end;
        operands
    }
}

pub(super) fn binary_op(operator: BinaryOperator) -> BinaryOp {
    match operator {
        BinaryOperator::Addition => BinaryOp::Add,
        BinaryOperator::Subtraction => BinaryOp::Subtract,
        BinaryOperator::Multiplication => BinaryOp::Multiply,
        BinaryOperator::Division => BinaryOp::Divide,
        BinaryOperator::Remainder => BinaryOp::Remainder,
        BinaryOperator::Exponential => BinaryOp::Exponentiate,
        BinaryOperator::BitwiseAnd => BinaryOp::BitAnd,
        BinaryOperator::BitwiseOR => BinaryOp::BitOr,
        BinaryOperator::BitwiseXOR => BinaryOp::BitXor,
        BinaryOperator::ShiftLeft => BinaryOp::ShiftLeft,
        BinaryOperator::ShiftRight => BinaryOp::ShiftRight,
        BinaryOperator::ShiftRightZeroFill => BinaryOp::ShiftRightUnsigned,
        _ => unreachable!("{operator:?} is no arithmetic"),
    }
}

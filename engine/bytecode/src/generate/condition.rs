//! Expressions that decide a jump.

use oxc_ast::ast::{BinaryExpression, BinaryOperator, Expression, LogicalOperator, UnaryOperator};

use super::Generator;
use super::builder::Label;
use super::literal::Literal;
use crate::{CompareOp, Instruction, Operand, Predicate, Register};

impl<'a> Generator<'a> {
    /// Jumps if the condition's truth is `expected`, and otherwise goes on.
    pub(super) fn branch(&mut self, condition: &'a Expression<'a>, expected: bool, label: Label) {
        if let Some(literal) = self.literal(condition) {
            if literal.is_truthy() == expected {
                self.code.jump(label);
            }
            return;
        }
        let mark = self.mark();
        match condition.without_parentheses() {
            Expression::UnaryExpression(it) if it.operator.is_not() => {
                self.branch(&it.argument, !expected, label)
            }
            Expression::LogicalExpression(it) if it.operator != LogicalOperator::Coalesce => {
                let deciding = it.operator == LogicalOperator::Or;
                let skip = self.code.label();
                self.branch(&it.left, deciding, if deciding == expected { label } else { skip });
                self.branch(&it.right, expected, label);
                self.code.bind(skip);
            }
            Expression::BinaryExpression(it) if let Some(op) = compare_op(it.operator) => {
                if let Some((src, predicate, holds)) = self.predicate_test(it) {
                    self.code.jump_if(src, predicate, holds == expected, label);
                } else {
                    let (lhs, rhs) = self.operands(it);
                    self.jump_on_compare(op, lhs, rhs, expected, label);
                }
            }
            other => {
                let src = self.value(other);
                self.code.jump_if(src, Predicate::Truthy, expected, label);
            }
        }
        self.release(mark);
    }

    pub(super) fn jump_on_compare(
        &mut self,
        op: CompareOp,
        lhs: Register,
        rhs: Operand,
        expected: bool,
        label: Label,
    ) {
        let slot = self.code.type_slot();
        self.code.jump_with(label, |target| match expected {
            true => Instruction::JumpIfCompare { op, lhs, rhs, slot, target },
            false => Instruction::JumpUnlessCompare { op, lhs, rhs, slot, target },
        });
    }

    /// If the comparison only asks a predicate, evaluates its subject. Gives that, the predicate,
    /// and the answer which makes the comparison true.
    pub(super) fn predicate_test(
        &mut self,
        it: &'a BinaryExpression<'a>,
    ) -> Option<(Register, Predicate, bool)> {
        let (is_strict, expected) = match it.operator {
            BinaryOperator::StrictEquality => (true, true),
            BinaryOperator::StrictInequality => (true, false),
            BinaryOperator::Equality => (false, true),
            BinaryOperator::Inequality => (false, false),
            _ => return None,
        };
        let (subject, literal) = match self.literal(&it.right) {
            Some(literal) => (&it.left, literal),
            None => (&it.right, self.literal(&it.left)?),
        };
        let predicate = match (literal, subject.without_parentheses()) {
            (Literal::Undefined, _) if is_strict => Predicate::Undefined,
            (Literal::Null, _) if is_strict => Predicate::Null,
            (Literal::Undefined | Literal::Null, _) => Predicate::Nullish,
            (Literal::String(text), Expression::UnaryExpression(it))
                if it.operator == UnaryOperator::Typeof =>
            {
                let predicate = typeof_predicate(text.encoded)?;
                return Some((self.typeof_operand(&it.argument), predicate, expected));
            }
            _ => return None,
        };
        Some((self.value(subject), predicate, expected))
    }
}

fn typeof_predicate(name: &str) -> Option<Predicate> {
    Some(match name {
        "undefined" => Predicate::Undefined,
        "boolean" => Predicate::Boolean,
        "number" => Predicate::Number,
        "string" => Predicate::String,
        "function" => Predicate::Function,
        "object" => Predicate::TypeofObject,
        _ => return None,
    })
}

pub(super) fn compare_op(operator: BinaryOperator) -> Option<CompareOp> {
    Some(match operator {
        BinaryOperator::Equality => CompareOp::Equal,
        BinaryOperator::Inequality => CompareOp::NotEqual,
        BinaryOperator::StrictEquality => CompareOp::StrictEqual,
        BinaryOperator::StrictInequality => CompareOp::StrictNotEqual,
        BinaryOperator::LessThan => CompareOp::Less,
        BinaryOperator::LessEqualThan => CompareOp::LessOrEqual,
        BinaryOperator::GreaterThan => CompareOp::Greater,
        BinaryOperator::GreaterEqualThan => CompareOp::GreaterOrEqual,
        _ => return None,
    })
}

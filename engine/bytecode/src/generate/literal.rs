//! Constants, templates and array literals.

use birdstrike_base::number;
use oxc_ast::ast::{
    ArrayExpression, ArrayExpressionElement, Expression, NumberBase, NumericLiteral, RegExpLiteral,
    StringLiteral, TemplateElement, TemplateLiteral, UnaryOperator,
};

use super::builder::Text;
use super::{Destination, Generator};
use crate::parse::regexp_parts;
use crate::survey::refused;
use crate::{
    BinaryOp, Constant, Instruction, Operand, Register, RuntimeFunction, Source, TemplatePart,
};

/// How many values of a literal wait in registers at once.
pub(super) const MAX_LIST: usize = 128;

/// An element of an array literal, or an argument.
#[derive(Clone, Copy)]
pub(super) enum Item<'a> {
    Value(&'a Expression<'a>),
    Spread(&'a Expression<'a>),
    Hole,
}

/// A primitive that is known at compile time.
#[derive(Clone, Copy)]
pub(super) enum Literal<'a> {
    Undefined,
    Null,
    Boolean(bool),
    Number(f64),
    String(Text<'a>),
}

impl Literal<'_> {
    pub fn is_truthy(self) -> bool {
        match self {
            Literal::Undefined | Literal::Null => false,
            Literal::Boolean(value) => value,
            Literal::Number(number) => number != 0.0 && !number.is_nan(),
            Literal::String(text) => !text.encoded.is_empty(),
        }
    }
}

impl<'a> Generator<'a> {
    pub(super) fn literal(&self, expression: &'a Expression<'a>) -> Option<Literal<'a>> {
        let Expression::UnaryExpression(it) = expression.without_parentheses() else {
            return self.plain_literal(expression);
        };
        match (it.operator, self.plain_literal(&it.argument)?) {
            (UnaryOperator::UnaryNegation, Literal::Number(number)) if !number.is_nan() => {
                Some(Literal::Number(-number))
            }
            (UnaryOperator::LogicalNot, literal) => Some(Literal::Boolean(!literal.is_truthy())),
            (UnaryOperator::Void, _) => Some(Literal::Undefined),
            _ => None,
        }
    }

    fn plain_literal(&self, expression: &'a Expression<'a>) -> Option<Literal<'a>> {
        Some(match expression.without_parentheses() {
            Expression::NullLiteral(_) => Literal::Null,
            Expression::BooleanLiteral(it) => Literal::Boolean(it.value),
            Expression::NumericLiteral(it) => Literal::Number(number_value(it, self.source)),
            Expression::StringLiteral(it) => Literal::String(string_text(it)),
            Expression::TemplateLiteral(it) if it.expressions.is_empty() => {
                Literal::String(template_text(&it.quasis[0]))
            }
            // No script can change or redeclare these globals.
            Expression::Identifier(it) => {
                let literal = match it.name.as_str() {
                    "undefined" => Literal::Undefined,
                    "NaN" => Literal::Number(f64::NAN),
                    "Infinity" => Literal::Number(f64::INFINITY),
                    _ => return None,
                };
                let is_global = self.scopes.reference(it.span).is_none();
                (is_global && !self.is_dynamic((&**it).into())).then_some(literal)?
            }
            _ => return None,
        })
    }

    pub(super) fn load_literal(&mut self, literal: Literal<'a>, dst: Destination) -> Register {
        let dst = self.target(dst);
        match literal {
            Literal::Undefined => self.code.emit(Instruction::LoadUndefined { dst }),
            Literal::Null => self.code.emit(Instruction::LoadNull { dst }),
            Literal::Boolean(value) => self.code.emit(Instruction::LoadBoolean { value, dst }),
            Literal::Number(number) => self.code.load_number(dst, number),
            Literal::String(text) => self.code.load_string(dst, text),
        }
        dst
    }

    pub(super) fn template(&mut self, it: &'a TemplateLiteral<'a>, dst: Destination) -> Register {
        let mark = self.mark();
        let result = self.scratch(dst);
        let parts = self.mark();
        // The first part goes straight to the result, and the others are added to it.
        let mut part_dst = Some(result);
        let append = |this: &mut Self, part: Register| {
            if part != result {
                let (rhs, slot) = (Operand::Register(part), this.code.type_slot());
                this.code.emit(Instruction::Binary {
                    op: BinaryOp::Add,
                    dst: result,
                    lhs: result,
                    rhs,
                    slot,
                });
            }
            this.release(parts);
        };
        for (index, quasi) in it.quasis.iter().enumerate() {
            let text = template_text(quasi);
            if !text.encoded.is_empty() {
                let part = self.load_literal(Literal::String(text), part_dst.take());
                append(self, part);
            }
            if let Some(expression) = it.expressions.get(index) {
                self.push_value(expression);
                let part = self.call_runtime(RuntimeFunction::ToString, parts, part_dst.take());
                append(self, part);
            }
        }
        self.deliver(mark, dst, result)
    }

    pub(super) fn regular_expression(
        &mut self,
        it: &'a RegExpLiteral<'a>,
        dst: Destination,
    ) -> Register {
        let (pattern, flags) = regexp_parts(it, self.source);
        let (mark, register) = (self.mark(), self.temporary());
        self.code.load_constant(register, Constant::String(pattern.into()));
        self.push_name(flags);
        self.call_runtime(RuntimeFunction::CreateRegExp, mark, dst)
    }

    pub(super) fn array(&mut self, it: &'a ArrayExpression<'a>, dst: Destination) -> Register {
        let items = it.elements.iter().map(|element| match element {
            ArrayExpressionElement::Elision(_) => Item::Hole,
            ArrayExpressionElement::SpreadElement(it) => Item::Spread(&it.argument),
            other => Item::Value(other.to_expression()),
        });
        self.array_of(&items.collect::<Vec<_>>(), dst)
    }

    /// One instruction creates the array with its leading values. The runtime adds the others.
    pub(super) fn array_of(&mut self, items: &[Item<'a>], dst: Destination) -> Register {
        let mark = self.mark();
        let mut rest = self.push_items(items);
        let (values, slot) = (self.list_since(mark), self.code.array_slot());
        let array = self.produce(mark, dst.filter(|_| rest.is_empty()), |dst| {
            Instruction::CreateArray { dst, values, slot }
        });
        while let [first, others @ ..] = rest {
            let arguments = self.push_copies(&[array]);
            if let Item::Spread(iterable) = first {
                self.push_value(iterable);
                self.run_runtime(RuntimeFunction::AppendSpread, arguments);
                rest = others;
            } else {
                rest = self.push_items(rest);
                self.run_runtime(RuntimeFunction::AppendElements, arguments);
            }
        }
        self.deliver(mark, dst, array)
    }

    /// Evaluates as many items as one list takes, up to a spread, and gives the others.
    fn push_items<'i>(&mut self, items: &'i [Item<'a>]) -> &'i [Item<'a>] {
        let count =
            items.iter().take(MAX_LIST).take_while(|it| !matches!(it, Item::Spread(_))).count();
        for item in &items[..count] {
            let dst = self.temporary();
            match item {
                Item::Value(value) => self.expression_into(value, dst),
                _ => self.code.emit(Instruction::LoadHole { dst }),
            }
        }
        &items[count..]
    }
}

/// oxc rounds a long literal after each digit, unless it is decimal.
fn number_value(literal: &NumericLiteral<'_>, source: &Source) -> f64 {
    let bits = match literal.base {
        NumberBase::Binary => 1,
        NumberBase::Octal => 3,
        NumberBase::Hex => 4,
        NumberBase::Decimal | NumberBase::Float => return literal.value,
    };
    let text = literal.span.source_text(&source.text);
    // A legacy octal has no letter.
    let digits = text[1..].strip_prefix(char::is_alphabetic).unwrap_or(text);
    number::from_binary_digits(&digits.replace('_', ""), bits)
}

pub(super) fn string_text<'a>(literal: &StringLiteral<'a>) -> Text<'a> {
    Text { encoded: literal.value.as_str(), has_lone_surrogates: literal.lone_surrogates }
}

fn template_text<'a>(element: &TemplateElement<'a>) -> Text<'a> {
    let cooked = element.value.cooked.unwrap_or_else(|| refused());
    Text { encoded: cooked.as_str(), has_lone_surrogates: element.lone_surrogates }
}

pub(super) fn template_constant(template: &TemplateLiteral<'_>, source: &Source) -> Constant {
    let part = |element: &TemplateElement<'_>| TemplatePart {
        cooked: element.value.cooked.map(|_| template_text(element).code_units()),
        raw: raw_text(element, source),
    };
    Constant::Template(template.quasis.iter().map(part).collect())
}

/// The text as it is written, but with LF for CR and CRLF.
fn raw_text(element: &TemplateElement<'_>, source: &Source) -> Box<[u16]> {
    let [cr, lf] = [b'\r', b'\n'].map(u16::from);
    let mut units = source.code_units(element.span.start..element.span.end).into_iter().peekable();
    let mut raw = Vec::new();
    while let Some(unit) = units.next() {
        if unit == cr {
            units.next_if_eq(&lf);
        }
        raw.push(if unit == cr { lf } else { unit });
    }
    raw.into()
}

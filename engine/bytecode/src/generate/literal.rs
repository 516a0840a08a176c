//! Constants, templates, and array and object literals.

use oxc_ast::ast::{
    ArrayExpression, ArrayExpressionElement, Expression, ObjectExpression, ObjectProperty,
    ObjectPropertyKind, PropertyKey, PropertyKind, StringLiteral, TemplateElement, TemplateLiteral,
    UnaryOperator,
};

use super::builder::Text;
use super::{Destination, Generator};
use crate::scope::FunctionSyntax;
use crate::survey::refused;
use crate::{BinaryOp, FunctionKind, Instruction, Operand, Register, RuntimeFunction};

/// How many values of a literal wait in registers at once.
const MAX_LIST: usize = 128;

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
            Expression::NumericLiteral(it) => Literal::Number(it.value),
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
                self.scopes.reference(it.span).is_none().then_some(literal)?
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

    pub(super) fn array(&mut self, it: &'a ArrayExpression<'a>, dst: Destination) -> Register {
        let mark = self.mark();
        let (first, rest) = it.elements.split_at(it.elements.len().min(MAX_LIST));
        self.push_elements(first);
        let (values, slot) = (self.list_since(mark), self.code.array_slot());
        let array = self.produce(mark, dst.filter(|_| rest.is_empty()), |dst| {
            Instruction::CreateArray { dst, values, slot }
        });
        for chunk in rest.chunks(MAX_LIST) {
            let arguments = self.mark();
            self.push_copy(array);
            self.push_elements(chunk);
            self.run_runtime(RuntimeFunction::AppendElements, arguments);
        }
        self.deliver(mark, dst, array)
    }

    fn push_elements(&mut self, elements: &'a [ArrayExpressionElement<'a>]) {
        for element in elements {
            let dst = self.temporary();
            match element {
                ArrayExpressionElement::Elision(_) => self.code.emit(Instruction::LoadHole { dst }),
                _ => {
                    self.expression_into(element.as_expression().unwrap_or_else(|| refused()), dst)
                }
            }
        }
    }

    /// One instruction creates the object with its leading plain properties. The runtime adds the
    /// others.
    pub(super) fn object(&mut self, it: &'a ObjectExpression<'a>, dst: Destination) -> Register {
        let mark = self.mark();
        let mut keys = Vec::new();
        for property in it.properties.iter().take(MAX_LIST).map(as_property) {
            let is_data = property.kind == PropertyKind::Init && !sets_prototype(property);
            let Some(name) = static_key(property).filter(|name| is_data && name.is_name()) else {
                break;
            };
            let key = self.code.string(name);
            if keys.contains(&key) {
                break;
            }
            keys.push(key);
            self.push_property_value(property, name);
        }
        let rest = &it.properties[keys.len()..];
        let (values, slot) = (self.list_since(mark), self.code.object_slot(keys));
        let object = self.produce(mark, dst.filter(|_| rest.is_empty()), |dst| {
            Instruction::CreateObject { dst, values, slot }
        });
        rest.iter().for_each(|property| self.define_property(object, as_property(property)));
        self.deliver(mark, dst, object)
    }

    fn define_property(&mut self, object: Register, property: &'a ObjectProperty<'a>) {
        let mark = self.mark();
        self.push_copy(object);
        if sets_prototype(property) {
            self.push_value(&property.value);
            return self.run_runtime(RuntimeFunction::SetLiteralPrototype, mark);
        }
        if let Some(name) = static_key(property) {
            self.load_literal(Literal::String(name), None);
            self.push_property_value(property, name);
        } else {
            let arguments = self.mark();
            self.push_value(property.key.as_expression().unwrap_or_else(|| refused()));
            let key = self.call_runtime(RuntimeFunction::ToPropertyKey, arguments, None);
            let value = self.push_property_value(property, "".into());
            if property.value.is_anonymous_function_definition() {
                let arguments = self.mark();
                self.push_copy(value);
                self.push_copy(key);
                self.push_name(name_prefix(property));
                self.run_runtime(RuntimeFunction::SetFunctionName, arguments);
            }
        }
        let define = match property.kind {
            PropertyKind::Init => RuntimeFunction::DefineDataProperty,
            PropertyKind::Get => RuntimeFunction::DefineGetter,
            PropertyKind::Set => RuntimeFunction::DefineSetter,
        };
        self.run_runtime(define, mark);
    }

    fn push_property_value(
        &mut self,
        property: &'a ObjectProperty<'a>,
        name: Text<'a>,
    ) -> Register {
        let dst = Some(self.temporary());
        match &property.value {
            Expression::FunctionExpression(function)
                if property.method || property.kind != PropertyKind::Init =>
            {
                // The text of a method starts at its key.
                let syntax =
                    FunctionSyntax { text: property.span, ..FunctionSyntax::of_function(function) };
                let name = name_prefix(property).to_owned()
                    + &String::from_utf16_lossy(&name.code_units());
                self.closure(syntax, FunctionKind::Method, name, dst)
            }
            value => self.named_expression(value, name, dst),
        }
    }
}

pub(super) fn string_text<'a>(literal: &StringLiteral<'a>) -> Text<'a> {
    Text { encoded: literal.value.as_str(), has_lone_surrogates: literal.lone_surrogates }
}

fn template_text<'a>(element: &TemplateElement<'a>) -> Text<'a> {
    let cooked = element.value.cooked.unwrap_or_else(|| refused());
    Text { encoded: cooked.as_str(), has_lone_surrogates: element.lone_surrogates }
}

fn as_property<'a>(property: &'a ObjectPropertyKind<'a>) -> &'a ObjectProperty<'a> {
    let ObjectPropertyKind::ObjectProperty(property) = property else { refused() };
    property
}

fn static_key<'a>(property: &ObjectProperty<'a>) -> Option<Text<'a>> {
    match &property.key {
        PropertyKey::StaticIdentifier(it) => Some(it.name.as_str().into()),
        PropertyKey::StringLiteral(it) => Some(string_text(it)),
        _ => None,
    }
}

fn sets_prototype(property: &ObjectProperty<'_>) -> bool {
    property.kind == PropertyKind::Init
        && !(property.computed || property.shorthand || property.method)
        && static_key(property).is_some_and(|key| key.encoded == "__proto__")
}

fn name_prefix(property: &ObjectProperty<'_>) -> &'static str {
    match property.kind {
        PropertyKind::Init => "",
        PropertyKind::Get => "get ",
        PropertyKind::Set => "set ",
    }
}

//! Object literals, and the members that they have in common with classes.

use oxc_ast::ast::{
    Expression, ObjectExpression, ObjectProperty, ObjectPropertyKind, PropertyKey, PropertyKind,
};

use super::builder::Text;
use super::literal::{Literal, MAX_LIST, string_text};
use super::{Destination, Generator};
use crate::scope::{BindingId, FunctionSyntax, implicit, object_method, sets_prototype};
use crate::{FieldOp, Instruction, Register, RuntimeFunction};

/// What an anonymous function is named after.
#[derive(Clone, Copy)]
pub(super) enum Naming<'a> {
    Text(&'a str),
    /// The property key in this register.
    Key(Register),
}

impl<'a> Generator<'a> {
    pub(super) fn object(&mut self, it: &'a ObjectExpression<'a>, dst: Destination) -> Register {
        let home = self.scopes.implicit(it.span, implicit::HOME).map(|home| home.binding);
        let Some(home) = home.filter(|&home| self.scopes.binding(home).slot.is_some()) else {
            return self.object_literal(it, None, dst);
        };
        let dst = self.target(dst);
        self.in_scope(it.span, |this| _ = this.object_literal(it, Some(home), Some(dst)));
        dst
    }

    /// One instruction creates the object with its leading plain properties. The runtime adds the
    /// others.
    fn object_literal(
        &mut self,
        it: &'a ObjectExpression<'a>,
        home: Option<BindingId>,
        dst: Destination,
    ) -> Register {
        let mark = self.mark();
        let mut keys = Vec::new();
        for property in
            it.properties.iter().take(MAX_LIST).map_while(ObjectPropertyKind::as_property)
        {
            let Some(name) = static_key(&property.key)
                .filter(|name| is_data(property) && name.is_name() && !name.has_lone_surrogates)
            else {
                break;
            };
            let key = self.code.string(name);
            if keys.contains(&key) {
                break;
            }
            keys.push(key);
            self.push_property_value(property, Naming::Text(name.encoded));
        }
        let mut rest = &it.properties[keys.len()..];
        let object =
            if let [ObjectPropertyKind::SpreadProperty(first), others @ ..] = &it.properties[..] {
                rest = others;
                self.push_value(&first.argument);
                self.call_runtime(RuntimeFunction::CloneObject, mark, None)
            } else {
                let (values, slot) = (self.list_since(mark), self.code.object_slot(keys));
                self.produce(mark, dst.filter(|_| rest.is_empty()), |dst| {
                    Instruction::CreateObject { dst, values, slot }
                })
            };
        home.inspect(|&home| self.initialize(home, object));
        // A table of data is made once, and would only waste inline caches.
        let is_cached = it.properties.len() <= MAX_LIST;
        for property in rest {
            match property.as_property().filter(|it| is_cached && is_data(it)) {
                Some(property) => self.define_cached(object, property),
                None => self.define_property(object, property),
            }
        }
        self.deliver(mark, dst, object)
    }

    fn define_cached(&mut self, object: Register, property: &'a ObjectProperty<'a>) {
        let mark = self.mark();
        let (key, naming) = self.push_key(&property.key);
        let value = self.push_property_value(property, naming);
        self.field(FieldOp::Define, [object, key, value], mark, None);
        self.release(mark);
    }

    fn define_property(&mut self, object: Register, property: &'a ObjectPropertyKind<'a>) {
        let mark = self.push_copies(&[object]);
        let define = match property {
            ObjectPropertyKind::SpreadProperty(it) => {
                self.push_value(&it.argument);
                RuntimeFunction::CopyDataProperties
            }
            ObjectPropertyKind::ObjectProperty(it) if sets_prototype(it) => {
                self.push_value(&it.value);
                RuntimeFunction::SetLiteralPrototype
            }
            ObjectPropertyKind::ObjectProperty(it) => {
                let (_, naming) = self.push_key(&it.key);
                self.push_property_value(it, naming);
                match it.kind {
                    PropertyKind::Init => RuntimeFunction::DefineDataProperty,
                    PropertyKind::Get => RuntimeFunction::DefineGetter,
                    PropertyKind::Set => RuntimeFunction::DefineSetter,
                }
            }
        };
        self.run_runtime(define, mark);
    }

    /// Adds a key that is not private to the list on top of the register stack.
    pub(super) fn push_key(&mut self, key: &'a PropertyKey<'a>) -> (Register, Naming<'a>) {
        let Some(name) = static_key(key) else {
            let key = self.push_computed_key(key.to_expression());
            return (key, Naming::Key(key));
        };
        let key = self.load_literal(Literal::String(name), None);
        // The name in a function's code is UTF-8.
        (key, if name.has_lone_surrogates { Naming::Key(key) } else { Naming::Text(name.encoded) })
    }

    pub(super) fn push_computed_key(&mut self, key: &'a Expression<'a>) -> Register {
        let mark = self.mark();
        self.push_value(key);
        self.call_runtime(RuntimeFunction::ToPropertyKey, mark, None)
    }

    fn push_property_value(
        &mut self,
        property: &'a ObjectProperty<'a>,
        naming: Naming<'a>,
    ) -> Register {
        match object_method(property) {
            Some(method) => self.push_method(method, name_prefix(property.kind), naming),
            None => self.push_named_value(&property.value, naming),
        }
    }

    pub(super) fn push_method(
        &mut self,
        method: FunctionSyntax<'a, 'a>,
        prefix: &'a str,
        naming: Naming<'a>,
    ) -> Register {
        let name = match naming {
            Naming::Text(name) => name,
            Naming::Key(_) => "",
        };
        let function = self.closure(method, prefix.to_owned() + name, None);
        if let Naming::Key(key) = naming {
            self.name_function(function, key, prefix);
        }
        function
    }

    pub(super) fn push_named_value(
        &mut self,
        value: &'a Expression<'a>,
        naming: Naming<'a>,
    ) -> Register {
        let dst = self.temporary();
        match (naming, value.without_parentheses()) {
            (Naming::Text(name), _) => _ = self.named_expression(value, name, Some(dst)),
            (Naming::Key(_), _) if !value.is_anonymous_function_definition() => {
                self.expression_into(value, dst)
            }
            // Its static members must find the name in place.
            (Naming::Key(key), Expression::ClassExpression(it)) => {
                _ = self.class(it, "", Some(key), Some(dst))
            }
            (Naming::Key(key), _) => {
                self.expression_into(value, dst);
                self.name_function(dst, key, "");
            }
        }
        dst
    }

    pub(super) fn name_function(&mut self, function: Register, key: Register, prefix: &'a str) {
        let mark = self.push_copies(&[function, key]);
        self.push_name(prefix);
        self.run_runtime(RuntimeFunction::SetFunctionName, mark);
    }
}

pub(super) fn static_key<'a>(key: &PropertyKey<'a>) -> Option<Text<'a>> {
    match key {
        PropertyKey::StaticIdentifier(it) => Some(it.name.as_str().into()),
        PropertyKey::StringLiteral(it) => Some(string_text(it)),
        _ => None,
    }
}

fn is_data(property: &ObjectProperty<'_>) -> bool {
    property.kind == PropertyKind::Init && !sets_prototype(property)
}

fn name_prefix(kind: PropertyKind) -> &'static str {
    match kind {
        PropertyKind::Init => "",
        PropertyKind::Get => "get ",
        PropertyKind::Set => "set ",
    }
}

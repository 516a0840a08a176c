//! The scopes of classes and of object literals, and the uses of `super` and private names.

use oxc_ast::ast::*;
use oxc_ast_visit::Visit;
use oxc_span::{GetSpan, Span};

use super::declare::Owner;
use super::resolve::{Access, Resolver};
use super::*;

impl<'a> Resolver<'a> {
    pub(super) fn class(&mut self, class: &Class<'a>) {
        if class.is_declaration() {
            self.resolve(Name::of_declaration(class.id.as_ref(), class.span), Access::Initialize);
        }
        self.open(class.span, ScopeKind::Block);
        self.out.scopes[self.current.0].strict = true;
        // No member can run before the class is complete.
        let complete = class.span.end - 1;
        if let Some(id) = &class.id {
            let binding =
                self.declare_in(id.name.as_str(), BindingKind::Const, Span::sized(complete, 1));
            self.remember(class.span, implicit::CLASS, binding);
        }
        class.heritage.iter().for_each(|heritage| self.visit_expression(&heritage.expression));
        self.check_private_names(class);
        class.body.body.iter().for_each(|element| self.declare_private(element));

        let homes = [implicit::HOME, implicit::STATIC_HOME].map(|it| self.hide(class.span, it));
        let owner = |is_static| Owner { home: Some(homes[usize::from(is_static)]), fields: None };
        for element in &class.body.body {
            if let Some(key) = element.property_key().and_then(PropertyKey::as_expression) {
                self.visit_expression(key);
                // Only a string is left for the function that defines the fields to evaluate.
                if element.is_property() && !matches!(key, Expression::StringLiteral(_)) {
                    let binding = self.hide(element.span(), implicit::KEY);
                    self.move_to_context(binding);
                }
            }
        }
        for method in methods(class).filter(|method| !method.kind.is_constructor()) {
            let syntax = FunctionSyntax::of_method(&method.value, method.span);
            self.function(syntax, complete, owner(method.r#static));
        }
        let mut fields = None;
        for is_static in [false, true] {
            if let Some(syntax) = FunctionSyntax::of_fields(class, is_static) {
                fields =
                    fields.or((!is_static).then(|| self.hide(class.body.span, implicit::FIELDS)));
                self.function(syntax, complete, owner(is_static));
            }
        }
        self.function(
            FunctionSyntax::of_constructor(class),
            complete,
            Owner { fields, ..owner(false) },
        );
        self.close();
    }

    /// Visits the initializers of a class's fields, in the function that runs them.
    pub(super) fn fields(&mut self, class: &Class<'a>, is_static: bool) {
        for element in &class.body.body {
            match element {
                ClassElement::PropertyDefinition(it) if it.r#static == is_static => {
                    it.value.iter().for_each(|value| self.visit_expression(value))
                }
                ClassElement::StaticBlock(it) if is_static => self.function(
                    FunctionSyntax::of_static_block(it),
                    it.span.start,
                    Owner::default(),
                ),
                _ => {}
            }
        }
    }

    fn declare_private(&mut self, element: &ClassElement<'a>) {
        let Some(PropertyKey::PrivateIdentifier(key)) = element.property_key() else { return };
        let name = self.private_name(key);
        if self.own_binding(name.text).is_none() {
            let (kind, functions) = match element.method_definition_kind() {
                None => (BindingKind::PrivateField, 0),
                Some(MethodDefinitionKind::Method) => (BindingKind::PrivateMethod, 1),
                Some(_) => (BindingKind::PrivateAccessor, 2),
            };
            let id = self.declare(name.text, kind);
            self.move_to_context(id);
            for _ in 0..functions {
                let id = self.add_hidden(self.current);
                self.move_to_context(id);
            }
        }
        self.resolve(name, Access::Initialize);
    }

    pub(super) fn private_name(&self, it: &PrivateIdentifier<'a>) -> Name<'a> {
        Name { text: self.allocator.alloc_concat_strs_array(["#", &it.name]), span: it.span }
    }

    pub(super) fn object(&mut self, object: &ObjectExpression<'a>) {
        let mut properties = object.properties.iter().filter_map(ObjectPropertyKind::as_property);
        let home = properties.any(|it| object_method(it).is_some()).then(|| {
            self.open(object.span, ScopeKind::Block);
            self.hide(object.span, implicit::HOME)
        });
        for property in &object.properties {
            match property.as_property().and_then(|it| Some((it, object_method(it)?))) {
                Some((property, method)) => {
                    self.visit_property_key(&property.key);
                    self.function(method, property.span.start, Owner { home, fields: None });
                }
                None => self.visit_object_property_kind(property),
            }
        }
        if home.is_some() {
            self.close();
        }
    }

    /// Resolves what the `super()` at `span` needs.
    pub(super) fn super_call(&mut self, span: Span) {
        if !self.resolve_implicit(implicit::CONSTRUCTOR, span) {
            self.fail(
                span.start,
                "'super()' is allowed only in the constructor of a derived class",
            );
        }
        for name in ["this", "new.target", implicit::FIELDS] {
            self.resolve_implicit(name, span);
        }
    }

    /// Declares a binding that the node at `span` knows by this name.
    fn hide(&mut self, span: Span, name: &'static str) -> BindingId {
        let binding = self.add_hidden(self.current);
        self.remember(span, name, binding);
        binding
    }

    fn remember(&mut self, span: Span, name: &'static str, binding: BindingId) {
        self.out.implicit.insert((span.start, name), Reference { binding, may_be_hole: false });
    }
}

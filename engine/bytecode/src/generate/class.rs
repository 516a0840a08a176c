//! Classes, `super()` and private names.
//!
//! A private field is a property whose key is a private symbol. Private methods are bindings of the
//! class's scope, and an object may use them if it has the class's *brand*, which is one more such
//! field.

use oxc_ast::ast::*;
use oxc_span::Span;

use super::call::Arguments;
use super::object::Naming;
use super::registers::Mark;
use super::variable::Variable;
use super::{Destination, Generator};
use crate::scope::{BindingId, BindingKind, FunctionSyntax, implicit, methods};
use crate::{FieldOp, Instruction, Predicate, Register, RuntimeFunction};

impl<'a> Generator<'a> {
    /// The class is named after `key`, if there is one.
    pub(super) fn class(
        &mut self,
        class: &'a Class<'a>,
        name: &'a str,
        key: Option<Register>,
        dst: Destination,
    ) -> Register {
        let mark = self.mark();
        let constructor = self.scratch(dst);
        self.in_scope(class.span, |this| {
            this.create_private_names(class);
            let superclass = class.heritage.as_ref().map(|it| this.push_value(&it.expression));
            this.code.position = class.span.start;
            this.closure(FunctionSyntax::of_constructor(class), name.into(), Some(constructor));
            key.inspect(|&key| this.name_function(constructor, key, ""));
            let operands: Vec<_> = [constructor].into_iter().chain(superclass).collect();
            let prototype = this.runtime(RuntimeFunction::CreateClass, &operands, None);
            this.initialize_implicit(class.span, implicit::HOME, prototype);
            this.initialize_implicit(class.span, implicit::STATIC_HOME, constructor);
            for element in &class.body.body {
                let mark = this.mark();
                this.class_element(
                    element,
                    if element.r#static() { constructor } else { prototype },
                );
                this.release(mark);
            }
            this.initialize_implicit(class.span, implicit::CLASS, constructor);
            if let Some(syntax) = FunctionSyntax::of_fields(class, false) {
                let fields = this.closure(syntax, "<fields>".into(), None);
                this.initialize_implicit(class.body.span, implicit::FIELDS, fields);
            }
            if let Some(syntax) = FunctionSyntax::of_fields(class, true) {
                let fields = this.closure(syntax, "<static fields>".into(), None);
                this.call_method(fields, fields, constructor, &[]);
            }
        });
        self.deliver(mark, dst, constructor)
    }

    fn initialize_implicit(&mut self, span: Span, name: &'static str, value: Register) {
        let Some(id) = self.scopes.implicit(span, name).map(|it| it.binding) else { return };
        let binding = self.scopes.binding(id);
        if binding.kind != BindingKind::Hidden || binding.slot.is_some() {
            self.initialize(id, value);
        }
    }

    pub(super) fn private_name(&self, name: &PrivateIdentifier<'a>) -> BindingId {
        self.scopes.reference(name.span).expect("a private name is declared").binding
    }

    fn create_private_names(&mut self, class: &'a Class<'a>) {
        let mut brands = [None, None];
        for element in &class.body.body {
            let Some(PropertyKey::PrivateIdentifier(key)) = element.property_key() else {
                continue;
            };
            let (id, mark) = (self.private_name(key), self.mark());
            let brand = &mut brands[usize::from(element.r#static())];
            let symbol = match *brand {
                Some(first) if !element.is_property() => self.load_binding(first),
                _ => {
                    self.push_name(self.scopes.binding(id).name);
                    self.call_runtime(RuntimeFunction::CreatePrivateName, mark, None)
                }
            };
            *brand = brand.or((!element.is_property()).then_some(id));
            self.initialize(id, symbol);
            self.release(mark);
        }
    }

    /// Defines a method, or evaluates the key of a field.
    fn class_element(&mut self, element: &'a ClassElement<'a>, home: Register) {
        match element {
            ClassElement::MethodDefinition(it) if !it.kind.is_constructor() => {
                self.method(it, home)
            }
            ClassElement::PropertyDefinition(it)
                if self.scopes.implicit(it.span, implicit::KEY).is_some() =>
            {
                let key = self.push_computed_key(it.key.to_expression());
                self.initialize_implicit(it.span, implicit::KEY, key);
            }
            _ => {}
        }
    }

    fn method(&mut self, it: &'a MethodDefinition<'a>, home: Register) {
        let mut text = it.span;
        if it.r#static {
            text.start = self.source.next_token(text.start + "static".len() as u32);
        }
        let syntax = FunctionSyntax::of_method(&it.value, text);
        let (prefix, define) = match it.kind {
            MethodDefinitionKind::Get => ("get ", RuntimeFunction::DefineClassGetter),
            MethodDefinitionKind::Set => ("set ", RuntimeFunction::DefineClassSetter),
            _ => ("", RuntimeFunction::DefineClassMethod),
        };
        if let PropertyKey::PrivateIdentifier(key) = &it.key {
            let name = self.private_name(key);
            let function =
                self.push_method(syntax, prefix, Naming::Text(self.scopes.binding(name).name));
            return self.initialize(private_function(name, it.kind.is_set()), function);
        }
        let mark = self.push_copies(&[home]);
        let (_, naming) = self.push_key(&it.key);
        self.push_method(syntax, prefix, naming);
        self.run_runtime(define, mark);
    }

    /// The body of the function that gives its receiver a class's fields.
    pub(super) fn define_fields(&mut self, class: &'a Class<'a>, is_static: bool) {
        let mark = self.mark();
        let brand =
            methods(class).filter(|it| it.r#static == is_static).find_map(|it| match &it.key {
                PropertyKey::PrivateIdentifier(key) => Some(self.private_name(key)),
                _ => None,
            });
        if let Some(brand) = brand {
            let (key, value) = (self.load_binding(brand), self.undefined(None));
            self.field(FieldOp::Define, [Register::THIS, key, value], mark, None);
        }
        for element in &class.body.body {
            self.release(mark);
            match element {
                ClassElement::PropertyDefinition(it) if it.r#static == is_static => {
                    self.define_field(it)
                }
                ClassElement::StaticBlock(it) if is_static => {
                    let block = self.closure(
                        FunctionSyntax::of_static_block(it),
                        "<static block>".into(),
                        None,
                    );
                    self.call_method(block, block, Register::THIS, &[]);
                }
                _ => {}
            }
        }
    }

    fn define_field(&mut self, it: &'a PropertyDefinition<'a>) {
        let (mark, key) = (self.mark(), self.temporary());
        self.release(mark);
        // Each of these leaves the key in the next register.
        let naming = match &it.key {
            PropertyKey::PrivateIdentifier(private) => {
                let name = self.private_name(private);
                self.load_binding(name);
                Naming::Text(self.scopes.binding(name).name)
            }
            _ if self.scopes.implicit(it.span, implicit::KEY).is_some() => {
                Naming::Key(self.load_implicit(it.span, implicit::KEY))
            }
            other => self.push_key(other).1,
        };
        let value = match &it.value {
            Some(value) => self.push_named_value(value, naming),
            None => self.undefined(None),
        };
        self.code.position = it.span.start;
        self.field(FieldOp::Define, [Register::THIS, key, value], mark, None);
    }

    /// Gives a new instance its fields, in the constructor or at the `super()` at `span`.
    pub(super) fn initialize_instance(&mut self, span: Span, instance: Register) {
        if self.scopes.implicit(span, implicit::FIELDS).is_some() {
            let mark = self.mark();
            let (fields, result) = (self.load_implicit(span, implicit::FIELDS), self.temporary());
            self.call_method(result, fields, instance, &[]);
            self.release(mark);
        }
    }

    pub(super) fn super_call(
        &mut self,
        span: Span,
        arguments: impl FnOnce(&mut Self) -> Arguments,
        dst: Destination,
    ) -> Register {
        let (mark, instance) = (self.mark(), self.temporary());
        let operands = self.mark();
        let constructor = self.load_implicit(span, implicit::CONSTRUCTOR);
        let parent = self.field(FieldOp::GetSuperclass, [constructor; 3], self.mark(), None);
        let new_target = self.load_implicit(span, "new.target");
        let arguments = arguments(self);
        self.code.position = span.end;
        self.finish_construction([parent, new_target], arguments, operands, Some(instance));

        let this = self.scopes.implicit(span, "this").expect("a constructor has `this`").binding;
        let (previous, first) = (self.load_binding(this), self.code.label());
        self.code.jump_if(previous, Predicate::Object, false, first);
        self.throw_reference_error("The super constructor may be called only once");
        self.code.bind(first);
        self.initialize(this, instance);
        self.initialize_instance(span, instance);
        self.deliver(mark, dst, instance)
    }

    /// Ends a derived constructor whose code has returned `result`.
    pub(super) fn finish_derived_constructor(&mut self, span: Span, result: Register) {
        let [fallback, failed] = [(); 2].map(|()| self.code.label());
        self.code.jump_if(result, Predicate::Undefined, true, fallback);
        self.code.jump_if(result, Predicate::Object, false, failed);
        self.code.emit(Instruction::Return { src: result });

        self.code.bind(fallback);
        let this = self.scopes.implicit(span, "this").expect("a constructor has `this`").binding;
        let (src, initialized) = (self.load_binding(this), self.code.label());
        self.code.jump_if_object(src, initialized);
        self.code.bind(failed);
        self.perform(RuntimeFunction::ThrowNoInstance, &[result]);
        self.code.bind(initialized);
        self.code.emit(Instruction::Return { src });
    }

    pub(super) fn private_in(
        &mut self,
        it: &'a PrivateInExpression<'a>,
        dst: Destination,
    ) -> Register {
        let (mark, key) = (self.mark(), self.temporary());
        self.load_local(it.left.span, Some(key));
        self.push_value(&it.right);
        self.call_runtime(RuntimeFunction::HasPrivate, mark, dst)
    }

    pub(super) fn load_private(
        &mut self,
        object: Register,
        name: BindingId,
        mark: Mark,
        dst: Destination,
    ) -> Register {
        let (kind, key) = (self.scopes.binding(name).kind, self.load_binding(name));
        if kind == BindingKind::PrivateField {
            return self.field(FieldOp::GetPrivate, [object, key, object], mark, dst);
        }
        let result = self.check_brand(object, key, private_function(name, false));
        if kind == BindingKind::PrivateAccessor {
            self.call_accessor(result, object, &[], "The private accessor has no getter");
        }
        self.deliver(mark, dst, result)
    }

    pub(super) fn store_private(&mut self, object: Register, name: BindingId, src: Register) {
        let mark = self.mark();
        let key = self.load_binding(name);
        match self.scopes.binding(name).kind {
            BindingKind::PrivateField => {
                _ = self.field(FieldOp::SetPrivate, [object, key, src], mark, None)
            }
            BindingKind::PrivateMethod => {
                self.throw_type_error("A private method cannot be assigned")
            }
            _ => {
                let setter = self.check_brand(object, key, private_function(name, true));
                self.call_accessor(setter, object, &[src], "The private accessor has no setter");
            }
        }
        self.release(mark);
    }

    /// Checks the object's brand, and replaces that by a function of the class.
    fn check_brand(&mut self, object: Register, brand: Register, function: BindingId) -> Register {
        self.field(FieldOp::GetPrivate, [object, brand, object], self.mark(), Some(brand));
        self.load_variable(Variable::initialized(function), Some(brand))
    }

    /// Replaces the function by its result.
    fn call_accessor(
        &mut self,
        function: Register,
        this: Register,
        arguments: &[Register],
        lack: &'a str,
    ) {
        let exists = self.code.label();
        self.code.jump_if(function, Predicate::Undefined, false, exists);
        self.throw_type_error(lack);
        self.code.bind(exists);
        self.call_method(function, function, this, arguments);
    }
}

/// The binding of a private name's method or getter, or of its setter.
fn private_function(name: BindingId, is_setter: bool) -> BindingId {
    BindingId(name.0 + 1 + usize::from(is_setter))
}

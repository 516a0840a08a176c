//! Classes and their members.

use oxc_ast::ast::*;
use oxc_ast_visit::{Visit, walk};
use oxc_span::GetSpan;

use super::Checker;
use crate::scope::{FunctionSyntax, methods};

impl<'a> Checker<'a, '_> {
    pub(super) fn class(&mut self, class: &Class<'a>) {
        let was_strict = std::mem::replace(&mut self.is_strict, true);
        class.id.iter().for_each(|id| self.visit_binding_identifier(id));
        if let Some(heritage) = &class.heritage {
            if let Some(arguments) = &heritage.type_arguments {
                self.fail(arguments.span, "Unexpected token");
            }
            self.visit_expression(&heritage.expression);
        }
        if let Some(second) = methods(class).filter(|it| it.kind.is_constructor()).nth(1) {
            self.fail(second.span, "A class can have only one constructor");
        }
        class.body.body.iter().for_each(|element| self.class_element(element));
        self.is_strict = was_strict;
    }

    fn class_element(&mut self, element: &ClassElement<'a>) {
        match element {
            ClassElement::StaticBlock(it) => {
                self.in_context(Some("a static block"), |this| this.visit_statements(&it.body))
            }
            ClassElement::MethodDefinition(it) => {
                if it.kind == MethodDefinitionKind::Get {
                    self.getter(FunctionSyntax::of_function(&it.value));
                }
                let modifiers = [
                    ("static", it.r#static),
                    ("async", it.value.r#async),
                    ("*", it.value.generator),
                    ("get", it.kind == MethodDefinitionKind::Get),
                    ("set", it.kind == MethodDefinitionKind::Set),
                ];
                if it.decorators.is_empty() {
                    self.member_head(element, &modifiers, it.optional);
                }
                walk::walk_method_definition(self, it);
            }
            ClassElement::PropertyDefinition(it) => {
                if it.decorators.is_empty() {
                    self.member_head(element, &[("static", it.r#static)], it.optional);
                }
                self.visit_property_key(&it.key);
                let visit =
                    |this: &mut Self| it.value.iter().for_each(|it| this.visit_expression(it));
                self.in_context(Some("a field"), visit);
            }
            // A proposal, which the survey refuses.
            ClassElement::AccessorProperty(_) => {}
            ClassElement::TSIndexSignature(it) => self.fail(it.span, "Unexpected token"),
        }
    }

    /// Checks that a member has just these modifiers. oxc takes them in any order, and also takes
    /// TypeScript's, such as `public a` and `a?`.
    fn member_head(
        &mut self,
        element: &ClassElement<'a>,
        modifiers: &[(&str, bool)],
        has_mark: bool,
    ) {
        let Some(key) = element.property_key().map(GetSpan::span) else { return };
        let source = self.source;
        let mut position = element.span().start;
        for (modifier, _) in modifiers.iter().filter(|(_, is_present)| *is_present) {
            if !source.text[position as usize..].starts_with(modifier) {
                return self.fail(Span::empty(position), "Unexpected token");
            }
            position = source.next_token(position + modifier.len() as u32);
        }
        if position != key.start && !source.text[position as usize..].starts_with('[') {
            self.fail(Span::empty(position), "Unexpected token");
        } else if has_mark {
            self.fail(Span::empty(key.end), "Unexpected token");
        }
    }

    /// oxc refuses a getter's other parameters.
    pub(super) fn getter(&mut self, getter: FunctionSyntax<'_, 'a>) {
        if let Some(rest) = getter.rest {
            self.fail(rest.span(), "A getter has no parameters");
        }
    }
}

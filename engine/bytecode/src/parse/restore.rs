//! Makes the tree of a patched text that of the source: its positions, names and strings.

use oxc_allocator::Allocator;
use oxc_ast::ast::*;
use oxc_ast_visit::{VisitMut, walk_mut};
use oxc_span::GetSpan;

use super::escapes::unescape;
use super::patches::Patches;
use super::tokens::first_word;
use crate::{Source, stack};

pub(super) fn restore<'a>(
    program: &mut Program<'a>,
    source: &'a Source,
    patches: &Patches,
    allocator: &'a Allocator,
) {
    // U+FFFD may stand for a lone surrogate. oxc also marks its own with it, and confuses the two.
    if !patches.is_empty() || source.text.contains(char::REPLACEMENT_CHARACTER) {
        Restorer { source, patches, allocator }.visit_program(program);
    }
}

struct Restorer<'a, 'p> {
    source: &'a Source,
    patches: &'p Patches,
    allocator: &'a Allocator,
}

impl<'a> Restorer<'a, '_> {
    /// The value of the text at `span` in oxc's form, and whether it has lone surrogates. If so,
    /// each of those and each U+FFFD is written as U+FFFD and four hex digits.
    fn value(&self, span: Span) -> (&'a str, bool) {
        let text = span.source_text(&self.source.text);
        if !text.contains(['\\', '\r', char::REPLACEMENT_CHARACTER]) {
            return (text, false);
        }
        let units = unescape(&self.source.code_units(span.start..span.end));
        if let Ok(value) = String::from_utf16(&units) {
            return (self.allocator.alloc_str(&value), false);
        }
        let mut value = String::new();
        for decoded in char::decode_utf16(units) {
            match decoded {
                Ok(char::REPLACEMENT_CHARACTER) => value += "\u{fffd}fffd",
                Ok(character) => value.push(character),
                Err(lone) => value += &format!("\u{fffd}{:04x}", lone.unpaired_surrogate()),
            }
        }
        (self.allocator.alloc_str(&value), true)
    }

    fn name(&mut self, span: &mut Span) -> Ident<'a> {
        self.visit_span(span);
        self.value(*span).0.into()
    }
}

impl<'a> VisitMut<'a> for Restorer<'a, '_> {
    fn visit_span(&mut self, it: &mut Span) {
        *it = self.patches.original_span(*it);
    }

    fn visit_identifier_name(&mut self, it: &mut IdentifierName<'a>) {
        it.name = self.name(&mut it.span);
    }

    fn visit_identifier_reference(&mut self, it: &mut IdentifierReference<'a>) {
        it.name = self.name(&mut it.span);
    }

    fn visit_binding_identifier(&mut self, it: &mut BindingIdentifier<'a>) {
        it.name = self.name(&mut it.span);
    }

    fn visit_label_identifier(&mut self, it: &mut LabelIdentifier<'a>) {
        it.name = self.name(&mut it.span);
    }

    fn visit_private_identifier(&mut self, it: &mut PrivateIdentifier<'a>) {
        self.visit_span(&mut it.span);
        it.name = self.value(it.span.shrink_left(1)).0.into();
    }

    fn visit_string_literal(&mut self, it: &mut StringLiteral<'a>) {
        self.visit_span(&mut it.span);
        let (value, has_lone_surrogates) = self.value(it.span.shrink(1));
        (it.value, it.lone_surrogates) = (value.into(), has_lone_surrogates);
    }

    fn visit_template_element(&mut self, it: &mut TemplateElement<'a>) {
        self.visit_span(&mut it.span);
        if it.value.cooked.is_some() {
            let (value, has_lone_surrogates) = self.value(it.span);
            (it.value.cooked, it.lone_surrogates) = (Some(value.into()), has_lone_surrogates);
        }
    }

    fn visit_binary_expression(&mut self, it: &mut BinaryExpression<'a>) {
        walk_mut::walk_binary_expression(self, it);
        if it.operator == BinaryOperator::Instanceof {
            let operator = self.source.next_token(it.left.span().end);
            if first_word(&self.source.text[operator as usize..]) == "in" {
                it.operator = BinaryOperator::In;
            }
        }
    }

    // The depth of the tree is not known yet.

    fn visit_statement(&mut self, it: &mut Statement<'a>) {
        stack::for_level(|| walk_mut::walk_statement(self, it));
    }

    fn visit_expression(&mut self, it: &mut Expression<'a>) {
        stack::for_level(|| walk_mut::walk_expression(self, it));
    }

    fn visit_binding_pattern(&mut self, it: &mut BindingPattern<'a>) {
        stack::for_level(|| walk_mut::walk_binding_pattern(self, it));
    }

    fn visit_assignment_target(&mut self, it: &mut AssignmentTarget<'a>) {
        stack::for_level(|| walk_mut::walk_assignment_target(self, it));
    }

    fn visit_ts_type(&mut self, it: &mut TSType<'a>) {
        stack::for_level(|| walk_mut::walk_ts_type(self, it));
    }
}

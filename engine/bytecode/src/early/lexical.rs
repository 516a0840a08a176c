//! Names and literals.

use birdstrike_regexp::{Flags, Refusal};
use oxc_ast::ast::RegExpLiteral;
use oxc_span::Span;
use oxc_syntax::identifier::is_identifier_start;

use super::Checker;
use crate::parse::regexp_parts;
use crate::scope::Name;

impl Checker<'_, '_> {
    pub(super) fn identifier(&mut self, name: &str, span: Span) {
        match name {
            "await" if self.is_module => self.fail(span, "'await' is reserved in a module"),
            "implements" | "interface" | "let" | "package" | "private" | "protected" | "public"
            | "static" | "yield"
                if self.is_strict =>
            {
                self.fail(span, format!("'{name}' is reserved in strict code"))
            }
            _ => {}
        }
    }

    /// A name that is declared or assigned.
    pub(super) fn assigned_name(&mut self, Name { text, span }: Name<'_>) {
        if self.is_strict && matches!(text, "eval" | "arguments") {
            self.fail(span, format!("Strict code cannot declare or assign '{text}'"));
        }
    }

    pub(super) fn number(&mut self, span: Span) {
        let text = span.source_text(&self.source.text);
        if self.is_strict && matches!(text.as_bytes(), [b'0', b'0'..=b'9', ..]) {
            self.fail(span, "A number in strict code cannot have a leading zero");
        }
        // oxc misses this after `0e1`.
        if self.source.text[span.end as usize..].starts_with(is_identifier_start) {
            self.fail(span, "A name cannot follow a number directly");
        }
    }

    pub(super) fn string(&mut self, span: Span) {
        if !self.is_strict {
            return;
        }
        let mut rest = span.source_text(&self.source.text).as_bytes();
        while let Some(backslash) = memchr::memchr(b'\\', rest) {
            if matches!(rest[backslash + 1..], [b'1'..=b'9', ..] | [b'0', b'0'..=b'9', ..]) {
                return self.fail(span, "Strict code has no octal escapes, nor \\8 and \\9");
            }
            rest = &rest[backslash + 2..];
        }
    }

    pub(super) fn regular_expression(&mut self, it: &RegExpLiteral<'_>) {
        let (pattern, flags) = regexp_parts(it, self.source);
        let flags = Flags::among(flags.encode_utf16());
        // A pattern that is past a limit throws when it is reached.
        if let Err(Refusal::Syntax(cause)) = birdstrike_regexp::check(&pattern, flags) {
            self.fail(it.span, format!("Invalid regular expression: {cause}"));
        }
    }
}

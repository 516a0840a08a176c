//! V8's `%Natives()`, which steer our tiers and do nothing in other engines.

use std::borrow::Cow;

use oxc_allocator::Allocator;
use oxc_ast::ast::{Program, V8IntrinsicExpression};
use oxc_ast_visit::{Visit, walk};
use oxc_parser::{ParseOptions, Parser};
use oxc_span::{SourceType, Span};

/// A part of a text, and what takes its place.
pub(crate) type Edit = (Span, String);

/// Whether the text may have a native. A remainder by a capitalized call looks the same.
pub(crate) fn may_be_in(source: &str) -> bool {
    // Formatters take the `%` for an operator, and put a space or a line end after it.
    source.split('%').skip(1).map(str::trim_start).any(|rest| {
        let after_name = rest.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '_');
        rest.starts_with(|c: char| c.is_ascii_uppercase() || c == '_')
            && after_name.trim_start().starts_with('(')
    })
}

/// The program with each native turned into a call that does nothing.
pub(crate) fn without_any(source: &str) -> Cow<'_, str> {
    without(source, |_| true)
}

/// The program without the natives that our engine does not have.
pub(crate) fn without_unknown(source: &str) -> Cow<'_, str> {
    without(source, |name| !birdstrike_engine::has_native(name))
}

fn without(source: &str, drops: impl Fn(&str) -> bool) -> Cow<'_, str> {
    struct Natives<F>(F, Vec<Edit>);

    impl<'a, F: Fn(&str) -> bool> Visit<'a> for Natives<F> {
        fn visit_v8_intrinsic_expression(&mut self, it: &V8IntrinsicExpression<'a>) {
            if self.0(&it.name.name) {
                self.1.push((Span::new(it.span.start, it.name.span.end), "(function(){})".into()));
            }
            walk::walk_v8_intrinsic_expression(self, it);
        }
    }

    if !may_be_in(source) {
        return source.into();
    }
    let (allocator, mut natives) = (Allocator::default(), Natives(drops, Vec::new()));
    natives.visit_program(&parse(&allocator, source));
    apply(source, natives.1).into()
}

/// As much of a script or a module as parses. The engines report its errors.
pub(crate) fn parse<'a>(allocator: &'a Allocator, source: &'a str) -> Program<'a> {
    let options = ParseOptions { allow_v8_intrinsics: true, ..ParseOptions::default() };
    let parse = |goal| Parser::new(allocator, source, goal).with_options(options).parse();
    let script = parse(SourceType::script());
    let module = (!script.diagnostics.is_empty()).then(|| parse(SourceType::mjs()));
    module.filter(|module| module.diagnostics.is_empty()).unwrap_or(script).program
}

/// The edits must not overlap.
pub(crate) fn apply(source: &str, mut edits: Vec<Edit>) -> String {
    edits.sort_by_key(|(span, _)| (span.start, span.end));
    let (mut text, mut copied) = (String::new(), 0);
    for (span, replacement) in edits {
        text += &source[copied..span.start as usize];
        text += &replacement;
        copied = span.end as usize;
    }
    text + &source[copied..]
}

//! Source text to oxc's syntax tree.
//!
//! oxc misreads a few valid programs. So it gets the text with `patches`, and `restore` takes them
//! out of the tree again. What it accepts wrongly is left to the early errors.

mod depth;
mod escapes;
mod patches;
mod restore;
mod tokens;

use oxc_allocator::Allocator;
use oxc_ast::ast::{Expression, Program, RegExpLiteral, SimpleAssignmentTarget};
use oxc_parser::{ParseOptions, Parser};
use oxc_span::{GetSpan, LabeledSpan, SourceType, Span};

use crate::CompileErrorKind::{Syntax, TooLarge};
use crate::source::is_white_space;
use crate::{CompileError, CompileOptions, Source};
use patches::Patches;

/// Each error that a patch cures costs another parse of the source.
const MAX_RETRIES: usize = 64;

/// The call, if this target is one. Annex B lets sloppy code assign to a call, as in `f() = 1`.
/// The tree has that as a member access whose name takes no room in the source.
pub(crate) fn assigned_call<'n, 'a>(
    target: &'n SimpleAssignmentTarget<'a>,
) -> Option<&'n Expression<'a>> {
    let SimpleAssignmentTarget::StaticMemberExpression(it) = target else { return None };
    (it.span == it.object.span()).then_some(&it.object)
}

/// The pattern and the flags.
pub(crate) fn regexp_parts<'s>(it: &RegExpLiteral<'_>, source: &'s Source) -> (Vec<u16>, &'s str) {
    let flags = it.span.source_text(&source.text).rsplit('/').next().unwrap_or_default();
    (source.code_units(it.span.start + 1..it.span.end - 1 - flags.len() as u32), flags)
}

pub(crate) fn parse<'a>(
    allocator: &'a Allocator,
    source: &'a Source,
    source_type: SourceType,
    options: CompileOptions,
) -> Result<Program<'a>, CompileError> {
    let stack = depth::parser_stack(&source.text).map_err(|byte| {
        TooLarge.at(source, byte, "the source is too deeply nested to parse in 2 GiB of stack")
    })?;
    let options =
        ParseOptions { allow_v8_intrinsics: options.allow_natives, ..ParseOptions::default() };
    let mut patches = Patches::foreseen(source, source_type);
    let (mut retries, mut last_cured) = (0, None);
    let mut parsed = loop {
        let parser = Parser::new(allocator, patches.apply(&source.text, allocator), source_type);
        let parsed = stacker::maybe_grow(stack, stack, || parser.with_options(options).parse());
        // Only scope analysis knows what is around a direct `eval`.
        let errors: Vec<_> = (parsed.diagnostics.errors())
            .filter(|error| !error.message.starts_with("Unexpected new.target"))
            .map(|error| (patches.original_span(place(&error.labels)), error.message.as_ref()))
            .collect();
        let Some(&(span, message)) = errors.first() else { break parsed };
        if retries == 0 && patches.add_likely(source, source_type) {
            continue;
        }
        let refusal = Syntax.at(source, span.start, message);
        let messages = errors.iter().filter(|it| it.0.start == span.start).map(|it| it.1);
        if !patches.cure(source, &Vec::from_iter(messages), span) {
            // If the last patch has not helped, the error before it quotes the true source.
            let earlier = last_cured.filter(|it: &CompileError| it.position == refusal.position);
            return Err(earlier.unwrap_or(refusal));
        }
        last_cured = Some(refusal);
        if retries == MAX_RETRIES {
            let message =
                format!("more than {MAX_RETRIES} places, such as `f() = 1`, need a second parse");
            return Err(TooLarge.at(source, span.start, message));
        }
        retries += 1;
    };

    // oxc skips U+0085 and U+200B too.
    for &span in &parsed.irregular_whitespaces {
        let span = patches.original_span(span);
        if let Some(c) = span.source_text(&source.text).chars().find(|&c| !is_white_space(c)) {
            let message = format!("Invalid character U+{:04X}", u32::from(c));
            return Err(Syntax.at(source, span.start, message));
        }
    }
    restore::restore(&mut parsed.program, source, &patches, allocator);
    Ok(parsed.program)
}

/// Where an error is. Earlier labels give background, such as the bracket that is not closed.
fn place(labels: &[LabeledSpan]) -> Span {
    let label = labels.iter().max_by_key(|label| (label.primary(), label.offset()));
    label.map_or(Span::empty(0), |it| Span::sized(it.offset(), it.len()))
}

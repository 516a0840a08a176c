//! Changes to a program of which there is no syntax tree.
//!
//! They know only lines, brackets and rough tokens. A wrong guess, such as a bracket in a regular
//! expression, costs no more than a failed test.

use std::cmp::Reverse;

use birdstrike_syntax::change::Change;
use oxc_span::Span;

/// Gives changes to try, the most promising first.
pub type TextPass = fn(&str) -> Vec<Change>;

pub const PASSES: &[TextPass] = &[
    delete_phrases,
    delete_lines,
    unwrap_brackets,
    delete_tokens::<1>,
    delete_tokens::<2>,
    delete_tokens::<3>,
];

/// Words, comments, strings that end on their line, and each other visible character.
fn tokens(source: &str) -> Vec<Span> {
    let is_in_word = |c: char| c.is_alphanumeric() || matches!(c, '_' | '$');
    let (mut tokens, mut rest) = (Vec::new(), source.trim_start());
    while let Some(first) = rest.chars().next() {
        let length = match first {
            '"' | '\'' => string_length(rest),
            '/' if rest.starts_with("//") => rest.find('\n').unwrap_or(rest.len()),
            '/' if rest.starts_with("/*") => rest[2..].find("*/").map_or(rest.len(), |end| end + 4),
            _ if is_in_word(first) => rest.find(|c| !is_in_word(c)).unwrap_or(rest.len()),
            _ => first.len_utf8(),
        };
        tokens.push(Span::sized((source.len() - rest.len()) as u32, length as u32));
        rest = rest[length..].trim_start();
    }
    tokens
}

/// The length of the string at the start of the text, or else of its line.
fn string_length(text: &str) -> usize {
    let mut bytes = text.bytes().enumerate().skip(1);
    while let Some((index, byte)) = bytes.next() {
        match byte {
            b'\\' => _ = bytes.next(),
            b'\n' => return index,
            _ if byte == text.as_bytes()[0] => return index + 1,
            _ => {}
        }
    }
    text.len()
}

/// A statement or an item of a list, with the space before it.
struct Phrase {
    span: Span,
    /// How many brackets are around it.
    depth: usize,
    /// The inside of each pair of brackets directly in it.
    insides: Vec<Span>,
}

/// The runs of tokens up to a `;`, a `,`, a `}` or a bracket that closes around them. Outer ones
/// come first, and uses before the declarations that they need.
fn phrases(source: &str) -> Vec<Phrase> {
    let start = |at, depth| Phrase { span: Span::empty(at), depth, insides: Vec::new() };
    let (mut phrases, mut open, mut current) = (Vec::new(), Vec::new(), start(0, 0));
    for token in tokens(source) {
        let text = token.source_text(source);
        if matches!(text, ")" | "]" | "}")
            && let Some(outer) = open.pop()
        {
            phrases.push(std::mem::replace(&mut current, outer));
            current.insides.push(Span::new(current.span.end, token.start));
        }
        current.span.end = token.end;
        match text {
            "(" | "[" | "{" => {
                let inner = start(token.end, open.len() + 1);
                open.push(std::mem::replace(&mut current, inner));
            }
            ";" | "," | "}" => {
                phrases.push(std::mem::replace(&mut current, start(token.end, open.len())))
            }
            _ => {}
        }
    }
    phrases.extend(open.into_iter().chain([current]));
    phrases.retain(|phrase| !phrase.span.is_empty());
    phrases.sort_by_key(|phrase| (phrase.depth, Reverse(phrase.span.start)));
    phrases
}

fn delete_phrases(source: &str) -> Vec<Change> {
    phrases(source).iter().map(|phrase| Change::delete(&phrase.span)).collect()
}

fn delete_lines(source: &str) -> Vec<Change> {
    let mut end = source.len() as u32;
    let delete = |line: &str| {
        end -= line.len() as u32;
        Change::delete(&Span::sized(end, line.len() as u32))
    };
    source.split_inclusive('\n').rev().map(delete).collect()
}

/// Replaces a phrase by what is inside its brackets, or drops just the brackets.
fn unwrap_brackets(source: &str) -> Vec<Change> {
    let mut changes = Vec::new();
    for phrase in phrases(source) {
        for inside in phrase.insides.iter().rev() {
            changes.push(Change::rewrap(&phrase.span, "", inside, ""));
            changes.push(Change::rewrap(&inside.expand(1), " ", inside, " "));
        }
    }
    changes
}

fn delete_tokens<const COUNT: usize>(source: &str) -> Vec<Change> {
    let delete = |run: &[Span]| Change::delete(&Span::new(run[0].start, run[COUNT - 1].end));
    tokens(source).windows(COUNT).rev().map(delete).collect()
}

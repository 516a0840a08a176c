//! Shortens regular expressions. A pattern that this breaks is left for the predicate to refuse.

use std::ops::Range;

use birdstrike_syntax::change::Change;
use birdstrike_syntax::tree::Tree;
use oxc_ast::AstKind;
use oxc_ast::ast::{Argument, NewExpression};
use oxc_span::Span;

use super::Pass;

/// The ways to cut a pattern grow with the square of its length.
const MAX_PIECES: usize = 300;

pub struct RegExps;

impl Pass for RegExps {
    fn changes(&self, tree: &Tree, _: &[String]) -> Vec<Change> {
        let literals = tree.kinds().filter_map(AstKind::as_reg_exp_literal);
        let cuts = literals.flat_map(|literal| cuts(tree.text(literal), literal.span.start));
        tree.kinds().filter_map(|kind| as_literal(kind.as_new_expression()?)).chain(cuts).collect()
    }
}

fn as_literal(call: &NewExpression) -> Option<Change> {
    let text = |index: usize| match call.arguments.get(index) {
        Some(Argument::StringLiteral(it)) => Some(it.value.as_str()),
        other => other.is_none().then_some(""),
    };
    let literal = format!("(/{}/{})", text(0)?, text(1)?);
    call.callee.is_specific_id("RegExp").then(|| Change::replace(call, literal))
}

fn cuts(literal: &str, start: u32) -> Vec<Change> {
    let span = |it: Range<usize>| Span::new(start + it.start as u32, start + it.end as u32);
    let end = literal.rfind('/').unwrap_or_default();
    let pieces = pieces(literal, end);
    if pieces.len() > MAX_PIECES {
        return Vec::new();
    }
    let (mut removable, mut changes) = (Vec::new(), Vec::new());
    // For each open bracket, its piece and the start of its current alternative.
    let mut open = vec![(0..1, 1)];
    for Piece { range: piece, is_syntax } in pieces {
        match literal.as_bytes()[piece.start] {
            b'(' | b'[' if is_syntax => open.push((piece.clone(), piece.end)),
            b')' | b']' if is_syntax && open.len() > 1 => {
                let (opening, alternative) = open.pop().expect("one is open");
                removable.push(opening.start..piece.end);
                removable.extend((alternative > opening.end).then(|| alternative - 1..piece.start));
                changes.push(Change::delete(&span(opening)).and(&span(piece), ""));
            }
            b'|' if is_syntax => {
                let (_, alternative) = open.last_mut().expect("the literal itself is open");
                removable.push(std::mem::replace(alternative, piece.end)..piece.end);
            }
            _ => removable.push(piece),
        }
    }
    removable.extend((open[0].1 > 1).then(|| open[0].1 - 1..end));
    // An empty pattern would start a comment.
    removable.retain(|range| range.len() + 1 < end);
    removable.sort_by_key(|range| std::cmp::Reverse(range.len()));
    removable.extend((end + 1..literal.len()).map(|flag| flag..flag + 1));
    removable.into_iter().map(|range| Change::delete(&span(range))).chain(changes).collect()
}

/// A character, an escape, a count in braces, or a bracket with what makes it special.
struct Piece {
    range: Range<usize>,
    /// False for what stands in a class.
    is_syntax: bool,
}

fn pieces(literal: &str, end: usize) -> Vec<Piece> {
    let (mut pieces, mut start, mut is_in_class) = (Vec::new(), 1, false);
    while start < end {
        let rest = &literal[start..end];
        let range = start..start + length_of_piece(rest, is_in_class);
        let is_syntax = !is_in_class || rest.starts_with(']');
        is_in_class = if is_in_class { !is_syntax } else { rest.starts_with('[') };
        start = range.end;
        pieces.push(Piece { range, is_syntax });
    }
    pieces
}

fn length_of_piece(rest: &str, is_in_class: bool) -> usize {
    let through = |close| rest.find(close).map(|index| index + 1);
    let characters = |count| rest.chars().take(count).map(char::len_utf8).sum();
    let long = match rest.as_bytes() {
        [b'\\', b'p' | b'P' | b'u' | b'q', b'{', ..] => through('}'),
        [b'\\', b'k', b'<', ..] => through('>'),
        [b'\\', b'u', ..] => Some(characters(6)),
        [b'\\', b'x', ..] => Some(characters(4)),
        [b'\\', ..] => Some(characters(2)),
        _ if is_in_class => None,
        [b'(', b'?', b'<', b'=' | b'!', ..] => Some(4),
        [b'(', b'?', b'<', ..] => through('>'),
        [b'(', b'?', b'=' | b'!', ..] => Some(3),
        [b'(', b'?', ..] => through(':'),
        [b'[', b'^', ..] => Some(2),
        [b'{', ..] => through('}'),
        _ => None,
    };
    long.unwrap_or_else(|| characters(1))
}

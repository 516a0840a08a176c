//! Enough native stack for the recursive passes.
//!
//! oxc has no recursion guard, so each pass starts with all the stack that it could need. That is
//! the caller's own stack if it has the room, and otherwise fresh address space, of which only the
//! pages in use cost memory. The sizes assume that oxc is built with optimization.

use crate::CompileErrorKind::TooLarge;
use crate::{CompileError, Source};

const BASE: usize = 96 << 10;
/// What the parser may need to enter a bracket.
const BRACKET: usize = 2560;
/// What the parser may need to pass an operator or keyword that it recurses on.
const OPERATOR: usize = 768;
/// What a pass may need for one level of the syntax tree.
const TREE_LEVEL: usize = 2048;
/// Room for about 800,000 brackets that are not known to close.
const MAX_PARSER_STACK: usize = 2 << 30;

pub(crate) fn for_parser<T>(source: &Source, parse: impl FnOnce() -> T) -> Result<T, CompileError> {
    match parser_bound(source.text.as_bytes()) {
        Ok(size) => Ok(stacker::maybe_grow(size, size, parse)),
        Err(byte) => {
            let message = "the source is too long or too deeply nested to parse in 2 GiB of stack";
            Err(TooLarge.at(source, byte as u32, message))
        }
    }
}

/// Runs passes over a syntax tree that is `depth` levels deep.
pub(crate) fn for_tree<T>(depth: usize, passes: impl FnOnce() -> T) -> T {
    let size = BASE + depth * TREE_LEVEL;
    stacker::maybe_grow(size, size, passes)
}

/// Runs one level of a pass that does not know the depth of the tree.
pub(crate) fn for_level(level: impl FnOnce()) {
    stacker::maybe_grow(BASE / 2, 1 << 20, level);
}

/// An upper bound on the parser's stack, or the byte at which it passes the limit.
///
/// Only a parser can tell code from strings, comments and regular expressions. So everything that
/// might nest counts, and stops counting only inside a pair of brackets that surely match: those
/// with nothing between them that could start or end a string, comment or regular expression.
fn parser_bound(text: &[u8]) -> Result<usize, usize> {
    let mut open: Vec<(u8, usize)> = Vec::new();
    let (mut size, mut bound) = (BASE, BASE);
    let mut index = 0;
    while let Some(&byte) = text.get(index) {
        let word = text[index..].iter().take_while(|byte| byte.is_ascii_lowercase()).count();
        match byte {
            b'a'..=b'z' if is_nesting_keyword(&text[index..index + word]) => size += OPERATOR,
            b'(' | b'[' => {
                open.push((if byte == b'(' { b')' } else { b']' }, size));
                size += BRACKET;
            }
            b')' | b']' => match open.pop() {
                Some((closer, before)) if closer == byte => size = before,
                _ => open.clear(),
            },
            b'{' => {
                open.clear();
                size += BRACKET;
            }
            b'-' => {
                // `<!--` and `-->` start comments.
                if text.get(index + 1) == Some(&b'-') {
                    open.clear();
                }
                size += OPERATOR;
            }
            b'!' | b'~' | b'+' | b'*' | b'=' | b'?' | b':' | b'@' | b'#' | b'<' | b'>' | b'|'
            | b'&' | b'^' | b'%' => size += OPERATOR,
            b'\\' => {
                // The parser recurses even on a keyword that is wrongly spelled with an escape.
                open.clear();
                size += OPERATOR;
            }
            b'"' | b'\'' | b'`' | b'/' | b'}' | b'\n' | b'\r' | 0x80.. => open.clear(),
            _ => {}
        }
        bound = bound.max(size);
        if bound > MAX_PARSER_STACK {
            return Err(index);
        }
        index += word.max(1);
    }
    Ok(bound)
}

fn is_nesting_keyword(word: &[u8]) -> bool {
    matches!(
        word,
        b"if"
            | b"else"
            | b"do"
            | b"while"
            | b"for"
            | b"with"
            | b"new"
            | b"typeof"
            | b"void"
            | b"delete"
            | b"await"
            | b"yield"
            | b"class"
            | b"extends"
            | b"function"
            | b"export"
            | b"async"
    )
}

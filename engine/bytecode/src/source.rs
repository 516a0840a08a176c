//! Source text, and places in it.

use std::borrow::Cow;
use std::cell::OnceCell;

const LINE_ENDS: [char; 4] = ['\n', '\r', '\u{2028}', '\u{2029}'];

/// Text cannot hold a lone surrogate, so the character this far above it stands in for it. Those
/// are the last of the characters for private use.
const STAND_IN_OFFSET: u32 = 0x10_F800 - 0xD800;

/// A line and a column, both counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position {
    pub line: u32,
    pub column: u32,
}

/// The text of a script, under the name that errors and traces give it.
#[derive(Debug)]
pub struct Source {
    pub name: String,
    pub text: String,
    /// For the text of an `eval` or a `new Function`: the file of the code that made it.
    pub origin: Option<String>,
    /// Whether [`Source::encode`] has put stand-ins into the text.
    pub has_stand_ins: bool,
    /// The byte of the first assignment to a call, which an engine is free to refuse.
    pub call_assignment: OnceCell<u32>,
    line_starts: OnceCell<Box<[u32]>>,
}

impl Source {
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Source {
        Source {
            name: name.into(),
            text: text.into(),
            origin: None,
            has_stand_ins: false,
            call_assignment: OnceCell::new(),
            line_starts: OnceCell::new(),
        }
    }

    /// A program's string as source text, and whether that took stand-ins.
    pub fn encode(units: impl Iterator<Item = u16>) -> (String, bool) {
        let mut has_stand_ins = false;
        let characters = char::decode_utf16(units).filter_map(|decoded| match decoded {
            Ok(character) => Some(character),
            Err(lone) => {
                has_stand_ins = true;
                char::from_u32(u32::from(lone.unpaired_surrogate()) + STAND_IN_OFFSET)
            }
        });
        (characters.collect(), has_stand_ins)
    }

    /// A piece of this source, with lone surrogates in place of their stand-ins.
    pub fn decode<'u>(&self, units: &'u [u16]) -> Cow<'u, [u16]> {
        if !self.has_stand_ins {
            return units.into();
        }
        let mut decoded = Vec::new();
        for character in char::decode_utf16(units.iter().copied()) {
            match character {
                Ok(it) if it >= '\u{10f800}' => {
                    decoded.push((u32::from(it) - STAND_IN_OFFSET) as u16)
                }
                Ok(it) => decoded.extend_from_slice(it.encode_utf16(&mut [0; 2])),
                Err(lone) => decoded.push(lone.unpaired_surrogate()),
            }
        }
        decoded.into()
    }

    /// The file against which imports are resolved.
    pub fn file(&self) -> &str {
        self.origin.as_ref().unwrap_or(&self.name)
    }

    /// Lines end at LF, CR, CRLF, LS and PS. Columns count characters.
    pub fn position(&self, byte: u32) -> Position {
        let starts = self.line_starts.get_or_init(|| line_starts(&self.text));
        let line = starts.partition_point(|&start| start <= byte).max(1);
        let end = self.text.floor_char_boundary(byte as usize);
        let before = self.text.get(starts[line - 1] as usize..end).unwrap_or_default();
        Position { line: line as u32, column: before.chars().count() as u32 + 1 }
    }

    /// Skips the white space and the comments at `byte`.
    pub(crate) fn next_token(&self, byte: u32) -> u32 {
        let mut rest = &self.text[byte as usize..];
        loop {
            rest = rest.trim_start_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
            let after_comment = match rest.get(..2) {
                Some("/*") => rest[2..].split_once("*/"),
                Some("//") => rest.split_once(LINE_ENDS),
                _ => None,
            };
            match after_comment {
                Some((_, after)) => rest = after,
                None => return (self.text.len() - rest.len()) as u32,
            }
        }
    }

    /// The short run of names, dots and brackets that ends at `byte`, or else nothing.
    pub(crate) fn operand_before(&self, byte: u32) -> &str {
        const MAX_CHARACTERS: usize = 60;
        let before = &self.text[..byte as usize];
        let mut depth = 0;
        for (count, (index, c)) in before.char_indices().rev().enumerate() {
            match c {
                _ if count == MAX_CHARACTERS => return "",
                ')' | ']' => depth += 1,
                '(' | '[' if depth > 0 => depth -= 1,
                '?' if before[index..].starts_with("?.") => {}
                _ if depth > 0 || c.is_alphanumeric() || matches!(c, '_' | '$' | '.') => {}
                _ => return before[index + c.len_utf8()..].trim_start_matches('.'),
            }
        }
        before
    }
}

fn line_starts(text: &str) -> Box<[u32]> {
    // Editors do not show a byte-order mark, so it takes no column.
    let first = text.len() - text.strip_prefix('\u{feff}').unwrap_or(text).len();
    let later = text
        .match_indices(LINE_ENDS)
        .filter(|&(index, _)| !text[index..].starts_with("\r\n"))
        .map(|(index, end)| index + end.len());
    std::iter::once(first).chain(later).map(|start| start as u32).collect()
}
